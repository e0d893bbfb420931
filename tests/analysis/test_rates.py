"""The recommended α, the choices that are made when none is given, and the figures."""

import numpy as np
import pytest

from tests.helpers import X, Y, finished, noisy_line, session_of
from tui_linreg import fit
from tui_linreg.analysis.defaults import choose, standardized
from tui_linreg.analysis.figures import figures
from tui_linreg.analysis.rates import rates_worth_trying, recommended_in, recommended_rate, sweep_of
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.progress import finish

SHALLOW, STEEP = np.linalg.eigvalsh([[77, 11], [11, 2]])


def test_plain_descent_gets_the_fastest_rate_that_keeps_clear_of_the_limit():
    assert finish(recommended_rate(session_of(lr=1).phase)) == round(0.9 * 2 / STEEP, 4)
    assert finish(recommended_rate(session_of([-1.5, 1.5], [1, 2], lr=1).phase)) == 0.308  # 2/6.5


def test_that_rate_looks_like_good_advice():
    ours, usual = fit(X, Y, lr=0.0229), fit(X, Y, lr=0.01)
    assert (ours.steps["mse"][30:1000] < usual.steps["mse"][30:1000]).all()
    assert ours.iterations <= 1.15 * fit(X, Y, lr=2 / (SHALLOW + STEEP)).iterations


def test_another_method_gets_the_rate_that_arrives_first():
    phase = session_of(optimizer="momentum", momentum=0.5, lr=1, max_iter=1500).phase
    runs = {rate: finished(optimizer="momentum", momentum=0.5, lr=rate, max_iter=1500).run
            for rate in rates_worth_trying(phase)[50:]}  # fmt: skip
    arrivals = {rate: run.last_step for rate, run in runs.items() if run.status.is_success}
    assert len(arrivals) > 3
    assert finish(recommended_rate(phase)) == min(arrivals, key=arrivals.get)


def test_a_sweep_for_that_rate_ends_as_soon_as_one_arrives():
    phase = session_of(optimizer="momentum", lr=1).phase  # at its best it takes 415 steps
    for work in (recommended_rate(phase), choose(phase.data, [phase.recipe], standardize=False)):
        assert max(work) < 0.05  # of the 10,000 that are allowed


def test_if_none_arrives_it_gets_the_one_that_ends_lowest():
    options = {"optimizer": "nesterov", "steps": 20}
    sweep = finish(sweep_of(session_of(lr=1, **options).phase).run())
    # Of the last steps, so that a swing through the minimum does not count.
    ends = [fit(X, Y, lr=rate, **options).steps["mse"][-2:].max() for rate in sweep.rates]
    assert recommended_in(sweep) == np.argmin(ends)


@pytest.mark.parametrize(
    ("options", "lowest", "highest"),
    [
        ({}, 1e-4, 0.178),  # four times the limit, up to the next quarter of a decade
        ({"optimizer": "momentum"}, 1e-5, 0.316),
        ({"optimizer": "nesterov"}, 1e-5, 0.1),
        ({"batch_size": 2}, 1e-8, 0.178),
        ({"batch_size": 2, "cost": "sse"}, 1e-9, 0.0562),
        ({"optimizer": "adam"}, 1e-4, 3160),  # thirty times the way to go
        ({"optimizer": "adam", "start": (98, 5)}, 1e-6, 56.2),
        ({"optimizer": "adam", "start": (100, 7)}, 1e-6, 56.2),
        ({"optimizer": "adam", "x": [-1, 1] * 2, "y": [-2, 4] * 2, "start": (3, 1)}, 1e-5, 100),
        ({"x": X * 1e150}, 1e-293, 1e-290),
    ],
)
def test_the_rates_that_are_swept(options, lowest, highest):
    phase = session_of(lr=1, **options).phase
    rates = rates_worth_trying(phase)
    assert (rates[-1], lowest in rates[:2]) == (highest, True)
    assert (len(rates), (np.diff(rates) > 0).all()) == (81 if phase.is_plain else 80, True)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_with_no_rate_every_method_gets_near(optimizer):
    number = list(OPTIMIZERS).index(optimizer)
    x, y = noisy_line(number, count=60)
    x, y = [(x, y), (x * 1e4 + 1e5, y), (x + 2000, y * 1e5), (x / 1e3, y / 1e4)][number % 4]
    schedule = ["constant", "cosine"][number % 2]
    result = fit(
        x,
        y,
        optimizer=optimizer,
        batch_size=[8, 1, None][number % 3],
        schedule=schedule,
        max_iter=1200,
    )
    assert result.r_squared > np.corrcoef(x, y)[0, 1] ** 2 - 0.01
    assert result.to_dict()["why_lr"] == "it is the recommended α for this method"


DIVERGES = "α = 0.01 would diverge (it is stable below 2.49e-7)"
NO_RATE = "on raw x, no α would get near the minimum in time"


