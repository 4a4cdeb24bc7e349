"""More mistakes of the kinds in mistakes/. Usage: causes.py CASE"""

import os
import subprocess
import sys

GIB = 1 << 30


def small_embedding(torch):
    table = torch.nn.Embedding(7, 3).cuda()
    return table(torch.tensor([1, 7], device="cuda"))  # launch: small_embedding


def selected(torch):
    rows = torch.ones(1234, 5, device="cuda")
    return rows.index_select(0, torch.tensor([0, 1234], device="cuda"))  # launch: selected


def added(torch):
    rows, index = torch.zeros(40, 8, device="cuda"), torch.arange(1, 41, device="cuda")
    return rows.index_add(0, index, rows)  # launch: added


def gathered(torch):
    scores, labels = torch.rand(4, 10, device="cuda"), torch.full((4, 1), -100, device="cuda")
    return scores.gather(1, labels)  # launch: gathered


def indexed(torch):
    grid, at = torch.rand(6, 6, device="cuda"), torch.tensor([2, 6], device="cuda")
    return grid[at, at]  # launch: indexed


def indexed_unevenly(torch):
    grid, at = torch.rand(9, 5, device="cuda"), torch.tensor([2, 6], device="cuda")
    return grid[at, at]  # launch: indexed_unevenly


def assigned(torch):
    rows, columns = torch.rand(3, 17, device="cuda"), torch.tensor([2, -18], device="cuda")
    rows[:, columns] = rows[:, :2].clone()  # launch: assigned
    return rows


def one_hot(torch):
    labels = torch.tensor([1, 13], device="cuda")
    return torch.nn.functional.one_hot(labels, 13)  # launch: one_hot


def cached(torch):
    cache, position = torch.zeros(2, 48, 8, device="cuda"), torch.tensor([48], device="cuda")
    return cache.index_copy_(1, position, torch.ones(2, 1, 8, device="cuda"))  # launch: cached


def segmented(torch):
    scores = torch.rand(2, 21, 8, 8, device="cuda")
    labels = torch.full((2, 8, 8), 255, device="cuda")
    return torch.nn.functional.cross_entropy(scores, labels)  # launch: segmented


def unreduced(torch):
    scores, labels = torch.rand(4, 3, device="cuda"), torch.arange(4, device="cuda")
    return torch.nn.functional.nll_loss(scores, labels, reduction="none")  # launch: unreduced


def raw_scores(torch):
    scores, targets = torch.full((8,), 2.5, device="cuda"), torch.ones(8, device="cuda")
    return torch.nn.functional.binary_cross_entropy(scores, targets)  # launch: raw_scores


def sampled(torch):
    scores = torch.full((1, 100), float("inf"), device="cuda")
    return torch.multinomial(scores.softmax(-1), 1)  # launch: sampled


def compiled_dynamic(torch):
    def pick(rows, index):
        doubled = rows * 2
        return doubled[index] + 1  # model: compiled_dynamic

    pick = torch.compile(pick, dynamic=True)
    rows, index = torch.rand(37, 8, device="cuda"), torch.tensor([0, 5, 50], device="cuda")
    return pick(rows, index)  # launch: compiled_dynamic


def too_large(torch):
    points = torch.rand(200_000, 3, device="cuda")
    return points[:, None] - points[None]  # launch: too_large


def limit(torch, gib):
    torch.cuda.set_per_process_memory_fraction(gib * GIB / torch.cuda.mem_get_info()[1])


def fragmented(torch):
    limit(torch, 2.1)
    torch.empty(2 * GIB, dtype=torch.uint8, device="cuda")
    pieces = [torch.empty(GIB // 16, dtype=torch.uint8, device="cuda") for _ in range(32)]
    del pieces[::2]
    return torch.empty(GIB // 4, dtype=torch.uint8, device="cuda")  # launch: fragmented


def deep_model(torch):
    limit(torch, 2)
    layers = [torch.nn.Sequential(torch.nn.Linear(256, 256), torch.nn.GELU()) for _ in range(64)]
    model = torch.nn.Sequential(*layers).cuda()
    return model(torch.rand(1 << 16, 256, device="cuda"))  # launch: deep_model


def shared_gpu(torch):
    hold = "import torch; x = torch.empty(torch.cuda.mem_get_info()[0] - (3 << 30), "
    hold += "dtype=torch.uint8, device='cuda'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as other:
        other.stdout.readline()
        return torch.empty(8 * GIB, dtype=torch.uint8, device="cuda")  # launch: shared_gpu


def jax_too_large(jnp):
    side = jnp.ones(100_000)
    return jnp.outer(side, side)  # launch: jax_too_large


def jax_full(jnp):
    kept = []
    while True:
        kept.append(jnp.full(1 << 26, len(kept)).block_until_ready())  # launch: jax_full


if sys.argv[1].startswith("jax"):
    os.environ.update(XLA_PYTHON_CLIENT_MEM_FRACTION="0.05", XLA_PYTHON_CLIENT_PREALLOCATE="true")
    import jax.numpy as framework
else:
    import torch as framework

print(globals()[sys.argv[1]](framework).sum().item())
