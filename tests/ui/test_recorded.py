"""A recorded run in the app, and on paper."""

import re

import numpy as np
import pytest

from tests.engine.test_recording import ENDS, OF_OUR_OWN, PATHS, RATE, mse, replayed
from tests.ui.driver import LARGE, LECTURE, opened
from tui_linreg.charts.figure.choices import CHARTS
from tui_linreg.charts.figure.contents import contents_of
from tui_linreg.charts.figure.drawing import figure_of
from tui_linreg.output.lesson_file import lesson_toml
from tui_linreg.ui.keys import GROUPS

REFUSAL = "This run was recorded"


def opened_recording(folder, name, rate=None, size=LARGE):
    (folder / "theirs.toml").write_bytes(lesson_toml(replayed(name, rate), None))
    return opened("--speed max --lesson theirs.toml", size=size)


def was_refused(ui):
    """And forget it, so that each key must answer for itself."""
    messages = ui.notices
    ui.app.clear_notifications()
    return any(REFUSAL in message for message in messages)


async def test_the_map_says_whose_it_is_and_no_key_is_offered_to_change_alpha(folder):
    async with opened_recording(folder, next(iter(PATHS))) as ui:
        await ui.press("space", "8")
        await ui.until("Map of α for plain descent")
        assert "α" not in ui.pane("hints")
        assert "a click sets" not in ui.screen


@pytest.mark.parametrize("name", PATHS)
async def test_it_plays_and_every_pane_shows_it(folder, name):
    status, last, verdict = ENDS[name]
    async with opened_recording(folder, name) as ui:
        await ui.press("space")
        await ui.until(status)
        assert (ui.step, "α not known" in ui.screen) == (last, True)
        assert f"{verdict.capitalize()}:" in ui.screen
        m, b = PATHS[name][last]
        assert ui.row[:3] + ui.row[5:] == pytest.approx([last, m, b, mse(m, b)], rel=1e-3)
        for keys in (["escape"], ["7"], ["escape", "home"]):
            await ui.press(*keys)
            assert not re.search(OF_OUR_OWN, ui.screen)
        assert ui.row[:3] == [0, *PATHS[name][0]]


@pytest.mark.parametrize(("name", "rate"), [("good", RATE), ("nan", None), ("one row", None)])
async def test_every_key_works_or_says_why_not(folder, name, rate):
    changes_the_run = {"+ =", "-", "a", "f", "c", "]", "[", "t", "s", "z", "b", "h"}
    async with opened_recording(folder, name, rate, LECTURE) as ui:
        session = ui.player.session
        recipe = session.recipe
        for key in [key for keys in GROUPS.values() for key in keys if not key.mode]:
            if key.label in (".", "q", "Enter") or key.action.path == "files.start_course":
                continue
            if key.names:
                await ui.press(key.names[0])
            else:
                await ui.app.act(key.action)
            if key.description == "Save as a lesson":
                await ui.press("enter", "enter")
            if key.label in changes_the_run or key.description == "Race the optimizers":
                await ui.wait_for(lambda: was_refused(ui), f"A refusal of {key}")
            assert not was_refused(ui), key
            while ui.app.screen is not ui.app.dashboard:
                await ui.press("escape")
            await ui.press("escape")
        for key in ("up", "x"):
            await ui.press("j", key, "escape")
            assert was_refused(ui), key
        await ui.files_are_saved()
        assert (ui.player.session, session.recipe) == (session, recipe)
        await ui.press(".")
        await ui.wait_for(lambda: not ui.player.session.phase.is_recorded)
        await ui.press("q")
        assert ui.has_quit
    saved = {path.suffix for path in folder.iterdir() if path.name != "theirs.toml"}
    assert saved == {".csv", ".png", ".svg", ".toml"}


@pytest.mark.parametrize(("rate", "shown"), [(RATE, "0.0123"), (None, "not known")])
async def test_the_sheet_shows_no_setting_or_command_that_is_not_the_recordings(
    folder, rate, shown
):
    async with opened_recording(folder, "good", rate) as ui:
        assert f"α {shown}" in ui.pane("status")
        assert ("0.0123" in ui.pane("steps")) == (rate is not None)
        await ui.press(",")
        assert re.search(f"learning rate α +{shown} ", ui.screen)
        assert re.search("optimizer +not known", ui.screen)
        assert re.search("number of steps +30 ", ui.screen)
        assert "No command reproduces a recorded run" in ui.screen
        assert "tui-linreg" not in ui.screen


@pytest.mark.parametrize("name", PATHS)
def test_every_chart_on_paper_follows_it(name):
    status, last, _ = ENDS[name]
    contents = contents_of(replayed(name), list(CHARTS))
    assert contents.remark == f"step {last:,}, {status}"
    figure = figure_of(contents)
    figure.draw_without_rendering()
    m, b = PATHS[name][last]
    lines = [line.get_xydata() for line in figure.axes[0].lines]
    is_in_view = abs(m) < 1e100
    assert any(np.allclose(xy[:, 1], m * xy[:, 0] + b) for xy in lines) or not is_in_view
