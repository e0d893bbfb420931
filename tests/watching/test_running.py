"""--run, with a real child process."""

import ast
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import X, Y, textbook_descent
from tui_linreg.watching import recorder

DATA = f"xs, ys = {X.tolist()}, {Y.tolist()}\n"
STEP = """\
    errors = [m * x + b - y for x, y in zip(xs, ys)]
    m -= 0.01 * 2 * sum(e * x for e, x in zip(errors, xs)) / 10
    b -= 0.01 * 2 * sum(errors) / 10
"""
RIGHT = DATA + "m = b = 0\nfor i in range(30):\n" + STEP


@pytest.fixture
def run(cli):
    def of(source, options="", name="mine.py"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(source, "utf-8")
        status, out, err = cli(f"--run {name} --json {options} --python", sys.executable)
        return status, json.loads(out) if out else err

    return of


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *code]})


def is_alive(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True).stdout
    return bool(state.strip()) and not state.strip().startswith(b"Z")


def test_the_json_the_status_and_the_history(run):
    status, found = run(RIGHT, "--history h.csv --figure f.png")
    expected = textbook_descent(X, Y, 0.01, 30)
    assert (status, found["verdict"], found["rows"], found["steps"]) == (0, "right", 10, 30)
    assert (found["slope"], found["intercept"]) == pytest.approx(expected[-1, :2])
    history = np.loadtxt("h.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(history[:, 2:], expected)
    assert (set(history[:, 1]), Path("f.png").exists()) == ({0.01}, True)
    status, found = run(RIGHT.replace("b -=", "b +="))
    assert (status, found["faults"], found["line"]) == (1, ["one-sign"], 6)


def test_it_runs_in_its_own_folder_with_its_own_modules_and_leaves_nothing(run):
    Path("work").mkdir()
    Path("work/points.txt").write_text("1")
    Path("work/values.py").write_text(RIGHT.replace("b -=", "b +="))
    source = "import sys, values\nassert __name__ == '__main__' and len(sys.argv) == 1\n"
    _, found = run(source + "open('points.txt')", name="work/mine.py")
    assert (found["errors"], Path(found["source"]).name, found["line"]) == ([], "values.py", 6)
    assert sorted(os.listdir("work")) == ["mine.py", "points.txt", "values.py"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("name = input()", "mine.py, line 7: EOFError"),
        ("import not_installed", "--python"),
        ("raise ValueError('\\x1b[2J')", "ValueError: ?[2J"),
        ("import os; os._exit(3)", "status 3"),
        ("import time; time.sleep(99)", "line 7, at the time limit"),
    ],
)
def test_what_came_before_its_error_is_still_judged(run, ending, words):
    _, found = run(RIGHT + ending, "--time-limit 2" if "sleep" in ending else "")
    assert (found["verdict"], found["steps"]) == ("right", 30)
    assert words in found["errors"][0]
    assert found["message"].startswith("the descent is right as far as it got, but the program")


def test_a_step_that_an_error_cut_in_two_is_not_held_against_it(run):
    _, found = run(RIGHT.replace("    b -=", "    1 / (20 - i)\n    b -="))
    assert (found["verdict"], found["steps"]) == ("right", 20)


@pytest.mark.skipif(os.name == "nt", reason="it looks for the process with ps")
def test_an_endless_noisy_loop_and_its_children_are_ended(run):
    spawn = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        "open('pid', 'w').write(str(child.pid))\n"
    )
    source = spawn + DATA + "m = b = 0\nwhile True:\n    print('m' * 999)\n" + STEP
    _, found = run(source, "--time-limit 1.5")
    assert (found["verdict"], found["converged"]) == ("right", None)
    assert "time limit" in found["errors"][0]
    assert "the code is right" not in found["message"]
    for _ in range(200):
        if not is_alive(int(Path("pid").read_text())):
            return
        time.sleep(0.02)
    pytest.fail("its child is still running")


def test_a_notebook_skips_magics_and_goes_on_after_a_cell_fails(run):
    source = notebook(
        "%matplotlib inline\n!pip install nothing\nfiles = !ls\n" + DATA,
        "from google.colab import drive",
        "%%bash\ntouch ran",
        "import matplotlib\nmatplotlib.use('TkAgg')\n"
        "import matplotlib.pyplot as p\np.plot(xs); p.show()",
        "%%time\nm = b = (0\n% 1)\nfor i in range(30):\n" + STEP.replace("b -=", "b +="),
        "m, b",
    )
    _, found = run(source, name="mine.ipynb")
    assert (found["source"], found["line"], found["parts"]["answer"]) == ("cell 5", 7, "right")
    assert [error[:29] for error in found["errors"]] == ["Its error at cell 2, line 1: "]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("name", "source", "options", "words"),
    [
        ("a.ipynb", "print(1)", "", "not a Jupyter notebook"),
        ("a.txt", "step 1", "", "use --check"),
        ("a.py", RIGHT, "--time-limit 0", "above zero"),
        ("a.py", RIGHT, "--history a.py --force", "it is the input file"),
        ("a.py", RIGHT, "--lr 1,2", "no list"),
    ],
    ids=range(5),
)
def test_bad_input(run, name, source, options, words):
    status, message = run(source, options, name)
    assert (status, words in message) == (2, True)


def test_a_syntax_error_is_theirs(run):
    status, found = run("m = 0\nfor i in range(3)\n    m += 1")
    assert (status, found["verdict"]) == (1, "unknown")
    assert "mine.py, line 2: SyntaxError" in found["errors"][0]


def test_only_run_runs_code(cli):
    Path("mine.py").write_text("open('ran', 'w')\nprint(1.5, 2.5)")
    for line in ("--check mine.py", "mine.py", "--lesson mine.py"):
        cli(line)
    assert not Path("ran").exists()


def test_the_recorder_needs_only_the_standard_library_of_python_3_9():
    for path in Path(recorder.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"), feature_version=(3, 9))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 1 or (
                    node.level == 0 and node.module.split(".")[0] in sys.stdlib_module_names
                )
            elif isinstance(node, ast.Import):
                assert all(one.name.split(".")[0] in sys.stdlib_module_names for one in node.names)
