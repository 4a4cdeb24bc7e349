#include "recorder/track/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/code.h"

enum { NAMELESS = 1 /* no text starts there */ };

PER_PROCESS static struct map kernels; /* their texts, by handle */

/* A launch takes a CUfunction or a CUkernel, and only the driver's refusal tells which it is. Each
 * refusal is a line in the driver's log, so the kind that was met last is tried first. */
static _Atomic bool expect_function;

static bool ask_name(void *handle, bool function, const char **name) {
    return (function ? DRIVER(cuFuncGetName, name, handle)
                     : DRIVER(cuKernelGetName, name, handle)) == CUDA_SUCCESS;
}

static uint32_t ask_parameters(void *handle, bool function, struct layout_parameter *parameters) {
    uint32_t count = 0;
    size_t offset, size;
    while (count < LAYOUT_MAX_PARAMETERS &&
           (function ? DRIVER(cuFuncGetParamInfo, handle, count, &offset, &size)
                     : DRIVER(cuKernelGetParamInfo, handle, count, &offset, &size)) == CUDA_SUCCESS)
        parameters[count++] = (struct layout_parameter){(uint16_t)offset, (uint16_t)size};
    return count;
}

static bool ask(void *handle, struct layout_kernel *kernel) {
    const char *name;
    bool function = expect_function;
    if (!ask_name(handle, function, &name)) {
        function = !function;
        if (!ask_name(handle, function, &name))
            return false;
        expect_function = function;
    }
    kernel->parameter_count = ask_parameters(handle, function, kernel->parameters);
    recorder_lock();
    kernel->name = store_string(name);
    recorder_unlock();
    return true;
}

__attribute__((cold)) static layout_text learn(void *handle) {
    struct layout_kernel *kernel =
        malloc(sizeof *kernel + LAYOUT_MAX_PARAMETERS * sizeof *kernel->parameters);
    bool found = kernel && (code_is_followed() ? code_describe : ask)(handle, kernel);
    layout_text text = 0;
    /* A handle that is no kernel now may become one. */
    if (found) {
        recorder_lock();
        text = store_bytes(kernel,
                           sizeof *kernel + kernel->parameter_count * sizeof *kernel->parameters);
        map_set(&kernels, (uintptr_t)handle, text ? text : NAMELESS);
        recorder_unlock();
    }
    free(kernel);
    return text;
}

layout_text kernel_known(void *handle) {
    layout_text text = (layout_text)map_get(&kernels, (uintptr_t)handle);
    return text == NAMELESS ? 0 : text;
}

layout_text kernel_find(void *handle) {
    recorder_lock();
    bool is_new = handle && !map_get(&kernels, (uintptr_t)handle);
    layout_text text = kernel_known(handle);
    recorder_unlock();
    return is_new ? learn(handle) : text;
}

void kernel_forget_all(void) {
    recorder_lock();
    map_clear(&kernels);
    recorder_unlock();
}

int kernel_attribute(void *handle, CUfunction_attribute attribute, CUdevice device) {
    int value;
    bool known = DRIVER(cuFuncGetAttribute, &value, attribute, handle) == CUDA_SUCCESS ||
                 DRIVER(cuKernelGetAttribute, &value, attribute, handle, device) == CUDA_SUCCESS;
    return known ? value : -1;
}

bool kernel_of_call(const struct call *call, CUDA_KERNEL_NODE_PARAMS *launch) {
    const union word *in = call->arguments;
    if (call->function == ID_cuLaunchKernel || call->function == ID_cuLaunchCooperativeKernel) {
        /* The word after the last argument is 0, so a cooperative launch has no `extra`. */
        *launch = (CUDA_KERNEL_NODE_PARAMS){
            in[0].pointer, in[1].number, in[2].number, in[3].number,  in[4].number,
            in[5].number,  in[6].number, in[7].number, in[9].pointer, .extra = in[10].pointer};
        return true;
    }
    const CUlaunchConfig *config = call->function == ID_cuLaunchKernelEx ? in[0].pointer : NULL;
    if (config)
        *launch = (CUDA_KERNEL_NODE_PARAMS){
            in[1].pointer,     config->gridDimX,      config->gridDimY,  config->gridDimZ,
            config->blockDimX, config->blockDimY,     config->blockDimZ, config->sharedMemBytes,
            in[2].pointer,     .extra = in[3].pointer};
    return config != NULL;
}

/* Returns the packed arguments that `extra` names, and lowers `*size` to theirs. */
static const void *find_buffer(void **extra, size_t *size) {
    const void *buffer = NULL;
    const size_t *given = NULL;
    for (; extra; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            given = extra[1];
        else
            break;
    }
    *size = !buffer || !given ? 0 : *given < *size ? *given : *size;
    return buffer;
}

/* Returns how many bytes were copied: those before the first argument that is absent or too far. */
static size_t gather(uint8_t *out, size_t room, const struct layout_kernel *kernel, void **values) {
    size_t end = 0;
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        struct layout_parameter parameter = kernel->parameters[i];
        if (!values[i] || parameter.offset + parameter.size > (int)room)
            break;
        if (parameter.size == sizeof(uint64_t)) /* the usual size is worth not calling memcpy() */
            memcpy(out + parameter.offset, values[i], sizeof(uint64_t));
        else
            memcpy(out + parameter.offset, values[i], parameter.size);
        end = parameter.offset + parameter.size;
    }
    return end;
}

size_t kernel_arguments_size(layout_text text) {
    const struct layout_kernel *kernel = kernel_at(text);
    if (!text || kernel->parameter_count == 0)
        return 0;
    struct layout_parameter last = kernel->parameters[kernel->parameter_count - 1];
    size_t size = last.offset + last.size;
    return size < LAYOUT_MAX_ARGUMENT_BYTES ? size : LAYOUT_MAX_ARGUMENT_BYTES;
}

size_t kernel_copy_arguments(void *out, layout_text kernel, const CUDA_KERNEL_NODE_PARAMS *launch) {
    size_t size = kernel_arguments_size(kernel);
    if (launch->kernelParams)
        return gather(out, size, kernel_at(kernel), launch->kernelParams);
    const void *buffer = find_buffer(launch->extra, &size);
    if (buffer)
        memcpy(out, buffer, size);
    return size;
}

void kernel_describe(struct layout_launch *entry, layout_text kernel,
                     const CUDA_KERNEL_NODE_PARAMS *launch, struct layout_table *table,
                     uint8_t *ring) {
    entry->work = WORK_KERNEL;
    entry->kernel = kernel;
    entry->grid[0] = launch->gridDimX;
    entry->grid[1] = launch->gridDimY;
    entry->grid[2] = launch->gridDimZ;
    entry->block[0] = launch->blockDimX;
    entry->block[1] = launch->blockDimY;
    entry->block[2] = launch->blockDimZ;
    entry->shared_bytes = launch->sharedMemBytes;
    size_t size = kernel_arguments_size(kernel);
    uint8_t *out = size ? store_take_bytes(table, ring, size, &entry->arguments) : NULL;
    entry->argument_bytes = out ? (uint32_t)kernel_copy_arguments(out, kernel, launch) : 0;
}
