import json
import re
from fractions import Fraction

import numpy as np
import pytest

from tests.helpers import X, Y, finished, literal_descent, noisy_line, textbook_descent
from tui_linreg import InputError, fit

LIMIT = 2 / np.linalg.eigvalsh([[77, 11], [11, 2]])[1]
RAMP = np.arange(400.0)


@pytest.mark.parametrize("factor", [1 + 1e-12, 1 + 1e-6, 1.001, 2, 1e6, 1e150, 1e300])
@pytest.mark.parametrize("stop", ["mse", "change", "gradient"])
def test_any_rate_above_the_limit_diverges_with_finite_figures(factor, stop):
    result = fit(X, Y, lr=LIMIT * factor, stop=stop, tol=1)
    assert result.status == "diverged"
    assert np.isfinite([result.slope, result.intercept, result.mse]).all()
    assert "Result:" not in str(result)
    json.dumps(result.to_dict(), allow_nan=False)


def test_just_under_the_limit_converges():
    assert fit(X, Y, lr=LIMIT * 0.998).converged


@pytest.mark.parametrize("rate", [1e-300, 1e-20, 1e-5])
def test_a_rate_that_moves_nothing_is_not_convergence(rate):
    assert fit(X, Y, lr=rate, start=(98, 7)).status == "max_iter"


@pytest.mark.parametrize(
    ("x", "y", "line"),
    [
        ([1, 2, 3], [0, 0, 0], (0, 0)),
        ([1, 2, 3], [0.1, 0.1, 0.1], (0, 0.1)),
        ([1, 2, 3], [2, 4, 6], (2, 0)),
        ([-1, 0, 1], [1, 0, 1], (0, 2 / 3)),
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], (3, 0)),
        ([2019, 2020, 2021], [1, -2, 1], (0, 0)),
    ],
)
def test_a_zero_slope_or_intercept_converges(x, y, line):
    result = fit(x, y)
    assert result.converged
    assert (result.slope, result.intercept) == pytest.approx(line, abs=1e-8)


@pytest.mark.parametrize("x_scale", [1e-150, 1, 1e150])
@pytest.mark.parametrize("y_scale", [1e-150, 1, 1e149])
def test_extreme_scales(x_scale, y_scale):
    result = fit(X * x_scale, Y * y_scale)
    assert result.converged
    assert result.slope / y_scale * x_scale == pytest.approx(98.7878787879, rel=1e-9)


@pytest.mark.parametrize("options", [{}, {"lr": 0.025}, {"lr": 0.0254, "max_iter": 10**5}])
def test_an_intercept_lost_in_rounding_still_converges(options):
    result = fit(X, 1e6 * X + 1e-6, **options)
    assert result.converged
    assert result.intercept == pytest.approx(1e-6, abs=1e-6)


def test_the_tolerance_stops_at_the_first_step_below_it():
    result = fit([1, 2, 3, 4, 5], [2, 4, 6, 8, 10], lr=0.01, tol=1e-3)
    assert result.iterations == 573
    assert result.steps["mse"][-1] < 1e-3 <= result.steps["mse"][-2]


def test_a_small_change_far_from_the_minimum_is_a_stall():
    result = fit(RAMP, 4 * RAMP + 3, lr=1e-5, stop="change", tol=1e-4)
    assert (result.status, result.iterations, round(result.intercept, 3)) == ("stalled", 6, 0.015)


@pytest.mark.parametrize(
    ("stop", "tol", "status"),
    [("gradient", 10, "stalled"), ("gradient", 1e-4, "converged"), ("change", 1e-9, "converged")],
)
def test_other_rules_converge_only_near_the_line(stop, tol, status):
    assert fit(X, Y, lr=0.01, stop=stop, tol=tol).status == status


def test_a_slope_that_is_slight_beside_a_large_y_keeps_its_digits():
    result = fit(X, 1.7e9 + X)
    assert result.slope == pytest.approx(1, rel=5e-10)
    assert fit(X / 2, 2400 * X + 0.3).intercept == pytest.approx(0.3, rel=1e-9)
    assert "rounding" in result.to_dict()["why_standardized"]


def test_a_slope_that_never_moved_is_not_at_the_minimum():
    assert fit(X * 1e-9, 1e9 + X / 5, lr=0.01).status == "max_iter"


