"""Under `cure run --guard`, makes each framework ask the driver for every array by itself.

Python runs this file as it starts, since cure puts its folder on PYTHONPATH. It imports no
framework, but adjusts each as the program imports it. It then runs any other sitecustomize.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

OUT_OF_MEMORY = 2
IPC_HANDLE_WORDS = 8


def choose_pytorch_allocator() -> None:
    """Scripts often replace the setting that cure gave them. A backend that they name stays."""
    name = "PYTORCH_CUDA_ALLOC_CONF"
    setting = os.environ.get(name) or os.environ.get("PYTORCH_ALLOC_CONF", "")
    if "backend" not in setting:
        os.environ[name] = ",".join(filter(None, [setting, "backend:cudaMallocAsync"]))


def choose_jax_allocator() -> None:
    os.environ["XLA_PYTHON_CLIENT_ALLOCATOR"] = "cuda_async"
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


def adjust_cupy(cupy: Any) -> None:
    def allocate(size: int) -> Any:
        try:
            return cupy.cuda.malloc_async(size)
        except cupy.cuda.runtime.CUDARuntimeError as error:
            if error.status != OUT_OF_MEMORY:
                raise
            free, total = cupy.cuda.runtime.memGetInfo()
            raise cupy.cuda.memory.OutOfMemoryError(size, total - free) from None

    cupy.cuda.set_allocator(allocate)


def call_driver(function: str, *arguments: Any) -> None:
    import ctypes

    status = getattr(ctypes.CDLL("libcuda.so.1"), function)(*arguments)
    if status != 0:
        raise RuntimeError(
            f"cure run --guard cannot share this tensor: {function} returned {status}. "
            "Only guarded tensors can be shared; see --guard-memory."
        )


def share_tensors_by_ipc(torch: Any) -> None:
    """PyTorch does that only for its own cache. The receiver's mapping keeps the memory alive."""
    import ctypes
    import functools

    class Handle(ctypes.Structure):
        _fields_ = [("words", ctypes.c_uint64 * IPC_HANDLE_WORDS)]

    class Received:
        def __init__(self, handle: bytes, size: int) -> None:
            address = ctypes.c_void_p()
            opened = Handle.from_buffer_copy(handle)
            call_driver("cuIpcOpenMemHandle_v2", ctypes.byref(address), opened, 1)
            self.close = functools.partial(call_driver, "cuIpcCloseMemHandle", address)
            self.__cuda_array_interface__ = {
                "shape": (size,),
                "typestr": "|u1",
                "data": (address.value, False),
                "version": 2,
            }

        def __del__(self, is_ending: Callable[[], bool] = sys.is_finalizing) -> None:
            if hasattr(self, "close") and not is_ending():
                self.close()

    def share(storage: Any) -> tuple[Any, ...]:
        handle, size = Handle(), storage.nbytes()
        if size:
            torch.cuda.current_stream(storage.device).synchronize()
            address = ctypes.c_void_p(storage.data_ptr())
            call_driver("cuIpcGetMemHandle", ctypes.byref(handle), address)
        return storage.device.index, bytes(handle) if size else None, size, 0, None, 0, None, False

    def receive(device: int, handle: bytes, size: int, *_: Any) -> Any:
        with torch.cuda.device(device):
            torch.cuda.current_stream().query()  # makes its context current
            return torch.as_tensor(Received(handle, size), device="cuda").untyped_storage()

    torch.UntypedStorage._share_cuda_ = share
    torch.UntypedStorage._new_shared_cuda = staticmethod(receive)
    torch.UntypedStorage._release_ipc_counter_cuda = staticmethod(lambda *_, **__: None)


def has_no_cache(torch: Any) -> bool:
    return bool(torch.version.cuda) and torch.cuda.get_allocator_backend() == "cudaMallocAsync"


def adjust_pytorch(torch: Any) -> None:
    """Stands in for what PyTorch refuses to do without its own cache."""
    if not has_no_cache(torch):
        return
    share_tensors_by_ipc(torch)
    torch._C._cuda_record_memory_history = lambda *_: None
    torch._C._cuda_record_memory_history_legacy = lambda *_: None
    torch._C._cuda_attach_out_of_memory_observer = lambda _: None
    torch._C._cuda_memorySnapshot = lambda *_: {"segments": [], "device_traces": []}


def adjust_inductor(trees: Any) -> None:
    """The graphs of reduce-overhead need that cache, so their kernels are launched one by one."""
    if has_no_cache(sys.modules["torch"]):
        trees.cudagraphify_impl = lambda model, *_, **__: model


BEFORE_IMPORT = {"torch": choose_pytorch_allocator, "jax": choose_jax_allocator}
AFTER_IMPORT = {
    "cupy": adjust_cupy,
    "torch": adjust_pytorch,
    "torch._inductor.cudagraph_trees": adjust_inductor,
}


class Finder:
    """Lets the other finders find a module, and adds to what its loader does."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name in BEFORE_IMPORT:
            BEFORE_IMPORT[name]()
        if name not in AFTER_IMPORT:
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, Finder))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            self.extend(spec.loader, name)
        return spec

    @staticmethod
    def extend(loader: Any, name: str) -> None:
        execute = loader.exec_module

        def execute_and_adjust(module: Any) -> None:
            execute(module)
            if module.__name__ == name:
                AFTER_IMPORT[name](module)

        loader.exec_module = execute_and_adjust


def run_other_sitecustomize() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


sys.meta_path.insert(0, Finder())
run_other_sitecustomize()
