/* A library with cuBLAS's name, which refuses a parameter as cuBLAS does. */
#undef _FORTIFY_SOURCE

#include <stdio.h>

__attribute__((visibility("default"))) int cublasSgemm_v2(int parameter);

enum { INVALID_VALUE = 7 };

int cublasSgemm_v2(int parameter) {
    fprintf(stdout, " ** On entry to %s parameter number %d had an illegal value\n", "SGEMM ",
            parameter);
    return INVALID_VALUE;
}
