/* The types of the CUDA runtime for sharing out a GPU among execution contexts. */
#ifndef CURE_CUDA_RESOURCE_H
#define CURE_CUDA_RESOURCE_H

typedef struct cudaExecutionContext_st *cudaExecutionContext_t;
typedef struct CUdevResourceDesc_st *cudaDevResourceDesc_t;

enum cudaDevResourceType {
    cudaDevResourceTypeInvalid = 0,
    cudaDevResourceTypeSm = 1,
    cudaDevResourceTypeWorkqueueConfig = 1000,
    cudaDevResourceTypeWorkqueue = 10000,
};

struct cudaDevSmResource {
    unsigned smCount;
    unsigned minSmPartitionSize;
    unsigned smCoscheduledAlignment;
    unsigned flags;
    unsigned localityDomainId;
};

enum cudaDevWorkqueueConfigScope {
    cudaDevWorkqueueConfigScopeDeviceCtx = 0,
    cudaDevWorkqueueConfigScopeGreenCtxBalanced = 1,
};

struct cudaDevWorkqueueConfigResource {
    int device;
    unsigned wqConcurrencyLimit;
    enum cudaDevWorkqueueConfigScope sharingScope;
};

struct cudaDevWorkqueueResource {
    unsigned char reserved[40];
};

typedef struct cudaDevResource_st {
    enum cudaDevResourceType type;
    unsigned char _internal_padding[92];
    union {
        struct cudaDevSmResource sm;
        struct cudaDevWorkqueueConfigResource wqConfig;
        struct cudaDevWorkqueueResource wq;
        unsigned char _oversize[40];
    };
    struct cudaDevResource_st *nextResource;
} cudaDevResource;

enum cudaDevSmResourceGroup_flags {
    cudaDevSmResourceGroupDefault = 0,
    cudaDevSmResourceGroupBackfill = 1,
    cudaDevSmResourceGroupLocalityDomainId = 2,
    cudaDevSmResourceGroupLocalityDomainSupplementalSms = 4,
};

enum cudaDevSmResourceSplitByCount_flags {
    cudaDevSmResourceSplitIgnoreSmCoscheduling = 1,
    cudaDevSmResourceSplitMaxPotentialClusterSize = 2,
};

typedef struct cudaDevSmResourceGroupParams_st {
    unsigned smCount;
    unsigned coscheduledSmCount;
    unsigned preferredCoscheduledSmCount;
    unsigned flags;
    unsigned localityDomainId;
    unsigned reserved[11];
} cudaDevSmResourceGroupParams;

#endif
