/* Holds the GPU, the build, the compiler and the driver that a log names against each other, by
 * the rules of `cure doctor`. */
#include "diagnose/log/reasoning.h"

#include <string.h>

#include "diagnose/binary/words.h"
#include "diagnose/releases.h"
#include "finding/setup_cause.h"
#include "read/log/framework.h"

/* The releases of CUDA that PyTorch has had wheels for. */
static const int wheels[] = {9020,  10010, 10020, 11010, 11030, 11060, 11070,
                             11080, 12010, 12040, 12060, 12080, 12090, 13000};

static const char *wheel_words(report *findings, int release) {
    return report_string(findings, "cu%d%d", release / 1000, release % 1000 / 10);
}

/* The machine code of a build, against one GPU. */
struct coverage {
    int gpu;
    int oldest, newest; /* 0 where not known */
    int suitable;       /* the architecture whose code runs on the GPU, or 0 */
};

static void cover(struct coverage *self, int architecture, char suffix) {
    const struct image image = {
        .kind = IMAGE_MACHINE_CODE, .architecture = (uint16_t)architecture, .suffix = suffix};
    self->oldest = self->oldest ? MIN(self->oldest, architecture) : architecture;
    self->newest = MAX(self->newest, architecture);
    if (image_suits(&image, self->gpu))
        self->suitable = architecture;
}

/* "sm_50 sm_90a compute_90", "7.5 8.0" or, as in __CUDA_ARCH__, "520,610" */
static void cover_list(struct coverage *self, const char *list) {
    g_auto(GStrv) targets = g_strsplit_set(list, " ,", -1);
    for (char **target = targets; *target; target++) {
        struct number macro = value_count(*target);
        struct number number =
            macro.known ? known(macro.value / 10 % 1000) : value_architecture(*target);
        if (number.value > 0 && !g_str_has_prefix(*target, "compute"))
            cover(self, (int)number.value, g_str_has_suffix(*target, "a") ? 'a' : 0);
    }
}

static struct coverage coverage_of(const struct premises *given) {
    struct coverage coverage = {.gpu = (int)value_architecture(premise(given, "gpu")).value};
    struct number oldest = value_architecture(premise(given, "oldest"));
    struct number newest = value_architecture(premise(given, "newest"));
    if (premise(given, "all_built"))
        cover_list(&coverage, premise(given, "all_built"));
    if (oldest.known)
        cover(&coverage, (int)oldest.value, 0);
    if (newest.known)
        cover(&coverage, (int)newest.value, 0);
    return coverage;
}

static struct conclusion covered(const struct premises *given, const struct coverage *coverage) {
    report *findings = given->findings;
    const char *rule = report_string(findings, "the build's code for sm_%d runs on this sm_%d GPU",
                                     coverage->suitable, coverage->gpu);
    if (!given->status)
        return (struct conclusion){{report_string(findings, "this warning is harmless: %s", rule)},
                                   .harmless = true};
    return (struct conclusion){
        {report_string(findings, "an extension or a specialised kernel lacks code for the GPU: %s",
                       rule),
         NULL, "`cure doctor PROGRAM` shows which library lacks it"}};
}

static struct conclusion too_new(report *findings, const struct coverage *coverage) {
    const cure_architecture *gpu = architecture_find(coverage->gpu);
    size_t i = 0;
    while (gpu && i < G_N_ELEMENTS(wheels) && wheels[i] < gpu->first_toolkit)
        i++;
    return (struct conclusion){
        {report_string(findings, "the GPU, sm_%d, is newer than the build's newest code, sm_%d",
                       coverage->gpu, coverage->newest),
         CAUSE_GPU_TOO_NEW, gpu ? newer_build_words(findings, gpu) : "install a newer build"},
        gpu && i < G_N_ELEMENTS(wheels)
            ? report_string(findings,
                            "for PyTorch, that is a %s wheel or a later one; a newer "
                            "driver alone does not help",
                            wheel_words(findings, wheels[i]))
            : NULL};
}

