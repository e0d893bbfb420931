"""What a session measures in the background: how its run will end, and the sweep over α."""

import numpy as np

from ..analysis.forecast import Forecast
from ..analysis.trial import Trial
from ..engine.phase import Phase
from ..engine.run import Run


class Foresight:
    def __init__(self) -> None:
        self._scout: Trial | None = None
        self._sweep: Trial | None = None

    def outlook(self, phase: Phase, step: int) -> Forecast | None:
        """None until it has been measured."""
        scout = self._scout
        if scout is None or scout.phase is not phase or not scout.is_done:
            return None
        return scout.forecast.after(step - phase.first)

    def sweep(self, phase: Phase) -> Trial | None:
        """The sweep for this phase's method and data, which may still be under way."""
        sweep = self._sweep
        is_current = sweep and sweep.phase.recipe.but(lr=phase.recipe.lr) == phase.recipe
        return sweep if is_current else None

    def work(self, run: Run, phase: Phase, wants_sweep: bool) -> Trial | None:
        """Do about a millisecond of what is missing, and return what was worked on."""
        if not phase.is_plain:
            if self._scout is None or self._scout.phase is not phase:
                start = run.step(phase.first, phase)
                rates = np.array([phase.recipe.lr])
                self._scout = Trial(phase, rates, phase.first, start.line, start.memory)
            if not self._scout.is_done:
                self._scout.work()
                return self._scout
        if wants_sweep:
            self._sweep = self.sweep(phase) or Trial.sweep(Phase.opening(phase.data, phase.recipe))
            if not self._sweep.is_done:
                self._sweep.work()
                return self._sweep
        return None
