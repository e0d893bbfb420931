"""Rounding is forgiven, on any side of zero and at any scale, and nothing more is."""

import numpy as np
import pytest

from tests.helpers import X, session_of
from tui_linreg import fit

EPSILON = 2.0**-52
CENTRED = np.array([-3.0, 3.0] * 2)
either_sign = pytest.mark.parametrize("sign", [1, -1])


def precision_of(x, y, **options):
    return session_of(x, y, **{"lr": 0.01} | options).phase.rules.precision


@pytest.mark.parametrize(("cost", "weight"), [("mse", 1), ("sse", 4)])
@pytest.mark.parametrize("slope", [1, -1])
@pytest.mark.parametrize("height", [2.0**50, -(2.0**50)])
def test_no_finer_fit_is_asked_for_than_two_roundings_of_each_term(height, slope, cost, weight):
    precision = precision_of(CENTRED + 2.0**51, slope * CENTRED + height, cost=cost)
    finest = weight * (2 * EPSILON * (2.0**50 + 2.0**51)) ** 2
    assert (precision.negligible_excess, precision.material_excess) == (finest, finest)


def test_otherwise_the_fit_is_judged_by_r_squared():
    precision = precision_of(CENTRED, CENTRED, cost="half-mse")
    assert precision.negligible_excess == pytest.approx(5e-10 * 9 / 2)
    assert precision.material_excess == pytest.approx(0.01 * 9 / 2)


@either_sign
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("share", "is_near"), [(0.9, True), (1.1, False)])
def test_each_parameter_is_allowed_the_rounding_of_the_terms_that_it_comes_from(
    share, is_near, standardize, sign
):
    x, y = CENTRED + 10, sign * (2 * CENTRED + 6)  # y = ±(2x − 14), with σy = 6 and |ȳ| = 6
    session = session_of(x, y, lr=0.01, standardize=standardize)
    slope_terms, intercept_terms = (6 + 6) / 3, 6 + 6 + 20
    line = sign * 2 + share * 1e-3 * slope_terms, -sign * 14 - share * 1e-3 * intercept_terms
    line = session.phase.problem.scaling.from_line(*line)
    found = session.phase.rules.precision.each_is_within(0, line, rounding=1e-3)
    assert found == (is_near, is_near)


@either_sign
@pytest.mark.parametrize("cost", ["mse", "sse"])
def test_a_rise_counts_from_sixteen_roundings_of_the_line(sign, cost):
    precision = precision_of(CENTRED + sign * 5, sign * (2 * CENTRED + 64), cost=cost)
    slope, intercept = sign * 2.0, sign * 64 - 10.0
    size = 2 * (5 + 3) + abs(intercept) + 64
    for share, counts in [(0.95, False), (1.05, True)]:
        higher = slope, intercept + share * 16 * EPSILON * size
        assert precision.cost_rises((slope, intercept), higher) == counts
        assert not precision.cost_rises(higher, (slope, intercept))


@pytest.mark.parametrize(
    ("y", "rate", "loses_digits"),
    [
        (2 * X + 3, 0.01, False),
        (X + 1e5, 0.01, True),  # the slope is slight beside y
        (X + 1e5, 0.25, False),
        (X + 1e5, 0.99, True),  # a step that overshoots covers little of the way, too
        (X + 0.0001, 0.01, True),  # and here the intercept is
        (X + 0.01, 0.01, False),
    ],
)
def test_when_rounding_may_cost_digits(y, rate, loses_digits):
    options = {"lr": rate, "standardize": True}
    assert precision_of(X, y, **options).loses_digits == loses_digits
    if not loses_digits:
        result = fit(X, y, **options)
        assert (result.slope, result.intercept) == pytest.approx(np.polyfit(X, y, 1), rel=2e-9)


@pytest.mark.parametrize(("cost", "weight"), [("mse", 1), ("sse", 4)])
def test_or_may_halt_a_line_that_has_its_digits_short_of_the_data(cost, weight):
    # It would halt 4.4e-6 / 2α from its best height, and 6.7e-5 takes 5e-10 off R².
    options = {"hold": "m", "start": (1e10, 0), "cost": cost}
    for rate, loses_digits in [(0.032, True), (0.034, False)]:
        precision = precision_of(CENTRED, CENTRED + 1e10, lr=rate / weight, **options)
        assert precision.loses_digits == loses_digits


@pytest.mark.parametrize(("scatter", "is_noisy"), [(0.8e-10, False), (1.2e-10, True)])
def test_batches_are_noisy_if_the_points_scatter_by_more_than_ten_digits(scatter, is_noisy):
    y = 100 * (CENTRED + 3 * scatter * np.array([1, 1, -1, -1]))
    assert session_of(CENTRED, y, lr=1, batch_size=1).phase.rules.method.is_noisy == is_noisy


@pytest.mark.parametrize(("cost", "rate"), [("half-mse", 2.1), ("sse", 0.26)])
def test_neither_the_cost_nor_the_mse_of_any_step_overflows(cost, rate):
    steps = fit([-1, 1] * 2, [1e150] * 4, cost=cost, lr=rate, steps=10**4).steps
    largest = max(steps["mse"][-1], steps["cost"][-1])
    assert np.finfo(float).max / 1.25 < largest < np.inf


@pytest.mark.parametrize(("y", "cost"), [([1, 2, 6], 41 / 3), ([0, 0, 0], 1)])
def test_the_typical_cost_is_that_of_y_equals_zero_but_never_nothing(y, cost):
    assert session_of([1, 2, 3], y).phase.problem.typical_cost == pytest.approx(cost)


@pytest.mark.parametrize(("share", "is_there"), [(1.1e-6, True), (0.9e-6, False)])
def test_standing_still_counts_only_if_a_step_covers_a_millionth_of_the_way(share, is_there):
    precision = precision_of([-1, 1], [1, 5], lr=share / 2)
    line = (2 + 1e-10, 3)
    assert precision.is_halted(line, line) == is_there
