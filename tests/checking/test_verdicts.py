"""Logs that invite a false verdict, and what `unknown` must still say."""

import json

import numpy as np
import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import literal_descent, noisy_line
from tui_linreg import check

X, Y = noisy_line(0)
RATE = 0.01
ROWS = history(X, Y, RATE, 300)
M, B, COST = ROWS[-1]
BEST_M, BEST_B = np.polyfit(X, Y, 1)
SCALED = (X - X.mean()) / X.std()


def table(rows=ROWS, stride=50, digits=".6f", form=FORMATS[0]):
    return printed(rows, form, stride, digits, 1) + "\n"


def line(m, b):
    return f"Final slope = {m:.6f}, intercept = {b:.6f}\n"


def notebook(*cells):
    """Each cell is its source and its outputs."""
    return json.dumps({"cells": [{"source": code, "outputs": shown} for code, shown in cells]})


def said(text, x=X, y=Y, **options):
    verdict = check(x, y, text, **options)
    assert verdict.verdict == "unknown"
    return " ".join(str(verdict).split())


# Wrong programs that must not pass


@pytest.mark.parametrize(
    ("answer", "faults"), [((B, M), ["answer-swapped"]), ((0, 0), ["answer-stale"]), ((M, -B), [])]
)
def test_right_steps_do_not_excuse_the_last_line(answer, faults):
    verdict = check(X, Y, table() + line(*answer), lr=RATE)
    assert (bool(verdict), verdict.faults, verdict.parts["steps"]) == (False, faults, "right")


@pytest.mark.parametrize("stride", [1, 10])
@pytest.mark.parametrize("ddof", [0, 1])
def test_a_scaled_run_is_unscaled_by_its_own_mean_and_spread(ddof, stride):
    spread = X.std(ddof=ddof)
    rows = history((X - X.mean()) / spread, Y, RATE, 60)
    m, b, _ = rows[-1]
    slope = m / spread
    shift = slope * X.mean()
    verdict = check(X, Y, table(rows, stride) + line(slope, b - shift), lr=RATE)
    assert verdict.parts == dict.fromkeys(["steps", "cost", "answer"], "right")
    assert (verdict.slope, verdict.intercept) == pytest.approx((slope, b - shift), rel=1e-5)
    assert ("over n − 1" in verdict.convention) == bool(ddof)
    assert f"intercept = b − slope × {X.mean():.6g}" in " ".join(str(verdict).split())
    for intercept in (b, b + shift):
        assert check(X, Y, table(rows, stride) + line(slope, intercept), lr=RATE).faults == [
            "unscaling"
        ]


@pytest.mark.parametrize("stride", [1, 50])
def test_the_root_of_the_mse_is_a_cost(stride):
    rows = [(m, b, np.sqrt(cost)) for m, b, cost in ROWS]
    assert check(X, Y, table(rows, stride), lr=RATE).parts["cost"] == "right"
    assert check(X, Y, table(rows, stride, form="{k} RMSE {c}"), lr=RATE)
    assert "root was never taken" in said(f"{table(ROWS, stride)}RMSE: {COST}", lr=RATE)


@pytest.mark.parametrize("stride", [1, 50])
@pytest.mark.parametrize("factor", [1, 2])
def test_the_gradients_factor_is_described_as_it_is(factor, stride):
    verdict = check(X, Y, table(history(X, Y, RATE, 300, factor=factor), stride), lr=RATE)
    assert verdict.convention.startswith(f"a gradient of {factor}/n times the sum at α = 0.01")


@pytest.mark.parametrize("options", [{}, {"lr": RATE, "steps": 1000}])
def test_the_best_line_proves_no_descent(options):
    assert "proves no descent" in said(line(BEST_M, BEST_B), **options)
    beside_a_library = f"{line(7.31842, 12.9042)}sklearn: {line(BEST_M, BEST_B)}"
    assert "m 7.31842 against" in said(beside_a_library, **options)


def test_overflow_does_not_pass_a_fault():
    rows = history(X, Y, 5.0, 2000, "broadcast")
    assert not check(X, Y, table(rows, 500, form=FORMATS[2]), lr=5.0)


@pytest.mark.parametrize(
    "form", ["y = {b} + {m}x", "y = {m} * x {b:+}", "{{'w': {m}, 'b': {b}}}", "theta: [{b} {m}]"]
)
def test_each_form_of_an_answer_is_judged(form):
    assert check(X, Y, table() + form.format(m=M, b=B), lr=RATE).parts["answer"] == "right"
    assert not check(X, Y, table() + form.format(m=M, b=B + 1), lr=RATE)


