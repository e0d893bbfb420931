"""Every figure that the bundled course states, worked out with nothing from the product.

Each stage has a list of the numbers in its words, in the order of `words_of`. The comparison is to
as many digits as the lesson gives. A plain number here is a setting, or a wrong choice.
"""

import re
from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[1] / "data" / "lessons"
NUMBER = re.compile(r"−?\d+(?:,\d{3})*(?:\.\d+)?")


def words_of(stage):
    texts = stage.text, stage.question, *stage.choices, *stage.wrong.values(), stage.hint
    return " ".join([*texts, stage.answer])


class Points:
    def __init__(self, x, y):
        self.x, self.y = np.array(x, float), np.array(y, float)
        self.m, self.b = self.best = np.polyfit(x, y, 1)
        self.lowest = self.cost(*self.best)
        hessian = 2 * np.array([[np.mean(self.x**2), self.x.mean()], [self.x.mean(), 1]])
        curvatures, directions = np.linalg.eigh(hessian)
        self.steepest, self.across = curvatures[1], directions[:, 1]
        self.limit = 2 / self.steepest

    @classmethod
    def of(cls, name):
        return cls(*np.loadtxt(DATA / name, delimiter=",", skiprows=1).T)

    def standardized(self):
        return Points((self.x - self.x.mean()) / self.x.std(), self.y)

    def errors(self, m, b):
        return self.y - m * self.x - b

    def cost(self, m, b):
        return np.mean(self.errors(m, b) ** 2)

    def costs(self, path):
        return np.mean((self.y - path[:, :1] * self.x - path[:, 1:]) ** 2, axis=1)

    def gradient(self, m, b):
        errors = self.errors(m, b)
        return -2 / len(errors) * np.array([errors @ self.x, errors.sum()])

    def path(self, rate, steps, start=(0, 0), moving=(1, 1), momentum=0):
        lines, move = [np.array(start, float)], 0
        for _ in range(steps):
            move = momentum * move - rate * self.gradient(*lines[-1]) * moving
            lines.append(lines[-1] + move)
        return np.array(lines)

    def adam(self, rate, steps):
        lines, mean, square = [np.zeros(2)], 0, 0
        for k in range(1, steps + 1):
            gradient = self.gradient(*lines[-1])
            mean = 0.9 * mean + 0.1 * gradient
            square = 0.999 * square + 0.001 * gradient**2
            size = np.sqrt(square / (1 - 0.999**k)) + 1e-8
            lines.append(lines[-1] - rate * mean / (1 - 0.9**k) / size)
        return np.array(lines)

    def steps_to(self, cost, rate, most=5000):
        return first(self.costs(self.path(rate, most)) < cost)

    def converged(self, path, step):
        """The step, if the path is there to nine places or so by then, but was not much sooner."""
        misses = abs(path / self.best - 1).max(axis=1)
        return step if misses[step] < 1e-9 < misses[int(0.8 * step) :].max() else np.nan

    def swing(self, rate):
        """Each swing across the valley, as a percentage of the last."""
        before, after = ((self.path(rate, 6) - self.best) @ self.across)[-2:]
        return -100 * after / before

    def stall(self, rate, tolerance):
        path = self.path(rate, 100)
        step = first(abs(np.diff(self.costs(path))) < tolerance) + 1
        return step, *path[step]


def first(flags):
    return int(np.flatnonzero(flags)[0])


def holds(claim, figure):
    """For a figure that is a bound or a rough size, and so cannot simply be worked out."""
    return figure if claim else np.nan


FIVE = Points([-1, 0, 1, 2, 3], [2, 2, 5, 6, 10])
FLATS, RAMP, OUTLIER = map(Points.of, ["flats.csv", "ramp.csv", "outlier.csv"])


