import pytest

from tui_linreg.progress import unwatched
from tui_linreg.reading import Source
from tui_linreg.session.loading import Request


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Request.of(options, Source(str(path))).read(unwatched)

    return read
