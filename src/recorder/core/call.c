#include "recorder/core/call.h"

#include "status/table.h"

union word call_argument(const struct call *call, enum kind kind) {
    union word found = {0};
    for (size_t i = 0; call->kinds[i] != KIND_END; i++)
        if (call->kinds[i] == kind)
            found = call->arguments[i];
    return found;
}

CUstream call_stream(const struct call *call) {
    const CUlaunchConfig *config =
        call->function == ID_cuLaunchKernelEx ? call->arguments[0].pointer : NULL;
    CUstream stream = config ? config->hStream : call->stream;
    return stream ? stream : call->per_thread ? cudaStreamPerThread : cudaStreamLegacy;
}

bool call_status_is_sticky(CUresult status) {
    enum {
#undef CONDITION
#define CONDITION(name, kind, ...) STICKY_##name = kind == STICKY,
#include "status/cuda_conditions.def"
    };
    static const bool sticky[] = {
#undef CURE_STATUS
#define CURE_STATUS(name, value, condition) [value] = STICKY_##condition,
#include "status/driver.def"
    };
    return (size_t)status < sizeof sticky && sticky[status];
}
