"""Advice is followed as a user would follow it: by adding what is printed to the command."""

import os
import re

import pytest

from tests.helpers import X, Y, random_command, run_command, session_of, think
from tui_linreg import fit
from tui_linreg.analysis import trial
from tui_linreg.analysis.advice import Remedy, advise, try_out
from tui_linreg.analysis.advice import _applied as applied
from tui_linreg.analysis.advice import _does_the_job as does_the_job
from tui_linreg.analysis.rates import recommended_in, sweep_of
from tui_linreg.analysis.trial import Outcome
from tui_linreg.engine.endings import Ending
from tui_linreg.output.report import NOTHING_HELPS, text_report
from tui_linreg.progress import finish

ROUNDS = int(os.environ.get("ADVICE_ROUNDS", 60))


def advice_in(session):
    found = re.search(r"Try (.*), which (.*)\.", text_report(session))
    return found.groups() if found else None


def check_the_promise(line):
    """Whether there was one."""
    before = run_command(line)
    if advice_in(before) is None:
        return False
    flags, promise = advice_in(before)
    after = run_command(f"{line} {flags}")
    stated = float(re.search(r"\d[\d,.e-]*", promise)[0].replace(",", ""))
    slack = 0.05 if "about" in promise else 0
    if promise.startswith("converges"):
        assert after.run.status.value == "converged"
        assert after.step == pytest.approx(stated, rel=slack)
    else:
        assert after.run.status.value in ("completed", "max_iter")
        assert after.current.at.excess == pytest.approx(stated, rel=slack + 0.005)
    assert after.current.at.mse <= before.current.at.mse * (1 + 1e-9)
    assert after.run.status.is_success or not before.run.status.is_success
    return True


def test_followed_literally_advice_does_what_it_promised_and_never_harms():
    promises = sum(check_the_promise(random_command(seed)) for seed in range(ROUNDS))
    print(f"{promises} of {ROUNDS} runs were given advice")
    assert promises > ROUNDS / 2


YEARS = "--xvals 2001,2002,2003,2004 --yvals 1,3,2,5"
# A command, the advice for it, and the start of its promise. # is an α that a sweep finds.
REMEDIES = [
    ("--lr 0.03", "--lr 0.0229", "converges in 2,394 steps"),
    ("--max-iter 500", "--lr 0.5 --standardize", "converges in 1 step"),
    ("--lr 3 --max-iter 5", "--lr 0.5 --standardize", "converges in 1 step"),
    ("--lr 0.02 --max-iter 1000", "--standardize", "converges in 565 steps"),
    ("--lr 0.03 --steps 100", "--lr 0.0229", "ends with MSE 1.69 above"),
    ("--lr 0.03 --steps 200000", "--lr 0.0229", "ends with MSE about"),
    (f"{YEARS} --lr 0.01 --steps 30", "--lr 0.5 --standardize", "ends with MSE"),
    ("--lesson unscaled", "--lr 0.1 --standardize", "converges"),
    ("--lesson false-convergence", "--lr 0.1 --standardize", "converges"),
    ("--lr 0.01 --tol 2000", "--tol none", "converges in 5,496 steps"),
    ("--lr 0.01 --tol 1 --stop gradient", "--tol none", "converges in 5,496 steps"),
    ("--lr 0.001 --tol 1e5", "--lr 0.0229 --tol none", "converges in 2,394 steps"),
    ("--lr 0.001 --tol 2500 --max-iter 900", "--lr 0.1 --standardize --tol none", "converges"),
    ("--lr 0.01 --tol 1e5 --max-iter 100", "--lr 0.5 --standardize --tol none", "converges"),
    ("--lr 0.001 --tol 1e-3 --stop change", "--standardize", "converges"),
    ("--lr 0.001 --tol 1e9 --stop change", "--lr 0.0229 --tol none", "converges"),
    ("--lr 3 --schedule inverse:9 --max-iter 5",
     "--lr 0.5 --standardize --schedule constant", "converges in 1 step"),
    ("--lr 0.3 --standardize --schedule inverse:9 --max-iter 5",
     "--lr 0.5 --schedule constant", "converges in 1 step"),
    ("--lr 1e-3 --schedule step:1,0.1 --max-iter 2500",
     "--lr 0.0229 --schedule constant", "converges in 2,394 steps"),
    ("--lr 0.01 --optimizer momentum --max-iter 100", "--max-iter 1000", "converges in 428 steps"),
    ("--lr 0.01 --optimizer momentum --max-iter 100 --tol 1e5",
     "--tol none --max-iter 1000", "converges in 428 steps"),
    ("--lr 0.005 --batch-size 1 --max-iter 900", "--schedule cosine", "ends with MSE"),
    ("--lr 0.1 --batch-size 4 --steps 1", "--lr #", "ends with MSE"),
    ("--lr 3 --batch-size 2 --schedule inverse:9 --steps 30", "--lr # --schedule cosine", "ends"),
    (f"{YEARS} --lr 0.01 --batch-size 2 --schedule inverse:9 --max-iter 5",
     "--lr # --standardize --schedule cosine", "ends with MSE"),
    ("--lr 3 --optimizer rmsprop --max-iter 5", "--lr # --standardize", "ends with MSE"),
    ("--lr 3 --optimizer adam --max-iter 5", "--lr # --max-iter 50", "ends with MSE"),
]  # fmt: skip


