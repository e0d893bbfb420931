"""What is being watched: a run or a race, the selected step, and the runs that came before."""

from collections import deque
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING, Any

from ..analysis.advice import Advice
from ..analysis.defaults import standardized
from ..analysis.diagnosis import Diagnosis, diagnose, plain_outlook
from ..analysis.forecast import Forecast
from ..analysis.rates import recommended_in, recommended_rate
from ..engine.dataset import Dataset
from ..engine.endings import Ending, Status
from ..engine.optimizers import optimizers_tuned_by
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..engine.run import Run
from ..engine.step import Step
from ..engine.walk import Pair
from ..errors import InputError
from ..formatting import brief
from ..progress import Progress, Work, finish, unwatched
from ..settings import MAX_STEPS
from .comparison import Comparison
from .curves import Trace
from .foresight import Foresight, Thought
from .plan import RECORDING_SETTINGS, Plan, options_for
from .prediction import x_values
from .race import Race

if TYPE_CHECKING:
    from .program import ShownProgram

TRACES_KEPT = 3
_LEAVE_ALPHA_ALONE = {"tol", "stop", "edits", "start"}  # changing these keeps our reason for α


class Session:
    def __init__(self, data: Dataset, plan: Plan, progress: Progress = unwatched) -> None:
        self.plan = plan  # what was asked for at first
        self.display = plan.display
        self.predicted_at = x_values(data, self.display.predict)
        recipes, self.reasons = finish(plan.settle(data), progress)
        self.traces: deque[Trace] = deque(maxlen=TRACES_KEPT)
        self.foresight = Foresight()
        self.guess: Pair | None = None  # a line that was fitted by hand
        self.comparison: Comparison | None = None
        self.program: ShownProgram | None = None  # whose run this is, if it was watched
        self.expected: Run | None = None  # the steps that a recorded run should have taken
        self.hides_answer = False  # while a lesson's question is open
        self.chosen_point: int | None = None  # the one being edited
        self._source = data
        self._first_limit = recipes[0].max_iter  # going on allows as many steps again
        self._pending: Phase | None = None  # settings that were changed while rewound
        self._current: Step | None = None
        self._race = Race.of(data, recipes, plan.varied)

    # The runs

    @property
    def runs(self) -> list[Run]:
        return self._race.runs

    @property
    def run(self) -> Run:
        """The one that the tables follow."""
        return self._race.shown

    @property
    def has_a_run(self) -> bool:
        """A watched program may have made no descent, or may not have finished yet."""
        return self.program is None or self.program.has_a_run

    @property
    def is_race(self) -> bool:
        return len(self.runs) > 1

    @property
    def varied(self) -> str:
        """The setting in which a race's runs differ."""
        return self._race.varied

    @property
    def by_epochs(self) -> bool:
        return self._race.by_epochs

    def step_of(self, run: Run) -> int:
        return self._race.step_of(run)

    def label_of(self, run: Run) -> str:
        return self._race.label_of(run)

    def follow(self, run: Run) -> None:
        """Make the tables follow this racer. A change that was waiting for another is dropped."""
        self._race.follow(run)
        self._pending = None

    @property
    def has_racers_going(self) -> bool:
        """Which there may be even if the one that is followed has ended."""
        return self.is_race and not self._race.is_over

    def cost_scale(self, on_paper: bool = False) -> str:
        """The user's choice or else, where it shows enough, the plain cost that courses plot."""
        if self.display.cost_scale:
            return self.display.cost_scale
        # On a linear scale, racers cannot be told apart, and a divergence is one spike.
        if self.is_race:
            return "above-minimum"
        if self.run.status is Status.DIVERGED:
            return "log"
        # It also hides another method's jitter, which paper has room to show in an inset.
        return "linear" if on_paper or self.phase.is_plain else "above-minimum"

    def options(self) -> dict[str, Any]:
        """The settings that start this session again, apart from defaults."""
        recipes = [run.phases[0].recipe for run in self.runs]
        was_changed = len(self.run.phases) > 1 and not self.is_race
        return options_for(recipes, self.varied, was_changed) | self.display.changed

    # The selected step

    @property
    def step(self) -> int:
        return self._race.step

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
        """Every pane asks for it, so it is worked out once."""
        known = self._current
        if known and known.number == self.step and known.phase is self.phase:
            return known
        self._current = self.run.step(self.step, self.phase)
        return self._current

    @property
    def names(self) -> tuple[str, str]:
        """Of the parameters that the descent moves: m′ and b′ in a standardized run."""
        m_name, b_name = self.display.names
        if self.recipe.standardize:
            return f"{m_name}′", f"{b_name}′"
        return m_name, b_name

    def value_of(self, name: str) -> Any:
        """Of a setting of the run. A recording has no settings, but may know each step's α."""
        if self.phase.is_recorded and name == "lr":
            return self.current.rate
        return self.recipe.value_of(name)

    def knows(self, name: str) -> bool:
        """Whether that value describes the run, which for a recording few do."""
        if not self.phase.is_recorded:
            return True
        if name == "lr":
            return self.current.rate is not None
        return name in ("start", "steps", *RECORDING_SETTINGS)

    @property
    def rewound(self) -> bool:
        return self.step < self.run.last_step

    @property
    def is_fitting_by_hand(self) -> bool:
        return self.guess is not None and self.step == 0

    @property
    def will_branch(self) -> bool:
        return self._pending is not None

    @property
    def ending(self) -> Ending:
        """How the run ended, if the selected step is where it did."""
        return Ending.NONE if self.rewound else self.run.ending

    # What lies ahead

    @property
    def outlook(self) -> Forecast | None:
        if self.phase.is_plain:
            return plain_outlook(self.run, self.step, self.phase)
        return self.foresight.outlook(self.phase, self.step)

    def diagnosis(self) -> Diagnosis:
        return diagnose(self.run, self.step, self.phase, self.display.names, self.outlook)

    @property
    def advice(self) -> Advice | None:
        return self.foresight.advice(self.phase)

    def look_ahead(self, wants_sweep: bool = False) -> Thought:
        """Do about a millisecond of whatever is still to be measured."""
        thought = self.foresight.run_ahead(self.run, self.phase)
        if thought is Thought.IDLE and wants_sweep:
            thought = self.foresight.sweep_rates(self.phase)
        if thought is Thought.IDLE and self._lacks_advice():
            thought = self.foresight.seek_advice(self.run, self.phase)
        return thought

    def recommended_rate(self) -> Work[float]:
        self.refuse_if_recorded()
        sweep = self.foresight.sweep(self.phase)
        if sweep and sweep.is_done and not self.phase.is_plain:
            return float(sweep.rates[recommended_in(sweep)])
        return (yield from recommended_rate(self.phase))

    # Moving through the steps

    def select(self, step: int, run: Run | None = None) -> None:
        """A step of the run that is shown, or of another racer. Unused changes come along."""
        unused = self.recipe.differences(self.run.phase_at(self.step).recipe)
        self._race.select(step, run or self.run)
        self._pending = None
        if unused:
            self.tune(**unused)

    def forward(self, count: int = MAX_STEPS) -> None:
        """Replay the steps that were rewound, then take new ones."""
        self.commit()
        self._race.forward(count)

    def finish(self) -> None:
        while not self.ending:
            self.forward()

    def go_on(self) -> bool:
        """Lift the step limit if that is what ended the run, and say whether steps remain."""
        if self.ending is Ending.LIMIT:
            for run in self.runs:
                if run.ending is Ending.LIMIT:
                    limit = min(run.last_step + self._first_limit, MAX_STEPS)
                    run.branch(run.last_step, run.phase.recipe.but(max_iter=limit))
            self._race.choose_again()
        if self.ending and self.has_racers_going:
            self._race.follow(None)
        return not self.ending

    def renew_step_limit(self) -> None:
        """Allow at least as many steps from here as were allowed from the start."""
        rounds = ceil(self.step / self._first_limit) + 1
        limit = min(rounds * self._first_limit, MAX_STEPS)
        if self.recipe.steps is None and limit > self.recipe.max_iter:
            self.tune(max_iter=limit)

    # Changing the run

    def refuse_if_recorded(self) -> None:
        if self.phase.is_recorded:
            raise InputError("This run was recorded, so its settings and points cannot change.")

    def tune(self, **values: Any) -> None:
        """Change settings from the selected step on. While rewound, going on will branch."""
        self.refuse_if_recorded()
        recipe = self.recipe.but(**values)
        if values.get("tol") is not None or values.get("max_iter") is not None:
            recipe = recipe.but(steps=None)  # a fixed number of steps would ignore them
        as_taken = self.run.phase_at(self.step)
        self._pending = None if recipe == as_taken.recipe else as_taken.then(self.step, recipe)
        if not self.rewound:
            self.commit()

    def commit(self) -> None:
        """Branch, if a setting has changed. A race becomes the one run that was shown."""
        if self._pending is None:
            return
        run = self.run
        for other in self.runs:
            if other is not run or self.rewound:
                self._keep_trace(other)
        self._drop_outdated_reasons(self._pending.recipe, run.phase_at(self.step).recipe)
        run.branch(self.step, self._pending.recipe)
        self._watch(Race([run], step=self.step))

    def restart(self, **values: Any) -> None:
        """Start again with the current settings, and any that are given. A race stays a race."""
        if self.program and not values:  # its steps are kept, as --history writes them all
            self.select(0)
        elif self.is_race and not self.will_branch and self.varied not in values:
            before = [run.phases[0].recipe for run in self.runs]
            self._begin([recipe.but(**values) for recipe in before], self.varied)
            self._drop_outdated_reasons(before[0].but(**values), before[0])
        else:
            self.start_alone(**values)

    def start_alone(self, **values: Any) -> None:
        if values:
            self.refuse_if_recorded()
        old_runs = self.runs
        before = self.recipe
        self._begin([before.but(**values)])
        self._drop_outdated_reasons(self.recipe, before)
        if len(old_runs) > 1:  # the reason was about the race
            self.reasons = self.reasons._replace(rate="")
        if len(old_runs) == 1 and not before.recording:
            self._keep_trace(old_runs[0])
        if self.recipe.cost != before.cost or self.recipe.hold != before.hold:
            self.traces.clear()  # their costs are of another kind

    def race(self, varied: str, values: list[Any]) -> Work[None]:
        """Start again with a run for each value. Unless α is what varies, each gets its own."""
        self.refuse_if_recorded()
        given = self.recipe.differences(Recipe())
        given["standardize"] = self.recipe.standardize
        given.pop("lr", None)
        given[varied] = values
        tuned = optimizers_tuned_by(varied)
        if tuned and self.recipe.optimizer not in tuned:
            given["optimizer"] = tuned[0]
        recipes, reasons = yield from Plan(given, varied).settle(self._source)
        self._begin(recipes, varied)
        self.reasons = self.reasons._replace(rate=reasons.rate)
        self.traces.clear()

    def toggle_standardize(self) -> Work[None]:
        """Restart in the other bowl. Going to the round one, drop an α that would fail there."""
        self.refuse_if_recorded()
        if self.recipe.standardize:
            self.start_alone(standardize=False)
        else:
            recipe = yield from standardized(self.phase)
            old_rate = self.recipe.lr
            self.start_alone(standardize=True, lr=recipe.lr)
            if recipe.lr != old_rate:
                why = f"{brief(recipe.lr)} suits standardized x better than {brief(old_rate)}"
                self.reasons = self.reasons._replace(rate=why)

    def follow_advice(self) -> None:
        """Start the very run that the advice promises."""
        if self.advice is None:
            raise InputError("There is no advice to follow.")
        self.start_alone(**self.advice.recipe.differences(self.recipe))

    def fit_by_hand(self, slope: float, intercept: float) -> None:
        """Start from this line, and keep it to compare with where descent goes."""
        self.restart(start=(slope, intercept))
        self.guess = slope, intercept

    def show(self, **values: Any) -> None:
        if "predict" in values:
            self.predicted_at = x_values(self.data, values["predict"])
        self.display = replace(self.display, **values)

    def _begin(self, recipes: list[Recipe], varied: str = "") -> None:
        self._watch(Race.of(self._source, recipes, varied))
        if recipes[0].start != self.guess:
            self.guess = None

    def _watch(self, race: Race) -> None:
        self._race = race
        self._pending = None
        self._current = None

    def _lacks_advice(self) -> bool:
        if self.is_race or self.foresight.has_advised(self.phase):
            return False
        return self.foresight.is_advising(self.phase) or self.diagnosis().needs_advice

    def _drop_outdated_reasons(self, new: Recipe, old: Recipe) -> None:
        """What the user has changed is no longer ours to explain."""
        changed = set(new.differences(old))
        if "standardize" in changed:
            self.reasons = self.reasons._replace(standardized="")
        # A sweep finds another α from another start, but plain descent's α depends on the bowl.
        if self.phase.is_plain and not self.is_race:
            changed -= _LEAVE_ALPHA_ALONE
        if changed:
            self.reasons = self.reasons._replace(rate="")

    def _keep_trace(self, run: Run) -> None:
        if run.last_step > 0:
            self.traces.append(Trace.of(run))
