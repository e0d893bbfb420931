import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import X, Y
from tui_linreg import fit
from tui_linreg.output.command import powershell_word
from tui_linreg.session.lessons import DEFAULT_FILE

APP = [sys.executable, "-m", "tui_linreg"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


def test_the_documented_results(cli):
    status, out, _ = cli("--xvals 1,2,3,4,5 --yvals 2,4,6,8,10 --lr 0.01 --tol 1e-3")
    assert status == 0
    assert out.startswith(
        "Converged at iteration 573, MSE=0.000994\nResult: slope = 1.9795, intercept = 0.0739\n"
    )
    status, out, _ = cli("--lr 0.01 --tol 1e-3 --max-iter 10000 --file", DEFAULT_FILE)
    assert status == 0
    assert "Result: slope = 98.7879, intercept = 6.6667" in out
    assert "MSE cannot go below 1987.88" in out


def test_a_large_result_shows_only_the_digits_that_it_has(cli):
    assert "intercept = -197765433\n" in cli("--xvals 1990,1991 --yvals 1234567,1334567")[1]


def test_negative_and_tiny_values(cli):
    _, out, _ = cli("--xvals -3,-1,2 --yvals -2.06e-6,-6.2e-7,1.54e-6 --start -1e-7,0")
    assert "Result: slope = 7.2e-7, intercept = 1e-7" in out


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--lr 0.03", "diverged"),
        ("--lr 1e-5", "max_iter"),
        ("--lr .01 --stop change --tol 1", "stalled"),
    ],
)
def test_a_run_that_did_not_converge_exits_1_and_gives_no_result(cli, line, status):
    code, out, _ = cli(line)
    assert code == 1
    assert "Result:" not in out
    assert "not the answer" in out
    summary = json.loads(cli(line, "--json")[1])
    assert summary["status"] == status
    assert summary["diagnosis"] in out


@pytest.mark.parametrize(
    "line", ["--lr 0.03", "--lr 0.01 --max-iter 500 --cost half-mse", "--lesson false-convergence"]
)
def test_the_suggested_fix_converges(cli, line):
    suggestion = cli(line)[1].split("Try ")[1].split(",")[0]
    assert cli(f"{line} {suggestion}")[0] == 0


def test_automatic_standardizing_is_explained(cli):
    status, out, _ = cli("--xvals 2001,2002,2003 --yvals 1,3,5")
    assert status == 0
    assert "slope = 2.0000, intercept = -4001.0000" in out
    assert "x is standardized: on raw x, α = 0.01 would diverge" in out


def test_comparing_rates(cli):
    status, out, _ = cli("--lr 0.001,0.01,0.025,0.026")
    expected = ["max_iter", "converged", "converged", "diverged"]
    assert status == 1
    assert [line.split()[1] for line in out.splitlines()[1:5]] == expected
    assert [
        run["status"] for run in json.loads(cli("--lr 0.001,0.01,0.025,0.026 --json")[1])
    ] == expected


