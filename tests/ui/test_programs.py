"""--run on the screen, with real child processes."""

import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import X, Y, textbook_descent
from tests.ui.driver import LARGE, SMALL, opened
from tui_linreg.charts.catalogue import describe
from tui_linreg.ui.keys import KEYS

DATA = f"xs, ys = {X.tolist()}, {Y.tolist()}\n"
FUNCTION = """\
def gradients(m, b):
    errors = [m * x + b - y for x, y in zip(xs, ys)]
    dm = 2 * sum(e * x for e, x in zip(errors, xs)) / 10
    db = 2 * sum(errors) / 10
    return dm, db
"""
LOOP = """\
m = b = 0
for i in range(30):
    dm, db = gradients(m, b)
    m -= 0.01 * dm
    b -= 0.01 * db
"""
RIGHT = DATA + FUNCTION + LOOP
WRONG = RIGHT.replace("b -=", "b +=")
ENDLESS = "import os, time\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(60)\n"
TEXTBOOK = textbook_descent(X, Y, 0.01, 30)


def save(source, name="mine.py"):
    Path(name).write_text(source, "utf-8")


def watching(source, size=LARGE, name="mine.py"):
    save(source, name)
    return opened(f"--run {name} --python", sys.executable, size=size)


def value_beside(ui, code, name):
    row = next(row for row in ui.pane("code").splitlines() if code in row)
    return float(re.search(rf"\b{name} = (-?[\d.]+)", row.partition(code)[2])[1])


def is_alive(process):
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True


async def endless_child(ui):
    await ui.wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
    process = int(Path("pid").read_text())
    Path("pid").unlink()
    return process


async def test_a_wrong_one_opens_at_its_step_and_line_and_steps_with_its_values():
    async with watching(WRONG) as ui:
        await ui.until("Wrong: b moves uphill")
        assert (ui.step, ui.player.playing) == (1, False)
        assert re.search(r"✗ +11 +b \+= 0.01 \* db", ui.pane("code"))
        m, b = TEXTBOOK[1, :2]
        assert ui.row[:5] == pytest.approx([1, m, m, -b, b], rel=1e-4)
        assert value_beside(ui, "b += 0.01 * db", "b") == pytest.approx(-b, rel=1e-5)
        assert value_beside(ui, "db = 2 * sum(errors) / 10", "db") == pytest.approx(-2 * Y.mean())

        await ui.press("right", "right", "left")
        assert value_beside(ui, "m -= 0.01 * dm", "m") == pytest.approx(ui.row[1], rel=1e-4)
        assert (ui.step, ui.row[2]) == (2, pytest.approx(TEXTBOOK[2, 0], rel=1e-4))
        for name in ("fit", "cost", "surface"):
            assert "ours" in ui.pane(name)
        (surface,) = describe("surface", ui.app.session, usual_view="whole")
        (ours,) = (one for one in surface.layers if getattr(one, "label", "") == "ours")
        np.testing.assert_allclose(np.column_stack([ours.x, ours.y]), TEXTBOOK[:3, :2])

        await ui.press("r")
        assert " = " not in ui.pane("code").partition("b += 0.01 * db")[2]
        assert (ui.step, ui.app.session.run.last_step) == (0, 30)  # all there for --history


async def test_a_long_line_keeps_its_values_and_no_value_is_made_up():
    loop = LOOP.replace("0.01 * db", f"0.01 * db  # {'long ' * 9}")
    async with watching(DATA + FUNCTION + loop + "    if i > 5:\n        late = m\n", SMALL) as ui:
        await ui.until("Right:")
        await ui.press("right", "9")
        shown = ui.pane("code")
        assert (shown.count("long"), f"b = {TEXTBOOK[1, 1]:g}" in shown) == (9, True)
        assert "nan" not in shown


async def test_a_small_screen_scrolls_to_the_line_and_keys_scroll_the_rest():
    chatter = "".join(f"    note_{n} = 'number {n}'\n" for n in range(60))
    source = WRONG.replace("    m -=", f"{chatter}    m -=") + "print('-' * 100, 'the end')\n"
    async with watching(source, SMALL) as ui:
        await ui.until("Wrong:")
        assert all(text in ui.screen for text in ("Fit", "Cost", "✗  71      b += 0.01 * db"))
        await ui.press("9", "home")
        assert ("xs, ys" in ui.screen, "b += " in ui.screen, ui.step) == (True, False, 1)
        await ui.press("0", "end")
        assert "the end" in ui.pane("output")


