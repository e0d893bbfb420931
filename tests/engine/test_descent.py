import shutil
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from tests.helpers import X, Y, literal_descent, noisy_line, session_of, textbook_descent
from tui_linreg import descent, fit
from tui_linreg.engine.curvature import Curvature
from tui_linreg.engine.moments import summarize


@pytest.mark.parametrize("seed", range(4))
def test_every_step_matches_the_textbook(seed):
    x, y = noisy_line(seed)
    steps = fit(x, y, lr=0.005, max_iter=60, start=(2, -1)).steps
    ours = np.column_stack([steps[name] for name in ("m", "b", "grad_m", "grad_b", "mse")])
    np.testing.assert_allclose(
        ours, textbook_descent(x, y, 0.005, 60, 2, -1), rtol=1e-9, atol=1e-11
    )


def test_standardized_steps_are_textbook_steps_on_z():
    steps = fit(X, Y, lr=0.1, standardize=True, max_iter=20).steps
    z = (X - X.mean()) / X.std()
    names = ("m_std", "b_std", "grad_m_std", "grad_b_std", "mse")
    ours = np.column_stack([steps[name] for name in names])
    np.testing.assert_allclose(ours, textbook_descent(z, Y, 0.1, 20), rtol=1e-10)
    np.testing.assert_allclose(steps["m"][-1] * X + steps["b"][-1], ours[-1, 0] * z + ours[-1, 1])


@pytest.mark.parametrize("seed", range(2))
def test_gradient_matches_finite_differences(seed):
    x, y = noisy_line(seed)
    m, b, h = 1.5, -0.5, 1e-5

    def mse(m, b):
        return np.mean((y - m * x - b) ** 2)

    expected = (mse(m + h, b) - mse(m - h, b)) / (2 * h), (mse(m, b + h) - mse(m, b - h)) / (2 * h)
    assert summarize(x, y).gradient(m, b) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_the_moments_equal_the_textbook(seed):
    x, y = noisy_line(seed, count=[2, 3, 30, 70_000][seed % 4])
    line = np.random.default_rng(seed).normal(0, 10.0 ** (seed % 5 - 1), 2).tolist()
    bowl = summarize(x, y)
    assert bowl.cost(*line) == pytest.approx(descent.cost(x, y, *line), rel=1e-11)
    assert bowl.gradient(*line) == pytest.approx(descent.gradient(x, y, *line), rel=1e-9)


def test_the_textbook_runs_alone_and_gives_the_readmes_example(tmp_path):
    copy = shutil.copy(descent.__file__, tmp_path)
    printed = subprocess.check_output([sys.executable, "-I", copy], cwd=tmp_path, text=True)
    assert "iteration 573, MSE=0.000994\nslope = 1.9795, intercept = 0.0739" in printed


def test_the_textbooks_update_is_what_moves_a_run(monkeypatch):
    monkeypatch.setattr(descent.update, "__code__", (lambda value, _, __: value + 1).__code__)
    assert fit(X, Y, lr=0.01, steps=3).slope == 3


@pytest.mark.parametrize("seed", range(60))
def test_defaults_give_nine_digits_at_any_scale_and_offset(seed):
    random = np.random.default_rng(seed)
    x, y = noisy_line(seed, count=int(random.integers(3, 40)))
    x = (x + random.choice([0, 2000, 1.7e9])) * 10.0 ** random.integers(-12, 13)
    y = (y + random.choice([0, 1e3, 1e6])) * 10.0 ** random.integers(-12, 13)
    xs, ys = [*map(Fraction, x)], [*map(Fraction, y)]  # lstsq itself loses digits out here
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    products = sum((a - mean_x) * (b - mean_y) for a, b in zip(xs, ys, strict=True))
    slope = products / sum((a - mean_x) ** 2 for a in xs)
    result = fit(x, y)
    assert result.converged
    expected = [float(slope), float(mean_y - slope * mean_x)]
    np.testing.assert_allclose([result.slope, result.intercept], expected, rtol=5e-10)


@pytest.mark.parametrize("seed", range(10))
def test_curvature_matches_the_hessians_eigenvalues(seed):
    x, y = noisy_line(seed)
    x = x * (0.1 if seed % 2 else 1)
    values, vectors = np.linalg.eigh(2 * np.array([[np.mean(x * x), x.mean()], [x.mean(), 1]]))
    curvature = Curvature.of(summarize(x, y))
    assert (curvature.shallow, curvature.steep) == pytest.approx(tuple(values))
    assert abs(vectors[:, 1] @ curvature.across) == pytest.approx(1)
    across, along = curvature.split(2, -3)
    assert across == pytest.approx(tuple(vectors[:, 1] * (vectors[:, 1] @ (2, -3))))
    assert along == pytest.approx(tuple(vectors[:, 0] * (vectors[:, 0] @ (2, -3))))


@pytest.mark.parametrize("x", [[-1, 1], [-3, 3], [-0.5, 0.5], [-3, 3 + 1e-9], [-0.5, 0.5 + 1e-9]])
def test_where_x_is_centred_the_valley_runs_along_an_axis(x):
    curvature = Curvature.of(summarize(np.array(x * 2, float), np.arange(4.0)))
    across = (1, 0) if x[0] <= -1 else (0, 1)
    assert curvature.across == pytest.approx(across, abs=1e-8)
    assert curvature.condition_number == pytest.approx(max(x[0] ** 2, x[0] ** -2))


def test_a_valley_is_narrow_from_a_condition_number_of_ten():
    assert [Curvature(steep, 2, (1, 0)).is_narrow for steep in (20, 20.1)] == [False, True]
    assert Curvature(1, 0, (1, 0)).condition_number == np.inf


