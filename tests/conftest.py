import signal
from uuid import uuid4

import pytest

from tui_linreg.cli.main import main


@pytest.fixture(autouse=True)
def progress_file(monkeypatch, tmp_path_factory):
    """No test may tick a lesson for the person who runs it. Child processes inherit this."""
    path = tmp_path_factory.getbasetemp() / "progress" / f"{uuid4().hex}.txt"
    monkeypatch.setenv("TUI_LINREG_PROGRESS", str(path))
    return path


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(line, *more):
        status = main([*line.split(), *map(str, more)])
        return status, *capsys.readouterr()

    return run
