#include "read/log/lexicon.h"

#include <stdint.h>
#include <string.h>

#include "read/log/wording.h"

enum {
    SYMBOLS = 26 + 10,
    LONGEST_GAP = 4,    /* characters between two words of a phrase */
    SHORT_PHRASE = 16,  /* letters; with fewer, punctuation ends a phrase */
    GLUED_PHRASE = 11,  /* letters; with as many, a word of other output may run into its last */
    LONG_PHRASE = 28,   /* letters; with as many, anything may */
    SHORTEST_START = 4, /* words that tell a long message, if the line was cut or wrapped there */
};

/* A trie. Node 0 is the root, so 0 also means no child. */
struct trie_node {
    uint32_t children[SYMBOLS];
    bool ends_word; /* of some phrase */
    struct phrase *phrase;
};

struct lexicon {
    GArray *nodes;
};

static struct trie_node *node_at(const struct lexicon *self, uint32_t index) {
    return &g_array_index(self->nodes, struct trie_node, index);
}

static int symbol_of(char character) {
    return character <= '9' ? 26 + character - '0' : (character | 0x20) - 'a';
}

static struct trie_node *add_nodes(struct lexicon *self, const char *text, size_t size) {
    uint32_t index = 0;
    for (size_t i = 0; i < size; i++) {
        if (!g_ascii_isalnum(text[i]))
            continue;
        int symbol = symbol_of(text[i]);
        if (!node_at(self, index)->children[symbol]) {
            node_at(self, index)->children[symbol] = self->nodes->len;
            g_array_set_size(self->nodes, self->nodes->len + 1);
        }
        index = node_at(self, index)->children[symbol];
    }
    return node_at(self, index);
}

static struct phrase *add_phrase(struct lexicon *self, const char *text, size_t size) {
    for (size_t start = 0, length; start < size; start += length + 1) {
        length = MIN(strcspn(text + start, " -./"), size - start);
        add_nodes(self, text + start, length)->ends_word = true;
    }
    struct trie_node *node = add_nodes(self, text, size);
    if (!node->phrase)
        node->phrase = g_new0(struct phrase, 1);
    return node->phrase;
}

static void add_meaning(struct lexicon *self, const char *text, size_t size, enum meaning_kind kind,
                        const cure_status *status) {
    struct meaning **tail = &add_phrase(self, text, size)->meanings;
    while (*tail)
        tail = &(*tail)->next;
    *tail = g_new(struct meaning, 1);
    **tail = (struct meaning){kind, status, text, NULL};
}

static void add_name(struct lexicon *self, const char *name, const cure_status *status) {
    add_meaning(self, name, strlen(name), MEANING_NAME, status);
    const char *stem = wording_stem(name);
    if (!stem)
        return;
    add_meaning(self, stem, strlen(stem), MEANING_STEM, status);
    for (const struct paraphrase *p = paraphrases; p->text; p++) {
        if (g_str_equal(p->stem, stem))
            add_meaning(self, p->text, strlen(p->text), MEANING_STEM, status);
    }
}

static void add_message(struct lexicon *self, const char *message, const cure_status *status) {
    enum meaning_kind kind =
        wording_is_distinctive(status, message) ? MEANING_DISTINCTIVE : MEANING_MESSAGE;
    add_meaning(self, message, strlen(message), kind, status);

    size_t words = 0;
    for (const char *space = message; (space = strchr(space + 1, ' '));) {
        if (++words >= SHORTEST_START)
            add_meaning(self, message, (size_t)(space - message), MEANING_STEM, status);
    }
}

static void add_status(struct lexicon *self, const cure_status *status) {
    add_name(self, status->name, status);
    for (const char *const *alias = status->aliases; *alias; alias++)
        add_name(self, *alias, status);
    if (status->message && status->library != CURE_XID)
        add_message(self, status->message, status);
    for (const char *const *message = status->old_messages; *message; message++)
        add_message(self, *message, status);
}

