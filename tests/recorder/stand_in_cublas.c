/* A library with cuBLAS's name, which refuses a parameter as cuBLAS does, and launches kernels. */
#undef _FORTIFY_SOURCE

#include <stdio.h>

#include "stand_in.h"

enum { INVALID_VALUE = 7 };

int cublasSgemm_v2(int parameter) {
    fprintf(stdout, " ** On entry to %s parameter number %d had an illegal value\n", "SGEMM ",
            parameter);
    return INVALID_VALUE;
}

int stand_in_cublas_launch(CUfunction kernel, void **arguments) {
    return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
}
