/* Programs for the recorder to watch, on the stand-in driver. Usage: recorder-scenes SCENE [NUMBER]
 *
 * The tests find lines by the comments that end them. */
#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "stand_in.h"

#define LAUNCH(kernel, stream, value)                                                              \
    cuLaunchKernel(kernel, 4, 2, 1, 32, 1, 1, 16, stream, (void *[]){&memory, &(int){value}}, NULL)
#define SCENE(name) __attribute__((noinline)) static void name(void)

static char **command;
static int number;
static CUcontext context;
static CUdeviceptr memory;
static CUfunction fill;

static CUfunction kernel(const char *name) {
    CUfunction function = NULL;
    cuModuleGetFunction(&function, NULL, name);
    return function;
}

static void show(int value) {
    printf("%d\n", value);
}

__attribute__((always_inline)) static inline void inlined(void) {
    LAUNCH(fill, NULL, 7); /* launch */
}

__attribute__((noinline)) static void with_odd_frame(size_t size) {
    _Alignas(64) volatile char aligned[64];
    volatile char *grown = alloca(size);
    inlined(); /* inlined */
    aligned[0] = grown[0] = 0;
    grown[0] = aligned[0];
}

SCENE(basic) {
    with_odd_frame(number + 100); /* odd frame */
}

SCENE(forms) {
    struct {
        CUdeviceptr pointer;
        int value;
    } packed = {memory, 2};
    size_t size = 12;
    cuLaunchKernelEx(&(CUlaunchConfig){3, 1, 1, 64, 1, 1, .hStream = NULL}, fill,
                     (void *[]){&memory, &(int){1}}, NULL);
    cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, NULL, NULL,
                   (void *[]){CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                              &size, CU_LAUNCH_PARAM_END});
    cuMemsetD8_v2(memory, 0, 16);
    cuLaunchKernel_ptsz(fill, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
}

SCENE(reload) {
    LAUNCH(fill, NULL, 0);
    cuModuleUnload(NULL);
    cuModuleGetFunction(&fill, (CUmodule)fill, "other"); /* at the same address */
    LAUNCH(fill, NULL, 0);
}

/* Launches that should end up complete have odd values. */
SCENE(completion) {
    CUstream a, b;
    CUevent event;
    cuStreamCreate(&a, 0);
    cuStreamCreate(&b, 0);
    cuEventCreate(&event, 0);
    LAUNCH(fill, NULL, 1);
    cuCtxSynchronize();
    LAUNCH(fill, NULL, 2);
    LAUNCH(fill, a, 3);
    cuEventRecord(event, a);
    LAUNCH(fill, a, 4);
    LAUNCH(fill, b, 5);
    cuEventSynchronize(event);
    cuStreamQuery(b);
    LAUNCH(fill, b, 6);
    LAUNCH(fill, cudaStreamPerThread, 7);
    cuStreamSynchronize_ptsz(NULL);
}

SCENE(allocations) {
    CUdeviceptr gone;
    cuMemAlloc_v2(&gone, 1 << 20); /* allocate */
    LAUNCH(fill, NULL, 0);
    cuMemFree_v2(gone); /* free */
    cuMemMap(0x5000000, 4096, 0, 1, 0);
    cuMemMap(0x5001000, 4096, 0, 2, 0);
    cuMemMap(0x5002000, 4096, 0, 3, 0);
    cuMemUnmap(0x5000000, 8192);
    if (number)
        cuDevicePrimaryCtxReset_v2(0);
}

SCENE(churn) {
    for (int i = 0; i < 10000; i++) {
        CUdeviceptr brief;
        cuMemAlloc_v2(&brief, i + 1);
        cuMemFree_v2(brief);
    }
    for (int i = 0; i < number; i++)
        cuMemAlloc_v2(&(CUdeviceptr){0}, 1);
}

SCENE(failures) {
    static const char big[8192];
    for (volatile int i = 0; i < 3; i++)
        cuLaunchKernel(fill, 1, 1, 1, 2048, 1, 1, 0, NULL, NULL, NULL); /* too many threads */
    cuMemcpyHtoD_v2(memory, big, sizeof big);
    cuMemFree_v2(memory + 8);
    cuMemAlloc_v2(&(CUdeviceptr){0}, (size_t)1 << 40);
    LAUNCH(NULL, NULL, 0);
    LAUNCH(kernel("hang"), NULL, 0);
    cuStreamQuery(NULL);
}