def exact_errors(x, y, slope, intercept):
    """In rational arithmetic: a line's MSE above the lowest, and y's variance."""
    xs, ys, n = [*map(Fraction, x)], [*map(Fraction, y)], len(x)
    mean_x, mean_y = sum(xs) / n, sum(ys) / n
    spread = sum((a - mean_x) ** 2 for a in xs)
    best = sum((a - mean_x) * (b - mean_y) for a, b in zip(xs, ys, strict=True)) / spread
    slope, intercept = Fraction(slope), Fraction(intercept)
    gaps = [slope * a + intercept - best * (a - mean_x) - mean_y for a in xs]
    return float(sum(gap**2 for gap in gaps) / n), float(sum((b - mean_y) ** 2 for b in ys) / n)


@pytest.mark.parametrize("seed", range(60))
def test_a_converged_line_passes_through_the_data_at_any_offset(seed):
    random = np.random.default_rng(seed)
    x, y = noisy_line(seed, count=int(random.integers(3, 30)))
    y = 2 * x + 3 if seed % 5 == 0 else y
    x_offset, y_offset = random.choice([0, 2e3, 1.7e9, 1.7e12], 2)
    x, y = x + x_offset, y + (2 * x_offset if seed % 5 == 0 else y_offset)
    result = fit(x, y)
    excess, variance = exact_errors(x, y, result.slope, result.intercept)
    grain = 4 * np.spacing(abs(y).max() + abs(result.slope * x).max())
    assert result.converged
    assert excess <= 1e-9 * variance + grain**2

    printed = re.search(r"slope = (\S+), intercept = (\S+)", str(result)).groups()
    slips = [
        Fraction(text) - Fraction(value)
        for text, value in zip(printed, (result.slope, result.intercept), strict=True)
    ]
    assert max(abs(slips[0] * Fraction(a) + slips[1]) for a in x) <= 1e-3 * variance**0.5 + grain


def test_timestamps_on_both_axes():
    x = 1_700_000_000 + np.arange(3.0)
    result = fit(x, x + 3)
    assert (result.status, result.r_squared) == ("converged", pytest.approx(1, abs=1e-9))
    assert "slope = 1.0000, intercept = 3.0000" in str(result)
    assert fit(np.arange(5.0), 1.7e9 + np.arange(5.0)).r_squared == pytest.approx(1, abs=1e-9)


def test_a_rate_too_timid_for_the_rounding_is_not_converged():
    result = fit(X, 1.7e14 + X, lr=0.001, standardize=True, max_iter=10**5)
    assert (result.status, result.r_squared < 0.9) == ("max_iter", True)


def test_a_tolerance_met_by_a_bad_line_is_a_stall():
    result = fit([1, 2, 3, 4, 5], [0.002, 0.004, 0.006, 0.008, 0.01], lr=0.01, tol=1e-3)
    assert (result.status, result.iterations) == ("stalled", 0)


@pytest.mark.parametrize(("share", "status"), [(0.009, "converged"), (0.011, "stalled")])
def test_a_line_is_bad_from_one_percent(share, status):
    slope, intercept = np.polyfit(X, Y, 1)
    lifted = slope, intercept + np.sqrt(share * Y.var())
    assert fit(X, Y, lr=0.01, tol=1e9, start=lifted).status == status
    tilted = slope, intercept * (1 + share)
    assert fit(X, Y, lr=0.01, tol=1e9, stop="gradient", start=tilted).status == status


def test_a_line_that_is_right_in_every_printed_digit_is_not_called_wrong():
    result = fit(X, Y, lr=0.01, max_iter=4500)
    assert (result.status, result.to_dict()["verdict"]) == ("max_iter", "nearly there")
    assert "not the answer" not in str(result)
    assert "not the answer" in str(fit(X, Y, lr=0.01, max_iter=1500))


@pytest.mark.parametrize("steps", [0, 1, 7000])
def test_steps_makes_exactly_so_many(steps):
    result = fit(X, Y, lr=0.01, steps=steps)
    assert (result.status, result.iterations, result.converged) == ("completed", steps, False)


def test_steps_does_not_hide_divergence():
    result = fit(X, Y, lr=0.03, steps=100)
    assert (result.status, result.iterations) == ("diverged", 100)


@pytest.mark.parametrize("hold", [None, "m", "b"])
@pytest.mark.parametrize("stop", ["mse", "change", "gradient"])
def test_each_rule_fires_at_the_first_step_that_a_literal_loop_is_below_it(stop, hold):
    options = {"lr": 0.003, "hold": hold, "start": (70, 30)}
    path = literal_descent(X, Y, 41, **options)
    rows = np.array([textbook_descent(X, Y, 0, 0, m, b)[0] for m, b in path])
    free_gradients = rows[:, {None: [2, 3], "m": [3], "b": [2]}[hold]]
    bounded = {
        "mse": rows[:, 4],
        "change": abs(np.diff(rows[:, 4], prepend=np.inf)),
        "gradient": np.linalg.norm(free_gradients, axis=1),
    }[stop]
    for nudge, step in [(1 + 1e-7, 20), (1 - 1e-7, 21)]:
        assert fit(X, Y, stop=stop, tol=bounded[20] * nudge, **options).iterations == step


