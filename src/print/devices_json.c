#include "print/devices.h"

/* The facts use "" and 0 for what is not known, and JSON uses null. */

static json_t *text_or_null(const char *text) {
    return json_text(*text ? text : NULL);
}

static json_t *figure_or_null(double figure) {
    return figure > 0 ? json_integer((json_int_t)figure) : json_null();
}

static json_t *toolkit_or_null(int version) {
    return version ? json_sprintf("%d.%d", version / 1000, version % 1000 / 10) : json_null();
}

static json_t *capability(int major, int minor) {
    return json_sprintf("%d.%d", major, minor);
}

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

/* Of an unknown architecture nothing is stated but the estimate and what it rests on. */
static void put_architecture(json_t *object, const cure_device *device) {
    const cure_architecture *nearest = device->architecture;
    const cure_architecture *exact = device->estimated ? &(cure_architecture){0} : nearest;
    put(object, "compute_capability", capability(device->major, device->minor));
    put(object, "architecture", json_text(exact->name));
    put(object, "estimated_from",
        device->estimated ? capability(nearest->major, nearest->minor) : json_null());
    put(object, "first_toolkit", toolkit_or_null(exact->first_toolkit));
    put(object, "last_toolkit", toolkit_or_null(exact->last_toolkit));
    put(object, "first_driver", figure_or_null(exact->first_driver));
    put(object, "last_driver", figure_or_null(exact->last_driver));
    put(object, "sm_count", json_integer(device->sm_count));
    put(object, "cores_per_sm", json_integer(nearest->cores_per_sm));
    put(object, "cores", json_integer((json_int_t)device->sm_count * nearest->cores_per_sm));
}

static json_t *peers_to_json(const GArray *peers) {
    json_t *array = json_array();
    for (unsigned i = 0; i < peers->len; i++)
        json_array_append_new(array, json_integer(g_array_index(peers, int, i)));
    return array;
}

static json_t *attributes_to_json(const GArray *attributes) {
    json_t *object = json_object();
    for (unsigned i = 0; i < attributes->len; i++) {
        const struct attribute *attribute = &g_array_index(attributes, struct attribute, i);
        put(object, attribute->name, json_integer(attribute->value));
    }
    return object;
}

json_t *devices_gpu_to_json(const struct gpu *gpu) {
    const cure_device *device = gpu->device;
    json_t *object = json_object();
    put(object, "number", json_integer(device->number));
    put(object, "nvidia_smi_index", gpu->board ? json_integer(gpu->board->index) : json_null());
    put(object, "selected_by", json_text(gpu->selector));
    put(object, "name", json_text(device->name));
    put(object, "uuid", text_or_null(device->uuid));
    put(object, "pci_bus_id", text_or_null(device->pci_bus_id));
    put_architecture(object, device);
    put(object, "fp32_flops", figure_or_null(device->fp32_flops));
    put(object, "fp64_flops", figure_or_null(device->fp64_flops));
    put(object, "bandwidth", figure_or_null(device->bandwidth));
    put(object, "memory", json_integer((json_int_t)device->memory));
    put(object, "free_memory", gpu->free_memory < 0 ? json_null() : json_integer(gpu->free_memory));
    put(object, "compute_mode", json_text(gpu->compute_mode));
    put(object, "peers", peers_to_json(gpu->peers));
    put(object, "attributes", attributes_to_json(gpu->attributes));
    return object;
}

static json_t *board_to_json(const struct board *board) {
    json_t *object = json_object();
    put(object, "nvidia_smi_index", json_integer(board->index));
    put(object, "name", text_or_null(board->name));
    put(object, "uuid", text_or_null(board->uuid));
    put(object, "pci_bus_id", text_or_null(board->pci_bus_id));
    return object;
}

void devices_add_json(json_t *object, const device_survey *survey) {
    json_t *devices = json_array();
    for (unsigned i = 0; i < survey->gpus->len; i++)
        json_array_append_new(devices,
                              devices_gpu_to_json(&g_array_index(survey->gpus, struct gpu, i)));

    json_t *hidden = json_array();
    for (unsigned i = 0; i < survey->boards->len; i++) {
        const struct board *board = &g_array_index(survey->boards, struct board, i);
        if (board->hidden)
            json_array_append_new(hidden, board_to_json(board));
    }

    put(object, "driver_version", text_or_null(survey->driver_version));
    put(object, "cuda_version", toolkit_or_null(survey->cuda_version));
    put(object, "cuda_visible_devices", json_text(survey->visible));
    put(object, "cuda_device_order", json_text(survey->order));
    put(object, "devices", devices);
    put(object, "hidden", hidden);
}
