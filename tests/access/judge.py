"""Holds what the reader finds in a dump of kernels.cu against the other evidence."""

import evidence

# These use memory whose address the program does not print, and which moves from run to run.
UNPRINTED = {"variable", "generic", "local_load", "local_store"}


def lanes_of(group):
    return {
        (tuple(lane["block"]), tuple(lane["thread"])): lane["address"] % 2**64
        for lane in group["lanes"]
    }


def check_origin(answer, origin, from_memory):
    assert origin is None or str(origin) == answer.origin
    assert not from_memory or answer.origin == "memory"


def check_addresses(name, lanes, ours, theirs):
    """Each thread must have an address that it has in the other run."""
    if name not in UNPRINTED:
        for thread, address in lanes.items():
            assert ours.translate(address, theirs) & set(theirs.addresses[thread]), thread
        return
    shifts = {address - theirs.addresses[thread][0] for thread, address in lanes.items()}
    assert len(shifts) <= (2 if name == "generic" else 1)


def check_unwrapped(answer, address, unwrapped):
    if unwrapped is not None:
        assert answer.wraps
        assert unwrapped - address == answer.size << 32


class Judge:
    """Reads a folder that evidence.py has filled."""

    def __init__(self, access_tool, folder):
        self.access_tool, self.folder = access_tool, folder
        self.source = (folder / "kernels.cu").read_text()
        self.answers = evidence.answers(self.source)
        self.traced = evidence.runs((folder / "trace.txt").read_text())

    def groups(self, name):
        return self.access_tool("dump", self.folder / f"{name}.core")[0]

    def run(self, name):
        return evidence.runs((self.folder / f"{name}.txt").read_text())[name]

    def check(self, name):
        """Fails if anything that the reader states is wrong. Returns the first group."""
        answer, groups = self.answers[name], self.groups(name)
        spaces = ("global", "generic") if answer.space == "any" else (answer.space,)
        for group in groups:
            assert (group["kind"], group["size"]) == (answer.kind, answer.size)
            assert group["space"] in spaces
            assert not group["stack_overflow"]
            check_origin(answer, group["origin"], group["from_memory"])
            check_addresses(name, lanes_of(group), self.run(name), self.traced[name])
            for lane in group["lanes"]:
                check_unwrapped(answer, lane["address"], lane["unwrapped"])
        return groups[0]

    def check_barriers(self, name):
        lines = enumerate(self.source.splitlines(), 1)
        marked = {number: line.partition("// ")[2] for number, line in lines}
        groups = self.groups(name)
        assert len(groups) >= 2
        for group in groups:
            state = "runs" if group["barrier"] is None else f"waits at {group['barrier']}"
            assert marked[group["lines"][0]] == state
