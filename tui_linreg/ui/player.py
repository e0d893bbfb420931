"""Playing a session in time: running or paused, how fast, and what to do between frames."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Protocol

from ..engine.recipe import Recipe
from ..errors import InputError
from ..progress import Work
from ..session.editing import Editor
from ..session.foresight import Thought
from ..session.guide import Guide
from ..session.pacing import FRAME, Metronome, auto_speed
from ..session.session import Session
from .keys import Mode

# In seconds. Each is a small part of a frame, so that drawing and keys never wait long.
_STEPPING_TIME = 0.0015
_WORKING_TIME = 0.003
_KEY_GAP = 0.001  # of quiet, in which a waiting key gets through
_STEPS_AT_A_TIME = 1024


class View(Protocol):
    """Where a player shows its steps."""

    @property
    def is_held(self) -> bool: ...

    @property
    def is_painted(self) -> bool: ...

    def show(self) -> None: ...

    def show_soon(self) -> None: ...

    def show_progress(self) -> None: ...

    def warn(self, message: str) -> None: ...


@dataclass
class SlowChange:
    """A change that needs long work first, such as a sweep. The old run goes on meanwhile."""

    title: str
    work: Work[None]  # it changes the session only as it ends
    restarts: bool
    recipe: Recipe  # that the work is based on
    share: float | None = None


class Player:
    def __init__(
        self, session: Session, view: View, paused: bool, guide: Guide | None = None
    ) -> None:
        self.session = session
        self.guide = guide  # while a lesson is open
        self.editor = Editor(session)
        self.mode = Mode.WATCH
        self.playing = False
        self.slow_change: SlowChange | None = None
        self._view = view
        self._metronome = Metronome()
        self._goal: int | None = None  # a step to hurry to and pause at
        self._wake = asyncio.Event()
        self._after_restart(should_play=not (paused or session.ending))
        self._settle()

    @property
    def steps_per_second(self) -> float:
        return self.session.display.speed or auto_speed(self.session)

    # What keys and clicks ask for

    def play(self) -> None:
        self.playing = self.session.go_on()
        self._goal = None
        self._metronome.start(perf_counter(), at_once=True)

    def play_from_here(self) -> None:
        """After a moment in which the selected step is seen."""
        self._after_restart(should_play=not self.session.ending)
        self._settle()  # which sets the speed, and so how long that moment is

    def pause(self) -> None:
        self.playing = False
        self._goal = None

    def step(self) -> None:
        self.pause()
        if self.session.go_on():
            self.session.forward(1)

    def select(self, step: int) -> None:
        self.pause()
        self.session.select(step)

    def go_to(self, step: int) -> None:
        """Select a step, first running on to it if it has not been taken yet."""
        self.select(step)
        if step > self.session.step and not self.session.ending:
            self.play()
            self._goal = step

    def restart(self, begin: Callable[[Session], None] = Session.restart) -> None:
        should_play = not self._was_paused_by_user
        begin(self.session)
        self._after_restart(should_play)

    def fit_by_hand(self, slope: float, intercept: float) -> None:
        self.session.fit_by_hand(slope, intercept)
        self.pause()

    def edit(self, change: Callable[[Editor], None]) -> None:
        """A run that had arrived goes after the new minimum."""
        had_ended = bool(self.session.ending)
        change(self.editor)
        if had_ended and not self.session.ending:
            self.play()

    def change_slowly(self, title: str, work: Work[None], restarts: bool) -> None:
        """Quick work is done at once. The rest is done between frames, and can be cancelled."""
        if self.slow_change and self.slow_change.title != title:
            self.give_up_slow_change()
        self.slow_change = SlowChange(title, work, restarts, self.session.recipe)
        self._work_on(self.slow_change, until=perf_counter() + _WORKING_TIME)

    def give_up_slow_change(self) -> None:
        """For when something else has come in its way."""
        if self.slow_change:
            self._view.warn(f"{self.slow_change.title} was cancelled by your last action.")
            self.slow_change = None

    def acted(self) -> None:
        """Take note of whatever a key or a click has changed."""
        if self.slow_change and self.slow_change.recipe != self.session.recipe:
            self.give_up_slow_change()  # it would undo what the user has just done
        self._settle()
        self._view.show_soon()
        self._wake.set()

    # The worker

    async def run(self) -> None:
        """Show a frame when one is due. Between frames, work or else sleep."""
        while True:
            await self._let_keys_in()
            now = perf_counter()
            due = self._metronome.next_beat if self.playing else inf
            if due - now < _KEY_GAP / 2:
                self._next_frame()
                if self.slow_change:  # on a slow machine, frames would leave it no time at all
                    self._work(until=now)
            elif due - now < 2 * _KEY_GAP:
                continue  # too near the frame to begin anything
            elif not self._work(until=min(now + _WORKING_TIME, due - 2 * _KEY_GAP)):
                await self._sleep(until=due - _KEY_GAP)

    def _next_frame(self) -> None:
        count = self._metronome.beat(perf_counter())
        if self._view.is_held:
            return
        session = self.session
        left = count if self._goal is None else self._goal - session.step
        deadline = perf_counter() + _STEPPING_TIME
        while left > 0 and not session.ending:
            stride = min(left, _STEPS_AT_A_TIME // len(session.runs), session.phase.stride)
            session.forward(stride)
            left -= stride
            if perf_counter() > deadline:
                break
        if self._goal is not None and left <= 0:
            self.pause()
        if self.slow_change:  # a replay may pass a change of settings, which is not the user's
            self.slow_change.recipe = session.recipe
        self._show()

    def _work(self, until: float) -> bool:
        """Do a little of what is waiting. False if nothing is."""
        if self.slow_change is None:
            return self._look_ahead(until)
        try:
            self._work_on(self.slow_change, until)
        except InputError as error:
            self._view.warn(str(error))
        if self.slow_change:
            self._view.show_progress()
        else:
            self._show()
        return True

    def _work_on(self, change: SlowChange, until: float) -> None:
        should_play = not self._was_paused_by_user
        try:
            change.share = next(change.work)
            while perf_counter() < until:
                change.share = next(change.work)
        except StopIteration:
            self.slow_change = None
            if change.restarts:
                self._after_restart(should_play)
        except InputError:
            self.slow_change = None
            raise

    def _look_ahead(self, until: float) -> bool:
        wants_sweep = self.session.display.pane == "rates"
        while perf_counter() < until:
            thought = self.session.look_ahead(wants_sweep)
            if thought is Thought.IDLE:
                return False
            if thought is Thought.NEWS:
                self._show()
                break
        return True

    async def _let_keys_in(self) -> None:
        """Wait for a quiet moment with nothing left to paint, so that keys always go first."""
        deadline = perf_counter() + 2 * FRAME
        while perf_counter() < deadline:
            was_painted = self._view.is_painted
            await asyncio.sleep(_KEY_GAP)
            if was_painted and self._view.is_painted:
                return

    async def _sleep(self, until: float) -> None:
        """Or until a key or a click has changed something."""
        self._wake.clear()
        alarm = None
        if until < inf:
            alarm = asyncio.get_running_loop().call_later(until - perf_counter(), self._wake.set)
        await self._wake.wait()
        if alarm:
            alarm.cancel()

    # Keeping the player in line with its session

    @property
    def _was_paused_by_user(self) -> bool:
        return not (self.playing or self.session.ending)

    def _after_restart(self, should_play: bool) -> None:
        self.pause()
        if should_play:
            self.play()
            self._metronome.start(perf_counter(), at_once=False)  # so that step 0 is seen

    def _show(self) -> None:
        self._settle()
        self._view.show()

    def _settle(self) -> None:
        if self.session.ending:
            self.pause()
        if self.guide:
            self.guide.follow()
        if self.mode is Mode.LINE and (self.playing or self.session.step):
            self.mode = Mode.WATCH
        if self.playing:
            self._metronome.speed = self.steps_per_second if self._goal is None else inf