@pytest.mark.parametrize(("line", "flags", "promise"), REMEDIES)
def test_the_simplest_remedy_is_given_whole(line, flags, promise):
    given, promised = advice_in(run_command(line))
    assert re.fullmatch(flags.replace("#", r"[\d.e-]+"), given), (given, promised)
    assert promised.startswith(promise)
    assert check_the_promise(line)


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"lr": 0.01, "max_iter": 9}, 10**4),
        ({"lr": 0.0057, "max_iter": 9}, 10**5),  # 9,650 steps leave too little to spare
        ({"lr": 0.01, "max_iter": 20_000}, 20_000),
        ({"lr": 1e-9}, 10**7),
        ({"lr": 1e-20, "max_iter": 9}, 9),
        ({"lr": 1, "optimizer": "adam", "max_iter": 20_000}, 100_000),
        ({"lr": 0.01, "steps": 9}, 10**4),
    ],
)
def test_more_steps_are_a_round_number_that_will_do_and_can_be_tried(options, limit):
    longer = finish(applied(Remedy(more_steps=True), session_of(**options).phase))
    assert longer.recipe.max_iter == limit


@pytest.mark.parametrize("length", ["steps", "max-iter"])
def test_nothing_is_promised_of_a_longer_run_than_can_be_tried(monkeypatch, length):
    monkeypatch.setattr(trial, "MOST_STEPS", 500)
    line = f"--lr 0.005 --batch-size 1 --{length} 700"
    assert f"--{length} 500" in advice_in(run_command(line))[0]
    assert check_the_promise(line)


def test_a_long_plain_run_is_left_to_the_formula_unless_rounding_may_halt_it():
    options = {"lr": 1e-4, "max_iter": 10**6, "standardize": True}
    outcome = finish(try_out(session_of(X, 2 * X + 3, **options).phase))
    assert (outcome.converges, outcome.is_measured) == (True, False)
    assert not finish(try_out(session_of(X, 1.7e12 + X, **options).phase)).converges


def test_a_remedy_must_end_twice_as_near_as_the_run():
    phase = session_of(lr=0.4, standardize=True, optimizer="nesterov", steps=2).phase
    reached = finish(advise(phase, Outcome(Ending.COMPLETED, 2, 1e30))).outcome.excess
    for times, is_offered in [(2.01, True), (1.99, False)]:
        advice = finish(advise(phase, Outcome(Ending.COMPLETED, 2, times * reached)))
        assert (advice is not None) == is_offered


def test_more_steps_are_not_advised_for_a_method_that_only_hovers():
    line = "--optimizer rmsprop --lr 0.5 --max-iter 2000"
    assert "--max-iter" not in advice_in(run_command(line))[0]
    assert check_the_promise(line)


def test_rmsprop_that_swaps_sides_at_a_level_cost_is_hovering():
    assert fit(X, Y, optimizer="rmsprop").to_dict()["verdict"] == "hovering"


def test_it_says_when_nothing_simple_helps():
    stuck = fit(X, Y, lr=0.03, steps=0)  # α is unstable, but no α gets anywhere in no steps
    assert (NOTHING_HELPS in str(stuck), "Try" in str(stuck)) == (True, False)


def test_a_run_that_is_doing_well_gets_none():
    for options in ({}, {"lr": 0.001, "steps": 5}, {"optimizer": "adam", "lr": 1, "steps": 5}):
        assert not re.search(f"Try|{NOTHING_HELPS}", str(fit(X, Y, **options)))


def test_following_it_in_the_app_starts_the_run_that_was_tried():
    session = session_of(lr=0.005, batch_size=1, max_iter=900)
    session.finish()
    think(session)
    promised = session.advice.outcome
    session.follow_advice()
    session.finish()
    assert (session.step, session.current.at.excess) == (promised.steps, promised.excess)


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_everything_recommends_the_same_rate(optimizer):
    session = session_of(optimizer=optimizer, lr=1, max_iter=3000)
    rate = finish(session.recommended_rate())
    sweep = finish(sweep_of(session.phase).run())
    race = session_of(optimizer=[optimizer, "nesterov"], standardize=False, max_iter=3000)
    assert sweep.rates[recommended_in(sweep)] == race.runs[0].recipe.lr == rate
    assert f"Try lr={rate}," in str(fit(X, Y, optimizer=optimizer, lr=1, max_iter=3000))
    if optimizer == "gd":
        assert re.search(rf"Recommended α +{rate}\n", text_report(run_command("")))
        assert f"the recommended α is {rate}." in text_report(run_command("--lr 0.01,0.02"))
        assert fit(X, Y).to_dict()["recommended_lr"] == rate == 0.0229


@pytest.mark.parametrize(
    "options", [{"batch_size": 4, "lr": 2e-7}, {"optimizer": "rmsprop", "lr": 0.3}]
)
def test_swings_across_a_long_valley_are_not_around_the_minimum(options):
    result = fit(X + 2000, Y / 300 + 100, max_iter=2000, **options)
    assert result.r_squared < 0.5
    assert "the minimum" not in result.to_dict()["diagnosis"]


def test_getting_near_is_not_offered_where_another_remedy_converges():
    points = "--xvals 0.01,0.02,0.04,0.05 --yvals 5,7,9,14"
    _, promise = advice_in(run_command(f"{points} --lr 0.01 --optimizer adagrad --max-iter 1000"))
    assert promise.startswith("converges")


@pytest.mark.parametrize(
    ("ending", "will_do"), [(Ending.LIMIT, True), (Ending.STALLED, False), (Ending.NONE, False)]
)
def test_getting_near_is_no_remedy_if_the_run_stalls_or_its_end_is_not_known(ending, will_do):
    phase = session_of(lr=0.001, batch_size=2).phase
    far_off = Outcome(Ending.LIMIT, steps=100, excess=1e4)
    assert does_the_job(phase, Outcome(ending, steps=100, excess=1), far_off) == will_do
