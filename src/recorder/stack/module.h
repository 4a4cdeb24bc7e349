/* The program and the libraries that are loaded.
 *
 * They are found in the kernel's list of mappings, because the dynamic loader answers only under a
 * lock, and the thread that holds it may be waiting for Python's GIL, which the caller holds. */
#ifndef CURE_RECORDER_STACK_MODULE_H
#define CURE_RECORDER_STACK_MODULE_H

#include "format/record.h"

struct loaded_module {
    uint32_t index; /* in the table of modules, or 0 */
    uintptr_t start, end;
    const uint8_t *eh_frame_hdr; /* or NULL */
};

/* Returns the module that holds an address, and records it. Without one, all is zero. Needs the
 * lock. */
struct loaded_module module_at(uintptr_t address);

/* Forgets the modules that have been unloaded, and tells whether there were any. Asks the dynamic
 * loader, so the lock must not be held. */
bool module_notice_unloading(void);

static inline bool module_holds(const struct loaded_module *module, uintptr_t address) {
    return address >= module->start && address < module->end;
}

#endif
