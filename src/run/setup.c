#include "run/setup.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "format/record.h"
#include "read/record/record.h"
#include "run/rule.h"

static char *encode_rules(const char *const *rules, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; rules && rules[i]; i++) {
        struct fail_rule rule;
        if (i == LAYOUT_MAX_RULES) {
            g_set_error(error, RECORD_ERROR, RECORD_ERROR_RULE, "--fail takes at most %d rules",
                        LAYOUT_MAX_RULES);
            return NULL;
        }
        if (!fail_rule_parse(rules[i], &rule, error)) {
            g_prefix_error(error, "--fail %s: ", rules[i]);
            return NULL;
        }
        g_string_append_printf(text, "%s %" PRIu64 " %" PRIu64 " %d ", rule.function, rule.first,
                               rule.last, rule.status);
    }
    return g_strdup(text->str);
}

static bool check_preloadable(const char *recorder, GError **error) {
    const char *why = access(recorder, R_OK) != 0 ? g_strerror(errno)
                      : strpbrk(recorder, PRELOAD_SEPARATORS)
                          ? "a path with a space or a colon cannot be preloaded"
                          : NULL;
    if (why)
        g_set_error(error, RECORD_ERROR, RECORD_ERROR_SETUP, "cannot use the recorder %s: %s",
                    recorder, why);
    return !why;
}

static void set(char ***environment, const char *name, const char *value) {
    *environment = value && *value ? g_environ_setenv(*environment, name, value, true)
                                   : g_environ_unsetenv(*environment, name);
}

/* Goes last, so that an allocator or a sanitizer that was asked for stays first. The recorder of an
 * outer `cure run` gives way. */
static void preload(char ***environment, const char *recorder) {
    const char *before = g_environ_getenv(*environment, "LD_PRELOAD");
    g_auto(GStrv) libraries = g_strsplit_set(before ? before : "", PRELOAD_SEPARATORS, -1);
    g_autoptr(GString) list = g_string_new(NULL);
    for (char **library = libraries; *library; library++)
        if (**library && !g_str_has_suffix(*library, "/libcure-watch.so"))
            g_string_append_printf(list, "%s:", *library);
    set(environment, "LD_PRELOAD", g_string_append(list, recorder)->str);
}

/* A program built with AddressSanitizer refuses to start under any preloaded library, lest that
 * replace malloc(). Later options override earlier ones. */
static void let_sanitizer_start(char ***environment) {
    const char *before = g_environ_getenv(*environment, "ASAN_OPTIONS");
    g_autofree char *options = g_strjoin(":", "verify_asan_link_order=0", before, NULL);
    set(environment, "ASAN_OPTIONS", options);
}

bool setup_recorder(const struct recorder_setup *setup, char ***environment, GError **error) {
    g_autofree char *rules = encode_rules(setup->fail_rules, error);
    if (!rules || !check_preloadable(setup->recorder, error))
        return false;
    preload(environment, setup->recorder);
    let_sanitizer_start(environment);
    set(environment, WATCH_FOLDER, setup->folder);
    set(environment, WATCH_TRACE, setup->trace ? "1" : NULL);
    set(environment, WATCH_PROGRESS, setup->progress ? "1" : NULL);
    set(environment, WATCH_DUMPS,
        !setup->dumps   ? NULL
        : setup->aborts ? WATCH_DUMPS_ABORT
                        : WATCH_DUMPS_CONTINUE);
    set(environment, WATCH_FAIL, rules);
    return true;
}
