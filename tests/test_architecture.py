import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LINT = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"


def lint(folder):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", LINT], cwd=folder, capture_output=True
    )
    return done.returncode, done.stdout.decode()


def test_the_contracts_in_pyproject_hold():
    status, report = lint(ROOT)
    assert status == 0, report


def test_they_would_catch_the_maths_importing_the_app(tmp_path):
    shutil.copytree(ROOT / "tui_linreg", tmp_path / "tui_linreg")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "tui_linreg/descent.py").open("a") as descent:
        descent.write("from . import ui\n")
    assert "tui_linreg.descent is not allowed to import tui_linreg.ui" in lint(tmp_path)[1]
