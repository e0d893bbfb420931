"""One run of the descent: every step that it took, under which settings, and how it ended."""

from array import array
from bisect import bisect_left, bisect_right
from itertools import pairwise
from math import isfinite, nan
from struct import pack

import numpy as np

from ..descent import Floats
from ..errors import InputError
from ..settings import MAX_STEPS
from .checkpoints import Checkpoint, Checkpoints
from .dataset import Dataset, Indices
from .endings import Ending, Status
from .moments import Bowl
from .phase import Phase
from .recipe import Change, Recipe
from .step import Position, Step, position_in
from .walk import Memory, Pair

_FIRST_STRIDE = 256  # most runs are short, so the steps are taken in small lots at first


class Run:
    """Step k is the state after k updates; step 0 is the start."""

    def __init__(self, data: Dataset, recipe: Recipe) -> None:
        phases = [Phase.opening(data, recipe)]
        for change in recipe.changes:
            changed = phases[-1].recipe.but(**dict(change.values))
            phases.append(phases[-1].then(change.step, changed))
        self._set_phases(phases)
        self.branch_steps: list[int] = []
        self.ending = Ending.NONE
        self._path = array("d", phases[0].start)  # m, b, m, b, …: only 16 bytes a step
        self._memory = Memory()  # the optimizer's, at the last step
        self._checkpoints = Checkpoints()

        start = self.position(0)
        if not all(map(isfinite, (start.mse, start.m_gradient, start.intercept))):
            raise InputError("The starting line is so far from the data that its cost overflows.")
        self._judge_last_step()

    # Going on

    def advance(self, count: int = MAX_STEPS) -> None:
        """Take `count` more steps, or fewer if the run ends."""
        goal = self.last_step + count
        while self.last_step < goal and not self.ending:
            here = self.last_step
            phase_end = self._phase_end(here)
            stride = min(self.phase.stride, _FIRST_STRIDE + here)
            self._take(min(goal, phase_end, here + stride) - here)
            if self.last_step == phase_end and self.ending is not Ending.OVERFLOW:
                self._judge_last_step()  # by the next phase's rules, or as the last of all

    def branch(self, step: int, recipe: Recipe) -> None:
        """Forget what came after `step`, and go on from there under new settings."""
        self._memory = self._memory_at(step)
        self._checkpoints.end_at(Checkpoint(step, self._memory))
        self.branch_steps.append(step)
        if step == 0:
            self._set_phases([self.phases[0].then(0, recipe)])
            self._path = array("d", self.phases[0].start)
        else:
            phases = self.phases[: bisect_left(self.phase_starts, step)]
            if phases[-1].recipe != recipe:
                phases.append(phases[-1].then(step, recipe))
            self._set_phases(phases)
            del self._path[2 * (step + 1) :]
        self._judge_last_step()

    # Looking back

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
        changes = []
        for before, after in pairwise(self.phases):
            values = after.recipe.differences(before.recipe)
            changes.append(Change(after.first, tuple(values.items())))
        return self.phases[0].recipe.but(changes=tuple(changes))

    def phase_at(self, step: int) -> Phase:
        return self.phases[self.phase_number(step)]

    def phase_number(self, step: int) -> int:
        return bisect_right(self.phase_starts, step) - 1

    def line(self, step: int) -> Pair:
        return self._path[2 * step], self._path[2 * step + 1]

    def position(self, step: int) -> Position[float]:
        problem = self.phase_at(step).problem
        return position_in(problem.bowl, problem.scaling, *self.line(step))

    def positions(self, steps: Indices) -> Position[Floats]:
        lines = np.frombuffer(self._path).reshape(-1, 2)[steps]
        problem = self.phases[0].problem
        bowl = problem.bowl
        if self._edited_bowls is not None:  # each step is judged on the points as they then were
            phase_numbers = np.searchsorted(self.phase_starts, steps, side="right") - 1
            bowl = Bowl(*self._edited_bowls[phase_numbers].T)
        with np.errstate(all="ignore"):
            return position_in(bowl, problem.scaling, lines[:, 0], lines[:, 1])

    def step(self, number: int, phase: Phase | None = None) -> Step:
        """A step as it was taken or, given another phase, as it would be."""
        phase = phase or self.phase_at(number)
        return Step.of(number, phase, self.line(number), self._memory_at(number))

    # The workings

    def _set_phases(self, phases: list[Phase]) -> None:
        self.phases = phases
        self.phase_starts = [phase.first for phase in phases]
        self.is_plain = all(phase.is_plain for phase in phases)
        bowls = [phase.problem.bowl for phase in phases]
        were_edited = any(bowl != bowls[0] for bowl in bowls)
        self._edited_bowls = np.array(bowls) if were_edited else None

    def _phase_end(self, step: int) -> int:
        """The step at which the settings next change, or else the last that they allow."""
        number = self.phase_number(step)
        last_allowed = self.phases[number].recipe.length
        if number + 1 < len(self.phases):
            return min(last_allowed, self.phase_starts[number + 1])
        return last_allowed

    def _take(self, count: int) -> None:
        """Make `count` updates, and keep those up to the first that ends the run."""
        here = self.last_step
        phase = self.phase
        self._keep_checkpoint_if_due()
        walk = phase.walk(here, count, self.line(here), self._memory)
        path = np.frombuffer(pack(f"{len(walk.path)}d", *walk.path))  # twice as quick as np.array

        if found := _first_ending(phase, path):
            updates_before, self.ending = found
            # A step that overflows is not kept, so that every number of a run is finite.
            count = updates_before if self.ending is Ending.OVERFLOW else updates_before + 1
            if phase.recipe.method.steer:  # its state has gone past the end, so go only that far
                walk = phase.walk(here, count, self.line(here), self._memory)

        self._path.frombytes(path[2 : 2 * (count + 1)].tobytes())
        self._memory = walk.memory

    def _keep_checkpoint_if_due(self) -> None:
        """At the start of each phase, so that no replay crosses one, and after each stride."""
        here = self.last_step
        steps_since = here - self._checkpoints.last_step
        starts_a_phase = here == self.phase.first and steps_since > 0
        if starts_a_phase or steps_since >= self.phase.stride:
            self._checkpoints.keep(Checkpoint(here, self._memory))

    def _memory_at(self, step: int) -> Memory:
        if step == self.last_step:
            return self._memory
        if step == 0 or not self.phase_at(step - 1).recipe.method.steer:
            return Memory()
        known, memory = self._checkpoints.nearest_before(step)
        if known < step:
            replay = self.phase_at(known).walk(known, step - known, self.line(known), memory)
            memory = replay.memory
        self._checkpoints.visited = Checkpoint(step, memory)
        return memory

    def _judge_last_step(self) -> None:
        last = self.last_step
        phase = self.phase
        before = self.line(last - 1) if last > 0 else (nan, nan)
        if found := _first_ending(phase, np.array([*before, *self.line(last)])):
            _, self.ending = found
        elif last < phase.recipe.length:
            self.ending = Ending.NONE
        elif last == 0:  # no step was asked for, so none can have diverged
            self.ending = Ending.COMPLETED
        else:
            self.ending = Ending(int(phase.rules.ending_at_the_limit(self.position(last).excess)))


def _first_ending(phase: Phase, path: Floats) -> tuple[int, Ending] | None:
    """Judge each line of a path m, b, m, b, … beside the one before it."""
    m = path[0::2]
    b = path[1::2]
    return phase.rules.first_ending(now=(m[1:], b[1:]), before=(m[:-1], b[:-1]))
