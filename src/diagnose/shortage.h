/* Why a request for GPU memory failed, from the sizes alone. */
#ifndef CURE_DIAGNOSE_SHORTAGE_H
#define CURE_DIAGNOSE_SHORTAGE_H

#include "diagnose/explanation.h"

/* In bytes, at the time of the request. Any but the first may be unknown. */
struct shortage {
    uint64_t requested;
    struct number total, free; /* of the GPU */
    struct number limit;       /* that the process has set for itself */
    struct number held;        /* by the process in all */
    struct number reserved;    /* by its framework's cache, which is part of `held` */
    struct number allocated;   /* to tensors, which is part of `reserved` */
    bool has_limit;            /* such a limit refused it, of whatever size */
    bool is_pytorch, is_xla;
};

struct explanation shortage_explain(report *findings, const struct shortage *shortage);

#endif
