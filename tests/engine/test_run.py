"""A run's history, and the settings that make one."""

import numpy as np
import pytest

from tests.helpers import X, Y, finished, path_of, session_of
from tui_linreg import InputError, descent, fit
from tui_linreg.engine import walk
from tui_linreg.engine.recipe import RUN_SETTINGS, Recipe
from tui_linreg.engine.run import Run


def test_a_branch_at_the_start_is_a_new_run():
    run = finished(lr=0.01, optimizer="momentum", steps=9).run
    recipe = run.recipe.but(standardize=True, start=(2, 3), optimizer="adam")
    run.branch(0, recipe)
    assert (run.last_step, run.ending.name, run.recipe) == (0, "NONE", recipe)
    run.advance()
    assert path_of(run) == path_of(finished(**recipe.differences(Recipe()), lr=0.01).run)


@pytest.mark.parametrize("order", [range(50, -1, -1), range(51), [7, 33, 12, 45, 21, 20, 0, 10]])
def test_each_step_is_worked_again_as_it_was_taken_in_any_order_and_across_changes(order):
    session = session_of(lr=0.001, optimizer="momentum", steps=51)
    taken = []
    changes = {10: {"lr": 0.002}, 20: {"optimizer": "gd"}, 30: {"optimizer": "adam"}}
    for step in range(51):
        session.tune(**(changes | {40: {"batch_size": 3}}).get(step, {}))
        taken.append((session.current.memory, session.current.lands))
        session.forward(1)
    replayed = Run(session.data, session.run.recipe)
    replayed.advance()
    for run in (session.run, replayed):
        assert [(run.step(k).memory, run.step(k).lands) for k in order] == [taken[k] for k in order]
        assert (run.is_plain, run.phase_at(25).is_plain) == (False, True)


@pytest.mark.parametrize(("batch_size", "most"), [(None, 2 * 4096), (2, 2 * 2048)])
def test_going_back_replays_a_bounded_number_of_steps(monkeypatch, batch_size, most):
    run = finished(lr=1e-6, optimizer="momentum", batch_size=batch_size, steps=30_000).run
    updates = []

    def counted(*arguments):
        updates.append(arguments)
        return descent.update(*arguments)

    monkeypatch.setattr(walk, "update", counted)
    for step in (29_999, 16_000, 8000, 4000):
        updates.clear()
        run.step(step)
        assert len(updates) / 2 <= most
    updates.clear()
    for step in (4000, 4001, 4002):  # going forward from there replays one step at a time
        run.step(step)
    assert len(updates) / 2 == 5


def test_a_later_step_limit_takes_over_only_if_the_run_gets_there():
    session = session_of(lr=0.01, max_iter=30)
    session.forward(20)
    session.tune(max_iter=10)
    assert (session.run.status.value, session.step) == ("max_iter", 20)
    for first_limit, last in [(30, 20), (15, 15)]:
        run = Run(session.data, session.run.recipe.but(max_iter=first_limit))
        run.advance()
        assert (run.status.value, run.last_step) == ("max_iter", last)


def test_each_step_is_judged_on_the_points_as_they_then_were():
    session = session_of(lr=0.01)
    session.forward(3)
    session.tune(edits=((10, 10.0, 0.0),))
    session.forward(2)
    at = session.run.positions(np.arange(6))
    heights = [Y] * 3 + [np.append(Y[:-1], 0)] * 3
    errors = np.outer(at.m, X) + at.b[:, None] - heights
    np.testing.assert_allclose(at.mse, np.mean(errors**2, axis=1))


def test_which_settings_restart_a_run_and_which_can_race():
    restarting = [name for name, setting in RUN_SETTINGS.items() if setting.restarts]
    racing = [name for name, setting in RUN_SETTINGS.items() if setting.races]
    assert restarting == ["cost", "start", "hold", "standardize"]
    assert racing == ["lr", "optimizer", "momentum", "batch_size"]


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("max_iter", 1, 10**7), ("steps", 0, 10**7), ("batch_size", 1, 10**9), ("seed", 0, 2**32 - 1)],
)
def test_the_range_of_each_whole_number(name, least, most):
    assert [RUN_SETTINGS[name].parse(value) for value in (least, most)] == [least, most]
    for value in (least - 1, most + 1):
        with pytest.raises(InputError, match="must be a whole number"):
            fit(X, Y, **{name: value})


def test_the_defaults_are_those_of_the_manual():
    values = {name: setting.text(setting.default) for name, setting in RUN_SETTINGS.items()}
    assert " ".join(values.values()) == (
        "0.01 mse 0,0 none off none mse 10000 none gd 0.9 0.9,0.999 full on 0 constant"
    )


def test_an_optimizers_setting_that_goes_back_to_its_default_leaves_no_trace():
    tuned = Recipe().but(momentum=0.5).but(betas=(0.1, 0.2), lr=1)
    assert tuned.differences(Recipe()) == {"lr": 1, "momentum": 0.5, "betas": (0.1, 0.2)}
    assert tuned.but(momentum=0.9, betas=(0.9, 0.999), lr=0.01) == Recipe()


def test_a_step_can_be_worked_under_other_settings():
    run = finished(lr=0.01, steps=3).run
    bolder = run.phase.then(0, run.recipe.but(lr=0.02))
    assert run.step(0, bolder).lands == pytest.approx((0.04 * np.mean(X * Y), 0.04 * Y.mean()))


def test_steps_are_worked_again_rightly_after_a_change_at_step_one():
    run = finished(lr=0.001, optimizer="momentum", steps=6).run
    run.branch(1, run.recipe.but(lr=0.003))
    again = Run(run.phase.data, run.recipe)
    again.advance()
    assert again.step(4).lands == again.line(5)


def test_a_branch_forgets_the_optimizers_later_states():
    # With so high a β, a wrong velocity would still show thousands of steps later.
    run = finished(lr=1e-9, optimizer="momentum", momentum=0.9999, steps=9000).run
    run.branch(10, run.recipe.but(lr=2e-9))
    run.advance()
    assert run.step(8990).lands == run.line(8991)
