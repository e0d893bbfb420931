"""The app in a real pseudo-terminal."""

import random
import re
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import psutil

from tests.terminal import APP, Terminal
from tui_linreg.session.lessons import BUNDLED, bundled_lessons

LARGE = (160, 48)
LONG_RUN = ["--lr", "1e-6", "--max-iter", "1e7"]
EMPTY_APP = """
import numpy, plotext, textual.app, textual.widgets
class Empty(textual.app.App):
    def compose(self): yield textual.widgets.Static("Steps")
Empty().run()
"""
_ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[a-zA-Z]")


@contextmanager
def started(command, size=LARGE, cwd=None):
    with Terminal(command, size, cwd=cwd) as terminal:
        terminal.until(lambda: b"Steps" in terminal.output or b"quit" in terminal.output)
        terminal.launch_time = time.perf_counter() - terminal.started
        terminal.watch(0.5)
        yield terminal


def response(terminal, act, expected, at_once=False):
    """Milliseconds from an action to the end of the first frame that draws the expected text."""
    if not at_once:
        terminal.watch(random.uniform(0.02, 0.05))  # so that keys fall anywhere within a frame
    seen, start = len(terminal.frames), time.perf_counter()
    terminal.send(act) if isinstance(act, str) else act()
    while time.perf_counter() < start + 30:
        terminal.poll(0.1)
        for moment, frame in terminal.frames[seen:]:
            if expected.encode() in frame or expected.encode() in _ESCAPES.sub(b"", frame):
                return 1000 * (moment - start)
            seen += 1
    raise TimeoutError(f"{expected!r} was never drawn")


def frame_rate(terminal, seconds=3):
    before = len(terminal.frames)
    terminal.watch(seconds)
    return f"{(len(terminal.frames) - before) / seconds:.1f}"


def latencies(terminal, presses, rounds):
    times = [response(terminal, *press) for _ in range(rounds) for press in presses]
    return f"{median(times):.1f}", f"{np.percentile(times, 99):.1f}"


def peer_python():
    """textual-plotext pins plotext 5, so the peer needs an environment of its own."""
    python = Path(".venv-peer/bin/python").absolute()
    if not python.exists():
        venv.create(".venv-peer", with_pip=True)
    install = [python, "-m", "pip", "install", "-q", "textual-plotext", "numpy"]
    subprocess.run(install, check=True, capture_output=True)
    return python


def while_running(inputs):
    yield ["While running", "Frames/s", "Key to frame, median ms", "99th percentile ms"]
    presses = [("+", "α 1.2e-6 "), ("-", "α 1e-6 ")]
    cases = [(rows, "clean", LARGE, s) for rows in (10, 10**6) for s in ("200", "max")]
    cases += [(10**6, kind, LARGE, "max") for kind in ("noise",)]
    cases += [(10**6, "noise", size, "max") for size in ((80, 24), (250, 70))]
    for rows, kind, size, speed in cases:
        with started(
            [*APP, inputs.file(rows, kind), *LONG_RUN, "--speed", speed], size
        ) as terminal:
            name = f"{rows:,} rows, {kind}, {size[0]}×{size[1]}, speed {speed}"
            yield name, frame_rate(terminal), *latencies(terminal, presses, 50)
    scales = [("l", "Iteration ─"), ("l", "log scale"), ("l", "above its lowest")]
    for name, rates in [
        ("zig-zag at α = 0.0254", "0.0254"),
        ("race of four", "1e-3,.01,.025,.0255"),
    ]:
        with started(
            [*APP, "--lr", rates, "--speed", "100", "--cost-scale=above-minimum"]
        ) as terminal:
            yield (
                f"10 rows, {name}, speed 100",
                frame_rate(terminal),
                *latencies(terminal, scales, 33),
            )
    peer = [peer_python(), Path(__file__).with_name("plain_build.py")]
    for rows in (10, 10**4):
        with started([*peer, inputs.file(rows)]) as terminal:
            name = f"Peer: plain build, {rows:,} rows"
            yield name, frame_rate(terminal), *latencies(terminal, presses, 10)


