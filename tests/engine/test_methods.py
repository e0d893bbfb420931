"""Optimizers, batches and schedules."""

import numpy as np
import pytest

from tests.helpers import (
    X,
    Y,
    finished,
    literal_descent,
    noisy_line,
    path_of,
    session_of,
    textbook_descent,
)
from tui_linreg import InputError, fit
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.engine.run import Run
from tui_linreg.session.foresight import Thought

SCHEDULES = ["constant", "inverse:0.1", "step:7,0.5", "cosine"]


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({"optimizer": "momentum", "lr": 0.01}, (105.6424023, 8.012321318)),
        ({"optimizer": "nesterov", "lr": 0.01}, (98.72627849, 7.095516975)),
        ({"optimizer": "adagrad", "lr": 10}, (79.76530255, 76.73131332)),
        ({"optimizer": "rmsprop", "lr": 0.5}, (55.14710658, 54.60476093)),
        ({"optimizer": "adam", "lr": 5}, (87.62190224, 76.55456846)),
        ({"batch_size": 4, "shuffle": False, "lr": 0.005}, (97.96492784, 13.02879348)),
        ({"schedule": "step:20,0.5", "lr": 0.02}, (97.98273975, 12.27190166)),
        ({"schedule": "cosine", "lr": 0.02}, (97.93379039, 12.61267837)),
        ({"schedule": "inverse:0.1", "lr": 0.02}, (97.88053467, 12.98343525)),
    ],
)
def test_fifty_steps_agree_with_pytorch(options, line):
    result = fit(X, Y, steps=50, **options)
    assert (result.slope, result.intercept) == pytest.approx(line, rel=1e-9)


def random_options(seed):
    random = np.random.default_rng(seed)
    optimizer = list(OPTIMIZERS)[seed % len(OPTIMIZERS)]
    tuning = {"momentum": {"momentum": 0.7}, "adam": {"betas": (0.8, 0.95)}}.get(optimizer, {})
    return tuning | {
        "optimizer": optimizer,
        "lr": 0.0005 if OPTIMIZERS[optimizer].stable_below else 0.05,
        "schedule": str(random.choice(SCHEDULES)),
        "cost": str(random.choice(["mse", "half-mse", "sse", "half-sse"])),
        "hold": [None, None, "m", "b"][random.integers(4)],
        "batch_size": [None, 1, 4, 29][random.integers(4)],
        "shuffle": bool(random.integers(2)),
        "seed": seed,
        "start": (0.5, -1.0),
    }


