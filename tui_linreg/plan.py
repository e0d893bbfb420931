"""From the options that a user gave, and those left out, to the settings of a run."""

from dataclasses import dataclass, field, replace
from typing import Any

from .dataset import Dataset
from .errors import InputError
from .forecast import forecast
from .formatting import brief
from .problem import Problem
from .settings import COSTS, STOP_RULES, Settings, line, listed, one_of, positive, step_number
from .stopping import Judge

OPTIONS = ("lr", "tol", "max_iter", "standardize", "cost", "stop", "start")
MAX_RATES = 6
FORECAST_MARGIN = 0.95


@dataclass(frozen=True)
class Plan:
    settings: Settings = field(default_factory=Settings)
    rates: tuple[float, ...] = ()  # none: ours to choose; several: a race
    standardize: bool | None = None

    @classmethod
    def of(
        cls,
        lr: Any = None,
        tol: Any = None,
        max_iter: Any = Settings.max_steps,
        standardize: Any = None,
        cost: Any = Settings.cost,
        stop: Any = Settings.stop,
        start: Any = Settings.start,
    ) -> "Plan":
        given = [] if lr is None else listed(lr) or [lr]
        rates = tuple(positive(rate, "The learning rate α") for rate in given)
        if len(rates) > MAX_RATES:
            raise InputError(f"At most {MAX_RATES} learning rates can be compared at once.")
        if standardize not in (None, True, False):
            raise InputError("standardize must be true or false.")
        settings = Settings(
            learning_rate=rates[0] if rates else Settings.learning_rate,
            tolerance=None if tol is None else positive(tol, "The tolerance"),
            max_steps=step_number(max_iter, "The step limit"),
            stop=one_of(stop, STOP_RULES, "The stopping rule"),
            cost=one_of(cost, COSTS, "The cost"),
            standardize=bool(standardize),
            start=line(start, "The start"),
        )
        return cls(settings, rates, standardize)

    def settle(self, data: Dataset) -> tuple[Settings, str]:
        """The settings for this data and, if we chose to standardize x, why."""
        settings = self.settings
        if self.rates or self.standardize is not None:
            return settings, ""
        problem = Problem.of(data.bowl, settings)
        limit = problem.curvature.max_stable_rate
        if settings.learning_rate > limit:
            fate = f"diverge (it is stable below {brief(limit, 3)})"
        elif not forecast(problem, settings).converges_within(FORECAST_MARGIN * settings.max_steps):
            fate = f"not finish safely in {settings.max_steps:,} steps"
        elif Judge(problem, settings).loses_digits:
            fate = "lose digits to rounding"
        else:
            return settings, ""
        reason = f"on raw x, α = {brief(settings.learning_rate)} would {fate}"
        return replace(settings, standardize=True), reason
