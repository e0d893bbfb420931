import json
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import X, Y, literal_descent
from tui_linreg import InputError, check

ROWS = history(X, Y, 0.01, 30)
M, B, COST = ROWS[-1]


def log(fault=None, steps=30, form=FORMATS[0], **style):
    return printed(history(X, Y, 0.01, steps, fault, **style), form, 1, "", 1)


@pytest.mark.parametrize(
    "text",
    [
        f"{M} {B}",
        f"array([[{B:.8f}],\n       [{M:.8f}]])",
        f"[1] {B:.5f}\n[1] {M:.5f}",
        f"theta =\n\n   1.0e+02 *\n\n   {B / 100:.6f}\n   {M / 100:.6f}\n",
        f"After 30 iterations b = {B}, m = {M}, error = {COST}",
        str([float(cost) for *_, cost in ROWS]),
        str(np.array([cost for *_, cost in ROWS])),
        str([(float(m), float(b)) for m, b, _ in ROWS]),
        "\n".join(
            f"Schritt {k}: {m:.4f}; {b:.4f}".replace(".", ",") for k, (m, b, _) in enumerate(ROWS)
        ),
        "\n".join(f"step {k} loss {cost:,.2f}" for k, (*_, cost) in enumerate(ROWS)),
        "\n".join(
            f"\x1b[32m12:00:{k:02} step {k}/30 loss={c:.3f} time={k % 7 / 9:.3f}s"
            for k, (*_, c) in enumerate(ROWS)
        ),
        "   x    y\n0  1  100\n1  2  200\n2  3  300\n" + log(),
        [cost for *_, cost in ROWS],
        [row[:2] for row in ROWS],
    ],
    ids=lambda text: repr(text)[:30],
)
def test_forms_of_a_right_log(text):
    assert check(X, Y, text, lr=0.01).verdict == "right"


def test_the_rate_and_a_random_start_are_taken_from_the_log():
    text = printed(history(X, Y, 0.0037, 20), FORMATS[0], 1, ".6f", 1)
    assert check(X, Y, text).reference.lr == 0.0037
    text = printed(history(X, Y, 0.01, 30, start=(0.4967141, -0.1382643)), FORMATS[0], 1, ".5f", 0)
    verdict = check(X, Y, text, lr=0.01)
    assert (verdict.verdict, verdict.explained) == ("right", 89)
    assert check(X, Y, log("x-missing", start=(0.49671, -0.13826)), lr=0.01).faults == ["x-missing"]


def test_options_narrow_what_is_right():
    halved = log(factor=1, cost=0.5)
    assert check(X, Y, halved, lr=0.01).verdict == "right"
    assert check(X, Y, log(cost=0.5), lr=0.01, cost="mse").faults == ["cost-only"]
    assert check(X, Y, log(factor=1), lr=0.01, cost="mse").faults == ["learning-rate"]
    assert check(X, Y, log(start=(3, 4)), lr=0.01, start=(0, 0)).verdict != "right"
    assert check(X, Y, f"{M} {B}", lr=0.01, steps=60).faults == ["step-count"]


@pytest.mark.parametrize(
    "options", [{"optimizer": "adam", "lr": 2}, {"optimizer": "momentum", "lr": 0.001}]
)
def test_other_optimizers(options):
    rows = literal_descent(X, Y, 20, **options)[1:]
    assert check(X, Y, rows, **options).verdict == "right"
    assert check(X, Y, rows, lr=options["lr"], optimizer="rmsprop").verdict != "right"


def test_a_step_for_each_point_is_a_convention():
    rows = literal_descent(X, Y, 200, [[k % 10] for k in range(200)], lr=0.001)[10::10]
    assert "a step for each point" in check(X, Y, rows, lr=0.001).convention


def test_the_first_wrong_step_is_worked():
    verdict = check(X, Y, log("not-simultaneous"), lr=0.01)
    assert (verdict.faults, verdict.first_wrong_step) == (["not-simultaneous"], 1)
    assert "b's gradient was taken after m had moved" in verdict.message
    assert "yours 2.552, expected 11;" in str(verdict)
    assert "b ← 0 − 0.01 × (−1100) = 11" in str(verdict)
    assert check(X, Y, log("stale-gradient"), lr=0.01).first_wrong_step == 2


def test_two_causes_combine():
    text = printed(history(X[1:], Y[1:], 0.01, 9, "x-missing"), FORMATS[0], 1, "", 1)
    assert check(X, Y, text, lr=0.01).faults == ["first-row-lost", "x-missing"]


def test_a_log_that_goes_wrong_for_no_known_reason_gets_no_cause():
    verdict = check(X, Y, [(m, b + (k >= 6) * k) for k, (m, b, _) in enumerate(ROWS)], lr=0.01)
    assert (verdict.verdict, verdict.faults, verdict.first_wrong_step) == ("wrong", [], 7)


