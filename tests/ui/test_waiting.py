"""Frames come evenly, and no key waits for long work or behind a flood. Nothing here is timed."""

import asyncio
import random
from threading import Event

import numpy as np
import pytest

from tests.ui.driver import SMALL, key_event, opened
from tui_linreg.errors import InputError
from tui_linreg.session.foresight import Thought
from tui_linreg.session.pacing import Metronome
from tui_linreg.session.session import Session
from tui_linreg.ui.backlog import Backlog


def metronome_at(speed):
    metronome = Metronome()
    metronome.speed = speed
    metronome.start(0.0, at_once=False)
    return metronome


@pytest.mark.parametrize("speed", [0.5, 7, 45, 49, 60, 90, 120, 1000])
def test_beats_are_even_however_they_jitter(speed):
    metronome, jitter = metronome_at(speed), random.Random(1)
    moments, steps = [], []
    for _ in range(600):
        moments.append(metronome.next_beat)
        steps.append(metronome.beat(moments[-1] + jitter.uniform(-0.001, 0.004)))
    assert np.diff(moments) == pytest.approx(1 / min(speed, 60))
    assert sum(steps) == pytest.approx(speed * moments[-1], abs=1.01)
    assert set(steps) == {90: {1, 2}, 120: {2}, 1000: {16, 17}}.get(speed, {1})


def test_a_late_beat_makes_up_its_steps_but_a_suspension_does_not():
    metronome = metronome_at(600)
    assert metronome.beat(0.1001) == 60
    assert metronome.next_beat == pytest.approx(0.1001 + 1 / 60)
    assert metronome.beat(3600) == 160


async def test_a_stage_that_plays_by_itself_begins_at_its_own_speed(monkeypatch, tmp_path):
    monkeypatch.setattr("tui_linreg.ui.player.perf_counter", lambda: 100.0)
    lesson = tmp_path / "watch.toml"
    lesson.write_text('title = "Watch"\nspeed = 20\n[[stages]]\ntext = "It falls."\n')
    monkeypatch.setattr("tui_linreg.ui.player.Player.run", lambda player: asyncio.sleep(0))
    async with opened("--lesson", str(lesson)) as ui:
        assert ui.app.controls.player._metronome.next_beat == pytest.approx(100.05)


FLOOD = ["n"] * 50


@pytest.mark.parametrize(
    ("keys", "is_typing", "dealt_with"),
    [
        ([*FLOOD, "q"], False, ["q"]),
        ([*FLOOD, "escape", "p"], False, ["escape", "p"]),
        ([*FLOOD, "escape"], True, ["escape"]),
        (["e", *FLOOD, "o", "ctrl+c"], True, ["ctrl+c"]),
        (["e"] * 50 + ["q"], False, ["e", "q"]),
        ([*FLOOD, "e", *FLOOD, "q"], False, [*FLOOD, "e", "q"]),
        ([*FLOOD, "enter", "q"], False, [*FLOOD, "enter", "q"]),
        ([*FLOOD, "q"], True, [*FLOOD, "q"]),
        (FLOOD, False, FLOOD),
        (["n", "n", "q"], False, ["n", "n", "q"]),
    ],
)
def test_a_stop_key_skips_a_flood_and_nothing_that_matters(keys, is_typing, dealt_with):
    def taken_at(now):
        backlog, taken = Backlog(), []
        for key in keys:
            backlog.add(key_event(key), now=100)
        while backlog:
            taken.append(backlog.take(now, is_typing).key)
        return taken

    assert taken_at(100.001) == keys
    assert taken_at(100.05) == dealt_with


async def test_the_app_quits_from_behind_a_flood_but_loses_no_typing(monkeypatch):
    monkeypatch.setattr("tui_linreg.ui.backlog._PATIENCE", -1)
    async with opened(size=SMALL) as ui:
        await ui.press_at_once("o", *"123456789quiz123456789")
        assert "123456789quiz123456789" in ui.screen
        await ui.press_at_once("escape", "a", *"0.002", "enter", *FLOOD)
        assert (ui.step, ui.app.session.recipe.lr) == (50, 0.002)
        await ui.press_at_once(*FLOOD, "q")
        assert (ui.has_quit, ui.app.session.step) == (True, 50)