def test_half_mse_keeps_the_mse_in_json(cli):
    summary = json.loads(cli("--cost half-mse --lr 0.04 --json")[1])
    assert (summary["mse"], summary["cost"]) == pytest.approx((1987.878788, 993.939394))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.csv", "No such file"),
        (".", "cannot read it"),
        ("a.csv --xvals 1,2 --yvals 1,2", "one way"),
        ("--xvals 1,2", "go together"),
        ("--xvals 1,2,3 --yvals 1,2", "pair up"),
        ("--xvals 1 --yvals 1", "two points"),
        ("--xvals 2,2 --yvals 1,2", "constant"),
        ("--xvals 1,b --yvals 1,2", 'not "b"'),
        ("--xvals 1,nan,3 --yvals 1,2,3", "finite"),
        ("--lr 0", "above zero"),
        ("--lr -1e-3", "above zero"),
        ("--lr nan", "finite"),
        ("--lr=", "finite"),
        ("--tol inf", "finite"),
        ("--max-iter 10000001", "10,000,000"),
        ("--speed fast", "auto, max"),
        ("--start 1", "slope and an intercept"),
        ("--lesson nope", "false-convergence"),
        ("--json --plot", "JSON alone"),
        ("--history no/such/folder.csv", "does not exist"),
        ("--steps -1", "whole number"),
        ("--steps 1.5", "whole number"),
        ("--steps 5 --tol 1", "cannot go with --tol"),
        ("--steps 5 --max-iter 9", "cannot go with --max-iter"),
        ("--hold x", "one of m, b"),
        ("--notation ab", "one of mb, wb, theta"),
        ("--predict soon", "Cannot predict"),
        ("--optimizer adam --momentum 0.5", "tunes momentum or nesterov"),
        ("--momentum 1", "below 1"),
        ("--betas 0.9", "two numbers"),
        ("--batch-size 0", "whole number"),
        ("--schedule step:10", "step:N,F"),
        ("--schedule step:10,2", "at most 1"),
        ("--lr 0.1,0.2,0.3 --batch-size 1,2", "varies one setting"),
        ("--figure fit.jpg", ".png, .svg"),
        ("--figure a.png --charts pie", "one of fit"),
        ("--charts fit", "needs --figure"),
        ("--encoding klingon", "no encoding"),
        ("--xvals 1,000,2,000 --yvals 1,2,3,4", "ambiguous"),
        ("- --check -", "only once"),
        ("--check missing.txt", "No such file"),
        ("--frobnicate", "unrecognized"),
    ],
)
def test_bad_input_gets_one_message(cli, line, message):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_history_has_every_step_at_full_precision(cli, tmp_path):
    cli("--history steps.csv")
    rows = list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))
    for name, column in fit(X, Y).steps.items():
        assert [float(row[name]) for row in rows] == column.tolist()


@posix
def test_history_never_replaces_the_input(cli, tmp_path):
    data = tmp_path / "in.csv"
    data.write_text("1,2\n2,5\n")
    (tmp_path / "link.csv").symlink_to(data)
    for target in ("in.csv", "link.csv"):
        assert "the input file" in cli("in.csv --history", target)[2]
    with data.open() as piped:
        done = subprocess.run([*APP, "-", "--history", data], stdin=piped, capture_output=True)
    assert (done.returncode, data.read_text()) == (2, "1,2\n2,5\n")


