#include "recorder/stack/python.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "recorder/core/store.h"

/* Offsets in CPython's structures on 64-bit machines, which no release of one version changes. */
struct version {
    int minor;
    struct {
        int frame;
        int in_c_frame; /* up to 3.12, `frame` leads to a _PyCFrame, which holds it; or -1 */
    } thread;
    struct {
        int code, previous, instruction, owner;
    } frame;
    struct {
        int file, name, first_line, lines, instructions, version;
    } code;
    int ascii_size, compact_size;
};

static const struct version versions[] = {
    {10, {24, -1}, {32, 24, 96, 0}, {104, 112, 40, 120, 0, 0}, 48, 72},
    {11, {56, 8}, {32, 48, 56, 69}, {112, 120, 72, 136, 184, 0}, 48, 72},
    {12, {56, 0}, {0, 8, 56, 70}, {112, 120, 68, 136, 192, 92}, 40, 56},
    {13, {72, -1}, {0, 8, 56, 70}, {112, 120, 68, 136, 200, 92}, 40, 56},
    {14, {72, -1}, {0, 8, 56, 74}, {112, 120, 68, 136, 208, 92}, 40, 56},
};

enum {
    OBJECT_TYPE = 8,
    OBJECT_LENGTH = 16,
    BYTES_DATA = 32,
    STRING_STATE = 32,
    STATE_COMPACT = 1 << 5,
    STATE_ASCII = 1 << 6,
    OWNED_BY_INTERPRETER = 3, /* this owner and later ones have frames that run no code */
    REFERENCE_TAG = 1,        /* 3.14 may set it in a frame's pointer to its code */
    SAMPLE = 16,
};

static struct {
    _Atomic(const struct version *) version; /* set last */
    int (*is_initialized)(void);
    const char *(*thread_state)(void);
    int (*line_of)(const char *code, int instruction);
    const char *code_type;
} python;

static const char *pointer_at(const char *object, int offset) {
    return *(const char *const *)(object + offset);
}

static int int_at(const char *object, int offset) {
    return *(const int *)(object + offset);
}

static size_t length_of(const char *object) {
    return *(const size_t *)(object + OBJECT_LENGTH);
}

static const struct version *match(const char *banner) {
    int minor;
    if (sscanf(banner, "3.%d", &minor) != 1 || strstr(banner, "free-threading"))
        return NULL;
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        if (versions[i].minor == minor)
            return &versions[i];
    return NULL;
}

uintptr_t python_find(void) {
    if (python.version)
        return (uintptr_t)python.line_of;
    const char *(*banner)(void) = dlsym(RTLD_DEFAULT, "Py_GetVersion");
    void *is_initialized = dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    void *thread_state = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    void *line_of = dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
    void *code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
    dlerror(); /* the program must not find ours */
    if (!banner || !is_initialized || !thread_state || !line_of || !code_type)
        return 0;

    recorder_lock();
    const struct version *version = match(banner());
    if (!version) {
        recorder_omit(OMITTED_PYTHON);
    } else if (!python.version) {
        python.is_initialized = is_initialized;
        python.thread_state = thread_state;
        python.line_of = line_of;
        python.code_type = code_type;
        python.version = version;
    }
    recorder_unlock();
    return version ? (uintptr_t)line_of : 0;
}

/* Returns a string's characters and stores the size of one, or returns NULL. */
static const char *characters(const char *string, int *width) {
    int state = int_at(string, STRING_STATE);
    *width = state >> 2 & 7;
    if (!(state & STATE_COMPACT))
        return NULL;
    return string +
           (state & STATE_ASCII ? python.version->ascii_size : python.version->compact_size);
}

/* Tells code from other code that had its address before. From 3.12 a number does that. Hashing all
 * of the name and the lines would cost too much, so older versions get a sample of each. */
static uint64_t identify(const struct version *version, const char *code) {
    if (version->code.version)
        return hash_word((uintptr_t)code, int_at(code, version->code.version));

    const char *file = pointer_at(code, version->code.file);
    const char *lines = pointer_at(code, version->code.lines);
    uint64_t hash = hash_word((uintptr_t)code, (uintptr_t)pointer_at(code, version->code.name));
    hash = hash_word(hash, length_of(lines) << 32 | int_at(code, version->code.first_line));
    hash =
        hash_bytes(hash, lines + BYTES_DATA, length_of(lines) < SAMPLE ? length_of(lines) : SAMPLE);
    int width;
    const char *name = characters(file, &width);
    size_t size = length_of(file) * width;
    size_t sample = (length_of(file) < SAMPLE ? length_of(file) : SAMPLE) * width;
    return name ? hash_bytes(hash ^ (uintptr_t)file, name + size - sample, sample) : hash;
}

/* Moves to the first frame that runs code, from `address` outwards. */
static bool settle(const struct version *version, const char *address, struct python_frame *frame) {
    for (; address; address = pointer_at(address, version->frame.previous)) {
        if (version->frame.owner && address[version->frame.owner] >= OWNED_BY_INTERPRETER)
            continue;
        const char *code =
            (const char *)((uintptr_t)pointer_at(address, version->frame.code) & ~REFERENCE_TAG);
        if (!code || pointer_at(code, OBJECT_TYPE) != python.code_type)
            continue;
        int instruction = version->code.instructions
                              ? (int)(pointer_at(address, version->frame.instruction) -
                                      (code + version->code.instructions))
                              : int_at(address, version->frame.instruction) * 2;
        *frame = (struct python_frame){address, code, instruction,
                                       identify(version, code) + (uint64_t)instruction};
        return true;
    }
    return false;
}

bool python_innermost(struct python_frame *frame) {
    const struct version *version = python.version;
    /* An interpreter that is ending frees the frames of threads that still run. */
    const char *thread = version && python.is_initialized() ? python.thread_state() : NULL;
    const char *address = thread ? pointer_at(thread, version->thread.frame) : NULL;
    if (address && version->thread.in_c_frame >= 0)
        address = pointer_at(address, version->thread.in_c_frame);
    return settle(version, address, frame);
}

bool python_outward(struct python_frame *frame) {
    const struct version *version = python.version;
    return settle(version, pointer_at(frame->address, version->frame.previous), frame);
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

static layout_text store_python_string(const char *string) {
    static char text[PATH_MAX]; /* under the lock; a thread's stack may be small */
    char *out = text;
    int width;
    const char *in = characters(string, &width);
    for (size_t i = 0; in && i < length_of(string) && out + 4 < text + sizeof text; i++) {
        uint32_t character = 0;
        memcpy(&character, in + i * width, width);
        out = encode(out, character);
    }
    *out = '\0';
    return store_string(text);
}

void python_describe(const struct python_frame *frame, struct layout_frame *described) {
    const struct version *version = python.version;
    described->python.file = store_python_string(pointer_at(frame->code, version->code.file));
    described->python.function = store_python_string(pointer_at(frame->code, version->code.name));
    described->python.line = python.line_of(frame->code, frame->instruction);
}
