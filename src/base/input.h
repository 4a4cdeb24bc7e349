/* A file or a pipe of evidence. */
#ifndef CURE_BASE_INPUT_H
#define CURE_BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#include <glib.h>

/* What is read whole from a pipe, or parsed as JSON, may be no larger than this. */
enum { INPUT_LARGEST_PIPE = 1 << 30, INPUT_LARGEST_REPORT = 64 << 20 };

typedef struct input {
    int fd;
    char head[256]; /* already read from `fd` */
    size_t head_size;
} input;

/* Opens a path, or standard input for "-". Refuses a compressed file, and says how to read it. */
input *input_open(const char *path, GError **error);
void input_close(input *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_close)

/* Makes `fd` a file that holds the whole input, head included: a pipe is copied to one without a
 * name. Refuses a file past `limit`, and a pipe past that or INPUT_LARGEST_PIPE. */
bool input_make_whole(input *self, size_t limit, GError **error);

/* Does that, and returns the bytes, which may be written to without changing the file. */
GBytes *input_contents(input *self, size_t limit, GError **error);

/* Sets the error from errno, and returns false. */
bool input_fail_with_errno(GError **error);

/* Returns a new, sorted array of the paths in a folder that end with `suffix`. */
GPtrArray *input_list(const char *folder, const char *suffix, GError **error);

#endif
