"""Data and independent references that several test files share."""

import numpy as np

from tui_linreg.dataset import Dataset
from tui_linreg.plan import Plan
from tui_linreg.session import Session

X = np.arange(1.0, 11.0)
Y = np.array([100, 200, 300, 400, 600, 500, 700, 800, 900, 1000.0])


def session_of(x=X, y=Y, **options):
    return Session(Dataset.of(np.array(x, float), np.array(y, float)), Plan.of(**options))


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


def noisy_line(seed, count=30):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-3, 3), random.uniform(0.5, 3), count)
    return x, random.uniform(-5, 5) * x + random.uniform(-9, 9) + random.normal(0, 1, count)


def text_of(picture):
    return "\n".join("".join(text for text, _ in line) for line in picture.lines)
