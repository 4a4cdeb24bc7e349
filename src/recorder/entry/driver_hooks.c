/* Our function for each of the driver's. */
#include <string.h>

#include "recorder/entry/intercept.h"

/* EACH(f, (a, b)) is `f(a) f(b)`, for 0 to 12 names. */
#define EACH(f, names) EACH_OF(f, SPREAD names)
#define SPREAD(...) __VA_ARGS__
#define EACH_OF(f, ...) EACH_12(f, __VA_ARGS__, , , , , , , , , , , , )
#define EACH_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ...)                                        \
    ANY(f, a)                                                                                      \
    ANY(f, b)                                                                                      \
    ANY(f, c)                                                                                      \
    ANY(f, d) ANY(f, e) ANY(f, g) ANY(f, h) ANY(f, i) ANY(f, j) ANY(f, k) ANY(f, l) ANY(f, m)
/* Pasting an empty name gives ABSENT_, whose comma moves NOTHING into second place. */
#define ANY(f, name) SECOND(ABSENT_##name, f, )(name)
#define ABSENT_ , NOTHING
#define NOTHING(...)
#define SECOND(...) SECOND_OF(__VA_ARGS__)
#define SECOND_OF(first, second, ...) second

/* clang-format off */
#define KIND(name) _Generic((name),                                                                \
    int: KIND_INT,                                                                                 \
    unsigned char: KIND_UNSIGNED, unsigned short: KIND_UNSIGNED, unsigned: KIND_UNSIGNED,          \
    size_t: KIND_SIZE,                                                                             \
    float: KIND_FLOAT,                                                                             \
    const char *: KIND_STRING,                                                                     \
    CUstream: KIND_STREAM,                                                                         \
    CUfunction: KIND_KERNEL, CUkernel: KIND_KERNEL,                                                \
    const CUlaunchConfig *: KIND_CONFIG,                                                           \
    CUmemLocation: KIND_STRUCTURE,                                                                 \
    int *: KIND_INT_OUT, unsigned *: KIND_INT_OUT,                                                 \
    size_t *: KIND_SIZE_OUT,                                                                       \
    float *: KIND_FLOAT_OUT,                                                                       \
    CUdeviceptr *: KIND_ADDRESS_OUT, void **: KIND_ADDRESS_OUT, CUcontext *: KIND_ADDRESS_OUT,     \
    CUstream *: KIND_ADDRESS_OUT, CUevent *: KIND_ADDRESS_OUT, CUmodule *: KIND_ADDRESS_OUT,       \
    CUlibrary *: KIND_ADDRESS_OUT, CUfunction *: KIND_ADDRESS_OUT, CUkernel *: KIND_ADDRESS_OUT,   \
    CUgraph *: KIND_ADDRESS_OUT, CUgraphExec *: KIND_ADDRESS_OUT, CUarray *: KIND_ADDRESS_OUT,     \
    CUmemoryPool *: KIND_ADDRESS_OUT,                                                              \
    default: sizeof(__typeof__(name)) > sizeof(union word) ? KIND_STRUCTURE : KIND_ADDRESS),
/* clang-format on */

static inline union word to_word(const void *argument, size_t size) {
    union word word = {0};
    if (size > sizeof word)
        word.pointer = (void *)argument;
    else
        memcpy(&word, argument, size);
    return word;
}

#define WORD(name) to_word(&name, sizeof(__typeof__(name))),

#define NOTE_STREAM(name) call.stream = _Generic((name), CUstream : (name), default : call.stream);

#define ENTRY(symbol, id, is_per_thread, parameters, names)                                        \
    EXPORTED CUresult symbol parameters;                                                           \
    CUresult symbol parameters {                                                                   \
        static const uint8_t entry_kinds[] = {EACH(KIND, names) KIND_END};                         \
        const union word entry_words[] = {EACH(WORD, names){0}};                                   \
        struct call call;                                                                          \
        call.function = id;                                                                        \
        call.per_thread = is_per_thread;                                                           \
        call.kinds = entry_kinds;                                                                  \
        call.arguments = entry_words;                                                              \
        call.stream = NULL;                                                                        \
        EACH(NOTE_STREAM, names)                                                                   \
        call.entry = stack_here();                                                                 \
        CUresult(*entry_target) parameters = intercept_begin(&call, &observers[id]);               \
        while (entry_target) {                                                                     \
            call.status = entry_target names;                                                      \
            if (!intercept_again(&call, &observers[id]))                                           \
                break;                                                                             \
        }                                                                                          \
        return intercept_end(&call, &observers[id]);                                               \
    }                                                                                              \
    static CUresult direct_##symbol parameters {                                                   \
        self.skips_shim = true;                                                                    \
        return symbol names;                                                                       \
    }

#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, names)                              \
    ENTRY(name##suffix, ID_##name##suffix, false, parameters, names)                               \
    IF_TWIN##twin(ENTRY(name##suffix##twin, ID_##name##suffix, true, parameters, names))
#include "driver/functions.def"

#define HOOK(symbol, id, form)                                                                     \
    {&driver_functions[id].forms[form], symbol, direct_##symbol, &observers[id]},

const struct hook driver_hooks[] = {
#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, names)                              \
    HOOK(name##suffix, ID_##name##suffix, 0)                                                       \
    IF_TWIN##twin(HOOK(name##suffix##twin, ID_##name##suffix, 1))
#include "driver/functions.def"
    {0},
};
