"""Each verdict, word for word, with every claim in it checked against the run's own numbers."""

import os
import re

import numpy as np
import pytest

from tests.analysis.sentences import Facts
from tests.helpers import X, Y, finished, literal_descent, random_command, run_command, session_of
from tui_linreg import fit
from tui_linreg.analysis.diagnosis import Behaviour, diagnose, matches_in_print
from tui_linreg.engine import walk
from tui_linreg.engine.moments import gradient
from tui_linreg.engine.recording import Recording
from tui_linreg.session.foresight import Thought

ROUNDS = int(os.environ.get("DIAGNOSIS_ROUNDS", 100))
END = 10**7
ADVISED, LEFT_ALONE = True, False
EXACT = "98.78787878787878,6.666666666667"
HUGE_Y = "--xvals 1,2,3 --yvals 170000000000001,170000000000002,170000000000003"
# Arguments, a step, whether it needs advice, and the diagnosis. Facts checks each #, a number.
SENTENCES = [
    ("--lr 0.01", 0, LEFT_ALONE,
     "Descending: each step lowers the cost. It needs about 5,496 more steps."),
    ("--lr 0.01 --steps 70", 10, LEFT_ALONE,
     "Descending: each step lowers the cost. It needs about 5,486 more steps."),
    ("--lr 0.01 --tol 20000", 0, LEFT_ALONE,
     "Descending: each step lowers the cost. The stopping rule will fire too early, after 1 more"
     " step."),
    ("--lr 0.4 --standardize --max-iter 20", 1, LEFT_ALONE,
     "Descending: each step lowers the cost. It needs about 14 more steps."),
    ("--lr 0.7 --standardize --max-iter 3", 1, ADVISED,
     "Oscillating: each step jumps across the valley (α is stable below 1). It needs about # more"
     " steps, past the limit."),
    ("--lr 0.025", 5, LEFT_ALONE,
     "Oscillating: each step jumps across the valley (α is stable below 0.0254518). It needs about"
     " 2,187 more steps."),
    ("--lr 0.025", 500, LEFT_ALONE,
     "Descending: each step lowers the cost. It needs about 1,692 more steps."),
    ("--lr 0.02 --hold b", 2, LEFT_ALONE,
     "Oscillating: each step jumps across the valley (α is stable below 0.025974). It needs about"
     " 36 more steps."),
    ("--lr 0.01 --hold b", 2, LEFT_ALONE,
     "Descending: each step lowers the cost. It needs about 14 more steps."),
    ("--lr 0.0001", 5, ADVISED,
     "Crawling: α is only 0.0001. It needs about 524,782 more steps, past the limit."),
    ("--lr 0.0001 --steps 9", 5, LEFT_ALONE,
     "Crawling: α is only 0.0001. It needs about 524,782 more steps."),
    ("--lr 0.02 --max-iter 100", 50, ADVISED,
     "Crawling: the valley is long and narrow. It needs about 2,692 more steps, past the limit."),
    ("--lr 0.01 --max-iter 5000", 4000, ADVISED,
     "Crawling: α is only 0.01. It needs about 1,496 more steps, past the limit."),
    ("--lr 1e-300", 0, ADVISED, "Crawling: α is only 1e-300. At this rate it will never arrive."),
    (f"--lr 0.001 --standardize --max-iter 30000 {HUGE_Y}", END, ADVISED,
     "Crawling: steps this small are lost in rounding; MSE is # above its lowest (R² is # short)."),
    ("--xvals=-1,0,1,2,3 --yvals 2,2,5,6,10 --lr 0.05 --batch-size 1 --schedule cosine"
     " --max-iter 400", END, LEFT_ALONE,
     "Settling: α has shrunk, and the jitter with it; MSE is # above its lowest (R² is # short)."),
    ("--lr 0.01 --max-iter 4500", END, ADVISED,
     "Nearly there: it matches the exact line in every digit shown; MSE is # above its lowest"
     " (R² is # short)."),
    ("--lr 0.01 --steps 4500", END, LEFT_ALONE,
     "Nearly there: it matches the exact line in every digit shown; MSE is # above its lowest"
     " (R² is # short)."),
    ("--lr 0.01", END, LEFT_ALONE,
     "At the minimum: m and b match the least-squares line. MSE cannot go below 1987.88."),
    ("--lr 0.01 --steps 7000", 6500, LEFT_ALONE,
     "At the minimum: m and b match the least-squares line. MSE cannot go below 1987.88."),
    ("--lr 0.01 --optimizer momentum --steps 900 --cost half-mse", END, LEFT_ALONE,
     "At the minimum: m and b match the least-squares line. J cannot go below 993.939."),
    ("--lr 0.01 --tol 1e-3", END, LEFT_ALONE,
     "At the minimum: m and b match the least-squares line. MSE cannot go below 1987.88, so the"
     " tolerance 0.001 is out of reach."),
    ("--lr 0.01 --tol 1e-30 --stop gradient", END, LEFT_ALONE,
     "At the minimum: m and b match the least-squares line. MSE cannot go below 1987.88."),
    ("--lr 0.01 --hold m --start 90,0", END, LEFT_ALONE,
     "At the minimum: b is the best there is with m held. MSE cannot go below 2625."),
    ("--lr 0.01 --hold b --notation theta", END, LEFT_ALONE,
     "At the minimum: θ₁ is the best there is with θ₀ held. MSE cannot go below 1997.4."),
    ("--lr 0.01 --tol 1987.879", END, LEFT_ALONE,
     "Within tolerance: MSE fell below the tolerance 1987.879."),
    ("--lr 0.01 --tol 2000", END, ADVISED,
     "Within tolerance: MSE fell below the tolerance 2000. That is a loose test here: m is 97.71"
     " and should be 98.79."),
    ("--lr 0.01 --tol 20000", END, ADVISED,
     "Stalled: MSE fell below the tolerance 20000, but m is 76.8 and should be 98.79."),
    ("--lr 0.01 --tol 0.1 --stop change", END, ADVISED,
     "Stalled: the change in MSE fell below the tolerance 0.1, but m is 97.76 and should be"
     " 98.79."),
    ("--lr 0.01 --tol 1 --stop gradient", END, ADVISED,
     "Stalled: the gradient's length fell below the tolerance 1, but b is 9.023 and should be"
     " 6.667."),
    ("--lr 0.03", 0, ADVISED,
     "Diverging: α = 0.03 is above the largest stable α, 0.0254518, so each overshoot grows."),
    ("--lr 1e300", END, ADVISED,
     "Diverging: α = 1e300 is above the largest stable α, 0.0254518, so the next step overflows."),
    ("--lr 0.05 --optimizer momentum", 0, ADVISED,
     "Diverging: α = 0.05 is above the largest stable α for momentum, 0.0483583, so each overshoot"
     " grows."),
    ("--lr 0.05 --batch-size 1", 0, ADVISED,
     "Diverging: α = 0.05 is too large for batches of 1: run ahead, the cost blows up."),
    ("--lr 0.03 --schedule cosine --steps 3000", END, ADVISED,
     "Diverging: α = 0.03 is too large for plain descent: the cost blew up."),
    ("--lr 0.1 --batch-size 4 --steps 1", END, ADVISED,
     "Worse: MSE has risen from 385000 at the start to 3.15156e6. Here MSE is 3.15e6 above its"
     " lowest (R² is 38 short)."),
    ("--lr 0.01 --optimizer momentum", 0, LEFT_ALONE,
     "Starting: no step yet to judge by. It needs about 428 more steps."),
    ("--lr 0.01 --optimizer momentum", 3, LEFT_ALONE,
     "Worse: MSE has risen from 19572 at step 1 to 333002. It needs about 425 more steps."),
    ("--lr 0.01 --optimizer momentum", 30, LEFT_ALONE,
     "Oscillating: the cost swings up and down. It needs about 398 more steps."),
    ("--lr 0.025 --schedule inverse:1e-6", 20, LEFT_ALONE,
     "Oscillating: it jumps from side to side of the valley. It needs about 2,174 more steps."),
    ("--lr 5 --optimizer adam --steps 30", END, LEFT_ALONE,
     "Oscillating: the cost swings up and down. Here MSE is # above its lowest (R² is # short)."),
    ("--lr 0.5 --optimizer rmsprop --max-iter 3000", END, ADVISED,
     "Hovering: its steps stay about α long, so it jitters around the minimum; over the last #"
     " steps, MSE is # above its lowest (R² is # short) on average."),
    ("--lr 0.005 --batch-size 1 --max-iter 3000", END, ADVISED,
     "Hovering: each batch pulls its own way, so it jitters around the minimum; over the last #"
     " steps, MSE is # above its lowest (R² is # short) on average."),
    ("--lr 0.0001 --batch-size 1 --steps 3000", END, ADVISED,
     "Hovering: each batch pulls its own way, so it jitters near the minimum; over the last #"
     " steps, MSE is # above its lowest (R² is # short) on average."),
    ("--lr 0.005 --batch-size 1 --max-iter 3000", 10, LEFT_ALONE,
     "Descending: the cost falls. Run ahead to step 3,000, MSE is # above its lowest (R² is #"
     " short)."),
    ("--lr 0.005 --batch-size 1 --max-iter 3000", 17, LEFT_ALONE,
     "Descending: the cost falls on the whole. Run ahead to step 3,000, MSE is # above its lowest"
     " (R² is # short)."),
    ("--lr 1e-6 --batch-size 1 --max-iter 900", 10, ADVISED,
     "Crawling: it gains too slowly for the step limit. Run ahead to step 900, MSE is # above its"
     " lowest (R² is # short)."),
    ("--lr 0.5 --optimizer adagrad --max-iter 900", END, ADVISED,
     "Crawling: it gains too slowly for the step limit. Here MSE is # above its lowest (R² is #"
     " short)."),
    ("--lr 0.001 --optimizer nesterov --stop change --tol 1", 3, ADVISED,
     "Crawling: it gains too slowly for the stopping rule. The stopping rule will fire too early,"
     " after 41 more steps."),
    ("--lr 0.02 --schedule step:5,0.5 --max-iter 50", 30, ADVISED,
     "Crawling: the schedule has shrunk α to 0.000625. Run ahead to step 50, MSE is 9.84 above its"
     " lowest (R² is 0.00012 short)."),
    ("--lr 0.001 --schedule inverse:0.1 --max-iter 50", 12, ADVISED,
     "Crawling: the schedule has shrunk α to 0.000476. Run ahead to step 50, MSE is # above its"
     " lowest (R² is # short)."),
    ("--lr 0.001 --schedule inverse:0.1 --max-iter 50", 10, ADVISED,
     "Crawling: it gains too slowly for the step limit. Run ahead to step 50, MSE is # above its"
     " lowest (R² is # short)."),
    ("--lr 0.02 --schedule step:5,0.5 --max-iter 1000", 900, ADVISED,
     "Crawling: the schedule has shrunk α to #. Run ahead to step 1,000, MSE is 9.84 above its"
     " lowest (R² is 0.00012 short)."),
    ("--lr 0.02 --batch-size 1", END, ADVISED,
     "Oscillating: each batch pulls its own way, so the cost swings up and down; over the last 200"
     " steps, MSE is # above its lowest (R² is # short) on average."),
    (f"--lr 0.001 --batch-size 3 --max-iter 50 --start {EXACT}", 9, LEFT_ALONE,
     "Crawling: the cost is no lower than at the start. Run ahead to step 50, MSE is # above its"
     " lowest (R² is # short)."),
]  # fmt: skip


