"""Edited points and the run meant for --history outlast whatever would replace them."""

from pathlib import Path

import pytest

from tests.helpers import session_of
from tests.ui.driver import SMALL, opened
from tui_linreg.errors import InputError
from tui_linreg.output.saving import save_new
from tui_linreg.ui.saves import rescue

QUESTION = "Save the edited points?"
RAISE_A_POINT = "j", "up", "escape"
SAVE_POINTS = "k", "down", "down", "enter"
EDITED = "# 1 point edited by hand\nx,y\n1.0,2.1\n2.0,4.0\n3.0,7.0\n"

pytestmark = pytest.mark.usefixtures("two_files")


@pytest.fixture
def two_files():
    Path("a.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    Path("b.csv").write_text("x,y\n1,1\n2,0\n")


async def change_a_reading_setting(ui):
    await ui.act("set", "y_col", "2")


WAYS_TO_OTHER_DATA = {
    "next lesson": lambda ui: ui.press("."),
    "menu of lessons": lambda ui: ui.press("m", "enter"),
    "file": lambda ui: ui.enter("o", "b.csv"),
    "lesson by name": lambda ui: ui.enter("o", "l.toml"),
    "reading setting": change_a_reading_setting,
}


async def test_every_way_to_other_data_asks_and_going_back_keeps_the_edits():
    Path("l.toml").write_text('title="T"\nquestion="Q"\nanswer="A"')
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press(*RAISE_A_POINT)
        for way in WAYS_TO_OTHER_DATA.values():
            await way(ui)
            await ui.until(QUESTION)
            await ui.press("escape")
            assert "a.csv · 3 points · y against x · 1 point edited" in ui.screen
        await ui.press("q")
        await ui.press("down", "down", "enter")
        assert (ui.has_quit, QUESTION in ui.screen) == (False, False)


@pytest.mark.parametrize(("answer", "saved"), [((), [EDITED]), (("down",), [])])
async def test_the_edits_are_saved_or_discarded_before_other_data_opens(answer, saved):
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press(*RAISE_A_POINT)
        await ui.enter("o", "b.csv")
        await ui.until("Save as a-edited.csv, then open b.csv")
        await ui.press(*answer, "enter")
        await ui.until("b.csv · 2 points")
    assert [path.read_text() for path in Path().glob("*edited*")] == saved


@pytest.mark.parametrize(("answer", "saved"), [((), [EDITED]), (("down",), [])])
async def test_the_edits_are_saved_or_discarded_before_quitting(answer, saved):
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press(*RAISE_A_POINT, "?", "q")
        assert (ui.has_quit, QUESTION in ui.screen) == (False, True)
        await ui.press(*answer, "enter")
        await ui.wait_for(lambda: ui.has_quit)
    assert [path.read_text() for path in Path().glob("*edited*")] == saved
    assert ui.app.unsaved_points is None


async def test_a_save_that_fails_goes_no_further(monkeypatch):
    monkeypatch.setattr("tui_linreg.ui.exports.points_name", lambda _: Path("no/folder.csv"))
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press(*RAISE_A_POINT, "q", "enter")
        await ui.until("Cannot write")
        await ui.press("q")
        assert (ui.has_quit, QUESTION in ui.screen) == (False, True)


def test_edits_are_rescued_elsewhere_if_the_folder_cannot_be_written(folder, monkeypatch):
    def save_outside_the_current_folder(path, pieces):
        if not path.is_absolute():
            raise InputError("Cannot write.")
        return save_new(path, pieces)

    monkeypatch.setattr("tui_linreg.ui.saves.save_new", save_outside_the_current_folder)
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    points = session_of([1, 2, 3], [2, 4, 7]).data.edited(((1, 1.0, 2.1),))
    assert rescue(points).read_text() == EDITED


async def test_only_edits_that_no_file_holds_are_asked_about():
    async def is_asked_after(*keys):
        await ui.press(*keys)
        await ui.files_are_saved()
        return ui.app.unsaved_points is not None

    async with opened("a.csv", size=SMALL) as ui:
        assert not await is_asked_after(*RAISE_A_POINT, "backspace")
        assert await is_asked_after(*RAISE_A_POINT, "e")  # a history does not hold the points
        assert not await is_asked_after(*SAVE_POINTS)
        assert await is_asked_after("n", *RAISE_A_POINT)
        assert await is_asked_after("home", *SAVE_POINTS)  # which saved those of step 0
        await ui.press("k", "down")
        for next_shown in ("The lesson's title", "The lesson's question"):
            await ui.press("enter")
            await ui.until(next_shown)
        await ui.press("enter")
        await ui.wait_for(lambda: ui.app.unsaved_points is None)
        await ui.enter("o", "a-lesson.toml")
        await ui.until("What will this run do?")
        assert not await is_asked_after(*RAISE_A_POINT, "backspace")
        await ui.press("q")
        assert ui.has_quit


async def test_a_restart_from_before_the_edits_only_sets_them_aside():
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press("n", *RAISE_A_POINT, "home", "r")
        assert "Bksp brings them back" in ui.screen
        assert ui.app.unsaved_points.y.tolist() == [2.1, 4, 7]
        await ui.press("backspace")
        assert ("1 point edited" in ui.screen, "brings them" in ui.screen) == (True, False)
        await ui.press("n", *RAISE_A_POINT, "home", "j", "down", "backspace", "backspace")
        assert ui.app.session.data.y.tolist() == [2.2, 4, 7]


async def test_leaving_a_run_asks_which_one_the_history_is_for():
    async with opened("a.csv --history h.csv", size=SMALL) as ui:
        await ui.press("n", ".")
        await ui.until("This one: 1 step on a.csv")
        await ui.press("escape")
        assert "a.csv · 3 points" in ui.screen
        await ui.enter("o", "b.csv")
        await ui.until("Which run is --history for?")
        await ui.press("down", "enter", "n", "n", ".")
        await ui.until("This one: 2 steps on b.csv")
        await ui.press("enter", "n")
        await ui.enter("o", "a.csv")
        await ui.until("a.csv · 3 points")
    assert ui.app.leaving.kept_for_history.data.origin.name == "b.csv"


@pytest.mark.parametrize(
    ("key", "name"), [("e", "a-history.csv"), ("w", "a-screen.svg")], ids=["history", "screen"]
)
async def test_a_quit_on_the_heels_of_a_save_does_not_overtake_it(key, name):
    async with opened("a.csv", size=SMALL) as ui:
        await ui.press_at_once(key, "q")
        assert ui.has_quit
    ui.app.saves.wait()
    assert ui.app.saves.written() == [Path(name).absolute()]
