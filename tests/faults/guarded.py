"""Correct programs, which must print the same under --guard as alone. Usage: guarded.py CASE"""

import hashlib
import os
import sys

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
if not sys.argv[1].startswith(("cupy", "jax")):
    import torch

    torch.manual_seed(0)
    torch.use_deterministic_algorithms(True, warn_only=True)


def show(*tensors):
    """Prints what depends on every bit of them."""
    data = b"".join(t.detach().double().cpu().numpy().tobytes() for t in tensors)
    print(hashlib.sha256(data).hexdigest()[:16], flush=True)


def train(model, loss, steps=3):
    optimizer = torch.optim.AdamW(model.cuda().parameters())
    for step in range(steps):
        with torch.autocast("cuda", torch.bfloat16, enabled=step % 2 == 1):
            value = loss()
        value.backward()
        optimizer.step()
        optimizer.zero_grad()
        show(value)


def classify(*models):
    for model in models:
        images = torch.randn(3, 3, 224, 224, device="cuda")
        train(model, lambda: model(images).float().square().mean())  # noqa: B023


def torchvision_models():
    from torchvision import models

    classify(models.resnet18(), models.mobilenet_v3_small(), models.shufflenet_v2_x0_5())


def timm_models():
    import timm

    classify(*map(timm.create_model, ["vit_tiny_patch16_224", "convnext_atto", "efficientnet_b0"]))


def transformers_models():
    import transformers

    sizes = {"vocab_size": 1001, "hidden_size": 192, "num_hidden_layers": 2}
    for kind in ("gpt2", "llama"):
        config = transformers.AutoConfig.for_model(kind, num_attention_heads=3, **sizes)
        model = transformers.AutoModelForCausalLM.from_config(config)
        ids = torch.randint(1001, (3, 37), device="cuda")
        train(model, lambda: model(ids, labels=ids).loss)  # noqa: B023
        show(model.eval().half().generate(ids, max_new_tokens=20, do_sample=True, pad_token_id=0))


def libraries():
    for size in (7, 101, 1001):
        x = torch.randn(size, size, device="cuda", dtype=torch.float64)
        show(x.sum(), x.float().sum(0), x.half() @ x.half(), x.sort().values, x.cumsum(0))
        show(torch.fft.rfft2(x).real, torch.linalg.inv(x), torch.linalg.qr(x.float()).R)
        print((x.relu().to_sparse_csr() @ x).allclose(x.relu() @ x))
    show(torch.nn.LSTM(33, 17, 2).cuda()(torch.randn(5, 3, 33, device="cuda"))[0])


def streams():
    side, total = torch.cuda.Stream(), torch.zeros((), device="cuda", dtype=torch.int64)
    for step in range(300):
        x = torch.full((1001 if step % 10 else 40_000_000,), step, device="cuda")
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            torch.cuda._sleep(1_000_000)
            total += x.sum()
        x.record_stream(side)
    side.synchronize()
    print(total.item())


def graphs():
    def layers():
        return torch.nn.Sequential(torch.nn.Linear(33, 65), torch.nn.GELU(), torch.nn.Linear(65, 3))

    x, model = torch.randn(7, 33, device="cuda"), layers().cuda()
    graphed = torch.cuda.make_graphed_callables(model, (x,))
    train(graphed, lambda: graphed(x).square().mean(), steps=1)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = (x * 2).softmax(1) + torch.rand_like(x)
    for _ in range(3):
        x += 1
        graph.replay()
        show(y)


def reduce_overhead():
    model = torch.nn.Sequential(torch.nn.Linear(33, 65), torch.nn.ReLU()).cuda()
    compiled, x = torch.compile(model, mode="reduce-overhead"), torch.randn(7, 33, device="cuda")
    for _ in range(4):
        compiled(x).sum().backward()
        show(model[0].weight.grad)
        model.zero_grad()


def out_of_memory():
    x = torch.empty(1 << 20, dtype=torch.uint8, device="cuda")
    print(torch.cuda.memory_allocated(), torch.cuda.max_memory_allocated())
    torch.cuda.memory._record_memory_history()
    try:
        torch.empty(1 << 38, dtype=torch.uint8, device="cuda")
    except torch.OutOfMemoryError:
        show(x.zero_(), torch.tensor(isinstance(torch.cuda.memory_snapshot(), list)))


def add_one(inbox, outbox):
    inbox.get().add_(1)
    outbox.put(inbox.get().sum().item())


def shared():
    context = torch.multiprocessing.get_context("spawn")
    inbox, outbox, x = context.Queue(), context.Queue(), torch.zeros(1001, device="cuda")
    child = context.Process(target=add_one, args=(inbox, outbox))
    child.start()
    inbox.put(x[1:])
    inbox.put(torch.ones(77, device="cuda"))
    print(outbox.get(timeout=60), x.sum().item())
    child.join()


def tma():
    import triton
    from triton.tools.tensor_descriptor import TensorDescriptor

    @triton.jit
    def double(tiles):
        tiles.store([0, 0], tiles.load([0, 0]) * 2)

    x = torch.randn(13, 20, device="cuda")
    double[(1,)](TensorDescriptor.from_tensor(x, [32, 32]))
    show(x)


def nccl():
    os.environ["NCCL_HOSTID"] = os.environ["RANK"]  # so that the ranks can share a GPU
    torch.distributed.init_process_group("nccl")
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(33, 65).cuda())
    x = torch.randn(7, 33, device="cuda") * int(os.environ["RANK"])
    sys.stdout = sys.stdout if os.environ["RANK"] == "0" else sys.stderr
    train(model, lambda: model(x).float().square().mean())
    torch.distributed.destroy_process_group()


def cupy_arrays():
    import cupy

    x = cupy.arange(1001 * 7, dtype="f4").reshape(7, 1001)
    with cupy.cuda.Stream():
        print((x @ x.T).sum(), cupy.sort(-x)[3, 5], cupy.fft.fft(x).real.max())
    try:
        cupy.empty(1 << 38, "u1")
    except cupy.cuda.memory.OutOfMemoryError:
        print("out of memory")


def jax_arrays():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    step = jax.jit(lambda w: w - 0.01 * jax.grad(lambda w: jax.numpy.tanh(w @ w.T).sum())(w))
    w = jax.numpy.ones((7, 33)) / 64
    for _ in range(200):
        w = step(w)
    print(f"{w.sum():.2f}")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
