/* Reads the input as a file, and judges whatever GPU code is found in it. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "diagnose/binary/words.h"
#include "read/binary/ld_cache.h"
#include "read/binary/symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void judge(const struct binary *file) {
    g_autoptr(report) findings = report_new();
    code_words(findings, &file->code);
    for (int library = 0; library <= 1; library++) {
        struct code_fit result =
            fit_judge(&file->code, (struct target){.architecture = 90, .driver = 12020}, library);
        if (result.fit != FIT_NO_KERNELS)
            fix_by_building(check_binary(findings, SEVERITY_NOTE, "", "-"), &result, 90);
    }
    struct binary imported = *file;
    imported.soname = "libcudart.so.13";
    g_free(symbols_find_lacking(file, &imported));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int fd = memfd_create("input", 0);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size)
        abort();
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(binary) file = binary_read(path, NULL);
    if (file)
        judge(file);
    g_ptr_array_unref(ld_cache_read(path));
    close(fd);
    return 0;
}
