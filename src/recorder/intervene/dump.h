/* The one thing that the recorder reads from a GPU core dump. */
#ifndef CURE_RECORDER_INTERVENE_DUMP_H
#define CURE_RECORDER_INTERVENE_DUMP_H

/* Returns the status that the fault in a dump stands for, or 0 if it does not show one. */
int dump_status(const char *path);

#endif
