/* Changes the environment for as long as cuInit() takes to read it.
 *
 * Other threads may be reading it too. setenv() would free what they read, so nothing here does. */
#ifndef CURE_RECORDER_INTERVENE_ENVIRONMENT_H
#define CURE_RECORDER_INTERVENE_ENVIRONMENT_H

#include <stdbool.h>

/* Sets a variable until environment_restore(). Returns false without room for it. */
bool environment_set(const char *name, const char *value);

void environment_restore(void);

#endif
