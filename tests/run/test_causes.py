"""The cause that is found in stored evidence, and in evidence changed to make other cases."""

import base64
import struct
from pathlib import Path

import pytest
from answers import place
from reasons import REASONS

KEPT = Path(__file__).parent / "kept"

# A dump of PyTorch's kernels cannot be stored, and without it two launches may be trainer's.
STORED = [name for name in REASONS if (KEPT / f"{name}.txt").exists() and name != "trainer"]


def launch_of(record, kernel):
    launches = [*record["launches"], *(k for graph in record["graphs"] for k in graph["kernels"])]
    return [launch for launch in launches if kernel in launch.get("kernel", "")][-1]


def bytes_of(launch, index):
    return bytearray(base64.b64decode(launch["arguments"][index][2]))


@pytest.mark.parametrize("name", STORED)
def test_says_why(cure, restore, diagnose, name):
    report = cure("explain", restore(name)).stdout
    assert diagnose(name)["cause"] == REASONS[name].cause
    assert [words for words in REASONS[name].words if words not in report] == []
    assert "-lineinfo" not in report
    assert " is null" not in report


def test_the_access_in_json(diagnose):
    access = diagnose("missing_mask")["access"]
    assert int(access.pop("address"), 16) > 0
    assert access == {"kind": "load", "space": "global", "size": 16, "argument": 0}


def test_the_assertion_and_the_model_in_json(diagnose):
    finding = diagnose("hf_token")
    assert finding["assertion"].startswith("ind >=0 && ind < ind_dim_size")
    assert place(finding["launch"]["model"]) == "modeling_gpt2.py:569"
    assert place(finding["launch"]) == "hf_token.py:12"


def test_gives_no_bound_when_the_launches_that_fit_differ(diagnose):
    finding = diagnose("trainer")
    assert (finding["cause"], finding["launch"]["model"]) == ("index-out-of-range", None)
    assert not any(character.isdigit() for character in finding["summary"].partition("(cuda")[0])
    assert len({place(candidate["model"]) for candidate in finding["candidates"]}) == 2


def test_gives_no_bound_for_a_kernel_whose_arguments_have_changed(diagnose):
    def add_an_argument(record):
        for launch in record["launches"]:
            launch["arguments"].append([4000, 4, None])

    assert "50,257" not in diagnose("hf_token", add_an_argument)["summary"]


def test_gives_no_bound_from_a_lambda_that_has_grown(diagnose):
    def capture_more(record):
        launch = launch_of(record, "scatter_gather")
        grown = bytes_of(launch, 1) + bytes(8)
        launch["arguments"][1][1:] = [len(grown), base64.b64encode(grown).decode()]

    assert "of size" not in diagnose("gathered", capture_more)["summary"]


@pytest.mark.parametrize("count", [0, -1, 1 << 40])
def test_gives_no_bound_from_a_lambda_with_an_impossible_count_of_indices(diagnose, count):
    def change_the_count(record):
        launch = launch_of(record, "gpu_index_kernel")
        captured = bytes_of(launch, 1)
        assert struct.unpack_from("q", captured, 624) == (2,)
        struct.pack_into("q", captured, 624, count)
        launch["arguments"][1][2] = base64.b64encode(captured).decode()

    assert "of size" not in diagnose("indexed", change_the_count)["summary"]


@pytest.mark.parametrize(("name", "line"), [("gathered", 27), ("raw_scores", 48)])
def test_an_assertion_in_a_lambda_names_its_launch_without_a_dump(diagnose, name, line):
    assert diagnose(name)["launch"]["line"] == line


def test_the_forward_line_of_a_backward_kernel(diagnose):
    finding = diagnose("bwd_triton")
    assert (finding["launch"]["line"], finding["forward"]["line"]) == (23, 28)


def test_warps_with_several_faults_are_one_finding_with_the_programs_status(diagnose):
    for status in (700, 717):
        edit = lambda record, status=status: record["fault"].update(status=status)  # noqa: E731
        assert diagnose("missing_mask", edit)["value"] == status


def test_names_the_members_of_a_structure(diagnose):
    (functor,) = diagnose("host_in_struct")["arguments"]
    members = [(m["name"], m["index"], m["state"], m["suspect"]) for m in functor["members"]]
    assert members == [
        ("n", 0, None, False),
        ("a", 8, None, False),
        ("x", 16, "host", True),
        ("y", 24, "live", False),
    ]


@pytest.mark.parametrize(("dump", "blamed"), [(True, [16]), (False, [])])
def test_stale_bytes_in_a_structure_are_not_blamed(diagnose, dump, blamed):
    def leave_a_host_pointer_at_byte_8(record):
        record["parameters"] = []
        for frame in record["frames"]:
            frame["module"] = "/gone"
        launch = launch_of(record, "for_each")
        structure = bytes_of(launch, 0)
        structure[8:16] = structure[16:24]
        launch["arguments"][0][2] = base64.b64encode(structure).decode()

    (functor,) = diagnose("host_in_struct", leave_a_host_pointer_at_byte_8, dump=dump)["arguments"]
    assert [member["index"] for member in functor["members"] if member["suspect"]] == blamed
    assert 8 not in [member["index"] for member in functor["members"]]


def give_a_tensor(record, kernel, index, made, freed, clock):
    launch = launch_of(record, kernel)
    (address,) = struct.unpack("<Q", bytes_of(launch, index))
    stacks = {"made_at": launch["stack"], "freed_at": record["fault"]["stack"]}
    record["tensors"] = [{"address": address, "size": 1024, "made": made, "freed": freed, **stacks}]
    launch["tensor_clock"] = clock
    return next(each for each in record["allocations"] if each["address"] == address)


@pytest.mark.parametrize(
    ("freed", "forgotten", "cause"),
    [(2, 0, "use-after-free"), (4, 0, "overrun"), (0, 0, "overrun"), (2, 2, "overrun")],
)
def test_a_tensor_that_was_freed_before_the_launch(diagnose, freed, forgotten, cause):
    def edit(record):
        give_a_tensor(record, "gather", 1, made=1, freed=freed, clock=3)
        record["process"]["tensors_forgotten"] = forgotten

    assert diagnose("wild_index", edit)["cause"] == cause


@pytest.mark.parametrize(("returned", "cause"), [(True, "use-after-free"), (False, "overrun")])
def test_a_graphs_tensor_is_blamed_only_once_its_memory_is_gone(diagnose, returned, cause):
    def edit(record):
        allocation = give_a_tensor(record, "gather", 1, made=1, freed=3, clock=2)
        allocation["live"] = not returned

    finding = diagnose("graph", edit)
    assert finding["cause"] == cause
    assert ("faults.cu:92" in finding["arguments"][1]["description"]) == returned


def test_memory_that_others_hold(diagnose):
    def edit(record):
        record["shortage"].update(requested=8 << 30, free=3 << 30)

    assert diagnose("too_large", edit)["cause"] == "held-by-others"
