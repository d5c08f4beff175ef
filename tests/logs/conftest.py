import pytest

from pitchfit.logs import ReadOptions, read_log


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a file whose name says nothing of its format."""
    path = tmp_path_factory.mktemp("read") / "file"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(path, ReadOptions(**options))

    return read
