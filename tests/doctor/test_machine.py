"""Each fault of a machine, on a folder tree and a stand-in driver."""

import time

import pytest

NO_MODULE = {"cuInit": 100, "nvmlInit_v2": 9}
XID_79 = "NVRM: Xid (PCI:0000:01:00): 79, pid=1234, GPU has fallen off the bus."


def the_error(findings, name):
    """Only the first broken link is blamed, and it comes with a fix."""
    assert findings.trouble == findings.ids("error") == [name]
    assert findings[0]["fixes"]
    return findings.text(name)


def test_healthy(machine):
    findings = machine.examine()
    assert [f["summary"] for f in findings] == [
        "the driver 580.95.05 supports CUDA 13.0",
        "GPU 0 (Stand-in) runs kernels: sm_90, 79 GiB free of 80 GiB",
    ]
    assert not findings.trouble


def test_a_sandbox_that_hides_everything_but_works_is_healthy(machine):
    machine.remove("proc", "sys", "lib", "dev/kmsg")
    machine.write(".dockerenv")
    machine.break_library("libnvidia-ml.so.1")
    findings = machine.examine()
    assert not findings.trouble
    assert "Xid" in findings.text("unchecked") and "ECC" in findings.text("unchecked")


@pytest.mark.parametrize("status", [100, 34, 999])
def test_no_gpu_is_one_sentence(machine, status):
    machine.unload_module()
    machine.add_pci(machine.GPU, "i915", vendor="0x8086")
    machine.add_pci("sys/bus/pci/devices/0000:02:00.1", "snd_hda_intel", kind="0x040300")
    machine.write(".dockerenv")
    findings = machine.examine(cuInit=status, nvmlInit_v2=9)
    assert [f["summary"] for f in findings] == ["this machine has no NVIDIA GPU"]


def test_an_unreadable_bus_is_not_taken_for_no_gpu(machine):
    machine.unload_module()
    machine.remove("sys")
    assert "cannot be read" in the_error(machine.examine(**NO_MODULE), "no-gpu")


@pytest.mark.parametrize(
    "holder, name",
    [("nouveau", "nouveau"), ("nova-core", "nouveau"), ("vfio-pci", "vfio"), ("pci-stub", "vfio")],
)
def test_another_driver_holds_the_gpu(machine, holder, name):
    machine.unload_module(holder)
    assert "0000:01:00.0" in the_error(machine.examine(**NO_MODULE), name)


def test_no_driver_at_all(machine):
    machine.unload_module()
    machine.write(f"lib/modules/{machine.KERNEL}/modules.dep", "kernel/nvidiafb.ko:\n")
    machine.break_library("libcuda.so.1")
    the_error(machine.examine(**NO_MODULE), "module-not-installed")


def test_kernel_updated_without_the_module(machine):
    machine.unload_module()
    machine.write("proc/sys/kernel/osrelease", "6.9.0")
    machine.write("lib/modules/6.9.0/modules.dep")
    assert machine.KERNEL in the_error(machine.examine(**NO_MODULE), "module-not-built")


def test_secure_boot(machine):
    machine.unload_module()
    variable = "sys/firmware/efi/efivars/SecureBoot-8be4df61"
    machine.write(variable, b"\6\0\0\0\0")
    the_error(machine.examine(**NO_MODULE), "module-not-loaded")
    machine.write(variable, b"\6\0\0\0\1")
    assert "perhaps" in the_error(machine.examine(**NO_MODULE), "secure-boot")
    machine.log("Loading of module with unavailable key is rejected")
    assert "perhaps" not in the_error(machine.examine(**NO_MODULE), "secure-boot")


def test_blacklisted_module(machine):
    machine.unload_module()
    machine.write("etc/modprobe.d/a.conf", "blacklist nvidiafb\n# blacklist nvidia\n")
    machine.write("lib/modprobe.d/prime.conf", "blacklist nvidia\n")
    assert "prime.conf" in the_error(machine.examine(**NO_MODULE), "module-not-loaded")


