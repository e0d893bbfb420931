import os
import re
from xml.etree import ElementTree

import pytest

from tests.ui.driver import SMALL, opened


@pytest.fixture(autouse=True)
def wide_file(folder):
    (folder / "w.csv").write_text("name,a,Price [USD],[b]c[/]\nu,1,2,30\nv,2,NA,50\nw,3,6,70\n")


async def test_the_picker_previews_the_columns_and_o_changes_them():
    async with opened("w.csv", size=SMALL) as ui:
        await ui.until("Choose the x column")
        assert "30  50  70" in ui.screen
        await ui.press("enter")
        await ui.until("x is a")
        await ui.press("enter")
        await ui.until("Price [USD] against a · 1 row skipped (line 3)")
        await ui.press("o", "enter")
        await ui.until("Choose the x column")
        await ui.press("down", "down", "enter")
        await ui.until("x is [b]c[/]")
        await ui.press("enter")
        await ui.until("3 points · a against [b]c[/]")
        assert "─ [b]c[/] ─" in ui.pane("fit")


async def test_a_pair_of_columns_that_cannot_be_fitted_is_asked_for_again(folder):
    (folder / "flat.csv").write_text("a,b,c\n1,2,3\n1,5,4\n")
    async with opened("flat.csv", size=SMALL) as ui:
        await ui.until("Choose the x column")
        await ui.press("enter", "enter")
        await ui.until("x is constant")
        await ui.press("down", "enter", "down", "enter")
        await ui.until("c against b")


async def test_new_data_keeps_the_conventions_and_the_viewers_settings_but_not_the_rate(folder):
    for name in ("old.csv", "new.csv"):
        (folder / name).write_text("x,y\n1,2\n2,5\n")
    async with opened("old.csv --lr 0.003 --cost sse", size=SMALL) as ui:
        await ui.press(">")
        await ui.enter("o", "new.csv")
        await ui.until("new.csv")
        assert re.search("α 0.01 .* speed 2/s +cost sse", ui.pane("status"))
    protected = {found.st_ino for found in ui.app.inputs}
    assert protected == {(folder / name).stat().st_ino for name in ("old.csv", "new.csv")}


async def test_a_course_goes_in_order_and_passes_over_a_broken_lesson(folder):
    (folder / "course").mkdir()
    for name, text in {"1": 'title="One"', "2": "oops", "3": 'title="Three"'}.items():
        (folder / f"course/{name}.toml").write_text(f'{text}\nquestion="Q?"\nanswer="A."')
    async with opened(size=SMALL) as ui:
        await ui.enter("o", "course")
        await ui.until("One. Q?")
        await ui.press(".")
        await ui.until("Three. Q?")
        await ui.press(".")
        assert "Lesson 2.toml is not TOML" in ui.notices[0]
        assert ui.notices[1:] == ["That was the last lesson."]


async def test_a_file_that_fails_leaves_the_run_as_it_was(folder):
    (folder / "[b].csv").write_text("x,y\n")
    async with opened() as ui:
        await ui.press("n", "n")
        before = ui.pane("steps")
        await ui.enter("o", "[b].csv")
        await ui.until("[b].csv: the file has only a header")
        await ui.enter("o", "w.csv")
        await ui.until("Choose the x column")
        await ui.press("escape")
        assert ui.pane("steps") == before


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize("name", ["loop.csv", "loop.toml"])
async def test_a_loop_of_links_is_named(folder, name):
    (folder / name).symlink_to(name)
    async with opened() as ui:
        await ui.enter("o", name)
        await ui.until("Too many levels")


async def test_a_long_question_is_shown_to_its_end(folder):
    name = "Price of the flat in pounds sterling"
    (folder / "d.csv").write_text(f'x,{name}\n1,"1,234"\n2,"2,345"\n')
    async with opened("d.csv", size=SMALL) as ui:
        await ui.until("Which is meant?")
        assert "separator." in ui.screen


async def test_an_ambiguous_file_asks(folder):
    (folder / "d.csv").write_text("day,v\n01/02/2024,1\n01/03/2024,2\n")
    async with opened() as ui:
        await ui.enter("o", "d.csv")
        await ui.until("mdy: month first")
        assert ("(29, 2)" in ui.screen, "y = 1.0000x + 1.0000" in ui.screen) == (True, True)
        await ui.press("down", "enter")
        await ui.until("days since 2024-01-02")


async def test_exports_never_replace_a_file(folder):
    (folder / "Test_Dataset-history.csv").write_text("precious")
    async with opened() as ui:
        await ui.press("n", "plus", "n", "e")
        await ui.until("Saved")
        await ui.press("w")
        await ui.files_are_saved()
        await ui.until("Saved")
    assert (folder / "Test_Dataset-history.csv").read_text() == "precious"
    rows = (folder / "Test_Dataset-history-2.csv").read_text().splitlines()
    assert [row.split(",")[:2] for row in rows[1:]] == [
        ["0", "0.01"],
        ["1", "0.012"],
        ["2", "0.012"],
    ]
    svg = (folder / "Test_Dataset-screen.svg").read_text(encoding="utf-8")
    assert "Diagnosis" in "".join(ElementTree.fromstring(svg).itertext())
    assert "Saved" not in "".join(ElementTree.fromstring(svg).itertext())
    assert "preserve" in ElementTree.fromstring(svg).attrib.values()
    assert "url(http" not in svg.replace('"', "")