def diagnosis_at(session, step):
    """As the app gives it, once it has run ahead."""
    while session.foresight.run_ahead(session.run, session.phase) is Thought.BUSY:
        pass
    session.select(step)
    return session.diagnosis()


@pytest.mark.parametrize(("line", "step", "needs_advice", "sentence"), SENTENCES)
def test_what_is_said(line, step, needs_advice, sentence):
    session = run_command(line)
    diagnosis = diagnosis_at(session, step)
    pattern = re.escape(sentence).replace(r"\#", r"[\d,.e-]+")
    assert re.fullmatch(pattern, f"{diagnosis.headline} {diagnosis.explanation}")
    assert diagnosis.needs_advice is needs_advice
    Facts(session.run).check(diagnosis, session.step)


def test_every_verdict_is_in_that_list():
    listed = {sentence.partition(":")[0].lower() for *_, sentence in SENTENCES}
    assert listed == {verdict.value for verdict in Behaviour}


def test_whatever_is_said_of_a_random_run_or_of_its_recording_is_true():
    claims = set()
    for seed in range(ROUNDS):
        ours = run_command(random_command(seed))
        last = ours.step
        at = ours.run.positions(np.arange(last + 1))
        theirs = finished(ours.data.x, ours.data.y, recording=Recording.of(at.slope, at.intercept))
        for session in (ours, theirs):
            with np.errstate(all="ignore"):
                facts = Facts(session.run)
            for step in {0, 2, 7, 25, last // 3, last}:
                claims |= facts.check(diagnosis_at(session, step), session.step)
    assert len(claims) > 20


FALL = np.linspace(0, 90, 40)


@pytest.mark.parametrize(
    ("then", "opening"),
    [
        (FALL[-2:-10:-1], "Worse: MSE has risen"),
        ([90] * 15, "Crawling: it has stopped moving"),
        ([80, 90, 80, 90, 80, 90, 80, 90], "Oscillating: the cost swings"),
    ],
)
def test_a_recording_that_fell_at_first_is_judged_by_what_it_did_then(then, opening):
    slopes = np.append(FALL, then)
    session = finished(X, Y, recording=Recording.of(slopes, 0 * slopes))
    diagnosis = session.diagnosis()
    assert f"{diagnosis.headline} {diagnosis.explanation}".startswith(opening)
    Facts(session.run).check(diagnosis, session.step)


@pytest.mark.parametrize("seed", range(6))
def test_batches_that_throw_the_line_about_are_not_called_slow(seed):
    verdict = run_command(f"--lr 0.02 --batch-size 1 --seed {seed}").diagnosis().verdict
    assert verdict in (Behaviour.OSCILLATING, Behaviour.HOVERING)


def test_a_run_that_ends_blown_up_has_diverged_under_any_schedule_or_rule(cli):
    status, out, _ = cli("--lr 0.03 --schedule cosine --steps 3000")
    m, b = literal_descent(X, Y, 3000, lr=0.03, schedule="cosine")[-1]
    assert np.mean((m * X + b - Y) ** 2) > 1e90  # how far above depends on the rounding
    assert (status, out.startswith("Diverged at iteration 3000, MSE=")) == (1, True)
    assert "Diverging: α = 0.03 is too large" in out
    for schedule in ("cosine", "inverse:0.01", "step:20,0.5"):
        assert fit(X, Y, lr=0.1, schedule=schedule, steps=30).status == "diverged"
        assert fit(X, Y, lr=0.1, schedule=schedule, max_iter=30).status == "diverged"
    frozen = fit(X, Y, lr=0.05, schedule="step:9,1e-30", stop="change", tol=1)
    assert (frozen.status, frozen.iterations, frozen.mse > 1e12) == ("diverged", 10, True)


def break_the_gradient(monkeypatch, m_factor, b_factor):
    def broken(moments, m, b):
        m_gradient, b_gradient = gradient(moments, m, b)
        return m_factor * m_gradient, b_factor * b_gradient

    monkeypatch.setattr(walk, "gradient", broken)


@pytest.mark.parametrize("factors", [(-1, -1), (1, -1), (-1, 1), (0, 0)])
@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.01, "max_iter": 60},
        {"lr": 1e-4, "steps": 60},
        {"lr": 0.02, "max_iter": 60, "start": (98.79, 6.67)},
        {"lr": 0.1, "max_iter": 60, "standardize": True},
        {"lr": 1e-4, "max_iter": 60, "optimizer": "momentum"},
        {"lr": 0.1, "steps": 60, "optimizer": "adam"},
        {"lr": 0.001, "max_iter": 60, "schedule": "inverse:0.1"},
    ],
)
def test_with_a_broken_gradient_it_never_says_that_a_rising_cost_falls(
    monkeypatch, factors, options
):
    break_the_gradient(monkeypatch, *factors)
    session = finished(**options)
    facts = Facts(session.run)
    for step in range(session.step + 1):
        diagnosis = diagnosis_at(session, step)
        if re.search("lowers|falls|gains", diagnosis.explanation):
            assert facts.excess[max(step, 1)] < facts.excess[max(step, 1) - 1], diagnosis
        if factors == (-1, -1) and step > 0:
            assert diagnosis.verdict in (Behaviour.WORSE, Behaviour.DIVERGING)


