"""When to show the next frame, and how many steps to take for it."""

from math import expm1, inf

from ..formatting import brief
from ..settings import MAX_STEPS
from .session import Session

Speed = float | None  # steps a second; infinite is unthrottled, and None is auto
SPEEDS = (1, 2, 5, 10, 30, 60, 200, 1_000, 10_000, 100_000, inf)
FRAME_RATE = 60
FRAME = 1 / FRAME_RATE  # seconds
AUTO_SECONDS = 17.0
AUTO_FIRST_SPEED = 1.5
_MOST_CATCHING_UP = 0.25  # seconds; a suspended process should not leap ahead when it wakes


class Metronome:
    """Even beats: one for each step at a low speed, and sixty a second at a high one.

    Beats are counted by when they were due, and not by when they came. Otherwise a beat that came
    a little early would be worth no step, and the next would be worth two.
    """

    def __init__(self) -> None:
        self.speed = 1.0  # steps a second
        self._last_beat = 0.0
        self._beats_at_once = False
        self._owed = 0.0  # the part of a step that earlier beats left over

    @property
    def next_beat(self) -> float:
        if self._beats_at_once:
            return self._last_beat
        return self._last_beat + max(FRAME, 1 / self.speed)

    def start(self, now: float, at_once: bool) -> None:
        self._last_beat = now
        self._beats_at_once = at_once
        self._owed = 0.0

    def beat(self, now: float) -> int:
        """The number of steps to take for the beat that is due."""
        due = self.next_beat
        self._owed += max(1, self.speed / FRAME_RATE)
        if now - due > FRAME / 2:  # too late to keep the rhythm, so make up the steps instead
            self._owed += self.speed * min(now - due, _MOST_CATCHING_UP)
            due = now
        self._last_beat = due
        self._beats_at_once = False
        steps, self._owed = divmod(min(self._owed, MAX_STEPS), 1)
        return int(steps)


def speed_label(speed: Speed) -> str:
    if speed is None:
        return "auto"
    return "max" if speed == inf else f"{brief(speed)}/s"


def next_speed(current: float, faster: bool) -> float:
    if faster:
        return min((speed for speed in SPEEDS if speed > current), default=inf)
    return max((speed for speed in SPEEDS if speed < current), default=current)


def auto_speed(session: Session) -> float:
    """Start slowly at each change, and accelerate so as to finish in about AUTO_SECONDS."""
    taken = session.step - session.phase.first
    left: float = session.recipe.length - session.step
    if outlook := session.outlook:
        left = min(left, outlook.steps)
    return AUTO_FIRST_SPEED + _growth_to_take(taken + left) * taken


def _growth_to_take(steps: float) -> float:
    """At speed v₀ + gk after k steps, the steps taken by time T are v₀·(exp(gT) − 1)/g.

    That has no formula for g, so we halve the range in which it lies.
    """
    low, high = 0.0, 2.0
    for _ in range(16):
        growth = (low + high) / 2
        reached = AUTO_FIRST_SPEED * expm1(growth * AUTO_SECONDS) / growth
        if reached < steps:
            low = growth
        else:
            high = growth
    return low
