#include "recorder/intervene/dump.h"

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "driver/types.h"
#include "format/dump.h"

/* Returns 0 for an exception that is not in the table, whose status the driver knows better. */
static int status_of(uint32_t exception) {
    static const struct {
        uint16_t exception, status;
    } statuses[] = {
#define EXCEPTION(name, number, status, ...) {number, status},
#include "format/exceptions.def"
#undef EXCEPTION
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i].exception == exception)
            return statuses[i].status;
    return 0;
}

static bool read_at(int file, void *buffer, size_t size, uint64_t offset) {
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

/* Returns the first value of a member that is not 0, or else 0. */
static uint32_t search_table(int file, const Elf64_Shdr *table, size_t member) {
    uint32_t value = 0;
    uint64_t rows =
        table->sh_entsize >= member + sizeof value ? table->sh_size / table->sh_entsize : 0;
    for (uint64_t row = 0; row < rows && value == 0; row++)
        if (!read_at(file, &value, sizeof value,
                     table->sh_offset + row * table->sh_entsize + member))
            return 0;
    return value;
}

static int search(int file) {
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (!read_at(file, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_shoff == 0 || !read_at(file, &section, sizeof section, header.e_shoff))
        return 0;

    /* Lanes are many, and are read only for drivers whose rows of SMs have no exception. */
    bool sms_tell = false, trapped = false;
    uint32_t exception = 0;
    uint64_t count = header.e_shnum ? header.e_shnum : section.sh_size;
    for (uint64_t i = 1; i < count && exception == 0; i++) {
        if (!read_at(file, &section, sizeof section, header.e_shoff + i * sizeof section))
            return 0;
        if (section.sh_type == SHT_LOUSER + TABLE_SMS) {
            sms_tell = section.sh_entsize > offsetof(struct sm_row, exception);
            exception = search_table(file, &section, offsetof(struct sm_row, exception));
        } else if (section.sh_type == SHT_LOUSER + TABLE_LANES && !sms_tell) {
            exception = search_table(file, &section, offsetof(struct lane_row, exception));
        } else if (section.sh_type == SHT_LOUSER + TABLE_WARPS && !trapped) {
            trapped = search_table(file, &section, offsetof(struct warp_row, at_breakpoint));
        }
    }
    return exception ? status_of(exception) : trapped ? CUDA_ERROR_LAUNCH_FAILED : 0;
}

int dump_status(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    int status = search(file);
    close(file);
    return status;
}
