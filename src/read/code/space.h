/* The kinds of memory access that a GPU makes. */
#ifndef CURE_READ_CODE_SPACE_H
#define CURE_READ_CODE_SPACE_H

enum access_kind { ACCESS_UNKNOWN, ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC };
enum access_space { SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_GENERIC };

#endif
