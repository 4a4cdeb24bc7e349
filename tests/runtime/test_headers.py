"""Our declarations against NVIDIA's headers: every value, size, offset and signature."""

import difflib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OURS = [f"-I{ROOT}/include", f"-I{ROOT}/src"]
VERSIONS = {12: 12090, 13: 13000, "newest": 13000}

# NVIDIA's headers for other APIs need only these of them.
FOREIGN_HEADERS = {
    "GL/gl.h": "typedef unsigned GLuint, GLenum;",
    "EGL/egl.h": "typedef int EGLint;",
    "EGL/eglext.h": "typedef void *EGLImageKHR, *EGLStreamKHR, *EGLSyncKHR;",
    "vdpau/vdpau.h": "typedef unsigned VdpDevice, VdpVideoSurface, VdpOutputSurface;"
    "typedef void VdpGetProcAddress;",
}


def including(*names):
    return "".join(f"#include <{name}.h>\n" for name in names)


RUNTIME = including(
    "GL/gl", "cuda_runtime_api", "cuda_gl_interop", "cuda_egl_interop", "cuda_vdpau_interop"
)
DRIVER = including("GL/gl", "vdpau/vdpau", "cuda", "cudaGL", "cudaEGL", "cudaVDPAU")
TYPEDEFS = including(*(f"cuda{api}Typedefs" for api in ("", "GL", "EGL", "VDPAU", "Profiler")))


class Headers:
    """Asks clang about the declarations that some lines include."""

    def __init__(self, lines, *flags):
        self.lines, self.flags = lines, flags

    def clang(self, source, *flags):
        command = ["clang", "-w", "-xc", "-", *self.flags, *flags]
        done = subprocess.run(command, input=self.lines + source, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def text(self):
        return re.sub(r"__attribute__\s*\(\(\w+\)\)", "", self.clang("", "-E", "-P"))

    def enums(self):
        """Returns each enumeration's members under each of its names."""
        found = re.findall(r"enum\s+(\w*)\s*\{(.*?)\}\s*(\w*)", self.text(), re.S)
        return {
            name: re.findall(r"(?:^|,)\s*(\w+)", body)
            for tag, body, alias in found
            for name in (tag, alias)
            if name
        }

    def constants(self):
        macros = re.findall(
            r"#define ((?:cuda|CU_|CUDA_[EI])\w+) [(\d]", self.clang("", "-E", "-dM")
        )
        return {*macros, *(name for members in self.enums().values() for name in members)}

    def values(self, names):
        source = "".join(f"long long is_{name} = (long long)({name});\n" for name in names)
        code = self.clang(source, "-S", "-emit-llvm", "-o-")
        return {name: int(value) for name, value in re.findall(r"@is_(\w+) = .* i64 (-?\d+)", code)}

    def layouts(self, types):
        """Returns each type's size, and the offset and name of each member at every depth."""
        source = "".join(
            f"struct probe{i} {{ {name} it; }} probe{i} = {{0}};\n" for i, name in enumerate(types)
        )
        dump = self.clang(
            source, "-S", "-emit-llvm", "-o/dev/null", "-Xclang", "-fdump-record-layouts"
        )
        found = re.findall(r"\| struct probe(\d+)\n(.*?)\[sizeof=(\d+)", dump, re.S)
        assert len(found) == len(types)
        return {
            types[int(i)]: (int(size), re.findall(r"(\d+) \|.*?(\w*) ?$", members, re.M))
            for i, members, size in found
        }


@pytest.fixture
def theirs(need, toolkit, tmp_path):
    need(shutil.which("clang"), "clang")
    for name, text in FOREIGN_HEADERS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"#pragma once\n#define GL_VERSION\n{text}\n")
    # The newest release's wheel lacks a few headers that have not changed.
    return lambda lines, major=13: Headers(
        lines, f"-I{tmp_path}", f"-I{toolkit(major)}/include", f"-I{toolkit(13)}/include", *OURS
    )


def our_runtime(major=13):
    return Headers(including("cure/cuda/types"), *OURS, f"-DCUDART_VERSION={VERSIONS[major]}")


def our_driver(major=13):
    return Headers(including("driver/types"), *OURS, f"-DCUDART_VERSION={VERSIONS[major]}")


@pytest.mark.parametrize("major", VERSIONS)
@pytest.mark.parametrize(
    "make, lines", [(our_runtime, RUNTIME), (our_driver, DRIVER)], ids=["runtime", "driver"]
)
def test_values(make, lines, major, theirs):
    ours, nvidia = make(major), theirs(lines, major)
    # These count an enumeration, and so differ between releases.
    counts = {"cudaDevAttrMax", "CU_DEVICE_ATTRIBUTE_MAX"}
    counts |= {"cudaGraphNodeTypeCount", "cudaFuncAttributeMax"} if major == "newest" else set()
    names = (ours.constants() & nvidia.constants()) - counts
    assert len(ours.values(names)) == len(names) > 250
    assert ours.values(names) == nvidia.values(names)


