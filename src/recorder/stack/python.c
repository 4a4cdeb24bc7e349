#include "recorder/stack/python.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "recorder/core/store.h"
#include "recorder/stack/python_layout.h"
#include "recorder/stack/python_lines.h"

enum { SAMPLE = 16, LONGEST_TABLE = 1 << 18 };

static struct {
    _Atomic(const struct python_layout *) layout; /* set last */
    int (*is_initialized)(void);
    const char *(*thread_state)(void);
    const char *code_type;
} python;

PER_PROCESS static _Atomic(const char *) main_thread;

/* Another thread's objects may be freed at any time, so the kernel reads those, and fails safely.
 */
enum reading { OWN_THREAD, OTHER_THREAD };

static inline bool fetch(enum reading how, void *out, const char *at, size_t size) {
    if (how == OWN_THREAD)
        return memcpy(out, at, size);
    struct iovec to = {out, size}, from = {(void *)at, size};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size;
}

#define READER(name, type)                                                                         \
    static inline type name(enum reading how, const char *object, int offset) {                    \
        type value;                                                                                \
        return fetch(how, (void *)&value, object + offset, sizeof value) ? value : 0;              \
    }
READER(pointer_at, const char *)
READER(size_at, size_t)
READER(int_at, int)
READER(byte_at, uint8_t)

static const struct python_layout *match(const char *banner) {
    int minor;
    bool is_free = strstr(banner, "free-threading");
    if (sscanf(banner, "3.%d", &minor) != 1)
        return NULL;
    for (size_t i = 0; i < sizeof python_layouts / sizeof *python_layouts; i++)
        if (python_layouts[i].minor == minor && python_layouts[i].is_free_threaded == is_free)
            return &python_layouts[i];
    return NULL;
}

uintptr_t python_find(void) {
    if (python.layout)
        return (uintptr_t)python.thread_state;
    const char *(*banner)(void) = dlsym(RTLD_DEFAULT, "Py_GetVersion");
    void *is_initialized = dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    void *thread_state = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    void *code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
    dlerror(); /* the program must not find ours */
    if (!banner || !is_initialized || !thread_state || !code_type)
        return 0;

    recorder_lock();
    const struct python_layout *layout = match(banner());
    if (!layout && recorder.file) {
        recorder_omit(OMITTED_PYTHON);
    } else if (layout && !python.layout) {
        python.is_initialized = is_initialized;
        python.thread_state = thread_state;
        python.code_type = code_type;
        python.layout = layout;
    }
    recorder_unlock();
    return layout ? (uintptr_t)thread_state : 0;
}

void python_note_main_thread(void) {
    if (!main_thread && syscall(SYS_gettid) == getpid() && python_find() && python.is_initialized())
        main_thread = python.thread_state();
}

/* Returns a string's characters and stores the size of one, or returns NULL. */
static inline const char *characters(enum reading how, const char *string, int *width) {
    const struct python_layout *layout = python.layout;
    int state = int_at(how, string, layout->string.state) >> layout->string.kind_bit;
    *width = state & STATE_WIDTH;
    if (!(state & STATE_COMPACT) || *width == 0 || *width > 4)
        return NULL;
    return string + (state & STATE_ASCII ? layout->string.ascii_size : layout->string.compact_size);
}

/* Tells code from other code that had its address before. From 3.12 a number does that. Hashing all
 * of the name and the lines would cost too much, so older versions get a sample of each. */
static uint64_t identify(const struct python_layout *layout, const char *code) {
    const enum reading how = OWN_THREAD;
    if (layout->code.version)
        return hash_word((uintptr_t)code, int_at(how, code, layout->code.version));

    const char *file = pointer_at(how, code, layout->code.file);
    const char *lines = pointer_at(how, code, layout->code.lines);
    size_t table = size_at(how, lines, layout->object.length);
    uint64_t hash = hash_word((uintptr_t)code, (uintptr_t)pointer_at(how, code, layout->code.name));
    hash = hash_word(hash, table << 32 | int_at(how, code, layout->code.first_line));
    hash = hash_bytes(hash, lines + layout->object.bytes, table < SAMPLE ? table : SAMPLE);
    int width;
    const char *name = characters(how, file, &width);
    size_t length = size_at(how, file, layout->object.length);
    size_t sample = (length < SAMPLE ? length : SAMPLE) * width;
    return name ? hash_bytes(hash ^ (uintptr_t)file, name + length * width - sample, sample) : hash;
}

