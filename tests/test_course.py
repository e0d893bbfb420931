"""The bundled course, played through the app by its own instructions."""

import json
import re
from types import SimpleNamespace

import pytest

from tests import course_figures
from tests.course_figures import FIVE, NUMBER, words_of
from tests.ui.driver import SMALL, opened
from tui_linreg.output.lesson_text import transcript
from tui_linreg.progress import unwatched
from tui_linreg.session.guide import Guide
from tui_linreg.session.lessons import BUNDLED, bundled_lessons, load_lesson
from tui_linreg.session.loading import Request
from tui_linreg.session.logbook import Logbook
from tui_linreg.session.stages import Task
from tui_linreg.ui.panes.stage_lines import stage_lines

LESSONS = {name: load_lesson(path) for name, path in bundled_lessons().items()}
# What the screen must show once a stage's run has ended, by the lesson and the stage's number.
SEEN = {
    ("cost", 6): r"= 0\.80",
    ("gradient", 2): r"= -4\.8",
    ("gradient", 5): r"−2/5 × 30 = −12",
    ("bowl", 1): r"= −18 .* = −10",
    ("bowl", 2): r"= −9 .* = −5",
    ("healthy", 2): r"converged +step +374 ",
    ("too-small", 1): r"converged +step +4,662 ",
    ("under-the-limit", 1): r"converged",
    ("over-the-limit", 1): r"diverged",
    ("over-the-limit", 2): r"diverged",
    ("unscaled", 1): r"x \+ 97\.1",
    ("unscaled", 4): r"9\.58\d*x \+ 358\.",
    ("false-convergence", 1): r"stalled +step +33 ",
    ("false-convergence", 3): r"converged +step +32 ",
    ("outlier", 1): r"4\.67\d*x",
    ("noise", 2): r"0\.05, now 0 ",
    ("momentum", 1): r"step +3,783 ",
    ("momentum", 2): r"─ Cost surface ─",  # on equal axes
    ("adam", 1): r"converged +step +1,4[45]\d ",
    ("adam", 2): r" 1 +5\.0+ +5\.0+ ",
}


def flat(text):
    return " ".join(text.split())


async def answer(ui, stage, rightly):
    """By the keys that the stage names. Returns what it should then say."""
    if stage.task is Task.CHOOSE:
        choice = stage.right if rightly else next(iter(stage.wrong))
        await ui.press(re.search(rf"\[(\d)\] {re.escape(choice)}( |$)", ui.prose("lesson"))[1])
        return f"✓ {choice}." if rightly else f"✗ {choice}. {stage.wrong[choice]}"
    if stage.task is Task.CALCULATE:
        number = stage.right if rightly else next(iter(stage.wrong))
        await ui.press_at_once(*f"{number:g}", "enter")
        return f"✓ {number:g}." if rightly else f"✗ {number:g}. {stage.wrong[number]}"
    if rightly and stage.task is Task.FIT:
        await ui.press_at_once(*["down"] * 8, *["right"] * 13)
        return f"✓ y = 1.3x + 3.4, at a cost of {FIVE.cost(1.3, 3.4):.4g}."
    if rightly:
        await ui.press_at_once(*str(stage.right), "enter")
        await ui.until("✓ α")
        return f"✓ α = {stage.right}, in {ui.step} step"
    if stage.task is Task.FIT:
        await ui.press("up")
        assert f"Cost now: {FIVE.cost(0, 5.2):.4g}" in ui.prose("lesson")
    else:
        for rate, why in (("1.5", "made the cost grow"), ("0.01", "had not arrived")):
            await ui.press_at_once(*rate, "enter")
            await ui.until(f"α = {rate} {why}")
    await ui.press("enter", "enter")
    return "Answer: "


