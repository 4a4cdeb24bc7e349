#include "run/dumps.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/driver.h"
#include "format/record.h"
#include "read/machine/system.h"

#define ENABLE "CUDA_ENABLE_COREDUMP_ON_EXCEPTION"
#define FILE_TEMPLATE "CUDA_COREDUMP_FILE"

/* An older driver is not known to let a program live on after a small dump. */
enum { FIRST_TO_DUMP_SAFELY = 12000 };

/* The driver reads its pipe through a buffer, which this much is sure to fill. */
enum { REQUEST_SIZE = 1 << 20 };

/* Returns 0 without a driver, and so without anything to warn of. */
static int driver_version(void) {
    const cure__driver *driver = cure__driver_open(NULL);
    int version = 0;
    return driver && driver->cuDriverGetVersion(&version) == CUDA_SUCCESS ? version : 0;
}

static bool has_mps(void) {
    const char *chosen = g_getenv("CUDA_MPS_PIPE_DIRECTORY");
    g_autofree char *control =
        g_build_filename(chosen ? chosen : "/tmp/nvidia-mps", "control", NULL);
    return g_file_test(control, G_FILE_TEST_EXISTS);
}

void dumps_start(struct dumps *self) {
    const char *chosen = g_getenv(FILE_TEMPLATE);
    *self = (struct dumps){chosen ? chosen : "core_%t_%h_%p.nvcudmp", chosen || g_getenv(ENABLE)};
    clock_gettime(CLOCK_REALTIME_COARSE, &self->since);
}

const char *dumps_obstacle(const struct dumps *self) {
    if (self->users)
        return NULL;
    if (has_mps())
        return "under MPS, the dump of one program would end the others";
    int version = driver_version();
    if (version == 0)
        return NULL;
    if (version < FIRST_TO_DUMP_SAFELY)
        return "small ones need driver 525 or later";
    return system_why_no_dumps("/");
}

static bool is_new(const struct dumps *self, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    return file.st_ctim.tv_sec != self->since.tv_sec ? file.st_ctim.tv_sec > self->since.tv_sec
                                                     : file.st_ctim.tv_nsec >= self->since.tv_nsec;
}

char *dumps_find(const struct dumps *self, const char *host, int pid, bool dumped) {
    if (!dumped && !strstr(self->file, "%p"))
        return NULL;
    g_autoptr(GRegex) special = g_regex_new("[*?[\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *quoted = g_regex_replace(special, self->file, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *digits = g_strdup_printf("%d", pid);
    g_autoptr(GString) pattern = g_string_new(quoted);
    g_string_replace(pattern, "%p", digits, 0);
    g_string_replace(pattern, "%t", "[0-9]*", 0);
    g_string_replace(pattern, "%h", host, 0);

    glob_t found = {0};
    glob(pattern->str, 0, NULL, &found);
    glob(g_string_append(pattern, ".gz")->str, GLOB_APPEND, NULL, &found);
    char *path = NULL;
    for (size_t i = 0; i < found.gl_pathc && !path; i++)
        path = is_new(self, found.gl_pathv[i]) ? g_strdup(found.gl_pathv[i]) : NULL;
    globfree(&found);
    return path;
}

bool dumps_request(const char *record_path) {
    g_autofree char *path = process_file_name(record_path, LAYOUT_PIPE_SUFFIX);
    int pipe = open(path, O_WRONLY | O_NONBLOCK);
    if (pipe < 0)
        return false;
    static char request[REQUEST_SIZE];
    bool heard = write(pipe, request, sizeof request) > 0;
    close(pipe);
    return heard;
}
