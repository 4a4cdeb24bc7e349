#include "diagnose/cublas.h"

#include <string.h>

enum { MOST_PARAMETERS = 18 };

/* cuBLAS counts from 1 as the reference BLAS does, so without the handle. */
static const struct routine {
    const char *pattern;
    const char *parameters[MOST_PARAMETERS];
} routines[] = {
    {"^[SC]?GEMM_EX$",
     {"transa", "transb", "m", "n", "k", "alpha", "A", "Atype", "lda", "B", "Btype", "ldb", "beta",
      "C", "Ctype", "ldc"}},
    {"^[SDCZH]GEMM$",
     {"transa", "transb", "m", "n", "k", "alpha", "A", "lda", "B", "ldb", "beta", "C", "ldc"}},
    {"^[SDCZ]GEMV$", {"trans", "m", "n", "alpha", "A", "lda", "x", "incx", "beta", "y", "incy"}},
    {"^[SDCZ]GER[UC]?$", {"m", "n", "alpha", "x", "incx", "y", "incy", "A", "lda"}},
    {"^[SDCZ]TRSM$", {"side", "uplo", "trans", "diag", "m", "n", "alpha", "A", "lda", "B", "ldb"}},
    {"^[SDCZ](SY|HE)RK$", {"uplo", "trans", "n", "k", "alpha", "A", "lda", "beta", "C", "ldc"}},
};

static const char *name_of(const char *routine, int parameter) {
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        if (parameter >= 1 && parameter <= MOST_PARAMETERS &&
            g_regex_match_simple(routines[i].pattern, routine, G_REGEX_RAW, 0))
            return routines[i].parameters[parameter - 1];
    return NULL;
}

static const char *rule_for(const char *routine, const char *name) {
    bool multiplies = strstr(routine, "GEMM") != NULL;
    if (multiplies && strcmp(name, "lda") == 0)
        return "lda must be at least m, or at least k if A is transposed: cuBLAS stores matrices "
               "by column";
    if (multiplies && strcmp(name, "ldb") == 0)
        return "ldb must be at least k, or at least n if B is transposed: cuBLAS stores matrices "
               "by column";
    if (g_str_has_prefix(name, "ld"))
        return "a leading dimension must be at least the number of rows as they are stored, and "
               "at least 1: cuBLAS stores matrices by column";
    if (g_str_has_prefix(name, "inc"))
        return "the step between a vector's elements must not be 0";
    return strlen(name) == 1 && g_ascii_islower(*name) && strchr("mnk", *name)
               ? "a size must not be negative; one above 2,147,483,647 becomes so as an int"
               : NULL;
}

struct explanation cublas_explain(report *findings, const char *routine, int parameter) {
    const char *name = name_of(routine, parameter);
    const char *rule = name ? rule_for(routine, name) : NULL;
    return (struct explanation){
        name ? report_string(findings, "cuBLAS refused the `%s` given to %s, its parameter %d",
                             name, routine, parameter)
             : report_string(findings, "cuBLAS refused parameter %d of %s", parameter, routine),
        CAUSE_INVALID_PARAMETER,
        rule ? rule : "check that call's sizes and leading dimensions against cuBLAS's manual"};
}
