/* A call of the driver, as it passes through the recorder. */
#ifndef CURE_RECORDER_CORE_CALL_H
#define CURE_RECORDER_CORE_CALL_H

#include "recorder/core/driver.h"
#include "recorder/core/state.h"

/* What an argument is, by its type. */
enum kind {
    KIND_END,
    KIND_INT,
    KIND_UNSIGNED,
    KIND_SIZE,
    KIND_FLOAT,
    KIND_ADDRESS, /* also any other pointer or handle */
    KIND_STRING,
    KIND_STREAM,
    KIND_KERNEL,
    KIND_CONFIG,
    KIND_STRUCTURE,
    KIND_INT_OUT,
    KIND_SIZE_OUT,
    KIND_FLOAT_OUT,
    KIND_ADDRESS_OUT,
};

/* An argument, or a pointer to one that is larger. */
union word {
    uint64_t number;
    void *pointer;
    float real;
};

struct registers {
    uintptr_t pc, sp, fp;
};

struct call {
    enum function function;
    bool per_thread;
    const uint8_t *kinds; /* enum kind, up to KIND_END */
    const union word *arguments;
    CUstream stream;        /* among them, or NULL */
    struct registers entry; /* of our function that was called */
    CUresult status;

    /* Set by intercept_begin() and the observers. */
    bool watched;
    bool replaced; /* the driver is not called, and `status` is already set */
    bool injected; /* replaced by a failure that the user asked for */
    struct layout_stack stack;
    layout_text kernel;
    uint64_t number; /* of the launch, stream or context that it concerns */
    layout_epoch epoch;
    CUgraph capture;
};

/* Returns the last argument of a kind, or 0. */
union word call_argument(const struct call *call, enum kind kind);

/* Returns the stream that a call names or implies, with the default one spelled out. */
CUstream call_stream(const struct call *call);

/* Answers a call in place of the driver. Call it before the call is made. */
static inline void call_replace(struct call *call, CUresult status) {
    call->replaced = true;
    call->status = status;
}

/* Tells whether a status means that every later call will fail. */
bool call_status_is_sticky(CUresult status);

#endif
