/* The types and constants of the CUDA driver API that we use, under NVIDIA's names.
 *
 * Most have the values and layout of a type of the runtime, and are declared as that type, so that
 * they pass through unconverted. tests/runtime holds each against NVIDIA's <cuda.h>. */
#ifndef CURE_DRIVER_TYPES_H
#define CURE_DRIVER_TYPES_H

#include <stdint.h>

#include <cure/cuda/types.h>

typedef enum CUresult {
#define CURE_STATUS(name, value, ...) name = (value),
#include "status/driver.def"
#undef CURE_STATUS
} CUresult;

typedef enum CUdevice_attribute {
#define DEVICE_ATTRIBUTE(value, driver_name, runtime_name) driver_name = value,
#define DRIVER_ATTRIBUTE(value, driver_name) driver_name = value,
#include <cure/cuda/device_attributes.def>
} CUdevice_attribute;

/* Handles. */

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUgreenCtx_st *CUgreenCtx;
typedef struct CUmod_st *CUmodule;
typedef struct CUtexref_st *CUtexref;
typedef cudaArray_t CUarray;
typedef cudaAsyncCallbackHandle_t CUasyncCallbackHandle;
typedef cudaDevResourceDesc_t CUdevResourceDesc;
typedef cudaEglStreamConnection CUeglStreamConnection;
typedef cudaEvent_t CUevent;
typedef cudaExternalMemory_t CUexternalMemory;
typedef cudaExternalSemaphore_t CUexternalSemaphore;
typedef cudaFunction_t CUfunction;
typedef cudaGraph_t CUgraph;
typedef cudaGraphConditionalHandle CUgraphConditionalHandle;
typedef cudaGraphExec_t CUgraphExec;
typedef cudaGraphNode_t CUgraphNode;
typedef cudaGraphicsResource_t CUgraphicsResource;
typedef cudaKernel_t CUkernel;
typedef cudaLibrary_t CUlibrary;
typedef cudaLogIterator CUlogIterator;
typedef cudaLogsCallbackHandle CUlogsCallbackHandle;
typedef cudaMemPool_t CUmemoryPool;
typedef cudaMipmappedArray_t CUmipmappedArray;
typedef cudaStream_t CUstream;
typedef cudaSurfaceObject_t CUsurfObject;
typedef cudaTextureObject_t CUtexObject;
typedef cudaUserObject_t CUuserObject;

/* Callbacks. */

typedef cudaAsyncCallback CUasyncCallback;
typedef cudaHostFn_t CUhostFn;
typedef cudaLogsCallback_t CUlogsCallback;
typedef cudaStreamCallback_t CUstreamCallback;

/* Enumerations with the runtime's values. */

typedef enum cudaTextureAddressMode CUaddress_mode;
typedef enum cudaAtomicOperation CUatomicOperation;
typedef enum cudaDeviceP2PAttr CUdevice_P2PAttribute;
typedef enum cudaDevResourceType CUdevResourceType;
typedef enum cudaDriverEntryPointQueryResult CUdriverProcAddressQueryResult;
typedef enum cudaTextureFilterMode CUfilter_mode;
typedef enum cudaFlushGPUDirectRDMAWritesScope CUflushGPUDirectRDMAWritesScope;
typedef enum cudaFlushGPUDirectRDMAWritesTarget CUflushGPUDirectRDMAWritesTarget;
typedef enum cudaFuncCache CUfunc_cache;
typedef enum cudaGLDeviceList CUGLDeviceList;
typedef enum cudaGraphMemAttributeType CUgraphMem_attribute;
typedef enum cudaGraphNodeType CUgraphNodeType;
typedef enum cudaGraphRecaptureStatus CUgraphRecaptureStatus;
typedef enum cudaJitOption CUjit_option;
typedef enum cudaLaunchAttributeID CUkernelNodeAttrID;
typedef enum cudaLibraryOption CUlibraryOption;
typedef enum cudaLimit CUlimit;
typedef enum cudaMemoryAdvise CUmem_advise;
typedef enum cudaMemRangeAttribute CUmem_range_attribute;
typedef enum cudaMemAccessFlags CUmemAccess_flags;
typedef enum cudaMemAllocationHandleType CUmemAllocationHandleType;
typedef enum cudaMemAllocationType CUmemAllocationType;
typedef enum cudaMemPoolAttr CUmemPool_attribute;
typedef enum cudaResourceType CUresourcetype;
typedef enum cudaSharedMemConfig CUsharedconfig;
typedef enum cudaLaunchAttributeID CUstreamAttrID;
typedef enum cudaStreamCaptureMode CUstreamCaptureMode;
typedef enum cudaStreamCaptureStatus CUstreamCaptureStatus;

/* Structures with the runtime's layout. */

typedef struct cudaArrayMemoryRequirements CUDA_ARRAY_MEMORY_REQUIREMENTS;
typedef struct cudaArraySparseProperties CUDA_ARRAY_SPARSE_PROPERTIES;
typedef struct cudaExternalSemaphoreSignalNodeParams CUDA_EXT_SEM_SIGNAL_NODE_PARAMS;
typedef struct cudaExternalSemaphoreWaitNodeParams CUDA_EXT_SEM_WAIT_NODE_PARAMS;
typedef struct cudaExternalSemaphoreSignalParams CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS;
typedef struct cudaExternalSemaphoreWaitParams CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS;
typedef cudaGraphInstantiateParams CUDA_GRAPH_INSTANTIATE_PARAMS;
typedef struct cudaHostNodeParams CUDA_HOST_NODE_PARAMS;
typedef struct cudaMemAllocNodeParams CUDA_MEM_ALLOC_NODE_PARAMS;
typedef struct cudaMemcpy3DBatchOp CUDA_MEMCPY3D_BATCH_OP;
typedef struct cudaMemsetParams CUDA_MEMSET_NODE_PARAMS;
typedef cudaDevSmResourceGroupParams CU_DEV_SM_RESOURCE_GROUP_PARAMS;
typedef cudaDevResource CUdevResource;
typedef cudaGraphEdgeData CUgraphEdgeData;
typedef cudaGraphExecUpdateResultInfo CUgraphExecUpdateResultInfo;
typedef cudaIpcEventHandle_t CUipcEventHandle;
typedef cudaIpcMemHandle_t CUipcMemHandle;
typedef cudaLaunchAttributeValue CUkernelNodeAttrValue;
typedef cudaLaunchAttribute CUlaunchAttribute;
typedef struct cudaMemAccessDesc CUmemAccessDesc;
typedef struct cudaMemcpyAttributes CUmemcpyAttributes;
typedef struct cudaMemLocation CUmemLocation;
typedef struct cudaMemPoolProps CUmemPoolProps;
typedef struct cudaMemPoolPtrExportData CUmemPoolPtrExportData;
typedef cudaLaunchAttributeValue CUstreamAttrValue;

#include "driver/structures.h"

#endif
