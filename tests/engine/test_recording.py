"""Someone else's path is shown, rewound and saved as ours are, and no formula speaks for it."""

import csv
import json
import re

import numpy as np
import pytest

from tests.analysis.sentences import Facts
from tests.helpers import X, Y, finished, path_of, reopened, session_of, text_of, think
from tests.helpers import textbook_descent as descent
from tui_linreg import InputError
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.terminal.drawing import Look, draw
from tui_linreg.engine.recording import Recording
from tui_linreg.output.history import history_csv
from tui_linreg.output.report import text_report
from tui_linreg.output.summary import summary
from tui_linreg.output.working import working
from tui_linreg.progress import finish, unwatched
from tui_linreg.session.editing import Editor

RATE = 0.0123  # which is no default, so any other α that is shown is not theirs
OF_OUR_OWN = (
    r"stable|[Rr]ecommended|Try |needs about|Run ahead|plain descent|each step|α (= )?0\.01\b"
)

with np.errstate(all="ignore"):
    PATHS = {
        "good": descent(X, Y, RATE, 30)[:, :2],
        "arrives": descent(X, Y, 0.022, 2800)[:, :2],
        "uphill": descent(X, Y, -0.001, 8)[:, :2],
        "flat": np.ones((31, 2)),
        "oscillating": descent(X, Y, 0.025, 40)[:, :2],
        "overflowing": descent(X, Y, 3, 200)[:, :2],
        "nan": np.vstack([descent(X, Y, RATE, 11)[:, :2], np.full((5, 2), np.nan)]),
        "infinite": np.array([[0, 0], [np.inf, 1], [2, 3]]),
        "one row": np.array([[1.0, 2.0]]),
    }
ENDS = {  # its status, its last step and its verdict
    "good": ("completed", 30, "descending"),
    "arrives": ("completed", 2800, "at the minimum"),
    "uphill": ("completed", 8, "worse"),
    "flat": ("completed", 30, "crawling"),
    "oscillating": ("completed", 40, "oscillating"),
    "overflowing": ("diverged", 63, "diverging"),
    "nan": ("diverged", 11, "diverging"),
    "infinite": ("diverged", 0, "diverging"),
    "one row": ("completed", 0, "starting"),
}
each_path = pytest.mark.parametrize("name", PATHS)
known_or_not = pytest.mark.parametrize("rate", [RATE, None])


def replayed(name, rate=None, **options):
    recording = Recording.of(*PATHS[name].T, np.nan if rate is None else rate)
    return finished(recording=recording, **options)


def mse(m, b):
    return np.mean((Y - m * X - b) ** 2)


