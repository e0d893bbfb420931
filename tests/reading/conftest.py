import pytest

from tui_linreg.reading import Selection, open_table, read_dataset


@pytest.fixture
def read(tmp_path):
    def read(content, sheet=None, **selection):
        path = tmp_path / "data.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(open_table(str(path), sheet), Selection(**selection))

    return read