@pytest.mark.parametrize(
    "mark, env, fix",
    [
        (".dockerenv", {}, "--gpus all"),
        ("run/.containerenv", {}, "--device nvidia.com/gpu=all"),
        (".singularity.d/env", {}, "--nv"),
        (".dockerenv", {"KUBERNETES_SERVICE_HOST": "x"}, "nvidia.com/gpu: 1"),
    ],
)
def test_container_started_without_the_gpu(machine, mark, env, fix):
    machine.write(mark)
    machine.remove("dev/nvidiactl", "dev/nvidia0", "dev/nvidia-uvm")
    machine.break_library("libcuda.so.1")
    assert fix in the_error(machine.examine(env=env), "container-without-gpu")


def test_a_container_is_known_by_its_layers(machine):
    layers = "/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/7/fs"
    machine.write("proc/self/mounts", f"overlay / overlay rw,lowerdir={layers} 0 0\n")
    machine.remove("dev/nvidiactl", "dev/nvidia0")
    the_error(machine.examine(**NO_MODULE), "container-without-gpu")


def test_a_host_whose_containers_will_lose_their_gpus(machine):
    settings = "etc/nvidia-container-runtime/config.toml"
    machine.write(settings, "#no-cgroups = true\n")
    machine.write("run/systemd/system/unit")
    machine.write("sys/fs/cgroup/cgroup.controllers")
    findings = machine.examine()
    assert not findings.trouble and "daemon-reload" in findings.text("container-host")
    machine.write("dev/char/195:255")
    assert "container-host" not in machine.examine().ids("note")
    machine.write(settings, "no-cgroups = true\n")
    assert "no-cgroups" in machine.examine().text("container-host")


def test_container_without_the_compute_capability(machine):
    machine.write(".dockerenv")
    machine.break_library("libcuda.so.1")
    findings = machine.examine(env={"NVIDIA_DRIVER_CAPABILITIES": "utility"})
    assert "compute,utility" in the_error(findings, "no-driver-library")


def test_absent_library_is_blamed_before_the_nodes_that_it_would_make(machine):
    machine.remove("dev/nvidiactl", "dev/nvidia0")
    the_error(machine.examine(cuInit=100, nvmlInit_v2=999), "no-device-nodes")
    machine.break_library("libcuda.so.1")
    assert machine.VERSION in the_error(machine.examine(), "no-driver-library")


def test_stub(machine):
    machine.install_driver("cuda/lib64/stubs", "0")
    assert "stubs out of LD_LIBRARY_PATH" in the_error(machine.examine(cuInit=34), "stub-library")


@pytest.mark.parametrize("version, fix", [("580.105.08", "reboot"), ("535.54.03", "older")])
def test_version_mismatch(machine, version, fix):
    machine.install_driver("usr/lib64", version)
    text = the_error(machine.examine(cuInit=803, nvmlInit_v2=18), "version-mismatch")
    assert version in text and machine.VERSION in text and fix in text


def test_versions_differ_and_nvml_is_absent(machine):
    machine.install_driver("usr/lib64", "580.105.08")
    machine.break_library("libnvidia-ml.so.1")
    the_error(machine.examine(cuInit=999), "version-mismatch")


def test_a_stub_without_a_version_is_first_on_the_path(machine, workshop):
    stub = workshop.make("stubs/libcuda.so")
    env = {"LD_LIBRARY_PATH": f"{stub.parent}:{machine.libraries}"}
    assert machine.examine(env=env).ids("warning") == ["stub-library"]


@pytest.mark.parametrize(
    "release, driver, warnings, note",
    [
        ("13.0", {}, [], None),
        ("12.4", {}, [], None),
        ("13.2", {}, [], "compiler-too-new"),
        ("13.0", {"cuda": 12080}, ["compiler-too-new"], None),
        ("13.0", {"sm": 70}, ["compiler-too-new"], None),
        ("12.4", {"sm": 120}, [], "compiler-too-old"),
    ],
)
def test_the_toolkit_on_the_path(machine, workshop, release, driver, warnings, note):
    workshop.ptxas("root/usr/bin/ptxas", release)
    findings = machine.examine(**driver)
    assert findings.trouble == warnings
    assert findings.ids("note") == ["driver", "gpu", *filter(None, [note])]


@pytest.mark.parametrize(
    "driver, words",
    [
        ({"nvmlDeviceGetMemoryInfo": 3}, "free memory"),
        ({"nvmlDeviceGetTotalEccErrors": 4}, "ECC"),
        ({"gpus": 1, "visible": 2}, "does not list"),
    ],
)
def test_what_nvml_withholds_is_unchecked(machine, driver, words):
    assert words in machine.examine(**driver).text("unchecked")


