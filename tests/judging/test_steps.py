"""The judge, on rows from literal loops."""

import numpy as np
import pytest

from tests.helpers import X, Y, literal_descent, noisy_line
from tui_linreg.engine.dataset import Dataset
from tui_linreg.judging.evidence import FLOAT32, Batching, Evidence, Rows
from tui_linreg.judging.judge import judge
from tui_linreg.session.plan import Plan

RATE = 0.003


def judged(lines, x=X, y=Y, options=None, **more):
    rows = Rows.of_every_step(np.array(lines, float))
    return judge(Evidence(Dataset.of(x, y), rows, Plan.of(options or {}), **more))


def looped(update, x=X, y=Y, steps=30, start=(0.3, -0.7)):
    """`update` gets m, b, the errors and each point's x, and gives the next m and b."""
    lines = [start]
    for _ in range(steps):
        m, b = lines[-1]
        lines.append(update(m, b, m * x + b - y, x))
    return lines


def right(m, b, e, x):
    return m - RATE * 2 * np.mean(e * x), b - RATE * 2 * np.mean(e)


def inside_the_sum(m, b, e, x):
    y, dm, db = m * x + b - e, 0, 0
    for xi, yi in zip(x, y, strict=True):
        error = m * xi + b - yi
        dm, db = dm + 2 / len(x) * error * xi, db + 2 / len(x) * error
        m, b = m - RATE * dm, b - RATE * db
    return m, b


def one_after_the_other(m, b, e, x):
    new_m = right(m, b, e, x)[0]
    return new_m, right(new_m, b, e + (new_m - m) * x, x)[1]


FAULTS = {
    "sign": lambda m, b, e, x: right(m, b, -e, x),
    "one-sign": lambda m, b, e, x: (right(m, b, e, x)[0], right(m, b, -e, x)[1]),
    "one-factor": lambda m, b, e, x: (right(m, b, e, x)[0], right(m, b, e / 2, x)[1]),
    "frozen": lambda m, b, e, x: (right(m, b, e, x)[0], b),
    "first-row-lost": lambda m, b, e, x: right(m, b, e[1:], x[1:]),
    "last-point-skipped": lambda m, b, e, x: right(m, b, e[:-1], x[:-1]),
    "not-summed": lambda m, b, e, x: right(m, b, e[-1:] / len(x), x[-1:]),
    "intercept-sign": lambda m, b, e, x: right(m, b, e - 2 * b, x),
    "intercept-left-out": lambda m, b, e, x: right(m, b, e - b, x),
    "x-missing": lambda m, b, e, x: right(m, b, e, 1),
    "x-in-both": lambda m, b, e, x: right(m, b, e * x, 1),
    "exchanged": lambda m, b, e, x: right(b, m, e, x)[::-1],
    "absolute-residual": lambda m, b, e, x: right(m, b, abs(e), x),
    "squared-residual": lambda m, b, e, x: right(m, b, e * e / 1e4, x),
    "broadcast": lambda m, b, e, x: right(m, b, (m * x + b)[:, None] - (m * x + b - e), x[:, None]),
    "update-in-sum": inside_the_sum,
    "not-simultaneous": one_after_the_other,
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_from_the_rows_alone(fault, seed):
    x, y = noisy_line(seed)
    verdict = judged(looped(FAULTS[fault], x, y), x, y)
    if fault == "absolute-residual" and seed == 2:  # every error is negative, so abs() flips them
        fault = "sign"
    assert (verdict.verdict, verdict.faults, verdict.first_wrong_step) == ("wrong", [fault], 1)


def test_the_first_wrong_step_is_set_beside_ours():
    verdict = judged(looped(FAULTS["one-factor"], start=(0, 0)), constants=(RATE,))
    assert "b: yours 1.65, expected 3.3; b moved half as far as it should" in str(verdict)
    assert (verdict.wrong_parameters, bool(verdict)) == ("b", False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lr": 0.01}, "2/n times the sum at α = 0.01, from 0, 0"),
        ({"lr": 0.002, "cost": "half-sse"}, "a summed gradient at α = 0.002"),
        ({"lr": 0.01, "optimizer": "momentum", "momentum": 0.73}, "momentum (β 0.73)"),
        ({"lr": 0.01, "optimizer": "nesterov", "momentum": 0.6}, "Nesterov (β 0.6)"),
        ({"lr": 3, "optimizer": "adagrad"}, "AdaGrad"),
        ({"lr": 0.5, "optimizer": "rmsprop"}, "RMSProp"),
        ({"lr": 5, "optimizer": "adam", "cost": "half-mse"}, "Adam"),
        ({"lr": 0.01, "schedule": "inverse:0.1"}, "0.01 at first, which then changes"),
        ({"lr": 0.01, "schedule": "step:500,0.5"}, "which then changes"),
        ({"lr": 5, "optimizer": "adam", "schedule": "cosine"}, "Adam"),
        ({"lr": 0.05}, "α = 0.05"),
    ],
)
def test_right_conventions_hold_to_the_last_step(options, words):
    with np.errstate(all="ignore"):
        lines = literal_descent(X, Y, 1500, **options)
    verdict = judged(lines, constants=(options["lr"],))
    assert (verdict.verdict, words in verdict.convention) == ("right", True), str(verdict)


