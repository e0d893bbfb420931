"""Playing a session in time: running or paused, and how fast."""

import asyncio
from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import Protocol

from ..charts.view import View
from ..lessons import Lesson
from ..pacing import Speed, auto_speed
from ..session import Session
from ..settings import MAX_STEPS

FRAME = 1 / 60
_STEPPING_TIME = 0.003  # of each frame at most, so that drawing and keys never wait long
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
    def __init__(
        self, session: Session, view: View, speed: Speed, paused: bool, lesson: Lesson | None
    ) -> None:
        self.session, self.view, self.speed, self.lesson = session, view, speed, lesson
        self.playing = not (paused or session.ending)
        self.awaits_answer = lesson is not None  # until the lesson has played
        self._goal: int | None = None  # a step to hurry to and pause at
        self._owed = 0.0  # the part of a step that is due
        self._wake = asyncio.Event()

    @property
    def steps_per_second(self) -> float:
        return auto_speed(self.session) if self.speed is None else self.speed

    def play(self) -> None:
        self.playing, self._owed, self._goal = self.session.go_on(), 1.0, None
        self._wake.set()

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

    def settle(self) -> None:
        """Take note of a run that has just ended."""
        if self.session.ending:
            self.pause()
            self.awaits_answer = False

    async def run(self, stage: Stage) -> None:
        """The worker: step a little, show it, and sleep until the next frame is due."""
        while True:
            last = due = perf_counter()
            while self.playing:
                # Deadlines do not drift as sleeps would. After a slow frame we do not hurry.
                due = max(due + FRAME, perf_counter())
                await _quiet_moment(stage, due)
                elapsed, last = perf_counter() - last, perf_counter()
                if self.playing and not stage.is_held and self._advance(min(elapsed, _LONGEST_GAP)):
                    stage.show()
            self._wake.clear()
            await self._wake.wait()

    def _advance(self, elapsed: float) -> bool:
        session = self.session
        speed = self.steps_per_second if self._goal is None else inf
        self._owed = min(self._owed + speed * elapsed, MAX_STEPS)
        count, self._owed = divmod(self._owed, 1)
        goal = session.step + int(count) if self._goal is None else self._goal
        deadline = perf_counter() + _STEPPING_TIME
        while session.step < goal and not session.ending and perf_counter() < deadline:
            session.forward(min(goal - session.step, _SLICE // len(session.runs)))
        if session.step == self._goal:
            self.pause()
        return count > 0


async def _quiet_moment(stage: Stage, due: float) -> None:
    """Sleep until a frame is due. Keys and their painting go first, even on a slow machine."""
    while perf_counter() < due + 2 * FRAME:
        was_painted = stage.is_painted
        await asyncio.sleep(max(_KEY_GAP, due - _KEY_GAP - perf_counter()))
        if was_painted and stage.is_painted:
            return
