/* The next step, where no cause has been found, and what would tell more. */
#ifndef CURE_DIAGNOSE_KERNEL_ADVICE_H
#define CURE_DIAGNOSE_KERNEL_ADVICE_H

#include "diagnose/kernel/launch.h"

struct kernel_owner {
    bool is_users;        /* the user can compile the kernel */
    const char *function; /* of NVIDIA's library that launched it, such as "cublasSgemm", or NULL */
};

struct kernel_owner advice_find_owner(report *findings, const struct finding *finding,
                                      const struct launch_choice *choice);

void advice_add(report *findings, struct finding *finding, const struct kernel_owner *owner);

#endif
