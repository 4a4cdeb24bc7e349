#include "recorder/core/driver.h"

static struct hooked_library libcuda = {"libcuda.so.1"};

struct driver_function driver_functions[FUNCTION_COUNT] = {
#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, names)                              \
    {#name, #names, {{&libcuda, #name #suffix}, IF_TWIN##twin({&libcuda, #name #suffix #twin})}},
#include "driver/functions.def"
};

void driver_resolve_all(void) {
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        for (int form = 0; form < 2 && driver_functions[function].forms[form].name; form++)
            symbol_resolve(&driver_functions[function].forms[form], false, false);
    libcuda.resolved = libcuda.handle != NULL;
}

CUresult driver_enter_context(const struct layout_context *context, struct saved_context *saved) {
    /* Otherwise, our calls would spoil a capture that another thread has under way. */
    *saved = (struct saved_context){.mode = cudaStreamCaptureModeRelaxed};
    DRIVER(cuThreadExchangeStreamCaptureMode, &saved->mode);

    CUcontext current = NULL;
    DRIVER(cuCtxGetCurrent, &current);
    if ((uintptr_t)current == context->handle)
        return CUDA_SUCCESS;
    CUresult status = DRIVER(cuCtxPushCurrent_v2, (CUcontext)context->handle);
    saved->pushed = status == CUDA_SUCCESS;
    return status;
}

void driver_leave_context(struct saved_context *saved) {
    if (saved->pushed)
        DRIVER(cuCtxPopCurrent_v2, &(CUcontext){NULL});
    DRIVER(cuThreadExchangeStreamCaptureMode, &saved->mode);
}
