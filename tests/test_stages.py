"""Stages as a teacher writes them and a learner meets them, and what is remembered."""

from pathlib import Path

import pytest

from tests.ui.driver import SMALL, opened
from tui_linreg import InputError
from tui_linreg.output.lesson_text import transcript
from tui_linreg.session.lessons import BUNDLED, bundled_lessons, load_lesson
from tui_linreg.session.logbook import Logbook
from tui_linreg.session.logbook import progress_file as usual_progress_file

HEAD = 'title = "T"\nx = [1, 2, 3]\ny = [3, 5, 7]\nlr = 0.1\nspeed = "max"\n'
ASKS = 'question = "Q"\nanswer = "A"\n'
STAGES = '''
[[stages]]
text = """
One [b]line[/b]\\u001b[31m
and another"""
question = "Which?"
choices = ["Red", "Blue"]
right = "Blue"
wrong.Red = "Not red."
answer = "It is blue."
pane = "fit"

[[stages]]
question = "How many?"
right = -1500
wrong."1500" = "Mind the sign."
hint = "Count again."
answer = "So many."
lr = 0.05
then = { pane = "cost" }

[[stages]]
question = "Find an α."
arrives_within = 40
right = 0.15
answer = "That will do."
tol = 0.01
'''
CHANGED = "no longer the lesson's run"


@pytest.fixture(autouse=True)
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.toml").write_text(HEAD + STAGES, "utf-8")


async def go_on(ui, words):
    await ui.press("enter")
    await ui.until(words)


async def test_text_is_text_and_stages_go_back_to_their_answers():
    async with opened("--lesson t.toml", size=SMALL) as ui:
        assert [line.strip() for line in ui.pane("lesson").splitlines()[:2]] == [
            "T (1/3) One [b]line[/b]?[31m",
            "and another",
        ]
        await ui.click("[1] Red")
        assert "Which? ✗ Red. Not red. Answer: Blue. It is blue." in ui.prose("lesson")
        await ui.until("converged")
        await go_on(ui, "How many?")
        await ui.press("enter")  # one too many
        assert "So many" not in ui.screen
        await ui.press(*"1,5", "enter")
        assert '"1,5" is not a number' in ui.prose("lesson")
        await ui.press(*"-1.4e4", "backspace", "3", "enter")
        assert "✗ -1.4e3. Count again. Answer: −1500." in ui.prose("lesson")
        assert (ui.player.session.display.pane, ui.player.session.recipe.lr) == ("cost", 0.05)
        await ui.press("shift+tab")
        await ui.until("✗ Red.")
        assert ui.player.session.recipe.lr == 0.1
    assert transcript(ui.app.files.logbook.attempts).splitlines()[2:] == [
        "T: 0 of 3 right",
        "  Which?",
        "    Wrong: Red",
        "  How many?",
        "    Wrong: -1.4e3",
    ]


async def test_an_answer_that_is_typed_again_is_not_taken_for_other_keys():
    async with opened("--lesson t.toml", size=SMALL) as ui:
        await ui.press("1", "2")
        assert ui.player.session.display.pane == "fit"
        await go_on(ui, "How many?")
        await ui.press(*"7", "enter", *"-1.5e3")
        assert "✗ 7." in ui.screen
        assert "-1.5e3_ The first answer is the one that counts." in ui.prose("lesson")
        await go_on(ui, "Find an α.")
        await ui.press(*"0.15", "enter")
        await ui.until("That will do.")
        await ui.press(*"0.12", "enter")
        await ui.until(CHANGED)
        assert ui.player.session.recipe.lr == 0.12