def test_batches_are_right_only_with_their_own_points():
    order = np.random.default_rng(0).integers(10, size=(40, 3))
    lines = literal_descent(X, Y, 40, order, lr=0.004)
    seen = Batching.of("batches", X[order].ravel(), Y[order].ravel(), np.full(40, 3), 4)
    assert judged(lines, batchings=(seen,)).verdict == "right"
    assert judged(lines, is_confirmed=True).verdict == "unknown"


def test_a_slip_late_in_a_long_run_is_found():
    lines = literal_descent(X, Y, 900, lr=0.001)
    lines[700:, 1] += 0.5
    assert (judged(lines).verdict, judged(lines).first_wrong_step) == ("wrong", 700)


def test_32_bit_arithmetic_and_numerical_gradients_are_right():
    x, y = (values.astype(np.float32) for values in noisy_line(1))
    lines = looped(right, x, y, 500, (np.float32(0.3), np.float32(0.1)))
    assert judged(lines, x.astype(float), y.astype(float), precision=FLOAT32)

    def by_differences(m, b, e, x):
        cost = np.mean(e**2)
        slopes = (np.mean((e + 1e-4 * x) ** 2) - cost), (np.mean((e + 1e-4) ** 2) - cost)
        return m - RATE * slopes[0] / 1e-4, b - RATE * slopes[1] / 1e-4

    assert judged(looped(by_differences, steps=500))


@pytest.mark.parametrize(
    "update",
    [
        lambda m, b, e, x: (right(m, b, e, x)[0] - 0.01 * m, right(m, b, e, x)[1]),
        lambda m, b, e, x: right(m, b, np.sign(e), x),
        lambda m, b, e, x: right(m, b, np.clip(e, -150, 150), x),
        lambda m, b, e, x: right(m, b, e[::2], x[::2]),
        lambda m, b, e, x: (m + (98.78 - m) / 3, b + (6.67 - b) / 3),
    ],
    ids=["ridge", "absolute error", "huber", "a split", "newton"],
)
def test_what_is_merely_not_ours_is_never_accused(update):
    assert judged(looped(update), is_confirmed=True, constants=(RATE,)).verdict == "unknown"


def test_whole_numbers_and_two_learning_rates():
    cut = looped(lambda *state: tuple(np.trunc(right(*state))), start=(0, 0))
    assert judged(cut, constants=(RATE,)).faults == ["integer-parameters"]
    bolder = looped(lambda m, b, e, x: (right(m, b, e, x)[0], right(m, b, 30 * e, x)[1]))
    assert judged(bolder, constants=(RATE, 0.09)).verdict == "unknown"


@pytest.mark.parametrize("seed", range(20))
def test_other_points_and_random_numbers_prove_nothing(seed):
    x, y = noisy_line(seed)
    assert judged(looped(right), x, y).verdict == "unknown"
    assert judged(np.random.default_rng(seed).normal(size=(seed + 2, 2)), x, y).verdict == "unknown"


def test_a_fault_that_fits_only_the_right_opening_is_not_named():
    """While every error is negative, abs() only flips the sign, and so looks like the textbook."""
    lines = literal_descent(X, Y, 60, lr=1e-4)
    later = literal_descent(X, Y, 20, lr=5e-5, start=lines[-1])
    assert judged([*lines, *later[1:]]).verdict == "right"
    slipped = judged([*lines, (lines[-1][0], 50.0)])
    assert (slipped.verdict, slipped.faults, slipped.first_wrong_step) == ("wrong", [], 61)