def test_an_uphill_gradient_is_reported_in_its_own_numbers(monkeypatch):
    break_the_gradient(monkeypatch, -1, -1)
    session = session_of(lr=0.01)
    assert session.diagnosis()[:3] == (Behaviour.WORSE, "the next step raises the cost.", False)
    session.forward(5)
    mse = np.mean((Y - np.polyval(session.run.line(5), X)) ** 2)
    assert mse == pytest.approx(1.26338e8, rel=1e-5)
    assert session.diagnosis().explanation == "MSE has risen from 385000 at the start to 1.26338e8."
    assert session.diagnosis().steps_needed is None
    session.finish()
    assert session.diagnosis()[:2] == (Behaviour.DIVERGING, "the cost blew up.")


def test_a_rise_too_slight_to_show_beside_the_lowest_cost_is_given_above_it(monkeypatch):
    break_the_gradient(monkeypatch, -1, -1)
    session = finished([-1, 0, 1], [1e6, -2e6, 1e6], lr=0.25, steps=1, hold="m", start=(0, 1e-4))
    expected = "MSE has risen from 1e-8 above its lowest at the start to 2.25e-8 above it."
    assert session.diagnosis().explanation == expected


def test_after_a_change_the_run_is_judged_from_that_change():
    session = session_of(lr=0.01)
    session.forward(50)
    session.tune(optimizer="adam", lr=30)
    assert session.diagnosis().verdict is Behaviour.STARTING
    session.forward(1)
    then, now = (np.mean((Y - np.polyval(session.run.line(k), X)) ** 2) for k in (50, 51))
    expected = f"MSE has risen from {then:.6g} at step 50 to {now:.6g}."
    assert session.diagnosis()[:2] == (Behaviour.WORSE, expected)


