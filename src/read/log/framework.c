#include "read/log/framework.h"

#include "read/log/pattern.h"

static const struct {
    enum framework framework;
    const char *advice;
    const char *pattern;
} frameworks[] = {
    {FRAMEWORK_PYTORCH, "for PyTorch, ",
     "(?i:torch)|aten/|\\bc10|\\bTHC|RuntimeError: (?:CUDA|cuDNN|NCCL)|Tried to "
     "allocate|vllm|sglang"},
    {FRAMEWORK_TRITON, "for Triton, ", "[Tt]riton(?!server|[ _-]?[Ii]nference)"},
    {FRAMEWORK_VLLM, "for vLLM, ", "(?i:vllm)|EngineCore"},
    {FRAMEWORK_SGLANG, "for SGLang, ", "(?i:sglang)"},
    {FRAMEWORK_JAX, "for JAX, ", "\\bjax|XlaRuntimeError|external/xla"},
    {FRAMEWORK_TENSORFLOW, "for TensorFlow, ",
     "(?<!org_|org_tensorflow/)tensorflow|TensorFlow|local_xla|keras|/job:localhost"},
    {FRAMEWORK_LLAMA_CPP, "for llama.cpp, ", "ggml|llama\\.cpp|llama_(?:model|init|new)"},
    {FRAMEWORK_CUPY, "for CuPy, ", "cupy"},
};

unsigned framework_find(const char *start, const char *end) {
    unsigned found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(frameworks); i++) {
        if (pattern_is_in(frameworks[i].pattern, start, end))
            found |= frameworks[i].framework;
    }
    return found;
}

unsigned framework_of_advice(const char *advice) {
    for (size_t i = 0; i < G_N_ELEMENTS(frameworks); i++) {
        if (g_str_has_prefix(advice, frameworks[i].advice))
            return frameworks[i].framework;
    }
    return 0;
}
