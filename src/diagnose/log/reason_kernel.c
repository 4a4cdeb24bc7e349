/* What the driver, the sanitizer and the debugger print of a kernel's fault shows. */
#include "diagnose/log/reasoning.h"

#include <string.h>

#include "diagnose/assertions.h"
#include "diagnose/cublas.h"
#include "diagnose/log/spelling.h"
#include "diagnose/words.h"

#define FIND_LINE "`cure run -- COMMAND` names the kernel and the line that faulted"
#define CHECK_INDEX "check the index on that line, and that the pointer is of live GPU memory"
#define CHECK_NULL "find the pointer that is null: an allocation that failed, or was never made"
#define CHECK_ALIGNMENT                                                                            \
    "align the address to the size of the access: look for a cast to a wider type"
#define RAISE_STACK                                                                                \
    "give each thread a larger stack with cudaDeviceSetLimit(cudaLimitStackSize, bytes)"

/* Nothing is ever mapped this low, so such an address is a null pointer and an offset. */
enum { NULL_PAGES = 1 << 16 };

static bool premise_is(const struct premises *given, const char *name, const char *text) {
    return g_strcmp0(premise(given, name), text) == 0;
}

static bool is_near_null(const struct premises *given) {
    struct number address = value_count(premise(given, "address"));
    return address.known && address.value < NULL_PAGES;
}

/* "kernel `copy` (copy.cu:12)" */
static const char *kernel_of(const struct premises *given) {
    const char *name = words_name(given->findings, premise(given, "kernel"));
    const char *kernel = words_kernel(given->findings, name);
    const char *source = premise(given, "source");
    return source ? report_string(given->findings, "%s (%s)", kernel, source) : kernel;
}

struct conclusion reason_assertion(const struct premises *given) {
    const struct failed_assertion failed = {premise(given, "detail"), premise(given, "function")};
    return (struct conclusion){assertions_explain(given->findings, &failed),
                               .assertion = report_copy(given->findings, failed.text)};
}

struct conclusion reason_blas_parameter(const struct premises *given) {
    int64_t parameter = value_count(premise(given, "detail")).value;
    return (struct conclusion){
        cublas_explain(given->findings, premise(given, "routine"), (int)MIN(parameter, G_MAXINT))};
}

/* An access that is further off than this, and than the allocation is long, may belong to any. */
static bool is_near(int64_t distance, int64_t allocation) {
    enum { NEAR = 4096 };
    return distance <= MAX(allocation, NEAR);
}

/* The summary of what it returns goes on from "made a write of 4 bytes". A pasted report may end
 * before the line that tells a misaligned address from one out of bounds. */
static struct explanation place_access(const struct premises *given) {
    report *findings = given->findings;
    struct number distance = value_count(premise(given, "distance"));
    struct number allocation = value_count(premise(given, "allocation"));
    if (premise(given, "misaligned"))
        return (struct explanation){"at a misaligned address", CAUSE_MISALIGNED, CHECK_ALIGNMENT};
    if (premise_is(given, "space", "local"))
        return (struct explanation){
            "in local memory that is invalid: its stack overflowed, or it overran a local array",
            NULL, RAISE_STACK "; if that does not help, check the indices of local arrays"};
    if (!premise(given, "address"))
        return (struct explanation){
            report_string(findings, "in %s memory that is out of bounds or misaligned",
                          premise(given, "space")),
            NULL, "read the line of that report that starts with Address: it tells which"};
    if (premise_is(given, "space", "shared"))
        return (struct explanation){
            "outside its block's shared memory", CAUSE_OVERRUN,
            "check the index, and the size of shared memory that the launch gives"};
    if (is_near_null(given))
        return (struct explanation){"through a null pointer", CAUSE_NULL_POINTER, CHECK_NULL};
    if (premise(given, "inside"))
        return (struct explanation){
            "that starts inside an allocation, and is out of bounds", NULL,
            "check that the whole access fits, and not only its first byte"};
    if (!distance.known)
        return (struct explanation){"at an address that is out of bounds", NULL, CHECK_INDEX};
    if (allocation.known && is_near(distance.value, allocation.value))
        return (struct explanation){
            report_string(findings, "%s of an allocation of %s bytes",
                          premise_is(given, "side", "after") ? "past the end" : "before the start",
                          words_count(findings, allocation.value)),
            CAUSE_OVERRUN, "check the index on that line against the size of the allocation"};
    return (struct explanation){"outside every allocation", NULL, CHECK_INDEX};
}

