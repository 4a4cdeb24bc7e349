/* A process may hold several releases of NVRTC, so each caller's goes on to its own. */
#include "recorder/entry/nvrtc.h"

#include <stdlib.h>

#include "recorder/entry/hook.h"
#include "recorder/track/source.h"

#define LIBRARY "libnvrtc"

#define PARAMETERS                                                                                 \
    (void **program, const char *text, const char *name, int count, const char *const *headers,    \
     const char *const *header_names)
#define ARGUMENTS program, text, name, count, headers, header_names

typedef int create_function PARAMETERS;

enum { NVRTC_ERROR_INTERNAL_ERROR = 11 };

static int create(create_function *real, void **program, const char *text, const char *name,
                  int count, const char *const *headers, const char *const *header_names) {
    int status = real ? real(ARGUMENTS) : NVRTC_ERROR_INTERNAL_ERROR;
    if (status == 0 && getenv(WATCH_FOLDER))
        source_keep(name && *name ? name : "default_program", text);
    return status;
}

EXPORTED create_function nvrtcCreateProgram;
int nvrtcCreateProgram PARAMETERS {
    return create(symbol_anywhere(LIBRARY, NVRTC_FUNCTION, __builtin_return_address(0)), ARGUMENTS);
}

/* What dlsym() hands out: one function for each release that is opened. */
#define RELEASES(X) X(0) X(1) X(2) X(3)

#define X(index)                                                                                   \
    static void *_Atomic real_##index;                                                             \
    static int create_##index PARAMETERS {                                                         \
        return create(real_##index, ARGUMENTS);                                                    \
    }
RELEASES(X)
#undef X

static const struct {
    void *_Atomic *real;
    create_function *ours;
} releases[] = {
#define X(index) {&real_##index, create_##index},
    RELEASES(X)
#undef X
};

void *nvrtc_replace(void *address, const void *caller) {
    if (address == nvrtcCreateProgram)
        address = symbol_in_scope(LIBRARY, NVRTC_FUNCTION, caller);
    for (size_t i = 0; address && i < sizeof releases / sizeof *releases; i++) {
        void *real = NULL;
        if (atomic_compare_exchange_strong(releases[i].real, &real, address) || real == address)
            return releases[i].ours;
    }
    return address;
}
