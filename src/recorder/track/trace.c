#include "recorder/track/trace.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "recorder/track/kernel.h"

enum { MAX_STRING = 120, MAX_KERNEL_ARGUMENTS = 16 };

bool trace_enabled;

static const char *status_name(CUresult status) {
    switch (status) {
#define CURE_STATUS(name, ...)                                                                     \
    case name:                                                                                     \
        return #name;
#include "status/driver.def"
#undef CURE_STATUS
    }
    return NULL;
}

/* Escapes all that is not printable ASCII, since the text goes to a terminal. */
static void add_string(struct text *text, const char *string) {
    size_t i = 0;
    text_add(text, "\"");
    for (; string[i] && i < MAX_STRING; i++) {
        unsigned char byte = string[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            text_add(text, "%c", byte);
        else
            text_add(text, "\\x%02x", byte);
    }
    text_add(text, "\"%s", string[i] ? "..." : "");
}

static void add_address(struct text *text, uint64_t address) {
    text_add(text, "%#" PRIx64, address);
}

static void add_kernel(struct text *text, const struct call *call, union word handle) {
    layout_text kernel = call->kernel;
    if (!kernel && call->status == CUDA_SUCCESS)
        kernel = kernel_find(handle.pointer);
    if (kernel)
        add_string(text, &recorder.file->text[kernel_at(kernel)->name]);
    else
        add_address(text, handle.number);
}

/* The driver tells the sizes of a kernel's parameters, but not their types. */
static void add_kernel_arguments(struct text *text, const struct layout_kernel *kernel,
                                 void **values) {
    text_add(text, "{");
    for (uint32_t i = 0; i < kernel->parameter_count && i < MAX_KERNEL_ARGUMENTS; i++) {
        size_t size = kernel->parameters[i].size;
        uint64_t value = 0;
        text_add(text, "%s", i ? ", " : "");
        if (size > sizeof value || !values[i]) {
            text_add(text, "<%zu bytes>", size);
            continue;
        }
        memcpy(&value, values[i], size);
        if (value > UINT16_MAX)
            add_address(text, value);
        else
            text_add(text, "%" PRIu64, value);
    }
    text_add(text, "%s}", kernel->parameter_count > MAX_KERNEL_ARGUMENTS ? ", ..." : "");
}

static void add_launch(struct text *text, const struct call *call,
                       const CUDA_KERNEL_NODE_PARAMS *launch) {
    text_add(text, "function=");
    add_kernel(text, call, (union word){.pointer = launch->func});
    text_add(text, ", grid=(%u,%u,%u), block=(%u,%u,%u), shared=%u, stream=", launch->gridDimX,
             launch->gridDimY, launch->gridDimZ, launch->blockDimX, launch->blockDimY,
             launch->blockDimZ, launch->sharedMemBytes);
    add_address(text, (uintptr_t)call_stream(call));
    if (call->kernel && launch->kernelParams) {
        text_add(text, ", arguments=");
        add_kernel_arguments(text, kernel_at(call->kernel), launch->kernelParams);
    }
}

static void add_result(struct text *text, enum kind kind, const void *result) {
    text_add(text, "[");
    if (kind == KIND_INT_OUT)
        text_add(text, "%d", *(const int *)result);
    else if (kind == KIND_SIZE_OUT)
        text_add(text, "%zu", *(const size_t *)result);
    else if (kind == KIND_FLOAT_OUT)
        text_add(text, "%g", *(const float *)result);
    else
        add_address(text, *(const uint64_t *)result);
    text_add(text, "]");
}

/* Tells whether a call's pointers lead to arrays, which may be empty. */
static bool takes_arrays(const struct call *call) {
    const char *names = driver_functions[call->function].parameters;
    return strstr(names, " num_") || strstr(names, "(num_") || strstr(names, "s, count");
}

static void add_argument(struct text *text, const struct call *call, size_t i) {
    union word word = call->arguments[i];
    enum kind kind = call->kinds[i];
    if (kind == KIND_INT)
        text_add(text, "%d", (int)word.number);
    else if (kind == KIND_UNSIGNED || kind == KIND_SIZE)
        text_add(text, "%" PRIu64, word.number);
    else if (kind == KIND_FLOAT)
        text_add(text, "%g", word.real);
    else if (kind == KIND_STRUCTURE)
        text_add(text, "{...}");
    else if (kind == KIND_KERNEL)
        add_kernel(text, call, word);
    else if (kind == KIND_STRING && word.pointer)
        add_string(text, word.pointer);
    else if (kind >= KIND_INT_OUT && word.pointer && call->status == CUDA_SUCCESS &&
             !takes_arrays(call))
        add_result(text, kind, word.pointer);
    else
        add_address(text, word.number);
}

void trace_arguments(struct text *text, const struct call *call) {
    CUDA_KERNEL_NODE_PARAMS launch;
    if (kernel_of_call(call, &launch)) {
        add_launch(text, call, &launch);
        return;
    }
    const char *names = driver_functions[call->function].parameters;
    for (size_t i = 0; call->kinds[i] != KIND_END; i++) {
        names += strspn(names, "(, ");
        int length = (int)strcspn(names, ",)");
        text_add(text, "%s%.*s=", i ? ", " : "", length, names);
        add_argument(text, call, i);
        names += length;
    }
}

__attribute__((noinline)) void trace_call(const struct call *call) {
    char line[1024];
    /* The end of the line has room of its own, however long the arguments are. */
    struct text text = {line, sizeof line - 100, 0};
    text_add(&text, "[%d] %s(", self.slot->id, driver_functions[call->function].name);
    trace_arguments(&text, call);

    text.size = sizeof line;
    if (status_name(call->status))
        text_add(&text, ") = %s", status_name(call->status));
    else
        text_add(&text, ") = %d", call->status);
    dprintf(STDERR_FILENO, "%s%s\n", line, call->injected ? " (injected)" : "");
}
