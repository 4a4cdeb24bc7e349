/* Where the main thread is, for `cure status` and for a rank that others wait for.
 *
 * A job that is ended dies too quickly to be asked. So a thread looks twice a second, unless the
 * process is launching kernels, whose stacks then tell as much. It sends no signal, stops no thread
 * and takes no lock of the program's. */
#ifndef CURE_RECORDER_TRACK_SAMPLE_H
#define CURE_RECORDER_TRACK_SAMPLE_H

/* Starts that thread, unless it runs. The lock must not be held. */
void sample_start(void);

#endif