def test_no_constant_of_the_runtime_is_invented(theirs):
    known = set().union(*(theirs(RUNTIME, major).constants() for major in VERSIONS))
    assert our_runtime().constants() - known == set()


def structures(headers):
    return set(re.findall(r"((?:struct|union) \w+)\s*\{", headers.text()))


@pytest.mark.parametrize("major", [12, 13])
def test_layouts_of_the_runtime(major, theirs):
    ours = our_runtime(major)
    types = structures(ours) - {"struct textureReference"}
    later = (types & structures(theirs(RUNTIME, "newest"))) - structures(theirs(RUNTIME))
    assert len(types) > 60 and len(later) == 6
    for nvidia, names in (
        (theirs(RUNTIME, major), types - later),
        (theirs(RUNTIME, "newest"), later),
    ):
        assert ours.layouts(sorted(names)) == nvidia.layouts(sorted(names))


def test_where_a_node_names_its_context(theirs):
    """Our header reserves these bytes, so the runtime has a table of them."""
    table = (ROOT / "src/runtime/node_any.c").read_text()
    rows = re.findall(r"^    \[\w+\] = \{(\d), (\d)", table, re.M)
    members = (
        "kernel memcpy memset host eventRecord extSemSignal extSemWait conditional memcpyBatch"
    )
    headers = theirs(RUNTIME + DRIVER, "newest")
    source = ""
    for member, (runtime, driver) in zip(members.split(), rows, strict=True):
        field = "copyCtx" if member == "memcpy" else "ctx"
        source += f"""
        _Static_assert(offsetof(struct cudaGraphNodeParams, {member}.ctx) == 16 + 8 * {runtime});
        _Static_assert(offsetof(CUgraphNodeParams, {member}.{field}) == 16 + 8 * {driver});"""
    assert headers.clang(source, "-fsyntax-only") == ""


@pytest.mark.parametrize("major", [12, 13])
def test_layouts_of_the_driver(major, theirs):
    """We name members as the runtime does, and leave out some of a union's."""
    types = sorted(
        set(re.findall(r"[ *](CU\w+);", our_driver().text()))
        & set(re.findall(r"\w+", theirs(DRIVER, "newest").text()))
    )
    nvidia = theirs(DRIVER, "newest").layouts(types)
    assert len(types) > 90
    for name, (size, members) in our_driver(major).layouts(types).items():
        assert size == nvidia[name][0], name
        assert {offset for offset, _ in members} <= {offset for offset, _ in nvidia[name][1]}, name


def test_enumerations_that_pass_through_mean_the_same(theirs):
    def likeness(runtime_name, driver_name):
        names = runtime_name.lower(), driver_name.replace("_", "").lower()
        return difflib.SequenceMatcher(None, *names).ratio()

    ours, nvidia = our_driver(), theirs(DRIVER, "newest")
    our_enums, their_enums = ours.enums(), nvidia.enums()
    values = ours.values(ours.constants()) | nvidia.values(nvidia.constants())
    pairs = re.findall(r"typedef enum (cuda\w+) (CU\w+);", ours.text())
    assert len(pairs) > 20
    for runtime_enum, driver_enum in pairs:
        members = their_enums.get(driver_enum) or their_enums["CUlaunchAttributeID"]
        for name in (n for n in our_enums[runtime_enum] if not n.endswith("TypeCount")):
            nearest = sorted(members, key=lambda member: -likeness(name, member))[:2]
            assert values[name] in [values[member] for member in nearest], (name, nearest)


def test_signatures_of_the_runtime(theirs):
    """C refuses to declare a function again with other types."""
    source = """struct textureReference;
        #define RUNTIME_FUNCTION(name, twin, parameters, arguments) cudaError_t name parameters;
        #include <cure/cuda/functions.def>
    """
    assert theirs(RUNTIME, "newest").clang(source, "-fsyntax-only") == ""


def test_signatures_and_versions_of_the_driver(theirs):
    """The recorder's own rows declare some parameters loosely."""
    table = (ROOT / "src/driver/functions.def").read_text()
    called = re.sub(r"/\* Called or watched.*(?=/\* Later additions)", "", table, flags=re.S)
    source = """
        #define DRIVER_FUNCTION(name, suffix, since, twin, parameters, arguments) \\
            _Static_assert(__builtin_types_compatible_p(PFN_##name##_v##since, \\
                                                        CUresult(*) parameters), #name #suffix);
        """
    nvidia = theirs(DRIVER + TYPEDEFS, "newest")
    assert nvidia.clang(source + called, "-fsyntax-only", "-ferror-limit=0") == ""


