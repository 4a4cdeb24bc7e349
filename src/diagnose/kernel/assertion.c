#include "diagnose/kernel/assertion.h"

#include <string.h>

#include "diagnose/words.h"
#include "read/demangle.h"
#include "read/source.h"

bool assertion_names(const struct record_assertion *assertion, const struct record_launch *launch) {
    g_autofree char *launched = launch->kernel ? demangle_bare_name(launch->kernel) : NULL;
    g_autofree char *failed = demangle_bare_name(assertion->function);
    return g_strcmp0(launched, failed) == 0;
}

bool assertion_fits(const struct record_assertion *assertion, const struct record_launch *launch) {
    for (int axis = 0; axis < 3; axis++)
        if (assertion->block[axis] >= launch->grid[axis] ||
            assertion->thread[axis] >= launch->block[axis])
            return false;
    return true;
}

void assertion_describe(report *findings, struct finding *finding,
                        const struct record_assertion *assertion) {
    g_autofree char *function = demangle_bare_name(assertion->function);
    struct place *place = report_alloc(findings, sizeof *place);
    *place = (struct place){.file = report_copy(findings, assertion->file),
                            .line = assertion->line,
                            .function = report_copy(findings, function),
                            .text = report_copy(findings, assertion->source),
                            .library = source_is_installed(assertion->file)};
    finding->source = place;
    finding->block = triple_of(assertion->block);
    finding->thread = triple_of(assertion->thread);
    report_say(findings, &finding->evidence, "`%s` is false in block %s, thread %s",
               assertion->text, words_position(findings, finding->block),
               words_position(findings, finding->thread));
}