def test_a_wrong_cost_that_is_printed_once():
    text = f"{table(form='{k}: m = {m}, b = {b}')}Cost: {COST * len(X) ** 2 / 2:.4f}"
    assert check(X, Y, text, lr=RATE).faults == ["cost-only"]


def test_a_slip_in_the_middle_of_a_long_log():
    rows = history(X, Y, 1e-4, 4000)
    assert check(X, Y, table(rows, 1), lr=1e-4).explained == 3 * 4000 + 2  # and its start
    rows[2000] = rows[2000][0], 9.0, rows[2000][2]
    verdict = check(X, Y, table(rows, 1), lr=1e-4)
    assert (verdict.verdict, verdict.faults, verdict.first_wrong_step) == ("wrong", [], 2001)


def test_a_zero_that_never_changes_is_not_a_rounded_one():
    rows = history(100 * X, Y, 1e-6, 10, "frozen")
    assert check(100 * X, Y, table(rows, 1, ""), lr=1e-6).faults == ["frozen"]


def test_a_line_that_stops_dead_is_no_decay():
    assert not check(X, Y, "2.4630609 2.4630609\n" * 8)


def test_options_that_name_another_method():
    assert "not a batch of 1" in said(table(stride=1), lr=RATE, batch_size=1)
    assert "schedule" in said(table(stride=1), lr=RATE, schedule="cosine", steps=300)


# Right programs that must not be accused


def test_a_progress_bar_holds_no_steps():
    bars = [f"\r{k}%|█  | {3 * k}/300 [00:00<00:01, 9.5it/s, loss={ROWS[k][2]}]" for k in range(99)]
    assert check(X, Y, "".join(bars) + "\n" + line(M, B), lr=RATE, steps=300)


@pytest.mark.parametrize("options", [{}, {"steps": 20}, {"batch_size": 1, "shuffle": False}])
def test_the_running_loss_of_an_epoch(options):
    m = b = 0.0
    rows = []
    for _ in range(20):
        total = 0.0
        for x, y in zip(X[:20], Y[:20], strict=True):
            error = m * x + b - y
            total += error**2
            m, b = m - 0.002 * error * x, b - 0.002 * error
        rows.append((m, b, total / 20))
    text = printed(rows, FORMATS[0], 5, ".6f", 0) + "\n" + line(m, b)
    assert check(X[:20], Y[:20], text, lr=0.001, **options)


def test_a_decaying_rate():
    rows = [(0.0, 0.0)]
    for step in range(100):
        rows.append(tuple(literal_descent(X, Y, 1, lr=RATE * 0.99**step, start=rows[-1])[-1]))
    assert "which then changes" in check(X, Y, rows, lr=RATE).convention
    assert check(X, Y, rows[1::10], lr=RATE).verdict == "unknown"


def test_only_the_last_values_prove_a_wrong_count():
    assert check(X, Y, table(ROWS[:150]), lr=RATE, steps=300)  # a shortened printout
    converged = history(SCALED, Y, 0.1, 200)
    assert check(X, Y, table(converged, 10) + line(*converged[-1][:2]), lr=0.1, steps=1000)
    verdict = check(X, Y, table() + line(M, B), lr=RATE, steps=1000)
    assert (verdict.faults, verdict.reference.steps) == (["step-count"], 1000)


@pytest.mark.parametrize("options", [{}, {"steps": 1000}])
def test_a_run_that_says_that_it_stopped_early(options):
    ending = f"Converged at iteration 299\nm = {M}, b = {B}"
    assert check(X, Y, ending, lr=RATE, **options)
    first = "m {}, b {}, cost {} iteration 0\n".format(*ROWS[0])
    assert check(X, Y, first + ending, lr=RATE, **options).verdict != "wrong"


def test_rows_without_numbers_may_skip_ahead_or_begin_again():
    lines = [row[:2] for row in ROWS]
    assert "skipped some steps" in said(lines[:10] + lines[99::50], lr=RATE)
    jumped = [*lines[:10], (BEST_M, lines[10][1])]  # downhill, but to no line of ours
    assert check(X, Y, jumped, lr=RATE).first_wrong_step == 11
    faster = [row[:2] for row in history(X, Y, 5 * RATE, 10)]
    assert "another run begins" in said(lines[:10] + faster, lr=RATE)


def test_costs_that_are_tried_out_before_the_run():
    tried = [
        f"With theta = [{b} ; {m}]\nCost computed = {np.mean((m * X + b - Y) ** 2):.2f}\n"
        for b, m in [(0, 0), (-1, 2)]
    ]
    assert check(X, Y, f"{''.join(tried)}Theta found:\n{B:.6f}\n{M:.6f}", lr=RATE, steps=300)


def test_32_bit_floats_with_all_their_digits():
    for seed in range(6):
        x, y = noisy_line(seed)
        assert check(x, y, table(history(x, y, 1e-3, 10, dtype=np.float32), 1, ".8g"))


