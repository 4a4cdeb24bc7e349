#include "run/dumps.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/driver.h"
#include "format/record.h"

#define ENABLE "CUDA_ENABLE_COREDUMP_ON_EXCEPTION"
#define FILE_TEMPLATE "CUDA_COREDUMP_FILE"
#define FLAGS "CUDA_COREDUMP_GENERATION_FLAGS"

/* Before this a dump cannot leave out the GPU's memory piece by piece, nor its constants before the
 * next. */
enum { FIRST_WITH_FLAGS = 12050, FIRST_WITH_CONSTBANK_FLAG = 12060 };

/* The driver reads its pipe through a buffer, which this much is sure to fill. */
enum { REQUEST_SIZE = 1 << 20 };

/* Not skip_abort, with which a program can run on past its fault. The recorder adds it, in the
 * processes where it can see to it that the fault is returned. */
#define LIGHT "skip_nonrelocated_elf_images,skip_global_memory,skip_shared_memory,skip_local_memory"

/* Returns 0 without a driver, and so without anything to warn of. */
static int driver_version(void) {
    const cure__driver *driver = cure__driver_open(NULL);
    int version = 0;
    return driver && driver->cuDriverGetVersion(&version) == CUDA_SUCCESS ? version : 0;
}

static bool has_mps(char **environment) {
    const char *chosen = g_environ_getenv(environment, "CUDA_MPS_PIPE_DIRECTORY");
    g_autofree char *control =
        g_build_filename(chosen ? chosen : "/tmp/nvidia-mps", "control", NULL);
    return g_file_test(control, G_FILE_TEST_EXISTS);
}

const char *dumps_obstacle(char **environment) {
    if (g_environ_getenv(environment, ENABLE))
        return NULL;
    if (has_mps(environment))
        return "under MPS, the dump of one program would end the others";
    int version = driver_version();
    if (version > 0 && version < FIRST_WITH_FLAGS)
        return "small ones need a driver for CUDA 12.5 or later";
    return NULL;
}

void dumps_forget_outer(char ***environment) {
    const char *outer = g_environ_getenv(*environment, WATCH_FOLDER);
    const char *file = g_environ_getenv(*environment, FILE_TEMPLATE);
    if (outer && file && g_str_has_prefix(file, outer))
        *environment = g_environ_unsetenv(*environment, FILE_TEMPLATE);
}

void dumps_prepare(struct dumps *self, const char *folder, char ***environment) {
    const char *enable = g_environ_getenv(*environment, ENABLE);
    const char *chosen = g_environ_getenv(*environment, FILE_TEMPLATE);
    *self = (struct dumps){.users = enable || chosen};
    clock_gettime(CLOCK_REALTIME_COARSE, &self->since);

    /* Whoever turned dumps on gets what they asked for: by default whole ones, in this folder. */
    if (enable) {
        if (strtol(enable, NULL, 10) != 0)
            self->file = g_strdup(chosen ? chosen : "core_%t_%h_%p.nvcudmp");
        return;
    }
    int version = driver_version();
    bool older = version > 0 && version < FIRST_WITH_CONSTBANK_FLAG;
    self->file = chosen ? g_strdup(chosen) : g_build_filename(folder, "%h.%p" DUMP_SUFFIX, NULL);
    *environment = g_environ_setenv(*environment, FILE_TEMPLATE, self->file, false);
    *environment = g_environ_setenv(*environment, FLAGS,
                                    older ? LIGHT : LIGHT ",skip_constbank_memory", false);
}

void dumps_clear(struct dumps *self) {
    g_free(self->file);
}

static GString *expand(const char *template, const char *host, int pid, const char *time) {
    g_autofree char *digits = g_strdup_printf("%d", pid);
    GString *path = g_string_new(template);
    g_string_replace(path, "%p", digits, 0);
    g_string_replace(path, "%t", time, 0);
    g_string_replace(path, "%h", host, 0);
    return path;
}

static bool is_new(const struct dumps *self, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    return file.st_ctim.tv_sec != self->since.tv_sec ? file.st_ctim.tv_sec > self->since.tv_sec
                                                     : file.st_ctim.tv_nsec >= self->since.tv_nsec;
}

char *dumps_find(const struct dumps *self, const char *host, int pid, bool dumped) {
    if (!self->file || !(dumped || strstr(self->file, "%p")))
        return NULL;
    g_autoptr(GRegex) special = g_regex_new("[*?[\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *quoted = g_regex_replace(special, self->file, -1, 0, "\\\\\\0", 0, NULL);
    g_autoptr(GString) pattern = expand(quoted, host, pid, "[0-9]*");

    glob_t found = {0};
    glob(pattern->str, 0, NULL, &found);
    glob(g_string_append(pattern, ".gz")->str, GLOB_APPEND, NULL, &found);
    char *path = NULL;
    for (size_t i = 0; i < found.gl_pathc && !path; i++)
        path = is_new(self, found.gl_pathv[i]) ? g_strdup(found.gl_pathv[i]) : NULL;
    globfree(&found);
    return path;
}

bool dumps_copy(const process_evidence *evidence, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(evidence->dump_path, false, error);
    return file && g_file_set_contents_full(path, g_mapped_file_get_contents(file),
                                            (gssize)g_mapped_file_get_length(file),
                                            G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

bool dumps_deliver(const struct dumps *self, const process_evidence *evidence, GError **error) {
    const record *facts = evidence->record;
    if (!self->users || !self->file || !evidence->dump_path || !facts || !facts->dump.armed)
        return true;
    g_autofree char *now = g_strdup_printf("%lld", (long long)time(NULL));
    g_autoptr(GString) path = expand(self->file, facts->process.host, facts->process.pid, now);
    /* Neither a command to pipe it to, nor a device, is to be replaced by a file. */
    bool is_file = *path->str != '|' && (!g_file_test(path->str, G_FILE_TEST_EXISTS) ||
                                         g_file_test(path->str, G_FILE_TEST_IS_REGULAR));
    return !is_file || dumps_copy(evidence, path->str, error);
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
