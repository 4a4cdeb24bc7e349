#include "recorder/core/maps.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse(char *line, struct mapping *mapping) {
    char readable;
    int name = 0;
    line[strcspn(line, "\n")] = '\0';
    if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %c%*s %" SCNx64 " %*s %" SCNu64 " %n",
               &mapping->start, &mapping->end, &readable, &mapping->offset, &mapping->inode,
               &name) != 5)
        return false;
    mapping->readable = readable == 'r';
    mapping->name = line + name;
    return true;
}

void maps_search(bool (*visit)(const struct mapping *mapping, void *data), void *data) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    char *line = NULL;
    size_t size = 0;
    struct mapping mapping;
    while (getline(&line, &size, maps) > 0)
        if (parse(line, &mapping) && visit(&mapping, data))
            break;
    free(line);
    fclose(maps);
}
