#include "read/log/continuation.h"

#include <string.h>

#include "read/log/family.h"
#include "read/log/subject.h"

bool continuation_is_expected(const struct line *line, const struct mentions *found) {
    if (found->count > 0 && found->items[0].form != LOG_NUMBER)
        return false;
    FOR_EACH_WORD(word, line) {
        if (subject_has_failed(line, word) ||
            ((word->roles & ROLE_CALL) && (word[1].roles & ROLE_CUE) && word[2].value != 0))
            return true;
    }
    return false;
}

/* Tells whether nothing but cues stands before `at` on its line, as in "Error code: 201". */
static bool follows_cues_alone(const struct line *line, const char *at) {
    const char *start = line_start(at, line->start);
    FOR_EACH_WORD(word, line) {
        if (word->end > start && word->end <= at && !(word->roles & ROLE_CUE))
            return false;
    }
    return true;
}

/* Tells whether another failure is told before `at` on its line, as in "web | fetch failed: ". */
static bool follows_other_failure(const struct line *line, const char *at) {
    const char *start = line_start(at, line->start);
    FOR_EACH_WORD(word, line) {
        if (word->end > start && word->end <= at && (word->roles & ROLE_FAILURE))
            return !follows_cues_alone(line, at);
    }
    return false;
}

/* A later line continues a report only if it ends with the status, and that is unmistakable. */
static bool continues(const struct line *line, const char *first_end,
                      const struct mention *mention) {
    if (mention->start < first_end)
        return mention->end > first_end;
    const char *rest = mention->end + strspn(mention->end, " .')");
    if (!line_ends_at(*rest) && *rest != '"')
        return false;
    if (mention->form != LOG_MESSAGE)
        return follows_cues_alone(line, mention->start);
    const char *message = mention->status->message;
    return message && !follows_other_failure(line, mention->start) &&
           strncmp(mention->start, message, (size_t)(mention->end - mention->start)) == 0;
}

/* A message tells which numbering the number before it is of. */
static bool renumbers(const cure_status *worded, const cure_status *numbered) {
    return numbered->value == worded->value &&
           family_of(numbered->library) == family_of(worded->library) &&
           !g_str_equal(numbered->name, worded->name) && !family_same_condition(numbered, worded);
}

void continuation_read(struct line *line, const struct excerpt *excerpt, struct mentions *found) {
    struct mentions joined;
    line_parse(line, lexicon_get(), excerpt->text, excerpt->text + excerpt->size);
    mentions_find(&joined, line);

    for (const struct mention *next = joined.items; next < joined.items + joined.count; next++) {
        if (found->count == 0 && continues(line, excerpt->text + excerpt->line_size, next))
            found->items[found->count++] = *next;
        else if (found->count > 0 && renumbers(next->status, found->items[0].status))
            found->items[0].status = next->status;
    }
}
