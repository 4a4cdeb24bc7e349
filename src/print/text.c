#include "print/text.h"

#include <inttypes.h>
#include <string.h>

#include "finding/argument.h"
#include "finding/place.h"
#include "print/terminal.h"

#define BOLD "1"
#define RED "1;31"
#define YELLOW "1;33"
#define BLUE "1;34"
#define CYAN "1;36"

/* Text shows this many of each; JSON has them all. */
enum { MOST_FRAMES = 6, MOST_CANDIDATES = 8, MOST_ARGUMENTS = 12 };

struct page {
    GString *text;
    const char *here;
    const struct place *origin; /* of the current finding */
    bool colour;
    int gutter; /* the width of the current finding's line numbers */
};

static void paint(struct page *page, const char *style, const char *bytes) {
    bool styled = page->colour && style;
    if (styled)
        g_string_append_printf(page->text, "\033[%sm", style);
    terminal_append(page->text, bytes);
    if (styled)
        g_string_append(page->text, "\033[0m");
}

/* Adds a line: a label that stands to the right of the gutter, then the text. */
G_GNUC_PRINTF(3, 4) static void add(struct page *page, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_string_append_printf(page->text, "%*s", page->gutter, "");
    paint(page, BLUE, label);
    g_string_append_c(page->text, ' ');
    paint(page, NULL, text);
    g_string_append_c(page->text, '\n');
}

/* Adds each string under a label at the margin. */
static void add_advice(struct page *page, const char *label, const struct list *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        paint(page, CYAN, label);
        g_string_append_c(page->text, ' ');
        paint(page, NULL, lines->items[i]);
        g_string_append_c(page->text, '\n');
    }
}

static char *process_to_text(const struct process *process) {
    if (process->rank.known && !process->pid.known)
        return g_strdup_printf("rank %" PRId64, process->rank.value);
    GString *text = g_string_new(NULL);
    if (process->rank.known)
        g_string_append_printf(text, "rank %" PRId64 " (", process->rank.value);
    g_string_append_printf(text, "pid %" PRId64, process->pid.value);
    if (process->host)
        g_string_append_printf(text, " on %s", process->host);
    if (process->rank.known)
        g_string_append_c(text, ')');
    return g_string_free(text, false);
}

static void add_place(struct page *page, const char *label, const char *lead,
                      const struct place *place) {
    g_autofree char *where = place_to_text(place, page->here);
    add(page, label, "%s%s", lead, where);
}

static void add_code(struct page *page, const struct place *place) {
    if (!place->text)
        return;
    g_autofree char *number = g_strdup_printf("%*d |", page->gutter, place->line);
    paint(page, BLUE, number);
    g_string_append_c(page->text, ' ');
    paint(page, NULL, place->text);
    g_string_append_c(page->text, '\n');
}

/* Adds the user's frames above the launch's own, and counts those of libraries. */
static void add_callers(struct page *page, const struct launch *launch) {
    size_t shown = 0;
    size_t folded = 0;
    bool above = false;
    for (size_t i = 0; i < launch->stack.count; i++) {
        const struct place *frame = launch->stack.items[i];
        if (!above) {
            above = places_are_equal(frame, &launch->place);
        } else if (frame->library || shown == MOST_FRAMES) {
            folded++;
        } else {
            if (folded > 0)
                add(page, "  ", "  ... %zu library frame%s", folded, folded == 1 ? "" : "s");
            add_place(page, "  ", "  called from ", frame);
            shown++;
            folded = 0;
        }
    }
    if (shown == MOST_FRAMES && folded > 0)
        add(page, "  ", "  ... %zu more frame%s", folded, folded == 1 ? "" : "s");
}

static void add_launch(struct page *page, const char *label, const char *lead,
                       const struct launch *launch) {
    add_place(page, label, lead, &launch->place);
    add_code(page, &launch->place);
    if (launch->model && launch->model != page->origin) {
        add_place(page, "  ", "  in the model at ", launch->model);
        add_code(page, launch->model);
    }
    if (launch->through && !(launch->model && places_are_equal(launch->model, launch->through)))
        add_place(page, "  ", "  through ", launch->through);
    add_callers(page, launch);
}