def cost():
    errors, x, y = FIVE.errors(0, 5), FIVE.x[0], FIVE.y[0]
    return [
        ([], None),
        ([5, x, y, 5, y, y, 5], errors[0]),
        ([*errors, errors.sum(), errors.mean(), 2 * errors.sum()], "Square them"),
        ([*errors**2, 5, sum(errors**2), 5], FIVE.cost(0, 5)),
        ([holds(FIVE.cost(0, 5) > 2, 2), FIVE.lowest], tuple(FIVE.best)),
        (FIVE.costs(FIVE.path(0.05, 60, (0, 5)))[[0, -1]], None),
    ]


def gradient():
    slope, _ = FIVE.gradient(0, 3)
    path = FIVE.path(0.1, 6, (0, 3), moving=(1, 0))
    before, after = FIVE.costs(path)[:2]
    total = FIVE.errors(0, 3) @ FIVE.x
    update = [0, 0.1, slope]
    x, error = FIVE.x[-1], FIVE.errors(0, 3)[-1]
    square, nudged = error**2, FIVE.errors(0.01, 3)[-1] ** 2
    change = nudged - square
    shrink = all(np.diff(path[:, 0], 2) < 0)
    return [
        ([3, 0, before, FIVE.m], FIVE.m),
        ([slope, 0], "Grow" if slope < 0 else "Shrink"),
        ([*update, 0.1, slope, 0, *update, before, after], path[1, 0]),
        ([slope, x, error, 0.01, 0.01 * x, square, nudged, change, 0.01, change / 0.01], None),
        ([-2, error, x, -2, total, -2, 5, total, -2 / 5 * total], None),
        ([0.1, FIVE.gradient(FIVE.m, 3)[0]], holds(shrink, "Get shorter")),
    ]


def bowl():
    errors, both = FIVE.errors(0, 0), FIVE.gradient(0, 0)
    path = FIVE.path(0.1, 40)
    return [
        ([-2, 0, *errors, -2, errors.sum(), 5, -2, errors.mean()], both[1]),
        ([2, *both / 2, 2], "The size of the gradients"),
        (path[-1], holds(path[:, 0].max() > path[-1, 0] + 0.3, "A bent one")),
    ]


def healthy():
    path = FIVE.path(0.05, 400)
    is_far = abs(path / FIVE.best - 1) > 0.1
    m_step, b_step = (np.flatnonzero(flags)[-1] + 1 for flags in is_far.T)
    figures = [*FIVE.gradient(0, 0)[::-1], m_step, b_step, path[:, 0].max()]
    return [
        ([0, 0, *FIVE.best, 0.05, 10, *figures], "m" if m_step < b_step else "b"),
        ([0, FIVE.lowest, 0.05, FIVE.converged(path, 374)], "The gradients"),
    ]


def too_small():
    usual, slow = FIVE.steps_to(0.81, 0.05, 60), FIVE.steps_to(0.81, 0.0005)
    all_arrive = all(FIVE.steps_to(0.81, rate, 30) <= 15 for rate in np.linspace(0.15, 0.25, 21))
    return [
        ([0.81, 0.05, usual, 0.05 / 100, 10 * usual, 100 * usual, slow], "About 4,600"),
        ([0.05, usual, 15, holds(all_arrive, 0.15), 0.25], 0.2),
    ]


def under_the_limit():
    swing = FIVE.swing(0.27)
    figures = [0.27, 0, FIVE.path(0.27, 1)[1, 0], FIVE.m, swing]
    return [(figures, holds(0 < swing < 100, "Swing, and settle"))]


def over_the_limit():
    swing, doubled = FIVE.swing(0.3), Points(2 * FIVE.x, FIVE.y)
    grows = all(np.diff(doubled.costs(doubled.path(0.1, 5))) > 0)
    figures = [0.27, 0.3, 100 * (0.3 / 0.27 - 1), swing, FIVE.limit]
    return [
        (figures, holds(swing > 100, "Swing ever wider")),
        ([holds(FIVE.limit > 0.1, 0.1), 0.1, doubled.limit], holds(grows, "No")),
    ]


