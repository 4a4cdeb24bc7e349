/* Works out more values from those that a dump gives. */
#ifndef CURE_READ_CODE_SOLVE_H
#define CURE_READ_CODE_SOLVE_H

#include "read/code/values.h"

/* Both return false on a contradiction, after which nothing in the graph can be trusted. */

/* Notes what a value is. */
bool solve_given(values *graph, value id, uint64_t number);

/* Computes values from their inputs, and inputs from their results where only one answer fits. It
 * takes at most SOLVE_SWEEPS passes over the graph in each direction. */
bool solve_rest(values *graph);

/* Computes what follows from divisions, and must come last. The GPU's first estimate of a quotient
 * is not exactly ours, but the steps after it correct either to the same answer. */
void solve_divisions(values *graph);

enum { SOLVE_SWEEPS = 8 };

#endif