async def test_each_way_of_saving_runs_it_again_and_keeps_the_view():
    save(DATA + FUNCTION, "helper.py")
    async with watching("for i in range(:\n    pass\n") as ui:
        await ui.until("SyntaxError")
        assert re.search(r"✗ +1 +for i in range\(:", ui.pane("code"))
        ui.app._starts_paused = False

        save("from helper import *\n" + LOOP.replace("b -=", "b +="))
        await ui.until("Wrong: b moves uphill")
        await ui.press("i")

        save("from helper import *\n" + LOOP, "mine.py.new")
        Path("mine.py").rename("mine.py~")
        Path("mine.py.new").rename("mine.py")
        await ui.until("Right:")
        assert (ui.player.playing, ui.app.session.display.residuals) == (True, True)
        assert "ours" not in ui.screen

        save(DATA + FUNCTION.replace("db = 2 *", "db ="), "helper.py")
        await ui.until("half as far")


@pytest.mark.skipif(os.name == "nt", reason="there, signal 0 is Ctrl+C")
async def test_a_save_or_other_data_ends_the_run_that_is_under_way():
    Path("points.csv").write_text("x,y\n1,2\n2,5\n3,7\n")
    async with watching(ENDLESS) as ui:
        first = await endless_child(ui)
        assert "Running mine.py" in ui.screen
        save(ENDLESS + "# again\n")
        second = await endless_child(ui)
        await ui.wait_for(lambda: not is_alive(first))
        assert is_alive(second)
        await ui.enter("o", "points.csv")
        await ui.until("3 points")
        await ui.wait_for(lambda: not is_alive(second))
        assert not [one for one in ui.app.workers if one.group == "saves" and one.is_running]


async def test_with_no_descent_it_shows_their_text_as_text_and_no_key_shows_a_run():
    source = "print('[bold]a[/]\\x1b[2J\\rb [red]c\\x07')  # [/x] \x1b[1m\nraise KeyError('[/y]')\n"
    async with watching(source, SMALL) as ui:
        await ui.until("Unknown:")
        for text in ("b [red]c?", "# [/x] ?[1m", "mine.py, line 2: KeyError: '[/y]'"):
            assert text in ui.screen
        leave_the_screen = ("quit", "files.", "exports.screen", "prompts.show", "watcher.run")
        for key in KEYS:
            if not key.action.path.startswith(leave_the_screen):
                await ui.act(key.action.path, *key.action.arguments)
                ui.app.clear_notifications()
                assert not re.search("Fit|Cost|Steps|points", ui.screen), key
        assert sorted(os.listdir()) == ["mine.py"]  # noqa: PTH208

        Path("mine.py").unlink()
        await ui.until("it cannot be read")


async def test_a_notebooks_descents_are_shown_in_turn_beside_a_failed_cell():
    cells = [DATA + FUNCTION, LOOP.replace("b -=", "b +="), "1 / 0", LOOP.replace("30", "20")]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    async with watching(notebook, name="mine.ipynb") as ui:
        await ui.until("Descent 1 of 2. Wrong:")
        assert "cell 3, line 1: ZeroDivisionError" in ui.screen
        await ui.press("/")
        await ui.until("Descent 2 of 2, in a program that is wrong. Right:")
        assert ui.app.session.run.last_step == 20


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_quitting_prints_the_report_and_writes_their_whole_run(folder):
    from tests.terminal import APP, Terminal

    save(WRONG)
    command = [*APP, "--run", "mine.py", "--python", sys.executable, "--history", "h.csv"]
    with Terminal(command, cwd=folder) as terminal:
        terminal.until_shown("Wrong:")
        terminal.send("q")
        assert terminal.until_exit() == 0
        assert "The line that moved b is mine.py, line 11" in terminal.after_screen
    history = np.loadtxt("h.csv", delimiter=",", skiprows=1)
    assert (len(history), history[1, 3]) == (31, pytest.approx(-TEXTBOOK[1, 1]))


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_signal_ends_the_program_and_its_children(folder):
    from tests.terminal import APP, Terminal
    from tests.watching.test_running import is_alive

    save(ENDLESS, "child.py")
    save("import subprocess, sys\nsubprocess.run([sys.executable, 'child.py'])\n")
    with Terminal([*APP, "--run", "mine.py", "--python", sys.executable], cwd=folder) as terminal:
        terminal.until(lambda: Path("pid").exists() and Path("pid").read_text())
        terminal.process.terminate()
        assert terminal.until_exit() == 143
        assert "stopped before it had been judged" in terminal.after_screen
        terminal.until(lambda: not is_alive(Path("pid").read_text()), timeout=5)
