#include "progress.h"

#include <sys/mman.h>
#include <unistd.h>

#include "fault.h"
#include "process.h"
#include "stream.h"
#include "watch.h"

enum {
    PERIOD_US = 100 * 1000,
    REGISTER_PORTABLE_AND_MAPPED = 3,
};

/* A word for each slot of the table of streams. */
typedef _Atomic layout_epoch marks[LAYOUT_CAPACITY(streams)];

static void give_up(void) {
    if (atomic_exchange(&watch.file->header.exact, false))
        watch_say("--hang cannot follow the GPU in process %d, and will not end it", getpid());
    watch_omit(OMITTED_PROGRESS);
}

void progress_collect(void) {
    if (!watch.wants_progress)
        return;
    watch_lock();
    for (uint32_t i = 0; i < layout_used(&watch.file->header.streams); i++) {
        struct layout_stream *stream = &watch.file->streams[i];
        const struct layout_context *context = layout_find_context(watch.file, stream->context);
        layout_epoch reached = context && context->marks ? (*(marks *)context->marks)[i] : 0;
        /* With dumps armed, the mark behind a kernel that faulted can be written just before the
         * dump starts, and later ones after it. So a mark counts only from the next round on. */
        if (fault_state == FAULT_UNARMED)
            stream_complete(stream, reached);
        else if (fault_state == FAULT_ARMED)
            stream_complete(stream, stream->reached);
        stream->reached = reached;
    }
    watch_unlock();
}

static void *follow(void *unused) {
    while (!watch.faulted) {
        usleep(PERIOD_US);
        progress_collect();
    }
    return unused;
}

static CUdeviceptr share(void *memory) {
    CUdeviceptr address = 0;
    /* Otherwise, registering would spoil a capture that another thread has under way. */
    CUstreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    DRIVER(cuThreadExchangeStreamCaptureMode, &mode);
    if (DRIVER(cuMemHostRegister_v2, memory, sizeof(marks), REGISTER_PORTABLE_AND_MAPPED) ==
        CUDA_SUCCESS)
        DRIVER(cuMemHostGetDevicePointer_v2, &address, memory, 0);
    DRIVER(cuThreadExchangeStreamCaptureMode, &mode);
    return address;
}

void progress_prepare(struct layout_context *context) {
    if (!watch.wants_progress)
        return;
    /* Not the driver's, which would vanish with the context while the thread reads it. */
    void *memory =
        mmap(NULL, sizeof(marks), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) {
        context->marks = (uintptr_t)memory;
        context->device_marks = share(memory);
    }
    if (!atomic_exchange(&watch.following, true) && !process_start_thread(follow, NULL))
        give_up();
}

void progress_release(struct layout_context *context) {
    if (context->marks)
        munmap((void *)context->marks, sizeof(marks));
    context->marks = context->device_marks = 0;
}

__attribute__((noinline)) void progress_mark(CUstream handle, struct layout_stream *stream) {
    const struct layout_context *context =
        stream ? layout_find_context(watch.file, stream->context) : NULL;
    if (!context || !context->device_marks) {
        give_up();
        return;
    }
    CUdeviceptr word =
        context->device_marks + (stream - watch.file->streams) * sizeof(layout_epoch);
    stream->marked = ++watch.epoch;
    /* If another thread marks the stream meanwhile, its later epoch must be the last written. */
    for (layout_epoch written = 0; written < stream->marked;) {
        written = stream->marked;
        watch_unlock();
        CUresult status = DRIVER(cuStreamWriteValue64_v2, handle, word, written, 0);
        if (status != CUDA_SUCCESS && !fault_is_sticky(status))
            give_up();
        watch_lock();
    }
}
