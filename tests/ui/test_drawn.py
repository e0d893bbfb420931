"""The panes of text say what is true of the selected step, and a lesson gives nothing away."""

import re
from pathlib import Path

import numpy as np
import pytest
from textual import events

from tests.helpers import X, Y, textbook_descent
from tests.ui.driver import LARGE, LECTURE, SMALL, opened
from tui_linreg.session.lessons import load_lesson


def table_of(ui):
    rows = re.findall(r"│[▸ ] *(\d+ [^│█]*)", ui.pane("steps"))
    return [[float(cell) for cell in row.replace("◆", " ").split()] for row in rows]


async def test_each_row_of_the_table_keeps_its_own_numbers_and_rate():
    async with opened("--lr 0.01 --pane steps", size=LECTURE) as ui:
        await ui.press("n", "n", "plus", "n", "n", "p")
        before = textbook_descent(X, Y, 0.01, 2)
        after = textbook_descent(X, Y, 0.012, 2, *before[-1, :2])
        table = table_of(ui)
        assert [row[1:6] for row in table] == pytest.approx(np.vstack([before[:2], after]), 1e-5)
        assert [row[6:] for row in table] == [[0.01], [], [0.012], [], []]
        assert ui.colour_of("76.8000") == ui.theme_colour("foreground")
        assert ui.colour_of(f"{after[-1, 0]:.4f}") != ui.theme_colour("foreground")  # it lies ahead


async def test_the_table_shows_the_rate_that_a_schedule_gives_each_step():
    async with opened("--lr 0.008 --schedule step:2,0.5 --pane steps", size=LECTURE) as ui:
        await ui.press_at_once(*"nnnnn")
        assert [row[6:] for row in table_of(ui)] == [[0.008], [], [0.004], [], [0.002], []]


async def test_the_wheel_and_the_scroll_bar():
    async with opened("--pane steps", size=SMALL) as ui:
        await ui.press_at_once(*"n" * 100)
        x, bottom = ui.place_of("█")
        assert "▸  100" in ui.screen.splitlines()[bottom]
        await ui.mouse(events.MouseScrollUp, (10, 10))
        assert ui.step == 97
        await ui.click_at((x, bottom - ui.app.dashboard.steps.page + 1))
        assert (ui.step, "◀ rewound" in ui.screen) == (0, True)
        assert "▸    0" in ui.screen.splitlines()[ui.place_of("█")[1]]


async def test_the_slope_and_the_intercept_keep_their_names_everywhere():
    async with opened("--notation wb --hold m --start 80,-5 --lr 0.1") as ui:
        best = np.mean(Y - 80 * X)
        diagnosis = ui.prose("diagnosis")
        assert f"Best, w held y = 80.0000x + {best:.4f}" in diagnosis
        assert f"Distance from it w 0, b {best + 5:.3g}" in diagnosis
        assert "hold w" in ui.pane("status")
        assert re.search("step +w +b +∂MSE/∂w +∂MSE/∂b", ui.pane("steps"))
        assert "w is held, so it stays = 80" in ui.pane("worked")
        await ui.press("?")
        assert "ŷ = wx + b" in ui.screen


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ("--hold b --start 1,7 --lr 0.01 --max-iter 300", "w is the best there is with b held"),
        ("--hold m --start 7,1 --lr 0.4", "b is the best there is with w held"),
        ("--start 3,6.67 --lr 1e-9 --stop change --tol 1000", "w is 3 and should be 98.79"),
        ("--start 98.79,500 --lr 1e-9 --stop change --tol 1000", "b is 500 and should be 6.667"),
    ],
)
async def test_the_diagnosis_names_the_right_parameter(options, sentence):
    async with opened(f"--notation wb --speed max --pane diagnosis {options}", size=LECTURE) as ui:
        await ui.press("space")
        await ui.wait_for(lambda: ui.app.session.ending)
        assert sentence in ui.prose("diagnosis")


async def test_a_rewound_race_stands_as_it_did_at_that_step():
    async with opened("--lr 0.01,0.5 --max-iter 30 --pane diagnosis", size=LECTURE) as ui:
        await ui.press_at_once(*"n" * 30)
        assert "2 α 0.5 diverged at" in ui.prose("diagnosis")
        await ui.press("home", "n")
        slow, fast = (textbook_descent(X, Y, rate, 1)[1, 4] for rate in (0.01, 0.5))
        pattern = r"▸1 α 0.01 running MSE (\S+) 2 α 0.5 diverging MSE (\S+)"
        costs = re.search(pattern, ui.prose("diagnosis")).groups()
        assert [*map(float, costs)] == pytest.approx([slow, fast], rel=1e-5)


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_lesson_gives_nothing_away_until_its_run_ends(size):
    path = Path(__file__).parents[1] / "stored" / "lesson-2-question.toml"
    lesson = load_lesson(path)
    [stage] = lesson.stages
    giveaways = "104%|0.02545|[Dd]iverg|stable"
    async with opened("--speed max --lesson", path, size=size) as ui:
        await ui.until("Predict")
        assert ui.prose("lesson") == f"{lesson.title}. {stage.question} Predict, then press space."
        assert ui.colour_of("rate α 0.026 ", skip=7) != ui.theme_colour("error")
        for keys in (["a"], ["escape", "6"], ["8"], ["escape", "n"]):
            await ui.press(*keys)
            await ui.look_ahead()
            assert not re.search(giveaways, ui.screen), keys
        await ui.press("space")
        await ui.until("✗ diverged")
        assert ui.prose("lesson") == f"{lesson.title}. {stage.answer}"
        assert ui.colour_of("rate α 0.026 ", skip=7) == ui.theme_colour("error")
        await ui.press("a")
        assert "0.0254518" in ui.app.screen.query_one("#hint").content
