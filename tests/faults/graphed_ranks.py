"""Rank 1 replays a graph with a collective one time fewer than rank 0 does."""

import os
import time

import torch
import torch.distributed as dist

rank = int(os.environ["RANK"])
os.environ["NCCL_HOSTID"] = f"host{rank}"
dist.init_process_group("nccl")
x = torch.ones(100, device="cuda")
dist.all_reduce(x)
torch.cuda.synchronize()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    dist.all_reduce(x)
for _ in range(3 - rank):
    graph.replay()
torch.cuda.synchronize()
time.sleep(100)