def test_after_a_change_the_steps_still_needed_are_those_that_it_then_takes():
    session = session_of(lr=0.01)
    session.forward(50)
    session.tune(lr=0.02, tol=1, stop="gradient")
    session.forward(30)
    stalls_in = session.outlook.steps
    session.finish()
    assert (session.run.status.value, session.step) == ("stalled", 80 + stalls_in)
    expected = session.step + session.diagnosis().steps_needed
    session.tune(tol=None)
    session.finish()
    assert session.step == expected


@pytest.mark.parametrize(("share", "verdict"), [(0.051, "oscillating"), (0.049, "descending")])
def test_a_zig_zag_is_named_while_it_is_a_twentieth_of_the_cost_to_go(share, verdict):
    values, vectors = np.linalg.eigh([[38.5, 5.5], [5.5, 1]])
    start = np.polyfit(X, Y, 1) + vectors @ np.sqrt(np.array([1 - share, share]) / values)
    assert session_of(lr=0.013, start=start).diagnosis().verdict.value == verdict
    assert session_of(lr=0.0127, start=start).diagnosis().verdict.value == "descending"  # αλ < 1


@pytest.mark.parametrize(
    ("rate", "limit", "cause"),
    [
        (0.11, 35, "each step lowers the cost."),  # the recommended 0.2 would need 46 steps
        (0.09, 35, "α is only 0.09."),
        (0.12, 50, "α is only 0.12."),
    ],
)
def test_alpha_is_blamed_if_the_recommended_one_would_finish_or_is_twice_as_large(
    rate, limit, cause
):
    diagnosis = session_of([-2, 2], [1, 9], lr=rate, max_iter=limit).diagnosis()
    assert diagnosis.explanation.startswith(cause)
    assert diagnosis.explanation.endswith("past the limit.")


