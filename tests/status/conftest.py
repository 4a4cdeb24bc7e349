"""The catalog, and the NVIDIA files to compare it with."""

import json
from collections import defaultdict

import pytest


@pytest.fixture(scope="session")
def catalog(cure):
    """Returns the statuses, by library and then by value."""
    libraries = defaultdict(dict)
    for status in json.loads(cure("export", "--lang", "json").stdout)["statuses"]:
        libraries[status["library"]][status["value"]] = status
    return dict(libraries)


@pytest.fixture(scope="session")
def vendor_file(request, need, nvidia):
    """Returns a search for a file of a release: a prefix of nvidia.txt, or "toolkit"."""

    def find(release, name):
        if release == "toolkit":
            root = request.getfixturevalue("cuda_13").parents[1]
        else:
            root = nvidia / f"status-{release}"
        folders = ["include", "lib", "lib64", "cuda-compat", "targets/*/include", "targets/*/lib"]
        folders += ["nvidia/*/include", "nvidia/*/lib"]
        found = [path for folder in folders for path in root.glob(f"{folder}/{name}")]
        return need(found, f"{name} in {root}", root.name)[0]

    return find
