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
from .moments import Bowl
from .phase import Memory, Phase
from .recipe import Change, Recipe
from .step import Pair, Position, Step, position_in
from .stopping import Ending, Status, trend_steps


class Run:
    """Step k is the state after k updates; step 0 is the start."""

    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        self.phases = [Phase.opening(data, recipe)]
        for step, values in recipe.changes:
            self.phases.append(
                self.phases[-1].then(step, self.phases[-1].recipe.but(**dict(values)))
            )
        self._index_phases()
        self.branch_steps: list[int] = []  # the steps at which it has branched
        # Only m and b are kept, 16 bytes a step. An optimizer's state is kept at a few steps, and
        # replayed from there.
        self._path = array("d", self.phases[0].start)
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
    def phase(self) -> Phase:
        """The one that the run has reached."""
        return self.phase_at(self.last_step)

    @property
    def recipe(self) -> Recipe:
        """What would make this run again, bit for bit."""
        changes = (
            Change(phase.first, tuple(phase.recipe.differences(before.recipe).items()))
            for before, phase in zip(self.phases, self.phases[1:], strict=False)
        )
        return self.phases[0].recipe.but(changes=tuple(changes))

    def phase_at(self, step: int) -> Phase:
        return self.phases[self.phase_number(step)]

    def phase_number(self, step: int) -> int:
        return bisect_right(self.phase_starts, step) - 1

    def phase_numbers(self, steps: Indices) -> Indices:
        return np.searchsorted(self.phase_starts, steps, side="right") - 1

    def line(self, step: int) -> Pair:
        return self._path[2 * step], self._path[2 * step + 1]

    def position(self, step: int) -> Position[float]:
        problem = self.phase_at(step).problem
        return position_in(problem.bowl, problem.scaling, *self.line(step))

    def positions(self, steps: Indices) -> Position[Floats]:
        m, b = np.frombuffer(self._path).reshape(-1, 2)[steps].T
        bowl = self.phases[0].problem.bowl
        if self._bowls is not None:
            bowl = Bowl(*self._bowls[self.phase_numbers(steps)].T)
        with np.errstate(all="ignore"):
            return position_in(bowl, self.phases[0].problem.scaling, m, b)

    def step(self, number: int, phase: Phase | None = None) -> Step:
        """A step as it was taken or, given another phase, as it would be."""
        phase = phase or self.phase_at(number)
        return Step.of(number, phase, self.line(number), self._memory_at(number))

    def advance(self, count: int = MAX_STEPS) -> None:
        """Take `count` more steps, or fewer if the run ends."""
        goal = self.last_step + count
        while self.last_step < goal and not self.ending:
            here, phase = self.last_step, self.phase
            later = bisect_right(self.phase_starts, here)
            turn = min([phase.recipe.length, *self.phase_starts[later : later + 1]])
            # Most runs are short, so the stride starts small.
            self._take(phase, min(goal - here, turn - here, phase.stride, 256 + here))
            if self.last_step == turn and self.ending is not Ending.OVERFLOW:
                self._judge_last_step()

    def branch(self, step: int, recipe: Recipe) -> None:
        """Forget what came after `step`, and go on from there under new settings."""
        kept = bisect_right(self.phase_starts, step - 1)
        before = self.phases[max(0, kept - 1)]
        turn = [] if kept and before.recipe == recipe else [before.then(step, recipe)]
        self._memory = self._memory_at(step)
        self._recalled = step, self._memory
        self.phases = self.phases[:kept] + turn
        self._index_phases()
        self.branch_steps.append(step)
        del self._path[2 * step + 2 :]
        if step == 0:
            self._path = array("d", self.phases[0].start)
        kept = bisect_right(self._marks, step)
        del self._marks[kept:], self._memories[kept:]
        self._judge_last_step()

    def _index_phases(self) -> None:
        self.phase_starts = [phase.first for phase in self.phases]
        self.is_plain = all(phase.is_plain for phase in self.phases)
        bowls = [phase.problem.bowl for phase in self.phases]  # they differ if points were edited
        self._bowls = np.array(bowls) if bowls.count(bowls[0]) < len(bowls) else None

    def _take(self, phase: Phase, count: int) -> None:
        here = self.last_step
        if here > self._marks[-1] and (
            here == phase.first or here >= self._marks[-1] + phase.stride
        ):
            self._marks.append(here)
            self._memories.append(self._memory)
        steps, memory = phase.walk(here, count, *self.line(here), self._memory)
        path = np.frombuffer(pack(f"{len(steps)}d", *steps))  # twice as quick as np.array
        m, b = path[0::2], path[1::2]
        if hit := phase.rules.first_ending((m[1:], b[1:]), (m[:-1], b[:-1])):
            index, self.ending = hit
            count = index if self.ending is Ending.OVERFLOW else index + 1  # keep finite steps only
            if phase.recipe.method.steer:
                memory = phase.walk(here, count, *self.line(here), self._memory)[1]
        self._path.frombytes(path[2 : 2 * count + 2].tobytes())
        self._memory = memory

    def _memory_at(self, step: int) -> Memory:
        if step == self.last_step:
            return self._memory
        if not self.phase_at(max(0, step - 1)).recipe.method.steer:
            return Memory()
        mark = bisect_right(self._marks, step) - 1
        known, memory = self._marks[mark], self._memories[mark]
        if known <= self._recalled[0] <= step:
            known, memory = self._recalled
        if known < step:
            memory = self.phase_at(known).walk(known, step - known, *self.line(known), memory)[1]
        self._recalled = step, memory
        return memory

    def _judge_last_step(self) -> None:
        last, phase = self.last_step, self.phase
        before = self.line(last - 1) if last else (nan, nan)
        m, b = np.array([before, self.line(last)]).T
        hit = phase.rules.first_ending((m[1:], b[1:]), (m[:1], b[:1]))
        self.ending = hit[1] if hit else Ending.NONE
        if not self.ending and last >= phase.recipe.length:
            samples = self.positions(trend_steps(min(phase.first, last), last)).excess
            self.ending = Ending(int(phase.rules.last_word(samples))) if last else Ending.COMPLETED