def test_a_walk_that_goes_nowhere_is_given_no_forecast(monkeypatch):
    break_the_gradient(monkeypatch, 0, 0)
    diagnosis = session_of([1, 2], [3, 3], lr=0.1).diagnosis()
    assert diagnosis == (
        Behaviour.CRAWLING,
        "the cost is not falling; MSE is 9 above its lowest.",
        False,
        None,
    )


@pytest.mark.parametrize(
    ("intercept", "line", "matches"),
    [
        (0, (3, 8e-5), True),  # a zero is met within 1e-5 of y's spread, which is 8.6
        (0, (3, -9e-5), False),
        (0, (3.00006, 0), False),
        (5, (3.00004, 5.00004), True),
        (5, (3, 5.00006), False),
        (-5, (3, -5.00005001), False),
        (2e-9, (3, 2.0001e-9), False),
    ],
)
def test_a_line_is_nearly_there_if_it_prints_as_the_exact_one(intercept, line, matches):
    session = session_of(X, 3 * X + intercept, lr=1e-9, start=line)
    assert matches_in_print(session.phase, session.current.at) == matches


@pytest.mark.parametrize("sign", [1, -1])
def test_a_near_line_that_prints_otherwise_does_not_match_in_print(sign):
    session = session_of(
        [-1, 1], [sign * 100, sign * 500], lr=0.1, start=(sign * 200.001, sign * 300)
    )
    assert not matches_in_print(session.phase, session.current.at)


def test_a_run_is_at_the_minimum_only_from_the_step_that_ends_it():
    session = finished(X, 1e6 + Y, lr=0.02, start=(0, 1e6))
    assert session.diagnosis().verdict is Behaviour.AT_MINIMUM
    earlier = diagnose(session.run, session.step - 1, session.phase, ("m", "b"))
    assert earlier.verdict is not Behaviour.AT_MINIMUM


def test_a_stalled_run_gives_its_error_to_four_digits():
    session = finished(lr=1e-9, tol=1, stop="change", start=(12.3456, 0))
    assert "m is 12.35 and" in session.diagnosis().explanation
    session = finished(lr=1e-9, tol=1, stop="change", start=(98.79, 1.23456))
    assert session.diagnosis().explanation.endswith("b is 1.235 and should be 6.667.")
