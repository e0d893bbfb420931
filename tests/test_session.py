import numpy as np
import pytest

from tests.helpers import X, Y, noisy_line, session_of, textbook_descent
from tui_linreg.curves import Curve
from tui_linreg.dials import next_rate, next_tolerance
from tui_linreg.pacing import auto_speed


def path_of(session):
    return [session.run.parameters(step) for step in range(session.run.last_step + 1)]


def test_a_rewound_and_recomputed_run_is_the_same_bit_for_bit():
    session = session_of()
    session.forward()
    original = path_of(session)
    session.select(1234)
    session.tune(learning_rate=0.02)
    session.forward(50)
    assert session.run.parameters(1240) != original[1240]
    session.select(1234)
    session.tune(learning_rate=0.01)
    while not session.ending:
        session.forward(37)
    assert path_of(session) == original
    assert session.run.rates == [0.01]


def test_a_new_rate_applies_from_the_next_step():
    session = session_of()
    session.forward(3)
    session.tune(learning_rate=0.02)
    session.forward(4)
    m, b = textbook_descent(X, Y, 0.01, 3)[-1, :2]
    assert session.run.parameters(7) == pytest.approx(
        tuple(textbook_descent(X, Y, 0.02, 4, m, b)[-1, :2])
    )


def test_nothing_is_lost_until_a_branch_goes_on():
    session = session_of()
    session.forward(100)
    session.select(10)
    session.tune(learning_rate=0.02)
    session.tune(learning_rate=0.01)
    session.forward(1)
    assert (session.run.last_step, len(session.traces)) == (100, 0)


def test_only_the_last_few_traces_are_kept():
    session = session_of()
    for steps in range(1, 9):
        session.forward(steps)
        session.restart()
    assert [trace.curve.steps[-1] for trace in session.traces] == [6, 7, 8]


def test_racers_take_the_steps_that_they_would_alone():
    rates = [0.026, 0.025, 0.001, 0.01]
    race = session_of(lr=rates)
    while not race.ending:
        race.forward(97)
    for rate, racer in zip(rates, race.racers, strict=True):
        alone = session_of(lr=rate)
        alone.forward()
        assert (racer.ending, racer.state(racer.last_step)) == (
            alone.ending,
            alone.run.state(alone.step),
        )


def test_a_reduced_history_keeps_a_brief_spike():
    session = session_of(lr=1e-5, max_iter=10**6)
    for steps, rate in [(123_457, 0.1), (20, 0.0127), (3, 1e-5), (100_000, 1e-5)]:
        session.forward(steps)
        session.tune(learning_rate=rate)
    every = session.run.states(np.arange(session.step + 1)).excess
    curve = Curve.of(session.run, session.step)
    assert every.argmax() == 123_477
    assert curve.excess.max() == every.max()
    assert len(curve.steps) < 500


@pytest.mark.parametrize(
    ("options", "steps", "verdict", "fix"),
    [
        ({}, 10, "descending", None),
        ({}, 10**4, "at the minimum", None),
        ({"lr": 0.025}, 5, "oscillating", None),
        ({"lr": 0.026}, 0, "diverging", "best rate"),
        ({"lr": 1e-4}, 10, "crawling", "best rate"),
        ({"x": X + 2000, "lr": 1e-7}, 100, "crawling", "standardize"),
        ({"x": X + 2000, "lr": 0.01}, 0, "diverging", "standardize"),
        ({"tol": 2000}, 100, "within tolerance", "tighten"),
    ],
)
def test_verdicts_and_their_fixes(options, steps, verdict, fix):
    session = session_of(**options)
    session.forward(steps)
    assert (session.diagnosis().verdict, session.diagnosis().fix) == (verdict, fix)


def test_rates_move_by_round_values_ten_to_a_decade():
    rates = [0.01]
    for _ in range(10):
        rates.append(next_rate(rates[-1], up=True))
    assert rates == [0.01, 0.012, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1]
    assert [next_rate(rate, up=False) for rate in rates[1:]] == rates[:-1]
    assert next_rate(0.0253165, up=False) == 0.025
    assert next_rate(1.7e308, up=True) == 1.7e308
    assert next_rate(5e-324, up=False) == 5e-324


@pytest.mark.parametrize("stop", ["mse", "change", "gradient"])
@pytest.mark.parametrize(
    "data",
    [(X, Y), (X, 2 * X), (X + 2000, Y * 1e-9), (X, Y * 1e9), (X, Y + 1e8), noisy_line(3)],
)
def test_each_tolerance_press_changes_where_the_run_stops(data, stop):
    session, stops = session_of(*data, stop=stop), []
    while True:
        session.restart()
        session.forward()
        stops.append(session.step)
        looser = next_tolerance(session.run, session.settings, up=True)
        if looser == session.settings.tolerance:
            break
        session.tune(tolerance=looser)
    assert len(stops) > 4
    assert stops == sorted(set(stops), reverse=True)
    for _ in range(40):
        session.tune(tolerance=next_tolerance(session.run, session.settings, up=False))
    assert session.settings.tolerance is None


@pytest.mark.parametrize(
    "options", [{}, {"lr": 0.026}, {"x": X + 2000}, {"lr": 1e-5, "max_iter": 10**5}]
)
def test_auto_speed_starts_slowly_and_fills_15_to_20_simulated_seconds(options):
    session, frames, owed = session_of(**options), 0, 0.0
    while not session.ending:
        frames += 1
        count, owed = divmod(owed + auto_speed(session) / 60, 1)
        session.forward(int(count))
        assert frames > 120 or session.step <= 6
    assert 15 <= frames / 60 <= 20
