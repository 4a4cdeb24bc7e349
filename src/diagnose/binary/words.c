#include "diagnose/binary/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/releases.h"

static int by_target(const void *a, const void *b) {
    const struct image *one = a;
    const struct image *other = b;
    int order = one->architecture - other->architecture;
    return order ? order : one->suffix - other->suffix;
}

/* Keeps the targets in order, each once. */
static void insert(GArray *targets, const struct image *image) {
    guint place = 0;
    while (place < targets->len &&
           by_target(&g_array_index(targets, struct image, place), image) < 0)
        place++;
    if (place == targets->len ||
        by_target(&g_array_index(targets, struct image, place), image) != 0)
        g_array_insert_vals(targets, place, image, 1);
}

static GArray *new_targets(void) {
    return g_array_new(false, false, sizeof(struct image));
}

const char *image_words(report *findings, const struct image *image) {
    static const char *const prefixes[] = {"sm", "compute", "lto"};
    return report_string(findings, "%s_%d%.1s", prefixes[image->kind], image->architecture,
                         &image->suffix);
}

/* Adds "PTX for compute_80 compute_90" to the parts, unless there is none. */
static void add_part(report *findings, GPtrArray *parts, const char *title,
                     const struct module *const *modules, size_t count, enum image_kind kind,
                     bool relocatable) {
    g_autoptr(GArray) targets = new_targets();
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < modules[i]->image_count; j++) {
            const struct image *image = &modules[i]->images[j];
            if (image->kind == kind && image->relocatable == relocatable)
                insert(targets, image);
        }
    if (targets->len == 0)
        return;

    GString *text = g_string_new(relocatable ? "relocatable " : "");
    g_string_append_printf(text, "%s for", title);
    for (size_t i = 0; i < targets->len; i++)
        g_string_append_printf(text, " %s",
                               image_words(findings, &g_array_index(targets, struct image, i)));
    g_ptr_array_add(parts, g_string_free(text, false));
}

static const char *modules_words(report *findings, const struct module *const *modules,
                                 size_t count) {
    static const char *const titles[] = {"machine code", "PTX", "link-time code"};
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (int relocatable = 0; relocatable <= 1; relocatable++)
        for (enum image_kind kind = IMAGE_MACHINE_CODE; kind <= IMAGE_LTO; kind++)
            add_part(findings, parts, titles[kind], modules, count, kind, relocatable);
    if (parts->len == 0)
        return NULL;

    g_ptr_array_add(parts, NULL);
    g_autofree char *text = g_strjoinv(", and ", (char **)parts->pdata);
    return report_copy(findings, text);
}

const char *code_words(report *findings, const struct gpu_code *code) {
    return modules_words(findings, (const struct module *const *)code->modules->pdata,
                         code->modules->len);
}

const char *module_words(report *findings, const struct module *module) {
    return modules_words(findings, &module, 1);
}

const char *driver_words(report *findings, int release) {
    int branch = release_driver_branch(release);
    const char *version = check_version(findings, release);
    return branch ? report_string(findings, "a driver for CUDA %s (%d or later)", version, branch)
                  : report_string(findings, "a driver for CUDA %s", version);
}

const char *newer_build_words(report *findings, const cure_architecture *gpu) {
    return report_string(findings,
                         "install a build that covers sm_%d%d, which takes CUDA %s or later",
                         gpu->major, gpu->minor, check_version(findings, gpu->first_toolkit));
}

const char *older_build_words(report *findings, const cure_architecture *gpu) {
    return report_string(findings, "install a build for CUDA %d: later ones have dropped sm_%d%d",
                         gpu->last_toolkit / 1000, gpu->major, gpu->minor);
}

struct check check_file(report *findings, const struct binary *file, enum severity severity,
                        const char *id, const char *what) {
    const char *path = report_copy(findings, file->shown_path);
    struct check check = check_binary(findings, severity, id, "%s %s", path, what);
    check.finding->input = path;
    return check;
}

void fix_by_newer_driver(struct check check, int release) {
    check_fix(check, "install %s", driver_words(check.findings, release));
}

/* The releases of nvcc that have some targets. */
struct toolkits {
    int first, last;
};

static const struct toolkits any_toolkit = {0, INT_MAX};

static struct toolkits narrow(struct toolkits range, int architecture) {
    const cure_architecture *entry = architecture_find(architecture);
    if (entry)
        range.first = MAX(range.first, entry->first_toolkit);
    if (entry && entry->last_toolkit)
        range.last = MIN(range.last, entry->last_toolkit);
    return range;
}

static const char *toolkit_words(report *findings, struct toolkits range) {
    if (range.first == 0)
        return "";
    const char *first = check_version(findings, range.first);
    return range.last == INT_MAX ? report_string(findings, " (nvcc %s or later)", first)
                                 : report_string(findings, " (nvcc %s to %s)", first,
                                                 check_version(findings, range.last));
}

/* Only the newest CMake takes an `f` target, and PyTorch's extensions take none. An `a` target has
 * all the same instructions. */
static struct image portable_target(int architecture, bool suffixed) {
    return (struct image){.architecture = (uint16_t)architecture, .suffix = suffixed ? 'a' : 0};
}

/* Keeps the module's targets beside the added one, as far as one nvcc has them all. */
static GArray *build_list(const struct module *module, const struct image *added,
                          struct toolkits *range) {
    GArray *targets = new_targets();
    insert(targets, added);
    for (size_t i = 0; i < module->image_count; i++) {
        struct image kept =
            portable_target(module->images[i].architecture, module->images[i].suffix);
        struct toolkits common = narrow(*range, kept.architecture);
        if (common.first <= common.last) {
            insert(targets, &kept);
            *range = common;
        }
    }
    return targets;
}

static bool has_ptx_for(const struct module *module, const struct image *target) {
    for (size_t i = 0; i < module->image_count; i++)
        if (module->images[i].kind == IMAGE_PTX && by_target(&module->images[i], target) == 0)
            return true;
    return false;
}

void fix_by_building(struct check check, const struct code_fit *result, int architecture) {
    /* PTX with a suffix uses instructions that the plain target lacks. */
    struct image added = portable_target(architecture, result->image && result->image->suffix);
    struct toolkits range = narrow(any_toolkit, architecture);
    check_fix(check, "rebuild with the nvcc flag -gencode arch=compute_%d%.1s,code=sm_%d%.1s%s",
              architecture, &added.suffix, architecture, &added.suffix,
              toolkit_words(check.findings, range));

    int last = range.last;
    g_autoptr(GArray) targets = build_list(result->module, &added, &range);
    g_autoptr(GString) cmake = g_string_new(NULL);
    g_autoptr(GString) torch = g_string_new(NULL);
    for (size_t i = 0; i < targets->len; i++) {
        const struct image *target = &g_array_index(targets, struct image, i);
        const char *separator = i > 0 ? ";" : "";
        bool ptx = !target->suffix && has_ptx_for(result->module, target);
        g_string_append_printf(cmake, "%s%d%.1s", separator, target->architecture, &target->suffix);
        g_string_append_printf(torch, "%s%d.%d%.1s%s", separator, target->architecture / 10,
                               target->architecture % 10, &target->suffix, ptx ? "+PTX" : "");
    }
    const char *limit = range.last < last ? toolkit_words(check.findings, range) : "";
    check_fix(check, "with CMake: -DCMAKE_CUDA_ARCHITECTURES=\"%s\"%s", cmake->str, limit);
    check_fix(check, "with PyTorch or an extension of it: TORCH_CUDA_ARCH_LIST=\"%s\"%s",
              torch->str, limit);
}
