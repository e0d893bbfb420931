"""Each program in programs.txt, under both of the recorder's drivers."""

import builtins
import random
import sys
import warnings
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pytest

from tui_linreg import InputError, watch
from tui_linreg.watching.hints import Hints
from tui_linreg.watching.outcome import judged
from tui_linreg.watching.record import Record
from tui_linreg.watching.recorder.output import Overheard
from tui_linreg.watching.recorder.recorder import Recorder
from tui_linreg.watching.recorder.rewriting import install, rewritten

XS = [1.2, 2.5, 3.1, 3.9, 4.4, 5.3, 6.0, 6.8, 7.7, 8.1, 9.4, 9.9]
YS = [5.1, 8.4, 8.9, 11.3, 11.6, 14.2, 14.8, 17.1, 18.0, 19.9, 21.5, 23.3]
TEXT = Path(__file__).with_name("programs.txt").read_text("utf-8")
PROGRAMS = {}
for part in TEXT.split("\n=== ")[1:]:
    heading, _, source = part.partition("\n")
    name, *expected = (field.strip() for field in (heading + "||").split("|"))
    PROGRAMS[name] = source, *expected[:3]


def variables():
    random.seed(0)
    np.random.seed(0)
    return {"__name__": "__main__", "XS": XS[:], "YS": YS[:]}


def by_rewriting(source, hints=None):
    recorder, before = Recorder(), set(vars(builtins))
    install(recorder)
    try:
        with (
            redirect_stdout(Overheard(sys.stdout, recorder, False, False)),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            exec(compile(rewritten(recorder, "mine.py", source), "mine.py", "exec"), variables())
    finally:
        for added in set(vars(builtins)) - before:
            delattr(builtins, added)
    return judged(Record(recorder.contents()), "mine.py", hints or Hints())


def by_tracing(source, folder=None):
    path = "<string>"
    if folder:
        path = folder / "mine.py"
        path.write_text(source, "utf-8")
    code, scope = compile(source, str(path), "exec"), variables()
    with redirect_stdout(StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with watch() as run:
            exec(code, scope)
    return run


def check(result, name):
    source, verdict, fault, words = PROGRAMS[name]
    found, report = result.to_dict(), " ".join(str(result).split())
    assert (found["verdict"], bool(result)) == (verdict, verdict == "right"), report
    assert not fault or found["faults"] == [fault], report
    assert words in report
    marked = [n for n, line in enumerate(source.splitlines(), 1) if line.endswith("# here")]
    assert not marked or [found["line"]] == marked


@pytest.mark.parametrize("name", PROGRAMS)
def test_run(name):
    check(by_rewriting(PROGRAMS[name][0]), name)


@pytest.mark.parametrize("name", [name for name in PROGRAMS if PROGRAMS[name][1] != "unknown"])
def test_watch(name, tmp_path):
    check(by_tracing(PROGRAMS[name][0], tmp_path), name)


@pytest.mark.parametrize("name", [name for name in PROGRAMS if PROGRAMS[name][1] == "right"][::3])
def test_watch_with_no_source(name):
    check(by_tracing(PROGRAMS[name][0]), name)


def test_it_finds_the_points_the_start_and_each_step():
    descent = by_rewriting(PROGRAMS["a split, a test cost and a library to compare with"][0]).main
    evidence, found = descent.judgement.evidence, descent.to_dict()
    assert (evidence.data.x.tolist(), evidence.data.y.tolist()) == (XS[:9], YS[:9])
    assert evidence.rows.line(1) == pytest.approx(
        (0.02 * np.dot(XS[:9], YS[:9]) / 9, 0.02 * np.mean(YS[:9]))
    )
    assert (found["slope"], found["intercept"]) == pytest.approx(
        np.polyfit(XS[:9], YS[:9], 1), rel=1e-3
    )
    assert (found["rows"], found["converged"]) == (9, True)
    assert found["parts"] == {"steps": "right", "cost": "right", "answer": "right"}


def test_each_line_shows_the_values_that_it_set():
    listing = by_rewriting(PROGRAMS["a slip inside the function"][0]).main.listing
    dm, db = -2 * np.dot(XS, YS) / 12, -np.mean(YS)
    values = {line.number: texts for line, texts in listing.values_at(0).items()}
    assert (values[2], values[3]) == ([f"dm = {dm:.6g}"], [f"db = {db:.6g}"])
    assert sorted(values[10]) == [f"b = {-0.01 * db:.6g}", f"m = {-0.01 * dm:.6g}"]


def test_options_settle_what_it_cannot_tell():
    source = "import numpy as np\nz = np.log(XS)\n" + PROGRAMS["points made inside the loop"][0]
    assert by_rewriting(source, Hints.of(Hints().plan, "w,b", "z, table[:, 1]"))
    with pytest.raises(InputError, match="two variables"):
        watch(parameters="w")


def test_watch_passes_output_and_errors_on_and_leaves_nothing_behind(capsys):
    m = b = 0.0
    before = sys.stdout, sys.gettrace()
    with pytest.raises(ZeroDivisionError), watch() as run:  # noqa: PT012
        for step in range(9):
            errors = [m * x + b - y for x, y in zip(XS, YS, strict=True)]
            m -= 0.01 * np.dot(errors, XS) / 12
            print(1 / (5 - step))
            b -= 0.01 * sum(errors) / 12
    assert (sys.stdout, sys.gettrace()) == before
    assert capsys.readouterr().out.startswith("0.2\n0.25\n")
    assert (run.verdict, run.steps) == ("right", 5)
