"""Where a clock starts again, as at midnight, so that its times have to count on.

They surely do if they run through midnight in gaps under six hours, or from 59:50 to 00:10 in gaps
under six minutes: oldest or newest first, and perhaps with a few out of order.

It is a question if they do so with a few longer gaps or with long, even ones; if they fall back to
the first time, as a stopwatch does; if they run from 12:50 to 1:00 with no am or pm; or if they lie
on both sides of midnight in no order, as bedtimes do.
"""

from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..errors import AmbiguityError
from ..formatting import quoted
from .figures import Flags
from .selection import Selection

LONGEST_GAP = 6  # between two entries of a log, in the first unit of its times
_MOSTLY = 3 / 4  # of a log's steps go one way; a few entries may be out of order


class Clock(NamedTuple):
    lowest: int
    length: int  # it starts again after so many hours, or minutes
    longest_gap: int
    turning_point: str

    def shows(self, times: Floats) -> bool:
        return bool(self.lowest <= times.min() and times.max() <= self.lowest + self.length)


DAY = Clock(0, 24, LONGEST_GAP, "midnight")
HOUR = Clock(0, 60, 15, "the full hour")  # 59:40, and then 00:00
HALF_DAY = Clock(1, 12, 2, "12 o'clock")  # 12:50, and then 1:00


class Rollover(NamedTuple):
    clock: Clock
    starts: Indices  # the position of the first time of each stretch with no crossing in it
    turns: Indices  # for each stretch, how often the clock has started again since the earliest
    is_sure: bool

    @classmethod
    def of(cls, clock: Clock, after: Indices, crossings: Indices, is_sure: bool) -> "Rollover":
        """After each of these positions, the times cross into a later turn (1) or earlier (-1)."""
        turns = np.concatenate([[0], np.cumsum(crossings)])
        return cls(clock, np.concatenate([[0], after + 1]), turns - turns.min(), is_sure)

    def earliest(self, times: Floats) -> float:
        return float(np.minimum.reduceat(times, self.starts)[self.turns == 0].min())


def find_rollover(
    name: str, times: Floats, clocks: list[Clock], told: Selection
) -> Rollover | None:
    """`times` are in the order of the file, and were read from one of these `clocks`."""
    if told.rollover == "no" or len(times) < 2:
        return None
    guesses = (_in_a_log(times, clock) for clock in clocks if clock.shows(times))
    found = next(filter(None, guesses), None) or _in_even_steps(times, clocks)
    found = found or _in_one_night(times)
    if found is None or found.is_sure or told.rollover == "yes":
        return found
    raise AmbiguityError(
        f"Column {quoted(name)} is ambiguous: its times may run past {found.clock.turning_point}.",
        "rollover",
        {"yes": f"1:00 after that is {found.clock.length + 1}", "no": "1:00 is always 1"},
    )


def _in_a_log(times: Floats, clock: Clock) -> Rollover | None:
    """A log moves by small steps, and mostly one way: it may have its newest entry first."""
    changes = np.diff(times)
    is_jump = np.abs(changes) > clock.length - clock.longest_gap
    if not is_jump.any():
        return None
    rises = np.count_nonzero((changes > 0) & ~is_jump)
    falls = np.count_nonzero((changes < 0) & ~is_jump)
    direction = -1 if falls > rises else 1

    # Each step is taken the way that the log runs, unless it is only a short way back.
    steps = direction * changes
    crosses_onward = steps < -clock.longest_gap
    crosses_back = steps >= clock.length - clock.longest_gap
    steps[crosses_onward] += clock.length
    steps[crosses_back] -= clock.length
    in_order = np.count_nonzero((steps > 0) & (steps < clock.longest_gap))
    if in_order < _MOSTLY * np.count_nonzero(steps):
        return None
    if np.count_nonzero(crosses_onward & is_jump) <= np.count_nonzero(crosses_back):
        return None  # the jump goes against the log, as in 1:00, 2:00, 3:00, 23:00

    positions = np.flatnonzero(crosses_onward | crosses_back)
    crossings = np.where(crosses_onward[positions], direction, -direction)
    has_small_steps = bool(steps.min() > -LONGEST_GAP and steps.max() < LONGEST_GAP)
    is_sure = has_small_steps and not _may_be_reset(times, is_jump, clock)
    return Rollover.of(clock, positions, crossings, is_sure)


def _may_be_reset(times: Floats, is_jump: Flags, clock: Clock) -> bool:
    """A stopwatch that starts a second trial falls back too, but its times do not count on."""
    if clock is HOUR:
        return bool(times[1:][is_jump][0] == times[0])
    return clock is HALF_DAY  # with no am or pm, nothing shows that it is a time of day


def _in_even_steps(times: Floats, clocks: list[Clock]) -> Rollover | None:
    """Readings every eight hours leave long gaps, but the gap is the same across midnight."""
    changes = np.diff(times)
    for clock in clocks:
        half = clock.length / 2
        positions = np.flatnonzero(np.abs(changes) > half)
        if clock is HALF_DAY or not len(positions) or not clock.shows(times):
            continue
        crossings = np.where(changes[positions] < 0, 1, -1)
        steps = changes.copy()
        steps[positions] += crossings * clock.length  # the shorter way round the clock
        if len(steps) >= 3 and np.ptp(steps) < abs(steps[0]) / 10:
            return Rollover.of(clock, positions, crossings, is_sure=False)
    return None


def _in_one_night(times: Floats) -> Rollover | None:
    """Times in no order, such as bedtimes, that lie close to midnight on both sides of it."""
    if not DAY.shows(times) or np.ptp(times) <= DAY.length - DAY.longest_gap:
        return None
    is_morning = times < 12
    empty_hours = times[~is_morning].min() - times[is_morning].max()
    if empty_hours <= 12:
        return None
    positions = np.flatnonzero(is_morning[1:] != is_morning[:-1])
    return Rollover.of(DAY, positions, np.where(is_morning[positions], -1, 1), is_sure=False)
