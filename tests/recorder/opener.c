/* Finds the driver as NVIDIA's runtime does, and prints what it is told on the way. The output must
 * be the same with the recorder and without. */
#include <dlfcn.h>
#include <stdio.h>

#include "stand_in.h"

#define FIND(library, name) ((__typeof__(&name))dlsym(library, #name))

static void probe(const char *where, void *handle, const char *name) {
    dlerror();
    void *found = dlsym(handle, name);
    printf("%s in %s: %s, %s\n", name, where, found ? "found" : "absent",
           dlerror() ? "error" : "no error");
}

static void launch(__typeof__(&cuLaunchKernel) function, CUfunction kernel) {
    printf("%d\n", function(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
}

int main(int argc, char **argv) {
    probe("default", RTLD_DEFAULT, "cuInit");
    probe("program", dlopen(NULL, RTLD_NOW), "cuInit");
    probe("next", RTLD_NEXT, "puts");
    if (argc < 2)
        return 0;

    void *driver = dlopen(argv[1], RTLD_NOW);
    probe("driver", driver, "cuInit");
    probe("driver", driver, "cuMemPoolCreate");
    probe("driver", driver, "cuFromTheFuture");

    CUcontext context;
    CUfunction kernel;
    FIND(driver, cuDevicePrimaryCtxRetain)(&context, 0);
    FIND(driver, cuCtxSetCurrent)(context);
    FIND(driver, cuModuleGetFunction)(&kernel, NULL, "opened");
    launch(FIND(driver, cuLaunchKernel), kernel);

    void *function;
    FIND(driver, cuGetProcAddress)("cuGetProcAddress", &function, 12000, 0);
    __typeof__(&cuGetProcAddress_v2) find = function;
    find("cuLaunchKernel", &function, 4000, 0, NULL);
    launch(function, kernel);
    find("cuLaunchKernel", &function, 7000, 2, NULL);
    launch(function, kernel);
    find("cuMemAlloc", &function, 99000, 0, NULL);
    printf("%d\n", ((__typeof__(&cuFromTheFuture))function)());
    return 0;
}
