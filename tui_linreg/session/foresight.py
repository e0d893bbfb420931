"""What a session measures in the background: how its run will end, what would help, the map."""

from enum import Enum, auto

import numpy as np

from ..analysis.advice import Advice, advise, plain_outcome
from ..analysis.forecast import Forecast
from ..analysis.rates import sweep_of
from ..analysis.trial import Outcome, Trial
from ..engine.phase import Phase
from ..engine.run import Run
from ..progress import Work


class Thought(Enum):
    """What one slice of background work came to."""

    IDLE = auto()  # there was nothing to do
    BUSY = auto()  # there is more to do
    NEWS = auto()  # something has been found, so the screen is out of date


class Foresight:
    def __init__(self) -> None:
        self._scout: Trial | None = None  # runs ahead of the run
        self._sweep: Trial | None = None
        self._advised: Phase | None = None
        self._advising: Work[Advice | None] | None = None  # None once it is done
        self._advice: Advice | None = None

    def outlook(self, phase: Phase, step: int) -> Forecast | None:
        """None until it has been measured."""
        scout = self._scout
        if scout is None or scout.phase is not phase or not scout.is_done:
            return None
        return scout.forecast.after(step - phase.first)

    def sweep(self, phase: Phase) -> Trial | None:
        """The sweep for this phase's method and data, which may still be under way."""
        if self._sweep is None:
            return None
        swept = self._sweep.phase.recipe
        is_current = swept == phase.recipe.but(lr=swept.lr, recording=None)
        return self._sweep if is_current else None

    def is_advising(self, phase: Phase) -> bool:
        return self._advised is phase and self._advising is not None

    def has_advised(self, phase: Phase) -> bool:
        return self._advised is phase and self._advising is None

    def advice(self, phase: Phase) -> Advice | None:
        """None if nothing simple helps, or until `has_advised`."""
        return self._advice if self.has_advised(phase) else None

    def run_ahead(self, run: Run, phase: Phase) -> Thought:
        if phase.is_plain or phase.is_recorded:
            return Thought.IDLE
        if self._scout is None or self._scout.phase is not phase:
            first = run.step(phase.first, phase)
            self._scout = Trial(phase, np.array([phase.recipe.lr]), first.line, first.memory)
        return _work_on(self._scout)

    def sweep_rates(self, phase: Phase) -> Thought:
        self._sweep = self.sweep(phase) or sweep_of(phase)
        return _work_on(self._sweep)

    def seek_advice(self, run: Run, phase: Phase) -> Thought:
        if self._advised is not phase:
            self._advised = phase
            self._advising = self._advise(run, phase)
        if self._advising is None:
            return Thought.IDLE
        try:
            next(self._advising)
        except StopIteration as done:
            self._advice = done.value
            self._advising = None
            return Thought.NEWS
        return Thought.BUSY

    def _advise(self, run: Run, phase: Phase) -> Work[Advice | None]:
        """Remedies are compared with how the run has ended, or else with how it will."""
        if run.ending and run.phase is phase:
            as_it_is = Outcome(run.ending, run.last_step, run.position(run.last_step).excess)
        elif phase.is_plain:
            as_it_is = plain_outcome(phase, run.line(phase.first))
        else:
            while self.run_ahead(run, phase) is Thought.BUSY:
                yield None
            assert self._scout is not None
            as_it_is = self._scout.outcome
        return (yield from advise(phase, as_it_is))


def _work_on(trial: Trial) -> Thought:
    if trial.is_done:
        return Thought.IDLE
    trial.work()
    return Thought.NEWS if trial.is_done else Thought.BUSY
