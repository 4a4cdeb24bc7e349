/* Faults that a folder tree cannot stand for without privileges, given as facts. */
#include "unit.h"

#include <errno.h>
#include <string.h>

#include <glib/gstdio.h>

#include "diagnose/machine/machine.h"

static struct machine machine;

static int set_up(void **state) {
    (void)state;
    static struct node gpu = {.path = "/dev/nvidia0"};
    machine = (struct machine){
        .system = {.gpus = g_ptr_array_new(),
                   .gpu_nodes = g_ptr_array_new(),
                   .module = {.loaded = true},
                   .control = {.path = "/dev/nvidiactl", .mode = 0666},
                   .uvm = {.path = "/dev/nvidia-uvm", .mode = 0666}},
        .cuda = {.outcome = {.end = CHILD_FINISHED}, .status = CUDA_ERROR_NO_DEVICE},
    };
    g_ptr_array_add(machine.system.gpu_nodes, &gpu);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    g_ptr_array_unref(machine.system.gpus);
    g_ptr_array_unref(machine.system.gpu_nodes);
    return 0;
}

static void expect(const char *id, const char *first_fix) {
    g_autoptr(report) findings = report_new();
    diagnose_machine(findings, &machine);
    assert_int_equal(findings->findings.count, 1);
    const struct finding *finding = findings->findings.items[0];
    assert_string_equal(finding->id, id);
    assert_non_null(strstr(finding->fixes.items[0], first_fix));
}

/* Returns what is said of dumps on a machine that has this one file. */
static const char *why_no_dumps(const char *path, const char *text) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    g_autofree char *file = g_build_filename(root, path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents(file, text, -1, NULL));
    const char *why = system_why_no_dumps(root);
    for (; strlen(file) >= strlen(root); *strrchr(file, '/') = '\0')
        g_remove(file);
    return why ? why : "";
}

TEST(some_platforms_have_no_dumps) {
    const char *gpu = "proc/driver/nvidia/gpus/0000:01:00.0/information";
    assert_non_null(strstr(why_no_dumps("dev/dxg", ""), "WSL"));
    assert_non_null(strstr(why_no_dumps("etc/nv_tegra_release", "# R36"), "Jetson"));
    assert_non_null(strstr(why_no_dumps(gpu, "Model: \t\t NVIDIA A10-24Q\nIRQ: 9\n"), "vGPU"));
    assert_non_null(strstr(why_no_dumps(gpu, "Model: \t\t GRID A100-3-20C\n"), "vGPU"));
    assert_string_equal(why_no_dumps(gpu, "Model: \t\t NVIDIA A100-SXM4-80GB\n"), "");
    assert_string_equal(why_no_dumps(gpu, "Model: \t\t Tesla V100-PCIE-16GB\n"), "");
}

TEST(a_container_loses_its_gpu) {
    machine.system.container = "Docker";
    machine.system.control.error = EPERM;
    expect("container-lost-gpu", "restart the container");
}

TEST(a_job_is_denied_the_gpu) {
    machine.system.control.error = EPERM;
    expect("gpu-withheld", "Slurm");
}

TEST(the_nodes_belong_to_a_group) {
    machine.system.control.error = EACCES;
    machine.system.control.mode = 0660;
    expect("no-permission", "usermod -aG root");
}

TEST(selinux_denies_open_nodes) {
    machine.system.control.error = EACCES;
    machine.system.selinux = true;
    expect("no-permission", "setsebool");
}

TEST(the_uvm_node_is_stale) {
    machine.cuda.status = CUDA_ERROR_UNKNOWN;
    machine.system.uvm.major = 511;
    machine.system.module.uvm_major = 239;
    expect("no-uvm", "nvidia-modprobe -u");
}

TEST(small_shared_memory_is_a_warning_only_between_gpus) {
    machine.system.container = "Docker";
    machine.system.shm_writable = true;
    machine.system.shm_size = machine.system.shm_free = 64 << 20;
    for (machine.cuda.count = 1; machine.cuda.count <= 2; machine.cuda.count++) {
        g_autoptr(report) findings = report_new();
        machine_settings(findings, &machine);
        const struct finding *finding = findings->findings.items[0];
        assert_string_equal(finding->id, "small-shm");
        assert_non_null(strstr(finding->fixes.items[0], "--shm-size"));
        assert_int_equal(report_has(findings, SEVERITY_WARNING), machine.cuda.count == 2);
    }
}

#define ON_MACHINE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    const struct CMUnitTest tests[] = {
        ON_MACHINE(a_container_loses_its_gpu),
        ON_MACHINE(some_platforms_have_no_dumps),
        ON_MACHINE(a_job_is_denied_the_gpu),
        ON_MACHINE(the_nodes_belong_to_a_group),
        ON_MACHINE(selinux_denies_open_nodes),
        ON_MACHINE(the_uvm_node_is_stale),
        ON_MACHINE(small_shared_memory_is_a_warning_only_between_gpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
