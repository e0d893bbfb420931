"""Marking a class, from folders as teachers have them."""

import csv
import json
import re
import runpy
import sys
from pathlib import Path

import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import X, Y, textbook_descent
from tui_linreg.cli import programs
from tui_linreg.cli.submissions import PROGRAMS, handed_in, logs_beside

DATA = f"xs, ys = {X.tolist()}, {Y.tolist()}\n"
RIGHT = f"""{DATA}m = b = 0
for i in range(30):
    errors = [m * x + b - y for x, y in zip(xs, ys)]
    m -= 0.01 * 2 * sum(e * x for e, x in zip(errors, xs)) / 10
    b -= 0.01 * 2 * sum(errors) / 10
"""
WRONG = RIGHT.replace("b -=", "b +=")
TEXTBOOK = textbook_descent(X, Y, 0.01, 30)
POINTS = "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand_in(files):
    for name, text in files.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def marks():
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["name"]: row for row in csv.DictReader(stream)}


def names_in(kind):
    submissions, left_out = handed_in(["class"], kind)
    return [submission.name for submission in submissions], left_out


def test_a_file_for_each_student():
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": ["import tools as t"]}]})
    clutter = ["README.md", ".hidden.py", "._a.py", "points.csv", "data/points.csv", "a.py~"]
    clutter += [".ipynb_checkpoints/c-checkpoint.ipynb", "__MACOSX/a.py", "conftest.py"]
    clutter += ["env/pyvenv.cfg", "env/bin/activate_this.py", "lib/__init__.py"]
    hand_in(dict.fromkeys([*clutter, "helper.py", "tools.py", "lib/plots.py", "test_3.py"], ""))
    hand_in({"a.py": "import os, helper\nfor (", "B.PY": "from lib import plots\n# import a"})
    hand_in({"c.ipynb": notebook, "d.py": "import d", "test_all.py": "import a\ndef test_it(): 0"})
    assert names_in(PROGRAMS) == (
        ["a.py", "B.PY", "c.ipynb", "d.py", "test_3.py"],
        ["helper.py", "lib/plots.py", "tools.py"],
    )


def test_which_files_are_logs():
    Path("points.txt").write_text(POINTS)
    hand_in({"a.txt": "1", "b.LOG": "1", "c": "1", "d.csv": "epoch,loss\n", "e.csv": "m,b\n"})
    hand_in({"copy.txt": POINTS, "houses.csv": "area,price\n", "README.txt": "", "a.py": ""})
    hand_in({"requirements.txt": "numpy", "compiled": "\0", ".DS_Store": ""})
    logs = ["a.txt", "b.LOG", "c", "d.csv", "e.csv"]
    assert names_in(logs_beside("points.txt")) == (logs, ["houses.csv"])


def test_a_subfolder_for_each_student_some_of_them_broken(cli):
    hand_in({"a/main.py": "import points\n" + RIGHT, "a/points.py": "", "a/plot.py": "print(1)"})
    hand_in({"b/src/hw.py": WRONG, "c/draft.py": RIGHT, "c/final.py": "for ("})
    hand_in({"d/essay.pdf": "", "data/points.csv": POINTS, "e/hw.py": "while True: pass"})
    hand_in({"f/hw.py": "import os\nos._exit(9)", "=1+1/hw.py": WRONG, "g/hw.ipynb": "{"})
    line = "--run class --marks marks.csv --time-limit 2 --python"
    status, out, err = cli(line, sys.executable)

    rows = marks()
    assert {name: (row["verdict"], row["cause"] or row["error"]) for name, row in rows.items()} == {
        "'=1+1": ("wrong", "one-sign"),
        "a": ("right", ""),
        "b": ("wrong", "one-sign"),
        "c/draft.py": ("right", ""),
        "c/final.py": ("unknown", "SyntaxError"),
        "d": ("unreadable", ""),
        "e": ("unknown", "time limit"),
        "f": ("unknown", "crash"),
        "g": ("unreadable", ""),
    }
    right, wrong = rows["a"], rows["b"]
    assert (float(right["slope"]), float(right["intercept"])) == pytest.approx(TEXTBOOK[-1, :2])
    assert (right["converged"], right["steps"], wrong["steps"]) == ("no", "right", "wrong")
    assert re.fullmatch(r"Wrong: b moves uphill.* See hw.py, line 6\.", wrong["feedback"])
    assert float(wrong["intercept"]) < 0  # a number is no formula
    assert "9 submissions: 2 right, 2 wrong, 3 unknown, 2 unreadable.\n" in out
    assert "Commonest faults: one-sign (2).\n" in out
    assert (status, "a/points.py, a/plot.py." in err) == (2, True)