static CUDA_KERNEL_NODE_PARAMS *node_of(int value) {
    static int argument;
    static void *arguments[] = {&memory, &argument};
    static CUDA_KERNEL_NODE_PARAMS node = {.kernelParams = arguments};
    argument = value;
    node.func = fill;
    return &node;
}

SCENE(graphs) {
    CUstream stream;
    CUgraph captured, built;
    CUgraphNode node, child;
    CUgraphExec exec;
    cuStreamCreate(&stream, 0);
    cuStreamBeginCapture_v2(stream, cudaStreamCaptureModeGlobal);
    LAUNCH(fill, stream, 1); /* capture */
    LAUNCH(fill, stream, 2);
    cuStreamEndCapture(stream, &captured);
    cuGraphCreate(&built, 0);
    cuGraphAddChildGraphNode(&child, built, NULL, 0, captured);
    cuGraphAddKernelNode_v2(&node, built, NULL, 0, node_of(3));
    cuGraphInstantiateWithFlags(&exec, built, 0);
    cuGraphKernelNodeSetParams_v2(node, node_of(4));
    cuGraphDestroy(captured);
    cuGraphLaunch(exec, stream); /* replay */
    cuGraphExecKernelNodeSetParams_v2(exec, node, node_of(5));
    cuGraphLaunch(exec, stream);
    cuGraphExecUpdate_v2(exec, built, NULL);
    cuGraphLaunch(exec, stream);
}

static void go_wrong(const char *how) {
    if (number)
        LAUNCH(fill, NULL, 0);
    LAUNCH(kernel(how), NULL, 0);
    show(cuCtxSynchronize()); /* meets the fault */
    for (int i = 0; i < 20000; i++)
        LAUNCH(fill, NULL, 0);
    show(cuMemAlloc_v2(&memory, 1));
    puts(getenv("CUDA_COREDUMP_GENERATION_FLAGS") ?: "no flags");
}

SCENE(fault) {
    go_wrong("fault");
}

SCENE(lives_on) {
    go_wrong("fault");
    sleep(3);
}

SCENE(assertion) {
    go_wrong("assert");
}

SCENE(never_waits) {
    LAUNCH(kernel("fault"), NULL, 0);
    CUresult status;
    do
        status = LAUNCH(fill, NULL, 0);
    while (status == CUDA_SUCCESS);
    show(status);
}

SCENE(never_asks) {
    LAUNCH(kernel("fault"), NULL, 0);
}

/* Loads the library that is named, as the driver loads a tool. */
SCENE(profiled) {
    if (dlsym(dlopen(command[2], RTLD_NOW), "InitializeInjection"))
        go_wrong("assert");
}

SCENE(pointers) {
    CUdeviceptr host = (uintptr_t)&host, unknown = 0x500000000000, variable;
    cuModuleGetGlobal_v2(&variable, &(size_t){0}, NULL, "table");
    memory = (CUdeviceptr[]){host, unknown, variable}[number];
    LAUNCH(kernel("_Z5faultPfi"), NULL, 0);
    exit(cuCtxSynchronize() != CUDA_SUCCESS);
}

/* Runs out of memory, and exits with the number. It tries for less if a word follows. */
SCENE(runs_out) {
    for (volatile size_t size = (size_t)1 << 31; cuMemAlloc_v2(&memory, size) && command[3];)
        size /= 2;
    exit(number);
}

/* Tries again from the same line, but by another instruction. */
SCENE(falls_back) {
    exit(cuMemAlloc_v2(&memory, (size_t)1 << 31) && !cuMemAlloc_v2(&memory, 4096));
}

static pthread_barrier_t meeting;

static int hold_the_loader(__attribute__((unused)) struct dl_phdr_info *library,
                           __attribute__((unused)) size_t size,
                           __attribute__((unused)) void *unused) {
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return 1;
}

static void *visit_libraries(void *unused) {
    dl_iterate_phdr(hold_the_loader, NULL);
    return unused;
}

