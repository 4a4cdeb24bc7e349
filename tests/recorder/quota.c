/* A shim that limits allocations, as those that share out a GPU do. */
#include <dlfcn.h>

#include "stand_in.h"

enum { QUOTA = 4096 + 2 * 8 };

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
    static size_t used;
    /* Shims find the driver in either way. */
    void *driver = used % 16 ? dlopen("libcuda.so.1", RTLD_NOW) : RTLD_NEXT;
    if (used + size > QUOTA)
        return CUDA_ERROR_OUT_OF_MEMORY;
    used += size;
    return ((__typeof__(&cuMemAlloc_v2))dlsym(driver, "cuMemAlloc_v2"))(address, size);
}
