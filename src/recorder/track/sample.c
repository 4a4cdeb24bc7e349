#include "recorder/track/sample.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/stack/python.h"
#include "recorder/stack/stack.h"

enum { PERIOD_US = 500 * 1000 };

PER_PROCESS static atomic_flag started;

/* For a main thread that sleeps, the kernel lists its call, and last its stack and instruction. */
static bool find_sleep(struct registers *at) {
    char line[256];
    int file = open("/proc/self/syscall", O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, line, sizeof line - 1);
    if (file >= 0)
        close(file);
    line[length > 0 ? length : 0] = '\0';
    char *last = strrchr(line, ' ');
    if (!last)
        return false;
    *last = '\0';
    const char *stack = strrchr(line, ' ');
    *at = (struct registers){strtoull(last + 1, NULL, 16), stack ? strtoull(stack, NULL, 16) : 0};
    return stack != NULL;
}

static bool sleeps_at(struct registers at) {
    struct registers now;
    return find_sleep(&now) && now.pc == at.pc && now.sp == at.sp;
}

static uint32_t look(struct layout_frame *frames) {
    struct registers at;
    uint32_t count = python_describe_main_thread(frames, LAYOUT_MAX_SAMPLED);
    return count > 0 || !find_sleep(&at)
               ? count
               : stack_describe_asleep(at, sleeps_at, frames, LAYOUT_MAX_SAMPLED);
}

static void publish(const struct layout_frame *frames, uint32_t count) {
    struct layout_sample *sample = &recorder.file->header.sample;
    if (count == sample->count && memcmp(sample->frames, frames, count * sizeof *frames) == 0)
        return;
    sample->since = 0;
    memcpy(sample->frames, frames, count * sizeof *frames);
    sample->count = count;
    sample->since = count > 0 ? recorder_time(CLOCK_REALTIME) : 0;
}

static void *keep_looking(__attribute__((unused)) void *unused) {
    self.inside = true;
    prctl(PR_SET_NAME, "cure");
    const struct layout_header *header = &recorder.file->header;
    for (uint64_t launches = 0; usleep(PERIOD_US) == 0 && !header->exited;) {
        struct layout_frame frames[LAYOUT_MAX_SAMPLED] = {0};
        bool is_launching = launches != header->launches.count;
        launches = header->launches.count;
        publish(frames, is_launching ? 0 : look(frames));
    }
    return NULL;
}

void sample_start(void) {
    pthread_t thread;
    python_note_main_thread();
    if (*recorder.path && !atomic_flag_test_and_set(&started) &&
        process_start_thread(&thread, keep_looking, NULL))
        pthread_detach(thread);
}
