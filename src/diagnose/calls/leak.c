/* The layers of one model make tensors from the same stacks again and again, just as the steps of a
 * loop do. So each tensor is put down to its site: the line that called the outermost module, or
 * else the user's line that made it. A site's pass ends when another site makes a tensor, or when
 * it makes the same one again outside any module. */
#include "diagnose/calls/leak.h"

#include <string.h>

#include "diagnose/words.h"
#include "read/source.h"

/* A leak has kept tensors from this many passes, and holds at least this part of all of them. */
enum { FEWEST_PASSES = 4, LEAST_PART = 3 };

struct site {
    const struct record_frame *frame;
    uint64_t bytes;                 /* of its live tensors */
    uint64_t pass;                  /* the current one */
    uint64_t last_kept;             /* the last pass that has a live tensor */
    uint64_t passes_kept;           /* how many have */
    uint64_t first_made, last_made; /* of those tensors, on the tensor clock */
    bool calls_module;
};

/* What is known of one stack. */
struct tensor_source {
    struct site *site; /* or NULL */
    bool in_module;
    uint64_t last_pass; /* of the site, in which it made a tensor */
};

struct leak_search {
    report *findings;
    const record *facts;
    GHashTable *sites, *sources; /* by place, and by stack */
    struct site *current, *largest;
};

static bool is_module_call(const struct record_frame *frame) {
    return frame->file && g_str_has_suffix(frame->file, "/torch/nn/modules/module.py") &&
           frame->function && g_str_has_suffix(frame->function, "_call_impl");
}

/* Returns the frame of a stack's site, or NULL. What a constructor or a library makes by itself,
 * such as weights, is meant to stay. */
static const struct record_frame *find_site(const GArray *stack, bool *in_module) {
    const struct record_frame *frames = (const struct record_frame *)stack->data, *site = NULL;
    for (guint i = 0; i < stack->len; i++) {
        if (g_strcmp0(frames[i].function, "__init__") == 0 || frames[i].waiting)
            return NULL;
        if (i > 0 && is_module_call(&frames[i - 1]))
            site = &frames[i];
    }
    *in_module = site != NULL;
    if (!site && stack->len > 0 && frames[0].file && !source_is_installed(frames[0].file))
        site = &frames[0];
    return site && site->file ? site : NULL;
}

static struct tensor_source *source_of(struct leak_search *search, record_stack_id stack) {
    struct tensor_source *source = g_hash_table_lookup(search->sources, GUINT_TO_POINTER(stack));
    if (source)
        return source;
    source = report_alloc(search->findings, sizeof *source);
    g_hash_table_insert(search->sources, GUINT_TO_POINTER(stack), source);
    const struct record_frame *frame =
        find_site(record_stack(search->facts, stack), &source->in_module);
    if (!frame)
        return source;
    const char *place = report_string(search->findings, "%s:%d", frame->file, frame->line);
    source->site = g_hash_table_lookup(search->sites, place);
    if (!source->site) {
        source->site = report_alloc(search->findings, sizeof *source->site);
        source->site->frame = frame;
        g_hash_table_insert(search->sites, (void *)place, source->site);
    }
    source->site->calls_module |= source->in_module;
    return source;
}

static void count(struct leak_search *search, const struct record_tensor *tensor, bool lives) {
    struct tensor_source *source = source_of(search, tensor->made_at);
    struct site *site = source->site;
    if (!site)
        return;
    /* An operation makes tensors for its own use too, so only those that stay mark a pass. */
    if (site != search->current || (lives && !source->in_module && source->last_pass == site->pass))
        site->pass++;
    search->current = site;
    if (!lives)
        return;
    source->last_pass = site->pass;
    site->bytes += tensor->size;
    site->first_made = site->first_made ? site->first_made : tensor->made;
    site->last_made = tensor->made;
    site->passes_kept += site->last_kept != site->pass;
    site->last_kept = site->pass;
    bool is_leak = site->passes_kept >= FEWEST_PASSES;
    if (is_leak && (!search->largest || site->bytes > search->largest->bytes))
        search->largest = site;
}

static struct explanation describe(report *findings, const struct site *site) {
    const struct record_frame *frame = site->frame;
    struct place place = {frame->file, frame->line, frame->function};
    return (struct explanation){
        report_string(findings, "a leak makes the tensors from %s grow with every step, to %s",
                      words_place(findings, &place), words_size(findings, site->bytes)),
        CAUSE_LEAK,
        site->calls_module
            ? "a smaller batch would only delay this. A result that is kept holds its whole graph: "
              "keep .item() or .detach() of it, and evaluate under torch.no_grad()"
            : "a smaller batch would only delay this. Find the list or sum that keeps these "
              "tensors, and keep .item() or .cpu() of them"};
}

struct explanation leak_explain(report *findings, const record *facts) {
    const struct record_shortage *shortage = facts->shortage;
    g_autoptr(GHashTable) sites = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    struct leak_search search = {findings, facts, sites, sources};
    for (guint i = 0; i < facts->tensors->len; i++) {
        const struct record_tensor *tensor =
            &g_array_index(facts->tensors, struct record_tensor, i);
        if (tensor->made <= shortage->tensor_clock && tensor->device == shortage->device)
            count(&search, tensor, record_tensor_lives(tensor, shortage->tensor_clock));
    }
    /* It must have gone on to the end, or at least to the step before. */
    const struct site *site = search.largest;
    bool is_leak = site && site->bytes >= shortage->allocated / LEAST_PART &&

                   shortage->tensor_clock - site->last_made <=
                       2 * (site->last_made - site->first_made) / site->passes_kept;
    return is_leak ? describe(findings, site) : (struct explanation){0};
}
