/* A library that launches a kernel, for dlopen() and for the ctypes of Python. */
#include <pthread.h>
#include <sys/prctl.h>

#include "stand_in.h"

#pragma GCC visibility push(default)
int plugin_launch(void);
int plugin_backward(void);
#pragma GCC visibility pop

int plugin_launch(void) {
    static CUfunction kernel;
    CUcontext context;
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    if (!kernel)
        cuModuleGetFunction(&kernel, NULL, "plugged");
    return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) == CUDA_SUCCESS;
}

static void *run_backward(void *unused) {
    prctl(PR_SET_NAME, "pt_autograd_0");
    plugin_launch();
    return unused;
}

/* Does what PyTorch's engine does. */
int plugin_backward(void) {
    pthread_t engine;
    cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &(int){0});
    pthread_create(&engine, NULL, run_backward, NULL);
    return pthread_join(engine, NULL);
}
