/* What a notebook's kernel needs, so that a report appears under the cell and quotes it. */
#ifndef CURE_RECORDER_INTERVENE_NOTEBOOK_H
#define CURE_RECORDER_INTERVENE_NOTEBOOK_H

#include <stdbool.h>

/* Tells whether the process was started as one. */
bool notebook_is_kernel(void);

/* If so, keeps the text of each cell from now on, since no file has it. The caller must hold
 * Python's GIL, and not the lock. */
void notebook_follow_cells(void);

/* Holds a kernel's first failing call for a few seconds at most, until cure has written its report
 * to the kernel's standard error. After that call, the cell would end. */
void notebook_await_report(void);

#endif
