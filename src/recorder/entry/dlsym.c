/* Our dlsym(), which hands out hooks, and our dlclose(). */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "recorder/entry/hook.h"
#include "recorder/entry/libc.h"
#include "recorder/entry/nccl.h"
#include "recorder/entry/nvrtc.h"
#include "recorder/entry/pytorch.h"
#include "recorder/intervene/arm.h"
#include "recorder/intervene/notebook.h"
#include "recorder/stack/python.h"
#include "recorder/stack/stack.h"

/* What the driver looks up in its debugger, or in a tool. */
#define TOOL_ENTRY "InitializeInjection"

static const struct {
    char prefix[3]; /* of all its functions */
    const struct hook *hooks;
} libraries[] = {{"cu", driver_hooks}};

/* dlsym() tells RTLD_NEXT and RTLD_DEFAULT apart by its return address, so ours must jump to the
 * function that hook_choose() returns. C cannot promise a jump. */
dlsym_function *hook_choose(void *handle, const char *name);

#ifdef __x86_64__
__asm__(".pushsection .text; .globl dlsym; .type dlsym, @function; dlsym: .cfi_startproc\n"
        "endbr64\n"
        "sub $24, %rsp; .cfi_adjust_cfa_offset 24\n"
        "mov %rdi, (%rsp); mov %rsi, 8(%rsp)\n"
        "call hook_choose\n"
        "mov (%rsp), %rdi; mov 8(%rsp), %rsi\n"
        "add $24, %rsp; .cfi_adjust_cfa_offset -24\n"
        "jmp *%rax\n"
        ".cfi_endproc; .size dlsym, . - dlsym; .popsection");
#else
__asm__(".pushsection .text; .balign 4; .globl dlsym; .type dlsym, %function\n"
        "dlsym: .cfi_startproc\n"
        "hint 34\n" /* bti c */
        "stp x29, x30, [sp, -32]!; .cfi_def_cfa_offset 32; .cfi_offset 29, -32\n"
        ".cfi_offset 30, -24\n"
        "stp x0, x1, [sp, 16]\n"
        "bl hook_choose\n"
        "mov x16, x0\n"
        "ldp x0, x1, [sp, 16]\n"
        "ldp x29, x30, [sp], 32; .cfi_restore 29; .cfi_restore 30; .cfi_def_cfa_offset 0\n"
        "br x16\n"
        ".cfi_endproc; .size dlsym, . - dlsym; .popsection");
#endif

/* Returns that of a shim, or else libc's. */
EARLY static dlsym_function *next_dlsym(void) {
    static dlsym_function *volatile next;
    if (!next)
        next = symbol_after_us("dlsym");
    return next;
}

static bool is_wanted(const struct hook *hook) {
    return !hook->observer || !(hook->observer->traits & TRIVIAL) || getenv(WATCH_TRACE) ||
           getenv(WATCH_FAIL);
}

void *hook_replace(const struct hook *hooks, const char *name, void *address) {
    size_t length = strcspn(name, "_");
    for (const struct hook *hook = hooks; hook->target; hook++) {
        struct symbol *target = hook->target;
        if (strncmp(name, target->name, length) != 0 || strcspn(target->name, "_") != length)
            continue;
        void *next = symbol_resolve(target, true, false);
        if (address == hook->entry)
            return next ? address : NULL;
        if (address == target->next && is_wanted(hook))
            return hook->entry;
        if (address == target->own && is_wanted(hook))
            return hook->direct;
    }
    return address;
}

/* Returns the table that has a hook of just that name, or NULL. */
EARLY static const struct hook *table_with(const char *name) {
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        if (name[0] != libraries[i].prefix[0] || name[1] != libraries[i].prefix[1])
            continue;
        for (const struct hook *hook = libraries[i].hooks; hook->target; hook++)
            if (strcmp(name, hook->target->name) == 0)
                return libraries[i].hooks;
    }
    return NULL;
}

static void *hooked_dlsym(void *handle, const char *name) {
    /* CUPTI, on which profilers are built, first asks for this when one starts. */
    if (strcmp(name, "cuGetExportTable") == 0 &&
        symbol_lies_in(__builtin_return_address(0), "libcupti"))
        arm_notice_tool();
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    address = hook_replace(table_with(name), name, address);
    /* If not, it found our export of what the process does not have. Fail as it would have. */
    return address ? address : symbol_after_us(name);
}

static void *tool_dlsym(void *handle, const char *name) {
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    /* For a dump, the driver starts its debugger on a thread of its own. */
    if (!symbol_lies_in(address, "libcudadebugger") || self.slot || !recorder.file) {
        arm_notice_tool();
        return address;
    }
    libc_follow_dumping_thread();
    return arm_allow_debugger() ? address : NULL;
}

static void *nvrtc_dlsym(void *handle, const char *name) {
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    address = nvrtc_replace(address, __builtin_return_address(0));
    return address ? address : symbol_after_us(name); /* which fails as it would have */
}

static void *nccl_dlsym(void *handle, const char *name) {
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    address = nccl_replace(name, address, __builtin_return_address(0));
    return address ? address : symbol_after_us(name);
}

/* A program that loads Python late imports an extension before Python can launch anything. */
static void *python_dlsym(void *handle, const char *name) {
    stack_find_python();
    if (strncmp(name, "PyInit_", strlen("PyInit_")) == 0) {
        python_note_main_thread();
        notebook_follow_cells();
    }
    if (strcmp(name, PYTORCH_EXTENSION) == 0)
        pytorch_find();
    return next_dlsym()(handle, name);
}

EARLY __attribute__((used)) dlsym_function *hook_choose(void *handle, const char *name) {
    if (handle == RTLD_NEXT)
        return next_dlsym();
    if (table_with(name))
        return hooked_dlsym;
    if (name[0] == 'n' && strcmp(name, NVRTC_FUNCTION) == 0)
        return nvrtc_dlsym;
    if (name[0] == 'n' && name[1] == 'c' && nccl_is_hooked(name))
        return nccl_dlsym;
    if (handle != RTLD_DEFAULT && name[0] == 'I' && strcmp(name, TOOL_ENTRY) == 0)
        return tool_dlsym;
    if (handle != RTLD_DEFAULT && name[0] == 'P' && name[1] == 'y')
        return python_dlsym;
    return next_dlsym();
}

EXPORTED int dlclose(void *handle) {
    int (*real)(void *) = symbol_after_us("dlclose");
    int result = real(handle);
    stack_notice_unloading();
    return result;
}
