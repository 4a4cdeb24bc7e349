/* Reads the layout of kernels' parameters from the code that a program gives the driver. */
#ifndef CURE_RECORDER_TRACK_IMAGE_H
#define CURE_RECORDER_TRACK_IMAGE_H

#include "format/record.h"

typedef void image_visitor(const char *name, const struct layout_parameter *parameters,
                           uint32_t count, void *data);

/* Calls `visit` with each kernel of a cubin, or of a fatbin's first cubin. The driver must have
 * accepted the image, since nothing else tells its size. PTX gives no call. */
void image_read_kernels(const void *image, image_visitor *visit, void *data);

#endif
