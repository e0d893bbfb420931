"""The opposite of planting a fault and finding it: a verdict must never be false."""

import os
import re

import numpy as np
import pytest

from tests.checking.learners import FORMATS, scene
from tui_linreg import check

ROUNDS = int(os.environ.get("PLANTED_ROUNDS", "1"))

PROGRAM = """
for step in range(steps):
    dm = db = loss = 0.0
    for i in range(n):
        error = m * x[i] + b - y[i]
        dm += 2 / n * error * x[i]
        db += 2 / n * error
        loss += error * error / n
    m -= rate * dm
    b -= rate * db
    if step % stride == 0:
        show(step, m, b, loss)
end(m, b)
"""
# Each makes the program wrong, and most in a way that has no name.
MUTATIONS = [
    ("m * x[i]", ["m + x[i]", "m * x[0]", "m * x[i - 1]", "m * y[i]", "m * i", "m / x[i]"]),
    ("+ b -", ["* b -", "+ 1 -", "+ m -", "+ b * x[i] -", "+ 2 * b -"]),
    ("- y[i]", ["+ y[i]", "- y[0]", "- y[i - 1]", "- x[i]", "- int(y[i])"]),
    ("error * x[i]", ["error * y[i]", "error + x[i]", "error * x[i] * x[i]", "error * m", "x[i]"]),
    ("db += 2 / n * error", ["db += 2 / n * b", "db += 3 / n * error", "db = 2 / n * error"]),
    ("dm = db = loss = 0.0", ["dm = db = 1.0; loss = 0.0", "dm = m; db = b; loss = 0.0"]),
    ("m -= rate * dm", ["m = rate * dm", "m -= rate + dm", "m = b - rate * dm", "m -= dm / 99"]),
    ("b -= rate * db", ["b = -rate * db", "b -= rate * dm", "b = m - rate * db", "b -= rate"]),
    ("error * error / n", ["error * 2 / n", "error * x[i] / n", "error * error / n + 1"]),
    ("end(m, b)", ["end(b, m)", "end(0.0, 0.0)", "end(dm, db)", "end(m, -b)", "end(m * 2, b)"]),
    ("range(n)", ["range(0, n, 2)", "range(2, n)", "range(3)"]),
]
CHATTER = [
    "Loaded 30 rows from data_2024.csv in 0.0132 s",
    "X shape: (30, 1), y shape: (30,)",
    "2024-03-01 12:00:07,123 INFO training started, seed=42",
    "mine.py:17: RuntimeWarning: invalid value encountered\n  m = m - 0.01 * dm",
    " 40%|████      | 400/1000 [00:00<00:00, 3912.55it/s, loss=21.8]",
    "Prediction for x = 9.25: 93.40",
    "R2 score: 0.9531",
    "Test MSE: 18.9432",
    "True slope: 3.0, true intercept: 4.0",
    "sklearn: slope 9.7758, intercept 2.4837",
    "<Figure size 640x480 with 1 Axes>",
    "Enter the number of hours: 7",
    "Process finished with exit code 0",
    "12",
]


def printed_by(source, seed, forms=FORMATS):
    """The data, the options and the log of this program, in a style that the seed picks."""
    random = np.random.default_rng(seed)
    x = random.uniform(1, random.choice([3, 10, 50]), random.integers(8, 30)).round(2)
    y = (random.uniform(1, 4) * x + random.uniform(2, 9) + random.normal(0, 1, len(x))).round(2)
    rate = float(f"{random.choice([0.05, 0.3]) / (np.mean(x**2) + 1):.1g}")
    stride = int(random.choice([1, 1, 10]))
    form = forms[random.integers(len(forms))]
    digits = random.choice([".3f", ".6f", ""])
    lines = []

    def show(k, *values):
        m, b, c = (format(value, digits) for value in values)
        lines.append(form.format(k=k, m=m, b=b, c=c))

    def end(m, b):
        lines.append(f"Final slope: {m:{digits}}, intercept: {b:{digits}}")

    names = {"x": x.tolist(), "y": y.tolist(), "n": len(x), "m": 0.0, "b": 0.0, "rate": rate}
    exec(source, names | {"steps": 12 * stride, "stride": stride, "show": show, "end": end})
    options = [{}, {"lr": rate}, {"lr": rate, "steps": 12 * stride}][random.integers(3)]
    return x, y, options, lines, form


@pytest.mark.parametrize("seed", range(11 * ROUNDS))
def test_a_mutated_program_is_never_right(seed):
    old, choices = MUTATIONS[seed % len(MUTATIONS)]
    new = np.random.default_rng(seed).choice(choices)
    named = [form for form in FORMATS if re.search("loss|cost|J|Kosten", form)]
    forms = named if "error * error" in old else FORMATS  # a bare column may be a gradient
    x, y, options, lines, _ = printed_by(PROGRAM.replace(old, new), seed, forms)
    assert not check(x, y, "\n".join(lines), **options), new


@pytest.mark.parametrize("seed", range(14 * ROUNDS))
def test_a_right_program_among_chatter_is_still_right(seed):
    x, y, options, lines, _ = printed_by(PROGRAM, seed)
    random = np.random.default_rng(seed)
    for words in random.choice(CHATTER, 5):
        lines.insert(random.choice([0, len(lines), random.integers(len(lines))]), words)
    verdict = check(x, y, "\n".join(lines), **options)
    assert verdict.verdict != "wrong", str(verdict)
    assert verdict or "12" in lines or ROUNDS > 1, str(verdict)  # a bare 12 may join a bare table


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_a_log_of_other_data_is_unknown(seed):
    _, _, options, log = scene(seed)
    x, y, _, _ = scene(seed + 1)
    assert check(x, y, log(None), **(options if seed % 2 else {})).verdict == "unknown"


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_random_numbers_in_real_formats_are_unknown(seed):
    x, y, options, log = scene(seed)
    random = np.random.default_rng(seed)
    noise = re.sub(r"\d+\.\d+", lambda _: f"{random.uniform(0, 9):.{seed % 5 + 1}f}", log(None))
    assert check(x, y, noise, **(options if seed % 2 else {})).verdict == "unknown"
