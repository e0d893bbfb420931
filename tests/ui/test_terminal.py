"""The real process on a real pseudo-terminal."""

import os
import re
import shlex
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

if os.name != "posix":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

from tests.helpers import cell_by_ticks
from tests.terminal import APP, Terminal

ENDLESS = ["--lr", "1e-9", "--max-iter", "1e7", "--speed", "max"]
CTRL_C = "\x03"
# The real command with shorter waits, and a history that is written only once a file named go is.
RIGGED = """
import os, sys, time
from tui_linreg import progress
progress.PATIENCE = 0.05
from tui_linreg.output import history
from tui_linreg.ui import launch
from tui_linreg.__main__ import run

def slowly(runs, progress, write=history.history_csv):
    while not os.path.exists("go"):
        progress(0.5)
        time.sleep(0.01)
    yield from write(runs, progress)

history.history_csv = slowly
launch._GRACE = 0.05
sys.exit(run())
"""
RIGGED_APP = [sys.executable, "-c", RIGGED]


def shell(line):
    return ["sh", "-c", line.replace("APP", shlex.join(APP))]


def test_divergence_and_resizes():
    with Terminal([*APP, "--lr", "0.026", "--speed", "400"], (160, 48)) as terminal:
        terminal.until_shown("Cost surface")
        for size in [(1, 1), (20, 5), (250, 70), (80, 24)]:
            terminal.resize(*size)
            terminal.watch(0.1)
        terminal.until_shown("✗ diverged")
        terminal.until_shown("largest stable α, 0.0254518")
        terminal.send("q")
        assert (terminal.until_exit(), terminal.is_restored) == (0, True)
        assert "Diverged at iteration" in terminal.after_screen


@contextmanager
def busy(state):
    """The app in the middle of something. A slow save goes on once there is a file named go."""
    os.mkfifo("pipe")
    command, sign = {
        "unthrottled": ([*APP, *ENDLESS], "running"),
        "loading": ([*RIGGED_APP, "pipe"], "q quits"),
        "saving": ([*RIGGED_APP, "--paused"], "paused"),
        "edited": ([*APP, "--paused"], "paused"),
    }[state]
    with Terminal(command) as terminal:
        terminal.until_shown(sign)
        if state == "saving":
            terminal.send("nne")
            terminal.until_shown("Writing")
        if state == "edited":
            terminal.send("jx")
            terminal.until_shown("1 point edited")
        yield terminal


def leave(terminal, way):
    """By a key, a signal, or closing the terminal. It returns the exit status."""
    if way == "closed":
        terminal.hang_up()
        return terminal.until_exit()
    if way.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, way))
    else:
        terminal.send(way)
    status = terminal.until_exit()
    assert terminal.is_restored
    assert "Traceback" not in terminal.after_screen
    return status


def files_written():
    return sorted(set(os.listdir()) - {"pipe", "go"})  # noqa: PTH208


@pytest.mark.parametrize(
    ("state", "way", "status"),
    [
        ("unthrottled", "SIGQUIT", 131),
        ("loading", "q", 0),
        ("loading", "SIGTERM", 143),
    ],
)
def test_every_way_out_restores_the_terminal(state, way, status):
    with busy(state) as terminal:
        assert leave(terminal, way) == status
        assert "Result:" not in terminal.after_screen
    assert files_written() == []


@pytest.mark.parametrize(("way", "status"), [(CTRL_C, 0), ("SIGHUP", 129), ("closed", 129)])
def test_a_way_out_that_cannot_ask_saves_the_edited_points(folder, way, status):
    with busy("edited") as terminal:
        assert leave(terminal, way) == status
        path = folder / "Test_Dataset-edited.csv"
        assert way == "closed" or f"that you edited in {path}" in terminal.after_screen
    assert path.read_text().startswith("# 1 point edited by hand\nx,y\n2.0,200.0\n")


def test_a_save_is_finished_after_quitting(folder):
    with busy("saving") as terminal:
        terminal.send("q")
        terminal.until_shown("Saving Test_Dataset-history.csv…")
        assert terminal.is_restored
        Path("go").touch()
        assert terminal.until_exit() == 0
        assert f"Saved {folder / 'Test_Dataset-history.csv'}" in terminal.after_screen
    assert len(Path("Test_Dataset-history.csv").read_text().splitlines()) == 4


@pytest.mark.parametrize(("way", "status"), [(CTRL_C, 130), ("SIGTERM", 143), ("closed", 129)])
def test_a_save_that_is_interrupted_leaves_nothing_and_says_so(way, status):
    with busy("saving") as terminal:
        if way == CTRL_C:  # the first closes the screen, and the second gives up the save
            terminal.send(CTRL_C)
            terminal.until_shown("Ctrl+C quits")
        assert leave(terminal, way) == status
        assert way == "closed" or "history.csv was not saved" in terminal.after_screen
    assert files_written() == []


def test_suspend_and_resume():
    with busy("unthrottled") as terminal:
        terminal.send("\x1a")
        terminal.until(lambda: os.waitpid(terminal.process.pid, os.WNOHANG | os.WUNTRACED)[0])
        terminal.watch(0.1)
        assert terminal.is_restored
        frames = len(terminal.frames)
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until(lambda: len(terminal.frames) > frames)
        assert not terminal.is_restored
        assert leave(terminal, "q") == 0


def test_the_history_is_of_the_run_that_was_chosen_for_it():
    with Terminal([*APP, "--paused", "--history", "h.csv"]) as terminal:
        terminal.until_shown("paused")
        terminal.send("nnn.")
        terminal.until_shown("Which run is --history for?")
        terminal.send("\r")
        terminal.until_shown("The cost of a line")
        assert leave(terminal, "q") == 0
        assert "the history of 3 steps on Test_Dataset.csv in h.csv" in terminal.after_screen
    assert len(Path("h.csv").read_text().splitlines()) == 5


