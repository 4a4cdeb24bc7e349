#include "recorder/core/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Writing to a mapped page for which the disk has no room raises SIGBUS, so room is taken first, in
 * steps that end where a page of any size does. */
enum { STEP = LAYOUT_PAGE, TEXT_ALIGNMENT = _Alignof(struct layout_kernel) };

_Static_assert(sizeof(struct layout_header) <= STEP, "the header fits in the first step");
_Static_assert(LAYOUT_MAX_ARGUMENT_BYTES <= STEP / 2, "a ring of one step holds any arguments");

PER_PROCESS static struct map texts; /* by the hash of their bytes */

static int allocate(int file, size_t offset, size_t size) {
    int error;
    do
        error = posix_fallocate(file, (off_t)offset, (off_t)size);
    while (error == EINTR);
    return error;
}

/* Sizes the file, and takes the first step of each table. Returns an errno. */
static int prepare(int file) {
    static const size_t starts[] = {0,
#define X(name, type, capacity) offsetof(struct layout, name),
                                    LAYOUT_TABLES(X)
#undef X
    };
    struct rlimit limit; /* going past it would raise SIGXFSZ */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < sizeof(struct layout))
        return EFBIG;
    int error = ftruncate(file, sizeof(struct layout)) == 0 ? 0 : errno;
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !error; i++)
        error = allocate(file, starts[i], STEP);
    return error;
}

/* Creates the file. One that has its name was written before an exec, or by an earlier process
 * with the same number. */
static int create(const char *folder) {
    char host[HOST_NAME_MAX + 1] = "", serial[16] = "";
    gethostname(host, sizeof host - 1);
    for (int attempt = 2;; attempt++) {
        if (snprintf(recorder.path, sizeof recorder.path, "%s/%s.%d%s" LAYOUT_SUFFIX, folder, host,
                     getpid(), serial) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(recorder.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file >= 0 || errno != EEXIST)
            return file;
        snprintf(serial, sizeof serial, ".%d", attempt);
    }
}

static void *map_file(const char *folder) {
    int file = create(folder);
    if (file < 0)
        return MAP_FAILED;
    void *memory = MAP_FAILED;
    flock(file, LOCK_SH); /* the mapping holds it from here on */
    int error = prepare(file);
    if (!error) {
        memory = mmap(NULL, sizeof(struct layout), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = errno;
    }
    close(file);
    if (memory == MAP_FAILED)
        unlink(recorder.path);
    errno = error;
    return memory;
}

static void start_table(struct layout_table *table, size_t item_size, uint32_t capacity) {
    table->capacity = capacity;
    table->backed = !*recorder.path || capacity * item_size < STEP ? capacity : STEP / item_size;
}

bool store_open(const char *folder) {
    void *memory = map_file(folder);
    if (memory == MAP_FAILED) {
        recorder_say("process %d is not recorded: %s: %s", getpid(), recorder.path,
                     strerror(errno));
        *recorder.path = '\0';
        memory = mmap(NULL, sizeof(struct layout), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, sizeof(struct layout), MADV_RANDOM); /* or holes are read ahead */

    recorder.file = memory;
#define X(name, type, capacity) start_table(&recorder.file->header.name, sizeof(type), capacity);
    LAYOUT_TABLES(X)
#undef X
    /* Index 0 of these means "none". */
    STORE_COMMIT(modules);
    STORE_COMMIT(frames);
    store_commit(&recorder.file->header.text, TEXT_ALIGNMENT);
    return true;
}

void store_close(void) {
    if (recorder.file)
        munmap(recorder.file, sizeof *recorder.file);
}

/* Opens the file anew each time, since programs close descriptors that they do not know. */
static void take_step(struct layout_table *table, void *items, size_t item_size) {
    size_t taken = (table->backed * item_size + STEP - 1) / STEP * STEP;
    int file = open(recorder.path, O_RDWR | O_CLOEXEC);
    if (file >= 0 && allocate(file, (char *)items - (char *)recorder.file + taken, STEP) == 0) {
        size_t backed = (taken + STEP) / item_size;
        table->backed = backed < table->capacity ? backed : table->capacity;
    } else {
        table->capacity = table->backed;
        recorder_omit(OMITTED_SPACE);
    }
    if (file >= 0)
        close(file);
}

__attribute__((cold)) bool store_reserve(struct layout_table *table, void *items, size_t item_size,
                                         uint64_t count) {
    while (count > table->backed && table->backed < table->capacity)
        take_step(table, items, item_size);
    return count <= table->backed;
}

uint8_t *store_take_bytes(struct layout_table *table, uint8_t *ring, size_t size,
                          uint64_t *position) {
    *position = table->count;
    if (*position + size > table->backed && table->backed < table->capacity)
        store_reserve(table, ring, 1, *position + size);
    size_t offset = layout_slot(table, *position);
    if (offset + size > table->capacity) {
        *position += table->capacity - offset;
        offset = 0;
    }
    /* Counted before they are written, since the count says which older bytes are gone. */
    atomic_store_explicit(&table->count, *position + size, memory_order_release);
    return ring + offset;
}

layout_text store_bytes(const void *bytes, size_t size) {
    uint64_t hash = hash_bytes(0, bytes, size);
    layout_text text = (layout_text)map_get(&texts, hash);
    if (text)
        return text;

    struct layout_table *table = &recorder.file->header.text;
    size_t padded = (size + TEXT_ALIGNMENT - 1) / TEXT_ALIGNMENT * TEXT_ALIGNMENT;
    if (!store_reserve(STORE_TABLE(text), table->count + padded)) {
        recorder_omit(OMITTED_TEXT);
        return 0;
    }
    text = (layout_text)table->count;
    memcpy(&recorder.file->text[text], bytes, size);
    store_commit(table, padded);
    map_set(&texts, hash, text);
    return text;
}

layout_text store_string(const char *string) {
    return store_bytes(string, strlen(string) + 1);
}
