"""Healthy work in each framework. Usage: frameworks.py NAME"""

import sys


def pytorch():
    import torch

    x = torch.ones(64, 64, device="cuda", requires_grad=True)
    y = (x @ x).relu()  # pytorch
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        x.detach().sin()
        torch.cuda.synchronize()
    assert any("sin" in event.name for event in profile.events())

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x.detach().cos()  # captured
    graph.replay()
    y.backward(x.detach())  # backward


def cupy():
    import cupy

    cupy.ones(64) + 1  # cupy


def jax():
    import jax.numpy

    jax.numpy.sin(jax.numpy.ones(64)).block_until_ready()  # jax


globals()[sys.argv[1]]()
