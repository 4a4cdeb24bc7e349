#include "run/folder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/input.h"
#include "format/record.h"
#include "read/process/process.h"

/* The driver takes paths of less than 1024 bytes, and a host's name and a pid are yet to come. */
enum { LONGEST_PATH = 900 };

enum { LOCK_POLL_US = 10 * 1000, LONGEST_LOCK_US = 10 * G_USEC_PER_SEC };

char *folder_make(GError **error) {
    /* In the path of a dump the driver expands every %, and no way to quote one is known. */
    g_autofree char *chosen = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    bool usable = !strchr(chosen, '%') && strlen(chosen) <= LONGEST_PATH;
    g_autofree char *folder = g_build_filename(usable ? chosen : "/tmp", "cure-XXXXXX", NULL);
    if (g_mkdtemp(folder))
        return g_steal_pointer(&folder);
    input_fail_with_errno(error);
    g_prefix_error(error, "%s: ", folder);
    return NULL;
}

void folder_remove(const char *folder) {
    /* A recorder holds this lock while the driver makes its pipe here, as CUDA starts. */
    int lock = open(folder, O_RDONLY | O_DIRECTORY);
    for (int waited = 0; waited < LONGEST_LOCK_US; waited += LOCK_POLL_US) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        g_usleep(LOCK_POLL_US);
    }
    /* A process that outlives the command may add a file meanwhile. */
    for (bool removed = true; removed && rmdir(folder) != 0;) {
        g_autoptr(GPtrArray) paths = input_list(folder, "", NULL);
        removed = false;
        for (unsigned i = 0; paths && i < paths->len; i++)
            removed |= unlink(paths->pdata[i]) == 0;
    }
    close(lock);
}

int folder_listen(const char *folder) {
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(events, folder, IN_CREATE | IN_CLOSE_WRITE);
    return events;
}

void folder_forget_process(const char *record_path) {
    g_autofree char *dump_path = process_file_name(record_path, LAYOUT_DUMP_SUFFIX);
    g_autofree char *pipe_path = process_file_name(record_path, LAYOUT_PIPE_SUFFIX);
    unlink(dump_path);
    unlink(pipe_path);
    unlink(record_path); /* last, since a new process may then take the name */
}
