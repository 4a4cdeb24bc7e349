#include "read/process/running.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"

enum { DEEPEST_FAMILY = 1024 };

char *running_read(int pid, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

bool running_has_ended(const char *record_path) {
    int file = open(record_path, O_RDONLY | O_NONBLOCK);
    bool ended = flock(file, LOCK_EX | LOCK_NB) == 0;
    /* One that is still empty may be about to be locked. */
    ended = ended && lseek(file, 0, SEEK_END) > 0;
    close(file);
    return ended;
}

static bool descends(int pid, int ancestor) {
    for (int steps = 0; pid > 0 && pid != ancestor && steps < DEEPEST_FAMILY; steps++) {
        g_autofree char *status = running_read(pid, "status");
        const char *parent = status ? strstr(status, "\nPPid:") : NULL;
        pid = parent ? (int)strtol(parent + strlen("\nPPid:"), NULL, 10) : 0;
    }
    return pid == ancestor;
}

GPtrArray *running_records(int ancestor) {
    GPtrArray *records = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) mapping =
        g_regex_new("^\\S+ rw-s 0+ \\S+ \\d+ +(/.*/cure-\\w{6}/.*\\.record)$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) entries = input_list("/proc", "", NULL);
    for (guint i = 0; entries && i < entries->len; i++) {
        int pid = (int)strtol(strrchr(entries->pdata[i], '/') + 1, NULL, 10);
        struct stat entry;
        bool is_wanted = pid > 0 && stat(entries->pdata[i], &entry) == 0 &&
                         (ancestor ? descends(pid, ancestor) : entry.st_uid == geteuid());
        g_autofree char *maps = is_wanted ? running_read(pid, "maps") : NULL;
        g_autoptr(GMatchInfo) match = NULL;
        if (maps && g_regex_match(mapping, maps, 0, &match))
            g_ptr_array_add(records, g_match_info_fetch(match, 1));
    }
    return records;
}
