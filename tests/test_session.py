import numpy as np
import pytest

from tests.helpers import X, Y, noisy_line, path_of, session_of, textbook_descent
from tui_linreg.session.curves import Curve
from tui_linreg.session.editing import Editor
from tui_linreg.session.nudges import next_rate, next_tolerance
from tui_linreg.session.pacing import auto_speed


def test_a_rewound_and_recomputed_run_is_the_same_bit_for_bit():
    session = session_of()
    session.forward()
    original = path_of(session.run)
    session.select(1234)
    session.tune(lr=0.02)
    session.forward(50)
    assert session.run.line(1240) != original[1240]
    session.select(1234)
    session.tune(lr=0.01)
    while not session.ending:
        session.forward(37)
    assert path_of(session.run) == original
    assert session.run.phase_starts == [0]


def test_a_new_rate_applies_from_the_next_step():
    session = session_of()
    session.forward(3)
    session.tune(lr=0.02)
    session.forward(4)
    m, b = textbook_descent(X, Y, 0.01, 3)[-1, :2]
    assert session.run.line(7) == pytest.approx(
        tuple(textbook_descent(X, Y, 0.02, 4, m, b)[-1, :2])
    )


def test_nothing_is_lost_until_a_branch_goes_on():
    session = session_of()
    session.forward(100)
    session.select(10)
    session.tune(lr=0.02)
    session.tune(lr=0.01)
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
    for rate, racer in zip(rates, race.runs, strict=True):
        alone = session_of(lr=rate)
        alone.forward()
        assert (racer.ending, racer.position(racer.last_step)) == (
            alone.ending,
            alone.run.position(alone.step),
        )


def test_a_reduced_history_keeps_a_brief_spike():
    session = session_of(lr=1e-5, max_iter=10**6)
    for steps, rate in [(123_457, 0.1), (20, 0.0127), (3, 1e-5), (100_000, 1e-5)]:
        session.forward(steps)
        session.tune(lr=rate)
    every = session.run.positions(np.arange(session.step + 1)).excess
    curve = Curve.of(session.run, session.step)
    assert every.argmax() == 123_477
    assert curve.excess.max() == every.max()
    assert len(curve.steps) < 1000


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
        looser = next_tolerance(session.phase, up=True)
        if looser == session.recipe.tol:
            break
        session.tune(tol=looser)
    assert len(stops) > 4
    assert stops == sorted(set(stops), reverse=True)
    for _ in range(40):
        session.tune(tol=next_tolerance(session.phase, up=False))
    assert session.recipe.tol is None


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


def test_each_step_remembers_the_rate_that_led_on_from_it():
    session = session_of()
    for rate in (0.02, 0.005):
        session.forward(2)
        session.tune(lr=rate)
    session.forward(1)
    assert [session.run.step(step).rate for step in range(6)] == [
        0.01,
        0.01,
        0.02,
        0.02,
        0.005,
        0.005,
    ]


def test_a_noisy_curve_keeps_its_highest_and_lowest_step_through_a_branch():
    session = session_of(lr=0.01, batch_size=1, max_iter=10**5, start=(98, 7))
    for steps in (3000, 50_000, -40_000, 5000):
        session.forward(steps) if steps > 0 else session.select(session.step + steps)
        session.tune(lr=session.recipe.lr * 1.05)
        session.commit()
        every = session.run.positions(np.arange(session.step - 300)).excess
        curve = Curve.of(session.run, session.step)
        assert (curve.excess.max() >= every.max(), curve.excess.min() <= every.min()) == (
            True,
            True,
        )
        assert len(curve.steps) < 1600


def test_racers_with_different_batches_keep_level_by_epochs():
    race = session_of(batch_size=[1, 5, "full"], lr=0.002, max_iter=200)
    race.forward(30)
    assert [race.step_of(run) for run in race.runs] == [30, 6, 3]
    race.finish()
    assert [run.last_step for run in race.runs] == [200, 200, 200]


def test_descent_chases_an_edit_and_a_rewind_shows_the_old_points():
    session = session_of(standardize=True, lr=0.1)
    editor = Editor(session)
    session.forward(20)
    editor.choose_next(-1)
    editor.move(10, 0)
    editor.add(30, 500)
    session.finish()
    x, y = [*X, 30], [*Y[:-1], 0, 500]
    at = session.current.at
    assert (at.slope, at.intercept) == pytest.approx(tuple(np.polyfit(x, y, 1)), rel=1e-8)
    session.select(19)
    assert session.data.y.tolist() == Y.tolist()
    assert session.current.at.mse == pytest.approx(
        np.mean((Y - np.polyval([session.current.at.slope, session.current.at.intercept], X)) ** 2)
    )
    session.select(10**6)
    editor.undo()
    editor.undo()
    assert (session.data.y.tolist(), session.data.edits) == (Y.tolist(), ())
