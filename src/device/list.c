/* The devices, read from the driver once. */
#include "device/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cure/status.h>

#include "driver/system.h"

enum { REASON_SIZE = 768 };

struct device_entry {
    cure_device device; /* first, so that a device leads back to its entry */
    CUdevice handle;
    CUresult status; /* one broken device must not hide the others */
    char name[256];
    char uuid[sizeof "GPU-01234567-0123-0123-0123-0123456789ab"];
    char pci_bus_id[32];
};

static struct {
    const cure__driver *driver;
    struct device_entry *entries;
    int count;
    cure_device_result result;
    char reason[REASON_SIZE];
} list;

static _Thread_local char reason[REASON_SIZE];

const char *cure_device_reason(void) {
    return reason;
}

cure_device_result cure__device_fail(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return (cure_device_result)code;
}

const cure__driver *cure__device_driver(void) {
    return list.driver;
}

CUdevice cure__device_handle(const cure_device *device) {
    return ((const struct device_entry *)device)->handle;
}

int cure__device_attribute(const cure_device *device, CUdevice_attribute attribute) {
    int value;
    CUresult status =
        list.driver->cuDeviceGetAttribute(&value, attribute, cure__device_handle(device));
    return status == CUDA_SUCCESS ? value : 0;
}

/* Of a MIG instance, the newer call gives the instance's UUID and the older its GPU's. */
static void read_uuid(struct device_entry *entry) {
    CUuuid gpu, own;
    if (list.driver->cuDeviceGetUuid(&gpu, entry->handle) != CUDA_SUCCESS)
        return;
    if (list.driver->cuDeviceGetUuid_v2(&own, entry->handle) != CUDA_SUCCESS)
        own = gpu;

    char *end = entry->uuid;
    end += sprintf(end, "%s", memcmp(own.bytes, gpu.bytes, sizeof own.bytes) == 0 ? "GPU" : "MIG");
    for (size_t i = 0; i < sizeof own.bytes; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        end += sprintf(end, "%s%02x", starts_group ? "-" : "", (unsigned char)own.bytes[i]);
    }
}

/* A core does one fused multiply-add a cycle, and memory moves data on both edges of its clock. */
static void work_out_peaks(cure_device *device) {
    double core_hz = 1e3 * cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    double memory_hz = 1e3 * cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    int bus_bits = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
    int fp64_ratio =
        cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);

    device->fp32_flops = 2 * core_hz * device->sm_count * device->architecture->cores_per_sm;
    device->fp64_flops = fp64_ratio ? device->fp32_flops / fp64_ratio : 0;
    device->bandwidth = 2 * memory_hz * bus_bits / 8;
}

static CUresult read_entry(struct device_entry *entry, int number) {
    const cure__driver *driver = list.driver;
    cure_device *device = &entry->device;
    *device = (cure_device){.number = number,
                            .name = entry->name,
                            .uuid = entry->uuid,
                            .pci_bus_id = entry->pci_bus_id};

    CUresult status = driver->cuDeviceGet(&entry->handle, number);
    if (status == CUDA_SUCCESS)
        status = driver->cuDeviceGetName(entry->name, sizeof entry->name - 1, entry->handle);
    if (status == CUDA_SUCCESS)
        status = driver->cuDeviceTotalMem_v2(&device->memory, entry->handle);
    if (status != CUDA_SUCCESS)
        return status;

    read_uuid(entry);
    driver->cuDeviceGetPCIBusId(entry->pci_bus_id, sizeof entry->pci_bus_id - 1, entry->handle);
    device->major = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    device->minor = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    device->architecture = cure_architecture_nearest(device->major, device->minor);
    device->estimated = !cure_architecture_find(device->major, device->minor);
    device->integrated = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED);
    device->sm_count = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    work_out_peaks(device);
    return CUDA_SUCCESS;
}

static cure_device_result fail_to_start(CUresult status) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool about_devices = status == CUDA_ERROR_NO_DEVICE || status == CUDA_ERROR_INVALID_DEVICE;
    if (about_devices && visible)
        return cure__device_fail(status, "the driver finds no GPU with CUDA_VISIBLE_DEVICES=\"%s\"",
                                 visible);
    if (about_devices)
        return cure__device_fail(status, "the driver finds no GPU");
    return cure__device_fail(status, "the driver (%s) does not start: %s (%d)", cure__driver_path(),
                             cure_status_name(CURE_DRIVER, status), status);
}

static cure_device_result read_list(void) {
    const char *absent;
    list.driver = cure__driver_open(&absent);
    if (!list.driver)
        return cure__device_fail(CURE_DEVICE_NONE, "%s", absent);

    int count = 0;
    CUresult status = list.driver->cuInit(0);
    if (status == CUDA_SUCCESS)
        status = list.driver->cuDeviceGetCount(&count);
    if (status == CUDA_SUCCESS && count <= 0)
        status = CUDA_ERROR_NO_DEVICE;
    if (status != CUDA_SUCCESS)
        return fail_to_start(status);

    list.entries = calloc((size_t)count, sizeof *list.entries);
    if (!list.entries)
        return cure__device_fail(CUDA_ERROR_OUT_OF_MEMORY, "no host memory for %d devices", count);
    for (int number = 0; number < count; number++)
        list.entries[number].status = read_entry(&list.entries[number], number);
    list.count = count;
    return CURE_DEVICE_OK;
}

static void load_list(void) {
    list.result = read_list();
    memcpy(list.reason, reason, sizeof reason);
}

cure_device_result cure_device_count(int *count) {
    static cure__once_flag once;
    cure__once(&once, load_list);
    *count = list.count;
    return list.result ? cure__device_fail(list.result, "%s", list.reason) : CURE_DEVICE_OK;
}

static cure_device_result fail_for_range(int number) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    char range[48] = "the only one is 0";
    if (list.count > 1)
        snprintf(range, sizeof range, "they go from 0 to %d", list.count - 1);
    if (!visible)
        return cure__device_fail(CURE_DEVICE_INVALID, "there is no device %d: %s", number, range);
    return cure__device_fail(CURE_DEVICE_INVALID,
                             "there is no device %d: %s, since CUDA counts from 0 those that "
                             "CUDA_VISIBLE_DEVICES=\"%s\" names",
                             number, range, visible);
}

cure_device_result cure_device_get(int number, const cure_device **device) {
    *device = NULL;
    int count;
    cure_device_result result = cure_device_count(&count);
    if (result != CURE_DEVICE_OK)
        return result;
    if (number < 0 || number >= count)
        return fail_for_range(number);

    const struct device_entry *entry = &list.entries[number];
    if (entry->status != CUDA_SUCCESS)
        return cure__device_fail(entry->status, "the driver cannot describe device %d: %s (%d)",
                                 number, cure_status_name(CURE_DRIVER, entry->status),
                                 entry->status);
    *device = &entry->device;
    return CURE_DEVICE_OK;
}
