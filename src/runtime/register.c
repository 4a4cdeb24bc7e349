/* Notes the device code in a program as it is loaded. The driver hears of it on first use. */
#include "runtime/nvcc.h"

#include <stdlib.h>

#include "runtime/module.h"
#include "runtime/runtime.h"

void **__cudaRegisterFatBinary(void *image) {
    return (void **)registry_add_module(image);
}

void __cudaRegisterFatBinaryEnd(void **handle) {
    if (handle)
        module_load_if_eager((struct module *)handle);
}

void __cudaUnregisterFatBinary(void **handle) {
    if (handle)
        module_unregister((struct module *)handle);
}

/* Registration cannot fail, so a symbol that finds no memory is reported as unknown when used. */
static void add(void **handle, struct symbol model) {
    struct symbol *symbol = handle ? malloc(sizeof *symbol) : NULL;
    if (!symbol)
        return;
    *symbol = model;
    symbol->module = (struct module *)handle;
    registry_add_symbol(symbol);
}

void __cudaRegisterFunction(void **handle, const void *host, const char *device, const char *name) {
    (void)device;
    add(handle, (struct symbol){.kind = SYMBOL_KERNEL, .host = host, .name = name});
}

void __cudaRegisterVar(void **handle, const void *host, const char *device, const char *name) {
    (void)device;
    add(handle, (struct symbol){.kind = SYMBOL_VARIABLE, .host = host, .name = name});
}

void __cudaRegisterManagedVar(void **handle, void **host, const char *device, const char *name) {
    (void)device;
    add(handle, (struct symbol){.kind = SYMBOL_MANAGED, .host = host, .name = name});
}

void __cudaRegisterTexture(void **handle, const struct textureReference *host, const void **device,
                           const char *name, int dimensions, int normalized) {
    (void)device, (void)dimensions;
    add(handle,
        (struct symbol){
            .kind = SYMBOL_TEXTURE, .host = host, .name = name, .reads_normalized = normalized});
}

static bool place_managed_variables(struct module *module) {
    CUlibrary library;
    if (!module_library(&library, module))
        return false;
    for (const struct symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        if (symbol->kind == SYMBOL_MANAGED &&
            !try_cuLibraryGetManaged((CUdeviceptr *)symbol->host, NULL, library, symbol->name))
            return explain_module(module);
    return true;
}

char __cudaInitModule(void **handle) {
    return (char)(FINISH(NEED(handle) && enter() &&
                         place_managed_variables((struct module *)handle)) == cudaSuccess);
}

static bool undocumented(void) {
    return fail(cudaErrorNotSupported, "NVIDIA does not document this function, so cure's runtime "
                                       "lacks it; run this program on NVIDIA's");
}

cudaError_t __cudaGetProcAddress(void) {
    return FINISH(undocumented());
}

cudaError_t __cudaRegisterHostVar(void) {
    return FINISH(undocumented());
}

cudaError_t __cudaRegisterUnifiedTable(void) {
    return FINISH(undocumented());
}

cudaError_t cudaSubgridCreate(void) {
    return FINISH(undocumented());
}

cudaError_t cudaSubgridWorkerGridCreate(void) {
    return FINISH(undocumented());
}

cudaError_t cudaSubgridWorksetCreate(void) {
    return FINISH(undocumented());
}
