/* The evidence that one process has left. Its files share a name, but for their suffix. */
#ifndef CURE_READ_PROCESS_PROCESS_H
#define CURE_READ_PROCESS_PROCESS_H

#include "read/dump/dump.h"
#include "read/record/record.h"

#define DUMP_SUFFIX ".core"
#define REPORT_SUFFIX ".json"
#define STATE_SUFFIX ".state" /* of a brief record */

/* In a run's private folder, a link to its --report folder. */
#define REPORT_LINK "report"

/* The subfolder to which `cure run --report` moves the files of earlier runs. */
#define EARLIER_FOLDER "earlier"

/* Any pointer may be NULL. */
typedef struct process_evidence {
    record *record;
    dump *dump;
    char *dump_path;
    GError *dump_error; /* why that file cannot be read */
    bool failed;        /* the process ended in failure */
} process_evidence;

/* Returns a new string: the path with another suffix in place of its own. */
char *process_file_name(const char *path, const char *suffix);

/* Does the same, but returns NULL unless `path` is a process's file and the other one exists. */
char *process_file_beside(const char *path, const char *suffix);

/* Reads the record and the dump of the process that a file belongs to, as far as they exist. Only a
 * record that cannot be read sets the error, and the rest is read all the same. */
bool process_read(process_evidence *self, const char *path, GError **error);

/* Take over a record, which may be NULL, and read a dump from elsewhere. */
void process_set_record(process_evidence *self, record *facts);
void process_read_dump(process_evidence *self, const char *path);

/* Completes what has been read with stacks and source lines, for diagnosis. Call it once. */
void process_resolve(process_evidence *self);

/* Forgets the dump. */
void process_drop_dump(process_evidence *self);

void process_clear(process_evidence *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(process_evidence, process_clear)

#endif