def test_a_folder_of_logs(cli):
    right, wrong = (
        printed(history(X, Y, 0.01, 30, one), FORMATS[0], 1, "", 1) for one in (None, "sign")
    )
    error = "Traceback (most recent call last):\n  File 'a.py', line 7\nNameError: =cmd"
    hand_in({"a/out.txt": right, "a/notes.txt": "I liked it.", "b.log": wrong, "@c.txt": wrong})
    hand_in(
        {
            "d.txt": error,
            "e.txt": "",
            "f.txt": "m = 7.25, b = 1.5",
            "g.txt": "step 1 2.5\nstep 9999999 1.5",
        }
    )
    hand_in({"h/draft.txt": right, "h/final.txt": "m = 7.25, b = 1.5"})
    status, out, _ = cli("--lr 0.01 --check class --marks marks.csv")

    rows = marks()
    assert {name: (row["verdict"], row["cause"] or row["error"]) for name, row in rows.items()} == {
        "'@c.txt": ("wrong", "sign"),
        "a": ("right", ""),
        "b.log": ("wrong", "sign"),
        "d.txt": ("unknown", "NameError"),
        "e.txt": ("unreadable", ""),
        "f.txt": ("unknown", ""),
        "g.txt": ("unreadable", ""),
        "h/draft.txt": ("right", ""),
        "h/final.txt": ("unknown", ""),
    }
    right = rows["a"]
    assert (float(right["slope"]), float(right["intercept"])) == pytest.approx(TEXTBOOK[-1, :2])
    assert (right["converged"], right["steps"], right["cost"]) == ("no", "right", "right")
    assert (rows["f.txt"]["slope"], "--run" in rows["f.txt"]["feedback"]) == ("7.25", True)
    assert "9 submissions: 2 right, 2 wrong, 3 unknown, 2 unreadable.\n" in out
    assert (status, "Commonest faults: sign (2).\n" in out) == (2, True)


def test_json_has_the_same_keys_even_where_judging_fails(cli, monkeypatch):
    def fragile(record, name, *more):
        if name == "b.py":
            raise ZeroDivisionError
        return judged(record, name, *more)

    judged = programs.judged
    monkeypatch.setattr(programs, "judged", fragile)
    hand_in({"a.py": RIGHT, "b.py": RIGHT})
    status, out, _ = cli("--run class/*.py missing.py --json --python", sys.executable)
    rows = json.loads(out)
    assert [row["verdict"] for row in rows] == ["right", "unreadable", "unreadable"]
    assert (status, len({frozenset(row) for row in rows})) == (2, 1)


def test_the_marks_replace_only_our_own(cli):
    hand_in({"a.py": RIGHT, "b.py": WRONG})
    line = "--run class/a.py --marks marks.csv --python"
    assert [cli(line, sys.executable)[0] for _ in range(2)] == [0, 0]
    graded = Path("marks.csv").read_bytes().replace(b",file", b",file,grade")
    Path("marks.csv").write_bytes(graded)
    assert "Will not replace" in cli(line, sys.executable)[2]
    assert Path("marks.csv").read_bytes() == graded
    assert "it is the input file" in cli("--run class --marks class/b.py --force")[2]
    assert cli("--run class --marks marks.csv --force --python", sys.executable)[0] == 1
    assert list(marks()) == ["a.py", "b.py"]


def test_what_cannot_be_marked_is_refused(cli):
    hand_in({"essay.pdf": ""})
    for line, words in {
        "--run class": 'There is no Python script or notebook in "class".',
        "--marks marks.csv": "--marks goes with --run or --check.",
        "--run class --history h.csv": "describe one run",
    }.items():
        status, _, err = cli(line)
        assert (status, words in err) == (2, True)


def test_the_manuals_recipe_for_autograders(capfd, monkeypatch):
    root = Path(__file__).parents[1]
    monkeypatch.setenv("PYTHONPATH", str(root))
    manual = (root / "docs/checking.md").read_text("utf-8")
    Path("recipe.py").write_text(re.findall(r"(?s)```python\n(.*?)```", manual)[-1])
    recipe = runpy.run_path("recipe.py")["test_the_descent"]
    Path("submission.py").write_text(RIGHT)
    recipe()
    Path("submission.py").write_text(WRONG)
    with pytest.raises(AssertionError):
        recipe()
    assert "Wrong: b moves uphill" in capfd.readouterr().out
