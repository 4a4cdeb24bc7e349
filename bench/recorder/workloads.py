"""A worker of overhead.py. Usage: workloads.py BATCH

Answers each line "WORKLOAD STEPS" with the seconds of one step.
"""

import os
import sys
import time
from collections.abc import Callable

import torch

small = torch.zeros(256, device="cuda")
layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 6).cuda().bfloat16()
if "RANK" in os.environ:
    os.environ["NCCL_HOSTID"] = os.environ["RANK"]  # so that the ranks can share a GPU
    torch.distributed.init_process_group("nccl")
    model = torch.nn.parallel.DistributedDataParallel(model)
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(int(sys.argv[1]), 512, 1024, device="cuda", dtype=torch.bfloat16)


def small_ops() -> None:
    """Forty tiny kernels, whose time is all the host's."""
    x = small
    for _ in range(20):
        x = torch.relu(x + 1)


def training() -> None:
    model(batch).float().square().mean().backward()
    optimizer.step()
    optimizer.zero_grad()


def measure_time(step: Callable[[], None], steps: int) -> float:
    step()  # fills the allocator's cache, and the processor's
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(steps):
        step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps


def measure_host_share(steps: int) -> float:
    """Returns which part of training's time the host needs. Near 1, the GPU waits for the host."""
    measure_time(training, 1)
    start = time.perf_counter()
    for _ in range(steps):
        training()
    enqueued = time.perf_counter()
    torch.cuda.synchronize()
    return (enqueued - start) / (time.perf_counter() - start)


def used_on_gpu() -> int:
    """Asks NVML, which also counts what --guard has cached."""
    return int(torch.cuda.device_memory_used())


def measure_memory(steps: int) -> float:
    """Returns the bytes that training takes. It frees the model, so it must come last."""
    measure_time(training, steps)
    used = used_on_gpu()
    optimizer.state.clear()
    model.cpu()
    torch.cuda.empty_cache()
    return used - used_on_gpu()


for request in sys.stdin:
    name, steps = request.split()
    if name == "training_memory":
        answer = measure_memory(int(steps))
    elif name == "host_share":
        answer = measure_host_share(int(steps))
    else:
        answer = measure_time({"small_ops": small_ops, "training": training}[name], int(steps))
    if torch.cuda.mem_get_info()[0] < 8 << 30:
        torch.cuda.empty_cache()  # the other workers need the memory
    print("=", answer, flush=True)
if "RANK" in os.environ:
    torch.distributed.destroy_process_group()
