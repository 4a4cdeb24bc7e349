/* What each instruction does to a thread's registers. */
#ifndef CURE_READ_CODE_EXECUTE_H
#define CURE_READ_CODE_EXECUTE_H

#include "read/code/operands.h"

/* Runs an instruction that neither branches nor calls. `state` is the one that `reader` reads. */
void execute_instruction(const struct operand_reader *reader, const struct instruction *each,
                         struct thread_state *state);

/* Makes a register's value opaque. */
void execute_forget(values *graph, struct thread_state *state, unsigned index);

#endif
