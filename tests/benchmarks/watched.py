"""A learner's program in the app: saving it, playing it, and waiting for the next save."""

import sys
from itertools import pairwise
from statistics import median

from tests.terminal import APP

from .screen import frame_rate, idle, latencies, response, started

PLAIN = """\
xs = [n / 10 for n in range(25)]
ys = [3 * x + 2 + (n % 3) / 5 for n, x in enumerate(xs)]
m = b = 0
for step in range(STEPS):
    errors = [m * x + b - y for x, y in zip(xs, ys)]
    m -= RATE * 2 * sum(e * x for e, x in zip(errors, xs)) / 25
    b -= RATE * 2 * sum(errors) / 25
"""
NUMPY = """\
import numpy as np
x = np.arange(25) / 10
y = 3 * x + 2 + np.arange(25) % 3 / 5
m = b = 0
for step in range(STEPS):
    errors = m * x + b - y
    m -= RATE * 2 * np.mean(errors * x)
    b -= RATE * 2 * np.mean(errors)
"""


def versions(source, steps, rate):
    """A right one and a wrong one."""
    right = source.replace("STEPS", str(steps)).replace("RATE", str(rate))
    return right, right.replace("b -=", "b +=")


def on_screen(inputs):
    yield ["A watched program, 160×48", "Result"]
    path = inputs.folder / "mine.py"
    command = [*APP, "--run", path, "--python", sys.executable, "--speed", "200"]

    def save(terminal, source, verdict):
        return response(terminal, lambda: path.write_text(source), verdict)

    for name, source in (("plain Python", PLAIN), ("NumPy", NUMPY)):
        right, wrong = versions(source, 1000, 0.01)
        path.write_text(wrong)
        with started(command) as terminal:
            terminal.until_shown("Wrong:")
            saves = [(right, "Right:"), (wrong, "Wrong:")] * 5
            times = [save(terminal, *one) for one in saves]
            result = f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"
            yield f"From a save to the verdict, 1,000 steps in {name}", result

    right, wrong = versions(PLAIN, 200_000, 1e-6)
    path.write_text(wrong)
    scales = [("l", "Iteration ─"), ("l", "log scale"), ("l", "above its lowest")]
    keys = "key to frame: median {} ms, 99th percentile {} ms"
    with started(command) as terminal:
        terminal.until_shown("Wrong:")
        yield "Waiting for a save", idle(terminal)
        terminal.send(" ")
        rate = frame_rate(terminal)
        answered = keys.format(*latencies(terminal, scales, 33))
        yield "Playing 200,000 steps, beside ours", f"{rate} frames/s; {answered}"

        before = len(terminal.frames)
        seconds = save(terminal, right, "Right:") / 1000
        moments = [moment for moment, _ in terminal.frames[before:]]
        longest = max(after - before for before, after in pairwise(moments))
        yield (
            f"Playing on, in the {seconds:.1f} s that it takes to run and judge them again",
            f"{len(moments) / seconds:.1f} frames/s; longest gap {1000 * longest:.0f} ms",
        )
