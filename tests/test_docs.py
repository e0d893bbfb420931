"""The manual's examples run, and print what it says that they do."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tui_linreg.options import EXAMPLES, build_parser

from tests.helpers import X, Y
from tui_linreg import fit
from tui_linreg.ui.keys import KEYS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
REFERENCE = PAGES[ROOT / "docs/reference.md"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", "\n".join(PAGES.values()), re.DOTALL)


EXAMPLE_RUNS = [run for block in blocks("console") for run in re.split(r"(?m)^\$ ", block)[1:]]
EXAMPLE_RUNS += re.findall(r"(?m)^  (tui-linreg.*\n)", EXAMPLES)


def run_in(folder, command):
    shutil.copytree(ROOT / "data", folder / "data")
    line = command.replace("tui-linreg", shlex.join([sys.executable, "-m", "tui_linreg"]))
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("example", EXAMPLE_RUNS, ids=lambda example: example.splitlines()[0])
def test_commands(example, tmp_path):
    command, _, shown = example.partition("\n")
    done = run_in(tmp_path, command)
    assert (done.returncode in (0, 1), done.stderr) == (True, "")
    assert done.stdout
    assert done.stdout.startswith(shown)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_print_their_comments(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print.*  # (.*)", code)


def test_the_example_lesson(tmp_path):
    (tmp_path / "mine.toml").write_text(*blocks("toml"), encoding="utf-8")
    assert run_in(tmp_path, "tui-linreg --lesson mine.toml").stdout.startswith("Diverged")


def test_the_reference_is_complete():
    options = re.findall(r"--[a-z-]+", build_parser().format_help())
    names = [*options, *(f"`{name}`" for name in fit(X, Y).to_dict())]
    names += [f"`{key.label.split()[0]}`" for key in KEYS]
    assert [name for name in names if name not in REFERENCE] == []


def test_links_and_images_exist():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / target).exists(), target
