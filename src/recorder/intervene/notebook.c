#include "recorder/intervene/notebook.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/core/state.h"
#include "recorder/track/source.h"

#define KERNEL "ipykernel"

/* The kernel's own thread then has to read the report, and send it on. */
enum { POLL_US = 10 * 1000, LONGEST_WAIT_US = 5 * 1000 * 1000, FORWARD_US = 50 * 1000 };

typedef int audit_hook(const char *event, void *arguments, void *data);

/* Of Python's stable interface. */
static struct {
    void *(*item_of)(void *tuple, ssize_t index);
    const char *(*of_string)(void *string, ssize_t *size);
    const char *(*of_bytes)(void *bytes);
    void (*clear_error)(void);
} python;

bool notebook_is_kernel(void) {
    char command[1024] = "";
    process_read_command(command, sizeof command);
    return strstr(command, " -m " KERNEL) || strstr(command, "/" KERNEL "_launcher.py");
}

/* IPython compiles each cell under a name like /tmp/ipykernel_12/3456.py, first from its text. */
static int on_audit(const char *event, void *arguments, __attribute__((unused)) void *data) {
    if (strcmp(event, "compile") != 0)
        return 0;
    const char *file = python.of_string(python.item_of(arguments, 1), NULL);
    bool is_cell = file && (strstr(file, "/" KERNEL "_") || strstr(file, "<ipython-input-"));
    const char *text = is_cell ? python.of_bytes(python.item_of(arguments, 0)) : NULL;
    if (text)
        source_keep(file, text);
    else
        python.clear_error();
    return 0;
}

void notebook_follow_cells(void) {
    static atomic_flag has_looked = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_looked) || !getenv(WATCH_FOLDER) || !notebook_is_kernel())
        return;
    int (*add_hook)(audit_hook *, void *) = dlsym(RTLD_DEFAULT, "PySys_AddAuditHook");
    python.item_of = dlsym(RTLD_DEFAULT, "PyTuple_GetItem");
    python.of_string = dlsym(RTLD_DEFAULT, "PyUnicode_AsUTF8AndSize");
    python.of_bytes = dlsym(RTLD_DEFAULT, "PyBytes_AsString");
    python.clear_error = dlsym(RTLD_DEFAULT, "PyErr_Clear");
    dlerror(); /* the program must not find ours */
    if (add_hook && python.item_of && python.of_string && python.of_bytes && python.clear_error &&
        add_hook(on_audit, NULL) != 0)
        python.clear_error();
}

void notebook_await_report(void) {
    const struct layout_header *header = &recorder.file->header;
    if (!header->awaits_report || access(recorder.path, F_OK) != 0)
        return;
    for (int waited = 0; header->awaits_report && waited < LONGEST_WAIT_US; waited += POLL_US)
        usleep(POLL_US);
    usleep(FORWARD_US);
}
