/* How programs word a status when they do not print its name or today's message. */
#ifndef CURE_READ_LOG_WORDING_H
#define CURE_READ_LOG_WORDING_H

#include <stdbool.h>

#include <cure/status.h>

#include "read/log/lexicon.h"

struct status_wording {
    const char *name;
    enum meaning_kind kind;
    const char *text;
};

/* Ends with an entry that has no text. */
extern const struct status_wording wordings[];

/* Other words for a stem, in whichever library has it. */
struct paraphrase {
    const char *stem;
    const char *text;
};

/* Ends with an entry that has no text. */
extern const struct paraphrase paraphrases[];

/* Returns what follows the library's prefix in a name, or NULL. */
const char *wording_stem(const char *name);

/* Tells whether a message means that status even on a line that names no library. */
bool wording_is_distinctive(const cure_status *status, const char *message);

#endif
