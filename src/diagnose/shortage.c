#include "diagnose/shortage.h"

#include "diagnose/words.h"

/* Less than this part of the memory is not what the user should go after. */
enum { NOTABLE_PART = 10 };

/* A context and its kernels take up to this much, which no allocation shows. */
#define CONTEXT_BYTES ((int64_t)1 << 30)

static struct number first_known(struct number a, struct number b) {
    return a.known ? a : b;
}

/* What the process could have had at most. A limit is below what the request would have led to. */
static struct number room_of(const struct shortage *shortage) {
    struct number room = first_known(shortage->limit, shortage->total);
    if (!shortage->has_limit || shortage->limit.known || !shortage->reserved.known)
        return room;
    int64_t refused = shortage->reserved.value + (int64_t)MIN(shortage->requested, INT64_MAX / 2);
    return room.known && room.value < refused ? room : known(refused);
}

static struct number held_of(const struct shortage *shortage) {
    return first_known(shortage->held, first_known(shortage->reserved, shortage->allocated));
}

static bool exceeds(uint64_t requested, struct number amount) {
    return amount.known && requested > (uint64_t)MAX(amount.value, 0);
}

/* Tells whether the GPU had the memory, and only the process's own limit refused it. */
static bool is_limited(const struct shortage *shortage) {
    return (shortage->limit.known || shortage->has_limit) && shortage->free.known &&
           !exceeds(shortage->requested, shortage->free);
}

static const char *room_in_words(report *findings, const struct shortage *shortage) {
    if (shortage->has_limit && !shortage->limit.known &&
        (!shortage->total.known || room_of(shortage).value < shortage->total.value))
        return "the share of the GPU that the process is limited to";
    return shortage->limit.known ? report_string(findings, "the %s that the process is limited to",
                                                 words_size(findings, shortage->limit.value))
                                 : report_string(findings, "the GPU's %s",
                                                 words_size(findings, shortage->total.value));
}

static struct explanation too_large(report *findings, const struct shortage *shortage,
                                    const char *compared) {
    return (struct explanation){
        report_string(findings, "one request, for %s, is %s %s",
                      words_size(findings, shortage->requested), compared,
                      room_in_words(findings, shortage)),
        CAUSE_REQUEST_TOO_LARGE,
        "check the shapes that make this one size, such as a broadcast or a sequence's length "
        "squared, and work on it in parts"};
}

static struct explanation larger_than_all(report *findings, const struct shortage *shortage) {
    return exceeds(shortage->requested, room_of(shortage))
               ? too_large(findings, shortage, "more than")
               : (struct explanation){0};
}

static struct explanation held_by_others(report *findings, const struct shortage *shortage) {
    struct number held = held_of(shortage);
    if (!shortage->total.known || !shortage->free.known || !held.known || is_limited(shortage) ||
        shortage->has_limit)
        return (struct explanation){0};
    int64_t total = shortage->total.value, others = total - shortage->free.value - held.value;
    if (others - CONTEXT_BYTES < total / NOTABLE_PART ||
        exceeds(shortage->requested, known(total - held.value)))
        return (struct explanation){0};
    return (struct explanation){
        report_string(findings, "other %s hold %s of the GPU's %s, so a request for %s failed",
                      shortage->held.known ? "processes" : "processes or libraries",
                      words_size(findings, others), words_size(findings, total),
                      words_size(findings, shortage->requested)),
        CAUSE_HELD_BY_OTHERS,
        "see with nvidia-smi what else uses this GPU, and end it or choose another GPU"};
}

static struct explanation fragmented(report *findings, const struct shortage *shortage) {
    struct number room = room_of(shortage);
    if (!shortage->reserved.known || !shortage->allocated.known || !room.known)
        return (struct explanation){0};
    int64_t unused = shortage->reserved.value - shortage->allocated.value;
    int64_t unreserved = shortage->has_limit    ? 0
                         : is_limited(shortage) ? room.value - shortage->reserved.value
                                                : shortage->free.value;
    if (unused + unreserved < room.value / NOTABLE_PART || unused < unreserved / NOTABLE_PART ||
        exceeds(shortage->requested, known(unused + unreserved)))
        return (struct explanation){0};
    return (struct explanation){
        report_string(findings,
                      "memory is fragmented: %s are reserved and unused, but no piece has the %s "
                      "asked for",
                      words_size(findings, unused), words_size(findings, shortage->requested)),
        CAUSE_FRAGMENTATION,
        shortage->is_pytorch ? "set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True"
                             : "allocate what lives longest first, and keep sizes the same from "
                               "step to step"};
}

static struct explanation larger_than_half(report *findings, const struct shortage *shortage) {
    struct number room = room_of(shortage);
    return room.known && exceeds(shortage->requested, known(room.value / 2))
               ? too_large(findings, shortage, "more than half of")
               : (struct explanation){0};
}

static struct explanation limited(report *findings, const struct shortage *shortage) {
    if (!is_limited(shortage))
        return (struct explanation){0};
    return (struct explanation){
        report_string(findings, "a request for %s would pass %s, though the GPU has %s free",
                      words_size(findings, shortage->requested), room_in_words(findings, shortage),
                      words_size(findings, shortage->free.value)),
        CAUSE_MEMORY_LIMIT,
        shortage->is_pytorch
            ? "raise the fraction given to torch.cuda.set_per_process_memory_fraction(), or use a "
              "smaller batch"
        : shortage->is_xla ? "raise XLA_PYTHON_CLIENT_MEM_FRACTION, which is 0.75 by default, or "
                             "use a smaller batch"
                           : "raise the limit, or use a smaller batch"};
}

static struct explanation full(report *findings, const struct shortage *shortage) {
    struct number held = held_of(shortage);
    if (!held.known || !shortage->total.known || !exceeds(shortage->requested, shortage->free))
        return (struct explanation){0};
    return (struct explanation){
        report_string(findings, "the process itself holds %s %s %s, and asked for %s more",
                      words_size(findings, held.value),
                      /* Windows moves what does not fit to the host's memory. */
                      held.value > shortage->total.value ? "on a GPU of only" : "of the GPU's",
                      words_size(findings, shortage->total.value),
                      words_size(findings, shortage->requested)),
        CAUSE_MEMORY_FULL, "free what is no longer needed, or work in smaller batches"};
}

struct explanation shortage_explain(report *findings, const struct shortage *shortage) {
    static struct explanation (*const reasons[])(report *, const struct shortage *) = {
        larger_than_all, held_by_others, fragmented, larger_than_half, limited, full};
    struct explanation found = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(reasons) && !found.summary; i++)
        found = reasons[i](findings, shortage);
    return found;
}
