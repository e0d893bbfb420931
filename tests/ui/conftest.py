import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The app saves in the current folder, so each test gets an empty one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
