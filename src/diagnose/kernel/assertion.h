/* What the text of a failed assertion proves. */
#ifndef CURE_DIAGNOSE_KERNEL_ASSERTION_H
#define CURE_DIAGNOSE_KERNEL_ASSERTION_H

#include "diagnose/kernel/launch.h"

/* Fills in the line, block and thread of a finding that has no dump. */
void assertion_place(report *findings, struct finding *finding,
                     const struct record_assertion *assertion);

/* If the finding, which has its launch, is of the recorded assertion, says what that means. */
void assertion_explain(report *findings, struct finding *finding,
                       const struct launch_choice *choice);

#endif
