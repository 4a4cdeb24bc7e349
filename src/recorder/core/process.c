#include "recorder/core/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "format/rank.h"
#include "recorder/core/driver.h"
#include "recorder/core/maps.h"
#include "recorder/core/store.h"

void process_read_command(char *command, size_t size) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return;
    size_t length = fread(command, 1, size - 1, file);
    for (size_t i = 0; i + 1 < length; i++)
        if (command[i] == '\0')
            command[i] = ' ';
    fclose(file);
}

void process_describe(struct layout_header *header) {
    const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
    header->launches_block = blocking && *blocking == '1';
    header->pid = getpid();
    header->rank = rank_from_environment();
    header->started = recorder_time(CLOCK_REALTIME);
    gethostname(header->host, sizeof header->host - 1);
    process_read_command(header->command, sizeof header->command);
    int version = 0;
    DRIVER(cuDriverGetVersion, &version);
    header->driver_version = version;
}

static bool note_mapping(const struct mapping *found, __attribute__((unused)) void *unused) {
    if (!found->readable || strncmp(found->name, "/dev/nvidia", strlen("/dev/nvidia")) == 0)
        return false;
    struct layout_mapping *mapping = STORE_NEXT_UNLESS_FULL(mappings);
    if (mapping) {
        *mapping = (struct layout_mapping){found->start, found->end, store_string(found->name)};
        STORE_COMMIT(mappings);
    }
    return !mapping;
}

void process_note_mappings(void) {
    recorder_lock();
    recorder.file->header.mappings.count = 0;
    maps_search(note_mapping, NULL);
    recorder_unlock();
}

bool process_start_thread(pthread_t *thread, void *(*function)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
