"""Launches from each kind of Python frame. Usage: stacks.py PLUGIN SCENE"""

import ctypes
import sys
import threading

plugin = ctypes.CDLL(sys.argv[1])  # its calls release the GIL, as PyTorch's do


class Layer:
    def __init__(self):
        plugin.plugin_launch()  # innermost


def générateur():
    yield Layer()  # generator


def nested():
    for _ in range(300):  # enough for the interpreter to specialise the calls
        list(map(lambda _: next(générateur()), [0]))  # through C


def recycled():
    for i in range(200):
        exec(compile("\n" * (i % 7) + "plugin.plugin_launch()", f"/données/格{i}😀.py", "exec"))


def threads():
    workers = [threading.Thread(target=nested) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def deep(levels=500):
    return deep(levels - 1) if levels else Layer()


def backward():
    source = "def _engine_run_backward(): plugin.plugin_backward()"
    names = {"plugin": plugin}
    exec(compile(source, "/site-packages/torch/autograd/graph.py", "exec"), names)
    names["_engine_run_backward"]()  # first backward
    names["_engine_run_backward"]()  # second backward
    plugin.plugin_backward()


def daemon():
    def forever():
        while True:
            nested()

    threading.Thread(target=forever, daemon=True).start()
    nested()


globals()[sys.argv[2]]()  # scene
