/* Fills in the template of a language. */
#include "export/source.h"

#include <string.h>

#include "export/table.h"

struct source_writer {
    FILE *out;
    const struct language *language;
    GPtrArray *tables;
    GHashTable *variables;
};

/* Takes the value over. */
static void set(struct source_writer *writer, const char *variable, char *value) {
    g_hash_table_insert(writer->variables, (void *)variable, value);
}

/* Turns "cublas_status" into "cublasStatus". */
static char *camel_case(const char *snake_case) {
    g_auto(GStrv) words = g_strsplit(snake_case, "_", -1);
    for (char **word = words + 1; *word; word++)
        **word = g_ascii_toupper(**word);
    return g_strjoinv("", words);
}

static char *capitalise(char *text) {
    *text = g_ascii_toupper(*text);
    return text;
}

static void enter_file(struct source_writer *writer, const char *package) {
    const struct constant_table *first = writer->tables->pdata[0];
    const char *module = writer->tables->len == 1 ? first->type : "cuda_status";
    set(writer, "version", g_strdup(cure_version()));
    set(writer, "package", g_strdup(package ? package : writer->language->default_package));
    set(writer, "module", g_strdup(module));
    set(writer, "Module", capitalise(camel_case(module)));
    set(writer, "MODULE", g_ascii_strup(module, -1));
}

static void enter_table(struct source_writer *writer, const struct constant_table *table) {
    set(writer, "title", g_strdup(table->title));
    set(writer, "type", g_strdup(table->type));
    set(writer, "Type", capitalise(camel_case(table->type)));
    set(writer, "typeInCamelCase", camel_case(table->type));
}

static char *identifier_of(const struct source_writer *writer, const struct constant_table *table,
                           const struct constant *constant) {
    bool alone = writer->language->scoped || writer->tables->len == 1;
    char *identifier = g_strconcat(constant->name, alone ? "" : table->suffix, NULL);
    size_t longest = writer->language->longest_identifier;
    if (longest && strlen(identifier) > longest)
        identifier[longest] = '\0';
    return identifier;
}

static void enter_constant(struct source_writer *writer, const struct constant_table *table,
                           const struct constant *constant) {
    set(writer, "identifier", identifier_of(writer, table, constant));
    set(writer, "Identifier", capitalise(identifier_of(writer, table, constant)));
    set(writer, "name", g_strdup(constant->name));
    set(writer, "value", g_strdup_printf("%d", constant->value));
    set(writer, "meaning", g_strdup(constant->meaning));
}

static void write_text(const struct source_writer *writer, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "@", -1);
    g_autoptr(GString) filled = g_string_new(NULL);
    for (size_t i = 0; pieces[i]; i++) {
        const char *piece = i % 2 ? g_hash_table_lookup(writer->variables, pieces[i]) : pieces[i];
        if (!piece)
            return;
        g_string_append(filled, piece);
    }
    fputs(filled->str, writer->out);
}

static void write_part(const struct source_writer *writer, const struct part *part) {
    for (size_t i = 0; i < G_N_ELEMENTS(part->texts) && part->texts[i]; i++)
        write_text(writer, part->texts[i]);
}

static void write_constants(struct source_writer *writer, const struct constant_table *table,
                            const struct part *part) {
    for (unsigned i = 0; i < table->constants->len; i++) {
        const struct constant *constant = &g_array_index(table->constants, struct constant, i);
        if (constant->alias && part->repeat == EACH_VALUE)
            continue;
        enter_constant(writer, table, constant);
        write_part(writer, part);
    }
}

/* Writes a run of parts for each table, and returns the part after the run. */
static const struct part *write_tables(struct source_writer *writer, const struct part *first) {
    const struct part *part = first;
    for (unsigned i = 0; i < writer->tables->len; i++) {
        const struct constant_table *table = writer->tables->pdata[i];
        enter_table(writer, table);
        for (part = first; part->repeat != ONCE && part->repeat != END; part++) {
            if (part->repeat == EACH_TABLE)
                write_part(writer, part);
            else
                write_constants(writer, table, part);
        }
    }
    return part;
}

void export_source(FILE *out, const struct export_selection *selection,
                   const struct language *language, const char *package) {
    g_autoptr(GPtrArray) tables = export_tables(selection);
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct source_writer writer = {out, language, tables, variables};

    enter_file(&writer, package);
    for (const struct part *part = language->parts; part->repeat != END;) {
        if (part->repeat == ONCE)
            write_part(&writer, part++);
        else
            part = write_tables(&writer, part);
    }
}