def test_shared_memory_is_absent(machine):
    machine.remove("dev/shm")
    assert not machine.examine().trouble
    assert machine.examine(gpus=2).trouble == ["small-shm"]


def test_forward_compatibility_is_blamed_only_when_the_driver_objects(machine):
    machine.install_driver("cuda/compat", "590.44.01")
    assert "forward compatibility" in machine.examine().text("driver")
    assert not machine.examine().trouble
    the_error(machine.examine(cuInit=803), "compat-library")
    the_error(machine.examine(cuInit=804), "compat-library")
    the_error(machine.examine(cuInit=100, env={"CUDA_VISIBLE_DEVICES": ""}), "visible-devices")


def test_uvm(machine):
    machine.remove("dev/nvidia-uvm")
    assert "no /dev/nvidia-uvm" in the_error(machine.examine(cuInit=999), "no-uvm")
    machine.write("proc/modules", "nvidia 14495744 1\n")
    assert "not loaded nvidia_uvm" in the_error(machine.examine(cuInit=999), "no-uvm")


def test_suspend(machine):
    the_error(machine.examine(cuInit=999), "driver-fails")
    machine.write("sys/power/suspend_stats/success", "2\n")
    assert "PreserveVideoMemory" in the_error(machine.examine(cuInit=999), "suspended")
    assert not machine.examine().trouble


@pytest.mark.parametrize(
    "value, status, words",
    [
        ("", 100, "empty"),
        ("-1", 100, "`-1` hides"),
        ("2,0", 100, "`2` is past"),
        ('"0"', 100, "quotes"),
        ("GPU-ff", 100, "not the UUID"),
        ("1,1", 101, "twice"),
    ],
)
def test_visible_devices_hide_everything(machine, value, status, words):
    findings = machine.examine(cuInit=status, gpus=2, env={"CUDA_VISIBLE_DEVICES": value})
    assert words in the_error(findings, "visible-devices")


@pytest.mark.parametrize(
    "value, trouble", [("1", 0), ("GPU-a1", 0), ("0,", 0), ("0,5", 1), ("0 1", 1)]
)
def test_visible_devices_leave_some(machine, value, trouble):
    findings = machine.examine(gpus=2, visible=1, env={"CUDA_VISIBLE_DEVICES": value})
    assert findings.trouble == ["visible-devices"] * trouble


def test_ranks(machine):
    assert not machine.examine(gpus=2, env={"LOCAL_RANK": "1", "LOCAL_WORLD_SIZE": "2"}).trouble
    assert machine.examine(env={"LOCAL_WORLD_SIZE": "2"}).trouble == ["more-ranks-than-gpus"]


def test_fabric_manager(machine):
    machine.add_pci("sys/bus/pci/devices/0000:07:00.0", "nvidia-nvswitch", kind="0x068000")
    assert "not installed" in the_error(machine.examine(cuInit=802), "fabric-manager")
    machine.write("usr/bin/nv-fabricmanager")
    assert "not running" in the_error(machine.examine(cuInit=802), "fabric-manager")
    machine.write(
        "var/lib/dpkg/status",
        "Package: nvidia-fabricmanager-570\nStatus: install ok installed\n"
        "Section: net\nVersion: 570.86.15-1\n",
    )
    assert "570.86.15, and" in the_error(machine.examine(cuInit=802), "fabric-manager")


def test_mig(machine):
    the_error(machine.examine(cuInit=100, mig=1), "mig-without-instances")
    assert machine.examine(mig=1, gpus=2, visible=1).ids("warning") == ["mig-without-instances"]
    findings = machine.examine(mig=1, mig_instances=1)
    assert findings.ids("error", "warning", "note") == ["driver", "gpu"]
    assert "9 GiB free of 10 GiB in a MIG instance" in findings.text("gpu")
    assert "-i GPU-a0" in machine.examine(mig=1, mig_instances=1, ecc=1).text("ecc-errors")


@pytest.mark.parametrize("call", ["cuInit", "cuDevicePrimaryCtxRetain"])
def test_mps(machine, call):
    machine.write("tmp/nvidia-mps/control")
    assert "has its control pipe" in the_error(machine.examine(**{call: 805}), "mps")