/* Moves to the first frame that runs code, from `address` outwards. */
static inline bool settle(enum reading how, const char *address, struct python_frame *frame) {
    const struct python_layout *layout = python.layout;
    for (int steps = 0; address && steps < LAYOUT_MAX_DEPTH;
         address = pointer_at(how, address, layout->frame.previous), steps++) {
        if (layout->frame.owner &&
            byte_at(how, address, layout->frame.owner) >= OWNED_BY_INTERPRETER)
            continue;
        const char *code = (const char *)((uintptr_t)pointer_at(how, address, layout->frame.code) &
                                          ~(uintptr_t)REFERENCE_TAGS);
        if (!code || pointer_at(how, code, layout->object.type) != python.code_type)
            continue;
        const char *first = code + layout->code.instructions;
        int copy = layout->frame.copy ? int_at(how, address, layout->frame.copy) : 0;
        if (copy) /* without the GIL, each thread runs its own copy of the instructions */
            first = pointer_at(how, pointer_at(how, code, layout->code.copies),
                               COPIES_START + copy * (int)sizeof first);
        int instruction = layout->code.instructions
                              ? (int)(pointer_at(how, address, layout->frame.instruction) - first)
                              : int_at(how, address, layout->frame.instruction) * 2;
        uint64_t key = how == OWN_THREAD ? identify(layout, code) + (uint64_t)instruction : 0;
        *frame = (struct python_frame){address, code, instruction, key};
        return true;
    }
    return false;
}

static inline bool enter(enum reading how, const char *thread, struct python_frame *frame) {
    const struct python_layout *layout = python.layout;
    const char *address = pointer_at(how, thread, layout->thread.frame);
    if (address && layout->thread.in_c_frame >= 0)
        address = pointer_at(how, address, layout->thread.in_c_frame);
    return settle(how, address, frame);
}

static inline bool step_out(enum reading how, struct python_frame *frame) {
    return settle(how, pointer_at(how, frame->address, python.layout->frame.previous), frame);
}

bool python_innermost(struct python_frame *frame) {
    /* An interpreter that is ending frees the frames of threads that still run. */
    const char *thread = python.layout && python.is_initialized() ? python.thread_state() : NULL;
    return thread && enter(OWN_THREAD, thread, frame);
}

bool python_outward(struct python_frame *frame) {
    return step_out(OWN_THREAD, frame);
}

/* Writes a character as UTF-8, or as the byte of a file's name that Python escaped with it. */
static char *encode(char *out, uint32_t character) {
    if (character < 0x80 || (character >= 0xdc80 && character <= 0xdcff)) {
        *out++ = (char)character;
        return out;
    }
    int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    *out++ = (char)(0xff80 >> more | character >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return out;
}

/* These two need the lock for their buffers, since a thread's stack may be small. */
static layout_text store_python_string(enum reading how, const char *string) {
    static char in[PATH_MAX], text[2 * PATH_MAX + 1];
    int width;
    const char *source = characters(how, string, &width);
    size_t length = source ? size_at(how, string, python.layout->object.length) : 0;
    size_t size = length < sizeof in / 4 ? length * width : sizeof in / 4 * width;
    char *out = text;
    size = size > 0 && fetch(how, in, source, size) ? size : 0;
    for (size_t i = 0; i < size; i += width) {
        uint32_t character = 0;
        memcpy(&character, in + i, width);
        out = encode(out, character);
    }
    *out = '\0';
    return store_string(text);
}

static int line_of(enum reading how, const struct python_frame *frame) {
    static uint8_t copy[LONGEST_TABLE];
    const struct python_layout *layout = python.layout;
    const char *lines = pointer_at(how, frame->code, layout->code.lines);
    size_t size = size_at(how, lines, layout->object.length);
    const uint8_t *table = (const uint8_t *)lines + layout->object.bytes;
    if (how == OTHER_THREAD) {
        size = size < sizeof copy && fetch(how, copy, (const char *)table, size) ? size : 0;
        table = copy;
    }
    return python_line_at(layout->minor, table, size,
                          int_at(how, frame->code, layout->code.first_line), frame->instruction);
}

static void describe(enum reading how, const struct python_frame *frame,
                     struct layout_frame *described) {
    const struct python_layout *layout = python.layout;
    described->python.file =
        store_python_string(how, pointer_at(how, frame->code, layout->code.file));
    described->python.function =
        store_python_string(how, pointer_at(how, frame->code, layout->code.name));
    described->python.line = line_of(how, frame);
}

void python_describe(const struct python_frame *frame, struct layout_frame *described) {
    describe(OWN_THREAD, frame, described);
}

uint32_t python_describe_main_thread(struct layout_frame *frames, uint32_t most) {
    struct python_frame frame;
    uint32_t count = 0;
    for (bool more = main_thread && enter(OTHER_THREAD, main_thread, &frame); more && count < most;
         more = step_out(OTHER_THREAD, &frame)) {
        frames[count] = (struct layout_frame){.flags = FRAME_PYTHON};
        recorder_lock();
        describe(OTHER_THREAD, &frame, &frames[count++]);
        recorder_unlock();
    }
    return count;
}