@each_path
def test_it_replays_rewinds_and_restarts_along_the_same_lines(name):
    session = replayed(name)
    status, last, verdict = ENDS[name]
    assert (session.run.status.value, session.step) == (status, last)
    assert session.diagnosis().verdict.value == verdict
    lines = [tuple(line) for line in PATHS[name][: last + 1]]
    assert path_of(session.run) == lines

    with np.errstate(all="ignore"):
        facts = Facts(session.run)
    for step in sorted({0, last // 2, last}, reverse=True):
        session.select(step)
        think(session)
        assert session.current.line == lines[step]
        assert session.current.at.mse == pytest.approx(mse(*lines[step]))
        assert (session.outlook, session.advice) == (None, None)
        if name != "infinite":
            facts.check(session.diagnosis(), step)

    session.restart()
    assert session.step == 0
    while session.go_on():
        session.forward(7)
    assert (path_of(session.run), list(session.traces)) == (lines, [])


@each_path
@known_or_not
def test_the_report_json_and_history_give_its_numbers_and_none_of_ours(name, rate):
    session = replayed(name, rate)
    status, last, verdict = ENDS[name]
    lines = PATHS[name][: last + 1]
    report = text_report(session)
    assert f"at iteration {last}," in report
    assert "replayed from a recording" in report
    assert not re.search(OF_OUR_OWN, report)

    fields = json.loads(json.dumps(summary(session, session.run), allow_nan=False))
    assert (fields["status"], fields["verdict"], fields["lr"]) == (status, verdict, rate)
    assert [fields["slope"], fields["intercept"]] == lines[-1].tolist()
    unknown = "optimizer batch_size schedule epochs stop max_stable_lr recommended_lr best_lr"
    assert {fields[key] for key in unknown.split()} == {None}

    rows = list(csv.reader(b"".join(history_csv(session.runs, unwatched)).decode().splitlines()))
    assert rows[0] == ["step", "lr", "m", "b", "grad_m", "grad_b", "mse"]
    assert {row[1] for row in rows[1:]} == {str(rate or "")}
    assert [[float(row[2]), float(row[3])] for row in rows[1:]] == lines.tolist()
    at_the_start = descent(X, Y, 0, 0, *lines[0])[0]
    assert [float(cell) for cell in rows[1][2:]] == pytest.approx(at_the_start)


@each_path
@known_or_not
def test_a_saved_lesson_holds_the_whole_recording(name, rate, tmp_path):
    session = replayed(name, rate, cost="half-mse", notation="wb")
    again = reopened(session, tmp_path)
    np.testing.assert_array_equal(again.recipe.recording.lines, PATHS[name])
    assert (again.ending, again.current.rate) == (session.ending, rate)
    assert (again.current.at, again.names) == (session.current.at, ("w", "b"))


@each_path
def test_every_chart_on_screen_follows_it(name):
    session = replayed(name)
    think(session, wants_sweep=True)
    for step in {0, session.step // 2, session.step}:
        session.select(step)
        charts = {one: describe(one, session) for one in ("fit", "cost", "surface", "slices")}
        m, b = PATHS[name][step]
        (line,), (cost,), (trail,) = (
            [layer for layer in charts[one][0].layers if getattr(layer, "is_main", False)]
            for one in ("fit", "cost", "surface")
        )
        np.testing.assert_allclose(line.y, m * line.x + b)
        assert (trail.x[-1], trail.y[-1], cost.x[-1]) == (m, b, step)
        for panels in charts.values():
            assert not re.search(OF_OUR_OWN, text_of(draw(panels, 90, 24, Look(False, True))[0]))
    the_map, _ = draw(describe("rates", session), 90, 24, Look(False, True))
    assert "your α" not in text_of(the_map)


@pytest.mark.parametrize(
    ("name", "step", "updates"),
    [
        ("good", 0, ["m ← 0 + 94.464 as recorded = 94.464", "b ← 0 + 13.53 as recorded = 13.53"]),
        ("uphill", 0, ["m ← 0 − 7.68 as recorded = −7.68", "b ← 0 − 1.1 as recorded = −1.1"]),
        ("flat", 3, ["m ← 1 + 0 as recorded = 1", "b ← 1 + 0 as recorded = 1"]),
        ("nan", 11, ["the recording goes on to m = nan", "the recording goes on to b = nan"]),
        ("one row", 0, ["the recording ends with m = 1", "the recording ends with b = 2"]),
    ],
)
def test_the_worked_step_gives_the_true_gradient_and_the_move_that_was_seen(name, step, updates):
    session = replayed(name, RATE)
    session.select(step)
    sums, groups = working(session.current, session.names)
    errors = Y - np.polyval(PATHS[name][step], X)
    assert sums == pytest.approx((errors.sum(), errors @ errors, errors @ X))
    assert [line for group in groups[2:] for line in group] == updates


def test_each_step_has_its_own_rate_if_that_is_known():
    session = finished(recording=Recording.of([0, 1, 2, 3], [0] * 4, [0.5, np.nan, np.inf, 0.25]))
    assert [session.run.step(step).rate for step in range(4)] == [0.5, None, None, 0.25]
    assert (session.value_of("lr"), session.knows("lr")) == (0.25, True)
    session.select(1)
    known = [name for name in ("lr", "optimizer", "cost", "start", "tol") if session.knows(name)]
    assert known == ["cost", "start"]


def test_settings_that_would_describe_other_steps_are_left_out():
    session = replayed("good", lr=[1, 2], standardize=True, batch_size=2, optimizer="adam", tol=9e9)
    assert path_of(session.run) == [tuple(line) for line in PATHS["good"]]
    assert (session.is_race, session.current.batch, session.names) == (False, None, ("m", "b"))
    assert session.options() == {}


def test_a_held_parameter_must_really_stay():
    through_zero = Recording.of([0, 50, np.nan], [0, 0, np.nan])
    session = finished(recording=through_zero, hold="b")
    assert session.current.at.mse == pytest.approx(mse(50, 0))
    assert session.phase.problem.exact_line == pytest.approx((X @ Y / (X @ X), 0))
    with pytest.raises(InputError, match="m moves in the recording"):
        session_of(recording=through_zero, hold="m")


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.tune(lr=0.1),
        lambda session: session.restart(cost="sse"),
        lambda session: session.fit_by_hand(1, 2),
        lambda session: Editor(session).add(1, 2),
        lambda session: finish(session.race("lr", [0.1, 0.2])),
        lambda session: finish(session.toggle_standardize()),
        lambda session: finish(session.recommended_rate()),
    ],
)
def test_it_cannot_be_changed(change):
    session = replayed("good")
    with pytest.raises(InputError, match="This run was recorded"):
        change(session)
    assert (session.step, session.guess, session.data.edits) == (30, None, ())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1]), "as many"),
        (([1, 2], [1, 2], [0.1]), "as many"),
        (([[1, 2]], [[1, 2]]), "as many"),
        (([], []), "needs its start"),
        (([np.nan, 1], [0, 1]), "must start at a finite"),
        (([0, 1], [np.inf, 1]), "must start at a finite"),
    ],
)
def test_what_is_no_path_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Recording.of(*arguments)