def test_wsl(machine):
    machine.unload_module()
    machine.remove("sys")
    machine.write("proc/version", "Linux version 5.15.167.4-microsoft-standard-WSL2")
    the_error(machine.examine(cuInit=100), "wsl-without-gpu")
    machine.write("dev/dxg")
    the_error(machine.examine(cuInit=100), "wsl-linux-driver")
    machine.install_driver("usr/lib/wsl/lib", "1.1")
    assert not machine.examine().trouble
    machine.write(".dockerenv")
    the_error(machine.examine(cuInit=500), "wsl-old-toolkit")


def test_a_kernel_built_by_microsoft_is_not_wsl(machine):
    machine.write("proc/version", "Linux version 6.6.57-1.azl3 (builder@microsoft.com)")
    the_error(machine.examine(cuInit=999), "driver-fails")


def test_off_the_bus(machine):
    machine.log(XID_79)
    assert XID_79 in the_error(machine.examine(cuInit=100, gpus=0), "off-the-bus")
    machine.log("nothing")
    machine.write(f"{machine.GPU}/config", b"\xff" * 64)
    assert "no longer answers" in the_error(machine.examine(cuInit=999), "off-the-bus")


def test_one_of_two_gpus_does_not_start(machine):
    machine.log("NVRM: GPU 0000:02:00.0: RmInitAdapter failed! (0x22:0x56:884)")
    assert not machine.examine().trouble
    machine.add_pci("sys/bus/pci/devices/0000:02:00.0", "nvidia")
    assert machine.examine().trouble == ["gpu-not-started"]


def test_a_gpu_is_missed_without_the_kernel_log(machine):
    machine.remove("dev/kmsg")
    assert "dmesg" in the_error(machine.examine(cuInit=100, gpus=0), "gpu-not-started")
    machine.add_pci("sys/bus/pci/devices/0000:02:00.0", "nvidia")
    assert not machine.examine().trouble, "a sandbox may show only some of the nodes"
    machine.write("dev/nvidia1")
    assert "1 of the 2" in machine.examine().text("gpu-not-started")
    machine.add_pci("sys/bus/pci/devices/0000:02:00.0", "vfio-pci")
    assert not machine.examine().trouble


def test_gpu_needs_the_open_module(machine):
    machine.log(
        "NVRM: The NVIDIA GPU 0000:01:00.0 (PCI ID: 10de:2c58)\\x0a"
        "NVRM: installed in this system requires use of the NVIDIA open kernel modules."
    )
    assert "nvidia-open" in the_error(machine.examine(cuInit=100, gpus=0), "gpu-not-started")


@pytest.mark.parametrize(
    "xid, trouble",
    [(xid, 0) for xid in (13, 31, 38, 199)]
    + [(xid, 1) for xid in (48, *range(143, 151), 156, 157, 158, 160, 161, 171, 172)],
)
def test_only_the_hardwares_xids_are_warned_of(machine, xid, trouble):
    machine.log(*[f"NVRM: Xid (PCI:0000:01:00): {xid}, pid=7, name=python"] * 3)
    findings = machine.examine()
    assert findings.trouble == ["xid"] * trouble and f"Xid {xid}" in findings.text("xid")


@pytest.mark.parametrize(
    "driver, name, words",
    [
        ({"cuDevicePrimaryCtxRetain": 2, "free": 1, "processes": 5}, "memory-full", "104 holds 5"),
        ({"cuDevicePrimaryCtxRetain": 46, "mode": 3, "processes": 1}, "compute-mode", "100"),
        ({"cuDevicePrimaryCtxRetain": 46, "mode": 2}, "compute-mode", "prohibited"),
        ({"cuDevicePrimaryCtxRetain": 46, "virtual": 2}, "vgpu-unlicensed", "nvidia-gridd"),
        ({"cuMemAlloc_v2": 214, "ecc": 3}, "ecc-errors", "3 since"),
        ({"cuLaunchKernel": 719}, "gpu-fails", "cuLaunchKernel"),
        ({"answer": 0}, "gpu-fails", "wrong answer"),
        ({"cuInit": "crash"}, "driver-crashes", "cuInit"),
        ({"cuLaunchKernel": "crash"}, "driver-crashes", "cuLaunchKernel"),
    ],
)
def test_a_gpu_fails(machine, driver, name, words):
    assert words in the_error(machine.examine(**driver), name)


