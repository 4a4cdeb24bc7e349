/* The decoded code of a kernel with its subroutines, or of a function that was compiled apart. */
#ifndef CURE_READ_CODE_ROUTINE_H
#define CURE_READ_CODE_ROUTINE_H

#include <stddef.h>

#include <glib.h>

#include "read/code/instruction.h"

/* One place that an indirect branch can go to, in bytes from the start of the code. */
struct indirect_jump {
    uint32_t from, to;
};

struct routine_image {
    unsigned sm;
    const uint8_t *bytes;
    size_t size;
    uint32_t parameters_at, parameters_size; /* in the first bank of constants */
    GArray *jumps;                           /* of struct indirect_jump, or NULL */
};

/* Instructions are named by their index. The index `count` stands for the end of a thread. */
typedef struct decoded_routine {
    unsigned sm;
    uint32_t parameters_at, parameters_size;
    uint32_t count;
    struct instruction *instructions;
    uint32_t *first_target; /* where each instruction's jumps start in `targets` */
    GArray *targets;
    GHashTable *effects;
    int64_t *budget;
} routine;

/* Returns NULL for code that is empty or too long. All work on the routine is paid from `budget`,
 * about one for each instruction visited, and gives up once that is spent. It must outlive the
 * result. */
routine *routine_decode(const struct routine_image *image, int64_t *budget);
void routine_free(routine *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(routine, routine_free)

/* Returns false if the budget is spent. */
bool routine_spend(const routine *self, int64_t work);

/* Returns how many places an instruction can jump to, and points `targets` at them. */
unsigned routine_targets(const routine *self, uint32_t index, const uint32_t **targets);

/* Tells whether a thread can come to the next instruction, if only by a return. */
bool routine_goes_on(const routine *self, uint32_t index);

/* Tells whether we know all that the instruction may change, and everywhere it may go. */
bool routine_understands(const routine *self, uint32_t index);

bool routine_is_target(const routine *self, uint32_t index);

/* Tells whether a thread can go round from `index` to `index` without running `avoided`. It says
 * yes when in doubt. */
bool routine_loops(const routine *self, uint32_t index, uint32_t avoided);

struct call_effect {
    bool returns;
    bool changes[REGISTER_COUNT];
};

/* Returns what the call at `index` may do, valid as long as the routine. */
const struct call_effect *routine_call_effect(const routine *self, uint32_t index);

#endif
