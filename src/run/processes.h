/* The state of each process of a run, from its record's first sight until it is concluded. */
#ifndef CURE_RUN_PROCESSES_H
#define CURE_RUN_PROCESSES_H

#include "read/record/record.h"

/* Times are those of g_get_monotonic_time(). */
struct watched_process {
    char *record_path;
    struct record_progress progress; /* at the last poll */
    bool runs;                       /* then */
    bool is_notebook;

    int64_t still_us; /* for how long it has been seen to run with work that does not move */
    bool waiting;     /* blocked in the driver, or polling it */
    bool stuck, dumping;

    int64_t erred_at; /* when an error that has not been diagnosed was first seen, or 0 */
    int64_t quiet_since, next_saving; /* since its last launch or collective */
    bool has_saved_state;

    int64_t ended_at;        /* in microseconds since 1970, or 0 */
    bool is_put_off;         /* it has ended, and waits for the command's end */
    GPtrArray *report_paths; /* in each --report folder, once they are chosen */
};

typedef struct process_table {
    const char *folder;
    GHashTable *by_path;
    GPtrArray *all; /* at the last poll, in the order of their paths */
    int64_t last_poll;
} process_table;

/* The folder must outlive the result. */
process_table *processes_new(const char *folder);
void processes_free(process_table *self);

/* Finds new processes and those that have ended, and reads how far the others have come. */
void processes_poll(process_table *self);

/* Removes a process and its files. It is freed, and gone from `all`. */
void processes_forget(process_table *self, struct watched_process *process);

#endif
