/* Kernels and their attributes. */
#include "runtime/kernel.h"

#include <stdlib.h>

#include "runtime/module.h"
#include "runtime/pointer.h"
#include "runtime/runtime.h"

static bool kernel_of(CUkernel *kernel, struct symbol *symbol) {
    CUlibrary library;
    if (!module_library(&library, symbol->module))
        return false;
    if (try_cuLibraryGetKernel(kernel, library, symbol->name))
        return true;
    if (failed_with(cudaErrorSymbolNotFound))
        return fail(cudaErrorInvalidDeviceFunction, "the module has no code for kernel `%s`",
                    symbol->name);
    return explain_module(symbol->module);
}

COLD static bool add_instance(CUfunction *function, struct symbol *symbol,
                              unsigned long long context_id) {
    CUkernel kernel;
    if (!kernel_of(&kernel, symbol))
        return false;
    if (!try_cuKernelGetFunction(function, kernel))
        return explain_module(symbol->module);
    /* With no memory to remember it, the function is looked up again next time. */
    struct instance *instance = malloc(sizeof *instance);
    if (instance) {
        *instance = (struct instance){context_id, *function, symbol->instances};
        while (!atomic_compare_exchange_weak(&symbol->instances, &instance->next, instance))
            continue;
    }
    return true;
}

/* The driver would take the kernel of any context, but looks it up again at every launch. */
static bool function_of(CUfunction *function, struct symbol *symbol,
                        unsigned long long context_id) {
    return find_instance(function, symbol, context_id) ||
           add_instance(function, symbol, context_id);
}

static bool is_given(const void *func) {
    return func || fail(cudaErrorInvalidDeviceFunction, "the kernel is NULL");
}

bool find_launchable_slowly(CUfunction *function, const void *func) {
    unsigned long long context_id;
    struct symbol *symbol = registry_find(func);
    if (symbol && symbol->kind == SYMBOL_KERNEL)
        return enter_numbered(&context_id) && function_of(function, symbol, context_id);
    *function = (CUfunction)func;
    return enter() && is_given(func);
}

static bool explain_unknown(const void *func) {
    if (!failed_with(cudaErrorInvalidResourceHandle))
        return false;
    if (is_name(func) && !registry_find(func))
        return because("no kernel is called `%s`; a C++ name must be given mangled",
                       (const char *)func);
    return because("%p is neither a __global__ function of this program nor a cudaKernel_t", func);
}

bool find_function(CUfunction *function, const void *func) {
    unsigned long long context_id;
    int registers;
    if (!enter_numbered(&context_id) || !is_given(func))
        return false;
    struct symbol *symbol = find_symbol(func, SYMBOL_KERNEL);
    if (symbol)
        return function_of(function, symbol, context_id);
    /* A failure may be being explained, so draft nothing until `func` is known to be neither. */
    if (driver.cuKernelGetFunction(function, (CUkernel)func) == CUDA_SUCCESS)
        return true;
    *function = (CUfunction)func;
    return driver.cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, *function) ==
               CUDA_SUCCESS ||
           try_cuKernelGetFunction(function, (CUkernel)func) || explain_unknown(func);
}

static bool has_function(const struct symbol *symbol, const void *function) {
    const struct instance *instance = symbol->instances;
    while (instance && instance->function != function)
        instance = instance->next;
    return instance != NULL;
}

void *host_address_of(CUfunction function) {
    const struct symbol *symbol = registry_search(has_function, function);
    return symbol ? (void *)symbol->host : function;
}

static bool find_kernel(struct symbol **symbol, const void *func) {
    *symbol = find_symbol(func, SYMBOL_KERNEL);
    return *symbol || fail(cudaErrorInvalidDeviceFunction,
                           "%p is no __global__ function of this program", func);
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *func) {
    struct symbol *symbol;
    return FINISH(NEED(kernel) && enter() && find_kernel(&symbol, func) &&
                  kernel_of(kernel, symbol));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *func) {
    struct symbol *symbol;
    unsigned long long context_id;
    return FINISH(NEED(function) && enter_numbered(&context_id) && find_kernel(&symbol, func) &&
                  function_of(function, symbol, context_id));
}

static bool get_size(size_t *size, CUfunction_attribute attribute, CUfunction function) {
    int value;
    if (!try_cuFuncGetAttribute(&value, attribute, function))
        return false;
    *size = (size_t)value;
    return true;
}

static bool get_attributes(struct cudaFuncAttributes *all, CUfunction function) {
    *all = (struct cudaFuncAttributes){0};
    const struct {
        int *member;
        CUfunction_attribute attribute;
    } numbers[] = {
        {&all->maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&all->numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS},
        {&all->ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION},
        {&all->binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION},
        {&all->cacheModeCA, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA},
        {&all->maxDynamicSharedSizeBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES},
        {&all->preferredShmemCarveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT},
        {&all->clusterDimMustBeSet, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET},
        {&all->requiredClusterWidth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH},
        {&all->requiredClusterHeight, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT},
        {&all->requiredClusterDepth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH},
        {&all->clusterSchedulingPolicyPreference,
         CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE},
        {&all->nonPortableClusterSizeAllowed, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED},
    };
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (!try_cuFuncGetAttribute(numbers[i].member, numbers[i].attribute, function))
            return false;
    return get_size(&all->sharedSizeBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function) &&
           get_size(&all->constSizeBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, function) &&
           get_size(&all->localSizeBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *func) {
    CUfunction function;
    return FINISH(NEED(attributes) && find_function(&function, func) &&
                  get_attributes(attributes, function));
}

static bool explain_attribute(CUfunction function, enum cudaFuncAttribute attribute, int value) {
    int fixed, most = (int)device_limit(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && most > 0 &&
        !driver.cuFuncGetAttribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function) &&
        value > most - fixed)
        return because(
            "%d bytes of dynamic shared memory, and %d static; the device allows %d a block", value,
            fixed, most);
    return false;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attribute, int value) {
    CUfunction function;
    return FINISH(find_function(&function, func) &&
                  (try_cuFuncSetAttribute(function, (CUfunction_attribute)attribute, value) ||
                   explain_attribute(function, attribute, value)));
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                            int value, int device) {
    return FINISH(check_device(device) &&
                  try_cuKernelSetAttribute((CUfunction_attribute)attribute, value, kernel, device));
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache config) {
    CUfunction function;
    return FINISH(find_function(&function, func) && try_cuFuncSetCacheConfig(function, config));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config) {
    CUfunction function;
    return FINISH(find_function(&function, func) && try_cuFuncSetSharedMemConfig(function, config));
}

cudaError_t cudaFuncGetName(const char **name, const void *func) {
    CUfunction function;
    return FINISH(NEED(name) && find_function(&function, func) &&
                  try_cuFuncGetName(name, function));
}

cudaError_t cudaFuncGetParamInfo(const void *func, size_t param_index, size_t *param_offset,
                                 size_t *param_size) {
    CUfunction function;
    return FINISH(find_function(&function, func) &&
                  try_cuFuncGetParamInfo(function, param_index, param_offset, param_size));
}

cudaError_t cudaFuncGetParamCount(const void *func, size_t *count) {
    CUfunction function;
    return FINISH(NEED(count) && find_function(&function, func) &&
                  try_cuFuncGetParamCount(function, count));
}
