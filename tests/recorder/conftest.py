import pytest
from recording import Watch


@pytest.fixture
def watch(build, tmp_path):
    return Watch(build, tmp_path / "records")
