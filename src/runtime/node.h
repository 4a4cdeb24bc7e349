/* Converting the parameters of a graph's nodes. Those that convert to the driver's enter. */
#ifndef CURE_RUNTIME_NODE_H
#define CURE_RUNTIME_NODE_H

#include <stdbool.h>

#include "driver/types.h"

bool kernel_node_to_driver(CUDA_KERNEL_NODE_PARAMS *out, const struct cudaKernelNodeParams *params);
struct cudaKernelNodeParams kernel_node_from_driver(const CUDA_KERNEL_NODE_PARAMS *params);

bool node_to_driver(CUgraphNodeParams *out, const struct cudaGraphNodeParams *params);
bool node_from_driver(struct cudaGraphNodeParams *out, const CUgraphNodeParams *params);

/* Passes on what the driver wrote as it added the node. Returns true. */
bool node_added(struct cudaGraphNodeParams *params, const CUgraphNodeParams *added);

#endif
