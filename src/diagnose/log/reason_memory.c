/* What the sizes in a message about memory show. */
#include "diagnose/log/reasoning.h"

#include "diagnose/shortage.h"
#include "diagnose/words.h"
#include "read/log/framework.h"

#define GIB ((int64_t)1 << 30)

/* No GPU has this much. */
#define LARGEST_GPU (512 * GIB)

static struct number size_of(const struct premises *given, const char *name) {
    return value_size(premise(given, name));
}

static struct shortage shortage_of(const struct premises *given) {
    struct shortage shortage = {
        .requested = (uint64_t)size_of(given, "requested").value,
        .total = size_of(given, "total"),
        .free = size_of(given, "free"),
        .limit = size_of(given, "limit"),
        .held = size_of(given, "held"),
        .reserved = size_of(given, "reserved"),
        .allocated = size_of(given, "allocated"),
        .is_pytorch = given->frameworks & FRAMEWORK_PYTORCH,
    };
    struct number unused = size_of(given, "unused"), used = size_of(given, "used");
    if (unused.known && shortage.allocated.known)
        shortage.reserved = known(shortage.allocated.value + unused.value);
    if (used.known && shortage.total.known)
        shortage.free = known(MAX(shortage.total.value - used.value, 0));

    /* In a container, PyTorch may take another process's figure for its own. */
    if (shortage.held.value < shortage.reserved.value ||
        (shortage.total.known && shortage.held.value > shortage.total.value))
        shortage.held = (struct number){0};
    return shortage;
}

static struct conclusion larger_than_any_gpu(report *findings, uint64_t requested) {
    return (struct conclusion){{
        report_string(findings, "one request, for %s, is more than any GPU has",
                      words_size(findings, requested)),
        CAUSE_REQUEST_TOO_LARGE,
        "check the shapes that make this one size; it may be negative or uninitialised",
    }};
}

static struct conclusion refused_though_free(report *findings, const struct shortage *shortage) {
    return (struct conclusion){
        {report_string(findings, "a request for %s failed, though the GPU had %s free",
                       words_size(findings, shortage->requested),
                       words_size(findings, (uint64_t)shortage->free.value)),
         NULL,
         "check the host's memory: on Windows and WSL2 each GPU allocation needs room there or in "
         "the page file"},
        "elsewhere, see whether another process held the memory at that moment"};
}

static struct conclusion not_enough_free(report *findings, const struct shortage *shortage) {
    return (struct conclusion){{report_string(findings, "a request for %s failed with %s free",
                                              words_size(findings, shortage->requested),
                                              words_size(findings, (uint64_t)shortage->free.value)),
                                NULL, "see with nvidia-smi whether another process holds memory"},
                               "if none does, work in smaller batches"};
}

struct conclusion reason_shortage(const struct premises *given) {
    report *findings = given->findings;
    struct shortage shortage = shortage_of(given);
    if (shortage.requested == 0)
        return (struct conclusion){0};
    struct explanation why = shortage_explain(findings, &shortage);
    if (why.summary)
        return (struct conclusion){why};
    if (shortage.requested > LARGEST_GPU)
        return larger_than_any_gpu(findings, shortage.requested);
    if (!shortage.free.known)
        return (struct conclusion){0};
    return shortage.requested <= (uint64_t)shortage.free.value
               ? refused_though_free(findings, &shortage)
               : not_enough_free(findings, &shortage);
}

static double gibibytes(const struct premises *given, const char *name) {
    g_autofree char *size = g_strconcat(premise(given, name), "GiB", NULL);
    return (double)value_size(size).value / GIB;
}

struct conclusion reason_memory_share(const struct premises *given) {
    enum { NEARLY_ALL = 90 };
    double unused = gibibytes(given, "free_gib"), total = gibibytes(given, "total_gib");
    if (unused >= total)
        return (struct conclusion){0};
    int percent = (int)(100 * unused / total);
    if (total - unused < 1 && percent >= NEARLY_ALL) /* as much as its own context takes */
        return (struct conclusion){
            {"vLLM was told to take more of the GPU than a process can have beside its context",
             NULL,
             report_string(given->findings, "set --gpu-memory-utilization to at most 0.%02d",
                           percent)}};
    return (struct conclusion){
        {report_string(given->findings,
                       "%.3g GiB of the GPU's %.4g GiB were in use before vLLM started, so it "
                       "cannot have the share that it was told to take",
                       total - unused, total),
         CAUSE_HELD_BY_OTHERS, "see with nvidia-smi what else uses this GPU, and end it"},
        percent == 0 ? NULL
                     : report_string(given->findings,
                                     "or set --gpu-memory-utilization to at most 0.%02d", percent)};
}

struct conclusion reason_free_memory(const struct premises *given) {
    static const int64_t too_little = GIB / 4, enough = GIB; /* for cuDNN's handle and kernels */
    report *findings = given->findings;
    int64_t unused = size_of(given, "free").value;
    const char *amount =
        report_string(findings, "%s of the GPU's %s", words_size(findings, (uint64_t)unused),
                      words_size(findings, (uint64_t)size_of(given, "total").value));
    if (unused < too_little)
        return (struct conclusion){
            {report_string(findings, "cuDNN could not start with only %s free", amount), NULL,
             "see with nvidia-smi whether another process holds memory"},
            given->frameworks & FRAMEWORK_TENSORFLOW ? "set TF_FORCE_GPU_ALLOW_GROWTH=true"
                                                     : "set XLA_PYTHON_CLIENT_PREALLOCATE=false, "
                                                       "and let no second framework use the GPU"};
    if (unused < enough)
        return (struct conclusion){0};
    return (struct conclusion){
        {report_string(findings, "cuDNN could not start, and not for want of memory: %s were free",
                       amount),
         NULL,
         "compare the versions of cuDNN, CUDA and the driver with those that the framework needs; "
         "`cure doctor PROGRAM` shows which load"},
        "run with LD_LIBRARY_PATH unset"};
}
