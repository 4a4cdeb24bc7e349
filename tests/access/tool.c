/* Prints as JSON what the readers find, one line for each dump, instruction or request.
 *
 *     access-tool dump FILE...
 *     access-tool decode SM FILE    a file of bare instructions
 *     access-tool follow FILE       a list of the requests of follow.h */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "access/follow.h"
#include "access/show.h"

static void print_line(json_t *facts) {
    json_dumpf(facts, stdout, JSON_COMPACT | JSON_ENCODE_ANY);
    putchar('\n');
    json_decref(facts);
}

static bool print_dumps(char **paths, GError **error) {
    for (; *paths; paths++) {
        g_autoptr(dump) facts = dump_open(*paths, error);
        if (!facts)
            return false;
        print_line(show_dump(facts));
    }
    return true;
}

static bool print_instructions(unsigned sm, const char *path, GError **error) {
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return false;
    for (size_t at = 0; at + INSTRUCTION_SIZE <= size; at += INSTRUCTION_SIZE) {
        struct instruction decoded = instruction_decode(bytes + at, sm);
        print_line(show_instruction(&decoded));
    }
    return true;
}

static bool print_followed(const char *path) {
    json_t *requests = json_load_file(path, 0, NULL);
    for (size_t i = 0; i < json_array_size(requests); i++)
        print_line(follow_request(json_array_get(requests, i)));
    bool valid = json_is_array(requests);
    json_decref(requests);
    return valid;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    bool done = false;
    if (argc >= 3 && strcmp(argv[1], "dump") == 0)
        done = print_dumps(argv + 2, &error);
    else if (argc == 4 && strcmp(argv[1], "decode") == 0)
        done = print_instructions(strtoul(argv[2], NULL, 10), argv[3], &error);
    else if (argc == 3 && strcmp(argv[1], "follow") == 0)
        done = print_followed(argv[2]);
    if (!done)
        fprintf(stderr, "access-tool: %s\n", error ? error->message : "wrong arguments");
    return !done;
}
