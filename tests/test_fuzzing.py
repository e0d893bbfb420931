"""Seeded damage to what our parsers read: a result or our own error. FUZZ_ROUNDS sets how much.

The table reader's share is in reading/test_properties.py.
"""

import os
import random
from contextlib import suppress

import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import X, Y, session_of
from tui_linreg import InputError, check
from tui_linreg.output.lesson_file import lesson_toml
from tui_linreg.output.report import text_report
from tui_linreg.progress import unwatched
from tui_linreg.session.editing import Editor
from tui_linreg.session.lessons import load_lesson
from tui_linreg.session.loading import Request

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "20"))
PIECES = [
    *"0123456789-.,e[]=\"' \n",
    "nan",
    "inf",
    "1e308",
    "1e-320",
    "9" * 400,
    "true",
    "{a=1}",
    "\0",
    "٣",
]
VALUES = [
    "nan",
    "-1",
    "0",
    "1e308",
    "1e-320",
    "true",
    "[]",
    "[[1]]",
    "{a=1}",
    '""',
    '"none"',
    "[1,2]",
    "2024-01-01",
    "9" * 30,
]


def damaged(text, rng):
    letters = list(text)
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(letters))
        letters[at : at + rng.randint(0, 3)] = [rng.choice(PIECES)]
    return "".join(letters)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_logs(seed):
    rng = random.Random(seed)
    text = printed(history(X, Y, 0.01, rng.choice([1, 2, 9])), rng.choice(FORMATS), 1, ".4f", 1)
    options = rng.choice([{}, {"lr": 0.01}, {"lr": 0.01, "steps": 9}])
    with suppress(InputError):
        assert str(check(X, Y, damaged(text, rng), **options)).startswith(
            ("Right", "Wrong", "Unknown")
        )


def test_lessons(tmp_path):
    session = session_of(
        lr=0.01, optimizer="adam", batch_size=3, max_iter=60, predict="2", tol=1, speed=5
    )
    session.forward(9)
    Editor(session).add(3, 4)
    good, outcomes = lesson_toml(session, None).decode(), set()
    for seed in range(30 * ROUNDS):
        rng, lines = random.Random(seed), good.splitlines()
        row = rng.randrange(len(lines))
        lines[row] = lines[row].partition("=")[0] + "= " + rng.choice(VALUES)
        text = damaged(good, rng) if seed % 4 == 0 else "\n".join(lines)
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        try:
            opened = Request.of({}, lesson=load_lesson(tmp_path / "a.toml")).load(unwatched)
            opened.forward(100)
            outcomes.add(bool(text_report(opened)))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
