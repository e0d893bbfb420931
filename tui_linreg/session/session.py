"""What is being watched: a run, the selected step, its rivals in a race and its past selves."""

from collections import deque
from dataclasses import replace
from math import inf
from typing import Any

from ..analysis.advice import round_bowl_rate
from ..analysis.defaults import Reasons
from ..analysis.diagnosis import Diagnosis, diagnose, outcome, plain_outlook
from ..analysis.forecast import Forecast, forecast
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import RUN_SETTINGS, Recipe
from ..engine.run import Run
from ..engine.step import Pair, Step
from ..engine.stopping import Ending
from ..formatting import brief
from ..settings import MAX_STEPS
from .comparison import Comparison
from .curves import Curve, Trace
from .display import DISPLAY_SETTINGS
from .foresight import Foresight
from .plan import Plan, idle_settings
from .prediction import x_values

TRACES_KEPT = 3


class Session:
    runs: list[Run]
    varied: str  # the setting in which a race's runs differ
    run: Run  # the one that the fit and the tables show
    step: int  # of that run
    _pending: Phase | None  # changed while rewound
    _current: Step | None

    def __init__(self, data: Dataset, plan: Plan) -> None:
        self.display = plan.display
        self.predicted_at = x_values(data, self.display.predict)
        recipes, self.reasons = plan.settle(data)
        self.traces: deque[Trace] = deque(maxlen=TRACES_KEPT)
        self.foresight = Foresight()
        self.guess: Pair | None = None  # a line that was fitted by hand
        self.comparison: Comparison | None = None
        self.hides_answer = False  # while a lesson's question is open
        self.chosen_point: int | None = None  # the one being edited
        self._source = data
        self._extension = recipes[0].max_iter
        self._begin(recipes, plan.varied)

    @property
    def is_race(self) -> bool:
        return len(self.runs) > 1

    @property
    def by_epochs(self) -> bool:
        """Whether the racers' steps are of different sizes."""
        return len({run.phases[0].steps_per_epoch for run in self.runs}) > 1

    @property
    def phase(self) -> Phase:
        """What the next step will use."""
        return self._pending or self.run.phase_at(self.step)

    @property
    def recipe(self) -> Recipe:
        return self.phase.recipe

    @property
    def data(self) -> Dataset:
        """The points as they were at the selected step."""
        return self.phase.data

    @property
    def current(self) -> Step:
        step, phase = self._current, self.phase
        if step is None or step.number != self.step or step.phase is not phase:
            step = self._current = self.run.step(self.step, phase)
        return step

    @property
    def names(self) -> tuple[str, str]:
        """Of the parameters that the descent moves: m′ and b′ in a standardized run."""
        prime = "′" * self.recipe.standardize
        return self.display.names[0] + prime, self.display.names[1] + prime

    @property
    def rewound(self) -> bool:
        return self.step < self.run.last_step

    @property
    def will_branch(self) -> bool:
        return self._pending is not None

    @property
    def ending(self) -> Ending:
        """How the run ended, if the selected step is where it did."""
        return Ending.NONE if self.rewound else self.run.ending

    @property
    def outlook(self) -> Forecast | None:
        if self.phase.is_plain:
            return plain_outlook(self.run, self.step, self.phase)
        return self.foresight.outlook(self.phase, self.step)

    def diagnosis(self) -> Diagnosis:
        return diagnose(self.run, self.step, self.phase, self.display.names, self.outlook)

    def step_of(self, run: Run) -> int:
        """Where a racer is at the selected step: as far through the data as the one shown."""
        return min(self._clock // self._ticks(run), run.last_step)

    def label_of(self, run: Run) -> str:
        recipe = run.phases[0].recipe
        if self.varied in ("lr", ""):
            return f"α {brief(recipe.lr)}"
        value = RUN_SETTINGS[self.varied].text(getattr(recipe, self.varied))
        return {"momentum": f"β {value}", "batch_size": f"batch {value}"}.get(self.varied, value)

    def options(self) -> dict[str, Any]:
        """The settings that start this session again, apart from defaults."""
        recipes = [run.phases[0].recipe for run in self.runs]
        values = {"lr": recipes[0].lr} | recipes[0].differences(Recipe())
        if self.is_race:
            values[self.varied] = [getattr(recipe, self.varied) for recipe in recipes]
        if self.varied != "lr" and len({recipe.lr for recipe in recipes}) > 1:
            values["standardize"] = recipes[0].standardize
            del values["lr"]  # each racer finds its own again
        if len(self.run.phases) == 1:
            values = {name: values[name] for name in values if name not in idle_settings(recipes)}
        for name, setting in DISPLAY_SETTINGS.items():
            if getattr(self.display, name) != setting.default:
                values[name] = getattr(self.display, name)
        return values

    def select(self, step: int, run: Run | None = None) -> None:
        """A step of the run that is shown, or of another racer."""
        wanted, run = self._wanted(), run or self.run
        self._set_clock(max(0, min(step, run.last_step)) * self._ticks(run))
        self._pending = None
        if wanted:
            self.tune(**wanted)

    def forward(self, count: int = MAX_STEPS) -> None:
        """Replay recorded steps, then take new ones."""
        self.commit()
        clock = (self.step + count) * self._ticks(self.run)
        for run in self.runs:
            run.advance(clock // self._ticks(run) - run.last_step)
        ends = [run.last_step * self._ticks(run) if run.ending else clock for run in self.runs]
        self._set_clock(min(clock, max(ends)))

    def finish(self) -> None:
        while not self.ending:
            self.forward()

    def go_on(self) -> bool:
        """Lift the step limit if that is what ended the run, and say whether steps remain."""
        if self.ending is Ending.LIMIT:
            for run in self.runs:
                limit = min(run.last_step + self._extension, MAX_STEPS)
                if run.ending is Ending.LIMIT:
                    run.branch(run.last_step, run.phase.recipe.but(max_iter=limit))
            self._set_clock(self._clock)
        return not self.ending

    def renew_step_limit(self) -> None:
        """A new minimum is as far away as the first one was, so allow as many steps again."""
        limit = min((1 - -self.step // self._extension) * self._extension, MAX_STEPS)
        if self.recipe.steps is None and limit > self.recipe.max_iter:
            self.tune(max_iter=limit)

    def tune(self, **values: Any) -> None:
        """Change settings from the selected step on. While rewound, going on will branch."""
        recorded, recipe = self.run.phase_at(self.step), self.recipe.but(**values)
        if any(values.get(name) is not None for name in ("tol", "max_iter")):
            recipe = recipe.but(steps=None)
        self._pending = None if recipe == recorded.recipe else recorded.then(self.step, recipe)
        if not self.rewound:
            self.commit()

    def commit(self) -> None:
        """Branch, if a setting has changed. A race becomes the one run that was shown."""
        if self._pending is None:
            return
        for run in self.runs:
            if run is not self.run or self.rewound:
                self._keep_trace(run)
        self._note_choices(self._pending.recipe, self.run.phase_at(self.step).recipe)
        self.run.branch(self.step, self._pending.recipe)
        self.runs, self.varied, self._pending, self._current = [self.run], "", None, None
        self._set_clock(self.step)

    def restart(self, **values: Any) -> None:
        """Start again with the current settings; a race stays a race."""
        if self.is_race and not self.will_branch and self.varied not in values:
            self._begin([run.phases[0].recipe.but(**values) for run in self.runs], self.varied)
        else:
            self.start_alone(**values)

    def start_alone(self, **values: Any) -> None:
        old, before = self.runs, self.recipe
        self._begin([before.but(**values)], "")
        self._note_choices(self.recipe, before)
        if len(old) == 1:
            self._keep_trace(old[0])
        if (self.recipe.cost, self.recipe.hold) != (before.cost, before.hold):
            self.traces.clear()  # their costs are of another kind

    def race(self, varied: str, values: list[Any]) -> None:
        """Start again with a run for each value. Unless α is what varies, each gets its best."""
        given = self.recipe.differences(Recipe()) | {varied: values}
        if varied != "lr":
            given.pop("lr", None)
        if varied == "momentum" and self.recipe.method.reads != varied:
            given["optimizer"] = "momentum"
        plan = Plan(given | {"standardize": self.recipe.standardize}, varied)
        recipes, reasons = plan.settle(self._source)
        self._begin(recipes, varied)
        self.reasons = self.reasons._replace(rate=reasons.rate)
        self.traces.clear()

    def toggle_standardize(self) -> None:
        """Restart in the other bowl. Going to the round one, drop an α that would fail there."""
        phase = Phase.opening(self.data, self.recipe.but(standardize=not self.recipe.standardize))
        recipe = phase.recipe
        suits = phase.is_plain and forecast(phase).converges_within(recipe.max_iter)
        rate = round_bowl_rate(phase) if recipe.standardize and not suits else recipe.lr
        self.start_alone(standardize=recipe.standardize, lr=rate)

    def fit_by_hand(self, slope: float, intercept: float) -> None:
        """Start from this line, and keep it to compare with where descent goes."""
        self.restart(start=(slope, intercept))
        self.guess = slope, intercept

    def show(self, **values: Any) -> None:
        if "predict" in values:
            self.predicted_at = x_values(self.data, values["predict"])
        self.display = replace(self.display, **values)

    def _begin(self, recipes: list[Recipe], varied: str) -> None:
        self.runs = [Run(self._source, recipe) for recipe in recipes]
        if recipes[0].start != self.guess:
            self.guess = None
        self.varied = varied
        self._pending = self._current = None
        self._favourite = max(self.runs, key=_expected_length) if varied else self.runs[0]
        self._set_clock(0)

    def _ticks(self, run: Run) -> int:
        """How much of the race's clock one step takes. An epoch is the same time for all."""
        if not self.is_race:
            return 1
        epoch = 1
        for steps in {racer.phases[0].steps_per_epoch for racer in self.runs}:
            epoch *= steps
        return epoch // run.phases[0].steps_per_epoch

    def _set_clock(self, clock: int) -> None:
        """The run shown is the one with the finest steps of those that are still going."""

        def merit(run: Run) -> tuple[float, int, bool]:
            end = run.last_step * self._ticks(run) if run.ending else inf
            return inf if end > clock else end, -self._ticks(run), run is self._favourite

        self._clock = clock
        self.run = max(self.runs, key=merit)
        self.step = self.step_of(self.run)

    def _wanted(self) -> dict[str, Any]:
        return self.recipe.differences(self.run.phase_at(self.step).recipe) if self._pending else {}

    def _note_choices(self, new: Recipe, old: Recipe) -> None:
        """What the user has changed is no longer ours to explain."""
        changed = new.differences(old)
        self.reasons = Reasons(
            "" if "standardize" in changed else self.reasons.standardized,
            "" if changed.keys() - {"tol", "stop", "edits", "start"} else self.reasons.rate,
        )

    def _keep_trace(self, run: Run) -> None:
        if run.last_step:
            first, last = run.phases[0].recipe, run.phase_at(run.last_step - 1).recipe
            label = "α " + "→".join(dict.fromkeys(brief(one.lr, 3) for one in (first, last)))
            if last.method.steer:
                label = f"{last.optimizer} {label}"
            if last.batch_size:
                label = f"batch {last.batch_size} {label}"
            end = outcome(run) if run.ending else f"left at {run.last_step:,}"
            self.traces.append(Trace(Curve.of(run, run.last_step), label, end))


def _expected_length(run: Run) -> float:
    phase = run.phases[0]
    return min(forecast(phase).steps if phase.is_plain else inf, phase.recipe.length)
