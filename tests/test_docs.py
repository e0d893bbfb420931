"""The manual's examples run, and print and exit as it says that they do."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import X, Y
from tui_linreg import check, fit
from tui_linreg.cli.options import EXAMPLES, build_parser
from tui_linreg.judging import faults as known_faults
from tui_linreg.judging.rules import Fault
from tui_linreg.session.lessons import bundled_lessons
from tui_linreg.ui.keys import KEYS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
REFERENCE = PAGES[ROOT / "docs/reference.md"]
# What the commands that the manual shows no output for must give: a status, and some of the text.
UNSHOWN = {
    "": (0, "slope = 98.7879, intercept = 6.6667"),
    "--paused": (0, "Converged at iteration 5496"),
    "data/lessons/flats.csv": (0, "slope = 9.5889"),
    "--lr 0.026": (1, "Diverged at iteration 246"),
    "--lr 0.001,0.01,0.025,0.026": (1, "0.025  converged  2192"),
    "--optimizer gd,momentum,adam": (0, "each has its recommended α"),
    "--lesson cost": (0, "Lesson: The cost of a line"),
    "--batch-size 1 --lr 0.005": (1, "Hovering"),
    "--hold m --start 80,0 --lr 0.9 --pane slices --paused": (
        0,
        "b is the best there is with m held",
    ),
    "--lr 0.01 --steps 100 --figure fit.png": (0, "Completed at iteration 100"),
    "--lr 0.02 --steps 8 --figure run.gif --charts fit,surface": (0, "Completed at iteration 8"),
    "--file data/Test_Dataset.csv --lr 0.01 --tol 1e-3 --max-iter 10000": (0, "out of reach"),
    "--xvals 1,2,3,4,5 --yvals 2,4,6,8,10 --lr 0.01 --tol 1e-3": (0, "iteration 573"),
}
SUCCESSES = "Converged", "Completed", "Right"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", "\n".join(PAGES.values()), re.DOTALL)


EXAMPLE_RUNS = [run for block in blocks("console") for run in re.split(r"(?m)^\$ ", block)[1:]]
EXAMPLE_RUNS += re.findall(r"(?m)^  (tui-linreg.*\n)", EXAMPLES)


def run_example(cli, command):
    """With no shell, so that it means the same on Windows. `python x |` pipes a script in."""
    for name in ("data", "docs/examples"):
        shutil.copytree(ROOT / name, name)
    if " | " not in command:
        return cli("", *shlex.split(command)[1:])
    piped, env = b"", os.environ | {"PYTHONUTF8": "1", "PYTHONPATH": str(ROOT)}
    for part in command.split(" | "):
        words = shlex.split(part.replace("tui-linreg", "python -m tui_linreg"))[1:]
        done = subprocess.run([sys.executable, *words], input=piped, capture_output=True, env=env)
        piped = done.stdout
    return done.returncode, *(text.decode().replace("\r\n", "\n") for text in (piped, done.stderr))


@pytest.mark.parametrize(
    "example", dict.fromkeys(EXAMPLE_RUNS), ids=lambda text: text.splitlines()[0]
)
def test_commands(example, cli):
    command, _, shown = example.partition("\n")
    status, out, err = run_example(cli, command)
    if not shown:
        wanted, text = UNSHOWN[command.removeprefix("tui-linreg").strip()]
        assert (status, text in out, err) == (wanted, True, "")
    elif shown.startswith("tui-linreg:"):
        assert (status, err.split()) == (2, shown.split())
    else:
        assert (status, err) == (0 if shown.startswith(SUCCESSES) else 1, "")
        assert out.startswith(shown)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_print_their_comments(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print.*  # (.*)", code)


def test_the_example_lesson(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(*blocks("toml"), encoding="utf-8")
    status, out, _ = cli("--lesson mine.toml")
    assert (status, "slope = 2.0000, intercept = 1.0000" in out) == (0, True)


def test_the_reference_is_complete():
    options = re.findall(r"--(?!no-)[a-z-]+", build_parser().format_help())
    names = [*options, *(f"`{name}`" for name in fit(X, Y).to_dict())]
    names += [f"`{key.label.split()[0]}`" for key in KEYS if key.label]
    assert [name for name in names if name not in REFERENCE] == []
    faults = [one.name for one in vars(known_faults).values() if isinstance(one, Fault)]
    for page, names in (
        ("checking", [*faults, *check(X, Y, "").to_dict()]),
        ("lessons", bundled_lessons()),
    ):
        assert [name for name in names if f"`{name}`" not in PAGES[ROOT / f"docs/{page}.md"]] == []


def test_links_and_images_exist():
    for path, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            page = path.parent / target if target else path
            assert page.exists(), target
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(page.resolve(), ""))
            slugs = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert not anchor or anchor in slugs, anchor
