#include "read/machine/machine.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "read/binary/search.h"

static char *find_unversioned_stub(void) {
    g_autoptr(library_search) search = search_new();
    struct loaded found;
    if (!search_find(search, NULL, "libcuda.so", &found, NULL))
        return NULL;
    g_autofree char *real = realpath(found.binary->path, NULL);
    return real && strstr(real, "/stubs/") ? g_steal_pointer(&real) : NULL;
}

static void read_library(struct driver_library *library, const struct cuda_probe *cuda) {
    if (!cuda->library[0])
        return;
    char real[PATH_MAX];
    library->path = g_strdup(realpath(cuda->library, real) ? real : cuda->library);
    library->stub = cuda->status == CUDA_ERROR_STUB_LIBRARY || strstr(library->path, "/stubs/");
    library->compat = strstr(library->path, "compat/");
    library->unversioned_stub = find_unversioned_stub();

    /* libcuda.so.1 and WSL's libcuda.so.1.1 name no driver. */
    const char *numbers = g_strrstr(library->path, "/libcuda.so.");
    if (numbers && strtol(numbers += strlen("/libcuda.so."), NULL, 10) >= 100)
        library->version = g_strdup(numbers);
}

struct machine *machine_read(struct machine_request request) {
    struct machine *self = g_new0(struct machine, 1);
    self->environment = environ;
    self->timeout = request.timeout;

    /* NVML goes first, so that it does not count our own context. The files go last, since the
     * driver loads modules and makes device nodes as it starts. */
    nvml_probe_read(&self->nvml, request.timeout);
    cuda_probe_read(&self->cuda, request.trial, request.timeout);
    read_library(&self->library, &self->cuda);
    system_read(&self->system, request.root);
    kernel_log_read(&self->log, request.root);
    return self;
}

void machine_free(struct machine *self) {
    kernel_log_clear(&self->log);
    system_clear(&self->system);
    g_free(self->library.unversioned_stub);
    g_free(self->library.version);
    g_free(self->library.path);
    g_free(self);
}
