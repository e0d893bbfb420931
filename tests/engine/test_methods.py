"""Optimizers, batches and schedules."""

from itertools import product

import numpy as np
import pytest

from tests.helpers import X, Y, literal_descent, noisy_line, path_of, session_of
from tui_linreg import fit
from tui_linreg.analysis.rates import sweep_of
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.engine.run import Run
from tui_linreg.progress import finish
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


@pytest.mark.parametrize("seed", range(90))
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
    assert session_of(batch_size=5, lr=1).phase.batch_at(0).tolist() == [3, 6, 0, 2, 1]


@pytest.mark.parametrize("seed", range(18))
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


@pytest.mark.parametrize(("optimizer", "limit"), [("momentum", 0.0483584), ("nesterov", 0.0172709)])
def test_each_method_has_its_own_limit(optimizer, limit):
    below, above = (fit(X, Y, optimizer=optimizer, lr=limit * n) for n in (0.98, 1.02))
    assert (below.status, above.status) == ("converged", "diverged")
    assert below.to_dict()["max_stable_lr"] == pytest.approx(limit, rel=1e-5)
    assert literal_descent(X, Y, 999, optimizer=optimizer, lr=limit * 1.02)[-1, 0] ** 2 > 1e12


@pytest.mark.parametrize(
    "options", [{"batch_size": 2}, {"optimizer": "adam"}, {"schedule": "cosine"}]
)
def test_plain_descents_figures_are_never_shown_for_another_method(options):
    result = fit(X, Y, lr=0.001, max_iter=50, **options)
    assert [result.to_dict()[key] for key in ("max_stable_lr", "best_lr", "steps_needed")] == [
        None
    ] * 3
    assert "0.025" not in str(result)


@pytest.mark.parametrize("rate", [0.005, 0.012, 0.018, 0.021, 0.024, 0.03, 0.05])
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
    while session.look_ahead() is not Thought.IDLE:
        pass
    assert (session.diagnosis().verdict.value == "diverging") == grows
    session.finish()
    assert session.run.status.value == ("diverged" if grows else "max_iter")


def test_a_schedule_can_bring_back_a_run_that_began_unstable():
    assert fit(X, Y, lr=0.04, schedule="step:40,0.5", max_iter=400).status == "max_iter"


def test_noise_hovers_and_never_converges_but_clean_points_do():
    noisy = fit(X, Y, batch_size=1, lr=0.005, start=tuple(np.polyfit(X, Y, 1)))
    assert (noisy.status, noisy.to_dict()["verdict"]) == ("max_iter", "hovering")
    assert "schedule='cosine'" in str(noisy)
    assert fit(X, 2 * X + 1, batch_size=1, lr=0.008, max_iter=10**5).converged
    assert fit(X, Y, optimizer="rmsprop", lr=0.5).to_dict()["verdict"] == "hovering"


@pytest.mark.parametrize(("optimizer", "size"), list(product(OPTIMIZERS, [None, 1, 8])))
def test_with_no_rate_every_method_gets_near(optimizer, size):
    seed = len(optimizer) + (size or 0)
    x, y = noisy_line(seed, count=60)
    x, y = [(x, y), (x * 1e4 + 1e5, y), (x + 2000, y * 1e5), (x / 1e3, y / 1e4)][seed % 4]
    result = fit(x, y, optimizer=optimizer, batch_size=size, schedule=SCHEDULES[seed % 2 * 3])
    assert result.r_squared > np.corrcoef(x, y)[0, 1] ** 2 - 0.01
    assert "chosen for you" in str(result) or (optimizer, size) == ("gd", None)


@pytest.mark.parametrize("options", [{}, {"optimizer": "adam"}, {"batch_size": 2}, {"tol": 2000}])
def test_the_sweep_says_what_each_rate_would_do(options):
    sweep = finish(sweep_of(session_of(lr=1, max_iter=6000, **options).phase).run())
    for n in range(0, len(sweep.rates), 7):
        session = session_of(lr=sweep.rates[n], max_iter=6000, **options)
        session.finish()
        assert (session.ending, session.step) == (sweep.endings[n], sweep.steps[n])


def test_new_batches_begin_a_new_epoch_and_the_count_goes_on():
    session = session_of(batch_size=4, shuffle=False, lr=0.001)
    session.forward(4)
    session.tune(batch_size=3)
    assert (session.current.epoch, session.current.batch.tolist()) == (3, [0, 1, 2])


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
