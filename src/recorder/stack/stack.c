/* A program launches from the same few stacks again and again. They lie in a tree, each of whose
 * frames holds the rule for reaching the next, so one walk both unwinds a stack and names it. A
 * walk that meets nothing new takes no lock. */
#include "recorder/stack/stack.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "format/libraries.h"
#include "recorder/core/maps.h"
#include "recorder/core/store.h"
#include "recorder/stack/cfi.h"
#include "recorder/stack/module.h"
#include "recorder/stack/python.h"

enum {
    INDEX_SIZE = 1 << 19,
    RECENT_SIZE = 1 << 12,
    BRIEF_FRAMES = LAYOUT_CAPACITY(frames) / 3 * 2
};

_Static_assert(LAYOUT_CAPACITY(frames) < INDEX_SIZE, "the index always has an empty slot");

PER_PROCESS static struct {
    _Atomic uint32_t *index;
    _Atomic uint32_t native_root, python_root;
    _Atomic uint32_t recent[RECENT_SIZE]; /* in front of the index, whose many pages are slow */
} tree;

static _Thread_local struct {
    uintptr_t stack_start, stack_end;
    bool runs_backward;       /* it is one of PyTorch's autograd threads */
    bool is_brief;            /* it is in stack_capture_brief() */
    const void *forward_code; /* the last Python code that was seen not to be autograd's */
} thread;

static _Atomic uintptr_t interpreter; /* an address in its module */

/* Returns the slot of the index that holds this frame, or the empty one where it belongs. */
static _Atomic uint32_t *probe(uint32_t inner, uint64_t key, uint32_t *found) {
    const struct layout_frame *frames = recorder.file->frames;
    for (size_t i = hash_word(inner, key);; i++) {
        _Atomic uint32_t *slot = &tree.index[i % INDEX_SIZE];
        *found = atomic_load_explicit(slot, memory_order_acquire);
        if (*found == 0 || (frames[*found].key == key && frames[*found].inner == inner))
            return slot;
    }
}

static uint32_t flags_of_module(const char *path) {
    if (library_is(path, "libcudart.so"))
        return 0;
    return FRAME_CALLER | (library_is_nvidias(path) ? FRAME_NVIDIA : 0) |
           (library_is(path, "xla_cuda_plugin") ? FRAME_XLA : 0) |
           (library_is(path, "libc10_cuda.so") ? FRAME_TENSORS : 0);
}

static void describe_native(struct layout_frame *frame) {
    struct loaded_module module = module_at(frame->key);
    frame->native.module = module.index;
    frame->native.rule = cfi_rule(module.eh_frame_hdr, frame->key);
    const char *path = &recorder.file->text[recorder.file->modules[module.index].path];
    frame->flags =
        module_holds(&module, (uintptr_t)describe_native)
            ? FRAME_HIDDEN
            : flags_of_module(path) | (module_holds(&module, interpreter) ? FRAME_INTERPRETER : 0);
}

static void describe_python(struct layout_frame *frame, const struct python_frame *python) {
    python_describe(python, frame);
    const char *file = &recorder.file->text[frame->python.file];
    frame->flags = FRAME_PYTHON | (strstr(file, "/torch/autograd/") ? FRAME_AUTOGRAD : 0);
}

/* Adds a frame, unless another thread just did. Returns 0 when the table is full. */
__attribute__((cold)) static uint32_t add(uint32_t inner, uint64_t key,
                                          const struct python_frame *python) {
    uint32_t found;
    recorder_lock();
    _Atomic uint32_t *slot = probe(inner, key, &found);
    struct layout_frame *frame = found ? NULL : STORE_NEXT_UNLESS_FULL(frames);
    if (frame) {
        *frame = (struct layout_frame){.key = key, .inner = inner};
        if (python)
            describe_python(frame, python);
        else
            describe_native(frame);
        STORE_COMMIT(frames);
        found = (uint32_t)(frame - recorder.file->frames);
        atomic_store_explicit(slot, found, memory_order_release);
    } else if (!found) {
        recorder_omit(OMITTED_FRAMES);
    }
    recorder_unlock();
    return found;
}

static uint32_t add_root(void) {
    struct layout_frame *root = tree.index ? STORE_NEXT_UNLESS_FULL(frames) : NULL;
    if (!root) {
        recorder_omit(OMITTED_FRAMES);
        return 0;
    }
    *root = (struct layout_frame){.flags = FRAME_HIDDEN};
    STORE_COMMIT(frames);
    return (uint32_t)(root - recorder.file->frames);
}

