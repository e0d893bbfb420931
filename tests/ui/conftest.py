import gc

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The app saves in the current folder, so each test gets an empty one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def no_progress_dialog(monkeypatch):
    """On a busy machine one would come up now and then, and take a test's keys."""
    monkeypatch.setattr("tui_linreg.ui.jobs._QUICK", 20)


@pytest.fixture(autouse=True)
def fewer_collections():
    """Drawing makes so many objects that collecting them would take a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)