/* A function that calls itself gets one line. */
static void add_device_callers(struct page *page, const struct list *callers) {
    size_t next = 0;
    for (size_t shown = 0; next < callers->count && shown < MOST_FRAMES; shown++) {
        const struct place *caller = callers->items[next];
        size_t first = next++;
        while (next < callers->count && places_are_equal(caller, callers->items[next]))
            next++;
        g_autofree char *where = place_to_text(caller, page->here);
        g_autofree char *times = g_strdup_printf(", %zu times", next - first);
        add(page, " =", "%s %s%s", caller->called ? "called from" : "inlined at", where,
            next - first > 1 ? times : "");
    }
    if (next < callers->count)
        add(page, "  ", "  ... %zu more", callers->count - next);
}

/* The line of a model says more than that of a kernel which the user has never seen. */
static const struct place *origin_of(const struct finding *finding) {
    const struct place *model = finding->launch ? finding->launch->model : NULL;
    bool has_users_kernel = finding->source && (!finding->source->library || !finding->assertion);
    return model && !has_users_kernel && finding->kind != FINDING_CALL ? model : finding->source;
}

/* Adds where the finding points: a line of a kernel or a model, a call, or a line of a log. */
static void add_origin(struct page *page, const struct finding *finding) {
    if (page->origin) {
        add_place(page, "-->", "", page->origin);
        add_code(page, page->origin);
    } else if (finding->kind == FINDING_CALL && finding->launch) {
        add_launch(page, "-->", "", finding->launch);
    } else if (finding->input && finding->line.known) {
        add(page, "-->", "%s:%" PRId64, finding->input, finding->line.value);
    }
    add_device_callers(page, &finding->inlined_from);
}

static void add_kernel_launch(struct page *page, const struct launch *launch) {
    add_launch(page, " =", launch->replay ? "put in a graph at " : "launched at ", launch);
    if (launch->replay)
        add_launch(page, " =", "the graph was launched at ", launch->replay);
}

static void add_surfaced(struct page *page, const struct launch *call) {
    g_autofree char *where = place_to_text(&call->place, page->here);
    int64_t later = call->count.value;
    if (later > 0)
        add(page, " =", "the error surfaced %" PRId64 " launch%s later, at %s", later,
            later == 1 ? "" : "es", where);
    else
        add(page, " =", "the error surfaced at %s", where);
}

/* `member` may be NULL. `numbers` collects those that are no pointers, which share a line. */
static void add_argument(struct page *page, const struct argument *argument,
                         const struct argument *member, GPtrArray *numbers, size_t *shown) {
    const struct argument *value = member ? member : argument;
    if (!value->description || value->brief)
        return;
    g_autofree char *name = argument_to_text(argument, member);
    if (!value->state && value->name && numbers->len < MOST_ARGUMENTS)
        g_ptr_array_add(numbers, g_strdup_printf("`%s` is %s", value->name, value->description));
    else if (value->state && (value->at_fault || (*shown)++ < MOST_ARGUMENTS))
        add(page, " =", "%s is %s", name, value->description);
}

static void add_arguments(struct page *page, const struct list *arguments) {
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    size_t shown = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        const struct argument *argument = arguments->items[i];
        add_argument(page, argument, NULL, numbers, &shown);
        for (size_t j = 0; j < argument->members.count; j++)
            add_argument(page, argument, argument->members.items[j], numbers, &shown);
    }
    g_ptr_array_add(numbers, NULL);
    g_autofree char *line = g_strjoinv("; ", (char **)numbers->pdata);
    if (*line)
        add(page, " =", "%s", line);
}

static void add_candidates(struct page *page, const struct list *candidates) {
    if (candidates->count > 0)
        add(page, " =", "the launches that could be guilty, oldest first:");
    for (size_t i = 0; i < MIN(candidates->count, MOST_CANDIDATES); i++) {
        const struct launch *launch = candidates->items[i];
        g_autofree char *kernel = place_shorten_name(launch->kernel ? launch->kernel : "?");
        g_autofree char *where =
            place_to_text(launch->model ? launch->model : &launch->place, page->here);
        g_autofree char *replay =
            launch->replay ? place_to_text(&launch->replay->place, page->here) : NULL;
        g_autoptr(GString) more = g_string_new(NULL);
        if (replay)
            g_string_append_printf(more, ", in a graph launched at %s", replay);
        if (launch->count.value > 1)
            g_string_append_printf(more, ", %" PRId64 " times", launch->count.value);
        add(page, "  ", "  `%s` at %s%s", kernel, where, more->str);
    }
    if (candidates->count > MOST_CANDIDATES)
        add(page, "  ", "  ... and %zu more", candidates->count - MOST_CANDIDATES);
}