struct conclusion reason_access(const struct premises *given) {
    struct explanation why = place_access(given);
    const char *kind = premise(given, "kind") ? premise(given, "kind") : "access";
    why.summary = report_string(
        given->findings, "%s made %s %s of %s %s", kernel_of(given), kind[0] == 'a' ? "an" : "a",
        kind, words_size(given->findings, (uint64_t)value_count(premise(given, "size")).value),
        why.summary);
    return (struct conclusion){
        why, premise(given, "source") ? NULL : "build with -lineinfo to get the source line"};
}

static const struct named_exception {
    const char *name, *description, *detail;
} exceptions[] = {
#define EXCEPTION(name, number, status, description, detail) {#name, description, detail},
#include "format/exceptions.def"
#undef EXCEPTION
};

/* The tools print the words of the name, without its abbreviations or its first word. */
static const struct named_exception *find_exception(const char *words) {
    g_autoptr(GString) name_like = g_string_new(words);
    g_string_replace(name_like, "Lane ", "", 1);
    g_string_replace(name_like, "Instruction ", "Instr ", 1);
    g_string_replace(name_like, "Parameter", "Param", 1);
    g_autofree char *letters = spelling_letters(name_like->str);
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions) && *letters; i++) {
        g_autofree char *name = spelling_letters(exceptions[i].name);
        if (strstr(name, letters))
            return &exceptions[i];
    }
    return NULL;
}

struct conclusion reason_exception(const struct premises *given) {
    const char *words =
        premise(given, "misaligned") ? "misaligned address" : premise(given, "detail");
    const struct named_exception *exception = words ? find_exception(words) : NULL;
    if (!exception)
        return (struct conclusion){0};
    struct explanation why = {
        report_string(given->findings, "%s %s", kernel_of(given), exception->description)};
    if (g_str_has_suffix(exception->name, "MISALIGNED_ADDRESS"))
        return (struct conclusion){{why.summary, CAUSE_MISALIGNED, CHECK_ALIGNMENT}, FIND_LINE};
    if (g_str_has_suffix(exception->name, "STACK_OVERFLOW"))
        return (struct conclusion){{why.summary, CAUSE_STACK_OVERFLOW, RAISE_STACK}, FIND_LINE};
    if (exception->detail)
        why.summary = report_string(given->findings, "%s: %s", why.summary, exception->detail);
    why.fix = FIND_LINE;
    return (struct conclusion){why};
}

static const char *engine_of(const struct premises *given) {
    const char *engine = premise(given, "engine"), *program = premise(given, "program");
    const char *what = premise_is(given, "engine", "GRAPHICS")    ? "a kernel or a shader"
                       : engine && g_str_has_prefix(engine, "CE") ? "a copy"
                                                                  : "an engine of the GPU";
    return program ? report_string(given->findings, "%s of `%s`", what, program) : what;
}

struct conclusion reason_mmu_fault(const struct premises *given) {
    const char *fault = premise(given, "fault"), *address = premise(given, "address");
    if (!fault || !address)
        return (struct conclusion){0};
    const char *access =
        report_string(given->findings, "%s %s %s", engine_of(given),
                      premise_is(given, "kind", "READ") ? "read" : "wrote to", address);
    if (is_near_null(given))
        return (struct conclusion){
            {report_string(given->findings, "%s, through a null pointer", access),
             CAUSE_NULL_POINTER, CHECK_NULL},
            FIND_LINE};
    bool unmapped = g_str_equal(fault, "FAULT_PDE") || g_str_equal(fault, "FAULT_PTE");
    return (struct conclusion){
        {report_string(given->findings, "%s, %s (%s)", access,
                       unmapped ? "where no memory is mapped" : "which its mapping does not allow",
                       fault),
         NULL, "look in that program for a bad index or a freed pointer; " FIND_LINE},
        "if unrelated programs fault on this one GPU, test it with `dcgmi diag -r 3`"};
}
