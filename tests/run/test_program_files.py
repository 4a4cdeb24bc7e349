"""What is read from a program's own files: its debug information, sources and caches."""

import subprocess

import pytest
from answers import FAULTS, place

TRITON_KERNEL = "/home/cure/tests/faults/mistakes/missing_mask.py"
POINTERS = "%x: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc(unknown), %out: !tt.ptr<f32>"


def names(finding):
    return [argument["name"] for argument in finding["arguments"]]


def move_frames(record, name, path):
    for frame in record["frames"]:
        if frame.get("file", "").endswith(name):
            frame["file"] = str(path)


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["%rows: i32, %pitch: i32"], ["rows", "pitch"]),
        (["%rows: i32, %pitch: i32", "%rows: i32, %step: i32"], ["rows", None]),
        (["%rows: i32, %pitch: i32", "%rows: i64, %step: i32", "%step: i32"], ["rows", "pitch"]),
        (["%arg2: i32, %arg3: i32"], [None, None]),
    ],
)
def test_names_from_tritons_cache(diagnose, tmp_path_factory, versions, expected):
    cache = tmp_path_factory.mktemp("cache")
    files = [(TRITON_KERNEL, numbers) for numbers in versions] + [("/other.py", "%a: i32, %b: i32")]
    for number, (source, numbers) in enumerate(files):
        (cache / str(number)).mkdir()
        (cache / f"{number}/column_max.ttir").write_text(
            f'#loc = loc("{source}":5:0)\n  tt.func public @column_max({POINTERS}, {numbers}) {{\n'
        )

    def edit(record):
        record["parameters"] = []
        record["mappings"] = [{"start": 1, "end": 2, "name": f"{cache}/own/cuda_utils.so"}]

    assert names(diagnose("missing_mask", edit)) == ["x", "out", *expected, None, None]


@pytest.mark.parametrize("optimised", ["-O0", "-O2"])
def test_members_from_debug_information(diagnose, nvcc, tmp_path_factory, optimised):
    program = tmp_path_factory.mktemp("built") / "program"
    source = FAULTS / "mistakes/host_in_struct.cu"
    subprocess.run([nvcc, "-g", optimised, source, "-o", program], check=True)
    symbols = subprocess.check_output(["nm", program], text=True).splitlines()
    stub = next(line for line in symbols if " t " in line and "__device_stub__Z8for" in line)

    def edit(record):
        record["parameters"] = []
        for frame in record["frames"]:
            frame.update(module=str(program), offset=int(stub.split()[0], 16) + 1)

    (functor,) = diagnose("host_in_struct", edit)["arguments"]
    assert [(member["name"], member["type"]) for member in functor["members"]] == [
        ("n", "int"),
        ("a", "double"),
        ("x", "double*"),
        ("y", "double*"),
    ]


@pytest.mark.parametrize(
    ("compiled_now", "change", "line"),
    [
        (True, ("", ""), 5),
        (False, ("", ""), 5),
        (False, ("r'''\n", "r'''\n\n"), None),
        (False, ("long long p", "${index} p"), None),
    ],
)
def test_the_text_of_a_kernel_in_a_python_string(
    diagnose, tmp_path_factory, compiled_now, change, line
):
    script = tmp_path_factory.mktemp("source") / "script.py"
    script.write_text((FAULTS / "mistakes/cupy_kernel.py").read_text().replace(*change))

    def edit(record):
        record.update(parameters=[], sources=record["sources"] if compiled_now else [])
        move_frames(record, "cupy_kernel.py", script)

    finding = diagnose("cupy_paged", edit)
    if line is None:
        assert finding["source"]["text"] is None
        return
    assert place(finding["source"]) == f"script.py:{line}"
    assert "kv[p * page" in finding["source"]["text"]
    assert names(finding) == ["out", "kv", "table", "page"]


KERNEL = "triton_per_fused_add_embedding_native_layer_norm_0"
NODE = "#   %{} : [num_users=1] = call_function[target=torch.ops.aten.{}.default](args = ())\n"
LISTING = """\0def forward(self, words: "f32[1000, 64]", parts: "f32[{rows}, 64]"):
        # File: /model.py:6 in forward, code: x = self.words(ids)  # first
        first: "f32[8, 64]" = torch.ops.aten.embedding.default(words, ids)

        # File: /model.py:7 in forward, code: x = x + self.parts(kinds)
        second: "f32[8, 64]" = torch.ops.aten.embedding.default(parts, kinds)
        both: "f32[8, 64]" = torch.ops.aten.add.default(first, second)
\0"""


@pytest.mark.parametrize(
    ("rows", "calls", "line"), [("2", 1, 7), ("s0", 1, 7), ("3", 1, None), ("2", 2, None)]
)
def test_the_models_line_of_a_compiled_kernel(diagnose, tmp_path_factory, rows, calls, line):
    cache = tmp_path_factory.mktemp("inductor")
    for folder in ("aa", "bb", "fxgraph/cc/key"):
        (cache / folder).mkdir(parents=True)
    nodes = [("first", "embedding"), ("second", "embedding"), ("both", "add")]
    module = "# Graph fragment:\n" + "".join(NODE.format(*node) for node in nodes)
    module += f"{KERNEL} = async_compile.triton()\n" + f"    {KERNEL}.run(ids)\n" * calls
    (cache / "aa/generated.py").write_text(module)
    (cache / "fxgraph/cc/key/entry").write_text("\0generated" + LISTING.format(rows=rows))

    def edit(record):
        record.update(parameters=[], operations=[])
        record["assertion"].update(file=str(cache / "bb/kernel.py"), function=KERNEL)
        record["launches"] = [k for k in record["launches"] if k.get("kernel") == KERNEL][-1:]
        for frame in record["frames"]:
            if frame.get("function") == "call":
                frame.update(file=str(cache / "aa/generated.py"), line=6)

    model = diagnose("inductor", edit, dump=False)["launch"]["model"]
    assert place(model) == (line and f"model.py:{line}")


@pytest.mark.native
def test_a_call_that_the_linker_inlined(cure, build, sanitizers, tmp_path):
    (tmp_path / "take.c").write_text(
        "int cuMemAlloc_v2(void *, unsigned long);\n"
        "int take(void *memory) { return cuMemAlloc_v2(memory, 1UL << 31) != 0; }\n"
    )
    (tmp_path / "main.c").write_text(
        "int cuInit(int), cuDevicePrimaryCtxRetain(void *, int), cuCtxSetCurrent(void *);\n"
        "int take(void *);\n"
        "int main(void) {\n"
        "    void *context, *memory;\n"
        "    cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);\n"
        "    return take(&memory);\n"
        "}\n"
    )
    driver = build / "tests/lib/recorder"
    link = [f"-L{driver}", f"-Wl,-rpath,{driver},--allow-shlib-undefined", "-lcuda"]
    flags = ["-g", "-O2", "-flto", *sanitizers]
    subprocess.run(["gcc", *flags, "main.c", "take.c", *link], cwd=tmp_path, check=True)
    cure("run", "--report", tmp_path / "kept", "--", tmp_path / "a.out")
    (finding,) = cure.findings("explain", tmp_path / "kept")
    assert [place(frame) for frame in finding["launch"]["stack"][:2]] == ["take.c:2", "main.c:6"]
