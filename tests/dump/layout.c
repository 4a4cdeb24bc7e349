/* Compiles only if our description of a dump agrees with NVIDIA's headers. */
#include <assert.h>
#include <stddef.h>

#include <cudacoredump.h>
#include <cudadebugger.h>

#include "format/dump.h"

#define SAME_TABLE(ours, theirs) static_assert(SHT_LOUSER + (ours) == CUDBG_SHT_##theirs, #ours)
#define SAME_MEMBER(row, ours, entry, theirs)                                                      \
    static_assert(offsetof(struct row, ours) == offsetof(Cudbg##entry##TableEntry, theirs), #ours)

SAME_TABLE(TABLE_CUBIN, RELF_IMG);
SAME_TABLE(TABLE_CALLS, BT);
SAME_TABLE(TABLE_DEVICES, DEV_TABLE);
SAME_TABLE(TABLE_CONTEXTS, CTX_TABLE);
SAME_TABLE(TABLE_SMS, SM_TABLE);
SAME_TABLE(TABLE_GRIDS, GRID_TABLE);
SAME_TABLE(TABLE_BLOCKS, CTA_TABLE);
SAME_TABLE(TABLE_WARPS, WP_TABLE);
SAME_TABLE(TABLE_LANES, LN_TABLE);
SAME_TABLE(TABLE_MODULES, MOD_TABLE);
SAME_TABLE(TABLE_PARAMETERS, PARAM_MEM);
SAME_TABLE(TABLE_REGISTERS, DEV_REGS);
SAME_TABLE(TABLE_PREDICATES, DEV_PRED);
SAME_TABLE(TABLE_UNIFORM_REGISTERS, DEV_UREGS);
SAME_TABLE(TABLE_UNIFORM_PREDICATES, DEV_UPRED);

SAME_MEMBER(device_row, name, Device, devName);
SAME_MEMBER(device_row, ordinal, Device, devId);
SAME_MEMBER(device_row, instruction_size, Device, instructionSize);
SAME_MEMBER(device_row, major, Device, smMajor);
SAME_MEMBER(device_row, minor, Device, smMinor);
SAME_MEMBER(context_row, id, Context, contextId);
SAME_MEMBER(context_row, shared_window, Context, sharedWindowBase);
SAME_MEMBER(context_row, local_window, Context, localWindowBase);
SAME_MEMBER(grid_row, context, Grid, contextId);
SAME_MEMBER(grid_row, cluster_size, Grid, clusterDimX);
SAME_MEMBER(grid_row, id, Grid, gridId64);
SAME_MEMBER(grid_row, entry, Grid, functionEntry);
SAME_MEMBER(grid_row, launched_by_gpu, Grid, origin);
SAME_MEMBER(grid_row, grid_size, Grid, gridDimX);
SAME_MEMBER(grid_row, block_size, Grid, blockDimX);
SAME_MEMBER(sm_row, exception, Sm, exception);
SAME_MEMBER(sm_row, error_pc_valid, Sm, errorPCValid);
SAME_MEMBER(sm_row, error_pc, Sm, errorPC);
SAME_MEMBER(block_row, grid_id, CTA, gridId64);
SAME_MEMBER(block_row, index, CTA, blockIdxX);
SAME_MEMBER(warp_row, error_pc, Warp, errorPC);
SAME_MEMBER(warp_row, active_lanes, Warp, activeLanesMask);
SAME_MEMBER(warp_row, at_breakpoint, Warp, isWarpBroken);
SAME_MEMBER(warp_row, error_pc_valid, Warp, errorPCValid);
SAME_MEMBER(warp_row, shared_size, Warp, sharedMemSize);
SAME_MEMBER(lane_row, pc, Thread, virtualPC);
SAME_MEMBER(lane_row, lane, Thread, ln);
SAME_MEMBER(lane_row, thread, Thread, threadIdxX);
SAME_MEMBER(lane_row, exception, Thread, exception);
SAME_MEMBER(lane_row, driver_call_depth, Thread, syscallCallDepth);
SAME_MEMBER(call_row, return_pc, Backtrace, virtualReturnAddress);
SAME_MEMBER(call_row, level, Backtrace, level);

enum { CUDBG_EXCEPTION_TRAP = 1000 };                  /* ours */
enum { CUDBG_EXCEPTION_LANE_USER_STACK_OVERFLOW = 2 }; /* of older releases */
enum { CUDBG_EXCEPTION_TMA_SYSCALL = 36 };             /* of CUDA 13.3 */
#define EXCEPTION(name, number, ...) static_assert(CUDBG_EXCEPTION_##name == (number), #name);
#include "format/exceptions.def"
