"""--run and watch(), beside the same program left alone."""

import sys
from textwrap import indent

from tests.terminal import APP

from .command import peak, timed

POINTS = """\
import random
random.seed(1)
xs = [random.uniform(0, 5) for _ in range({count})]
ys = [2 * x + 1 + random.gauss(0, 1) for x in xs]
"""
NUMPY = """\
import numpy as np
x, y, m, b, costs = np.array(xs), np.array(ys), 0.0, 0.0, []
for step in range({steps}):
    e = m * x + b - y
    costs.append(np.mean(e * e))
    m -= 1e-5 * 2 * np.mean(e * x)
    b -= 1e-5 * 2 * np.mean(e)
"""
PLAIN = """\
def train(xs, ys, m=0.0, b=0.0):
    for step in range(200_000):
        dm = db = 0.0
        for x, y in zip(xs, ys):
            e = m * x + b - y
            dm += e * x
            db += e
        m -= 1e-5 * dm / len(xs)
        b -= 1e-5 * db / len(xs)
train(xs, ys)
"""
STOCHASTIC = """\
def train(data, m=0.0, b=0.0):
    for epoch in range(10_000):
        random.shuffle(data)
        for x, y in data:
            e = m * x + b - y
            m -= 1e-3 * e * x
            b -= 1e-3 * e
train(list(zip(xs, ys)))
"""
PROGRAMS = {
    "NumPy, 200,000 steps on 30 points": POINTS.format(count=30) + NUMPY.format(steps=200_000),
    "Plain Python, 200,000 steps on 10 points": POINTS.format(count=10) + PLAIN,
    "Plain Python, 200,000 shuffled single points": POINTS.format(count=20) + STOCHASTIC,
    "NumPy, 50 steps on 1,000,000 points": POINTS.format(count=10**6) + NUMPY.format(steps=50),
}


def watching(inputs):
    yield ["Program", "Alone, s", "`--run`, s", "`watch()`, s", "Peak MB, alone; `--run`"]
    script, in_process = inputs.folder / "mine.py", inputs.folder / "watched.py"
    for name, source in PROGRAMS.items():
        script.write_text(source)
        body = indent(source, "    ")
        in_process.write_text(f"from tui_linreg import watch\nwith watch() as r:\n{body}assert r")
        alone = [sys.executable, script]
        run = [*APP, "--run", script, "--python", sys.executable, "--headless"]
        seconds = timed([alone, run, [sys.executable, in_process]], 3)
        yield name, *(f"{one:.2f}" for one in seconds), f"{peak(alone)}; {peak(run)}"
