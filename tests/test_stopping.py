import json

import numpy as np
import pytest

from tests.helpers import X, Y, noisy_line, session_of
from tui_linreg import fit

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


def test_standardizing_is_automatic_only_without_a_rate():
    years = X + 2000
    assert not fit(X, Y).to_dict()["standardized"]
    assert "would diverge" in fit(years, Y).to_dict()["why_standardized"]
    assert "not finish" in fit(X * 1e-9, Y).to_dict()["why_standardized"]
    assert fit(years, Y, lr=0.01).status == "diverged"
    assert fit(years, Y, standardize=False).status == "diverged"
    assert fit(years, Y, lr=0.01, standardize=True).converged


@pytest.mark.parametrize("seed", range(60))
def test_the_forecast_is_within_five_percent_of_the_steps_taken(seed):
    random = np.random.default_rng(seed)
    x, y = noisy_line(seed)
    options = {
        "standardize": seed % 5 == 0,
        "cost": ["mse", "half-mse"][seed % 2],
        "max_iter": 10**6,
        **[{}, {"tol": 1.3}, {"tol": 1e-7, "stop": "change"}, {"tol": 1e-3, "stop": "gradient"}][
            seed % 4
        ],
    }
    limit = session_of(x, y, **options).run.problem.curvature.max_stable_rate
    run = session_of(
        x, y, lr=limit * random.choice([0.02, 0.3, 0.5, 0.9, 0.999, 1.01]), **options
    ).run
    predicted = run.forecast(0, run.settings)
    run.advance()
    assert predicted.steps == pytest.approx(max(1, run.last_step), rel=0.05)
    assert predicted.ending.status == run.ending.status


def test_a_slope_that_is_slight_beside_a_large_y_keeps_its_digits():
    result = fit(X, 1.7e9 + X)
    assert result.slope == pytest.approx(1, rel=5e-10)
    assert fit(X / 2, 2400 * X + 0.3).intercept == pytest.approx(0.3, rel=1e-9)
    assert "rounding" in result.to_dict()["why_standardized"]


def test_a_slope_that_never_moved_is_not_at_the_minimum():
    assert fit(X * 1e-9, 1e9 + X / 5, lr=0.01).status == "max_iter"
