/* The real driver. */
#ifndef CURE_RECORDER_CORE_DRIVER_H
#define CURE_RECORDER_CORE_DRIVER_H

#include "driver/driver.h"
#include "format/functions.h"
#include "format/record.h"
#include "recorder/core/symbol.h"

extern struct driver_function {
    const char *name;       /* without a suffix */
    const char *parameters; /* their names, in parentheses */
    struct symbol forms[2]; /* the plain one, and any for per-thread default streams */
} driver_functions[FUNCTION_COUNT];

/* Keep their arguments for a line of driver/functions.def whose function has that second form. */
#define IF_TWIN(...)
#define IF_TWIN_ptds(...) __VA_ARGS__
#define IF_TWIN_ptsz(...) __VA_ARGS__

/* Looks up every function now, so that no later call needs the dynamic loader's lock. */
void driver_resolve_all(void);

/* The driver's own function, or NULL if it has none. */
#define DRIVER_ADDRESS(name) symbol_own(&driver_functions[ID_##name].forms[0])

/* Calls the driver, unwatched. The lock must not be held. */
#define DRIVER(name, ...)                                                                          \
    (DRIVER_ADDRESS(name)                                                                          \
         ? ((__typeof__(((cure__driver *)0)->name))DRIVER_ADDRESS(name))(__VA_ARGS__)              \
         : CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER)

/* What a thread had before the recorder made calls of its own on it. */
struct saved_context {
    CUstreamCaptureMode mode;
    bool pushed;
};

/* The first makes a context current. Call the second whatever the first returns. */
CUresult driver_enter_context(const struct layout_context *context, struct saved_context *saved);
void driver_leave_context(struct saved_context *saved);

#endif
