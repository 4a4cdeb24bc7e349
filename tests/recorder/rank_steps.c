/* One rank of a job, on the stand-ins. Usage: RANK=R rank-steps SIZE [STEP[:NUMBER][!]]...
 *
 * An operation with `!` never ends. The tests find lines by the comments that end them. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stand_in_nccl.h"

enum { FLOAT = 7, SUM = 0 };

static void *world, *current;
static CUstream stream;
static CUgraphExec replay;
static int peer;

static void launch(const char *name) {
    CUfunction kernel;
    cuModuleGetFunction(&kernel, NULL, name);
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
}

static void capture(void *buffer, size_t count) {
    CUgraph graph;
    cuStreamBeginCapture_v2(stream, cudaStreamCaptureModeGlobal);
    ncclAllReduce(buffer, buffer, count, FLOAT, SUM, current, stream); /* captures */
    cuStreamEndCapture(stream, &graph);
    cuGraphInstantiateWithFlags(&replay, graph, 0);
    cuGraphDestroy(graph);
}

static __typeof__(ncclAllReduce) *open_all_reduce(void) {
    return dlsym(dlopen("libnccl.so", RTLD_NOW), "ncclAllReduce");
}

static void take(const char *step) {
    const char *colon = strchr(step, ':');
    int number = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    void *buffer = strchr(step, '!') ? NULL : &number;
#define ON(name) if (strncmp(step, name, strlen(name)) == 0)
    /* clang-format off */
    ON("reduce") ncclAllReduce(buffer, buffer, number, FLOAT, SUM, current, stream); /* reduces */
    ON("opened") open_all_reduce()(buffer, buffer, number, FLOAT, SUM, current, stream); /* opens */
    ON("broadcast") ncclBroadcast(buffer, buffer, number, FLOAT, 0, current, stream);
    ON("send") ncclSend(buffer, number, FLOAT, peer, current, stream);
    ON("receive") ncclRecv(buffer, number, FLOAT, peer, current, stream);
    ON("split") ncclCommSplit(world, 0, 0, &current, NULL);
    ON("world") current = world;
    ON("abort") ncclCommAbort(current);
    ON("capture") capture(buffer, number);
    ON("replay") cuGraphLaunch(replay, stream);
    ON("launch") launch(colon ? colon + 1 : "");
    ON("test") setenv("PYTEST_CURRENT_TEST", colon ? colon + 1 : "", 1);
    ON("wait") cuCtxSynchronize(); /* waits */
    ON("sleep") usleep((unsigned)number * 1000); /* sleeps */
    ON("say") dprintf(STDERR_FILENO, "%s\n", colon ? colon + 1 : "");
    ON("exit") exit(number);
    /* clang-format on */
}

int main(int argc, char **argv) {
    const char *given = getenv("RANK");
    int rank = given ? (int)strtol(given, NULL, 10) : 0;
    int size = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    CUcontext context;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuStreamCreate(&stream, 0);
    if (size > 1)
        ncclCommInitRank(&world, size, (struct unique_id){"job"}, rank);
    current = world;
    peer = rank ^ 1;
    for (int i = 2; i < argc; i++)
        take(argv[i]);
    return 0;
}
