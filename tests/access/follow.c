#include "access/follow.h"

#include "access/show.h"
#include "read/code/address.h"

static uint64_t read_number(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static void read_three(const json_t *object, const char *key, uint32_t three[3]) {
    for (size_t i = 0; i < 3; i++)
        three[i] = (uint32_t)json_integer_value(json_array_get(json_object_get(object, key), i));
}

static GBytes *read_bytes(const json_t *object, const char *key) {
    size_t size;
    void *bytes = g_base64_decode(json_string_value(json_object_get(object, key)), &size);
    return g_bytes_new_take(bytes, size);
}

static json_t *follow_threads(const json_t *request, const struct access_site *site,
                              GBytes *parameters) {
    const json_t *threads = json_object_get(request, "threads");
    json_t *shown = json_array();
    for (size_t i = 0; i < json_array_size(threads); i++) {
        const json_t *each = json_array_get(threads, i);
        struct stopped_thread thread = {
            .inputs = {.lane = read_number(each, "lane"), .parameters = parameters},
            .index = site->code->count};
        read_three(each, "block", thread.inputs.block);
        read_three(each, "thread", thread.inputs.thread);
        read_three(request, "block_size", thread.inputs.block_size);
        read_three(request, "grid_size", thread.inputs.grid_size);
        struct thread_access made = address_find(site, &thread);
        json_array_append_new(
            shown, json_pack("{sb so so}", "absent", made.verdict == THREAD_ABSENT, "address",
                             show_number_if(made.verdict == THREAD_PROVED, made.address),
                             "unwrapped", show_number_if(made.wrapped, made.unwrapped)));
    }
    return shown;
}

json_t *follow_request(const json_t *request) {
    g_autoptr(GBytes) code = read_bytes(request, "code");
    g_autoptr(GBytes) parameters = read_bytes(request, "parameters");
    struct routine_image image = {.sm = read_number(request, "sm"),
                                  .parameters_at = read_number(request, "parameters_at"),
                                  .parameters_size = g_bytes_get_size(parameters)};
    image.bytes = g_bytes_get_data(code, &image.size);
    int64_t budget = INT32_MAX;
    g_autoptr(routine) decoded = routine_decode(&image, &budget);
    struct access_site site = {.code = decoded,
                               .index = read_number(request, "index"),
                               .function_start = read_number(request, "function_start")};
    site.in_kernel = site.function_start == 0;
    struct address_source source;
    if (!decoded || !address_find_source(&site, &source))
        return json_null();

    const struct address_terms *terms = &source.terms;
    const struct parameter_term *origin =
        origin_choose(terms, parameters, read_number(request, "gpu_address"));
    return json_pack("{so sb sb so}", "origin", show_number_if(origin, origin ? origin->offset : 0),
                     "from_memory", origin_is_loaded(terms), "narrow_offset", source.narrow_offset,
                     "threads", follow_threads(request, &site, parameters));
}
