import pytest
from recording import Watch


@pytest.fixture
def watch(build, tmp_path):
    return Watch(build, tmp_path / "records")


@pytest.fixture
def unsanitized(watch):
    if b"san_init" in watch.recorder.read_bytes():
        pytest.skip("a recorder built with a sanitizer needs a program built with it")