static void add_term(struct lexicon *self, const struct term *term) {
    for (const char *p = term->phrases; *p; p += strspn(p, " ")) {
        size_t size = strcspn(p, " ");
        struct phrase *phrase = add_phrase(self, p, size);
        g_assert(!phrase->term);
        phrase->term = term;
        p += size;
    }
}

static void add_rule(struct lexicon *self, const struct log_rule *rule) {
    FOR_EACH_MESSAGE(message, rule) {
        const char *text = message->phrase;
        struct rule_link **tail = &add_phrase(self, text, strlen(text))->rules;
        while (*tail)
            tail = &(*tail)->next;
        *tail = g_new(struct rule_link, 1);
        **tail = (struct rule_link){rule, message, NULL};
    }
}

static void *build(G_GNUC_UNUSED void *unused) {
    struct lexicon *self = g_new(struct lexicon, 1);
    self->nodes = g_array_new(false, true, sizeof(struct trie_node));
    g_array_set_size(self->nodes, 1);

    for (cure_library library = 0; library < CURE_LIBRARY_COUNT; library++) {
        const cure_status *status;
        for (size_t i = 0; (status = cure_status_at(library, i)); i++)
            add_status(self, status);
    }
    for (const struct status_wording *w = wordings; w->text; w++)
        add_meaning(self, w->text, strlen(w->text), w->kind, cure_status_find_name(w->name));
    for (const struct term *term = vocabulary; term->phrases; term++)
        add_term(self, term);
    FOR_EACH_RULE(rule) {
        add_rule(self, rule);
    }
    return self;
}

const struct lexicon *lexicon_get(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, build, NULL);
}

bool lexicon_has_word(const struct lexicon *self, const char *start, const char *end) {
    uint32_t index = 0;
    for (const char *p = start; p < end; p++) {
        if (g_ascii_isalnum(*p) && !(index = node_at(self, index)->children[symbol_of(*p)]))
            return false;
    }
    return index != 0 && node_at(self, index)->ends_word;
}

static bool joins(const char *p) {
    switch (*p) {
    case ' ':
    case '_':
    case '-':
    case '/':
    case '\'':
    case '(':
    case ')':
    case '\r':
    case '\n':
        return true;
    case '.':
        return g_ascii_isalpha(p[1]);
    default:
        return *p & 0x80; /* a typographic dash, apostrophe or space */
    }
}

/* Returns where the phrase may go on after `p`, or NULL. */
static const char *cross_gap(const char *p, const char *end, size_t letters) {
    for (const char *limit = MIN(end, p + LONGEST_GAP + 1); p < limit; p++) {
        if (g_ascii_isalnum(*p))
            return p;
        if (letters < SHORT_PHRASE && !joins(p))
            break;
    }
    return NULL;
}

/* Other output may run into the last word of a message. A letter or two more are a plural, and
 * "assertions" is a word of its own. */
static bool may_run_into(const char *start, const char *p, const char *end, size_t letters) {
    if (letters >= LONG_PHRASE)
        return true;
    return letters >= GLUED_PHRASE && end - p >= 3 && g_ascii_isalpha(p[1]) &&
           g_ascii_isalpha(p[2]) && memchr(start, ' ', (size_t)(p - start)) &&
           memcmp(p, "ion", 3) != 0;
}

size_t lexicon_match(const struct lexicon *self, const char *start, const char *end,
                     struct match matches[LEXICON_MOST_MATCHES]) {
    const struct trie_node *node = node_at(self, 0);
    size_t count = 0, letters = 0;
    for (const char *p = start; p; p = cross_gap(p, end, letters)) {
        uint32_t child = node->children[symbol_of(*p++)];
        if (!child)
            break;
        node = node_at(self, child);
        letters++;
        if (node->phrase &&
            (p == end || lexicon_is_word_edge(p) || may_run_into(start, p, end, letters))) {
            count = MIN(count + 1, LEXICON_MOST_MATCHES);
            matches[count - 1] = (struct match){node->phrase, start, p};
        }
    }
    return count;
}
