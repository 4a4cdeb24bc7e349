/* Reads files as people keep them: compressed, in archives, or in UTF-16. */
#ifndef CURE_BASE_UNPACK_H
#define CURE_BASE_UNPACK_H

#include "base/input.h"

/* All that comes out of one file may be this large, and archives may be nested this deep. */
enum { UNPACK_LARGEST = 1 << 30, UNPACK_DEEPEST = 3 };

/* `member` is the file's path within its archive, or NULL. Returning false ends the visit. */
typedef bool unpack_visitor(input *file, const char *member, void *data, GError **error);

/* Calls the visitor with the plain contents of the file at `path`, or of each file in it if it is
 * an archive. "-" is standard input. */
bool unpack_visit(const char *path, unpack_visitor *visitor, void *data, GError **error);

#endif
