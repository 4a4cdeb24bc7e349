/* Prints each finding of a run once, whether that is while the command runs or at its end. */
#ifndef CURE_RUN_TELL_H
#define CURE_RUN_TELL_H

#include <stdio.h>

#include "finding/report.h"

typedef struct teller teller;

teller *teller_new(void);
void teller_free(teller *self);

bool teller_has_told(const teller *self, const struct finding *finding);

/* Prints those findings that have not been printed, or only the faults among them. */
void teller_print(teller *self, const report *findings, bool only_faults, FILE *stream);

/* Does that, for faults, on the standard error of a notebook's kernel. */
void teller_print_in_notebook(teller *self, const report *findings, int pid);

/* Says that the command has ended. What is printed from now on needs no reminder. */
void teller_note_end(teller *self);

/* Repeats the first cause in one line, if it was printed before the end, and the command has either
 * failed or ended soon after. */
void teller_remind(const teller *self, bool command_failed);

#endif