static void add_status(struct page *page, const struct finding *finding) {
    if (finding->message && !finding->line.known)
        add(page, " =", "programs print \"%s\"", finding->message);
    if (finding->twin)
        add(page, " =", "the same as %s", finding->twin);
    if (finding->sticky)
        add(page, " =", "sticky: every later CUDA call fails too, until the process ends");
}

/* Returns how many of the findings that follow say the same of other processes. */
static size_t count_repeats(const report *self, size_t index) {
    const struct finding *finding = report_finding(self, index);
    size_t next = index + 1;
    while (finding->brief && finding->process && next < self->findings.count &&
           strcmp(report_finding(self, next)->summary, finding->summary) == 0)
        next++;
    return next - index - 1;
}

static void add_heading(struct page *page, const struct finding *finding, size_t repeats) {
    static const char *const styles[] = {RED, YELLOW, CYAN};
    paint(page, styles[finding->severity], severity_names[finding->severity]);
    g_string_append(page->text, ": ");
    const char *style = finding->brief ? NULL : BOLD;
    if (finding->kind == FINDING_STATUS && finding->name && finding->library) {
        g_autofree char *code = g_strdup_printf("%s (%s %" PRId64 "): ", finding->name,
                                                finding->library, finding->value.value);
        paint(page, style, code);
    }
    paint(page, style, finding->summary);

    if (finding->brief && finding->line.known)
        g_string_append_printf(page->text, " [line %" PRId64 "]", finding->line.value);
    if (finding->count.value > 1)
        g_string_append_printf(page->text, " [%" PRId64 " times]", finding->count.value);
    if (finding->process && (finding->process->rank.known || finding->brief)) {
        g_autofree char *process = process_to_text(finding->process);
        g_string_append(page->text, " [");
        paint(page, NULL, process);
        g_string_append_printf(page->text, repeats ? " and %zu more]" : "]", repeats);
    }
    if (finding->follows)
        g_string_append(page->text, " [follows from the above]");
    g_string_append_c(page->text, '\n');
}

static int highest_line(const struct launch *launch) {
    int line = 0;
    for (; launch; launch = launch->replay)
        line = MAX(line, MAX(launch->place.line, launch->model ? launch->model->line : 0));
    return line;
}

static int gutter_of(const struct page *page, const struct finding *finding) {
    int line = MAX(highest_line(finding->launch), highest_line(finding->forward));
    return snprintf(NULL, 0, "%2d", MAX(line, page->origin ? page->origin->line : 0));
}

static void add_body(struct page *page, const struct finding *finding) {
    page->origin = origin_of(finding);
    page->gutter = gutter_of(page, finding);
    add_origin(page, finding);
    if (finding->test)
        add(page, " =", "in the test %s", finding->test);
    for (size_t i = 0; i < finding->evidence.count; i++)
        add(page, " =", "%s", (const char *)finding->evidence.items[i]);
    if (finding->follows)
        return; /* its own causes would only mislead */
    if (finding->kind == FINDING_STATUS)
        add_status(page, finding);
    if (finding->launch && finding->kind != FINDING_CALL)
        add_kernel_launch(page, finding->launch);
    if (finding->forward)
        add_launch(page, " =", "the backward pass of what ran at ", finding->forward);
    add_candidates(page, &finding->candidates);
    add_arguments(page, &finding->arguments);
    if (finding->surfaced)
        add_surfaced(page, finding->surfaced);
    add_advice(page, "cause:", &finding->causes);
    add_advice(page, "help:", &finding->fixes);
}

void report_print_text(const report *self, FILE *stream) {
    g_autoptr(GString) text = g_string_new(NULL);
    struct page page = {text, self->here, NULL, terminal_wants_colour(stream)};
    bool after_body = false;
    for (size_t i = 0; i < self->findings.count; i++) {
        const struct finding *finding = self->findings.items[i];
        size_t start = text->len;
        size_t repeats = count_repeats(self, i);
        add_heading(&page, finding, repeats);
        size_t heading_end = text->len;
        if (!finding->brief)
            add_body(&page, finding);

        /* One-line findings stand together; a blank line sets off the longer ones. */
        bool has_body = text->len > heading_end;
        if (i > 0 && (has_body || after_body))
            g_string_insert_c(text, (gssize)start, '\n');
        after_body = has_body;
        i += repeats;
    }
    fwrite(text->str, 1, text->len, stream);
}
