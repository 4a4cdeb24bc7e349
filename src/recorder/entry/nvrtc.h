/* The function through which NVRTC is given source text. */
#ifndef CURE_RECORDER_ENTRY_NVRTC_H
#define CURE_RECORDER_ENTRY_NVRTC_H

#define NVRTC_FUNCTION "nvrtcCreateProgram"

/* Takes what dlsym() has found for the code at `caller`, and returns what to hand out. That is NULL
 * if it found only our export. */
void *nvrtc_replace(void *address, const void *caller);

#endif
