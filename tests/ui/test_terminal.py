"""The real process on a real pseudo-terminal."""

import os
import re
import shlex
import signal

import numpy as np
import pytest

if os.name != "posix":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

from tests.helpers import cell_by_ticks
from tests.terminal import APP, Terminal

ENDLESS = ["--lr", "1e-9", "--max-iter", "1e7", "--speed", "max"]


def shell(line):
    return ["sh", "-c", line.replace("APP", shlex.join(APP))]


@pytest.mark.parametrize("rate", ["0.026", "5", "1e300"])
def test_divergence_and_resizes(rate):
    with Terminal([*APP, "--lr", rate, "--speed", "200"], (160, 48)) as terminal:
        terminal.until_shown("Cost surface")
        for size in [(1, 1), (20, 5), (250, 70), (80, 24)]:
            terminal.resize(*size)
            terminal.watch(0.15)
        terminal.until_shown("✗ diverged")
        terminal.until_shown("largest stable α, 0.0254518")
        terminal.send("q")
        assert (terminal.until_exit(), terminal.is_restored) == (0, True)
        assert "Diverged at iteration" in terminal.after_screen


@pytest.fixture(params=["unthrottled", "dialog", "loading", "exporting"])
def busy(request, tmp_path):
    """The app in the middle of something, in a folder that is empty but for a silent pipe."""
    os.mkfifo(tmp_path / "pipe")
    arguments = ["pipe"] if request.param == "loading" else ENDLESS
    with Terminal([*APP, *arguments], cwd=tmp_path) as terminal:
        terminal.until_shown("q quits" if request.param == "loading" else "running")
        if request.param == "dialog":
            terminal.send("?")
            terminal.until_shown("Pause or resume")
        if request.param == "exporting":
            terminal.send("g3000000\r")
            terminal.until_shown("3,000,000 /")
            terminal.send("e")
            terminal.until(lambda: len(list(tmp_path.iterdir())) > 1)
            terminal.until_shown("Writing")
        yield terminal
        assert [path.name for path in tmp_path.iterdir()] == ["pipe"]


@pytest.mark.parametrize("way", ["q", "\x03", "SIGTERM"])
def test_every_way_out_restores_the_terminal(busy, way):
    if way == "SIGTERM":
        busy.process.terminate()
    else:
        busy.send(way)
    assert (busy.until_exit(), busy.is_restored) == (143 if way == "SIGTERM" else 0, True)
    assert "Traceback" not in busy.after_screen
    assert "Result:" not in busy.after_screen


def test_a_closed_terminal_ends_the_process(busy):
    busy.hang_up()
    assert busy.until_exit() == 129


def test_suspend_and_resume(busy):
    busy.send("\x1a")
    busy.until(lambda: os.waitpid(busy.process.pid, os.WNOHANG | os.WUNTRACED)[0])
    busy.watch(0.1)
    assert busy.is_restored
    frames = len(busy.frames)
    busy.process.send_signal(signal.SIGCONT)
    busy.until(lambda: len(busy.frames) > frames)
    assert not busy.is_restored
    busy.send("q")
    assert (busy.until_exit(), busy.is_restored) == (0, True)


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


@pytest.mark.parametrize("line", ["APP missing.csv", "(sleep 1.5; echo x,y) | APP -"])
def test_bad_input_exits_2_however_late_it_fails(line):
    with Terminal(shell(line)) as terminal:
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


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_to_a_live_terminal_restores_it(number):
    with Terminal([*APP, *ENDLESS]) as terminal:
        terminal.until_shown("running")
        terminal.process.send_signal(number)
        assert (terminal.until_exit(), terminal.is_restored) == (128 + number, True)


def test_a_dumb_terminal_gets_the_report():
    with Terminal(APP, env={"TERM": "dumb"}) as terminal:
        assert terminal.until_exit() == 0
        assert terminal.output.startswith(b"Converged")


def test_a_stray_byte_and_caps_lock():
    with Terminal([*APP, "--paused"]) as terminal:
        terminal.until_shown("paused")
        os.write(terminal.master, "ö".encode("latin-1"))
        terminal.send("NNN")
        terminal.until_shown("3 / 10,000")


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
        assert float(re.search(r"0.0000x \+ ([\d.]+)", terminal.text)[1]) == pytest.approx(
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
        assert len(papers) > 5 or len(re.findall("[⠁-⣿]", terminal.text)) > 200
        assert re.search(escape, terminal.output)
