/* The layout of a GPU core dump, as far as we read it. NVIDIA documents it in cudacoredump.h,
 * against which the tests check this file.
 *
 * A dump is an ELF file whose sections are tables. A table belongs to one row of another: sh_link
 * is that table and sh_info the row. Drivers have only ever added members at the end of a row. */
#ifndef CURE_FORMAT_DUMP_H
#define CURE_FORMAT_DUMP_H

#include <stdint.h>

/* Section types, less SHT_LOUSER, and the table that each belongs to. */
enum table_type {
    TABLE_REGISTERS = 5,           /* lane; 32 bits each, as are all registers and predicates */
    TABLE_CUBIN = 7,               /* module; bytes, relocated to where the code was loaded */
    TABLE_CALLS = 8,               /* lane */
    TABLE_DEVICES = 9,             /* none */
    TABLE_CONTEXTS = 10,           /* device */
    TABLE_SMS = 11,                /* device */
    TABLE_GRIDS = 12,              /* device */
    TABLE_BLOCKS = 13,             /* SM */
    TABLE_WARPS = 14,              /* block */
    TABLE_LANES = 15,              /* warp */
    TABLE_MODULES = 16,            /* context */
    TABLE_PREDICATES = 17,         /* lane */
    TABLE_PARAMETERS = 18,         /* grid; bytes */
    TABLE_UNIFORM_REGISTERS = 19,  /* warp */
    TABLE_UNIFORM_PREDICATES = 20, /* warp */
};

struct device_row {
    uint64_t name; /* in .strtab */
    uint64_t unused[2];
    uint32_t ordinal;
    uint32_t limits[7];
    uint32_t major, minor; /* of the architecture */
    uint32_t instruction_size;
};

struct context_row {
    uint64_t id;
    uint64_t shared_window;
    uint64_t local_window;
};

struct grid_row {
    uint64_t id;
    uint64_t context;
    uint64_t function;
    uint64_t entry;
    uint64_t module;
    uint64_t parent;
    uint64_t parameters_offset;
    uint32_t type;
    uint32_t launched_by_gpu;
    uint32_t status;
    uint32_t registers;
    uint32_t grid_size[3];
    uint32_t block_size[3];
    uint32_t blocking;
    uint32_t host_thread;
    uint32_t cluster_size[3];
};

struct sm_row {
    uint32_t id;
    uint32_t padding;
    uint32_t exception; /* this and the rest since driver 555 */
    uint32_t error_pc_valid;
    uint64_t error_pc;
};

struct block_row {
    uint64_t grid_id;
    uint32_t index[3];
};

struct warp_row {
    uint64_t error_pc;
    uint32_t slot; /* on the SM, which is not the warp's number in its block */
    uint32_t valid_lanes;
    uint32_t active_lanes;
    uint32_t at_breakpoint;
    uint32_t error_pc_valid;
    uint32_t padding;
    uint32_t registers;
    uint32_t more_padding;
    uint32_t shared_size; /* with what the system reserves at its start */
};

struct lane_row {
    uint64_t pc;
    uint64_t offset;
    uint32_t lane;
    uint32_t thread[3];
    uint32_t exception;
    uint32_t call_depth;
    uint32_t driver_call_depth; /* how many of the innermost frames are the driver's */
};

struct call_row {
    uint64_t return_offset;
    uint64_t return_pc;
    uint32_t level;
};

#endif
