"""A worker of overhead.py. Answers each line "WORKLOAD STEPS" with the seconds of one step."""

import sys
import time

import torch

small = torch.zeros(256, device="cuda")
layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 6).cuda().bfloat16()
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(16, 512, 1024, device="cuda", dtype=torch.bfloat16)


def small_ops() -> None:
    """Forty tiny kernels, whose time is all the host's."""
    x = small
    for _ in range(20):
        x = torch.relu(x + 1)


def training() -> None:
    model(batch).float().square().mean().backward()
    optimizer.step()
    optimizer.zero_grad()


for request in sys.stdin:
    name, steps = request.split()
    step = {"small_ops": small_ops, "training": training}[name]
    step()  # fills the allocator's cache, and the processor's
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(int(steps)):
        step()
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    torch.cuda.empty_cache()  # the other workers need the memory
    print("=", seconds / int(steps), flush=True)
