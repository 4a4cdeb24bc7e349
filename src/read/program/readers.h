/* The readers behind program_read(). */
#ifndef CURE_READ_PROGRAM_READERS_H
#define CURE_READ_PROGRAM_READERS_H

#include "read/program/program.h"

/* A launch of the kernel in question. */
struct program_kernel {
    record *facts;
    const struct record_launch *launch;
    const char *name; /* without its namespace or template arguments */
    const char *file; /* that holds its code, or NULL */
    /* One for each of the launch's arguments. The readers fill in what is still NULL. */
    struct record_parameter *parameters;
};

/* Adds the members of structures to the record, from the debug information of the host's code. */
void program_read_members(const struct program_kernel *kernel);

/* Take names and types from Triton's cache, and from the kernel's definition in a text of C++. */
void program_read_triton(const struct program_kernel *kernel);
void program_read_definition(const struct program_kernel *kernel, const char *text);

/* Adds the operations that torch.compile made the kernel of to the record. */
void program_read_operations(const struct program_kernel *kernel);

/* Returns the text that NVRTC compiled for a frame, or NULL, and quotes it in the frame. If it is a
 * string in a Python file that launched the kernel, the frame moves there. */
const char *program_find_text(const struct program_kernel *kernel, struct dump_frame *frame,
                              const struct dump_frame *outermost);

#endif
