"""The course's last lesson: its skeleton, filled in as a learner would."""

import re
import sys
from pathlib import Path

import pytest

from tests.course_figures import FIVE
from tests.ui.driver import SMALL, opened
from tui_linreg.session.lessons import SKELETON, bundled_lessons
from tui_linreg.session.logbook import Logbook

FIRST = FIVE.path(0.1, 1)[1]
PARTS = [
    "y - (m * x + b)",
    "error ** 2 / n",
    "-2 * error * x / n",
    "-2 * error / n",
    "m - learning_rate * m_gradient",
    "b - learning_rate * b_gradient",
]


def filled_in(parts):
    text = SKELETON.read_text("utf-8")
    for part in parts:
        text = text.replace("= TODO", f"= {part}", 1)
    return text


async def test_it_is_saved_under_a_new_name_and_hinted_at_part_by_part(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my_descent.py").write_text("mine")
    lesson = [bundled_lessons()["your-own"]]
    async with opened("--lesson your-own", size=SMALL) as ui:
        await ui.press("enter")
        await ui.until("Press Enter to save")
        assert len([*Path().iterdir()]) == 1
        await ui.press("enter")
        for count in range(len(PARTS)):
            await ui.until(f"Part {count + 1} of 6")
            assert ("my_descent-2.py" in ui.screen, "NameError" in ui.screen) == (True, False)
            assert Logbook().finished(lesson) == [False]
            Path("my_descent-2.py").write_text(filled_in(PARTS[: count + 1]), "utf-8")
        await ui.until("You have written gradient descent.")
        forgetful = [*PARTS[:4], "m - m_gradient", "b - b_gradient"]  # as if α were 1
        Path("my_descent-2.py").write_text(filled_in(forgetful), "utf-8")
        await ui.until("Unfinished: mend the marked line")
        assert re.search(r"✗ +24 +m = m - m_gradient", ui.screen)
        Path("my_descent-2.py").write_text(filled_in(PARTS), "utf-8")
        await ui.until("You have written gradient descent.")
        assert ui.player.session.run.line(1) == pytest.approx(FIRST)
    assert (Logbook().finished(lesson), Path("my_descent.py").read_text()) == ([True], "mine")


@pytest.mark.parametrize(
    ("number", "slip", "hint"),
    [
        (1, "y - m * x + b", "Part 1 of 6"),
        (1, "m * x + b - y", "first time round, the last point's error should be 10, not -10."),
        (2, "error ^ 2 / n", "Part 2 of 6"),
        (2, "error ** 2", f"cost should be {FIVE.cost(0, 0):g}, not 169."),
        (3, "-2 * error / n", "Part 3 of 6"),
        (4, "-2 * error", "Part 4 of 6"),
        (5, "m - m_gradient", f"m should be {FIRST[0]:g}, not 18."),
        (6, "b + learning_rate * b_gradient", "Part 6 of 6"),
    ],
)
def test_a_slip_gets_the_hint_for_its_part(cli, number, slip, hint):
    parts = [*PARTS[: number - 1], slip, *PARTS[number:]]
    Path("a.py").write_text(filled_in(parts), "utf-8")
    out = cli("--run a.py --python", sys.executable)[1]
    assert (hint in out, "You have written" in out) == (True, False)


def test_another_convention_is_no_slip(cli):
    parts = ["m * x + b - y", "error ** 2 / (2 * n)", "error * x / n", "error / n", *PARTS[4:]]
    Path("a.py").write_text(filled_in(parts).replace("rate = 0.1", "rate = 0.2"), "utf-8")
    assert "You have written" in cli("--run a.py --python", sys.executable)[1]


def test_no_praise_for_a_run_that_diverges_and_no_hint_for_another_program(cli):
    text = filled_in(PARTS).replace("rate = 0.1", "rate = 0.3")
    Path("a.py").write_text(text, "utf-8")
    assert "not reached the bottom" in cli("--run a.py --python", sys.executable)[1]
    Path("a.py").write_text(text.partition("\n")[2], "utf-8")
    assert "the bottom" not in cli("--run a.py --python", sys.executable)[1]