@pytest.mark.parametrize(
    ("options", "rate", "why_standardized", "why_rate"),
    [
        ({}, 0.01, "", ""),
        ({"steps": 5}, 0.01, "", ""),
        ({"max_iter": 5786}, 0.01, "", ""),  # 5,496 steps are 95% of that
        ({"max_iter": 5785}, 0.01, "on raw x, α = 0.01 would not finish safely in 5,785 steps", ""),
        ({"x": X + 2000}, 0.01, f"on raw x, {DIVERGES}", ""),
        ({"x": X + 2000, "standardize": False}, 0.01, "", ""),
        ({"x": X + 2000, "lr": 0.01}, 0.01, "", ""),
        ({"standardize": True}, 0.01, "", ""),
        ({"y": 1.7e9 + X}, 0.25, "on raw x, α = 0.01 would lose digits to rounding",
         "rounding would swallow the last steps at 0.01"),
        ({"y": 1.7e9 + X, "standardize": False}, 0.01, "", ""),
        ({"y": 1.7e9 + X, "standardize": True, "cost": "half-mse"}, 0.5, "",
         "rounding would swallow the last steps at 0.01"),
        ({"x": range(50), "y": range(50), "cost": "sse", "standardize": True}, 0.01, "", ""),
        ({"x": range(60), "y": range(60), "cost": "sse", "standardize": True}, 0.0002, "",
         "a cost summed over 60 points is too steep for 0.01"),
    ],
)  # fmt: skip
def test_what_is_chosen_for_plain_descent_and_why(options, rate, why_standardized, why_rate):
    session = session_of(**options)
    assert (session.recipe.lr, *session.reasons) == (rate, why_standardized, why_rate)
    assert session.recipe.standardize == bool(why_standardized or options.get("standardize"))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"optimizer": "adam", "steps": 200}, ""),
        (
            {"optimizer": "adam", "steps": 9, "x": X + 2000},
            f"on raw x, plain descent at {DIVERGES}",
        ),
        ({"optimizer": "adam", "steps": 200, "x": X + 2000, "hold": "m"}, ""),
        ({"optimizer": "nesterov", "max_iter": 30, "tol": 2500}, ""),
        ({"optimizer": "gd,adam", "steps": 9}, NO_RATE),
        ({"optimizer": "adam", "steps": 9, "standardize": False}, ""),
    ],
)
def test_other_methods_are_standardized_if_plain_descent_would_be_or_if_no_rate_will_do(
    options, why
):
    session = session_of(**options)
    assert session.reasons.standardized == why
    for run in session.runs:
        assert run.recipe.standardize == bool(why)
        assert run.recipe.lr == finish(recommended_rate(run.phase))


@pytest.mark.parametrize(
    ("options", "rate"),
    [
        ({"lr": 0.02}, 0.02),
        ({"lr": 1e-6}, 0.1),
        ({"lr": 2, "cost": "half-mse"}, 0.1),
        ({"lr": 2, "cost": "sse", "x": range(30), "y": range(30)}, 0.003),
        ({"lr": 2, "y": 1.7e9 + X}, 0.25),
        ({"lr": 2, "y": 1.7e9 + X, "cost": "sse"}, 0.025),
        ({"lr": 2, "x": X[:7], "y": 1.7e9 + X[:7], "cost": "sse"}, 0.036),
    ],
)
def test_standardizing_keeps_a_rate_that_will_finish_there(options, rate):
    recipe = finish(standardized(session_of(**options).phase))
    assert (recipe.lr, recipe.standardize) == (rate, True)


def figures_of(session):
    return dict(figures(session.phase, session.current.at, session.diagnosis(), session.names))


def test_the_figures_after_one_step():
    session = session_of(lr=0.01)
    session.forward(1)
    mse = np.mean((Y - 76.8 * X - 11) ** 2)
    assert figures_of(session) == {
        "Largest stable α": f"{2 / STEEP:.6g}",
        "Recommended α": "0.0229",
        "Condition number": f"{STEEP / SHALLOW:.6g}",
        "Steps still needed": "5,495",
        "R²": f"{1 - mse / Y.var():.6g}",
        "RMSE": f"{mse**0.5:.6g}",
        "Exact line": "y = 98.7879x + 6.6667",
        "Distance from it": "m 22, b 4.33",
    }


@pytest.mark.parametrize(
    ("options", "label", "value"),
    [
        ({"hold": "m", "start": (90, 0)}, "Best, m held", "y = 90.0000x + 55.0000"),
        ({"hold": "b", "notation": "theta"}, "Best, θ₀ held", "y = 99.7403x + 0.0000"),
        ({"start": (100, 0)}, "Distance from it", "m 1.21, b 6.67"),
        ({"y": X * 0}, "R²", "undefined"),
        ({"y": X * 0}, "Steps still needed", "0"),
        ({"lr": 1}, "Steps still needed", "never arrives"),
        ({"lr": 1e-20}, "Steps still needed", "over 1e15"),
        ({"optimizer": "momentum"}, "Recommended α", None),
        ({"optimizer": "adam"}, "Largest stable α", None),
        ({"optimizer": "adam", "steps": 9}, "Steps still needed", None),
    ],
)
def test_a_figure(options, label, value):
    session = session_of(**{"lr": 0.01} | options)
    session.look_ahead()
    assert figures_of(session).get(label) == value
