/* Which frameworks a log comes from. */
#ifndef CURE_READ_LOG_FRAMEWORK_H
#define CURE_READ_LOG_FRAMEWORK_H

enum framework {
    FRAMEWORK_PYTORCH = 1 << 0,
    FRAMEWORK_TRITON = 1 << 1,
    FRAMEWORK_VLLM = 1 << 2,
    FRAMEWORK_SGLANG = 1 << 3,
    FRAMEWORK_JAX = 1 << 4,
    FRAMEWORK_TENSORFLOW = 1 << 5,
    FRAMEWORK_LLAMA_CPP = 1 << 6,
    FRAMEWORK_CUPY = 1 << 7,
};

/* Returns those whose paths, exceptions or wordings the text shows. */
unsigned framework_find(const char *start, const char *end);

/* Returns the one that advice is meant for, if it starts as "for PyTorch, " does, or else 0. */
unsigned framework_of_advice(const char *advice);

#endif
