"""Runs that are watched side by side, on one clock. A single run is a race of one."""

from math import inf, lcm

from ..analysis.forecast import forecast
from ..engine.dataset import Dataset
from ..engine.recipe import RUN_SETTINGS, Recipe
from ..engine.run import Run


class Race:
    """The clock counts ticks. An epoch takes every run the same number, whatever its batch size."""

    def __init__(self, runs: list[Run], varied: str = "", step: int = 0) -> None:
        self.runs = runs
        self.varied = varied  # the setting in which they differ
        # Each run's number of steps in an epoch divides this, so each step takes whole ticks.
        self._ticks_per_epoch = lcm(*(_steps_per_epoch(run) for run in runs))
        self._favourite = max(runs, key=_expected_length) if varied else runs[0]
        self._followed: Run | None = None  # the user's choice of the run to show
        self.select(step, runs[0])

    @classmethod
    def of(cls, data: Dataset, recipes: list[Recipe], varied: str = "") -> "Race":
        return cls([Run(data, recipe) for recipe in recipes], varied)

    @property
    def by_epochs(self) -> bool:
        """Whether the runs' steps are of different sizes."""
        return len({_steps_per_epoch(run) for run in self.runs}) > 1

    @property
    def is_over(self) -> bool:
        return all(self._end_of(run) <= self._clock for run in self.runs)

    def follow(self, run: Run | None) -> None:
        """Show this run, and stop the clock when it ends. With None, show one that is going."""
        self._followed = run
        self.choose_again()

    def step_of(self, run: Run) -> int:
        """Where a run is now: as far through the data as the one that is shown."""
        return min(self._clock // self._ticks_per_step(run), run.last_step)

    def label_of(self, run: Run) -> str:
        setting = RUN_SETTINGS[self.varied or "lr"]
        value = setting.briefly(run.phases[0].recipe.value_of(setting.name))
        return f"{setting.symbol} {value}".strip()

    def select(self, step: int, run: Run) -> None:
        """Set the clock to a step that this run has taken."""
        step = max(0, min(step, run.last_step))
        self._set_clock(step * self._ticks_per_step(run))

    def forward(self, count: int) -> None:
        """Move on by `count` steps of the run that is shown, taking any that are new."""
        clock = (self.step + count) * self._ticks_per_step(self.shown)
        for run in self.runs:
            run.advance(clock // self._ticks_per_step(run) - run.last_step)
        awaited = [self._followed] if self._followed else self.runs
        last_to_end = max(self._clock, *(self._end_of(run) for run in awaited))
        self._set_clock(int(min(clock, last_to_end)))

    def choose_again(self) -> None:
        """Choose which run to show, after one that had ended has been let go on."""
        self._set_clock(self._clock)

    def _set_clock(self, clock: int) -> None:
        self._clock = clock
        self.shown = self._followed or self._best_to_show()
        self.step = self.step_of(self.shown)

    def _best_to_show(self) -> Run:
        going = [run for run in self.runs if self._end_of(run) > self._clock]
        if not going:
            last_end = max(self._end_of(run) for run in self.runs)
            going = [run for run in self.runs if self._end_of(run) == last_end]
        # Show the run with the finest steps, so that stepping misses nobody's.
        finest = min(self._ticks_per_step(run) for run in going)
        candidates = [run for run in going if self._ticks_per_step(run) == finest]
        return self._favourite if self._favourite in candidates else candidates[0]

    def _ticks_per_step(self, run: Run) -> int:
        if len(self.runs) == 1:
            return 1
        return self._ticks_per_epoch // _steps_per_epoch(run)

    def _end_of(self, run: Run) -> float:
        """When it ended by the clock, or infinity if it has not."""
        return run.last_step * self._ticks_per_step(run) if run.ending else inf


def _steps_per_epoch(run: Run) -> int:
    return run.phases[0].steps_per_epoch


def _expected_length(run: Run) -> float:
    """The longest run is shown if possible, so that the view need not change hands."""
    phase = run.phases[0]
    if phase.is_plain:
        return min(forecast(phase).steps, phase.recipe.length)
    return phase.recipe.length
