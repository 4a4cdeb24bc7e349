/* The functions of PyTorch that tell of its tensors and of its backward pass. */
#ifndef CURE_RECORDER_ENTRY_PYTORCH_H
#define CURE_RECORDER_ENTRY_PYTORCH_H

/* What Python looks up as it imports torch._C, and some other packages. */
#define PYTORCH_EXTENSION "PyInit__C"

/* Looks them up if PyTorch is loaded, so that no later call needs the dynamic loader's lock. */
void pytorch_find(void);

#endif
