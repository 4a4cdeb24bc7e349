#include "diagnose/assertions.h"

#include <string.h>

#include "diagnose/words.h"

/* Stands for the bound, in the words of a row. */
#define BOUND "{bound}"

/* How torch.compile words its checks. The bound is a number, or the name of an argument. */
#define GENERATED "^index out of bounds: .* < (\\w+)$"

struct assertion_words {
    const char *summary, *fix;
};

/* The first row that fits is taken. `text` and `function` are regular expressions. */
struct known_assertion {
    const char *text;
    const char *function;  /* or NULL for any */
    const char *operation; /* or NULL for any */
    const char *cause;
    struct assertion_words plain, with_bound;
};

#define SELECTS "srcIndex < srcSelectDimSize|ind < ind_dim_size|idx_dim < index_size"
#define NEW_TOKENS "after adding tokens, call resize_token_embeddings()"
#define NO_LABEL "replace a label such as -100 first"
#define FIND_NAN                                                                                   \
    "find where the NaN or infinity first appears: float16 overflows at 65,504, unlike "           \
    "bfloat16, and a learning rate that is too high ruins the weights"

/* clang-format off */
static const struct known_assertion known_assertions[] = {
    {SELECTS "|" GENERATED, NULL, "embedding", CAUSE_INDEX_OUT_OF_RANGE,
     {"an id is outside an embedding table",
      "every id must be at least 0 and below the table's num_embeddings; " NEW_TOKENS},
     {"an id is outside an embedding table of " BOUND " rows",
      "every id must be at least 0 and below " BOUND "; " NEW_TOKENS ", and if the ids are "
      "positions, shorten the input"}},
    {"< numRows|< num_rows|Invalid input index in EmbeddingBag", "EmbeddingBag", NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an id is outside the table of an EmbeddingBag",
      "every id must be at least 0 and below the table's num_embeddings"}},
    {"srcIndex < srcSelectDimSize|ind < ind_dim_size", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index is outside the table that an embedding, index_select() or indexing reads",
      "compare the smallest and the largest index with the number of rows; " NEW_TOKENS
      ", and if the indices are positions, shorten the input"},
     {"an index is outside a dimension of size " BOUND,
      "every index must be below " BOUND}},
    {"idx_dim < index_size|indexValue < (src|tensor)\\.sizes\\[dim\\]", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index is outside the dimension that gather(), scatter() or one_hot() works along",
      "every index must be at least 0 and below the size of that dimension, so " NO_LABEL},
     {"an index is outside the dimension of size " BOUND " that gather(), scatter() or one_hot() "
      "works along",
      "every index must be at least 0 and below " BOUND ", so " NO_LABEL}},
    {"index < sizes\\[i\\]", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index in `tensor[indices]` is outside its dimension",
      "compare the smallest and the largest index with the tensor's shape"},
     {"an index in `tensor[indices]` is outside a dimension of size " BOUND,
      "every index must be at least -" BOUND " and below " BOUND}},
    {"dstIndex < dstAddDimSize|idx < self_dim_size|idx < numel|index < dst_dim_size", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index is outside the tensor that index_add(), index_copy(), index_fill(), put() or "
      "take() works on",
      "compare the smallest and the largest index with the tensor's shape; for a static cache, "
      "the sequence may have outgrown it"},
     {"an index is outside a dimension of size " BOUND,
      "every index must be at least 0 and below " BOUND}},
    {GENERATED, NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index in code from torch.compile is outside its dimension",
      "compare the smallest and the largest index with the tensor's shape"},
     {"an index is outside a dimension of size " BOUND,
      "every index must be at least 0 and below " BOUND}},
    {"(\\bt|cur_target) < n_classes|cur_target < input\\.size\\(1\\)", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"a label is outside the classes that the loss was given",
      "labels count from 0, so each must be below the number of outputs, or be ignore_index "
      "(-100)"},
     {"a label is outside the " BOUND " classes that the loss was given",
      "labels count from 0, so each must be below " BOUND ", or be ignore_index (-100); if there "
      "are more classes, give the model more outputs"}},
    {"target_idx < dim|target index is out of bounds", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"a label is outside the classes that the margin loss was given",
      "labels count from 0, so each must be below the number of outputs"}},
    {"input_val >= zero|\\*?input >= 0\\. && \\*?input <= 1\\.", NULL, NULL, NULL,
     {"binary cross-entropy was given a probability that is NaN or outside 0 to 1",
      "give raw outputs to BCEWithLogitsLoss; if they do pass through a sigmoid, find where the "
      "NaN first appears"}},
    {"target_val >= zero", NULL, NULL, CAUSE_VALUE_OUT_OF_RANGE,
     {"binary cross-entropy was given a target outside 0 to 1",
      "scale the targets: a mask of 0 and 255, or labels of -1 and 1, must become 0 and 1"}},
    {"probability tensor contains|!at::_is(nan|inf)\\(val\\)", NULL, NULL, CAUSE_NOT_FINITE,
     {"the probabilities to sample from hold a NaN, an infinity or a negative number", FIND_NAN}},
    {"cumdist\\[size - 1\\] >|sum > accZero|val >= zero|invalid multinomial distribution", NULL, NULL, NULL,
     {"the probabilities to sample from hold a NaN or a negative number, or are all 0",
      "check that each row has a value above 0, and that no mask covers a whole row; or "
      FIND_NAN}},
    {"0 <= p\\w* && p\\w* <= 1", NULL, NULL, NULL,
     {"bernoulli() was given a probability that is NaN or outside 0 to 1",
      "check the smallest and the largest probability, and torch.isnan()"}},
    {"totalElements <= srcSize", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"the mask of masked_scatter() selects more elements than the source has",
      "compare mask.sum() with source.numel(); in a multimodal model, the prompt has more image "
      "tokens than the image has features"}},
    {"repeat >= 0", NULL, NULL, CAUSE_VALUE_OUT_OF_RANGE,
     {"repeat_interleave() was given a negative count", "every count must be at least 0"}},
    {"^input\\[0\\] != 0$", NULL, NULL, NULL,
     {"a check that PyTorch makes on the GPU failed, as when multinomial() is given a NaN",
      "if the program samples, " FIND_NAN}},
    {"(?i)ind(ex|ices)\\b.*\\bout of (bounds|range)", NULL, NULL, CAUSE_INDEX_OUT_OF_RANGE,
     {"an index is outside the dimension that it selects from",
      "compare the smallest and the largest index with the tensor's shape"}},
};