@posix
def test_a_failed_write_keeps_the_old_file(tmp_path):
    import resource

    (tmp_path / "h.csv").write_text("precious")
    done = subprocess.run(
        [*APP, "--force", "--history", tmp_path / "h.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@posix
def test_sigterm_while_writing_leaves_nothing(tmp_path):
    arguments = ["--lr", "1e-9", "--max-iter", "2e6", "--history", tmp_path / "h.csv"]
    process = subprocess.Popen([*APP, *arguments], stdout=subprocess.DEVNULL)
    while not any(tmp_path.iterdir()):
        assert process.poll() is None
        time.sleep(0.01)
    process.terminate()
    assert (process.wait(), list(tmp_path.iterdir())) == (143, [])


@posix
@pytest.mark.parametrize("arguments", [[], ["--plot"], ["--history", "/dev/stdout"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*APP, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_message():
    done = subprocess.run(
        ["sh", "-c", '"$@" >/dev/full', "sh", *APP], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
@pytest.mark.parametrize("arguments", [["--lr", "0.03", "--plot"], ["--help"]])
def test_a_console_without_greek(encoding, arguments):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*APP, *arguments], env=env, capture_output=True)
    assert done.stderr == b""
    assert b"alpha" in done.stdout
    assert b"??" not in done.stdout


@pytest.mark.parametrize("plain", [False, True])
def test_plot_prints_both_charts(cli, plain):
    out = cli("--plot" + " --plain" * plain)[1]
    assert "y = 98.7879x + 6.6667" in out.split("\nFit\n")[1]
    assert "lowest 1987.88" in out.split("\nCost")[1]
    assert any("⠁" <= letter <= "⣿" for letter in out) != plain


def test_names_reach_the_terminal_as_text(cli, tmp_path):
    (tmp_path / "a.csv").write_text("\x1b[31mred,Price [USD]\n1,2\n2,5\n")
    out = cli("a.csv --plot")[1]
    assert "\x1b" not in out
    assert out.count("Price [USD]") == 2


HOSTILE_NAME = "it's \x1b[31m\x9b2J\u202e\\n!$HOME\n"


@posix
@pytest.mark.parametrize("name", [HOSTILE_NAME, "-a b", "caf\udce9"], ids=ascii)
def test_the_right_run_is_safe_to_print_and_works_when_pasted(cli, name):
    Path(f"{name}.csv").write_bytes(DEFAULT_FILE.read_bytes())
    Path(f"{name}.log").write_text(printed(history(X, Y, 0.01, 9), FORMATS[0], 1, "", 1))
    out = cli("", f"--file={name}.csv", f"--check={name}.log")[1]
    assert all(line.isprintable() for line in out.split("\n"))
    arguments = out.split("The right run: tui-linreg ")[1]
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {arguments}"])
    assert cli("", *os.fsdecode(words).split("\0")[:-1])[1].startswith("Completed at iteration")


@posix
@pytest.mark.parametrize(
    "line",
    [
        "NAME.csv",
        "NAME.missing",
        "--lesson NAME.toml",
        "--lesson NAME.csv",
        "--lesson NAME.missing",
        "--check NAME.log NAME.log",
        "--check NAME.log NAME.missing --json",
        "--history NAME.csv",
        "--figure NAME.jpg",
        "NAME.csv --x-col NAME",
        "NAME.csv --predict NAME",
    ],
)
def test_no_message_passes_on_the_codes_in_a_name(cli, line):
    Path(f"{HOSTILE_NAME}.csv").write_text("x,y\n1,2\n2,5\n")
    Path(f"{HOSTILE_NAME}.toml").write_text('title="T"\nquestion="Q"\nanswer="A"\nx=[1,2]\ny=[2,5]')
    Path(f"{HOSTILE_NAME}.log").write_text("no numbers")
    _, out, err = cli("", *(word.replace("NAME", HOSTILE_NAME) for word in line.split()))
    assert (out + err).replace("\n", "").isprintable()


def test_powershell_is_given_control_codes_by_number():
    assert powershell_word('a\x1b$"\U000e0001') == '"a$([char]27)`$`"$([char]56128)$([char]56321)"'


@posix
@pytest.mark.parametrize(
    "line",
    [
        "loop.png",
        "--history loop.png",
        "--history loop.png/h.csv",
        "--figure loop.png",
        "--figure loop.png --history h.csv",
        "--lesson loop.png",
        "--check loop.png",
    ],
)
def test_a_loop_of_links_is_named(cli, line):
    Path("loop.png").symlink_to("loop.png")
    status, out, err = cli(line)
    assert (status, out, "symbolic links" in err) == (2, "", True)


def test_a_teacher_can_add_a_lesson_without_code(cli, tmp_path):
    (tmp_path / "d.csv").write_text("a,b,c\n1,0,3\n2,0,5\n")
    text = 'title="T"\nquestion="Q?"\nanswer="A."\nfile="d.csv"\nx_col="a"\ny_col=3\nlr=[0.1, 9]\n'
    (tmp_path / "mine.toml").write_text(text)
    assert "diverged" in cli("--lesson mine.toml")[1]
    out = cli("--lesson mine.toml --lr 0.1")[1]
    assert "slope = 2.0000, intercept = 1.0000" in out
    assert "Q?" not in out  # it was asked about another run
    assert cli("--lesson mine.toml")[1].endswith("Lesson: T\nQ?\nA.\n")
    (tmp_path / "mine.toml").write_text(text + "rate=1")
    assert 'the key "rate"' in cli("--lesson mine.toml")[2]


def test_the_course_example_completes(cli):
    status, out, _ = cli("--xvals 1,2 --yvals 300,500 --cost half-mse --lr 0.01 --steps 10000")
    assert (status, "slope = 199.9929, intercept = 100.0116" in out) == (0, True)
    assert cli("--lr 0.03 --steps 9")[0] == 1


def test_a_small_slope_over_large_x_gets_the_digits_that_it_needs(cli):
    out = cli("--xvals 240000,20000,130000 --yvals 3352,8071,5711")[1]
    assert "slope = -0.02145, intercept = 8499.8333" in out


def test_notation_changes_labels_and_not_names(cli):
    assert "θ₁ and θ₀ match" in cli("--notation theta")[1]
    assert "Distance from it    w " in cli("--notation wb --history h.csv")[1]
    assert Path("h.csv").read_text().startswith("step,lr,m,b,grad_m,grad_b,mse\n")


def test_predictions(cli):
    summary = json.loads(cli("--xvals 1,2,3 --yvals 3,5,7 --predict 2.5,-10 --json")[1])
    assert (summary["predictions"], summary["extrapolated"]) == (
        pytest.approx([6, -19]),
        [False, True],
    )
    out = cli("--xvals 1,2,3 --yvals 3,5,7 --predict 2.5,-10")[1]
    assert "At x = 2.5, y = 6.0000\nAt x = -10, y = -19.0000 (extrapolated" in out
    assert "did not converge, so these" in cli("--predict 3 --lr 1e-6")[1]


@pytest.mark.parametrize(
    ("rows", "asked", "expected"),
    [
        ("28/02/2024;1\n01/03/2024;3", "02/03/2024,2024-02-29", [4, 2]),
        ("Jan 30, 2024;1\nJan 31, 2024;2", "Feb 2, 2024,Feb 3, 2024", [4, 5]),
        ("1,5;3\n2,5;5", "3,5", [7]),
        ("1,5;3\n2,5;5", "3,5;4", [7, 8]),
        ("$1,000.50;1\n$2,000.50;2", "$3,000.50;4000.5", [3, 4]),
        ("10:00;1\n11:00;3", "10:30", [2]),
    ],
)
def test_x_is_given_as_the_file_writes_it(cli, rows, asked, expected):
    Path("d.csv").write_text(f"x;y\n{rows}\n")
    assert json.loads(cli("d.csv --json --predict", asked)[1])["predictions"] == pytest.approx(
        expected
    )


def test_history_replaces_only_its_own_kind(cli):
    for old, status in [("", 0), ("x,y\n1,2\n", 2), ("step,lr,m,b,my notes\n", 2)]:
        Path("h.csv").write_text(old)
        assert cli("--steps 1 --history h.csv")[0] == status
        assert (Path("h.csv").read_text() == old) == bool(status)
    assert cli("--steps 1 --force --optimizer adam --history h.csv")[0] == 0
    assert cli("--steps 1 --history h.csv")[0] == 0
    Path("l.toml").write_text('title="T"\nquestion="Q"\nanswer="A"')
    assert "the input file" in cli("--lesson l.toml --force --history l.toml")[2]


@posix
@pytest.mark.parametrize("stream", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])
def test_a_stream_is_written_to_and_never_replaced(tmp_path, stream):
    (tmp_path / "log").write_text("earlier\n")
    line = f'"$@" --steps 1 --history {stream} log'
    subprocess.run(["sh", "-c", line, "sh", *APP], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "log").read_text().startswith("earlier\nstep,lr,m,b,")


def test_running_out_of_memory_is_one_message(cli, monkeypatch):
    monkeypatch.setattr(np, "empty", lambda *_, **__: bytearray(1 << 62))
    assert cli("") == (2, "", "tui-linreg: Out of memory. Try a smaller file, or fewer steps.\n")


def test_the_history_names_a_method_that_is_not_plain(cli):
    cli(
        "--optimizer momentum --batch-size 4 --schedule step:2,0.5 --lr 0.004 --steps 3 "
        "--history h.csv"
    )
    rows = list(csv.DictReader(Path("h.csv").read_text().splitlines()))
    assert [(row["lr"], row["epoch"]) for row in rows] == [("0.004", "1")] * 2 + [
        ("0.002", "1"),
        ("0.002", "2"),
    ]
    assert [rows[0][key] for key in ("optimizer", "batch_size", "schedule")] == [
        "momentum",
        "4",
        "step:2,0.5",
    ]


def test_shell_completion_knows_the_options_and_their_choices(cli):
    script = cli("--completion bash")[1]
    assert ("--optimizer" in script, "nesterov" in script) == (True, True)


def test_the_reports_figures(cli):
    assert "R²                  0.975904\n  RMSE                44.5856\n" in cli("")[1]
