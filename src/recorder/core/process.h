/* What the system tells of the watched process. The lock must not be held. */
#ifndef CURE_RECORDER_CORE_PROCESS_H
#define CURE_RECORDER_CORE_PROCESS_H

#include <pthread.h>

#include "format/record.h"

/* Stores its command line, with spaces between the words, in a buffer of zeros. */
void process_read_command(char *command, size_t size);

/* Fills in who the process is. */
void process_describe(struct layout_header *header);

/* Notes the process's readable mappings, in place of those noted before. */
void process_note_mappings(void);

/* Starts a thread that takes none of the program's signals. */
bool process_start_thread(pthread_t *thread, void *(*function)(void *), void *argument);

#endif