def course(inputs):
    """Each stage's words and chart, over a run that is slowed so as to outlast the measuring."""
    yield ["The course, playing", "Stages", "Frames/s, lowest", "Median"]
    stages = []
    for path in bundled_lessons().values():
        head, *tables = path.read_text("utf-8").split("[[stages]]")
        stages += [(head, table) for table in tables]
    for size in ((80, 24), (120, 30)):
        rates = [_stage_rate(inputs, head, table, size) for head, table in stages]
        yield f"{size[0]}×{size[1]}", str(len(rates)), f"{min(rates):.1f}", f"{median(rates):.1f}"


def _stage_rate(inputs, head, table, size):
    lesson = inputs.folder / "stage.toml"
    pacing = r"(?m)^(lr|steps|max_iter|tol|stop|speed) = .*$"
    head, table = (re.sub(pacing, "", text) for text in (head, table))
    table = re.sub(r"arrives_within = \d+", "arrives_within = 1000000", table)  # too many to try
    head = head.replace('file = "', f'file = "{BUNDLED.as_posix()}/')
    slow = "1e-6" if "file = " in head and "standardize" not in table else "1e-3"
    slowed = f"lr = {slow}\nsteps = 100000\nspeed = 60\n"
    lesson.write_text(f"{head}{slowed}[[stages]]{table}", "utf-8")
    with started([*APP, "--lesson", lesson], size) as terminal:
        if "question" in table:
            terminal.send("\r\r")  # which shows the answer
        if "play = false" in table or "cost_under" in table:
            terminal.send(" ")
        terminal.watch(0.2)
        return float(frame_rate(terminal, 1))


def while_paused(inputs):
    yield ["Paused, 1,000,000 rows of noise", "Median ms", "99th percentile ms"]
    with started([*APP, inputs.file(10**6, "noise"), "--paused"]) as terminal:
        sizes = [(lambda size=size: terminal.resize(*size), "Steps") for size in ((250, 70), LARGE)]
        for name, presses in {
            "Step, and step back": [("n", "▸    1"), ("p", "▸    0")],
            "Resize to 250×70 and back": sizes,
            "Maximize a pane and go back": [("1", "Fit"), ("1", "Diagnosis")],
            "Switch theme": [("d", "48;2;251;250;247"), ("d", "48;2;18;21;28")],
            "Open and close help": [("?", "Pause or resume"), ("?", "worked")],
            "Open and close the settings": [(",", "learning rate"), (",", "Diagnosis")],
            "Open and close a prompt": [("a", "Learning rate"), ("\r", "Diagnosis")],
        }.items():
            yield name, *latencies(terminal, presses, 10)


def idle(terminal):
    terminal.watch(0.5)
    process, written = psutil.Process(terminal.process.pid), len(terminal.output)
    process.cpu_percent()
    terminal.watch(4)
    return f"{process.cpu_percent():.1f}% CPU, {len(terminal.output) - written} bytes drawn"


def megabytes(terminal):
    return psutil.Process(terminal.process.pid).memory_info().rss / 1e6


def long_lived(inputs):
    yield ["Over time", "Result"]
    with started(
        [*APP, "--lr", "1e-7", "--max-iter", "1e7", "--speed", "max", "--paused"]
    ) as terminal:
        yield "Paused", idle(terminal)
        before = megabytes(terminal)
        terminal.send(" ")
        terminal.until(lambda: b"step limit" in terminal.frames[-1][1], timeout=300)
        yield "Finished", idle(terminal)
        yield "Memory added by ten million steps", f"{megabytes(terminal) - before:.0f} MB"
        jumps = latencies(terminal, [("\x1b[H", "▸    0"), ("\x1b[F", "▸10000000")], 25)
        yield "Home and End in that run", "median {} ms, 99th percentile {} ms".format(*jumps)
        terminal.send("\x1b[H<< ")
        yield "Replaying that run", f"{frame_rate(terminal)} frames/s"
    with started([*APP, "--paused"]) as terminal:
        sizes = []
        for count in range(1, 1101):
            steps = 2 + count % 2  # so that each round ends on a screen unlike the last
            response(terminal, "rnnnpp+n-r" + "n" * steps, f"▸    {steps}", at_once=True)
            if count in (100, 1100):
                sizes.append(megabytes(terminal))
        yield (
            "Memory across 1,000 restarts and branches",
            "{:.0f} MB, then {:.0f} MB".format(*sizes),
        )

    times = {"ours": [], "empty": []}
    for _ in range(9):
        for name, command in (("ours", APP), ("empty", [sys.executable, "-c", EMPTY_APP])):
            with started(command) as terminal:
                times[name].append(1000 * terminal.launch_time)
    ours, empty = median(times["ours"]), median(times["empty"])
    yield (
        "Launch to first frame",
        f"{ours:.0f} ms; an empty app {empty:.0f} ms ({ours / empty:.2f}×)",
    )

    exits = []
    for arguments, keys in [
        ([inputs.file(10**7)], ""),
        (LONG_RUN, ""),
        (LONG_RUN, "?"),
        (LONG_RUN, "e"),
    ]:
        with Terminal([*APP, *arguments, "--speed", "max"], LARGE, cwd=inputs.folder) as terminal:
            terminal.until(lambda: terminal.frames)
            terminal.watch(1 if arguments is LONG_RUN else 0)
            terminal.send(keys)
            terminal.watch(0.3)
            start = time.perf_counter()
            terminal.send("q")
            terminal.until_exit()
            exits.append(f"{1000 * (time.perf_counter() - start):.0f}")
    yield "Quit while loading, unthrottled, in help, exporting", f"{', '.join(exits)} ms"


