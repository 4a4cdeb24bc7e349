#include "runtime/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <cure/status.h>

#include "runtime/log.h"

cure__driver driver;
_Thread_local bool per_thread_streams;
_Thread_local CUresult refusal;

enum form { SIGNED, BYTE, UNSIGNED, SIZE, REAL, TEXT, LOCATION, OPAQUE, ADDRESS };

struct argument {
    const char *name;
    enum form form;
    const void *value;
};

static void format_value(char *text, size_t size, const struct argument *argument) {
    const void *value = argument->value;
    const CUmemLocation *location = value;
    uint64_t bits;
    switch (argument->form) {
    case SIGNED:
        snprintf(text, size, "%d", *(const int *)value);
        break;
    case BYTE:
        snprintf(text, size, "%u", *(const unsigned char *)value);
        break;
    case UNSIGNED:
        snprintf(text, size, "%u", *(const unsigned *)value);
        break;
    case SIZE:
        snprintf(text, size, "%zu", *(const size_t *)value);
        break;
    case REAL:
        snprintf(text, size, "%g", *(const float *)value);
        break;
    case TEXT:
        value = *(const char *const *)value;
        snprintf(text, size, value ? "\"%s\"" : "%s", value ? (const char *)value : "NULL");
        break;
    case LOCATION:
        snprintf(text, size, "{type %u, id %d}", location->type, location->id);
        break;
    case OPAQUE:
        snprintf(text, size, "{...}");
        break;
    case ADDRESS:
        memcpy(&bits, value, sizeof bits);
        snprintf(text, size, "%#" PRIx64, bits);
        break;
    }
}

/* The list ends with an argument that has no name. */
static void format_arguments(char *text, size_t size, const struct argument *arguments) {
    size_t used = 0;
    text[0] = '\0';
    for (const struct argument *argument = arguments; argument->name && used < size; argument++) {
        char value[128];
        format_value(value, sizeof value, argument);
        used += (size_t)snprintf(text + used, size - used, "%s%s=%s", used ? ", " : "",
                                 argument->name, value);
    }
}

static void draft_missing(const char *function, int since) {
    int version = 0;
    driver.cuDriverGetVersion(&version);
    draft_failure(cudaErrorCallRequiresNewerDriver,
                  "the driver lacks %s, which came with CUDA %d.%d; it supports CUDA %d.%d",
                  function, since / 1000, since % 1000 / 10, version / 1000, version % 1000 / 10);
}

COLD static void draft_refusal(CUresult result, const char *function, int since,
                               const struct argument *arguments) {
    const cure_status *twin =
        cure_status_twin(cure_status_find(CURE_DRIVER, (int)result), CURE_RUNTIME);
    char values[REASON_SIZE / 2];
    format_arguments(values, sizeof values, arguments);

    if (result == CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER)
        draft_missing(function, since);
    else if (!twin)
        draft_failure(cudaErrorUnknown, "%s(%s) returned %u", function, values, result);
    else if (twin->sticky)
        draft_failure(twin->value,
                      "earlier work on the GPU failed, and so will every later call: %s",
                      twin->meaning);
    else
        draft_failure(twin->value, "%s, in %s(%s)", twin->meaning, function, values);
    draft_log(log_take());
}

/* Programs poll in tight loops, so "not ready" is drafted without words. */
static bool needs_words(CUresult result) {
    if (result == CUDA_ERROR_NOT_READY)
        draft_status(cudaErrorNotReady);
    return result != CUDA_ERROR_NOT_READY;
}

/* clang-format off */
#define FORM(value) _Generic((value),                                                              \
    int: SIGNED, unsigned char: BYTE, unsigned: UNSIGNED, size_t: SIZE, const char *: TEXT,        \
    CUmemLocation: LOCATION, CUipcMemHandle: OPAQUE, CUipcEventHandle: OPAQUE, CUeglFrame: OPAQUE, \
    float: REAL, default: ADDRESS)

/* DESCRIBE(a, b) gives an initializer of struct argument for each of up to 12 names. */
#define DESCRIBE_0()
#define DESCRIBE_1(a) {#a, FORM(a), &a},
#define DESCRIBE_2(a, ...) DESCRIBE_1(a) DESCRIBE_1(__VA_ARGS__)
#define DESCRIBE_3(a, ...) DESCRIBE_1(a) DESCRIBE_2(__VA_ARGS__)
#define DESCRIBE_4(a, ...) DESCRIBE_1(a) DESCRIBE_3(__VA_ARGS__)
#define DESCRIBE_5(a, ...) DESCRIBE_1(a) DESCRIBE_4(__VA_ARGS__)
#define DESCRIBE_6(a, ...) DESCRIBE_1(a) DESCRIBE_5(__VA_ARGS__)
#define DESCRIBE_7(a, ...) DESCRIBE_1(a) DESCRIBE_6(__VA_ARGS__)
#define DESCRIBE_8(a, ...) DESCRIBE_1(a) DESCRIBE_7(__VA_ARGS__)
#define DESCRIBE_9(a, ...) DESCRIBE_1(a) DESCRIBE_8(__VA_ARGS__)
#define DESCRIBE_10(a, ...) DESCRIBE_1(a) DESCRIBE_9(__VA_ARGS__)
#define DESCRIBE_11(a, ...) DESCRIBE_1(a) DESCRIBE_10(__VA_ARGS__)
#define DESCRIBE_12(a, ...) DESCRIBE_1(a) DESCRIBE_11(__VA_ARGS__)
#define PICK(_, a, b, c, d, e, f, g, h, i, j, k, l, count, ...) DESCRIBE_##count
#define DESCRIBE(...) PICK(_, ##__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)
/* clang-format on */

#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, arguments)                          \
    bool refused_##name##suffix parameters {                                                       \
        CUresult answer = refusal;                                                                 \
        if (answer == CUDA_ERROR_CONTEXT_IS_DESTROYED && revive_context())                         \
            answer = DRIVER_FOR(twin)->name##suffix arguments;                                     \
        if (answer && needs_words(answer))                                                         \
            draft_refusal(answer, #name #suffix, since,                                            \
                          (struct argument[]){DESCRIBE arguments{.value = NULL}});                 \
        return answer == CUDA_SUCCESS;                                                             \
    }
#include "driver/functions.def"
