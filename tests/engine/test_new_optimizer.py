"""An optimizer is one function and one row, in one file."""

import ast
import os
import subprocess
import sys
from pathlib import Path

from tui_linreg.engine.recipe import OPTIMIZER_SETTINGS

ROOT = Path(__file__).parents[2]


def test_an_optimizer_that_only_a_test_defines_works_everywhere(tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "tests.engine.with_adamw"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.strip() == "AdamW works everywhere", done.stderr


def words_of(path):
    """The ways to get at a setting: by an attribute, a keyword or a string."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.keyword):
            yield node.arg
        elif isinstance(node, ast.Constant):
            yield str(node.value).removeprefix("--")


def test_no_other_file_knows_an_optimizers_settings_by_name():
    assert set(OPTIMIZER_SETTINGS) >= {"momentum", "betas"}
    files = (ROOT / "tui_linreg").rglob("*.py")
    # These two recognize other people's optimizers, which no row of ours describes.
    ours = [path for path in files if path.parent.name not in ("recorder", "replaying")]
    knowing = [path.name for path in ours if set(words_of(path)) & set(OPTIMIZER_SETTINGS)]
    assert knowing == ["optimizers.py"]
