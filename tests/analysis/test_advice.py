"""Advice is followed as a user would follow it: by adding what is printed to the command."""

import os
import re

import pytest

from tests.helpers import X, Y, random_command, run_command, session_of, think
from tui_linreg import fit
from tui_linreg.analysis.rates import recommended_in, sweep_of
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


@pytest.mark.parametrize(
    ("line", "flags", "promise"),
    [
        ("--lr 0.03", "--lr 0.0229", "converges in 2,39"),
        ("--max-iter 500", "--lr 0.5 --standardize", "converges in 1 step"),
        ("--lr 0.01 --tol 2000", "--tol none", "converges in 5,496 steps"),
        ("--lr 0.005 --batch-size 1 --max-iter 900", "--schedule cosine", "ends with MSE"),
        ("--lr 0.03 --steps 100", "--lr 0.0229", "ends with MSE"),
        ("--lr 0.03 --steps 200000", "--lr 0.0229", "ends with MSE about"),
        ("--lr 0.1 --batch-size 4 --steps 1", "--lr 0.0", "ends with MSE"),
        ("--lesson unscaled", "--lr 0.1 --standardize", "converges"),
        ("--lesson false-convergence", "--lr 0.1 --standardize", "converges"),
        ("--lr 0.5 --standardize --optimizer adam --max-iter 3", "--lr ", "ends with MSE"),
    ],
)
def test_the_simplest_remedy_is_given_whole(line, flags, promise):
    given, promised = advice_in(run_command(line))
    assert (given.startswith(flags), promised.startswith(promise)) == (True, True), advice_in(
        run_command(line)
    )
    assert check_the_promise(line)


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
