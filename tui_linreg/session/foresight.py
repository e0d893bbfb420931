"""What a session measures in the background: how its run will end, and the sweep over α."""

import numpy as np

from ..analysis.forecast import Forecast
from ..analysis.trial import Trial
from ..engine.leg import Leg
from ..engine.run import Run


class Foresight:
    def __init__(self) -> None:
        self._scout: Trial | None = None
        self._sweep: Trial | None = None

    def outlook(self, leg: Leg, step: int) -> Forecast | None:
        """None until it has been measured."""
        scout = self._scout
        if scout is None or scout.leg is not leg or not scout.is_done:
            return None
        return scout.forecast.after(step - leg.first)

    def sweep(self, leg: Leg) -> Trial | None:
        """The sweep for this leg's method and data, which may still be under way."""
        sweep = self._sweep
        is_current = sweep and sweep.leg.recipe.but(lr=leg.recipe.lr) == leg.recipe
        return sweep if is_current else None

    def work(self, run: Run, leg: Leg, wants_sweep: bool) -> Trial | None:
        """Do about a millisecond of what is missing, and return what was worked on."""
        if not leg.is_plain:
            if self._scout is None or self._scout.leg is not leg:
                start = run.step(leg.first, leg)
                rates = np.array([leg.recipe.lr])
                self._scout = Trial(leg, rates, leg.first, start.line, start.memory)
            if not self._scout.is_done:
                self._scout.work()
                return self._scout
        if wants_sweep:
            self._sweep = self.sweep(leg) or Trial.sweep(Leg.opening(leg.data, leg.recipe))
            if not self._sweep.is_done:
                self._sweep.work()
                return self._sweep
        return None
