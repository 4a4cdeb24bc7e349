#include "recorder/track/source.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/core/store.h"

PER_PROCESS static struct {
    bool started;
    char *early; /* what came before the record */
    size_t early_size;
} sources;

/* Returns room for that many more bytes, or NULL. */
static char *make_room(size_t size) {
    if (sources.started) {
        uint64_t used = recorder.file->header.sources.count;
        return store_reserve(STORE_TABLE(sources), used + size) ? &recorder.file->sources[used]
                                                                : NULL;
    }
    size_t total = sources.early_size + size;
    char *larger = total <= LAYOUT_CAPACITY(sources) ? realloc(sources.early, total) : NULL;
    if (!larger)
        return NULL;
    sources.early = larger;
    return larger + sources.early_size;
}

static void commit(size_t size) {
    if (sources.started)
        store_commit(&recorder.file->header.sources, size);
    else
        sources.early_size += size;
}

void source_keep(const char *name, const char *text) {
    size_t name_size = strlen(name) + 1, text_size = strlen(text) + 1;
    recorder_lock();
    char *room = make_room(name_size + text_size);
    if (room) {
        memcpy(mempcpy(room, name, name_size), text, text_size);
        commit(name_size + text_size);
    }
    recorder_unlock();
}

void source_start(void) {
    recorder_lock();
    sources.started = true;
    char *room = sources.early ? make_room(sources.early_size) : NULL;
    if (room) {
        memcpy(room, sources.early, sources.early_size);
        commit(sources.early_size);
    }
    free(sources.early);
    sources.early = NULL;
    recorder_unlock();
}