static const char *from_source(report *findings, int gpu) {
    return report_string(findings,
                         "for PyTorch, an older release or a wheel for an older CUDA may have it; "
                         "or build from source with TORCH_CUDA_ARCH_LIST=%d.%d",
                         gpu / 10, gpu % 10);
}

static struct conclusion too_old(report *findings, const struct coverage *coverage) {
    const cure_architecture *gpu = architecture_find(coverage->gpu);
    const char *oldest =
        coverage->oldest ? report_string(findings, ", sm_%d", coverage->oldest) : "";
    return (struct conclusion){
        {report_string(findings, "the GPU, sm_%d, is older than the build's oldest code%s",
                       coverage->gpu, oldest),
         CAUSE_GPU_TOO_OLD,
         gpu && gpu->last_toolkit ? older_build_words(findings, gpu)
                                  : "install a build that still covers it, or use a newer GPU"},
        from_source(findings, coverage->gpu)};
}

static struct conclusion left_out(report *findings, const struct coverage *coverage) {
    const cure_architecture *gpu = architecture_find(coverage->gpu);
    return (struct conclusion){
        {report_string(findings,
                       "the build has code from sm_%d to sm_%d, but none that runs on sm_%d",
                       coverage->oldest, coverage->newest, coverage->gpu),
         CAUSE_GPU_LEFT_OUT,
         gpu && gpu->tegra ? "install the build that is made for this Jetson board"
                           : "install a build that covers it, or build from source for it"}};
}

struct conclusion reason_architecture(const struct premises *given) {
    struct coverage coverage = coverage_of(given);
    if (!coverage.gpu)
        return (struct conclusion){0};
    if (premise(given, "dropped") || coverage.gpu < coverage.oldest)
        return too_old(given->findings, &coverage);
    if (coverage.suitable)
        return covered(given, &coverage);
    if (coverage.newest && coverage.gpu > coverage.newest)
        return too_new(given->findings, &coverage);
    return premise(given, "all_built") && coverage.newest ? left_out(given->findings, &coverage)
                                                          : (struct conclusion){0};
}

/* A library that lists the GPUs it knows calls a newer one too old. */
struct conclusion reason_refused_gpu(const struct premises *given) {
    const char *newer = premise(given, "newer");
    if (!newer)
        return (struct conclusion){0};
    return (struct conclusion){
        {report_string(given->findings, "this release of the library is older than the GPU (%s)",
                       newer),
         CAUSE_GPU_TOO_NEW, "upgrade the library, or use sdpa or eager attention"}};
}

/* Targets with a suffix came later than the GPUs that first had them. */
static int first_toolkit_for(const cure_architecture *gpu, const char *target) {
    enum { FIRST_WITH_A = 12000, FIRST_WITH_F = 12090 };
    return MAX(gpu->first_toolkit, g_str_has_suffix(target, "a")   ? FIRST_WITH_A
                                   : g_str_has_suffix(target, "f") ? FIRST_WITH_F
                                                                   : 0);
}

static struct conclusion compiler_too_old(const struct premises *given, const char *target,
                                          int first) {
    report *findings = given->findings;
    const char *release = check_version(findings, first);
    if (given->frameworks & FRAMEWORK_TRITON)
        return (struct conclusion){
            {report_string(findings, "the compiler that comes with Triton is too old for %s",
                           target),
             CAUSE_COMPILER_TOO_OLD,
             report_string(findings,
                           "upgrade Triton, or set TRITON_PTXAS_PATH to the ptxas of "
                           "CUDA %s or later",
                           release)}};
    return (struct conclusion){
        {report_string(findings, "the compiler is too old for %s, which came with CUDA %s", target,
                       release),
         CAUSE_COMPILER_TOO_OLD,
         report_string(findings,
                       "use one of CUDA %s or later, and check which is first on PATH; a "
                       "newer driver does not help",
                       release)},
        "if you have no such GPU, take it out of the build's targets"};
}