def features(inputs):
    yield ["Playing at 160×48", "Frames/s", "Key to frame, median ms", "99th percentile ms"]
    long = [inputs.file(10**4), "--max-iter", "1e7", "--speed", "200"]
    rates = [("+", "1.2e-6"), ("-", "1e-6")]
    cases = [(f"Pane {n}", ["--lr", "1e-6", "--pane", n], rates) for n in "12345678"]
    cases += [(name, ["--lr", "1e-6", "--optimizer", name], rates) for name in ("momentum", "adam")]
    cases += [
        ("Batches of 1", ["--lr", "1e-6", "--batch-size", "1"], rates),
        (
            "Adam, batches of 32, cosine, unthrottled",
            [
                "--lr",
                "1e-6",
                "--optimizer",
                "adam",
                "--batch-size",
                "32",
                "--schedule",
                "cosine",
                "--speed",
                "max",
            ],
            rates,
        ),
    ]
    presses = [("l", "Iteration ─"), ("l", "log scale"), ("l", "above its lowest")]
    cases += [
        ("A race of six α", ["--lr", "1e-5,1e-4,1e-3,.002,.003,.0288"], presses),
        (
            "A race of six optimizers, batches of 8",
            [
                "--lr",
                "1e-4",
                "--batch-size",
                "8",
                "--optimizer",
                "gd,momentum,nesterov,adagrad,rmsprop,adam",
            ],
            presses,
        ),
    ]
    for name, arguments, keys in cases:
        with started([*APP, *long, *arguments]) as terminal:
            yield name, frame_rate(terminal), *latencies(terminal, keys, 100 // len(keys))

    yield ["By hand, and in the background", "Result"]
    for name, rows, keys in [
        ("the line, 1,000,000 rows", 10**6, ""),
        ("a point, 10,000 rows", 10**4, "j"),
    ]:
        with started([*APP, inputs.file(rows), "--paused", "--lr", "0.001"]) as terminal:
            terminal.send(keys)
            terminal.watch(0.5)
            yield f"Dragging {name}", f"{drag_rate(terminal, 45 if keys else 28)} frames/s"
    for name, arguments in [
        ("plain", []),
        ("Adam, batches of 4", ["--optimizer", "adam", "--batch-size", "4"]),
    ]:
        times = []
        for _ in range(5):
            with started([*APP, "--paused", "--lr", "0.01", *arguments]) as terminal:
                times.append(
                    response(terminal, "8", "recommended α 0" if not arguments else "your α")
                )
        yield f"The map of α, {name}", f"{median(times):.0f} ms"
    with started(APP) as terminal:
        process = psutil.Process(terminal.process.pid)
        process.cpu_percent()
        terminal.watch(16)
        yield "CPU over a run at the automatic speed", f"{process.cpu_percent():.0f}% of a core"


def pacing(inputs):
    yield ["Steps a second", "Frames/s", "Gap, median ms", "5th and 95th percentile ms"]
    for speed in ("5", "25", "45", "60", "90", "200", "max"):
        with started([*APP, *LONG_RUN, "--speed", speed]) as terminal:
            before = len(terminal.frames)
            terminal.watch(4)
            gaps = 1000 * np.diff([moment for moment, _ in terminal.frames[before:]])
        low, middle, high = np.percentile(gaps, [5, 50, 95])
        yield speed, f"{1000 / gaps.mean():.1f}", f"{middle:.1f}", f"{low:.1f}, {high:.1f}"


def stopping(inputs):
    """Esc is timed to the frame that shows it. The others are timed to the shell's own screen."""
    yield ["Behind this, median ms of 5", "Frames/s", "Esc", "q", "Ctrl+C", "q to process exit"]
    million = inputs.file(10**6)
    # A file that needs a sweep over α to open, since the lesson gives none.
    lesson = inputs.folder / "sweep.toml"
    lesson.write_text(
        f'title="T"\nquestion="Q"\nanswer="A"\nfile="{million.name}"\n'
        'optimizer=["gd","momentum","adagrad","rmsprop","adam"]\nbatch_size=256'
    )
    rmsprop = [million, *LONG_RUN, "--speed", "200", "--optimizer", "rmsprop", "--batch-size", "32"]
    maximized = [*LONG_RUN, "--pane", "fit"]
    race = "\x10race the opt", "\r"
    cases = [
        Wait("1,000 presses of n", maximized, ["n" * 1000], "Diagnosis", is_flood=True),
        Wait("4,000 presses of + and -", maximized, ["+-" * 2000], "Diagnosis", is_flood=True),
        Wait("1,000 presses of c", maximized, ["c" * 1000], "Diagnosis", is_flood=True),
        Wait("A race of optimizers, 1,000,000 rows", rmsprop, race, "settings"),
        Wait("z under RMSProp, 1,000,000 rows", rmsprop, ["z"], "settings"),
        Wait("f under RMSProp, 1,000,000 rows", rmsprop, ["f"], "settings"),
        Wait("Opening 10,000,000 rows", ["--paused"], [f"o{inputs.file(10**7)}", "\r"], "worked"),
        Wait("Opening a lesson that sweeps", ["--paused"], [f"o{lesson}", "\r"], "worked"),
    ]
    for case in cases:
        rounds = [stop_each_way(case) for _ in range(5)]
        frames, *times = (f"{median(values):.0f}" for values in zip(*rounds, strict=True))
        yield case.name, "" if case.is_flood else frames, *times


class Wait(NamedTuple):
    name: str
    arguments: list
    keys: list  # sent in turn, with a pause between
    after_escape: str  # what is drawn once Esc has acted
    is_flood: bool = False


def stop_each_way(case):
    """Frames a second during the wait, and the milliseconds that each way of ending it takes."""

    def begin(terminal):
        for keys in case.keys[:-1]:
            terminal.send(keys)
            terminal.watch(0.5)
        terminal.send(case.keys[-1])
        if case.is_flood:
            return 0
        terminal.watch(0.1)
        return float(frame_rate(terminal, 0.2))

    def leave(terminal, key):
        start = time.perf_counter()
        terminal.send(key)
        while b"\x1b[?1049l" not in terminal.output[-20_000:]:
            terminal.poll(1)
        restored = time.perf_counter()
        while terminal.process.poll() is None:
            terminal.poll(0.001)
        return 1000 * (restored - start), 1000 * (time.perf_counter() - start)

    with started([*APP, *case.arguments]) as terminal:
        frames = begin(terminal)
        escape = response(terminal, "\x1b", case.after_escape, at_once=True)
    with started([*APP, *case.arguments]) as terminal:
        begin(terminal)
        quit_key, process_exit = leave(terminal, "q")
    with started([*APP, *case.arguments]) as terminal:
        begin(terminal)
        interrupt, _ = leave(terminal, "\x03")
    return frames, escape, quit_key, interrupt, process_exit


def drag_rate(terminal, column, seconds=3):
    """The mouse reports a new cell 120 times a second."""
    terminal.send(f"\x1b[<0;{column};13M")
    before, start = len(terminal.frames), time.perf_counter()
    for tick in range(120 * seconds):
        terminal.send(f"\x1b[<32;{column};{4 + abs(tick % 32 - 16)}M")
        terminal.watch(start + (tick + 1) / 120 - time.perf_counter())
    assert b"by hand" in terminal.output or b"Your line" in terminal.output
    return f"{(len(terminal.frames) - before) / seconds:.0f}"