void stack_start_thread(void) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    thread.runs_backward = strncmp(name, "pt_autograd_", strlen("pt_autograd_")) == 0;

    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 1;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
    }
    thread.stack_start = (uintptr_t)start;
    thread.stack_end = thread.stack_start + size;
}

/* The addresses at which a word of the live stack starts. */
struct bounds {
    uintptr_t first, span;
};

/* A wrong rule may give a wrong stack, but never a crash. */
__attribute__((no_sanitize("address", "thread"))) static inline bool
peek(struct bounds bounds, uintptr_t address, uintptr_t *word) {
    typedef uintptr_t __attribute__((aligned(1), may_alias)) any_word;
    if (address - bounds.first > bounds.span)
        return false;
    *word = *(const any_word *)address;
    return true;
}

static inline bool leave(const struct layout_rule *rule, struct bounds bounds,
                         struct registers *at) {
    uintptr_t frame = at->sp + rule->frame;
    if (__builtin_expect(rule->base != BASE_SP, false)) {
        frame = at->fp + rule->frame;
        if (rule->base == BASE_NONE ||
            (rule->base == BASE_AT_FP &&
             !(peek(bounds, frame, &frame) && peek(bounds, at->fp, &at->fp))))
            return false;
    }
    if (!peek(bounds, frame + rule->return_address, &at->pc) ||
        (rule->frame_pointer != 0 && !peek(bounds, frame + rule->frame_pointer, &at->fp)))
        return false;
#ifdef __aarch64__
    at->pc &= ((uintptr_t)1 << 48) - 1; /* the rest may be a signature */
#endif
    at->sp = frame;
    return true;
}

/* Returns the frame with that key that called `inner`, or 0 if it is new and there is no room. */
__attribute__((noinline)) static uint32_t find_or_add(uint32_t inner, uint64_t key,
                                                      const struct python_frame *python) {
    _Atomic uint32_t *recent = &tree.recent[hash_word(inner, key) % RECENT_SIZE];
    uint32_t found = atomic_load_explicit(recent, memory_order_acquire);
    const struct layout_frame *frame = &recorder.file->frames[found];
    if (found && frame->key == key && frame->inner == inner)
        return found;
    probe(inner, key, &found);
    atomic_store_explicit(recent, found, memory_order_release);
    if (found || (thread.is_brief && recorder.file->header.frames.count >= BRIEF_FRAMES))
        return found;
    return add(inner, key, python);
}

/* A new stack's frames are added in a row, so most callers come right after their callees. */
static inline bool comes_next(const struct layout_frame *frames, uint64_t count, uint32_t inner,
                              uint64_t key) {
    const struct layout_frame *next = frames + inner + 1;
    return __builtin_expect(inner + 1 < count && next->key == key && next->inner == inner, true);
}

static uint32_t walk_native(uint32_t stack, struct registers at, uint32_t stop_flags) {
    if (at.sp < thread.stack_start || at.sp >= thread.stack_end) {
        recorder_omit(OMITTED_FOREIGN_STACK);
        return 0;
    }
    const struct bounds bounds = {at.sp, thread.stack_end - sizeof at.sp - at.sp};
    const struct layout_frame *frames = recorder.file->frames;
    uint64_t count =
        atomic_load_explicit(&recorder.file->header.frames.count, memory_order_acquire);
    for (int depth = 0; depth < LAYOUT_MAX_DEPTH; depth++) {
        uint32_t outer = stack + 1;
        if (!comes_next(frames, count, stack, at.pc) &&
            !(outer = at.pc ? find_or_add(stack, at.pc, NULL) : 0))
            break;
        stack = outer;
        if ((frames[stack].flags & stop_flags) || !leave(&frames[stack].native.rule, bounds, &at))
            break;
    }
    return stack;
}

/* Stops after the first frame unless that has all of `flags`, and returns 0. */
static uint32_t walk_python(struct python_frame frame, uint32_t flags) {
    uint32_t root = atomic_load_explicit(&tree.python_root, memory_order_relaxed), stack = root;
    const struct layout_frame *frames = recorder.file->frames;
    uint64_t count =
        atomic_load_explicit(&recorder.file->header.frames.count, memory_order_acquire);
    bool more = root != 0;
    for (int depth = 0; more && depth < LAYOUT_MAX_DEPTH; depth++, more = python_outward(&frame)) {
        uint32_t outer = stack + 1;
        if (!comes_next(frames, count, stack, frame.key) &&
            !(outer = find_or_add(stack, frame.key, &frame)))
            break;
        if (depth == 0 && (frames[outer].flags & flags) != flags)
            break;
        stack = outer;
    }
    return stack == root ? 0 : stack;
}

