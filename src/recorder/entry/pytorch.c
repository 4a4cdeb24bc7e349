/* PyTorch calls these through the dynamic linker, in every release from 2.1 on. A mangled name
 * spells the parameters, so a release that changes them no longer calls ours. */
#include "recorder/entry/pytorch.h"

#include <stdlib.h>

#include "recorder/entry/hook.h"
#include "recorder/entry/start.h"
#include "recorder/stack/stack.h"
#include "recorder/track/autograd.h"
#include "recorder/track/refusal.h"
#include "recorder/track/tensor.h"

#define REPORT_USAGE "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"
#define REPORT_SHORTAGE "_ZN3c1027reportOutOfMemoryToProfilerElmmNS_6DeviceE"
#define NEXT_SEQUENCE "_ZN2at15sequence_number17get_and_incrementEv"
#define EVALUATE                                                                                   \
    "_ZN5torch8autograd6Engine17evaluate_functionERSt10shared_ptrINS0_9GraphTaskEEPNS0_4NodeERNS0" \
    "_11InputBufferERKS2_INS0_10ReadyQueueEE"

struct torch_device {
    int8_t type, index;
};

enum { DEVICE_CUDA = 1 };

/* A Node has its sequence number after its base class, and its thread's number 3 words later. Up to
 * 2.12 the base is enable_shared_from_this, which points to the Node, and then
 * intrusive_ptr_target.
 */
enum { AFTER_SHARED_BASE = 3, AFTER_INTRUSIVE_BASE = 2, SEQUENCE_TO_THREAD = 3 };
enum { FIRST_INTRUSIVE = 2 << 8 | 13, LAST_KNOWN = 2 << 8 | 16, VERSION_SHIFT = 48 };

EXPORTED void report_usage(void *address, int64_t size, size_t allocated, size_t reserved,
                           struct torch_device device) __asm__(REPORT_USAGE);
EXPORTED void report_shortage(int64_t size, size_t allocated, size_t reserved,
                              struct torch_device device) __asm__(REPORT_SHORTAGE);
EXPORTED uint64_t next_sequence(void) __asm__(NEXT_SEQUENCE);
EXPORTED void evaluate(void *engine, void *task, const uint64_t *node, void *inputs,
                       void *queue) __asm__(EVALUATE);

enum torch_function {
    TORCH_report_usage,
    TORCH_report_shortage,
    TORCH_next_sequence,
    TORCH_evaluate,
    TORCH_thread_number,
    TORCH_version,
    TORCH_COUNT
};

static struct {
    const char *library, *name;
    void *_Atomic address;
} functions[TORCH_COUNT] = {
    [TORCH_report_usage] = {"libc10", REPORT_USAGE},
    [TORCH_report_shortage] = {"libc10", REPORT_SHORTAGE},
    [TORCH_next_sequence] = {"libtorch_cpu", NEXT_SEQUENCE},
    [TORCH_evaluate] = {"libtorch_cpu", EVALUATE},
    [TORCH_thread_number] = {"libtorch_cpu", "_ZN2at14RecordFunction15currentThreadIdEv"},
    [TORCH_version] = {"libtorch_cpu", "aoti_torch_abi_version"},
};

/* Stops at the first that is absent, which is at once in a process without PyTorch. */
static void find_from(enum torch_function first, const void *caller) {
    for (enum torch_function i = first; i < TORCH_COUNT && functions[i].address == NULL; i++) {
        void *address = symbol_anywhere(functions[i].library, functions[i].name, caller);
        if (!address)
            return;
        functions[i].address = address;
    }
}

void pytorch_find(void) {
    find_from(TORCH_report_usage, NULL);
}

__attribute__((cold)) static void *find_late(enum torch_function function, const void *caller) {
    find_from(function, caller);
    if (!functions[function].address) { /* the dynamic linker would have ended the process too */
        recorder_say("undefined symbol: %s", functions[function].name);
        abort();
    }
    return functions[function].address;
}

static inline void *address_of(enum torch_function function, const void *caller) {
    void *address = atomic_load_explicit(&functions[function].address, memory_order_relaxed);
    return address ? address : find_late(function, caller);
}

#define NEXT(name) ((__typeof__(&name))address_of(TORCH_##name, __builtin_return_address(0)))

/* Returns what one of PyTorch's functions without parameters does, or 0 if it has none. */
static uint64_t ask(enum torch_function function) {
    uint64_t (*address)(void) = functions[function].address;
    return address ? address() : 0;
}

HOT void report_usage(void *address, int64_t size, size_t allocated, size_t reserved,
                      struct torch_device device) {
    if (device.type == DEVICE_CUDA && !recorder.faulted && start_watching()) {
        struct registers here = stack_here();
        struct layout_stack stack = stack_capture_brief(&here);
        if (size > 0)
            tensor_made((uintptr_t)address, (uint64_t)size, device.index, stack);
        else
            tensor_freed((uintptr_t)address, stack);
        stop_watching();
    }
    NEXT(report_usage)(address, size, allocated, reserved, device);
}

void report_shortage(int64_t size, size_t allocated, size_t reserved, struct torch_device device) {
    if (device.type == DEVICE_CUDA && start_watching()) {
        struct registers here = stack_here();
        refusal_note_shortage((struct layout_shortage){.requested = (uint64_t)size,
                                                       .device = device.index,
                                                       .allocated = allocated,
                                                       .reserved = reserved,
                                                       .stack = stack_capture(&here)});
        stop_watching();
    }
    NEXT(report_shortage)(size, allocated, reserved, device);
}

HOT uint64_t next_sequence(void) {
    uint64_t sequence = NEXT(next_sequence)();
    if (start_watching()) {
        struct registers here = stack_here();
        struct layout_stack stack = stack_capture_brief(&here);
        autograd_note(ask(TORCH_thread_number), sequence,
                      stack.python ? stack.python : stack.native);
        stop_watching();
    }
    return sequence;
}

static uint32_t forward_of(const uint64_t *node) {
    uint64_t version = ask(TORCH_version) >> VERSION_SHIFT;
    bool is_intrusive = version >= FIRST_INTRUSIVE && version <= LAST_KNOWN;
    if (node[1] != (uintptr_t)node && !is_intrusive)
        return 0;
    const uint64_t *sequence = node + (is_intrusive ? AFTER_INTRUSIVE_BASE : AFTER_SHARED_BASE);
    return autograd_find(sequence[SEQUENCE_TO_THREAD], *sequence);
}

/* An exception passes through without restoring `autograd_forward`. That does no harm on PyTorch's
 * own threads, which run nothing but nodes, so only those are followed. */
void evaluate(void *engine, void *task, const uint64_t *node, void *inputs, void *queue) {
    static _Thread_local bool runs_only_nodes;
    uint32_t outer = autograd_forward;
    if (start_watching()) {
        runs_only_nodes = runs_only_nodes || (!stack_has_python() && !start_is_main_thread());
        autograd_forward = runs_only_nodes ? forward_of(node) : 0;
        stop_watching();
    }
    NEXT(evaluate)(engine, task, node, inputs, queue);
    autograd_forward = outer;
}