@pytest.mark.parametrize("cost", ["mse", "half-sse"])
@pytest.mark.parametrize("hold", "mb")
def test_with_one_held_the_limit_is_where_the_other_swings_for_ever(hold, cost):
    options = {"hold": hold, "cost": cost, "start": (70, 30)}
    phase = session_of(lr=1, **options).phase
    path = literal_descent(X, Y, 2, lr=phase.stable_limit, **options)
    np.testing.assert_allclose(path[2], path[0])
    np.testing.assert_allclose((path[0] + path[1]) / 2, phase.problem.minimum)
    assert phase.problem.curvature.condition_number == 1


@pytest.mark.parametrize(
    ("hold", "x", "z", "formula"),
    [
        (None, [1, 5], [-1, 1], "z = (x − 3) / 2"),
        (None, [-1, -5], [1, -1], "z = (x + 3) / 2"),
        ("m", [1, 5], [-2, 2], "z = (x − 3) / 1"),
        ("b", [1, 7], [0.2, 1.4], "z = (x − 0) / 5"),
    ],
)
def test_standardizing_leaves_a_held_parameter_its_meaning(hold, x, z, formula):
    session = session_of(x, [3, 4], standardize=True, hold=hold, start=(2, 3), lr=0.1)
    scaling = session.phase.problem.scaling
    assert (scaling.z(np.array(x)).tolist(), scaling.formula) == (pytest.approx(z), formula)
    assert np.polyval(session.current.line, z) == pytest.approx(np.polyval((2, 3), x))


@pytest.mark.parametrize("seed", range(4))
def test_the_sums_survive_an_offset_that_rounds_the_means(seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(0, 9, (2, 7)).astype(float)
    near, far = summarize(x, y), summarize(x + 2.0**51, y + 2.0**51)
    assert (far.variance_x, far.covariance) == pytest.approx((x.var(), np.cov(x, y, ddof=0)[0, 1]))
    assert far.lowest_mse == pytest.approx(near.lowest_mse)
    rounded_means = x.mean() + 2.0**51, y.mean() + 2.0**51
    assert (far.mean_x, far.mean_y, far.best_height) == (*rounded_means, rounded_means[1])


def test_reference_values():
    result = fit(X, Y, lr=0.01)
    steps, summary = result.steps, result.to_dict()
    assert (steps["mse"][0], steps["grad_m"][0], steps["grad_b"][0]) == pytest.approx(
        (385000, -7680, -1100)
    )
    assert (steps["m"][1], steps["b"][1], steps["mse"][1]) == pytest.approx((76.8, 11, 19572.04))
    assert (steps["m"][3], steps["b"][3]) == pytest.approx((96.7819, 13.80742))
    assert (result.slope, result.intercept, result.mse) == pytest.approx(
        (98.787879, 6.666667, 1987.878788)
    )
    figures = [
        summary[key] for key in ("max_stable_lr", "best_lr", "condition_number", "r_squared")
    ]
    assert figures == pytest.approx(
        [0.0254518, 0.0253165, 187.116, np.corrcoef(X, Y)[0, 1] ** 2], rel=3e-6
    )


def test_half_mse_is_the_course_convention():
    result = fit([1, 2], [300, 500], lr=0.01, cost="half-mse")
    assert (round(result.slope, 4), round(result.intercept, 4)) == (199.9929, 100.0116)
    assert (result.steps["cost"][0], result.steps["mse"][0]) == pytest.approx((85000, 170000))
    limit = fit([1, 2], [300, 500], lr=0.01).to_dict()["max_stable_lr"]
    assert result.to_dict()["max_stable_lr"] == 2 * limit


def test_rmse_and_r_squared_are_those_of_the_residuals():
    result = fit(X, Y, lr=0.01, steps=2)
    errors = Y - result.slope * X - result.intercept
    assert result.to_dict()["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result.r_squared == pytest.approx(1 - errors @ errors / ((Y - Y.mean()) ** 2).sum())


def test_a_held_slope_on_a_summed_cost():
    x, y = [0.5, 2.3, 2.9], [1.4, 1.9, 3.2]
    options = {"cost": "sse", "hold": "m", "start": (0.64, 0), "lr": 0.1}
    assert fit(x, y, steps=2, **options).steps["b"] == pytest.approx([0, 0.5704, 0.79856])
    summary = fit(x, y, **options).to_dict()
    assert (summary["status"], summary["slope"]) == ("converged", 0.64)
    assert summary["intercept"] == pytest.approx(np.mean(y) - 0.64 * np.mean(x))
    assert summary["max_stable_lr"] == pytest.approx(2 / 6)


@pytest.mark.parametrize("standardize", [False, True, None])
@pytest.mark.parametrize("hold", "mb")
def test_a_held_parameter_stays_and_the_other_reaches_its_best(hold, standardize):
    result = fit(X, Y, hold=hold, start=(70, 30), standardize=standardize)
    best = (70, (Y - 70 * X).mean()) if hold == "m" else (X @ (Y - 30) / (X @ X), 30)
    assert result.converged
    assert (result.slope, result.intercept) == pytest.approx(best, rel=1e-9)
    assert set(result.steps[hold]) == {70 if hold == "m" else 30}


@pytest.mark.parametrize("cost", ["sse", "half-sse"])
def test_a_summed_cost_gets_a_rate_that_works_for_many_points(cost):
    x, y = noisy_line(2, count=5000)
    result = fit(x, y, cost=cost)
    assert result.converged
    assert result.slope == pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-9)
    assert result.steps["cost"][0] == pytest.approx(y @ y / (2 if "half" in cost else 1))
