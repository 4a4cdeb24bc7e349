/* Ends processes whose GPU work has stopped, after it has had them dump. */
#ifndef CURE_RUN_HANG_H
#define CURE_RUN_HANG_H

#include "run/processes.h"

/* Ends each process whose work had not moved for that long at the last poll. */
void hang_end_overdue(process_table *processes, double seconds);

/* Ends each process that is waiting for the GPU now. Returns whether there was one. */
bool hang_end_waiting(process_table *processes);

#endif