/* Where each kernel has its bound. A release that adds or drops an argument fits no row. */
static const struct {
    const char *kernel, *text;
    size_t count;
    int index;
} bound_arguments[] = {
    {"vectorized_gather_kernel",               "< ind_dim_size",     9,  5},
    {"indexSelectSmallIndex",                  "< srcSelectDimSize", 7,  6},
    {"indexSelectLargeIndex",                  "< srcSelectDimSize", 8,  7},
    {"indexFuncSmallIndex",                    "< dstAddDimSize",    10, 6},
    {"indexFuncLargeIndex",                    "< dstAddDimSize",    11, 7},
    {"nll_loss_forward_no_reduce_cuda_kernel", "< n_classes",        7,  5},
    {"nll_loss_forward_reduce_cuda_kernel_1d", "< n_classes",        8,  6},
    {"nll_loss_forward_reduce_cuda_kernel_2d", "< n_classes",        10, 8},
    {"nll_loss2d_forward_kernel",              "< n_classes",        9,  5},
};

/* The same for kernels whose last argument is a lambda, which holds the bound. The offsets are those
 * that the code of PyTorch 2.1, 2.6, 2.11 and 2.16 reads. A lambda of another size fits no row. */
static const struct captured_bound {
    const char *kernel, *text;
    uint32_t size, offset;
    uint32_t count_offset; /* of the number of bounds, where several lie in a row; or 0 */
} captured_bounds[] = {
    {"_cuda_scatter_gather_internal_kernel", "< index_size",    664,  616},
    {"_cuda_scatter_fill_internal_kernel",   "< index_size",    560,  512},
    {"index_copy_kernel_impl",               "< self_dim_size", 648,  632},
    {"gpu_index_kernel",                     "< sizes[i]",      1240, 832, 624},
};

