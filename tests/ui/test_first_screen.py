"""What a beginner meets: the first screen, the help, the palette and the list of files."""

import os
import re
from pathlib import Path

import pytest

from tests.helpers import X, Y, textbook_descent
from tests.ui.driver import LARGE, LECTURE, SMALL, opened
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.session.course import Course
from tui_linreg.session.lessons import load_lesson
from tui_linreg.ui.file_dialog import entries_for
from tui_linreg.ui.keys import do
from tui_linreg.ui.palette import Commands

IDEA = "Gradient descent nudges m and b, step by step, to fit the line to the points."
JARGON = r"\btol\b|unequal|\blog\b|above|Condition|RMSE|R²|−gradient| \+\d"


@pytest.mark.parametrize("size", [SMALL, (120, 30), LARGE])
async def test_it_says_what_is_happening_in_plain_words_and_offers_the_course(size):
    async with opened(size=size) as ui:
        for steps in (0, 200, 9000):
            ui.app.session.forward(steps)
            await ui.look_ahead()
            assert ui.screen.startswith(f" {IDEA}")
            assert "learning rate α 0.01 " in ui.screen
            assert "─ Cost vs. Iteration ─" in ui.screen
            assert re.findall(JARGON, ui.screen) == []
        await ui.click("for the course")
        await ui.until(load_lesson(Course.bundled().paths[0]).title)
        assert IDEA not in ui.screen


async def test_other_data_gets_no_introduction_and_a_maximized_diagnosis_has_every_figure():
    async with opened("--xvals=-1,0,1,2,3 --yvals 2,2,5,6,10") as ui:
        assert ("nudges" in ui.screen, "New here" in ui.screen) == (False, False)
        await ui.press("6")
        assert re.search("Condition number +5.82843", ui.screen)


async def test_help_gives_the_idea_and_then_the_formulas_on_one_small_screen():
    async with opened("--notation theta", size=SMALL) as ui:
        await ui.press("?")
        parts = "A line misses", "overshoots", "θ₁ ← θ₁ − α·∂MSE/∂θ₁", "Quit and print"
        places = [ui.screen.index(part) for part in parts]
        assert places == sorted(places)


async def test_the_palette_finds_panes_optimizers_and_lessons_by_everyday_words():
    wanted = {
        "parabola": do("maximize", "slices"),
        "contour": do("maximize", "surface"),
        "loss curve": do("maximize", "cost"),
        "sgd": do("prompts.ask", "batch_size"),
        "normal equation": do("files.open_lesson", 7),
        "raise alpha": do("change_rate", True),
    }
    wanted |= {one.title: do("set", "optimizer", name) for name, one in OPTIMIZERS.items()}
    for number, path in enumerate(Course.bundled().paths):
        wanted[f"lesson {number + 1}: {load_lesson(path).title}"] = do("files.open_lesson", number)
    async with opened(size=SMALL) as ui:
        with ui.app._context():
            commands = Commands(ui.app.dashboard)
            await commands.startup()

        async def found(query):
            hits = sorted([hit async for hit in commands.search(query)], reverse=True)
            return [hit.command.args[0] for hit in hits]

        assert {query: (await found(query))[0] for query in wanted} == wanted
        assert do("maximize", "surface") in (await found("bowl"))[:2]
        assert await found("zebra") == []


async def test_the_palette_opens_with_a_colon_and_opens_a_lesson():
    title = load_lesson(Course.bundled().paths[1]).title
    async with opened(size=SMALL) as ui:
        await ui.press(":", *"lesson 2:")
        await ui.until("Part of the course")
        await ui.press("enter")
        await ui.wait_for(lambda: title in ui.pane("lesson"))


async def test_the_open_dialog_lists_files_and_goes_into_folders(folder):
    Path("more").mkdir()
    for name in ("more/[b]inner.csv", "top.csv", "notes.pdf", ".hidden.csv"):
        Path(name).write_text("x,y\n1,2\n2,4\n3,7\n", encoding="utf-8")
    assert [entry.name for entry in entries_for("")] == ["top.csv", f"more{os.sep}", f"..{os.sep}"]
    assert [entry.name for entry in entries_for("N")] == ["notes.pdf"]
    async with opened(size=SMALL) as ui:
        await ui.press("o")
        await ui.until("top.csv")
        await ui.press("down", "down", "enter")
        await ui.until("[b]inner.csv")
        await ui.press("down", "enter")
        await ui.until("[b]inner.csv · 3 points")
        await ui.press("o")
        await ui.until("top.csv")
        await ui.click("top.csv")
        await ui.until("top.csv · 3 points")


@pytest.mark.parametrize("size", [LECTURE, LARGE])
async def test_a_key_or_a_click_chooses_whom_the_tables_follow(size):
    def row(rate):
        return pytest.approx([2, *textbook_descent(X, Y, rate, 2)[2]], rel=1e-3)

    async with opened("--lr 0.001,0.01,0.02", size=size) as ui:
        await ui.press("n", "n", ";")
        assert (ui.row[:6], "▸2 α 0.01" in ui.screen) == (row(0.01), True)
        await ui.click("3 α 0.02 ")
        assert (ui.row[:6], "Steps · α 0.02" in ui.screen) == (row(0.02), True)


async def test_fitting_by_hand_begins_at_the_start_and_not_at_the_answer():
    async with opened("--start 5,7") as ui:
        ui.app.session.finish()
        await ui.press("h")
        assert "y = 5x + 7" in ui.pane("fit")
