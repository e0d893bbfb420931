"""What is foretold, by formula or by running ahead, is what the run then does."""

import numpy as np
import pytest

from tests.helpers import X, Y, finished, noisy_line, session_of, textbook_descent
from tui_linreg.analysis import trial
from tui_linreg.analysis.advice import plain_outcome
from tui_linreg.analysis.forecast import excess_after, forecast, lines_after
from tui_linreg.analysis.rates import sweep_of
from tui_linreg.analysis.trial import Trial, affordable_steps
from tui_linreg.engine.walk import Memory
from tui_linreg.progress import finish
from tui_linreg.session.foresight import Thought

RULES = [{}, {"tol": 1.3}, {"tol": 1e-7, "stop": "change"}, {"tol": 1e-3, "stop": "gradient"}]


@pytest.mark.parametrize("seed", range(40))
def test_the_forecast_is_within_a_step_or_a_thousandth_of_the_steps_taken(seed):
    x, y = noisy_line(seed)
    options = {"standardize": seed % 5 == 0, "max_iter": 10**6, **RULES[seed % 4]}
    options |= {
        "cost": ["mse", "half-mse", "sse"][seed % 3],
        "hold": {1: "m", 2: "b"}.get(seed % 7),
    }
    limit = session_of(x, y, lr=1, **options).phase.stable_limit
    share = np.random.default_rng(seed).choice([0.1, 0.3, 0.5, 0.9, 0.99, 1.01])
    run = finished(x, y, lr=limit * share, **options).run
    predicted = forecast(run.phase)
    assert predicted.steps == pytest.approx(run.last_step, abs=1, rel=1e-3)
    assert predicted.ending == run.ending


@pytest.mark.parametrize("rate", [1e-20, 0.01, 0.125, 0.2, 0.25, 0.3])
def test_the_closed_form_gives_the_textbooks_lines(rate):
    x, y = np.array([-2.0, 2.0]), np.array([1.0, 9.0])  # λ is 8 and 2, so 0.125 lands at once
    phase = session_of(x, y, lr=rate).phase
    rows = textbook_descent(x, y, rate, 7, 3, -1)
    lines = lines_after(np.arange(8.0), phase.problem, rate, (3, -1))
    np.testing.assert_allclose(np.transpose(lines), rows[:, :2], atol=1e-12)
    assert excess_after(7, phase, (3, -1)) == pytest.approx(rows[7, 4])


def test_far_off_forecasts():
    steps = forecast(session_of(lr=1e-12).phase).steps
    assert steps == pytest.approx(1e6 * forecast(session_of(lr=1e-6).phase).steps, rel=1e-5)
    assert forecast(session_of(lr=1e-14).phase).steps == np.inf
    assert excess_after(10**6, session_of(lr=1).phase, (0, 0)) == np.inf


def test_a_forecast_counts_down_but_never_to_nothing():
    expected = forecast(session_of(lr=0.01).phase)
    assert [expected.after(taken).steps for taken in (0, 96, 6000)] == [5496, 5400, 1]
    assert [expected.converges_within(steps) for steps in (5495, 5496)] == [False, True]
    assert not forecast(session_of(lr=1).phase).converges_within(10**6)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_iter": 300},
        {"steps": 9000},
        {"steps": 70},
        {"tol": 2000},
        {"lr": 0.03, "steps": 9},
    ],
)
def test_the_outcome_by_formula_after_a_change_is_the_real_one(options):
    session = session_of(lr=0.001)
    session.forward(4)
    session.tune(**{"lr": 0.01} | options)
    expected = plain_outcome(session.phase, session.current.line)
    session.finish()
    assert expected[:2] == (session.ending, session.step)
    assert expected.excess == pytest.approx(session.current.at.excess, rel=1e-9, abs=1e-17)
    assert not expected.is_measured