/* Launches while another thread holds the dynamic loader's lock, and waits for this one. */
SCENE(loader_busy) {
    pthread_t other;
    int (*launch_from_plugin)(void) = dlsym(dlopen(command[2], RTLD_NOW), "plugin_launch");
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&other, NULL, visit_libraries, NULL);
    pthread_barrier_wait(&meeting);
    show(LAUNCH(fill, NULL, 0));
    show(launch_from_plugin());
    pthread_barrier_wait(&meeting);
    pthread_join(other, NULL);
}

/* Leaves a kernel running, says so, and becomes the rest of the command line, or else waits. */
SCENE(leaves) {
    LAUNCH(kernel("hang"), NULL, 0);
    show(getpid());
    fflush(stdout);
    if (command[2])
        execvp(command[2], command + 2);
    pause();
}

SCENE(compiles) {
    LAUNCH(kernel("slow to compile"), NULL, 0);
    cuCtxSynchronize();
}

SCENE(asked_dump) {
    stand_in_dump();
    show(cuCtxSynchronize());
    go_wrong("assert");
}

SCENE(hang) {
    LAUNCH(fill, NULL, 0);
    cuCtxSynchronize();
    LAUNCH(kernel("hang"), NULL, 0);
    cuCtxSynchronize(); /* waits */
}

SCENE(sleeps) {
    LAUNCH(fill, NULL, 0);
    LAUNCH(number ? kernel("hang") : fill, NULL, 0);
    pause();
}

SCENE(killed) {
    LAUNCH(fill, NULL, 9);
    raise(SIGKILL);
}

/* Stands in for a disk with room for the start of each table, and no more. */
__attribute__((visibility("default"))) int posix_fallocate(int fd, off_t offset, off_t len) {
    if (fill && getenv("STAND_IN_FULL_DISK"))
        return ENOSPC;
    return ((__typeof__(&posix_fallocate))dlsym(RTLD_NEXT, "posix_fallocate"))(fd, offset, len);
}

SCENE(many) {
    for (int i = 1; i <= number; i++) {
        LAUNCH(fill, NULL, i);
        if (i % 1000 == 0 && !command[3])
            cuCtxSynchronize();
    }
}

static void *launch_some(void *count) {
    cuCtxSetCurrent(context);
    for (int i = 0; i < *(int *)count; i++) {
        CUdeviceptr brief;
        LAUNCH(fill, NULL, i); /* in a thread */
        cuMemAlloc_v2(&brief, 1);
        cuMemFree_v2(brief);
    }
    return NULL;
}

static void in_eight_threads(void *(*work)(void *), void *argument) {
    pthread_t all[8];
    for (int i = 0; i < 8; i++)
        pthread_create(&all[i], NULL, work, argument);
    for (int i = 0; i < 8; i++)
        pthread_join(all[i], NULL);
}

SCENE(threads) {
    for (int round = 0; round < number; round++)
        in_eight_threads(launch_some, &(int){number > 1 ? 1 : 500});
}

/* Shows the argument and the grid id of each launch. One in ten is refused. */
static void *launch_numbered(void *numbered) {
    static _Atomic int launched;
    cuCtxSetCurrent(context);
    for (int i = 1; i <= 200; i++) {
        int value = ++launched;
        if (cuLaunchKernel(numbered, 1, 1, 1, i % 10 ? 1 : 2048, 1, 1, 0, NULL,
                           (void *[]){&memory, &value}, NULL) == CUDA_SUCCESS)
            printf("%d %u\n", value, stand_in_grid_id());
    }
    return NULL;
}

SCENE(overlaps) {
    in_eight_threads(launch_numbered, kernel("numbered"));
}

/* The forks wait for its first launch, which allocates: unlike libc's malloc(), a sanitizer's can
 * stay locked in a child. It outlives them, since a child could not join a thread that had ended.
 */
static void *launch_and_stay(void *count) {
    launch_some(&(int){1});
    pthread_barrier_wait(&meeting);
    launch_some(count);
    pthread_barrier_wait(&meeting);
    return NULL;
}

/* Forks while another thread is in the recorder. Every other child calls the driver. */
SCENE(forks) {
    pthread_t busy;
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&busy, NULL, launch_and_stay, &(int){4999});
    pthread_barrier_wait(&meeting);
    for (int i = 0; i < 20; i++) {
        int status = 0;
        if (fork() == 0)
            _exit(i % 2 ? (int)LAUNCH(fill, NULL, i) : 0);
        if (wait(&status) < 0 || status != 0)
            exit(1);
    }
    pthread_barrier_wait(&meeting);
    pthread_join(busy, NULL);
}

