#include "recorder/intervene/progress.h"

#include <sys/mman.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/intervene/fault.h"
#include "recorder/track/stream.h"

enum {
    PERIOD_US = 100 * 1000,
    REGISTER_PORTABLE_AND_MAPPED = 3,
};

/* A word for each slot of the table of streams. */
typedef _Atomic layout_epoch marks[LAYOUT_CAPACITY(streams)];

bool progress_enabled;

PER_PROCESS static pthread_mutex_t preparing;
PER_PROCESS static bool following; /* the thread has been started */

static void give_up(void) {
    if (atomic_exchange(&recorder.file->header.exact, false))
        recorder_say("--hang cannot follow the GPU in process %d, and will not end it", getpid());
    recorder_omit(OMITTED_PROGRESS);
}

void progress_collect(void) {
    if (!progress_enabled)
        return;
    recorder_lock();
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.streams); i++) {
        struct layout_stream *stream = &recorder.file->streams[i];
        const struct layout_context *context = layout_find_context(recorder.file, stream->context);
        layout_epoch reached = context && context->marks ? (*(marks *)context->marks)[i] : 0;
        /* With dumps armed, the mark behind a kernel that faulted can be written just before the
         * dump starts, and later ones after it. So a mark counts only from the next round on. */
        if (fault_state == FAULT_UNARMED)
            stream_complete(stream, reached);
        else if (fault_state == FAULT_ARMED)
            stream_complete(stream, stream->reached);
        stream->reached = reached;
    }
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.contexts); i++) {
        struct layout_context *context = &recorder.file->contexts[i];
        if (!context->handle && context->marks &&
            munmap((void *)context->marks, sizeof(marks)) == 0)
            context->marks = context->device_marks = 0;
    }
    recorder_unlock();
}

static void *follow(void *unused) {
    while (!recorder.faulted) {
        usleep(PERIOD_US);
        progress_collect();
    }
    return unused;
}

static void start_following(void) {
    pthread_t thread;
    if (process_start_thread(&thread, follow, NULL))
        pthread_detach(thread);
    else
        give_up();
}

static CUdeviceptr share(void *memory, const struct layout_context *context) {
    CUdeviceptr address = 0;
    struct saved_context saved;
    if (driver_enter_context(context, &saved) == CUDA_SUCCESS &&
        DRIVER(cuMemHostRegister_v2, memory, sizeof(marks), REGISTER_PORTABLE_AND_MAPPED) ==
            CUDA_SUCCESS)
        DRIVER(cuMemHostGetDevicePointer_v2, &address, memory, 0);
    driver_leave_context(&saved);
    return address;
}

static void prepare(const struct layout_context *context) {
    /* Not the driver's, which would vanish with the context while the thread reads it. */
    void *memory =
        mmap(NULL, sizeof(marks), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CUdeviceptr address = memory == MAP_FAILED ? 0 : share(memory, context);
    recorder_lock();
    struct layout_context *entry = layout_find_context(recorder.file, context->number);
    if (entry && memory != MAP_FAILED) {
        entry->marks = (uintptr_t)memory;
        entry->device_marks = address;
    }
    recorder_unlock();
    if (!following)
        start_following();
    following = true;
}

__attribute__((noinline)) void progress_prepare(const struct call *call) {
    struct layout_context context;
    pthread_mutex_lock(&preparing);
    if (call->number && stream_context_of(call, &context) && !context.marks)
        prepare(&context);
    pthread_mutex_unlock(&preparing);
}

__attribute__((noinline)) void progress_mark(const struct call *call) {
    recorder_lock();
    const struct layout_launch *launch = layout_find_launch(recorder.file, call->number);
    struct layout_stream *stream =
        launch ? layout_find_stream(recorder.file, launch->stream) : NULL;
    const struct layout_context *context =
        stream ? layout_find_context(recorder.file, stream->context) : NULL;
    if (context && context->device_marks) {
        CUdeviceptr word =
            context->device_marks + (stream - recorder.file->streams) * sizeof(layout_epoch);
        stream->marked = ++stream_epoch;
        /* If another thread marks the stream meanwhile, its later epoch must be the last written.
         */
        for (layout_epoch written = 0; written < stream->marked;) {
            written = stream->marked;
            recorder_unlock();
            CUresult status = DRIVER(cuStreamWriteValue64_v2, call_stream(call), word, written, 0);
            if (status != CUDA_SUCCESS && !call_status_is_sticky(status))
                give_up();
            recorder_lock();
        }
    } else if (launch) {
        give_up();
    }
    recorder_unlock();
}
