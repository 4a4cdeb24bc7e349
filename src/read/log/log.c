#include "read/log/log.h"

#include "read/log/scan.h"

/* A writer that gives fewer bytes than this in an interval is taken to be a running program, and
 * not one that copies a finished log. */
enum { INTERVAL_MILLISECONDS = 250, SLOW_BYTES = 256 * 1024 };

struct interval {
    gint64 end;
    size_t bytes;
};

static gint64 now(void) {
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

/* Returns when there is something to read, and calls the listener after each slow interval. */
static void wait_for_writer(const input *file, log_scan *scan, const log_facts *facts,
                            const struct log_listener *listener, struct interval *interval) {
    for (bool ready = false; !ready;) {
        ready = input_wait(file, (int)MAX(interval->end - now(), 0));
        if (now() < interval->end)
            continue;
        if (!ready && interval->bytes < SLOW_BYTES) {
            scan_catch_up(scan);
            listener->call(facts, listener->data);
        }
        *interval = (struct interval){now() + INTERVAL_MILLISECONDS, 0};
    }
}

/* Zeros between the letters hide every word, so that to have found nothing proves nothing. */
static bool check_narrow(const input *file, GError **error) {
    g_autoptr(GRegex) wide = g_regex_new("([ -~]\\0{1,3}){8}", G_REGEX_RAW, 0, NULL);
    if (!g_regex_match_full(wide, file->head, (gssize)file->head_size, 0, 0, NULL, NULL))
        return true;
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "UTF-16 or UTF-32 text without a byte-order mark; convert it, as in "
                        "`iconv -f UTF-16LE FILE | cure explain`");
    return false;
}

bool log_read(input *file, log_facts *facts, const struct log_listener *listener, GError **error) {
    g_autoptr(log_scan) scan = scan_new(facts);
    struct interval interval = {now() + INTERVAL_MILLISECONDS, 0};
    ssize_t got;
    do {
        if (listener)
            wait_for_writer(file, scan, facts, listener, &interval);
        size_t size;
        char *room = scan_room(scan, &size);
        got = input_read(file, room, size, error);
        scan_add(scan, (size_t)MAX(got, 0));
        interval.bytes += (size_t)MAX(got, 0);
    } while (got > 0);
    scan_finish(scan);
    return got == 0 && (facts->events->len > 0 || check_narrow(file, error));
}

log_facts *log_read_text(const void *text, size_t size) {
    log_facts *facts = log_facts_new(NULL);
    g_autoptr(log_scan) scan = scan_new(facts);
    scan_add_text(scan, text, size);
    scan_finish(scan);
    return facts;
}