async def test_a_key_that_comes_back_after_the_screen_has_closed_is_dropped():
    async with opened(size=SMALL) as ui:
        await ui.press("q")
    late = key_event("n")
    late._set_forwarded()
    await ui.app.on_event(late)
    assert ui.app.session.step == 0


@pytest.fixture
def gate(monkeypatch):
    """Long work stays 40% done until this is set."""
    gate = Event()

    def gated(work):
        def wait_and_work(*arguments):
            while not gate.is_set():
                yield 0.4
            return (yield from work(*arguments))

        return wait_and_work

    for name in ("race", "toggle_standardize", "recommended_rate"):
        monkeypatch.setattr(Session, name, gated(getattr(Session, name)))
    return gate


async def test_the_run_and_the_keys_go_on_during_long_work(gate):
    async with opened("--lr 0.001 --speed 200", size=SMALL) as ui:
        await ui.press("f", "n", "space")
        await ui.wait_for(lambda: ui.step > 3)
        assert "Finding the recommended α… ━━━━━━━━──────────── 40%  Esc cancels" in ui.screen
        gate.set()
        await ui.wait_for(lambda: "α 0.0229" in ui.pane("status"))
        assert "40%" not in ui.screen


async def test_long_work_is_cancelled_by_escape_its_own_key_or_a_change_of_settings(gate):
    async with opened("--lr 0.001 --pane fit", size=SMALL) as ui:
        await ui.press("n")
        for key in ["escape", "z", "plus"]:
            await ui.press("z")
            assert "Standardizing x…" in ui.screen
            await ui.press(key)
            assert "40%" not in ui.screen
        assert ui.notices == ["Standardizing x was cancelled by your last action."]
        gate.set()
        await ui.press("n")
        assert (ui.step, ui.app.session.recipe.standardize) == (2, False)
        assert "─ Steps" not in ui.screen  # Esc did not also leave the maximized pane


async def test_the_sheet_shows_long_work_and_then_its_result(gate):
    async with opened("--lr 0.001", size=SMALL) as ui:
        await ui.press("n", ",")
        await ui.click("standardizing")
        assert "Standardizing x…" in ui.screen
        gate.set()
        await ui.until("tui-linreg --lr")
        assert (ui.step, ui.player.playing) == (0, False)


async def test_long_work_that_fails_says_why(gate, monkeypatch):
    def fail(*_):
        raise InputError("No α will do.")

    async with opened(size=SMALL) as ui:
        monkeypatch.setattr("tui_linreg.session.session.Plan.settle", fail)
        await ui.act("set", "optimizer", "gd,adam")
        gate.set()
        await ui.until("No α will do.")
        assert "40%" not in ui.screen


@pytest.mark.parametrize(
    ("key", "slow_part"),
    [
        (".", "tui_linreg.session.course.load_lesson"),
        (".", "tui_linreg.session.loading.Request.load"),
        ("m", "tui_linreg.ui.files.load_lesson"),
        ("e", "tui_linreg.ui.exports.history_csv"),
    ],
)
async def test_escape_gives_up_slow_file_work(monkeypatch, key, slow_part):
    is_released, has_stopped = Event(), Event()

    def slow(subject, progress=None):
        """It ends when told to, if it reports its progress, and else when the test does."""
        try:
            while not is_released.wait(0.002):
                if progress:
                    progress(0.4)
            raise InputError("Too late.")
        finally:
            has_stopped.set()

    async with opened(size=SMALL) as ui:
        monkeypatch.setattr("tui_linreg.ui.jobs._QUICK", 0)
        monkeypatch.setattr(slow_part, slow)
        await ui.press("n", key)
        await ui.until("Esc cancels · q quits" if "lesson" in slow_part else "40%")
        await ui.press("escape")
        if "lesson" in slow_part:
            is_released.set()
        await ui.wait_for(has_stopped.is_set)
        await ui.press("n")
        assert (ui.step, ui.notices) == (2, [])


async def test_a_figure_never_waits_for_the_map(monkeypatch):
    monkeypatch.setattr(Session, "look_ahead", lambda *_: Thought.IDLE)
    async with opened("--pane rates", size=SMALL) as ui:
        await ui.act("exports.figure")
        assert ui.notices == ["The map of α can be saved once it shows."]
