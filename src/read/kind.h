/* What an input holds, by its first bytes. */
#ifndef CURE_READ_KIND_H
#define CURE_READ_KIND_H

#include "base/input.h"

/* INPUT_NUMBER holds nothing else, as after `echo 700`. */
enum input_kind { INPUT_LOG, INPUT_NUMBER, INPUT_ELF, INPUT_REPORT, INPUT_RECORD };

enum input_kind input_kind_of(const input *self);

#endif