struct conclusion reason_compiler_target(const struct premises *given) {
    enum { OLDEST_IN_USE = 9000, FIRST_KNOWN = 30 };
    report *findings = given->findings;
    const char *target = premise(given, "detail");
    struct number number = value_architecture(target);
    const cure_architecture *gpu = architecture_find((int)number.value);
    if (!gpu && (!number.known || number.value >= FIRST_KNOWN))
        return (struct conclusion){0};
    if (g_ascii_isdigit(*target))
        target = report_string(findings, "sm_%d%s", (int)number.value,
                               target + strspn(target, "0123456789."));
    if (gpu && !gpu->last_toolkit)
        return compiler_too_old(given, target, first_toolkit_for(gpu, target));

    const char *remove = "take it out of -gencode, CMAKE_CUDA_ARCHITECTURES or the project's list";
    if (!gpu)
        return (struct conclusion){{report_string(findings, "the compiler has dropped %s", target),
                                    CAUSE_COMPILER_TOO_NEW, remove}};
    return (struct conclusion){
        {report_string(findings,
                       "the compiler does not know %s, which only CUDA %s to %s compile for",
                       target, check_version(findings, gpu->first_toolkit),
                       check_version(findings, gpu->last_toolkit)),
         gpu->first_toolkit < OLDEST_IN_USE ? CAUSE_COMPILER_TOO_NEW : NULL, remove},
        "if that is your GPU, use a toolkit of those releases"};
}

struct conclusion reason_ptx_version(const struct premises *given) {
    report *findings = given->findings;
    const char *ptx = premise(given, "ptx"), *reads = premise(given, "reads");
    int needed = release_of_ptx((int)value_architecture(ptx).value);
    int found = release_of_ptx((int)value_architecture(reads).value);
    bool by_driver = given->status || strstr(given->event->quote, "ptxas application ptx input");
    if (needed <= found)
        return (struct conclusion){0};
    return (struct conclusion){
        {report_string(findings,
                       "the PTX is version %s (CUDA %s), and %s reads only up to %s (CUDA %s)", ptx,
                       check_version(findings, needed), by_driver ? "the driver" : "this ptxas",
                       reads, check_version(findings, found)),
         by_driver ? CAUSE_DRIVER_TOO_OLD : CAUSE_COMPILER_TOO_OLD,
         by_driver ? report_string(findings, "install %s", driver_words(findings, needed))
                   : report_string(findings,
                                   "use the ptxas of CUDA %s or later, and see that no "
                                   "older one is first on PATH",
                                   check_version(findings, needed))},
        report_string(findings, "or make the PTX with CUDA %s or earlier",
                      check_version(findings, found))};
}

/* Returns the oldest release whose runtime the driver does not run. */
static int first_refused(int driver) {
    enum { MINOR = 10 };
    int release = driver;
    while (release_for_runtime(release) <= driver)
        release += MINOR;
    return release;
}

static const char *older_build(report *findings, int driver) {
    size_t count = G_N_ELEMENTS(wheels);
    while (count > 0 && wheels[count - 1] > driver)
        count--;
    if (count == 0 || wheels[count - 1] / 1000 < driver / 1000)
        return report_string(findings, "or use a build for CUDA %d", driver / 1000);
    return report_string(findings, "or use a build for CUDA %s or earlier (%s)",
                         check_version(findings, driver), wheel_words(findings, wheels[count - 1]));
}

struct conclusion reason_driver_version(const struct premises *given) {
    report *findings = given->findings;
    struct number supported = value_release(premise(given, "driver"));
    struct number runtime = value_release(premise(given, "runtime"));
    int driver = (int)supported.value;
    if (supported.known && driver == 0)
        return (struct conclusion){{"the runtime found no driver at all: its version reads 0",
                                    CAUSE_MISSING_DRIVER,
                                    "install the driver, or start the container with --gpus all"}};
    int needed = runtime.known ? release_for_runtime((int)runtime.value) : first_refused(driver);
    if (!supported.known || needed <= driver)
        return (struct conclusion){0};
    return (struct conclusion){
        {report_string(findings, "the driver supports CUDA %s, and the program was built for %s",
                       check_version(findings, driver),
                       runtime.known ? check_version(findings, (int)runtime.value) : "a newer one"),
         CAUSE_DRIVER_TOO_OLD,
         report_string(findings, "install %s%s", runtime.known ? "" : "at least ",
                       driver_words(findings, needed))},
        older_build(findings, driver)};
}