/* Returns the stack of the thread that waits in backward(), if there is just one. */
static uint32_t find_waiting(void) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.threads); i++) {
        uint32_t stack = recorder.file->threads[i].backward;
        if (stack && found && stack != found)
            return 0;
        found = stack ? stack : found;
    }
    return found;
}

HOT struct layout_stack stack_capture(const struct registers *from) {
    atomic_store_explicit(&self.slot->backward, 0, memory_order_relaxed);

    struct python_frame frame;
    struct layout_stack stack = {.python = python_innermost(&frame) ? walk_python(frame, 0) : 0};
    uint32_t root = tree.native_root;
    if (root)
        stack.native = walk_native(root, *from, stack.python ? FRAME_INTERPRETER : 0);
    if (thread.runs_backward)
        stack.waiting = find_waiting();
    return stack;
}

HOT struct layout_stack stack_capture_brief(const struct registers *from) {
    struct python_frame frame;
    struct layout_stack stack = {0};
    uint32_t root = tree.native_root;
    thread.is_brief = true;
    if (python_innermost(&frame))
        stack.python = walk_python(frame, 0);
    else if (root)
        stack.native = walk_native(root, *from, 0);
    thread.is_brief = false;
    if (thread.runs_backward)
        stack.waiting = find_waiting();
    return stack;
}

HOT uint32_t stack_caller(const struct registers *from) {
    uint32_t root = tree.native_root;
    return root ? recorder.file->frames[walk_native(root, *from, FRAME_CALLER)].flags : 0;
}

static bool holds_start(const struct mapping *mapping, void *data) {
    struct mapping *wanted = data;
    bool holds = wanted->start >= mapping->start && wanted->start < mapping->end;
    wanted->end = holds && strcmp(mapping->name, "[stack]") == 0 ? mapping->end : 0;
    return holds;
}

uint32_t stack_describe_asleep(struct registers at, bool (*sleeps_at)(struct registers at),
                               struct layout_frame *frames, uint32_t most) {
    const struct registers start = at;
    struct mapping stack = {.start = at.sp};
    maps_search(holds_start, &stack);
    if (stack.end < at.sp + sizeof at.sp)
        return 0;
    const struct bounds bounds = {at.sp, stack.end - sizeof at.sp - at.sp};
    uint32_t count = 0;
    do {
        /* A thread that has woken leaves any number on its stack, and to follow one can crash. */
        if (!sleeps_at(start))
            return 0;
        frames[count] = (struct layout_frame){.key = at.pc};
        recorder_lock();
        describe_native(&frames[count++]);
        recorder_unlock();
    } while (count < most && leave(&frames[count - 1].native.rule, bounds, &at) && at.pc);
    return count;
}

bool stack_has_python(void) {
    struct python_frame frame;
    return python_innermost(&frame);
}

HOT void stack_notice_backward(void) {
    /* Every operation of PyTorch gets here twice or more, mostly from the code of the last one. */
    struct python_frame frame;
    uint32_t stack = 0;
    if (!thread.runs_backward && python_innermost(&frame) && frame.code != thread.forward_code) {
        stack = walk_python(frame, FRAME_AUTOGRAD);
        thread.forward_code = stack ? NULL : frame.code;
    }
    atomic_store_explicit(&self.slot->backward, stack, memory_order_relaxed);
}

void stack_notice_unloading(void) {
    /* Other code may take the addresses that the tree knows, so it is left for a new one. */
    if (!tree.native_root || !module_notice_unloading())
        return;
    recorder_lock();
    tree.native_root = add_root();
    recorder_unlock();
}

void stack_find_python(void) {
    if (!interpreter && tree.native_root)
        interpreter = python_find();
}

void stack_start(void) {
    void *index = mmap(NULL, INDEX_SIZE * sizeof *tree.index, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    recorder_lock();
    tree.index = index == MAP_FAILED ? NULL : index;
    tree.python_root = add_root();
    tree.native_root = add_root();
    recorder_unlock();
    stack_find_python();
}