@pytest.mark.parametrize(
    ("stage", "words"),
    [
        ("arrives_within = 40\nright = 0.5\n", "line 8: α = 0.5 does not arrive within 40 steps"),
        ("cost_under = 1\nright = [2, 3]\n", "line 8: that line costs 4, so it misses the goal"),
        ("choises = [1, 2]\n", 'line 7: there is the key "choises"; use choices.'),
        ("learning_rate = 1\n", "; use lr."),
    ],
)
def test_a_teachers_slip_is_found_before_the_class_finds_it(stage, words):
    Path("t.toml").write_text(f"{HEAD}[[stages]]\n{stage}{ASKS}", "utf-8")
    with pytest.raises(InputError, match=words):
        load_lesson(Path("t.toml"))


async def test_an_answer_never_stays_beside_another_run():
    async with opened("--lesson t.toml", size=SMALL) as ui:
        await ui.press("2")
        for change in (["home", "+"], ["z"], ["h", "up"], ["c"], ["j", "up", "escape"]):
            await ui.until("It is blue.")
            await ui.press("l", "i", "r")  # which change only the view
            assert "It is blue." in ui.screen
            await ui.press(*change)
            await ui.until(CHANGED)
            assert "It is blue." not in ui.screen
            await ui.press("enter")
        await ui.until("Save the edited points?")


async def test_words_about_a_still_line_go_when_it_moves_and_a_fraction_is_a_number():
    async with opened("--lesson cost", size=SMALL) as ui:
        await go_on(ui, "Here is a poor line")
        await ui.press("right")
        assert (CHANGED in ui.screen, "poor line" in ui.screen) == (True, False)
        await go_on(ui, "Here is a poor line")
        await ui.press(*"1/0", "enter")
        assert '"1/0" is not a number' in ui.prose("lesson")
        await ui.press(*"-6/2", "enter")
        assert "✓ -6/2." in ui.prose("lesson")


async def test_an_earlier_try_that_ends_in_the_same_place_does_not_hide_this_one():
    async with opened("--speed max --lesson unscaled", size=SMALL) as ui:
        await ui.press("1")
        await go_on(ui, "on its bowl")
        await go_on(ui, "Find an α")
        for rate, outcome in ((".15", "had not arrived"), (".3", "✓ α = 0.3")):
            await ui.press_at_once(*rate, "enter")
            await ui.until(outcome)
        assert "●P" in ui.pane("surface")


async def test_options_that_change_the_run_hide_the_words_until_enter():
    async with opened("--lesson t.toml --lr 0.2 --notation wb", size=SMALL) as ui:
        assert (CHANGED in ui.screen, "[1]" in ui.screen) == (True, False)
        await go_on(ui, "[1] Red")
        assert (ui.player.session.recipe.lr, ui.player.session.display.notation) == (0.1, "wb")


async def test_escape_goes_back_to_the_lessons_pane_and_then_leaves():
    async with opened("--lesson t.toml", size=SMALL) as ui:
        await ui.press("5", "escape")
        assert (ui.player.session.display.pane, "Which?" in ui.screen) == ("fit", True)
        await ui.press("escape", "2")
        assert (ui.player.session.display.pane, "Which?" in ui.screen) == ("cost", False)
        assert not ui.player.session.hides_answer


async def test_a_goal_is_met_only_on_its_own_terms():
    async with opened("--lesson t.toml", size=SMALL) as ui:
        await ui.press("2")
        await go_on(ui, "How many?")
        await ui.press(*"-1510", "enter")
        assert "✓ -1510." in ui.screen
        await go_on(ui, "Find an α.")
        await ui.press(*"0.001", "enter")
        await ui.until("α = 0.001 took")
        await ui.press("z")
        await ui.until(CHANGED)
        await go_on(ui, "Type an α")
        await ui.press("n", "+", "space")
        await ui.until("converged")
        assert "Only a run with one α" in ui.screen
        assert ui.app.files.logbook.finished([Path("t.toml")]) == [False]
        await ui.press(*".15", "enter")
        await ui.until("That will do.")
        await ui.press("enter")
        assert ("That was the last" in ui.notices[-1], "will do" in ui.screen) == (True, False)
    assert Logbook().finished([Path("t.toml"), Path("other.toml")]) == [True, False]


