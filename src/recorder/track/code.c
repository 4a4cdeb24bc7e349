#include "recorder/track/code.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/image.h"

enum { FIRST_TO_TELL = 12040, OPTION_BINARY_IS_PRESERVED = 1 };

/* A module or a library. Kernels point to it, so it is emptied but never freed. */
struct code {
    const void *image;  /* that is yet to be read, or NULL */
    struct map layouts; /* of struct layout_kernel, by the hash of the name */
};

struct named_kernel {
    struct code *code; /* or NULL */
    char name[];
};

/* Reading an image takes too long to hold the recorder's lock for. */
PER_PROCESS static struct {
    pthread_mutex_t lock;
    struct map codes, kernels; /* by handle */
} known;

bool code_is_followed(void) {
    return recorder.file->header.driver_version < FIRST_TO_TELL;
}

static void *find(const struct map *map, uint64_t key) {
    return (void *)map_get(map, key);
}

static uint64_t hash_name(const char *name) {
    return hash_bytes(0, name, strlen(name));
}

static uint64_t new_handle(const struct call *call) {
    return (uintptr_t) * (void **)call->arguments[0].pointer;
}

static void keep_layout(const char *name, const struct layout_parameter *parameters, uint32_t count,
                        void *data) {
    struct code *code = data;
    struct layout_kernel *layout = malloc(sizeof *layout + count * sizeof *parameters);
    if (!layout)
        return;
    layout->parameter_count = count;
    memcpy(layout->parameters, parameters, count * sizeof *parameters);
    map_set(&code->layouts, hash_name(name), (uintptr_t)layout);
}

static void read_image(struct code *code) {
    if (code->image)
        image_read_kernels(code->image, keep_layout, code);
    code->image = NULL;
}

/* The runtime promises this of all its code, most of which is never launched. */
static bool image_stays(const struct call *call) {
    if (call->function != ID_cuLibraryLoadData)
        return false;
    const CUlibraryOption *options = call->arguments[5].pointer;
    void *const *values = call->arguments[6].pointer;
    for (uint64_t i = 0; i < call->arguments[7].number; i++)
        if ((int)options[i] == OPTION_BINARY_IS_PRESERVED)
            return values[i] != NULL;
    return false;
}

void code_loaded(struct call *call) {
    if (!code_is_followed())
        return;
    bool from_file =
        call->function == ID_cuModuleLoad || call->function == ID_cuLibraryLoadFromFile;
    struct code *code = from_file ? NULL : calloc(1, sizeof *code);
    if (code)
        code->image = call->arguments[1].pointer;
    if (code && !image_stays(call))
        read_image(code);
    pthread_mutex_lock(&known.lock);
    map_set(&known.codes, new_handle(call), (uintptr_t)code);
    pthread_mutex_unlock(&known.lock);
}

void code_will_unload(struct call *call) {
    pthread_mutex_lock(&known.lock);
    struct code *code = find(&known.codes, call->arguments[0].number);
    if (code) {
        for (size_t i = 0; i < code->layouts.capacity; i++)
            free((void *)code->layouts.slots[i].value);
        map_clear(&code->layouts);
        code->image = NULL;
    }
    pthread_mutex_unlock(&known.lock);
}

void code_module_found(struct call *call) {
    pthread_mutex_lock(&known.lock);
    map_set(&known.codes, new_handle(call), map_get(&known.codes, call->arguments[1].number));
    pthread_mutex_unlock(&known.lock);
}

/* Needs known.lock. */
static void name_kernel(uint64_t handle, struct code *code, const char *name) {
    size_t size = strlen(name) + 1;
    struct named_kernel *kernel = malloc(sizeof *kernel + size);
    if (kernel) {
        kernel->code = code;
        memcpy(kernel->name, name, size);
    }
    free(find(&known.kernels, handle));
    map_set(&known.kernels, handle, (uintptr_t)kernel);
}

void code_kernel_found(struct call *call) {
    if (!code_is_followed())
        return;
    pthread_mutex_lock(&known.lock);
    name_kernel(new_handle(call), find(&known.codes, call->arguments[1].number),
                call->arguments[2].pointer);
    pthread_mutex_unlock(&known.lock);
}

void code_function_found(struct call *call) {
    if (!code_is_followed())
        return;
    pthread_mutex_lock(&known.lock);
    const struct named_kernel *kernel = find(&known.kernels, call->arguments[1].number);
    if (kernel)
        name_kernel(new_handle(call), kernel->code, kernel->name);
    pthread_mutex_unlock(&known.lock);
}

/* Needs known.lock. */
static void describe(const struct named_kernel *named, struct layout_kernel *kernel) {
    const struct layout_kernel *layout = NULL;
    if (named->code) {
        read_image(named->code);
        layout = find(&named->code->layouts, hash_name(named->name));
    }
    kernel->parameter_count = layout ? layout->parameter_count : 0;
    if (layout)
        memcpy(kernel->parameters, layout->parameters,
               layout->parameter_count * sizeof *layout->parameters);
    else
        recorder_omit(OMITTED_KERNEL_NAMES);
    recorder_lock();
    kernel->name = store_string(named->name);
    recorder_unlock();
}

bool code_describe(void *handle, struct layout_kernel *kernel) {
    pthread_mutex_lock(&known.lock);
    const struct named_kernel *named = find(&known.kernels, (uintptr_t)handle);
    if (named)
        describe(named, kernel);
    else
        recorder_omit(OMITTED_KERNEL_NAMES);
    pthread_mutex_unlock(&known.lock);
    return named != NULL;
}
