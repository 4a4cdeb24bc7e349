#include "read/binary/marks.h"

#include <string.h>

#include <glib.h>

#include "read/binary/soname.h"

/* The runtime is linked after a program's own code, so a search starts at the end. The limit bounds
 * its time. */
enum { WINDOW = 1 << 20, MOST_SEARCHED = 32 << 20 };

/* Returns the offset that follows `first` and `rest`, or 0. A mark is given in two parts so that
 * cure itself does not bear it. */
static uint64_t find_mark(struct file_span rodata, char first, const char *rest) {
    g_autofree char *mark = g_strdup_printf("%c%s", first, rest);
    size_t length = strlen(mark);
    char *window = g_malloc(WINDOW + length);
    uint64_t after = 0;
    for (uint64_t end = rodata.size; !after && end > 0 && rodata.size - end < MOST_SEARCHED;) {
        uint64_t start = end - MIN(end, WINDOW);
        size_t size = MIN(end + length, rodata.size) - start;
        const char *found =
            span_read(rodata, start, window, size) ? memmem(window, size, mark, length) : NULL;
        if (found)
            after = start + (uint64_t)(found - window) + length;
        end = start;
    }
    g_free(window);
    return after;
}

int marks_find_runtime(struct file_span rodata) {
    /* A runtime names each function of its day. A linker may put the names far from the mark. */
    static const struct {
        int version;
        const char *function;
    } novelties[] = {
        {13000, "cudaMemDiscardBatchAsync"},
        {12000, "cudaStreamGetId"},
        {11000, "cudaCtxResetPersistingL2Cache"},
        {10000, "cudaGraphCreate"},
    };

    if (!find_mark(rodata, '/', "cudart.shm.%x"))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(novelties); i++)
        if (find_mark(rodata, novelties[i].function[0], novelties[i].function + 1))
            return novelties[i].version;
    return 9000;
}

static int find_release(struct file_span rodata, char first, const char *rest) {
    uint64_t after = find_mark(rodata, first, rest);
    char numbers[sizeof "13.10"] = "";
    if (after)
        span_read(rodata, after, numbers, MIN(sizeof numbers - 1, rodata.size - after));
    return soname_parse_version(numbers);
}

int marks_find_ptxas(struct file_span rodata) {
    return find_release(rodata, 'C', "uda compilation tools, release ");
}

int marks_find_nvrtc(struct file_span rodata) {
    return find_release(rodata, 'l', "ibnvrtc-builtins.so.");
}