def test_a_start_that_was_copied_from_a_printout():
    rows = history(X, Y, RATE, 10, start=(0.49671415, -0.1382643))
    assert check(X, Y, table(rows, 1, ""), lr=RATE, start=(0.4967, -0.1383))


def test_a_notebook_is_read_by_its_outputs_alone():
    code = [f'print("""{table()}""")']
    assert "no slope, intercept or cost" in said(notebook((code, [])), lr=RATE)
    streams = [{"text": [row]} for row in table().splitlines(keepends=True)]
    picture = {"data": {"image/png": "0123 4.5", "text/plain": ["<Figure size 640x480>"]}}
    result = {"data": {"text/plain": [f"({M}, {B})"]}}
    cells = (["m = 7.5; b = 1.25"], streams), (["plot()"], [picture]), (["m, b"], [result])
    assert check(X, Y, notebook(*cells), lr=RATE).parts["answer"] == "right"


# Unknown


def test_unknown_shows_their_numbers_beside_ours():
    theirs = history(X, Y + 1, RATE, 300)
    words = said(table(theirs), lr=RATE)
    assert f"step 50: m {theirs[49][0]:.6g} against {ROWS[49][0]:.6g}" in words
    assert "--run" in words
    ours = literal_descent(X, Y, 50, lr=0.1, optimizer="adam")
    assert f"against {ours[50][0]:.6g}" in said(table(theirs), lr=0.1, optimizer="adam")


def test_what_the_data_says_of_a_bare_nan():
    nan = "m = nan, b = nan"
    assert "as even right code must at α = 5" in said(nan, lr=5)
    assert "α = 0.01 is stable" in said(nan, lr=RATE)


def test_blank_rows_are_blamed_for_a_nan(cli, tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n1,2\n2,4.5\n,5\n4,8\n5,11\n")
    (tmp_path / "log.txt").write_text("m = nan, b = nan")
    _, out, _ = cli("points.csv --lr 0.01 --check log.txt")
    assert "1 row with a blank or unreadable cell (line 4)" in " ".join(out.split())


def test_a_cost_that_never_changes():
    stuck = "\n".join(f"epoch {step} loss {np.mean(Y**2):.6f}" for step in range(20))
    assert "its cost never changes" in said(stuck, lr=RATE)


def test_a_flat_line():
    assert "flat at the mean of y" in said(f"m = 0.0003, b = {Y.mean():.3f}")


def test_a_traceback_is_called_one():
    error = 'Traceback (most recent call last):\n  File "a.py", line 7\nNameError: no name lr\n'
    assert said(error).startswith("Unknown: the program stopped with a traceback: NameError")
    assert "traceback: NameError" in str(check(X, Y, table() + error, lr=RATE))


@pytest.mark.parametrize("label", ["Real units:", "In real units", "Actual", "True"])
def test_a_word_does_not_excuse_its_own_line_wrongly_unscaled(label):
    rows = history(SCALED, Y, RATE, 60)
    m, b, _ = rows[-1]

    def ending_with(slope, intercept):
        return check(
            X, Y, f"{table(rows, 10)}{label} slope = {slope:.5f}, intercept = {intercept:.4f}"
        )

    assert ending_with(m / X.std(), b).faults == ["unscaling"]
    assert ending_with(m / X.std(), b - m / X.std() * X.mean())


@pytest.mark.parametrize("made_from", [(3.0, 4.0), (2.71828, 3.14159)])
def test_the_line_that_the_data_was_made_from_is_no_answer(made_from):
    truth = "Actual slope = {:.5f}, intercept = {:.5f}\n".format(*made_from)
    assert check(X, Y, truth + table() + line(M, B) + truth, lr=RATE)


def test_a_table_in_a_box_and_a_description_of_the_data():
    described = "count 30.0 30.0\nmean 5.9 79.1\n25% 4.2 65.5\n50% 5.7 78.5\n75% 8.2 99.1\n"
    assert "no slope, intercept or cost" in said(described)
    rows = [(step, *ROWS[step]) for step in range(30, 300, 30)]
    cells = [f"│ {n} │ {step} │ {m:.4f} │ {b:.4f} │" for n, (step, m, b, _) in enumerate(rows)]
    assert check(X, Y, described + "│ (index) │ i │ m │ b │\n├──┼──┤\n" + "\n".join(cells), lr=RATE)


def test_a_cost_that_is_always_zero():
    verdict = check(X, Y, table([(m, b, 0.0) for m, b, _ in ROWS], stride=1), lr=RATE)
    assert (verdict.faults, "integer division" in verdict.message) == (["cost-only"], True)
