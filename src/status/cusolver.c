/* cuSOLVER's cusolverStatus_t. */
#include "status/advice.h"
#include "status/table.h"

#define LIBRARY CURE_CUSOLVER

// clang-format off
static const cure_status statuses[] = {
    STATUS(CUSOLVER_STATUS_SUCCESS, 0, SUCCEEDED, NULL,
           "the call succeeded", NONE, NONE)

    STATUS(CUSOLVER_STATUS_NOT_INITIALIZED, 1, FAILED, NULL,
           "cuSOLVER could not set itself up on the GPU, or was given no valid handle",
           CAUSES(CAUSE_MEMORY_FULL,
                  CAUSE_NO_CUDA,
                  CAUSE_BAD_HANDLE),
           FIXES(FIX_FREE_MEMORY,
                 FIX_CHECK_PROGRAM))

    STATUS(CUSOLVER_STATUS_ALLOC_FAILED, 2, FAILED, NULL,
           "cuSOLVER could not allocate memory",
           CAUSES("a sparse factorisation filled in far beyond the size of the matrix",
                  CAUSE_MEMORY_FULL),
           FIXES("reorder the matrix to reduce fill-in",
                 FIX_FREE_MEMORY))

    STATUS(CUSOLVER_STATUS_INVALID_VALUE, 3, FAILED, NULL,
           "a size, a leading dimension or an option is not valid",
           CAUSES("the matrix or the batch is so large that the size of its workspace overflows "
                  "32 bits",
                  "a leading dimension is less than the number of rows, or gesvd got fewer rows "
                  "than columns",
                  "the matrix holds NaN or infinity"),
           FIXES("split the batch, or use the 64-bit cusolverDnX functions",
                 "read `info`: -N blames argument N"))

    STATUS(CUSOLVER_STATUS_ARCH_MISMATCH, 4, FAILED, NULL,
           "the GPU lacks a feature that the routine needs",
           CAUSES(CAUSE_OLD_GPU),
           FIXES(FIX_CHECK_PROGRAM))

    STATUS(CUSOLVER_STATUS_MAPPING_ERROR, 5, FAILED, NULL,
           "cuSOLVER could not reach GPU memory",
           CAUSES(CAUSE_EARLIER_FAULT),
           FIXES(FIX_FIND_EARLIER_FAULT))

    STATUS(CUSOLVER_STATUS_EXECUTION_FAILED, 6, FAILED, NULL,
           "a kernel of cuSOLVER could not be launched, or faulted",
           CAUSES("the matrix holds NaN or infinity",
                  CAUSE_EARLIER_FAULT,
                  "the workspace is too small, or `info` is not in device memory",
                  CAUSE_MIXED_LIBRARIES),
           FIXES("check that the input is finite",
                 FIX_FIND_EARLIER_FAULT))

    STATUS(CUSOLVER_STATUS_INTERNAL_ERROR, 7, FAILED, NULL,
           "a step inside cuSOLVER failed, most often while creating its handle",
           CAUSES(CAUSE_MEMORY_FULL,
                  CAUSE_MIXED_LIBRARIES,
                  CAUSE_EARLIER_FAULT),
           FIXES("leave memory outside the framework's pool",
                 FIX_JAX_POOL,
                 FIX_CHECK_PROGRAM))

    STATUS(CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, 8, FAILED, NULL,
           "the routine does not take this type of matrix",
           NONE,
           FIXES(FIX_GENERAL_MATRIX))

    STATUS(CUSOLVER_STATUS_NOT_SUPPORTED, 9, FAILED, NULL,
           "the routine does not take this mix of types and options",
           NONE,
           FIXES("set CUSOLVERDN_LOG_LEVEL=1 to have cuSOLVER print its reason"))

    STATUS(CUSOLVER_STATUS_ZERO_PIVOT, 10, FAILED, NULL,
           "the factorisation met a zero pivot",
           CAUSES("the matrix is singular, or its values changed too much for the pivots of an "
                  "earlier factorisation"),
           FIXES("factorise again with pivoting"))

    STATUS(CUSOLVER_STATUS_INVALID_LICENSE, 11, FAILED, NULL,
           "the feature needs a licence, which was not found", NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED, 12, FAILED, NULL,
           "the settings for iterative refinement were never created",
           NONE,
           FIXES("call cusolverDnIRSParamsCreate() first"))

    STATUS(CUSOLVER_STATUS_IRS_PARAMS_INVALID, 13, FAILED, NULL,
           "a setting for iterative refinement is not valid", NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC, 14, FAILED, NULL,
           "the precisions for iterative refinement are unset, or do not go together",
           NONE,
           FIXES("set both with cusolverDnIRSParamsSetSolverPrecisions()"))

    STATUS(CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE, 15, FAILED, NULL,
           "the method of iterative refinement is unset or not valid",
           NONE,
           FIXES("set it with cusolverDnIRSParamsSetRefinementSolver()"))

    STATUS(CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER, 16, FAILED, NULL,
           "the limit on iterations of refinement is not valid", NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_INTERNAL_ERROR, 20, FAILED, NULL,
           "a step inside the iterative refinement solver failed", NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_NOT_SUPPORTED, 21, FAILED, NULL,
           "the iterative refinement solver does not take this mix of settings", NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_OUT_OF_RANGE, 22, FAILED, NULL,
           "a value of the matrix is too large for the lower precision",
           NONE,
           FIXES("scale the matrix, or raise the lowest precision"))

    STATUS(CUSOLVER_STATUS_IRS_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES, 23, FAILED, NULL,
           "refinement by GMRES takes only one right-hand side",
           NONE,
           FIXES("solve one column at a time, or use CUSOLVER_IRS_REFINE_CLASSICAL"))

    STATUS(CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED, 25, FAILED, NULL,
           "the record for the results of iterative refinement was never created",
           NONE,
           FIXES("call cusolverDnIRSInfosCreate() first"))

    STATUS(CUSOLVER_STATUS_IRS_INFOS_NOT_DESTROYED, 26, FAILED, NULL,
           "the settings for iterative refinement were destroyed before the records that use them",
           NONE, NONE)

    STATUS(CUSOLVER_STATUS_IRS_MATRIX_SINGULAR, 30, FAILED, NULL,
           "the iterative refinement solver found the matrix singular", NONE, NONE)

    STATUS(CUSOLVER_STATUS_INVALID_WORKSPACE, 31, FAILED, NULL,
           "the workspace is smaller than the routine needs",
           NONE,
           FIXES("ask the routine's bufferSize function, with the same arguments"))
};
// clang-format on

const struct status_table cure__cusolver_statuses = TABLE(statuses);