def test_escape_codes_in_a_name_never_reach_the_terminal():
    code = "\x1b]0;owned\x07"
    Path(f"{code}.csv").write_text(f"{code},y\n1,2\n2,5\n")
    arguments = [f"{code}.csv", "--paused", "--x-col", "1", "--history", f"h{code}.csv"]
    with Terminal([*APP, *arguments], (100, 60)) as terminal:
        terminal.until_shown("paused")
        terminal.send(",")
        terminal.until_shown(r"tui-linreg $'\033]0;owned\007.csv'")
        terminal.send(",")
        terminal.until(lambda: "Settings" not in terminal.text)
        terminal.send(f"o\x1b[200~pasted{code}\x1b[201~")
        terminal.until_shown("pasted")
        assert leave(terminal, CTRL_C) == 0
    assert (b"\x1b]0;" in terminal.output, b"owned\x07" in terminal.output) == (False, False)


def test_keys_work_after_reading_a_pipe_and_the_history_is_written_on_quit(tmp_path):
    line = "printf 'x,y\\n1,2\\n2,5\\n' | APP --file - --paused --history h.csv 2>errors"
    with Terminal(shell(line), cwd=tmp_path) as terminal:
        terminal.until_shown("standard input · 2 points")
        terminal.send("nn")
        terminal.until_shown("2 / 10,000")
        terminal.send("q")
        assert (terminal.until_exit(), terminal.is_restored) == (0, True)
        assert "Stopped before converging, at iteration 2" in terminal.after_screen
    assert len((tmp_path / "h.csv").read_text().splitlines()) == 4
    assert (tmp_path / "errors").read_text() == ""


def test_bad_input_that_fails_at_once_never_opens_the_screen():
    with Terminal([*APP, "missing.csv"]) as terminal:
        assert terminal.until_exit() == 2
        assert terminal.output.startswith(b"tui-linreg: missing.csv")


def test_bad_input_exits_2_however_late_it_fails():
    with busy("loading") as terminal:
        Path("pipe").write_text("x,y\n")
        assert (terminal.until_exit(), terminal.is_restored) == (2, True)
        assert terminal.after_screen.count("\n") == 1


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"PYTHONIOENCODING": "ascii"}])
def test_modest_terminals(env):
    with Terminal([*APP, "--speed", "max"], (160, 48), env) as terminal:
        terminal.until_shown("converged")
        assert "y = 98.7879x + 6.6667" in terminal.text
        assert "???" not in terminal.text
        colours = re.findall(rb"8;2;(\d+);(\d+);(\d+)", terminal.output)
        assert all(len(set(colour)) == 1 for colour in colours) == ("NO_COLOR" in env)


def test_a_dumb_terminal_gets_the_report():
    with Terminal(APP, env={"TERM": "dumb"}) as terminal:
        assert terminal.until_exit() == 0
        assert terminal.output.startswith(b"Converged")


def test_a_stray_byte_caps_lock_and_a_lone_escape():
    with Terminal([*APP, "--paused"]) as terminal:
        terminal.until_shown("paused")
        os.write(terminal.master, "ö".encode("latin-1"))
        terminal.send("NNN")
        terminal.until_shown("3 / 10,000")
        terminal.send("2")
        terminal.until(lambda: "Steps" not in terminal.text)
        terminal.send("\x1b")
        terminal.until_shown("Steps")


def test_dragging_the_line_and_a_point_with_a_real_mouse():
    def drag(start, end):
        (x, y), (to_x, to_y) = (
            np.round(cell_by_ticks(terminal.text, *at)).astype(int) + 1 for at in (start, end)
        )
        terminal.send(f"\x1b[<0;{x};{y}M\x1b[<32;{to_x};{to_y}M")
        terminal.watch(0.3)
        terminal.send(f"\x1b[<0;{to_x};{to_y}m")

    with Terminal([*APP, "--paused", "--pane", "fit"]) as terminal:
        terminal.until_shown("exact line")
        drag((5.5, 0), (5.5, 300))
        terminal.until_shown("Your line has MSE")
        assert float(re.search(r"= 0(?:\.0+)?x \+ ([\d.]+)", terminal.text)[1]) == pytest.approx(
            300, abs=40
        )
        drag((9, 900), (9, 600))
        terminal.until_shown("1 point edited")


@pytest.mark.parametrize(
    ("env", "escape"),
    [
        ({"COLORTERM": ""}, rb"38;5;(\d+)"),
        ({"COLORTERM": "", "TERM": "xterm"}, rb"\[(?:\d+;)?([39]\d)[;m]"),
    ],
)
def test_racers_and_contours_survive_fewer_colours(env, escape):
    with Terminal(
        [*APP, "--lr", "1e-3,2e-3,4e-3,8e-3,.01,.02", "--pane", "surface", "--paused"], env=env
    ) as terminal:
        terminal.until_shown("6 α 0.02")
        row = next(n for n, text in enumerate(terminal.text.splitlines()) if "6 α 0.02" in text)
        cells = terminal.cells(row)
        line = "".join(cell.data for cell in cells)
        assert len({cells[line.index(f"{n} α")].fg for n in range(1, 7)}) == 6
        papers = {cell.bg for cell in terminal.cells(12)}
        assert len(papers) > 5 or len(re.findall("[⠁-⣿]", terminal.text)) > 120
        assert re.search(escape, terminal.output)
