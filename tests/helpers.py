"""Data and independent references that several test files share."""

import math
import re
import shlex

import numpy as np

from tui_linreg.cli.inputs import request_of
from tui_linreg.cli.options import parse_options
from tui_linreg.engine.dataset import Dataset
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.output.lesson_file import lesson_toml
from tui_linreg.progress import unwatched
from tui_linreg.session.foresight import Thought
from tui_linreg.session.lessons import load_lesson
from tui_linreg.session.loading import Request
from tui_linreg.session.plan import Plan
from tui_linreg.session.session import Session

X = np.arange(1.0, 11.0)
Y = np.array([100, 200, 300, 400, 600, 500, 700, 800, 900, 1000.0])


def session_of(x=X, y=Y, **options):
    return Session(Dataset.of(np.array(x, float), np.array(y, float)), Plan.of(options))


def stepped(count, *data, **options):
    session = session_of(*data, **options)
    session.forward(count)
    return session


def textbook_descent(x, y, rate, steps, m=0.0, b=0.0):
    """The algorithm as a course writes it, point by point: rows of m, b, ∂m, ∂b and MSE."""
    rows, n = [], len(x)
    for _ in range(steps + 1):
        errors = [yi - (m * xi + b) for xi, yi in zip(x, y, strict=True)]
        dm = -2 / n * sum(e * xi for e, xi in zip(errors, x, strict=True))
        db = -2 / n * sum(errors)
        rows.append((m, b, dm, db, sum(e * e for e in errors) / n))
        m, b = m - rate * dm, b - rate * db
    return np.array(rows)


def literal_descent(x, y, steps, batches=None, **options):
    """Any method, point by point, from the equations in PyTorch's manual: rows of m and b."""
    get, line = options.get, list(options.get("start", (0.0, 0.0)))
    rows, first, second = [tuple(line)], [0.0, 0.0], [0.0, 0.0]
    name, beta, (beta1, beta2) = get("optimizer"), get("momentum", 0.9), get("betas", (0.9, 0.999))
    kind, _, numbers = get("schedule", "constant").partition(":")
    numbers = [float(number) for number in numbers.split(",") if number]
    for k in range(steps):
        rate = options["lr"] * {
            "constant": lambda k: 1,
            "inverse": lambda k: 1 / (1 + numbers[0] * k),
            "step": lambda k: numbers[1] ** (k // numbers[0]),
            "cosine": lambda k: (1 + math.cos(math.pi * k / steps)) / 2,
        }[kind](k)  # fmt: skip
        batch, gradient = range(len(x)) if batches is None else batches[k], [0.0, 0.0]
        factor = (1 if "half" in get("cost", "") else 2) / (
            1 if "sse" in get("cost", "") else len(batch)
        )
        for i in batch:
            error = line[0] * x[i] + line[1] - y[i]
            gradient = [gradient[0] + factor * error * x[i], gradient[1] + factor * error]
        for n, g in enumerate(gradient):
            if name in ("momentum", "nesterov"):
                first[n] = beta * first[n] + g
                g = first[n] if name == "momentum" else g + beta * first[n]
            elif name == "adagrad":
                second[n] += g * g
                g /= math.sqrt(second[n]) + 1e-10
            elif name == "rmsprop":
                second[n] = 0.99 * second[n] + 0.01 * g * g
                g /= math.sqrt(second[n]) + 1e-8
            elif name == "adam":
                first[n] = beta1 * first[n] + (1 - beta1) * g
                second[n] = beta2 * second[n] + (1 - beta2) * g * g
                spread = math.sqrt(second[n] / (1 - beta2 ** (k + 1)))
                g = first[n] / (1 - beta1 ** (k + 1)) / (spread + 1e-8)
            line[n] -= rate * g * (get("hold") != "mb"[n])
        rows.append(tuple(line))
    return np.array(rows)


def finished(x=X, y=Y, **options):
    session = session_of(x, y, **options)
    session.finish()
    return session


def run_command(line):
    """The session that these arguments give, at its end."""
    _, request = request_of(parse_options(shlex.split(line)))
    session = request.load(unwatched)
    session.finish()
    return session


def random_command(seed):
    random = np.random.default_rng(seed)
    x, y = noisy_line(seed, count=int(random.integers(4, 30)))
    x = x * random.choice([1, 1, 100, 0.01]) + random.choice([0, 0, 2000])
    y = y * random.choice([1, 1, 1000])
    words = [f"--xvals={','.join(map(str, x))}", f"--yvals={','.join(map(str, y))}"]
    choices = [
        ["", "", *(f"--optimizer {name}" for name in OPTIMIZERS)],
        ["", *(f"--lr {10 ** random.uniform(-6, 1):.2g}" for _ in range(3))],
        ["", "", "", "--batch-size 1", "--batch-size 3"],
        ["", "", "", "--schedule cosine", "--schedule inverse:1", "--schedule step:9,0.5"],
        ["", "", "--cost half-mse", "--cost sse"],
        ["", "", "", "--standardize", "--hold m --start 1,1", "--hold b", "--start 9,-9"],
        [
            *("--max-iter 40", "--max-iter 500", "--steps 1", "--steps 200"),
            *(f"--max-iter 600 --tol {y.var() / 3}", "--max-iter 600 --stop change --tol 0.01"),
        ],
    ]
    return " ".join(words + [str(random.choice(one)) for one in choices])


def think(session, wants_sweep=False):
    """Do all that the app does between frames."""
    while session.look_ahead(wants_sweep) is not Thought.IDLE:
        pass


def reopened(session, folder):
    """Saved as a lesson, opened again, and run to its end."""
    (folder / "saved.toml").write_bytes(lesson_toml(session, None))
    again = Request.of({}, lesson=load_lesson(folder / "saved.toml")).load(unwatched)
    again.finish()
    return again


def path_of(run):
    return [run.line(step) for step in range(run.last_step + 1)]


def noisy_line(seed, count=30):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-3, 3), random.uniform(0.5, 3), count)
    return x, random.uniform(-5, 5) * x + random.uniform(-9, 9) + random.normal(0, 1, count)


def cell_by_ticks(text, x, y):
    """Where a reader of the tick labels would look for this place: a column and a row."""
    rows = text.splitlines()
    bottom = next(number for number, row in enumerate(rows) if "┬" in row)
    ups = [
        (float(m[1]), n)
        for n, row in enumerate(rows[:bottom])
        if (m := re.search(r"([-\d.e]+)┤", row))
    ]
    ticks = [match.start() for match in re.finditer("┬", rows[bottom])]
    labels = [*map(float, re.findall(r"[-\d.e]+", rows[bottom + 1]))]
    return np.polyval(np.polyfit(labels, ticks, 1), x), np.polyval(
        np.polyfit(*zip(*ups, strict=True), 1), y
    )


def text_of(picture):
    return "\n".join("".join(text for text, _ in line) for line in picture.lines)
