#include "run/guard.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "format/record.h"
#include "print/terminal.h"

#define PYTORCH_SETTINGS "PYTORCH_CUDA_ALLOC_CONF"

enum { WIDEST_ALIGNMENT = 4096, NO_SIZE = -1 };

/* Reads "8G", "512 MiB", "1.5gb" or "0". The units are powers of 1024. */
static int64_t parse_size(const char *text) {
    g_autoptr(GRegex) form = g_regex_new("^\\s*(\\d{1,15}(?:\\.\\d+)?)\\s*(?:([KMGT])i?)?B?\\s*$",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(form, text, 0, &match))
        return NO_SIZE;
    static const char units[] = "KMGT";
    g_autofree char *unit = g_match_info_fetch(match, 2);
    double bytes = g_ascii_strtod(text, NULL);
    for (const char *at = unit && *unit ? strchr(units, g_ascii_toupper(*unit)) + 1 : units;
         at > units; at--)
        bytes *= 1024;
    const int64_t most = LAYOUT_UNBOUNDED;
    return bytes < (double)most ? (int64_t)bytes : most;
}

bool guard_check_options(struct guard_options *options) {
    int alignment = options->alignment;
    options->is_on |= options->at_start || alignment || options->memory;
    if (alignment < 0 || alignment > WIDEST_ALIGNMENT || (alignment & (alignment - 1)))
        terminal_complain("--guard-align takes a power of 2 from 1 to %d", WIDEST_ALIGNMENT);
    else if (options->memory && parse_size(options->memory) == NO_SIZE)
        terminal_complain("--guard-memory takes a size such as 512M or 8G, not `%s`",
                          options->memory);
    else
        return true;
    return false;
}

void guard_spell_options(const struct guard_options *options, GString *words) {
    if (options->is_on)
        g_string_append_printf(words, " --guard --guard-align %d%s", options->alignment,
                               options->at_start ? " --guard-start" : "");
    if (options->memory)
        g_string_append_printf(words, " --guard-memory %" PRId64, parse_size(options->memory));
}

void guard_set_up(const struct guard_options *options, const char *libraries, char ***environment) {
    if (!options->is_on)
        return;
    g_autofree char *settings = g_strdup_printf("%d %" PRId64 " %d", options->alignment,
                                                parse_size(options->memory), options->at_start);
    *environment = g_environ_setenv(*environment, WATCH_GUARD, settings, true);

    g_autofree char *ours = g_build_filename(libraries, "python", NULL);
    const char *before = g_environ_getenv(*environment, "PYTHONPATH");
    g_autofree char *path = g_strjoin(":", ours, before && *before ? before : NULL, NULL);
    *environment = g_environ_setenv(*environment, "PYTHONPATH", path, true);
    /* For libtorch without Python. With Python, that folder's code adds it to a user's settings. */
    if (!g_environ_getenv(*environment, "PYTORCH_ALLOC_CONF"))
        *environment =
            g_environ_setenv(*environment, PYTORCH_SETTINGS, "backend:cudaMallocAsync", false);
}

void guard_count(struct guard_counts *counts, const record *facts) {
#define X(type, name) counts->allocations.name += facts->guard.name;
    GUARD_FIELDS(X)
#undef X
    counts->caching_processes +=
        facts->tensors->len > 0 && facts->guard.guarded + facts->guard.unsupported > 0;
}

static void add_count(GString *line, uint64_t count, const char *words) {
    if (count > 0)
        g_string_append_printf(line, "; %" PRIu64 " %s", count, words);
}

void guard_tell_counts(const struct guard_counts *counts) {
    const struct record_guard *all = &counts->allocations;
    if (all->over_budget + all->unsupported + all->on_host + counts->caching_processes == 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "guarded %" PRIu64 " of %" PRIu64 " allocations", all->guarded,
                    all->guarded + all->over_budget + all->unsupported + all->of_nvidia);
    add_count(line, all->over_budget, "did not fit the budget, which --guard-memory sets");
    add_count(line, all->unsupported, "cannot be guarded, as managed or self-mapped memory cannot");
    add_count(line, all->of_nvidia, "belong to NVIDIA's libraries");
    add_count(line, all->on_host, "had to lie partly in the host's memory, which is slow");
    if (counts->caching_processes > 0)
        g_string_append(line,
                        "; PyTorch kept its own cache, so its tensors were not guarded singly");
    terminal_complain("%s", line->str);
}
