/* Reads the operands of an instruction as values. */
#ifndef CURE_READ_CODE_OPERANDS_H
#define CURE_READ_CODE_OPERANDS_H

#include "read/code/routine.h"
#include "read/code/values.h"

/* What a thread starts with. */
struct thread_inputs {
    uint32_t lane, thread[3], block[3];
    uint32_t block_size[3], grid_size[3];
    GBytes *parameters;
};

/* Besides its registers, a thread's state says whether it has run one marked instruction. */
enum { PASSED_MARK = REGISTER_COUNT, STATE_SIZE };

struct thread_state {
    value of[STATE_SIZE];
};

/* A thread that is about to run an instruction. */
struct operand_reader {
    values *graph;
    const routine *code;
    const struct thread_inputs *inputs; /* NULL for any thread of any launch */
    const struct thread_state *state;
    value guard; /* taken to hold, so that what was written under the same guard is seen */
};

/* These two leave negation to the caller. */
value operand_word(const struct operand_reader *self, struct operand operand);
value operand_pair(const struct operand_reader *self, struct operand operand);

value operand_predicate(const struct operand_reader *self, struct operand operand);
value operand_special(const struct operand_reader *self, unsigned number);

/* Returns the condition on which a branch is taken, or an access made. */
value operand_condition(const struct operand_reader *self, const struct instruction *of);

/* Returns the address that an OP_MEMORY uses. */
value operand_address(const struct operand_reader *self, const struct instruction *access);

#endif