async def play(ui, name, number, rightly):
    stage = LESSONS[name].stages[number - 1]
    await ui.wait_for(lambda: flat(stage.text) in ui.prose("lesson"), f"{name}, stage {number}")
    if stage.task is not Task.READ:
        assert (ui.step, ui.player.playing) == (0, False)
        assert flat(stage.answer) not in ui.prose("lesson")
        verdict = await answer(ui, stage, rightly)
        for words in (stage.question, verdict, stage.answer):
            assert flat(words) in ui.prose("lesson")
    await ui.wait_for(lambda: not ui.player.playing)
    session = ui.player.session
    if stage.task is not Task.FIT:
        assert bool(session.ending) == stage.plays
    assert re.search(SEEN.get((name, number), ""), ui.screen), ui.screen
    assert ui.pane(session.display.pane).count("\n") >= 12, "The pane has too little room"


@pytest.mark.parametrize("rightly", [True, False])
async def test_the_whole_course_by_its_own_instructions(rightly):
    async with opened("--speed max --lesson", BUNDLED, size=SMALL) as ui:
        for name, lesson in LESSONS.items():
            for number in range(1, len(lesson.stages) + 1):
                await play(ui, name, number, rightly)
                display, guide = ui.player.session.display, ui.player.guide
                if guide.stage.offers_skeleton:  # which has tests of its own
                    break
                await ui.press("enter")
            shows_the_path = display.pane in ("cost", "slices") or display.surface == "whole"
            assert (shows_the_path, guide.attempt.is_finished) == (True, name != "your-own"), name
    scores = re.findall(r"(\d+) of (\d+) right", transcript(ui.app.files.logbook.attempts))
    assert len(scores) == len(LESSONS) - 1
    assert all(right == (asked if rightly else "0") for right, asked in scores)


@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_and_answer_is_true(name):
    expected = getattr(course_figures, name.replace("-", "_"))()
    for stage, (figures, right) in zip(LESSONS[name].stages, expected, strict=True):
        stated = NUMBER.findall(words_of(stage))
        assert len(stated) == len(figures), stated
        for text, figure in zip(stated, figures, strict=True):
            last_digit = 10.0 ** -len(text.partition(".")[2])
            number = float(text.replace(",", "").replace("−", "-"))
            assert number == pytest.approx(figure, abs=last_digit / 2), stated
        is_number = stage.task in (Task.CALCULATE, Task.FIT)
        assert stage.right == (pytest.approx(right, rel=1e-3) if is_number else right)


@pytest.mark.parametrize("name", LESSONS)
def test_every_wrong_answer_has_its_own_explanation_and_fits_a_small_screen(name):
    lesson = LESSONS[name]
    for number, stage in enumerate(lesson.stages):
        assert {*stage.choices} - {stage.right} <= {*stage.wrong}
        assert str(stage.right).lower() not in lesson.title.lower().split()
        session = Request.of({}, None, lesson, number).load(unwatched)
        for mistake, why in stage.wrong.items():
            guide = Guide(Logbook().attempt_at(lesson), number, session, is_altered=False)
            if stage.choices:
                guide.choose(stage.choices.index(mistake))
            else:
                guide.calculate(str(mistake))
            lines = stage_lines(guide, SimpleNamespace(session=session), 78)
            assert why in " ".join("".join(text for text, _ in line) for line in lines)
            assert len(lines) <= 6, why


def test_without_the_screen_a_lesson_prints_its_run_and_every_stage(cli):
    status, out, _ = cli("--lesson unscaled")
    assert (status, "intercept = 97.1372" in out) == (1, True)
    assert "Stage 4, with --lr 0.5 --standardize\n" in out
    assert "Answer: 9.59.\n" in out
    assert all(stage.answer in out for stage in LESSONS["unscaled"].stages)
    assert "its words are left out" in cli("--lesson unscaled --standardize")[1]
    assert "its words are left out" not in cli("--lesson unscaled --lr 1e-4 --notation wb")[1]


def test_a_schedule_that_calms_the_jitter_is_not_called_jitter(cli):
    def outcome(more):
        summary = json.loads(cli(f"--json --lesson noise {more}")[1])
        return summary["verdict"], summary["mse"] - FIVE.lowest < 0.001

    assert outcome("") == ("hovering", False)
    assert outcome("--schedule inverse:0.001") == ("hovering", False)
    assert outcome("--schedule cosine") == ("settling", True)
