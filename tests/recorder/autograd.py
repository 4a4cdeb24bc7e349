"""A backward pass of the real PyTorch, on the CPU, whose node launches on the stand-in driver."""

import _thread
import ctypes
import sys
import threading

import torch

plugin = ctypes.CDLL(sys.argv[1])
plugin.plugin_launch()
finished = threading.Semaphore(0)


class Launch(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x + 1

    @staticmethod
    def backward(ctx, gradient):
        plugin.plugin_launch()
        finished.release()
        return gradient


def on_another_thread(results):
    results.append(Launch.apply(results[0]))  # second


weight = torch.ones(3, requires_grad=True)
results = [Launch.apply(weight)]  # first
other = threading.Thread(target=on_another_thread, args=(results,))  # counts its nodes from 0 too
other.start()
other.join()
loss = results[-1].sum()

# Like the thread that PyTorch has for a GPU, this one has no Python frames.
arguments = ((loss,), (torch.ones(()),), False, False, ())
options = {"allow_unreachable": True, "accumulate_grad": True}
_thread.start_new_thread(torch.autograd.Variable._execution_engine.run_backward, arguments, options)
finished.acquire()
finished.acquire()
while _thread._count():
    pass

with torch.profiler.profile(profile_memory=True) as profile:
    torch.ones(1000)
print(weight.grad.tolist(), max(event.cpu_memory_usage for event in profile.events()))
