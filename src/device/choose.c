/* Choosing a device, and opening it. */
#include <cure/status.h>

#include "device/list.h"
#include "device/nvml.h"

/* The score of a device that cannot be chosen. */
#define UNFIT (-1.0)

static int compute_mode(const cure_device *device) {
    return cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
}

static bool reaches(const cure_device *device, int major, int minor) {
    return device->major > major || (device->major == major && device->minor >= minor);
}

/* Leaves the thread's context, and whether the device has one, as they were. */
static double free_memory_by_context(const cure_device *device) {
    const cure__driver *driver = cure__device_driver();
    CUcontext context;
    if (driver->cuDevicePrimaryCtxRetain(&context, cure__device_handle(device)) != CUDA_SUCCESS)
        return UNFIT;

    size_t free_bytes, total;
    CUresult status = driver->cuCtxPushCurrent_v2(context);
    if (status == CUDA_SUCCESS) {
        status = driver->cuMemGetInfo_v2(&free_bytes, &total);
        driver->cuCtxPopCurrent_v2(&context);
    }
    driver->cuDevicePrimaryCtxRelease_v2(cure__device_handle(device));
    return status == CUDA_SUCCESS ? (double)free_bytes : UNFIT;
}

/* A context takes time and memory on a GPU that may be somebody else's, so NVML is asked first. In
 * an exclusive mode only a context tells whether the device can be had at all. */
static double free_memory(const cure_device *device, const struct nvml *nvml) {
    bool shared = compute_mode(device) == cudaComputeModeDefault;
    int64_t bytes = shared ? cure__nvml_free_memory(nvml, device->uuid) : -1;
    return bytes >= 0 ? (double)bytes : free_memory_by_context(device);
}

/* Where the driver gives no clock, the cores decide. */
static double speed(const cure_device *device) {
    double cores = (double)device->sm_count * device->architecture->cores_per_sm;
    return device->fp32_flops > 0 ? device->fp32_flops : cores;
}

struct device_search {
    cure_device_choice choice;
    int major, minor;
    struct nvml nvml; /* open only for CURE_DEVICE_MOST_FREE_MEMORY */
    int of_kind;      /* how many devices were of the kind asked for */
    int new_enough;   /* and how many of those had the compute capability */
};

static double score(struct device_search *search, const cure_device *device) {
    if (search->choice == CURE_DEVICE_INTEGRATED && !device->integrated)
        return UNFIT;
    search->of_kind++;
    if (!reaches(device, search->major, search->minor))
        return UNFIT;
    search->new_enough++;
    if (compute_mode(device) == cudaComputeModeProhibited)
        return UNFIT;
    return search->choice == CURE_DEVICE_MOST_FREE_MEMORY ? free_memory(device, &search->nvml)
                                                          : speed(device);
}

static const cure_device *find_best(struct device_search *search, int count) {
    const cure_device *best = NULL;
    double best_score = UNFIT;
    for (int number = 0; number < count; number++) {
        const cure_device *device;
        if (cure_device_get(number, &device) != CURE_DEVICE_OK)
            continue;
        double device_score = score(search, device);
        if (device_score > best_score) {
            best = device;
            best_score = device_score;
        }
    }
    return best;
}

static cure_device_result fail_to_choose(const struct device_search *search, int count) {
    bool integrated = search->choice == CURE_DEVICE_INTEGRATED;
    if (search->of_kind == 0)
        return cure__device_fail(CURE_DEVICE_NONE, "no device is %s (%d seen)",
                                 integrated ? "integrated" : "one that the driver can describe",
                                 count);
    if (search->new_enough == 0)
        return cure__device_fail(
            CURE_DEVICE_TOO_OLD, "no %sdevice has compute capability %d.%d or later (%d seen)",
            integrated ? "integrated " : "", search->major, search->minor, search->of_kind);
    return cure__device_fail(
        CURE_DEVICE_UNAVAILABLE,
        "every device that fits is in the prohibited compute mode%s (%d seen)",
        search->choice == CURE_DEVICE_MOST_FREE_MEMORY ? " or refuses a context" : "",
        search->new_enough);
}

cure_device_result cure_device_choose(cure_device_choice choice, int major, int minor,
                                      const cure_device **device) {
    *device = NULL;
    if ((unsigned)choice > CURE_DEVICE_INTEGRATED)
        return cure__device_fail(CUDA_ERROR_INVALID_VALUE, "%d is no cure_device_choice",
                                 (int)choice);
    int count;
    cure_device_result result = cure_device_count(&count);
    if (result != CURE_DEVICE_OK)
        return result;

    struct device_search search = {.choice = choice, .major = major, .minor = minor};
    if (choice == CURE_DEVICE_MOST_FREE_MEMORY)
        cure__nvml_open(&search.nvml);
    *device = find_best(&search, count);
    cure__nvml_close(&search.nvml);
    return *device ? CURE_DEVICE_OK : fail_to_choose(&search, count);
}

cure_device_result cure_device_require(int number, int major, int minor) {
    const cure_device *device;
    cure_device_result result = cure_device_get(number, &device);
    if (result != CURE_DEVICE_OK || reaches(device, major, minor))
        return result;
    return cure__device_fail(CURE_DEVICE_TOO_OLD,
                             "device %d (%s) has compute capability %d.%d, and %d.%d is required",
                             number, device->name, device->major, device->minor, major, minor);
}

cure_device_result cure_device_open(int number) {
    const cure_device *device;
    cure_device_result result = cure_device_get(number, &device);
    if (result != CURE_DEVICE_OK)
        return result;
    int mode = compute_mode(device);
    if (mode == cudaComputeModeProhibited)
        return cure__device_fail(CURE_DEVICE_UNAVAILABLE,
                                 "device %d (%s) is in the prohibited compute mode", number,
                                 device->name);

    /* The reference is kept for the life of the process, as the runtime keeps its own. */
    const cure__driver *driver = cure__device_driver();
    CUcontext context;
    CUresult status = driver->cuDevicePrimaryCtxRetain(&context, cure__device_handle(device));
    if (status == CUDA_SUCCESS)
        status = driver->cuCtxSetCurrent(context);
    if (status == CUDA_SUCCESS)
        return CURE_DEVICE_OK;
    return cure__device_fail(status, "device %d (%s) refuses a context%s: %s (%d)", number,
                             device->name,
                             mode == cudaComputeModeDefault
                                 ? ""
                                 : ", and its exclusive compute mode admits one process at a time",
                             cure_status_name(CURE_DRIVER, status), status);
}
