#include "read/machine/devices.h"

#include <string.h>

#include "device/list.h"

static const struct {
    CUdevice_attribute id;
    const char *name;
} attribute_names[] = {
#define DEVICE_ATTRIBUTE(value, driver_name, runtime_name) {driver_name, #driver_name},
#define DRIVER_ATTRIBUTE(value, driver_name) {driver_name, #driver_name},
#include <cure/cuda/device_attributes.def>
};

/* A GPU that NVML cannot reach is left out, as nvidia-smi leaves it out, and keeps its index. */
static void read_boards(device_survey *self, const struct nvml *nvml) {
    unsigned count = 0;
    nvml->nvmlDeviceGetCount_v2(&count);
    for (unsigned index = 0; index < count; index++) {
        nvmlDevice_t handle;
        if (nvml->nvmlDeviceGetHandleByIndex_v2(index, &handle) != NVML_SUCCESS)
            continue;

        struct board board = {.index = (int)index, .hidden = true};
        nvml->nvmlDeviceGetName(handle, board.name, sizeof board.name - 1);
        nvml->nvmlDeviceGetUUID(handle, board.uuid, sizeof board.uuid - 1);
        nvmlPciInfo_t pci;
        if (nvml->nvmlDeviceGetPciInfo_v3(handle, &pci) == NVML_SUCCESS)
            g_snprintf(board.pci_bus_id, sizeof board.pci_bus_id, "%04X:%02X:%02X.0", pci.domain,
                       pci.bus, pci.device);
        g_array_append_val(self->boards, board);
    }
}

/* A MIG instance has a UUID of its own, but the place on the bus of its GPU. */
static struct board *find_board(GArray *boards, const cure_device *device) {
    struct board *on_bus = NULL;
    for (unsigned i = 0; i < boards->len; i++) {
        struct board *board = &g_array_index(boards, struct board, i);
        if (*device->uuid && strcmp(board->uuid, device->uuid) == 0)
            return board;
        if (*device->pci_bus_id && g_ascii_strcasecmp(board->pci_bus_id, device->pci_bus_id) == 0)
            on_bus = board;
    }
    return on_bus;
}

static void clear_attribute(void *attribute) {
    g_free(((struct attribute *)attribute)->name);
}

static GArray *read_attributes(const cure_device *device) {
    GArray *attributes = g_array_new(false, false, sizeof(struct attribute));
    g_array_set_clear_func(attributes, clear_attribute);
    for (size_t i = 0; i < G_N_ELEMENTS(attribute_names); i++) {
        struct attribute attribute;
        if (cure__device_driver()->cuDeviceGetAttribute(&attribute.value, attribute_names[i].id,
                                                        cure__device_handle(device)) !=
            CUDA_SUCCESS)
            continue;
        attribute.name =
            g_ascii_strdown(attribute_names[i].name + strlen("CU_DEVICE_ATTRIBUTE_"), -1);
        g_array_append_val(attributes, attribute);
    }
    return attributes;
}

static GArray *read_peers(const cure_device *device, int count) {
    GArray *peers = g_array_new(false, false, sizeof(int));
    for (int number = 0; number < count; number++) {
        const cure_device *peer;
        int reaches = 0;
        if (number != device->number && cure_device_get(number, &peer) == CURE_DEVICE_OK)
            cure__device_driver()->cuDeviceCanAccessPeer(&reaches, cure__device_handle(device),
                                                         cure__device_handle(peer));
        if (reaches)
            g_array_append_val(peers, number);
    }
    return peers;
}

static const char *name_compute_mode(int mode) {
    static const char *const names[] = {
        [cudaComputeModeDefault] = "default",
        [cudaComputeModeExclusive] = "exclusive thread",
        [cudaComputeModeProhibited] = "prohibited",
        [cudaComputeModeExclusiveProcess] = "exclusive process",
    };
    return (size_t)mode < G_N_ELEMENTS(names) ? names[mode] : "unknown";
}

static void read_gpu(device_survey *self, const struct nvml *nvml, int number, int count) {
    const cure_device *device;
    if (cure_device_get(number, &device) != CURE_DEVICE_OK) {
        g_ptr_array_add(self->failures, g_strdup(cure_device_reason()));
        return;
    }

    struct board *board = find_board(self->boards, device);
    if (board)
        board->hidden = false;
    int mode = cure__device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
    bool selected = self->selectors && (unsigned)number < g_strv_length(self->selectors);
    struct gpu gpu = {
        .device = device,
        .board = board,
        .selector = selected ? self->selectors[number] : NULL,
        .free_memory = cure__nvml_free_memory(nvml, device->uuid),
        .prohibited = mode == cudaComputeModeProhibited,
        .compute_mode = name_compute_mode(mode),
        .attributes = read_attributes(device),
        .peers = read_peers(device, count),
    };
    g_array_append_val(self->gpus, gpu);
}

static void clear_gpu(void *item) {
    struct gpu *gpu = item;
    g_array_unref(gpu->attributes);
    g_array_unref(gpu->peers);
}

device_survey *device_survey_read(void) {
    device_survey *self = g_new0(device_survey, 1);
    self->gpus = g_array_new(false, false, sizeof(struct gpu));
    g_array_set_clear_func(self->gpus, clear_gpu);
    self->boards = g_array_new(false, false, sizeof(struct board));
    self->failures = g_ptr_array_new_with_free_func(g_free);
    self->visible = g_getenv("CUDA_VISIBLE_DEVICES");
    self->order = g_getenv("CUDA_DEVICE_ORDER");
    self->selectors = self->visible ? g_strsplit(self->visible, ",", -1) : NULL;

    struct nvml nvml;
    cure__nvml_open(&nvml);
    nvml.nvmlSystemGetDriverVersion(self->driver_version, sizeof self->driver_version - 1);
    read_boards(self, &nvml);

    int count;
    if (cure_device_count(&count) != CURE_DEVICE_OK)
        g_ptr_array_add(self->failures, g_strdup(cure_device_reason()));
    for (int number = 0; number < count; number++)
        read_gpu(self, &nvml, number, count);
    cure__nvml_close(&nvml);

    const cure__driver *driver = cure__driver_open(NULL);
    if (driver)
        driver->cuDriverGetVersion(&self->cuda_version);
    return self;
}

void device_survey_free(device_survey *self) {
    g_array_unref(self->gpus);
    g_array_unref(self->boards);
    g_ptr_array_unref(self->failures);
    g_strfreev(self->selectors);
    g_free(self);
}