SCENE(execs) {
    LAUNCH(fill, NULL, 1);
    execl(command[0], command[0], "basic", (char *)NULL);
}

SCENE(coroutine) {
    static char stack[1 << 18];
    ucontext_t outer, inner;
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    inner.uc_link = &outer;
    makecontext(&inner, basic, 0);
    swapcontext(&outer, &inner);
}

/* Loads each library that is named, which may well take the place of the one before. */
SCENE(plugins) {
    for (char **path = command + 2; *path; path++) {
        void *plugin = dlopen(*path, RTLD_NOW);
        ((int (*)(void))dlsym(plugin, "plugin_launch"))();
        dlclose(plugin);
    }
}

SCENE(allocate) {
    for (int i = 0; i < 4; i++)
        show(cuMemAlloc_v2(&memory, 8));
}

/* Launches the kernel command[3] of the file command[2], whose parameters are at most these. */
SCENE(from_image) {
    enum { MOST_BYTES = 1 << 20 };
    static char large[5000];
    char *image = calloc(1, MOST_BYTES);
    FILE *file = fopen(command[2], "rb");
    if (!image || !file || fread(image, 1, MOST_BYTES - 1, file) == 0)
        abort();
    fclose(file);
    CUmodule module;
    CUfunction function;
    cuModuleLoadData(&module, image);
    free(image);
    cuModuleGetFunction(&function, module, command[3]);
    void *values[] = {&(char){3}, &memory, &(short){5}, large};
    cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, values, NULL);
    cuModuleUnload(module);
}

/* One stream gets `number` launches and stops, while another fills the ring twice over. */
SCENE(left_behind) {
    CUstream stopped = (CUstream)0x100, busy = (CUstream)0x200;
    for (int i = 0; i < abs(number); i++)
        LAUNCH(fill, stopped, i); /* left behind */
    for (int i = 0; i < 40000; i++)
        LAUNCH(fill, busy, -1);
    cuStreamSynchronize(busy);
    if (number < 0)
        cuStreamSynchronize(stopped);
}

SCENE(shows_environment) {
    for (char **entry = environ; *entry; entry++)
        puts(*entry);
}

static void wait_in_green(bool for_all) {
    CUgreenCtx green;
    CUcontext part;
    cuGreenCtxCreate(&green, NULL, 0, 1);
    cuCtxFromGreenCtx(&part, green);
    cuCtxSetCurrent(part);
    LAUNCH(number ? kernel("fault") : fill, NULL, 1);
    cuCtxSetCurrent(for_all ? context : part);
    show(cuCtxSynchronize());
    cuCtxSetCurrent(context);
    cuGreenCtxDestroy(green);
}

SCENE(green_part) {
    wait_in_green(false);
}

SCENE(green_whole) {
    wait_in_green(true);
}

int main(int argc, char **argv) {
#define ROW(name)                                                                                  \
    { #name, name }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {ROW(basic),       ROW(forms),       ROW(reload),
                  ROW(completion),  ROW(allocations), ROW(churn),
                  ROW(failures),    ROW(graphs),      ROW(fault),
                  ROW(assertion),   ROW(asked_dump),  ROW(hang),
                  ROW(sleeps),      ROW(killed),      ROW(many),
                  ROW(threads),     ROW(forks),       ROW(execs),
                  ROW(coroutine),   ROW(plugins),     ROW(allocate),
                  ROW(never_waits), ROW(compiles),    ROW(never_asks),
                  ROW(profiled),    ROW(pointers),    ROW(runs_out),
                  ROW(falls_back),  ROW(loader_busy), ROW(leaves),
                  ROW(left_behind), ROW(from_image),  ROW(shows_environment),
                  ROW(green_part),  ROW(green_whole), ROW(lives_on),
                  ROW(overlaps)};
    command = argv;
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    cuInit(0);
    if (cuDevicePrimaryCtxRetain(&context, 0) != CUDA_SUCCESS)
        return 3;
    cuCtxSetCurrent(context);
    cuMemAlloc_v2(&memory, 4096);
    fill = kernel("_Z4fillPfi");
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play(); /* play */
            return 0;
        }
    }
    return 2;
}