def test_symbols_of_the_driver(toolkit):
    stub = toolkit(13) / "lib/stubs/libcuda.so"
    exported = set(subprocess.check_output(["nm", "-D", stub], text=True).split())
    rows = re.findall(
        r"^DRIVER_FUNCTION\((\w+), (\w*), (?!130[1-9])\d+, (\w*),",
        (ROOT / "src/driver/functions.def").read_text(),
        re.M,
    )
    # The stub leaves out the functions for OpenGL, EGL and VDPAU.
    rows = [
        (name + suffix, twin) for name, suffix, twin in rows if not re.search("GL|Egl|VDPAU", name)
    ]
    assert len(rows) > 250
    for symbol, twin in rows:
        assert {symbol, symbol + twin} <= exported
        assert twin or not {symbol + "_ptds", symbol + "_ptsz"} & exported, symbol


def test_every_device_attribute_is_listed(theirs):
    for ours, lines, name in [
        (our_runtime(), RUNTIME, "cudaDeviceAttr"),
        (our_driver(), DRIVER, "CUdevice_attribute"),
    ]:
        nvidia = theirs(lines, "newest")
        wanted = [n for n in nvidia.enums()[name] if not re.search("Reserved|Max$|_MAX$", n)]
        known = set(ours.values(ours.enums()[name]).values())
        assert [n for n, value in nvidia.values(wanted).items() if value not in known] == []


def test_every_way_to_give_the_gpu_work_is_watched(theirs):
    """A new release fails here until its launches, copies, captures and contexts have rows."""
    declared = set(re.findall(r"CUresult (cu\w+)\(", theirs(DRIVER, "newest").text()))
    table = (ROOT / "src/driver/functions.def").read_text()
    rows = {a + b for a, b in re.findall(r"^DRIVER_FUNCTION\((\w+), (\w*),", table, re.M)}
    watched = set(
        re.findall(r"\[ID_(\w+)\]", (ROOT / "src/recorder/entry/observers.c").read_text())
    )
    families = {name.split("_")[0] for name in watched}
    assert {name for name in declared if name.split("_")[0] in families} - watched == set()

    work = "cu(Launch|Memcpy|StreamBegin|(Green)?Ctx(Create|Destroy|Synchronize))"
    left_alone = "Memcpy(.*AtoA|.toA|Ato)|LaunchGrid|Launch$|MultiDevice|ToCig"  # arrays, obsolete
    assert {
        n for n in declared - rows if re.match(work, n) and not re.search(left_alone, n)
    } == set()


def test_math_constants_bit_for_bit(theirs, tmp_path):
    def bits(headers):
        source = "".join(
            f"{{ __auto_type x = {name}; unsigned long long b = 0; memcpy(&b, &x, sizeof x);"
            f'printf("{name} %zu %llx\\n", sizeof x, b); }}'
            for name in names
        )
        headers.clang(f"int main(void) {{ {source} }}", "-o", tmp_path / "bits")
        return subprocess.check_output(tmp_path / "bits", text=True).splitlines()

    intrinsics = """
        #define __int_as_float(bits) ((union { unsigned i; float f; }){bits}).f
        #define __longlong_as_double(bits) ((union { unsigned long long i; double f; }){bits}).f
    """
    nvidia = theirs(including("stdio", "string", "math_constants") + intrinsics)
    names = re.findall(r"#define (CUDART_\w+)", nvidia.clang("", "-E", "-dM"))
    assert len(names) > 85
    assert bits(Headers(including("stdio", "string", "cure/math_constants"), *OURS)) == bits(nvidia)


@pytest.mark.parametrize("language", ["-std=c99", "-std=c11", "-xc++"])
def test_the_public_headers_stand_alone(language):
    source = (
        including("cure/cuda_runtime", "cure/math_constants") + "double missing = CUDART_NAN;\n"
    )
    flags = ["-xc", language, "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{ROOT}/include"]
    assert subprocess.run(["cc", *flags, "-"], input=source, text=True).returncode == 0


@pytest.mark.parametrize("major, prefetch", [(12, "_v2_ptsz"), (13, "_ptsz")])
def test_the_header_honours_per_thread_streams(major, prefetch):
    source = """#define CUDA_API_PER_THREAD_DEFAULT_STREAM
        #include <cure/cuda_runtime.h>
        void *used[] = {cudaMalloc, cudaMemcpy, cudaMemPrefetchAsync};
    """
    command = ["cc", "-xc", "-", "-S", "-o-", *OURS, f"-DCUDART_VERSION={VERSIONS[major]}"]
    code = subprocess.check_output(command, input=source, text=True)
    expected = {"cudaMalloc", "cudaMemcpy_ptds", "cudaMemPrefetchAsync" + prefetch}
    assert set(re.findall(r"\bcuda\w+", code)) == expected
