/* The head of a PTX text. */
#ifndef CURE_READ_BINARY_PTX_H
#define CURE_READ_BINARY_PTX_H

#include "read/binary/fatbin.h"

/* Describes the text by its .version and .target. Returns false unless it begins with those. */
bool ptx_read(struct file_span text, struct image *image);

#endif