@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": "nesterov"},
        {"batch_size": 1, "max_iter": 2500},
        {"batch_size": 1, "lr": 0.05},
        {"schedule": session_of(schedule="cosine").recipe.schedule, "steps": 1100},
    ],
)
def test_running_ahead_from_a_change_finds_what_the_run_will_do(options):
    session = session_of(optimizer="nesterov", lr=0.001)
    session.forward(30)
    session.tune(**{"lr": 0.005} | options)
    assert session.outlook is None
    while session.foresight.run_ahead(session.run, session.phase) is Thought.BUSY:
        pass
    session.forward(2)
    outlook = session.outlook
    session.finish()
    if left_off := outlook.unfinished:
        assert left_off[:2] == (session.step, session.current.at.excess)
        last_quarter = session.run.positions(np.arange(session.step * 3 // 4, session.step)).excess
        assert 0.25 < np.mean(last_quarter < left_off.usual_excess) < 0.75
    else:
        assert (outlook.ending, outlook.steps) == (session.ending, session.step - 32)


@pytest.mark.parametrize(
    "options",
    [{}, {"optimizer": "adam"}, {"batch_size": 2}, {"tol": 2000}, {"steps": 1}, {"steps": 150}],
)
def test_the_sweep_says_what_each_rate_would_do(options):
    options = options if "steps" in options else {"max_iter": 2600 - 2000 * bool(options)} | options
    sweep = finish(sweep_of(session_of(lr=1, **options).phase).run())
    for n in range(0, len(sweep.rates), 5):
        session = finished(lr=sweep.rates[n], **options)
        status = session.run.status.value
        assert (sweep.arrived[n], sweep.diverged[n]) == (
            status == "converged",
            status == "diverged",
        )
        assert session.ending == sweep.endings[n]
        if session.ending.name == "OVERFLOW":  # a run does not keep that step
            continue
        assert session.step == sweep.steps[n]
        assert sweep.excess[n] == session.current.at.excess
        if session.phase.is_plain or session.step < sweep.last:
            assert sweep.level[n] == sweep.excess[n]
        else:  # a lucky last step must not flatter it
            lately = session.run.positions(np.arange(session.step * 96 // 100, session.step + 1))
            assert sweep.excess[n] <= sweep.level[n] <= lately.excess.max()
            assert sweep.level[n] in lately.excess
    if "batch_size" in options:
        assert (sweep.level > 2 * sweep.excess).any()


def test_a_trial_reports_its_progress_and_stops_at_what_it_can_afford(monkeypatch):
    many = np.arange(5000)
    sizes = [affordable_steps(session_of(many, many, lr=1, batch_size=n).phase) for n in (1, 4000)]
    assert sizes == [100_000, 7500]
    monkeypatch.setattr(trial, "MOST_STEPS", 2048)
    ahead = Trial.from_the_start(session_of(X, Y, lr=1e-4, optimizer="adam").phase)
    assert list(ahead.run()) == [0.5, 1]
    assert (ahead.outcome.ending.name, ahead.forecast.unfinished.step) == ("NONE", 2048)


def test_at_the_rate_that_lands_at_once_the_start_is_still_the_start():
    problem = session_of([-1, 1] * 2, [1, 5] * 2, lr=0.5).phase.problem
    m, b = lines_after(np.array([0.0, 1.0]), problem, 0.5, (7, 9))
    assert (m.tolist(), b.tolist()) == ([7, 2], [9, 3])


def test_a_trial_of_one_step_is_all_done_after_it():
    assert list(Trial.from_the_start(session_of(lr=0.01, steps=1).phase).run()) == [1]


def test_a_falling_runs_level_is_its_cost_a_thirtieth_of_the_way_from_the_end():
    options = {"lr": 1e-4, "schedule": "inverse:0.001", "steps": 1000}
    level = finish(Trial.from_the_start(session_of(**options).phase).run()).level
    assert level == pytest.approx([finished(**options).run.position(970).excess])


def test_only_plain_descent_has_a_forecast_once_it_has_stalled():
    options = {"lr": 1e-9, "stop": "change", "tol": 1}
    plain = finished(**options).diagnosis()
    rolling = finished(**options, optimizer="momentum").diagnosis()
    assert (plain.headline, plain.remaining.converges) == ("Stalled:", True)
    assert (rolling.headline, rolling.remaining) == ("Stalled:", None)


def test_a_trials_progress_counts_from_where_its_phase_begins():
    opening = session_of(lr=0.001, steps=2148).phase
    later = opening.then(100, opening.recipe.but(lr=0.002))
    assert list(Trial(later, np.array([0.002]), (0.0, 0.0), Memory()).run()) == [0.5, 1]
