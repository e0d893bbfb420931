"""The settings sheet, the methods' panes, and fitting and editing by hand."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.checking.learners import FORMATS, history, printed
from tests.helpers import X, Y, literal_descent
from tests.ui.driver import LECTURE, SMALL, opened
from tui_linreg.charts.figure import drawing
from tui_linreg.session.plan import SETTINGS
from tui_linreg.ui.files import dropped_path
from tui_linreg.ui.keys import KEYS


async def to_setting(ui, name):
    while ui.app.focused.highlighted_option.id != name:
        await ui.press("down")


async def test_every_key_calls_something():
    async with opened() as ui:
        for key in KEYS:
            target = ui.app.controls
            for name in key.action.path.split("."):
                target = getattr(target, name)
            assert callable(target)


async def test_the_sheet_has_every_setting_and_its_command_reproduces_the_run(cli):
    async with opened(size=SMALL) as ui:
        await ui.press(",")
        assert {option.id for option in ui.app.focused.options} >= set(SETTINGS)
        await ui.press("enter", *"0.002", "enter")
        await ui.click("standardizing")
        await to_setting(ui, "optimizer")
        await ui.press("right")
        await to_setting(ui, "batch_size")
        await ui.press("enter", "0", "enter")
        assert "must be a whole number" in ui.screen
        await ui.press("4", "enter", "c")
        command = ui.app.clipboard
        assert "--standardize --optimizer momentum --batch-size 4" in command
        assert "tui-linreg --lr" in ui.screen
        await ui.press("escape", *"nnnnn")
        line = re.search(r"y = (\S+)x . ([\d.]+)", ui.pane("fit")).groups()
    out = cli("--steps 5", *shlex.split(command)[1:])[1]
    assert tuple(re.search(r"slope = (\S+), intercept = -?(\S+)", out).groups()) == line


async def test_the_sheet_cycles_both_ways_and_its_rows_keep_up():
    async with opened(size=(100, 60)) as ui:
        await ui.press(",", "down", "left")
        assert re.search("cost {5,}half-sse ", ui.screen)
        await ui.press("enter", "up", "enter")
        assert re.search("cost {5,}sse ", ui.screen)
        await ui.act("prompts.ask", "totals")
        assert "automatic" in ui.screen


async def test_a_setting_goes_to_every_racer():
    async with opened("--lr 0.001,0.002", size=SMALL) as ui:
        await ui.press("n")
        await ui.act("set", "batch_size", "5")
        assert [run.recipe.batch_size for run in ui.app.session.runs] == [5, 5]


async def test_a_click_on_a_value_in_the_status_line_changes_it():
    async with opened("--optimizer adam --lr 3", size=LECTURE) as ui:
        await ui.click("α 3", skip=2)
        await ui.press("5", "enter")
        await ui.click("optimizer adam", skip=11)
        await ui.press("up", "enter")
        assert re.search("α 5 .*optimizer rmsprop", ui.pane("status"))


async def test_a_new_method_branches_from_the_selected_step_and_shows_its_working():
    async with opened("--lr 0.01") as ui:
        await ui.press(*"nnnnpp")
        await ui.act("set", "optimizer", "momentum")
        assert "new branch" in ui.screen
        await ui.press("n", "n")
        start = literal_descent(X, Y, 2, lr=0.01)[-1]
        expected = literal_descent(X, Y, 2, lr=0.01, optimizer="momentum", start=start)[-1]
        assert ui.row[:3] == pytest.approx([4, *expected], rel=1e-5)
        velocity = (literal_descent(X, Y, 1, lr=0.01, start=start)[-1, 0] - expected[0]) / 0.01
        assert f"m: v ← β·v + g = 0.9 × (−{-velocity:.5g}) + " in ui.pane("worked")
        assert "→ move" in ui.pane("surface")


async def test_adams_working_and_a_batch():
    async with opened("--optimizer adam --lr 5 --batch-size 4 --no-shuffle --pane worked") as ui:
        assert "m: mean v ← 0.9 × 0 + (1 − 0.9) × (−1500) = −150" in ui.screen
        assert "square s ← 0.999 × 0 + (1 − 0.999) × (−1500)² = 2250" in ui.screen
        await ui.press("n")
        assert f"/(1 − {0.999**2:.6f})" in ui.screen  # 0.998 would leave one digit after 1 − it
        await ui.press("n")
        assert ("Σ of these 2" in ui.screen, "epoch 1" in ui.screen) == (True, True)
        await ui.press("n", "1")
        assert (ui.pane("fit").count("◆"), "epoch 2" in ui.screen) == (4 + 1, True)


async def test_the_map_is_clickable_and_f_asks_it_for_a_method_with_no_formula():
    async with opened("--lr 0.001", size=LECTURE) as ui:
        await ui.press("8")
        await ui.until("recommended α 0.0229")
        await ui.click("diverges", skip=4)
        assert "Diverging" in ui.screen
        await ui.act("set", "optimizer", "adam")
        await ui.until("Run ahead")
        await ui.press("f")
        await ui.until("It needs about")


async def test_fitting_by_key_and_then_letting_descent_go_on():
    async with opened("--speed max", size=LECTURE) as ui:
        await ui.press("h", *["right"] * 5, "up", "up", "down")
        assert "y = 10x + 20" in ui.screen
        assert f"Your line has MSE {np.mean((Y - 10 * X - 20) ** 2):.0f}." in ui.screen
        assert ("exact line" in ui.screen, "MSE at b = 20" in ui.screen) == (False, True)
        await ui.press("space")
        await ui.until("converged")
        assert "your line" in ui.pane("fit")
        assert "descent's has 1987.88" in " ".join(ui.screen.split())
        await ui.press("left")  # which steps back again, and no longer turns the line
        assert "◀ rewound" in ui.screen


async def test_far_from_zero_the_line_turns_about_the_data():
    async with opened("--xvals 2001,2002,2003 --yvals 1,3,5 --pane fit", size=SMALL) as ui:
        await ui.press("h", "right", "right", "up")
        slope, intercept = ui.app.session.recipe.start
        assert (slope, 2002 * slope + intercept) == pytest.approx((0.1, 0.1))
        cost = np.mean(np.square([1 - 0.0, 3 - 0.1, 5 - 0.2]))
        assert f"Your line has MSE {cost:.6g}." in ui.screen
        await ui.press("escape")
        assert ("by hand  " in ui.pane("status"), "─ Steps" in ui.screen) == (False, False)


async def test_dragging_an_end_turns_the_line_under_the_mouse():
    async with opened("--pane fit") as ui:
        await ui.drag(
            ui.cell_at("fit", 9.5, 0), ui.cell_at("fit", 9.5, 300), ui.cell_at("fit", 9.5, 700)
        )
        slope, intercept = ui.app.session.recipe.start
        assert (9.5 * slope + intercept, slope + intercept) == pytest.approx((700, 0), abs=25)


async def test_editing_points_by_mouse_with_undo_and_saving_them(cli):
    async with opened("--pane fit --speed max") as ui:
        await ui.press("space")
        await ui.until("converged")
        await ui.drag(
            ui.cell_at("fit", 10, 1000), ui.cell_at("fit", 10, 600), ui.cell_at("fit", 10, 200)
        )
        await ui.until("converged")
        data = ui.app.session.data
        assert (data.x[-1], data.y[-1]) == pytest.approx((10, 200), rel=0.08)
        assert f"y = {np.polyfit(data.x, data.y, 1)[0]:.4f}x" in ui.screen
        await ui.click_at(ui.cell_at("fit", 2, 800), times=2)
        await ui.until("11 points")
        await ui.click_at(ui.cell_at("fit", 3, 300), button=3)
        await ui.until("10 points · y against x · 3 points edited")
        await ui.until("converged")
        await ui.press("k", "down", "down", "enter")
        await ui.files_are_saved()
        line = re.search(r"y = (\S+)x", ui.screen)[1]
        await ui.press(",", "c")
        assert ui.app.clipboard.endswith("# save a lesson to keep the edited points")
        await ui.press("escape", "e", *["backspace"] * 3)
        await ui.files_are_saved()
        assert ui.app.session.data.y.tolist() == Y.tolist()
    assert f"slope = {line}" in cli("Test_Dataset-edited.csv")[1]
    assert Path("Test_Dataset-edited.csv").read_text().startswith("# 3 points edited")
    assert ",edited_points\n" in Path("Test_Dataset-history.csv").read_text()


async def test_editing_points_by_key():
    async with opened("--xvals 1,2,3 --yvals 2,4,6", size=SMALL) as ui:
        await ui.press("j", "tab", "up", "up", "right")
        assert ui.app.session.data.point(2) == (2.05, 4.2)
        await ui.press("x", "a", *"9,1", "enter", "p", "x", "p", "x")
        assert "at least two points" in ui.screen
        assert (ui.app.session.data.x.tolist(), ui.app.session.data.y.tolist()) == ([1, 9], [2, 1])


async def test_too_many_points_to_edit():
    Path("many.csv").write_text("".join(f"{n},{n % 7}\n" for n in range(10_001)))
    async with opened("many.csv") as ui:
        await ui.press("j")
        await ui.until("too many to edit")


async def test_a_figure_is_of_the_maximized_chart_and_never_replaces_a_file(monkeypatch):
    drawn, figure_of = [], drawing.figure_of
    monkeypatch.setattr(drawing, "figure_of", lambda one: drawn.append(one) or figure_of(one))
    Path("Test_Dataset-step-1.png").write_text("precious")
    async with opened(size=SMALL) as ui:
        await ui.press("n", "2", "k", "enter")
        await ui.files_are_saved()
    assert ([one.name for one in drawn[0].subplots], drawn[0].remark) == (["cost"], "step 1")
    assert Path("Test_Dataset-step-1.png").read_text() == "precious"
    assert Path("Test_Dataset-step-1-2.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("size", [SMALL, LECTURE, (160, 48)])
async def test_a_checked_log_opens_at_its_first_wrong_step(size):
    Path("log").write_text(printed(history(X, Y, 0.01, 9, "stale-gradient"), FORMATS[0], 1, "", 1))
    async with opened("--lr 0.01 --check log", size=size) as ui:
        assert "log is wrong: the gradient is always the start's" in ui.screen
        assert "m ← 76.8 − 0.01 × (−1645.4) = 93.254" in ui.screen
        await ui.press("n")
        assert ui.row[:3] == [2, 93.254, 153.6]
        assert ui.colour_of("log is wrong") == ui.theme_colour("error")
        await ui.press("p")
        assert re.search("✗ +2 ", ui.pane("steps"))
        assert size == SMALL or "y your log" in ui.pane("cost")


async def test_the_rate_in_the_table_is_whole_at_any_width():
    async with opened("--lr 0.00125") as ui:
        for width in range(60, 170, 7):
            await ui.resize(width, 40)
            assert ui.row[6:] in ([], [0.00125])
            assert ui.row[5] == 385000


def test_a_dropped_file(tmp_path):
    path = tmp_path / "My Data" / "lab 1.csv"
    path.parent.mkdir()
    path.touch()
    escaped = [str(path).replace(" ", "\\ ")] * ("\\" not in str(path))
    for text in [str(path), f"'{path}'", f'"{path}"', path.as_uri(), *escaped]:
        assert Path(dropped_path(text)) == path
