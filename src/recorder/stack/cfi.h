/* Reads the call frame information of loaded code, which exceptions use too. */
#ifndef CURE_RECORDER_STACK_CFI_H
#define CURE_RECORDER_STACK_CFI_H

#include "format/record.h"

/* Returns how to leave the frame that a call returns to at that address, given its module's
 * .eh_frame_hdr. The base is BASE_NONE at the end of a stack, and where the rule is beyond us. */
struct layout_rule cfi_rule(const uint8_t *eh_frame_hdr, uintptr_t return_address);

#endif