static const struct {
    const char *text, *kernel;
} in_lambdas[] = {
    {"idx_dim < index_size", "_scatter_gather_elementwise_kernel"},
    {"index < sizes[i]",     "index_elementwise_kernel"},
    {"idx < self_dim_size",  "index_elementwise_kernel"},
    {"input_val >= zero",    "binary_cross_entropy"},
    {"target_val >= zero",   "binary_cross_entropy"},
};
/* clang-format on */

static bool matches(const char *pattern, const char *text) {
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static const struct known_assertion *find(const struct failed_assertion *failed) {
    for (size_t i = 0; i < G_N_ELEMENTS(known_assertions); i++) {
        const struct known_assertion *row = &known_assertions[i];
        if (matches(row->text, failed->text) &&
            (!row->function || matches(row->function, failed->function)) &&
            (!row->operation || g_strcmp0(row->operation, failed->operation) == 0))
            return row;
    }
    return NULL;
}

const char *assertions_bound_name(report *findings, const char *text) {
    g_autoptr(GRegex) generated = g_regex_new(GENERATED, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(generated, text, 0, &match)
               ? arena_adopt(findings->memory, g_match_info_fetch(match, 1))
               : NULL;
}

static struct number bound_of(report *findings, const struct failed_assertion *failed) {
    const char *name = assertions_bound_name(findings, failed->text);
    gint64 value;
    return name && g_ascii_string_to_signed(name, 10, 0, INT64_MAX, &value, NULL) ? known(value)
                                                                                  : failed->bound;
}

static const char *with_bound(report *findings, const char *words, int64_t bound) {
    GString *text = g_string_new(words);
    g_string_replace(text, BOUND, words_count(findings, bound), 0);
    return arena_adopt(findings->memory, g_string_free(text, false));
}

struct explanation assertions_explain(report *findings, const struct failed_assertion *failed) {
    const struct known_assertion *row = find(failed);
    if (!row)
        return (struct explanation){0};
    struct number bound = bound_of(findings, failed);
    if (!bound.known || !row->with_bound.summary)
        return (struct explanation){row->plain.summary, row->cause, row->plain.fix};
    return (struct explanation){with_bound(findings, row->with_bound.summary, bound.value),
                                row->cause, with_bound(findings, row->with_bound.fix, bound.value)};
}

const char *assertions_kernel(const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(in_lambdas); i++)
        if (strstr(text, in_lambdas[i].text))
            return in_lambdas[i].kernel;
    return NULL;
}

int assertions_bound_argument(const char *text, const char *kernel, size_t count) {
    for (size_t i = 0; i < G_N_ELEMENTS(bound_arguments) && kernel; i++)
        if (count == bound_arguments[i].count && strstr(kernel, bound_arguments[i].kernel) &&
            strstr(text, bound_arguments[i].text))
            return bound_arguments[i].index;
    return -1;
}

static int64_t word_at(const uint8_t *bytes) {
    int64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The text does not tell which of several bounds was passed, so they must be equal. */
static struct number read_captured(const struct captured_bound *row, const uint8_t *lambda) {
    int64_t bound = word_at(lambda + row->offset);
    uint64_t count = row->count_offset ? (uint64_t)word_at(lambda + row->count_offset) : 1;
    bool is_sure = count > 0 && count <= (row->size - row->offset) / sizeof bound && bound >= 0;
    for (uint64_t i = 1; is_sure && i < count; i++)
        is_sure = word_at(lambda + row->offset + i * sizeof bound) == bound;
    return is_sure ? known(bound) : (struct number){0};
}

struct number assertions_captured_bound(const char *text, const char *kernel, const uint8_t *lambda,
                                        size_t size) {
    for (size_t i = 0; i < G_N_ELEMENTS(captured_bounds) && kernel && lambda; i++) {
        const struct captured_bound *row = &captured_bounds[i];
        if (size == row->size && strstr(kernel, row->kernel) && strstr(text, row->text))
            return read_captured(row, lambda);
    }
    return (struct number){0};
}