@pytest.mark.parametrize("seed", range(60))
def test_every_combination_matches_a_literal_loop(seed):
    (x, y), options = noisy_line(seed), random_options(seed)
    is_scaled = seed % 5 == 0 and not options["hold"]
    session = session_of(x, y, steps=70, standardize=is_scaled, **options)
    session.finish()
    batches = [session.run.step(k).batch for k in range(70)] if options["batch_size"] else None
    options["start"] = session.run.line(0)
    expected = literal_descent(
        (x - x.mean()) / x.std() if is_scaled else x, y, 70, batches, **options
    )
    np.testing.assert_allclose(path_of(session.run), expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(("count", "size"), [(10, 4), (10, 1), (20_000, 7000)])
def test_an_epoch_visits_every_point_once_in_an_order_set_by_the_seed(count, size):
    def epochs(**options):
        phase = session_of(
            np.arange(count), np.arange(count), batch_size=size, lr=1, **options
        ).phase
        per = -(-count // size)
        return [
            np.concatenate([phase.batch_at(e * per + k) for k in range(per)]).tolist()
            for e in (0, 1, 5000)
        ]

    orders = epochs()
    assert all(sorted(order) == list(range(count)) for order in orders)
    assert len({*map(tuple, orders + epochs(seed=1))}) == 6
    assert epochs(shuffle=False) == [list(range(count))] * 3


def test_the_shuffles_are_the_same_on_every_machine():
    phase = session_of(batch_size=5, lr=1).phase
    assert phase.batch_at(0).tolist() == [3, 6, 0, 2, 1]
    # Short epochs are shuffled 16,384 points at a time, and each lot has a seed of its own.
    second_lot = np.random.RandomState([0, 1]).random_sample(10).argsort()
    assert phase.batch_at(2 * 1638).tolist() == second_lot[:5].tolist()
    many = np.arange(8193)
    third_epoch = np.random.RandomState([7, 2]).permutation(8193)
    phase = session_of(many, many, batch_size=5000, seed=7, lr=1).phase
    assert phase.batch_at(5).tolist() == third_epoch[5000:].tolist()


@pytest.mark.parametrize(("count", "size", "steps"), [(7, 2, 4200), (70_000, 66_000, 5)])
def test_batches_match_a_literal_loop_from_one_block_to_the_next(count, size, steps):
    x, y = noisy_line(1, count)
    run = finished(x, y, batch_size=size, lr=0.01, steps=steps).run
    line = np.zeros(2)
    for k in range(steps):
        rows = run.phase.batch_at(k)
        errors = line[0] * x[rows] + line[1] - y[rows]
        line -= 0.01 * 2 / len(rows) * np.array([errors @ x[rows], errors.sum()])
    assert run.line(steps) == pytest.approx(tuple(line), rel=1e-9)


def test_a_batch_of_all_the_points_is_plain_descent():
    assert [session_of(batch_size=n, lr=1).phase.is_plain for n in (9, 10)] == [False, True]


@pytest.mark.parametrize("seed", range(len(OPTIMIZERS)))
def test_any_pacing_rewind_or_replay_gives_the_same_bits(seed):
    (x, y), options = noisy_line(seed), random_options(seed) | {"steps": 9000}
    straight, paced = session_of(x, y, **options), session_of(x, y, **options)
    straight.finish()
    for count in [1] * 20 + [4095, 3, 2500]:
        paced.forward(count)
    for back in (5000, 4097, 13):
        paced.select(back)
        assert paced.current.lands == straight.run.line(back + 1)
        paced.tune(optimizer="adam" if seed % 2 else "gd", batch_size=3, lr=1e-5)
        paced.forward(40)
        replayed = Run(paced.data, paced.run.recipe)
        replayed.advance(back + 40)
        assert path_of(replayed) == path_of(paced.run)
        paced.select(back)
        paced.tune(
            **{name: getattr(straight.recipe, name) for name in ("optimizer", "batch_size", "lr")}
        )
        paced.finish()
        assert path_of(paced.run) == path_of(straight.run)


def test_a_velocity_outlives_a_change_of_rate_but_not_of_optimizer():
    session = session_of(optimizer="momentum", lr=0.01)
    session.forward(5)
    velocity = session.current.memory.m
    session.tune(lr=0.02)
    assert session.current.memory.m == velocity != (0.0,)
    session.tune(optimizer="adagrad")
    assert session.current.memory.m == (0.0,)


@pytest.mark.parametrize("beta", [0, 0.3, 0.9])
@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_each_method_has_its_own_limit_for_each_beta(optimizer, beta):
    options = {"optimizer": optimizer, "momentum": beta}
    limit = session_of(lr=1, **options).phase.stable_limit
    for share, grows in [(0.995, False), (1.005, True)]:
        m, _ = literal_descent(X, Y, 900, lr=share * limit, **options)[-1]
        assert (abs(m - 98.8) > 200) == grows
        assert (fit(X, Y, lr=share * limit, max_iter=900, **options).status == "diverged") == grows


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ("inverse:0.5", [1, 2 / 3, 1 / 2, 2 / 5, 1 / 3]),
        ("step:2,0.1", [1, 1, 0.1, 0.1, 0.01]),
        ("step:1,1", [1] * 5),
        ("cosine", [1, (2 + 2**0.5) / 4, 1 / 2, (2 - 2**0.5) / 4, 0]),
    ],
)
def test_the_rate_that_is_shown_is_the_scheduled_one_that_moved_the_line(schedule, shares):
    run = finished(lr=0.02, schedule=schedule, steps=4).run
    rates = pytest.approx([0.02 * share for share in shares])
    assert [run.step(k).rate for k in range(5)] == rates
    assert [run.phase.rate_at(k) for k in range(5)] == rates
    assert fit(X, Y, lr=0.02, schedule=schedule, steps=4).steps["lr"].tolist() == rates
    assert str(run.recipe.schedule) == schedule
    step = run.step(2)
    assert run.line(3)[0] == step.at.m - step.rate * step.at.m_gradient


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(text, "must be constant, inverse:D") for text in ("linear", "cosine:1", "step:2")],
        *[(text, "must be constant, inverse:D") for text in ("inverse", "inverse:1,2", "up:1,1")],
        ("inverse:0", "D in inverse:D must be above zero"),
        ("step:0,0.5", "N in step:N,F must be a whole number from 1"),
        ("step:2,1.01", "must be at most 1, not 1.01"),
    ],
)
def test_what_is_no_schedule_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        fit(X, Y, schedule=text)


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_a_run_that_a_rule_stopped_goes_on_with_the_state_that_it_had_then(optimizer):
    options = {"optimizer": optimizer, "lr": 0.001 if optimizer == "momentum" else 5}
    session = finished(tol=2500, **options)
    assert 3 < session.step < 200
    session.tune(tol=None, steps=300)
    session.finish()
    expected = literal_descent(X, Y, 300, **options)
    np.testing.assert_allclose(path_of(session.run), expected, rtol=1e-9)


