#include "run/rule.h"

#include <cure/status.h>

#include "read/record/record.h"

/* The functions of the runtime that people most often mean, and those that they call. */
static const char *const runtime_names[][2] = {
    {"cudaMalloc", "cuMemAlloc"},
    {"cudaMallocAsync", "cuMemAllocAsync"},
    {"cudaMallocManaged", "cuMemAllocManaged"},
    {"cudaMallocHost", "cuMemHostAlloc"},
    {"cudaHostAlloc", "cuMemHostAlloc"},
    {"cudaFree", "cuMemFree"},
    {"cudaLaunchKernel", "cuLaunchKernel"},
    {"cudaDeviceSynchronize", "cuCtxSynchronize"},
    {"cudaStreamSynchronize", "cuStreamSynchronize"},
};

#define refuse(error, ...) (g_set_error(error, RECORD_ERROR, RECORD_ERROR_RULE, __VA_ARGS__), false)

static bool parse_function(const char *text, struct fail_rule *rule, GError **error) {
    /* All versions of a function are counted together, so a suffix such as _v2 says nothing. */
    g_autofree char *name =
        g_regex_match_simple("^[^_]+(_v\\d)?(_pt(ds|sz))?$", text, G_REGEX_RAW, 0)
            ? g_strndup(text, strcspn(text, "_"))
            : g_strdup(text);
    if (g_str_equal(name, "cuGetProcAddress") || g_str_equal(name, "cuGetExportTable"))
        return refuse(error, "%s only hands out functions, and cannot be made to fail", name);
    for (uint32_t i = 0; (rule->function = record_function_name(i)); i++)
        if (g_str_equal(rule->function, name))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_names); i++)
        if (g_str_equal(name, runtime_names[i][0]))
            return refuse(error, "rules name functions of the driver, and %s calls %s", name,
                          runtime_names[i][1]);
    return refuse(error,
                  "`%s` is no function of the driver that cure watches; --trace lists those that a "
                  "program calls",
                  text);
}

static bool parse_calls(const char *text, struct fail_rule *rule, GError **error) {
    rule->first = 1;
    rule->last = UINT64_MAX;
    if (!text)
        return true;
    bool onwards = g_str_has_suffix(text, "+");
    g_autofree char *digits = g_strndup(text, strlen(text) - onwards);
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, UINT64_MAX, &number, NULL))
        return refuse(error, "`%s` is no number of a call; they count from 1", text);
    rule->first = number;
    rule->last = onwards ? UINT64_MAX : number;
    return true;
}

static const cure_status *find_status(const char *text) {
    guint64 value;
    if (g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &value, NULL))
        return cure_status_find(CURE_DRIVER, (int)value);
    g_autofree char *capitals = g_ascii_strup(text, -1);
    g_autofree char *prefixed = g_strconcat("CUDA_ERROR_", capitals, NULL);
    const char *names[] = {prefixed, capitals, text};
    const cure_status *status = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !status; i++)
        status = cure_status_find_name(names[i]);
    return status && status->library != CURE_DRIVER ? cure_status_twin(status, CURE_DRIVER)
                                                    : status;
}

static bool parse_status(const char *text, struct fail_rule *rule, GError **error) {
    const cure_status *status = find_status(text);
    if (!status)
        return refuse(error, "`%s` is no status of the driver, as OUT_OF_MEMORY and 2 are", text);
    rule->status = status->value;
    return status->value != 0 || refuse(error, "%s is no failure", status->name);
}

bool fail_rule_parse(const char *text, struct fail_rule *rule, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    g_auto(GStrv) calls = *sides ? g_strsplit(*sides, ":", 2) : NULL;
    if (!calls || !calls[0] || !sides[1])
        return refuse(error, "a rule is FUNCTION[:N[+]]=STATUS, as in cuMemAlloc:3=OUT_OF_MEMORY");
    return parse_function(g_strstrip(calls[0]), rule, error) &&
           parse_calls(calls[1] ? g_strstrip(calls[1]) : NULL, rule, error) &&
           parse_status(g_strstrip(sides[1]), rule, error);
}
