/* Finds the pointers that an address may have been computed from. */
#ifndef CURE_READ_CODE_ORIGIN_H
#define CURE_READ_CODE_ORIGIN_H

#include "read/code/routine.h"
#include "read/code/values.h"

enum { ORIGIN_MOST_TERMS = 8 };

/* An address is a sum. Its pointer is among the 64-bit terms that are added without being scaled,
 * and so are any offsets that count bytes. */
struct address_terms {
    struct parameter_term {
        uint32_t offset; /* in the kernel's parameters */
        bool always;     /* it is added on every path */
    } parameters[ORIGIN_MOST_TERMS];
    unsigned count;
    bool loaded; /* on some path, a term was loaded from memory */
    bool other;  /* or came from anywhere else */
};

/* Returns false if there are too many terms, or the routine's budget runs out. */
bool origin_find_terms(const routine *code, const values *graph, value address,
                       struct address_terms *terms);

/* Tells whether the pointer can only have been loaded from memory. */
static inline bool origin_is_loaded(const struct address_terms *terms) {
    return terms->count == 0 && terms->loaded && !terms->other;
}

/* Returns the term that is proved to be the pointer, or NULL. Among several, that takes the values
 * of the parameters, which may be NULL, and any address that is known to be the GPU's. */
const struct parameter_term *origin_choose(const struct address_terms *terms, GBytes *parameters,
                                           uint64_t gpu_address);

#endif