@pytest.mark.parametrize(
    "driver, warnings",
    [
        ({"free": 100 << 20}, ["memory-full"]),
        ({"ecc": 1}, ["ecc-errors"]),
        ({"remap": 1}, ["ecc-errors"]),
        ({"throttle": 0x40}, ["slowed-down"]),
        ({"throttle": 0x05}, []),
        ({"offset": 200}, ["overclocked"]),
        ({"virtual": 2}, ["vgpu-unlicensed"]),
        ({"virtual": 2, "licensed": 1}, []),
        ({"cuModuleLoadData": 221}, ["no-ptx-compiler"]),
        ({"nvmlInit_v2": 18}, ["version-mismatch"]),
        ({"nvmlInit_v2": "crash"}, []),
        ({"mode": 3}, []),
        ({"gpus": 2, "peers": 0}, []),
    ],
)
def test_a_gpu_works(machine, driver, warnings):
    findings = machine.examine(**driver)
    assert findings.trouble == findings.ids("warning") == warnings


@pytest.mark.parametrize("call", ["cuInit", "cuMemcpyDtoH_v2"])
def test_a_hung_driver_is_given_up(machine, call):
    began = time.monotonic()
    findings = machine.examine(seconds=2, **{call: "hang"})
    assert call.removesuffix("_v2") in the_error(findings, "driver-hangs")
    assert time.monotonic() - began < 20


def test_a_program_is_judged_for_each_kind_of_gpu(machine, workshop):
    findings = machine.examine(workshop.make("app", "sm_90"), gpus=3, second_sm=86)
    assert findings.trouble == ["no-code-for-gpu"]
    assert "sm_86" in findings[0]["summary"] and "sm_90" in findings.text("will-run")


def test_a_program_is_not_said_to_run_on_a_broken_machine(machine, workshop):
    program = workshop.make("app", "sm_90")
    findings = machine.examine(program, cuInit=100, env={"CUDA_VISIBLE_DEVICES": ""})
    assert [f["id"] for f in findings] == ["visible-devices", "gpu-code"]


def test_start_failure_tells_only_what_explains_the_status(machine, workshop):
    old = workshop.make("old", "sm_75")
    assert machine.start_failure("cudaErrorNoKernelImageForDevice", old).trouble == [
        "no-code-for-gpu"
    ]
    assert machine.start_failure("CUDA_ERROR_OUT_OF_MEMORY", old, free=1).trouble == ["memory-full"]
    assert machine.start_failure("cudaErrorMemoryAllocation", old) == []
    assert machine.start_failure("cudaErrorIllegalAddress", old) == []
    assert machine.start_failure("none", old) == []


def test_start_failure_tells_the_note_that_explains_the_status(machine, workshop):
    app = workshop.make("app", "sm_90")
    env = {"CUDA_VISIBLE_DEVICES": "1"}
    findings = machine.start_failure("cudaErrorInvalidDevice", app, env=env, gpus=2, visible=1)
    assert "numbered from 0" in findings.text("visible-devices")
    findings = machine.start_failure("cudaErrorPeerAccessUnsupported", app, gpus=2, peers=0)
    assert findings.ids("note") == ["no-peer-access"]


def test_start_failure_before_the_driver(machine, workshop):
    runtime = workshop.make("lib/libcudart.so.13")
    program = workshop.make("app", needs=[runtime], flags=[f"-Wl,-rpath,{runtime.parent}"])
    assert machine.start_failure("none", program, cuda=12080).trouble == ["runtime-too-new"]
    assert machine.start_failure("none", workshop.make("plain"), cuInit="crash") == []


def test_start_failure_judges_the_libraries_that_were_loaded(machine, workshop):
    cublas = workshop.make("nvidia/libcublas.so.99")
    extension = workshop.make("_C.so", "sm_75", needs=[cublas])
    files = workshop.make("python"), extension, cublas
    assert machine.start_failure("none", *files) == []
    assert "_C.so" in machine.start_failure("CUDA_ERROR_NO_BINARY_FOR_GPU", *files)[0]["summary"]
