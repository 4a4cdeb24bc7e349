"""Plays a framework that makes tensors and runs out of memory. Usage: tensors.py LIBRARIES SCENE"""

import ctypes
import itertools
import sys
from ctypes import c_int64, c_size_t, c_void_p

plugin = ctypes.CDLL(f"{sys.argv[1]}/librecorder-plugin.so")
framework = ctypes.CDLL(f"{sys.argv[1]}/librecorder-framework.so")
framework.c10_reported.restype = c_int64
addresses = itertools.count(1 << 40, 1 << 32)
live = {}
MIB = 1 << 20

# Frames in these files are taken for PyTorch's own.
LIBRARY = """
def empty(size, device=1):
    address = next(addresses)
    live[address] = size
    framework.framework_report(c_void_p(address), c_int64(size), device)
    return address

def free(address):
    framework.framework_report(c_void_p(address), c_int64(-live.pop(address)), 1)

def fail(size, unused=0):
    held = sum(live.values())
    framework.framework_fail(c_int64(size), c_size_t(held), c_size_t(held + unused))
"""
MODULE = "def _call_impl(layers): return [empty(MIB) for _ in range(layers)]"
names = {**globals(), "c_size_t": c_size_t, "c_void_p": c_void_p}
exec(compile(LIBRARY, "/site-packages/torch/memory.py", "exec"), names)
exec(compile(MODULE, "/site-packages/torch/nn/modules/module.py", "exec"), names)
empty, free, fail, model = (names[name] for name in ("empty", "free", "fail", "_call_impl"))


def make(size):
    """Makes a tensor as an operator does, with no Python of PyTorch's between."""
    live[address := next(addresses)] = size
    framework.framework_report(c_void_p(address), c_int64(size), 1)
    return address


def lives():
    first = empty(512)  # made
    plugin.plugin_launch()
    free(first)  # freed
    empty(4096, device=0)
    empty(1024, device=0x0201)
    print(framework.c10_reported())


def churn():
    empty(512)
    for _ in range(100_000):
        free(empty(512))


def leak():
    for _ in range(20):
        free(make(MIB))
        model(3)  # leaks
    fail(MIB)
    sys.exit(1)


def deep_model():
    model(500)
    fail(MIB)
    sys.exit(1)


def kept_then_large():
    for _ in range(20):
        free(make(MIB))
        model(1)
    model(30)
    fail(MIB)
    sys.exit(1)


def fragmented():
    model(100)
    fail(10 * MIB, unused=100 * MIB)
    sys.exit(1)


def recovered():
    fail(MIB)
    empty(512)
    sys.exit(1)


def xla():
    plugin.cuMemAlloc_v2(ctypes.byref(c_void_p()), c_size_t(100 * MIB))
    start = b"W0101 00:00:00.000000 1 bfc_allocator.cc:598] "
    line = (
        b"Allocator (GPU_0_bfc) ran out of memory trying to allocate 1.00MiB (rounded to 1048576)"
    )
    framework.framework_log(start + line + b"requested by op \n")  # refused
    framework.framework_log(start + b"*" * 97 + b"___\n")
    sys.exit(1)


def cublas():
    library = ctypes.CDLL(f"{sys.argv[1]}/libcublas-stand-in.so")
    statuses = [library.cublasSgemm_v2(8) for _ in range(3)]  # complains
    sys.exit(statuses[0])


def host_blas():
    ctypes.CDLL(None).printf(b" ** On entry to %s parameter number %d is bad\n", b"SGEMM", 8)
    sys.exit(1)


plugin.plugin_launch()
globals()[sys.argv[2]]()
