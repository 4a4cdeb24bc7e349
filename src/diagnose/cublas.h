/* What cuBLAS means when it prints "On entry to SGEMM parameter number 8 had an illegal value". */
#ifndef CURE_DIAGNOSE_CUBLAS_H
#define CURE_DIAGNOSE_CUBLAS_H

#include "diagnose/explanation.h"

/* `routine` is as cuBLAS prints it, without spaces. Returns an explanation for any routine. */
struct explanation cublas_explain(report *findings, const char *routine, int parameter);

#endif
