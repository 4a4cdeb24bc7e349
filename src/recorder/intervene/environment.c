#include "recorder/intervene/environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CHANGES = 8 };

/* A child that is forked meanwhile inherits these, and so can restore its own environment. */
static struct changed_variable {
    char *ours, *theirs; /* entries; the second is NULL if the variable was not set */
} changes[MOST_CHANGES];
static int change_count;

/* Returns the place of that entry, or else the end of the environment. */
static char **place_of(const char *entry) {
    char **place = environ;
    while (*place && *place != entry)
        place++;
    return place;
}

static bool append(char *entry) {
    size_t count = (size_t)(place_of(NULL) - environ);
    char **longer = calloc(count + 2, sizeof *longer);
    if (!longer)
        return false;
    memcpy(longer, environ, count * sizeof *longer);
    longer[count] = entry;
    environ = longer;
    return true;
}

bool environment_set(const char *name, const char *value) {
    struct changed_variable change = {.theirs = getenv(name)};
    if (change_count == MOST_CHANGES || asprintf(&change.ours, "%s=%s", name, value) < 0)
        return false;
    if (change.theirs) {
        change.theirs -= strlen(name) + 1;
        *place_of(change.theirs) = change.ours;
    } else if (!append(change.ours)) {
        free(change.ours);
        return false;
    }
    changes[change_count++] = change;
    return true;
}

void environment_restore(void) {
    while (change_count > 0 && environ) {
        const struct changed_variable *change = &changes[--change_count];
        char **place = place_of(change->ours);
        if (*place && change->theirs)
            *place = change->theirs;
        else
            for (; *place; place++)
                place[0] = place[1];
    }
}
