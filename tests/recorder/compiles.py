"""Gives NVRTC a program before the driver starts and one after. Usage: compiles.py PLUGIN NVRTC"""

import ctypes
import sys

print(hasattr(ctypes.CDLL(None), "nvrtcCreateProgram"))
nvrtc = ctypes.CDLL(sys.argv[2])


def create(text, name):
    print(nvrtc.nvrtcCreateProgram(ctypes.byref(ctypes.c_void_p()), text, name, 0, None, None))


create(b"__global__ void plugged() {}", None)
ctypes.CDLL(sys.argv[1]).plugin_launch()
create(b"__global__ void other() {}", b"other.cu")
create(b"__global__ void plugged(int) {}", b"second.cu")
create(None, None)
