#include "hook.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "arm.h"
#include "libc.h"
#include "observers.h"
#include "stack.h"
#include "watch.h"

#define DRIVER_FILE "libcuda.so.1"
#define TOOL_ENTRY                                                                                 \
    "InitializeInjection" /* which the driver looks up in its debugger, or a tool                  \
                           */

/* The sanitizers call dlsym() before they can run the code that they have instrumented. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *dlsym_function(void *handle, const char *name);

struct hook_targets hook_targets[FUNCTION_COUNT][2];
static _Atomic bool all_resolved;

/* dlsym() tells RTLD_NEXT and RTLD_DEFAULT apart by its return address, so ours must jump to the
 * function that hook_choose() returns. C cannot promise a jump. */
dlsym_function *hook_choose(void *handle, const char *name);

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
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
#define FIRST_GLIBC "GLIBC_2.17"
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

EARLY static dlsym_function *real_dlsym(void) {
    static dlsym_function *volatile real; /* every thread stores the same value */
    if (!real)
        real = dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return real;
}

EARLY void *hook_next_symbol(const char *name) {
    void *volatile next = real_dlsym()(RTLD_NEXT, name); /* volatile, so that it is no jump */
    return next;
}

/* Returns that of a shim, or else libc's. */
EARLY static dlsym_function *next_dlsym(void) {
    static dlsym_function *volatile next;
    if (!next)
        next = hook_next_symbol("dlsym");
    return next;
}

/* Returns the driver, which then stays loaded, or NULL. */
static void *open_driver(int flags) {
    static void *_Atomic driver;
    if (!driver)
        driver = dlopen(DRIVER_FILE, RTLD_LAZY | flags);
    return driver;
}

/* Returns the driver's function, or with `next` what the symbol would be without us. Until the
 * driver is loaded, a library that stands in for it serves for both. */
static void *look_up(enum function function, bool per_thread, bool next, int flags) {
    struct hook_targets *targets = &hook_targets[function][per_thread];
    if (!all_resolved) {
        const char *symbol = hooks[function].forms[per_thread].symbol;
        void *other = hook_next_symbol(symbol);
        void *driver = open_driver(other ? RTLD_NOLOAD : flags);
        if (!driver)
            return other;
        targets->driver = real_dlsym()(driver, symbol);
        targets->next = other ? other : targets->driver;
    }
    return next ? targets->next : targets->driver;
}

void *hook_resolve(enum function function, bool per_thread, bool next) {
    bool asks_loader = !all_resolved;
    void *target = look_up(function, per_thread, next, 0);
    if (asks_loader)
        dlerror(); /* the program must not find ours */
    return target;
}

void hook_resolve_all(void) {
    if (all_resolved || !open_driver(RTLD_NOLOAD))
        return;
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        for (int form = 0; form < 2 && hooks[function].forms[form].symbol; form++)
            hook_resolve(function, form, false);
    all_resolved = true;
}

static bool is_wanted(enum function function) {
    return !(observers[function].traits & TRIVIAL) || getenv(WATCH_TRACE) || getenv(WATCH_FAIL);
}

static void *replace(const char *name, void *address) {
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        const struct hook *hook = &hooks[function];
        size_t length = strlen(hook->name);
        if (strncmp(name, hook->name, length) != 0 || (name[length] != '\0' && name[length] != '_'))
            continue;
        for (int form = 0; form < 2 && hook->forms[form].symbol; form++) {
            const struct hook_targets *targets = &hook_targets[function][form];
            void *target = look_up(function, form, true, RTLD_NOLOAD);
            if (address == hook->forms[form].entry)
                return target ? address : NULL;
            if (address == targets->next && is_wanted(function))
                return hook->forms[form].entry;
            if (address == targets->driver && is_wanted(function))
                return hook->forms[form].direct;
        }
    }
    return address;
}

void *hook_replace(const char *name, void *address) {
    void *replaced = replace(name, address);
    dlerror();
    return replaced;
}

static bool lies_in(const void *address, const char *library) {
    Dl_info found;
    return dladdr(address, &found) && found.dli_fname && strstr(found.dli_fname, library);
}

static void *driver_dlsym(void *handle, const char *name) {
    /* CUPTI, on which profilers are built, first asks for this when one starts. */
    if (strcmp(name, "cuGetExportTable") == 0 && lies_in(__builtin_return_address(0), "libcupti"))
        arm_notice_tool();
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    address = hook_replace(name, address);
    /* If not, it found our export of what the process does not have. Fail as it would have. */
    return address ? address : hook_next_symbol(name);
}

static void *tool_dlsym(void *handle, const char *name) {
    void *address = next_dlsym()(handle, name);
    if (!address)
        return NULL;
    /* For a dump, the driver starts its debugger on a thread of its own. */
    if (!lies_in(address, "libcudadebugger") || self.slot || !watch.file) {
        arm_notice_tool();
        return address;
    }
    libc_follow_dumping_thread();
    return arm_allow_debugger() ? address : NULL;
}

/* A program that loads Python late imports an extension before Python can launch anything. */
static void *python_dlsym(void *handle, const char *name) {
    if (watch.native_root)
        stack_find_python();
    return next_dlsym()(handle, name);
}

static bool is_exported(const char *name) {
    for (const struct hook *hook = hooks; hook < hooks + FUNCTION_COUNT; hook++)
        for (int form = 0; form < 2 && hook->forms[form].symbol; form++)
            if (strcmp(name, hook->forms[form].symbol) == 0)
                return true;
    return false;
}

EARLY __attribute__((used)) dlsym_function *hook_choose(void *handle, const char *name) {
    if (handle == RTLD_NEXT)
        return next_dlsym();
    if (name[0] == 'c' && name[1] == 'u' && is_exported(name))
        return driver_dlsym;
    if (handle != RTLD_DEFAULT && name[0] == 'I' && strcmp(name, TOOL_ENTRY) == 0)
        return tool_dlsym;
    if (handle != RTLD_DEFAULT && name[0] == 'P' && name[1] == 'y')
        return python_dlsym;
    return next_dlsym();
}

EXPORTED int dlclose(void *handle) {
    int (*real)(void *) = hook_next_symbol("dlclose");
    int result = real(handle);
    if (watch.native_root)
        stack_notice_unloading();
    return result;
}
