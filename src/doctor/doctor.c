#include "doctor/doctor.h"

#include "diagnose/machine/machine.h"
#include "diagnose/machine/relevant.h"
#include "doctor/programs.h"
#include "finding/json.h"

static struct target_machine examine(report *findings, struct machine_request request,
                                     GArray *architectures) {
    g_autoptr(machine_facts) machine = machine_read(request);
    diagnose_machine(findings, machine);
    return target_here(findings, machine, architectures);
}

/* ptxas stands for its toolkit: nvcc may be a script, and JAX runs ptxas alone. */
static void check_toolkit(report *findings, const struct target_machine *target) {
    g_autofree char *path = g_find_program_in_path("ptxas");
    g_autoptr(binary) compiler = path ? binary_read(path, NULL) : NULL;
    if (compiler && compiler->compiler_version)
        diagnose_compiler(findings, compiler, target);
}

/* Programs that share a library would each repeat what is wrong with it. */
static void put_errors_first_and_once(struct list *list) {
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (enum severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        for (size_t i = 0; i < list->count; i++) {
            const struct finding *finding = list->items[i];
            if (finding->severity == severity &&
                g_hash_table_add(told, g_strconcat(finding->summary, finding->input, NULL)))
                g_ptr_array_add(order, (void *)finding);
        }
    }
    for (list->count = 0; list->count < order->len; list->count++)
        list->items[list->count] = order->pdata[list->count];
}

bool doctor_examine(report *findings, const struct doctor_request *request, GError **error) {
    g_autoptr(GArray) architectures = g_array_new(false, false, sizeof(int));
    struct target_machine target =
        request->architectures->len > 0 || request->driver
            ? target_elsewhere(findings, request->architectures, request->driver, architectures)
            : examine(findings, request->machine, architectures);
    if (!*request->paths && !target.broken)
        check_toolkit(findings, &target);
    for (char **path = request->paths; *path; path++)
        if (!programs_examine(findings, *path, &target, error))
            return false;

    put_errors_first_and_once(&findings->findings);
    return true;
}

void doctor_explain_failure(report *findings, const char *program, const char *const *libraries,
                            const cure_status *status) {
    struct relevant_checks checks = relevant_checks(status);
    if (!checks.ids)
        return;
    g_autoptr(library_search) search = search_new();
    g_autoptr(link_map) map = programs_map_process(search, program, libraries);
    if (!map && !status)
        return;

    size_t first = findings->findings.count;
    g_autoptr(GArray) architectures = g_array_new(false, false, sizeof(int));
    struct target_machine target =
        examine(findings, (struct machine_request){"/", checks.trial, MACHINE_USUAL_TIMEOUT},
                architectures);
    if (map)
        diagnose_subject(findings, &(struct subject){program, map}, &target, NULL);
    relevant_keep(findings, first, status);
}

void doctor_examine_apart(report *findings) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    char *argv[] = {self, "doctor", "--json", NULL};
    g_autofree char *output = NULL;
    if (!self || !g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                               NULL, NULL, NULL))
        return;
    g_autoptr(json_t) object = json_loads(output, 0, NULL);
    if (object)
        report_add_json(findings, object, NULL);
}