def unscaled():
    scaled, mean, spread = FLATS.standardized(), FLATS.x.mean(), FLATS.x.std()
    b = FLATS.path(0.0001, 10_000)[-1, 1]
    facts = [len(FLATS.x), FLATS.x.max(), FLATS.limit, 0.0001, FLATS.b]
    at_once = np.allclose(scaled.path(0.5, 1)[1], scaled.best)
    unscaling = [scaled.m, spread, scaled.b, FLATS.m, mean, FLATS.b]
    return [
        ([*facts, 10_000, FLATS.b, round(b, -2), 1000, b], "Near 100"),
        ([], None),
        ([0.0001, holds(scaled.lowest < 1000, 1000), 10, scaled.limit, holds(at_once, 0.5)], 0.5),
        ([mean, spread, *scaled.best, spread, spread, spread, *unscaling], FLATS.m),
        ([0], "No"),
    ]


def false_convergence():
    step, _, b = RAMP.stall(2e-6, 1)
    cured_step, cured_m, cured_b = RAMP.standardized().stall(0.1, 1)
    slope = cured_m / RAMP.x.std()
    line = np.array([slope, cured_b - slope * RAMP.x.mean()])
    is_near = all(abs(line / RAMP.best - 1) < 0.001)
    return [
        ([1, *RAMP.best, step, b, RAMP.b], "No"),
        ([], None),
        ([2e-6, 0.1, cured_step, *line, holds(is_near, 0.1)], "Yes"),
        ([], None),
    ]


def outlier():
    good = Points(OUTLIER.x[:9], OUTLIER.y[:9])
    error = OUTLIER.errors(*good.best)[9]
    figures = [*good.best, OUTLIER.y[9] - error, OUTLIER.y[9], 2, 2.3, 4, error, error**2]
    return [([*figures, OUTLIER.m], "Over 4"), ([good.m], "Mending the point")]


def noise():
    """With shuffles of its own, as the figures should not hang on the luck of one order."""
    rng = np.random.default_rng(0)

    def excess(rates):
        line, lines = np.zeros(2), []
        order = np.concatenate([rng.permutation(5) for _ in range(80)])
        for rate, x, y in zip(rates, FIVE.x[order], FIVE.y[order], strict=True):
            line = line + 2 * rate * (y - line @ (x, 1)) * np.array([x, 1])
            lines.append(line)
        return FIVE.costs(np.array(lines)) - FIVE.lowest

    jitter = excess(np.full(400, 0.05))[200:].mean()
    left = excess(0.025 * (1 + np.cos(np.pi * np.arange(400) / 400)))[-1]
    return [
        ([0], "No"),
        ([jitter, 0.05, 0, holds(left < 0.001, 0.001)], "Start large, then shrink"),
    ]


def momentum():
    valley = Points([0, 1, 2, 3, 4], [4, 4, 7, 8, 12])
    plain, rolling = valley.path(0.01, 3800), valley.path(0.01, 420, momentum=0.9)

    def crossings(path):
        return np.count_nonzero(np.diff(np.sign((path[:60] - valley.best) @ valley.across)))

    steps = valley.converged(rolling, 407)
    figures = [90, valley.converged(plain, 3783), 3400, 1900, round(steps, -2), steps]
    return [
        (figures, "About 400"),
        ([], holds(crossings(plain) == 0 and crossings(rolling) > 3, "Yes")),
    ]


def adam():
    path = FLATS.adam(5, 1500)
    ratio = np.divide(*FLATS.gradient(0, 0))
    plain_b = FLATS.path(0.0001, 10_000)[-1, 1]
    return [
        ([plain_b, 10_000, 5, FLATS.b, FLATS.converged(path, 1450)], "Yes"),
        ([ratio, ratio, *path[:2, 0]], holds(np.isclose(*path[1]), "They are equal")),
        ([], None),
    ]


def your_own():
    return [([], None), ([], None)]
