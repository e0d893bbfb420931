"""What is being watched: a run, the selected step, its rivals in a race and its past selves."""

from collections import deque
from dataclasses import replace
from typing import Any

from .curves import Curve, Trace
from .dataset import Dataset
from .diagnosis import STANDARDIZED_RATE, Diagnosis, diagnose, outcome
from .forecast import forecast
from .formatting import brief
from .plan import Plan
from .run import Run
from .settings import MAX_STEPS, Settings
from .stopping import Ending

TRACES_KEPT = 3


class Session:
    def __init__(self, data: Dataset, plan: Plan) -> None:
        self.data = data
        settings, self.why_standardized = plan.settle(data)
        self.traces: deque[Trace] = deque(maxlen=TRACES_KEPT)
        self.racers: list[Run] = []  # in a race, every run; `run` is the one that lasts longest
        self.step = 0
        self._extension = settings.max_steps
        self._pending: dict[str, Any] = {}  # changed while rewound: going on will branch
        self._begin(settings, plan.rates)

    @property
    def settings(self) -> Settings:
        """What the next step will use."""
        recorded: dict[str, Any] = {"learning_rate": self.run.rate_at(self.step)}
        return replace(self.run.settings, **recorded | self._pending)

    @property
    def runs(self) -> list[Run]:
        return self.racers or [self.run]

    @property
    def rewound(self) -> bool:
        return self.step < self.run.last_step

    @property
    def will_branch(self) -> bool:
        return bool(self._pending)

    @property
    def ending(self) -> Ending:
        """How the run ended, if the selected step is where it did."""
        return Ending.NONE if self.rewound else self.run.ending

    def diagnosis(self) -> Diagnosis:
        return diagnose(self.run, self.step, self.settings)

    def select(self, step: int) -> None:
        self.step = max(0, min(step, self.run.last_step))
        if self._pending and not self.rewound:
            self._branch()

    def forward(self, count: int = MAX_STEPS) -> None:
        """Replay recorded steps, then take new ones."""
        if self._pending:
            self._branch()
        goal = self.step + count
        self.run.advance(goal - self.run.last_step)
        self.step = min(goal, self.run.last_step)
        for racer in self.racers:
            racer.advance(MAX_STEPS if self.run.ending else goal - racer.last_step)

    def go_on(self) -> bool:
        """Lift the step limit if that is what ended the run, and say whether steps remain."""
        if self.ending is Ending.LIMIT:
            for run in self.runs:
                if run.ending is Ending.LIMIT:
                    run.extend(self._extension)
        return not self.ending

    def tune(self, **changes: Any) -> None:
        """Change α, the tolerance or the stopping rule from the selected step on."""
        recorded = replace(self.run.settings, learning_rate=self.run.rate_at(self.step))
        wanted = self._pending | changes
        self._pending = {key: new for key, new in wanted.items() if getattr(recorded, key) != new}
        self.select(self.step)

    def restart(self, **changes: Any) -> None:
        """Start again with the current settings; a race stays a race."""
        rates = () if self._pending else tuple(racer.rates[0] for racer in self.racers)
        self.race(rates, **changes)

    def race(self, rates: tuple[float, ...], **changes: Any) -> None:
        """Start again, with one run for each rate, or alone if there are none."""
        old = self.run if not self.racers else None
        self._begin(replace(self.settings, **changes), rates)
        if rates:
            self.traces.clear()
        elif old:
            self._keep_trace(old)

    def toggle_standardize(self) -> None:
        """Restart in the other bowl. Going to the round one, drop an α that would fail there."""
        self.race((), standardize=not self.run.settings.standardize)
        self.why_standardized = ""
        settings = self.run.settings
        outlook = forecast(self.run.problem, settings)
        if settings.standardize and not outlook.converges_within(settings.max_steps):
            self.tune(learning_rate=STANDARDIZED_RATE)

    def _begin(self, settings: Settings, rates: tuple[float, ...]) -> None:
        runs = [
            Run(self.data, replace(settings, learning_rate=rate))
            for rate in rates or (settings.learning_rate,)
        ]
        self.racers = runs if len(runs) > 1 else []
        self.run = max(self.racers, key=_expected_length, default=runs[0])
        self.step, self._pending = 0, {}

    def _branch(self) -> None:
        for run in self.runs:
            if run is not self.run or self.rewound:
                self._keep_trace(run)
        self.run.branch(self.step, self.settings)
        self.racers, self._pending = [], {}

    def _keep_trace(self, run: Run) -> None:
        if run.last_step:
            rates = dict.fromkeys(brief(run.rate_at(step), 3) for step in (0, run.last_step - 1))
            end = outcome(run) if run.ending else f"left at {run.last_step:,}"
            self.traces.append(Trace(Curve.of(run, run.last_step), f"α {'→'.join(rates)}", end))


def _expected_length(run: Run) -> float:
    return min(forecast(run.problem, run.settings).steps, run.settings.max_steps)