def test_step_numbers_must_agree_too():
    text = "\n".join(f"{k * k} {m} {b}" for k, (m, b, _) in enumerate(ROWS)).replace(
        "\n", "\nstep "
    )
    assert check(X, Y, "step " + text, lr=0.01).verdict != "right"


def test_a_cost_of_unknown_make_is_not_passed():
    text = "\n".join(f"m {m} b {b} cost {c**0.7}" for m, b, c in ROWS)
    verdict = check(X, Y, text, lr=0.01)
    assert (verdict.verdict, verdict.parts["steps"]) == ("unknown", "right")


@pytest.mark.parametrize("text", ["99 7", "done", "cost 385000.0", "0 0 0"])
def test_too_little_to_go_on(text):
    verdict = check(X, Y, text, lr=0.01)
    assert (verdict.verdict, "--run" in str(verdict)) == ("unknown", True)


def test_right_code_with_a_bad_rate_and_what_a_log_cannot_tell():
    verdict = check(X, Y, history(X, Y, 0.1, 400), lr=0.1)
    assert (verdict.verdict, "blows up because α = 0.1" in str(verdict)) == ("right", True)
    assert "0.0254518" in str(verdict)
    centred = X - X.mean()
    assert check(centred, Y, history(centred, Y, 0.01, 9), lr=0.01).cannot_rule_out == [
        "not-simultaneous"
    ]


@pytest.mark.parametrize(
    "text", ["step 1 5.5\nstep 2000001 4.5", "1 " * 10_000_001, {"m": 1}], ids=len
)
def test_limits(text):
    with pytest.raises(InputError):
        check(X, Y, text, lr=0.01)


@pytest.mark.parametrize("options", ["", "--standardize", "--optimizer adam --batch-size 3"])
def test_our_own_history_is_right_and_the_command_reproduces_it(cli, options):
    cli(f"--lr 0.005 --steps 4000 --history h.csv {options}")
    status, out, _ = cli("--check h.csv --json " + options.replace("--standardize", ""))
    command = shlex.split(json.loads(out)["command"])[1:]
    cli("--history again.csv", *command)
    assert (status, Path("again.csv").read_text()) == (0, Path("h.csv").read_text())


def test_several_logs_get_a_row_each_and_a_bad_one_stops_nothing(cli):
    Path("a.txt").write_text(log())
    Path("b.txt").write_bytes(log("sign").encode("utf-16"))
    assert cli("--lr 0.01 --check a.txt a.txt")[0] == 0
    status, out, _ = cli("--lr 0.01 --check *.txt")
    assert (status, out.splitlines()[2].split()) == (1, ["b.txt", "wrong", "1", "sign"])
    status, out, err = cli("--lr 0.01 --json --check gone.txt a.txt")
    assert [row["verdict"] for row in json.loads(out)] == ["unreadable", "right"]
    assert (status, "gone.txt" in err) == (2, True)


def test_a_few_digits_that_agree_are_not_enough_either_way():
    assert check(X, Y, "cost 19572", lr=0.01, steps=1).verdict == "right"
    assert check(X / 10, Y / 100, "0.2 0.2", lr=0.01).verdict == "unknown"
    assert check(X, Y, "77 11", lr=0.01, steps=1).verdict == "unknown"
    assert check(X, Y, "77 77", lr=0.01, steps=1).verdict == "unknown"


@pytest.mark.parametrize(("made", "faults"), [(20, []), (30, []), (31, ["step-count"])])
def test_a_printout_may_stop_short_but_not_run_past(made, faults):
    assert check(X, Y, log(steps=made), lr=0.01, steps=30).faults == faults


def test_the_intercept_may_be_the_one_that_moved_first():
    m, b, rows = 0, 0, []
    for _ in range(5):
        b -= 0.02 * np.mean(m * X + b - Y)
        m -= 0.02 * np.mean((m * X + b - Y) * X)
        rows.append((m, b))
    assert "m's gradient was taken after b had moved" in check(X, Y, rows, lr=0.01).message


def test_a_command_that_would_list_all_the_points_is_left_out(cli):
    x = np.arange(100) / 37
    y = 2 * x + np.cos(x)
    Path("a.txt").write_text(printed(history(x, y, 0.01, 9), FORMATS[0], 1, "", 1))
    typed = [f"--xvals={','.join(map(str, x))}", f"--yvals={','.join(map(str, y))}"]
    status, out, _ = cli("--check a.txt", *typed)
    assert (status, "The right run" in out) == (0, False)
    Path("b.txt").write_text(log())
    assert "The right run: tui-linreg" in cli("--check b.txt")[1]


def test_steps_worked_by_hand_may_be_out_in_their_last_digits():
    def outcome(second):
        verdict = check([1, 2, 3], [2, 4, 7], [(0.206667, 0.206667), (second, second)], lr=0.01)
        return verdict.verdict, verdict.faults

    assert outcome(0.385778) == outcome(0.385796) == ("wrong", ["x-in-both"])
    assert outcome(0.386778) == ("unknown", [])