def test_a_step_shows_the_batch_gradient_and_state_that_moved_the_line():
    run = finished(optimizer="nesterov", momentum=0.5, lr=0.002, batch_size=4, steps=9).run
    velocity = np.zeros(2)
    for k in range(9):
        step = run.step(k)
        x, y = X[step.batch], Y[step.batch]
        gradient = textbook_descent(x, y, 0, 0, *step.line)[0, 2:4]
        assert (*step.memory.m, *step.memory.b) == pytest.approx(tuple(velocity))
        velocity = 0.5 * velocity + gradient
        assert (*step.next_memory.m, *step.next_memory.b) == pytest.approx(tuple(velocity))
        assert step.gradient == pytest.approx(tuple(gradient))
        assert step.direction == pytest.approx(tuple(gradient + 0.5 * velocity))
        assert (step.lands, step.epoch, len(x)) == (run.line(k + 1), k // 3 + 1, [4, 4, 2][k % 3])


@pytest.mark.parametrize("optimizer", ["adagrad", "rmsprop", "adam"])
def test_epsilon_counts_where_the_gradient_is_as_small(optimizer):
    run = finished(X, Y * 1e-12, optimizer=optimizer, lr=1e-11, steps=5).run
    expected = literal_descent(X, Y * 1e-12, 5, optimizer=optimizer, lr=1e-11)
    np.testing.assert_allclose(path_of(run), expected, rtol=1e-9)


@pytest.mark.parametrize(
    "options", [{"batch_size": 2}, {"optimizer": "adam"}, {"schedule": "cosine"}]
)
def test_plain_descents_figures_are_never_shown_for_another_method(options):
    result = fit(X, Y, lr=0.001, max_iter=50, **options)
    assert [result.to_dict()[key] for key in ("max_stable_lr", "best_lr", "steps_needed")] == [
        None
    ] * 3
    assert "0.025" not in str(result)


@pytest.mark.parametrize("rate", [0.005, 0.018, 0.021, 0.024, 0.05])
@pytest.mark.parametrize("size", [1, 3])
def test_small_batches_diverge_when_an_epoch_stretches_the_error(rate, size):
    epoch = np.eye(2)
    for first in range(0, 10, size):
        rows = np.column_stack([X, np.ones(10)])[first : first + size]
        epoch = (np.eye(2) - rate * 2 * rows.T @ rows / len(rows)) @ epoch
    batches = [range(first, min(first + size, 10)) for first in range(0, 10, size)] * 200
    grows = abs(np.linalg.eigvals(epoch)).max() > 1
    if not grows:  # it goes round and round, but may still end far above where it began
        m, b = literal_descent(X, Y, len(batches), batches, lr=rate)[-1]
        grows = np.mean((m * X + b - Y) ** 2) > 10 * np.mean(Y**2)
    session = session_of(batch_size=size, shuffle=False, lr=rate)
    while session.foresight.run_ahead(session.run, session.phase) is Thought.BUSY:
        pass
    assert (session.diagnosis().verdict.value == "diverging") == grows
    session.finish()
    assert session.run.status.value == ("diverged" if grows else "max_iter")


def test_a_schedule_can_bring_back_a_run_that_began_unstable():
    assert fit(X, Y, lr=0.04, schedule="step:40,0.5", max_iter=400).status == "max_iter"


def test_noise_never_converges_but_clean_points_do():
    assert fit(X, Y, batch_size=1, lr=0.005, start=tuple(np.polyfit(X, Y, 1))).status == "max_iter"
    assert fit(X, 2 * X + 1, batch_size=1, lr=0.008, max_iter=10**5).converged


def test_new_batches_begin_a_new_epoch_and_the_count_goes_on():
    session = session_of(batch_size=4, shuffle=False, lr=0.001)
    session.forward(4)
    session.tune(batch_size=3)
    assert (session.current.epoch, session.current.batch.tolist()) == (3, [0, 1, 2])
    session.forward(1)
    session.tune(lr=0.002)  # which leaves the batches as they are
    assert (session.current.epoch, session.current.batch.tolist()) == (3, [3, 4, 5])


def test_passing_through_the_minimum_is_not_converging():
    # The first two points lie on the best line, so their steps leave it where it is.
    x, y = [0, 3, 1, 1, 2, 2], [0, 3, 0, 2, 1, 3]
    assert (
        fit(x, y, batch_size=1, shuffle=False, lr=0.01, start=(1, 0), max_iter=9).status
        == "max_iter"
    )
    # Its first step lands on the minimum, at speed.
    rolling = fit(X, Y, optimizer="momentum", standardize=True, lr=0.5)
    assert (rolling.steps["m"][1], rolling.iterations > 100) == (pytest.approx(rolling.slope), True)
