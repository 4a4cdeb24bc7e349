/* A file or a pipe of evidence. */
#ifndef CURE_BASE_INPUT_H
#define CURE_BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include <glib.h>

/* What is read whole from a pipe, or parsed as JSON, may be no larger than this. */
enum { INPUT_LARGEST_PIPE = 1 << 30, INPUT_LARGEST_REPORT = 64 << 20 };

/* Returns how many bytes it stored: 0 at the end, and -1 on failure. */
typedef ssize_t input_reader(void *state, void *bytes, size_t size, GError **error);

typedef struct input {
    int fd; /* or -1, where the bytes come from `reader` */
    input_reader *reader;
    void *state;

    char head[256]; /* the first bytes; fewer if the input is short, or a pipe paused there */
    size_t head_size;
    size_t head_taken; /* by input_read() */
} input;

/* Opens a path, or standard input for "-". */
input *input_open(const char *path, GError **error);

/* Opens what `reader` gives. `state` must outlive the input. */
input *input_open_reader(input_reader *reader, void *state, GError **error);

void input_close(input *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_close)

/* Reads on from the start of the head, as an input_reader does. */
ssize_t input_read(input *self, void *bytes, size_t size, GError **error);

/* Waits at most that long for a pipe's writer. Tells whether there is anything to read. */
bool input_wait(const input *self, int milliseconds);

/* Makes `fd` a file that holds the whole input, head included: anything else is copied to one
 * without a name. Refuses a file past `limit`, and a copy past that or INPUT_LARGEST_PIPE. */
bool input_make_whole(input *self, size_t limit, GError **error);

/* Does that, and returns the bytes, which may be written to without changing the file. */
GBytes *input_contents(input *self, size_t limit, GError **error);

/* Sets the error from errno, and returns false. */
bool input_fail_with_errno(GError **error);

/* Returns a new, sorted array of the paths in a folder that end with `suffix`. */
GPtrArray *input_list(const char *folder, const char *suffix, GError **error);

#endif
