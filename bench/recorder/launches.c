/* A worker of overhead.py that launches an empty kernel. It answers each line "launch COUNT" with
 * the seconds that the host spent on one launch, each line "synchronize COUNT" with those of a
 * launch and a wait for it, and each line "memory" with its resident bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "driver/driver.h"

/* Fewer than the driver's queue holds, so that the host never waits for the GPU. */
enum { BATCH = 250 };

static const char ptx[] = ".version 6.3\n.target sm_50\n.address_size 64\n"
                          ".entry empty(.param .u64 a, .param .u64 b, .param .u32 n) { ret; }\n";

static const cure__driver *driver;

static void check(CUresult status) {
    if (status != CUDA_SUCCESS) {
        fprintf(stderr, "bench-launches: CUDA error %d\n", status);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_launches(CUfunction kernel, long count) {
    void *arguments[] = {&(uint64_t){1}, &(uint64_t){2}, &(uint32_t){3}};
    double spent = 0;
    for (long done = 0; done < count; done += BATCH) {
        double start = now();
        for (int i = 0; i < BATCH; i++)
            check(driver->cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
        spent += now() - start;
        check(driver->cuCtxSynchronize());
    }
    return spent / (double)count;
}

static double time_round_trips(CUfunction kernel, long count) {
    void *arguments[] = {&(uint64_t){1}, &(uint64_t){2}, &(uint32_t){3}};
    double start = now();
    for (long i = 0; i < count; i++) {
        check(driver->cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
        check(driver->cuCtxSynchronize());
    }
    return (now() - start) / (double)count;
}

static long resident_bytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1)
        exit(1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

int main(void) {
    const char *reason;
    driver = cure__driver_open(&reason);
    if (!driver) {
        fprintf(stderr, "bench-launches: %s\n", reason);
        return 1;
    }
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    check(driver->cuInit(0));
    check(driver->cuDevicePrimaryCtxRetain(&context, 0));
    check(driver->cuCtxSetCurrent(context));
    check(driver->cuModuleLoadData(&module, ptx));
    check(driver->cuModuleGetFunction(&kernel, module, "empty"));

    char line[64];
    long count;
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "launch %ld", &count) == 1)
            printf("= %g\n", time_launches(kernel, count));
        else if (sscanf(line, "synchronize %ld", &count) == 1)
            printf("= %g\n", time_round_trips(kernel, count));
        else
            printf("= %ld\n", resident_bytes());
        fflush(stdout);
    }
    return 0;
}
