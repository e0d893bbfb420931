"""One run of the descent: every step that it took, under which settings, and how it ended."""

from array import array
from bisect import bisect_right
from math import isfinite, nan
from struct import pack

import numpy as np

from ..descent import Floats
from ..errors import InputError
from ..settings import MAX_STEPS
from .dataset import Dataset, Indices
from .leg import Leg, Memory
from .moments import Bowl
from .recipe import Change, Recipe
from .step import Pair, Position, Step, position_in
from .stopping import Ending, Status, trend_steps


class Run:
    """Step k is the state after k updates; step 0 is the start."""

    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        self.legs = [Leg.opening(data, recipe)]
        for step, values in recipe.changes:
            self.legs.append(self.legs[-1].then(step, self.legs[-1].recipe.but(**dict(values))))
        self._index_legs()
        self.cuts: list[int] = []  # the steps at which it has branched
        # Only m and b are kept, 16 bytes a step. An optimizer's state is kept at a few steps, and
        # replayed from there.
        self._path = array("d", self.legs[0].start)
        self._marks, self._memories = [0], [Memory()]
        self._recalled = 0, Memory()
        self._memory = Memory()
        start = self.position(0)
        if not isfinite(start.mse + start.m_gradient + start.intercept):
            raise InputError("The starting line is so far from the data that its cost overflows.")
        self.ending = Ending.NONE
        self._judge_last_step()

    @property
    def last_step(self) -> int:
        return len(self._path) // 2 - 1

    @property
    def status(self) -> Status:
        return self.ending.status

    @property
    def leg(self) -> Leg:
        """The one that the run has reached."""
        return self.leg_at(self.last_step)

    @property
    def recipe(self) -> Recipe:
        """What would make this run again, bit for bit."""
        changes = (
            Change(leg.first, tuple(leg.recipe.differences(before.recipe).items()))
            for before, leg in zip(self.legs, self.legs[1:], strict=False)
        )
        return self.legs[0].recipe.but(changes=tuple(changes))

    def leg_at(self, step: int) -> Leg:
        return self.legs[self.leg_number(step)]

    def leg_number(self, step: int) -> int:
        return bisect_right(self.turns, step) - 1

    def leg_numbers(self, steps: Indices) -> Indices:
        return np.searchsorted(self.turns, steps, side="right") - 1

    def line(self, step: int) -> Pair:
        return self._path[2 * step], self._path[2 * step + 1]

    def position(self, step: int) -> Position[float]:
        problem = self.leg_at(step).problem
        return position_in(problem.bowl, problem.scaling, *self.line(step))

    def positions(self, steps: Indices) -> Position[Floats]:
        m, b = np.frombuffer(self._path).reshape(-1, 2)[steps].T
        bowl = self.legs[0].problem.bowl
        if self._bowls is not None:
            bowl = Bowl(*self._bowls[self.leg_numbers(steps)].T)
        with np.errstate(all="ignore"):
            return position_in(bowl, self.legs[0].problem.scaling, m, b)

    def step(self, number: int, leg: Leg | None = None) -> Step:
        """A step as it was taken or, given another leg, as it would be."""
        leg = leg or self.leg_at(number)
        return Step.of(number, leg, self.line(number), self._memory_at(number))

    def advance(self, count: int = MAX_STEPS) -> None:
        """Take `count` more steps, or fewer if the run ends."""
        goal = self.last_step + count
        while self.last_step < goal and not self.ending:
            here, leg = self.last_step, self.leg
            later = bisect_right(self.turns, here)
            turn = min([leg.recipe.length, *self.turns[later : later + 1]])
            # Most runs are short, so the stride starts small.
            self._take(leg, min(goal - here, turn - here, leg.stride, 256 + here))
            if self.last_step == turn and self.ending is not Ending.OVERFLOW:
                self._judge_last_step()

    def branch(self, step: int, recipe: Recipe) -> None:
        """Forget what came after `step`, and go on from there under new settings."""
        kept = bisect_right(self.turns, step - 1)
        before = self.legs[max(0, kept - 1)]
        turn = [] if kept and before.recipe == recipe else [before.then(step, recipe)]
        self._memory = self._memory_at(step)
        self._recalled = step, self._memory
        self.legs = self.legs[:kept] + turn
        self._index_legs()
        self.cuts.append(step)
        del self._path[2 * step + 2 :]
        if step == 0:
            self._path = array("d", self.legs[0].start)
        kept = bisect_right(self._marks, step)
        del self._marks[kept:], self._memories[kept:]
        self._judge_last_step()

    def _index_legs(self) -> None:
        self.turns = [leg.first for leg in self.legs]
        self.is_plain = all(leg.is_plain for leg in self.legs)
        bowls = [leg.problem.bowl for leg in self.legs]  # they differ if points were edited
        self._bowls = np.array(bowls) if bowls.count(bowls[0]) < len(bowls) else None

    def _take(self, leg: Leg, count: int) -> None:
        here = self.last_step
        if here > self._marks[-1] and (here == leg.first or here >= self._marks[-1] + leg.stride):
            self._marks.append(here)
            self._memories.append(self._memory)
        steps, memory = leg.walk(here, count, *self.line(here), self._memory)
        path = np.frombuffer(pack(f"{len(steps)}d", *steps))  # twice as quick as np.array
        m, b = path[0::2], path[1::2]
        if hit := leg.judge.first_ending((m[1:], b[1:]), (m[:-1], b[:-1])):
            index, self.ending = hit
            count = index if self.ending is Ending.OVERFLOW else index + 1  # keep finite steps only
            if leg.recipe.method.steer:
                memory = leg.walk(here, count, *self.line(here), self._memory)[1]
        self._path.frombytes(path[2 : 2 * count + 2].tobytes())
        self._memory = memory

    def _memory_at(self, step: int) -> Memory:
        if step == self.last_step:
            return self._memory
        if not self.leg_at(max(0, step - 1)).recipe.method.steer:
            return Memory()
        mark = bisect_right(self._marks, step) - 1
        known, memory = self._marks[mark], self._memories[mark]
        if known <= self._recalled[0] <= step:
            known, memory = self._recalled
        if known < step:
            memory = self.leg_at(known).walk(known, step - known, *self.line(known), memory)[1]
        self._recalled = step, memory
        return memory

    def _judge_last_step(self) -> None:
        last, leg = self.last_step, self.leg
        before = self.line(last - 1) if last else (nan, nan)
        m, b = np.array([before, self.line(last)]).T
        hit = leg.judge.first_ending((m[1:], b[1:]), (m[:1], b[:1]))
        self.ending = hit[1] if hit else Ending.NONE
        if not self.ending and last >= leg.recipe.length:
            samples = self.positions(trend_steps(min(leg.first, last), last)).excess
            self.ending = Ending(int(leg.judge.last_word(samples))) if last else Ending.COMPLETED