def test_a_cost_that_only_equals_the_tolerance_is_not_below_it():
    assert fit([-1, 1], [2, 2], lr=0.25, tol=1).steps["mse"].tolist() == [4, 1, 0.25]


@pytest.mark.parametrize("options", [{}, {"start": (98, 7)}, {"start": (-900, 0)}])
@pytest.mark.parametrize("method", [{}, {"batch_size": 5}])
def test_a_run_is_stopped_once_its_cost_has_grown_a_billionfold(options, method):
    costs = fit(X, Y, lr=0.03, **options, **method).steps["mse"]
    yardstick = max(costs[0], np.mean(Y**2))
    assert costs[:-1].max() < 1e9 * yardstick < costs[-1]


@pytest.mark.parametrize(("times", "status"), [(9.9, "completed"), (10.1, "diverged")])
def test_with_no_formula_a_run_that_ends_ten_times_higher_has_diverged(times, status):
    # Adam's first step is α long, which takes b from 0 to α, past its best at 2.
    result = fit([-1, 1], [2, 2], optimizer="adam", steps=1, lr=2 + np.sqrt(times * 4))
    assert (result.mse, result.status) == (pytest.approx(4 * times), status)


def test_a_wide_swing_under_the_stable_limit_is_not_divergence():
    result = fit(X, Y, optimizer="momentum", momentum=0.99, lr=0.05, steps=6)
    assert (result.mse > 10 * np.mean(Y**2), result.status) == (True, "completed")


def test_steps_that_cannot_grow_are_given_time_to_come_back():
    result = fit(X, Y, optimizer="adagrad", lr=1e9, max_iter=3000)
    assert (result.steps["mse"].max() > 1e9 * np.mean(Y**2), result.status) == (True, "converged")


@pytest.mark.parametrize("options", [{}, {"cost": "half-mse"}, {"optimizer": "momentum"}])
def test_a_run_ends_at_the_last_step_whose_numbers_are_all_finite(options):
    session = finished(lr=1, steps=10**4, **options)
    with np.errstate(all="ignore"):
        beyond = textbook_descent(X, Y, 0, 0, *session.current.lands)[0]
    assert (session.ending.name, session.run.status.value) == ("OVERFLOW", "diverged")
    assert np.isfinite([*vars(session.current.at).values()]).all()
    assert not np.isfinite(beyond).all()


def test_a_start_whose_cost_overflows_is_refused():
    with pytest.raises(InputError, match="its cost overflows"):
        fit(X, Y, lr=0.01, start=(1e200, 0))


def test_no_step_is_no_divergence():
    assert fit(X, Y, lr=1, steps=0).status == "completed"


def test_exactly_the_limit_swings_for_ever():
    result = fit([-1, 1] * 2, [1, 3] * 2, lr=1, max_iter=9)
    assert (result.status, set(result.steps["mse"])) == ("max_iter", {5})


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_converging_is_the_first_step_with_ten_digits(optimizer):
    steps = fit(X, Y, lr=0.01, optimizer=optimizer).steps
    errors = np.maximum(abs(steps["m"] / (3260 / 33) - 1), abs(steps["b"] / (20 / 3) - 1))
    is_there = errors <= 1e-10
    if optimizer == "momentum":  # it may be passing through, so the step before must be near too
        is_there[1:] &= errors[:-1] <= 1e-9
    assert np.flatnonzero(is_there).tolist() == [len(errors) - 1]


def test_an_intercept_of_zero_is_judged_by_the_spread_of_y():
    y = 3 * X
    intercepts = fit(X, y, lr=0.01).steps["b"]
    assert intercepts[-1] < 1e-10 * y.std() < intercepts[-2]


def test_a_slope_of_zero_is_judged_by_the_spreads_of_both():
    x, y = np.array([-0.3, 0, 0.3]), np.array([5, -1, 5])
    slopes = fit(x, y, lr=0.1, start=(1, 3)).steps["m"]
    assert slopes[-1] < 1e-10 * y.std() / x.std() < slopes[-2]


def test_the_change_rule_may_fire_on_the_only_step_allowed():
    run = finished(lr=1e-9, stop="change", tol=1, max_iter=1).run
    assert (run.last_step, run.ending.name) == (1, "STALLED")
