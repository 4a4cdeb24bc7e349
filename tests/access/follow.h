/* Follows an address through code that has not run, so for any architecture. */
#ifndef CURE_TESTS_ACCESS_FOLLOW_H
#define CURE_TESTS_ACCESS_FOLLOW_H

#include <jansson.h>

/* The request has `sm`, `code` and `parameters` in base64, `parameters_at`, the `index` of the
 * access and its `function_start`, `gpu_address`, `block_size`, `grid_size`, and `threads` that
 * have ended, each with its `block`, `thread` and `lane`. Returns the origin and the address of
 * each thread, or null if the code is not understood. */
json_t *follow_request(const json_t *request);

#endif
