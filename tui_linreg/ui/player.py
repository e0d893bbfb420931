"""Playing a session in time: running or paused, how fast, and what to do between frames."""

import asyncio
from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import Protocol

from ..session.editing import Editor
from ..session.foresight import Thought
from ..session.lessons import Lesson
from ..session.pacing import auto_speed
from ..session.session import Session
from ..settings import MAX_STEPS
from .keys import Mode

FRAME = 1 / 60
_WORKING_TIME = 0.003  # at a stretch, so that drawing and keys never wait long
_KEY_GAP = 0.001  # of quiet before each frame, in which a waiting key gets through
_SLICE = 1024
_LONGEST_GAP = 0.25  # a suspended process should not leap ahead when it wakes


class Stage(Protocol):
    """Where a player shows its steps."""

    @property
    def is_held(self) -> bool: ...

    @property
    def is_painted(self) -> bool: ...

    def show(self) -> None: ...


class Player:
    def __init__(self, session: Session, paused: bool, lesson: Lesson | None = None) -> None:
        self.session, self.lesson, self.editor = session, lesson, Editor(session)
        self.mode = Mode.WATCH
        self.playing = not (paused or session.ending)
        session.hides_answer = lesson is not None
        self._goal: int | None = None  # a step to hurry to and pause at
        self._owed = 0.0  # the part of a step that is due
        self._wake = asyncio.Event()
        self._settle()

    @property
    def steps_per_second(self) -> float:
        return self.session.display.speed or auto_speed(self.session)

    def play(self) -> None:
        self.playing, self._owed, self._goal = self.session.go_on(), 1.0, None

    def pause(self) -> None:
        self.playing, self._goal = False, None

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
        """Begin again, and play unless the user had paused."""
        play = self.playing or bool(self.session.ending)
        begin(self.session)
        self.pause()
        if play:
            self.play()
            self._owed = 0.0  # let step 0 be seen

    def fit_by_hand(self, slope: float, intercept: float) -> None:
        self.session.fit_by_hand(slope, intercept)
        self.pause()

    def edit(self, change: Callable[[Editor], None]) -> None:
        """A run that had arrived goes after the new minimum."""
        had_ended = bool(self.session.ending)
        change(self.editor)
        if had_ended and not self.session.ending:
            self.play()

    def acted(self) -> None:
        """Take note of whatever a key or a click has changed."""
        self._settle()
        self._wake.set()

    async def run(self, stage: Stage) -> None:
        """The worker: step a little, show it, and think or sleep until the next frame is due."""
        while True:
            last = due = perf_counter()
            while self.playing:
                # Deadlines do not drift as sleeps would. After a slow frame we do not hurry.
                due = max(due + FRAME, perf_counter())
                await self._quiet_moment(stage, due)
                elapsed, last = perf_counter() - last, perf_counter()
                if self.playing and not stage.is_held and self._advance(min(elapsed, _LONGEST_GAP)):
                    self._settle()
                    stage.show()
            self._wake.clear()
            await asyncio.sleep(_KEY_GAP)
            if not (self.playing or self._think(stage, perf_counter() + 2 * _WORKING_TIME)):
                await self._wake.wait()

    def _settle(self) -> None:
        if self.session.ending:
            self.pause()
            self.session.hides_answer = False
        if self.mode is Mode.LINE and (self.playing or self.session.step):
            self.mode = Mode.WATCH

    def _advance(self, elapsed: float) -> bool:
        session = self.session
        speed = self.steps_per_second if self._goal is None else inf
        self._owed = min(self._owed + speed * elapsed, MAX_STEPS)
        count, self._owed = divmod(self._owed, 1)
        left = int(count) if self._goal is None else self._goal - session.step
        deadline = perf_counter() + _WORKING_TIME / 2
        while left > 0 and not session.ending and perf_counter() < deadline:
            stride = min(left, _SLICE // len(session.runs), session.phase.stride)
            session.forward(stride)
            left -= stride
        if self._goal is not None and left <= 0:
            self.pause()
        return count > 0

    def _think(self, stage: Stage, deadline: float) -> bool:
        """Run ahead or sweep until the deadline, and say whether there was anything to do."""
        while perf_counter() < deadline:
            thought = self.session.look_ahead(wants_sweep=self.session.display.pane == "rates")
            if thought is Thought.IDLE:
                return False
            if thought is Thought.NEWS:
                stage.show()
                break
        return True

    async def _quiet_moment(self, stage: Stage, due: float) -> None:
        """Until a frame is due. Keys and their painting go first, even on a slow machine."""
        while perf_counter() < due + 2 * FRAME:
            was_painted = stage.is_painted
            deadline = min(perf_counter() + _WORKING_TIME, due - 2 * _KEY_GAP)
            is_busy = not was_painted or self._think(stage, deadline)
            await asyncio.sleep(
                _KEY_GAP if is_busy else max(_KEY_GAP, due - _KEY_GAP - perf_counter())
            )
            if was_painted and stage.is_painted and perf_counter() >= due - 2 * _KEY_GAP:
                return