@pytest.mark.parametrize(
    ("stage", "line", "message"),
    [
        ("lr = 1", 0, "has no text"),
        ('question = "Q"', 0, "has no answer"),
        ('text = "T"\nlr = -1', 2, "must be above zero"),
        ('text = "T"\nchoise = 1', 2, 'the key "choise"'),
        ('text = "T"\nhint = "H"', 2, "hint has no use"),
        ("text = 3", 1, "must be text"),
        (f'text = "{"long " * 200}"', 1, "over 600 characters"),
        ('text = "T"\nfile = "gone.csv"', 2, "there is no file"),
        (ASKS + 'choices = ["a"]\nright = "a"', 3, "list of 2 to 9"),
        (ASKS + 'choices = ["a", "b"]\nright = "c"', 4, "not one of the choices"),
        (ASKS + 'choices = ["a", "b"]\nright = "a"\nwrong.c = "W"', 5, "not one of the choices"),
        (ASKS + 'right = "two"', 3, "must be a finite number"),
        (ASKS + 'right = 2\nwrong.1.5 = "W"', 4, "each mistake in quotes"),
        (ASKS + "right = 2\n[stages.then]\nlr = 1", 4, "sets only"),
        (ASKS + "cost_under = 2\nright = 1", 4, "a slope and an intercept"),
        (ASKS + "arrives_within = 9\nright = 1\nlr = [1, 2]", 3, "needs one run"),
    ],
)
def test_a_mistake_names_its_line(stage, line, message):
    before = f"{HEAD}[[stages]]\n{ASKS}right = 1\nlr = 2\n[[stages]]\n"
    Path("t.toml").write_text(f"{before}{stage}\n[[stages]]\n{ASKS}")
    number = len(before.splitlines()) + line
    with pytest.raises(InputError, match=f"t.toml, line {number}: .*{message}"):
        load_lesson(Path("t.toml"))


async def test_the_menu_and_the_course_go_on_from_the_last_launch(progress_file):
    progress_file.parent.mkdir(exist_ok=True)
    progress_file.write_bytes(b'\xff\x00{"cut')
    for name in ("cost", "bowl"):
        Logbook().tick(bundled_lessons()[name])
    async with opened(size=SMALL) as ui:
        await ui.press("m")
        await ui.until(f"finished 2 of {len(bundled_lessons())}")
        for item in ("✓  1  The cost", "   2  The gradient", "✓  3  The bowl"):
            assert item in ui.screen
        await ui.press("escape")
        await ui.act("files.start_course")
        await ui.until("The gradient (1/")


def test_a_file_that_cannot_be_written_costs_only_the_ticks(monkeypatch):
    monkeypatch.setenv("TUI_LINREG_PROGRESS", str(Path("t.toml", "progress.txt").absolute()))
    logbook, paths = Logbook(), [BUNDLED / "1-cost.toml"]
    logbook.tick(*paths)
    assert (logbook.finished(paths), Logbook().finished(paths)) == ([True], [False])
    monkeypatch.delenv("TUI_LINREG_PROGRESS")
    assert usual_progress_file().parts[-2:] == ("tui-linreg", "progress.txt")


async def test_saving_asks_for_the_title_and_the_question():
    async with opened("--xvals 1,2 --yvals 3,5 --lr 0.1", size=SMALL) as ui:
        await ui.press("k", "down", "enter", "backspace", "enter")
        assert "Type a few words." in ui.screen
        await ui.press(*"Mine", "enter", *"Why?", "enter")
        await ui.files_are_saved()
    saved = load_lesson(*Path().glob("*-lesson.toml"))
    assert (saved.title, saved.stages[0].question) == ("Mine", "Why?")


async def test_standardizing_says_that_it_changed_the_rate():
    async with opened("--lr 0.0001", BUNDLED / "flats.csv", size=SMALL) as ui:
        await ui.press("z")
        await ui.until("0.1 suits standardized x better than 0.0001")
