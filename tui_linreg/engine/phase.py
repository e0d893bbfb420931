"""A phase of a run: a stretch over which no setting changes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from math import ceil, isnan, nan
from typing import Any

from .batches import Batches
from .dataset import Dataset, Indices
from .moments import Moments
from .problem import Problem
from .recipe import Recipe
from .scaling import Scaling
from .stopping import StoppingRules
from .walk import Lines, Memory, Pair, Walk, take_steps

_STRIDE = 4096


@dataclass(frozen=True, eq=False)
class Phase:
    first: int  # the step from which it applies
    recipe: Recipe
    data: Dataset
    problem: Problem
    batches_began: int = 0  # the step since which the batches have been as they are now
    epochs_before: int = 0  # the epochs that had been begun by then

    @classmethod
    def opening(cls, data: Dataset, recipe: Recipe) -> "Phase":
        """The first phase of a run."""
        data = data.edited(recipe.edits)
        problem = Problem.of(data, recipe, Scaling.of(data.bowl, recipe))
        return cls(0, recipe.but(changes=()), data, problem)

    def afresh(self, **values: Any) -> "Phase":
        """The first phase of a new run with these settings, and any others that are given."""
        return Phase.opening(self.data, self.recipe.but(**values))

    def then(self, step: int, recipe: Recipe) -> "Phase":
        """The phase that takes over at `step`. The scaling stays, so that m′ and b′ do not jump."""
        if step == 0:
            return Phase.opening(self.data, recipe)
        data = self.data.edited(recipe.edits)
        problem = Problem.of(data, recipe, self.problem.scaling)
        following = replace(self, first=step, recipe=recipe, data=data, problem=problem)
        if following.batches == self.batches:
            return following
        # New batches begin a new epoch.
        return replace(following, batches_began=step, epochs_before=ceil(self.epochs(step)))

    @cached_property
    def batches(self) -> Batches | None:
        """None if every step sees all the points."""
        recipe = self.recipe
        if recipe.batch_size is None or recipe.batch_size >= self.data.count:
            return None
        seed = recipe.seed if recipe.shuffle else None
        scaling = self.problem.scaling
        return Batches(self.data, scaling, recipe.cost_function, recipe.batch_size, seed)

    @cached_property
    def rules(self) -> StoppingRules:
        return self.rules_at(self.recipe.lr)

    def rules_at(self, rate: Any) -> StoppingRules:
        """The stopping rules for another α, or for an array of them."""
        return StoppingRules(self.problem, self.recipe, self.batches is not None, rate)

    @property
    def is_plain(self) -> bool:
        """Whether it is the textbook's descent: all the points, one α and no optimizer."""
        return self.rules.method.is_plain

    @property
    def is_recorded(self) -> bool:
        return self.recipe.recording is not None

    @property
    def stable_limit(self) -> float | None:
        """The largest stable α, where a formula gives one."""
        return self.rules.method.stable_limit

    @property
    def is_unstable(self) -> bool:
        return bool(self.rules.is_unstable)

    @property
    def start(self) -> Pair:
        return self.problem.scaling.from_line(*self.recipe.start)

    @property
    def stride(self) -> int:
        """A number of steps that takes a few milliseconds."""
        return self.batches.block if self.batches else _STRIDE

    @property
    def steps_per_epoch(self) -> int:
        return self.batches.per_epoch if self.batches else 1

    def epochs(self, step: Any) -> Any:
        """How many times the steps before this one have been through the data."""
        return self.epochs_before + (step - self.batches_began) / self.steps_per_epoch

    def rates(self, step: int, count: int, rate: Any = None) -> Iterable[Any]:
        """The α of each of `count` updates from `step`. `rate` stands in for the recipe's own."""
        recipe = self.recipe
        if recipe.recording:
            return recipe.recording.rates[step : step + count]
        first_rate = recipe.lr if rate is None else rate
        return recipe.schedule.rates(first_rate, range(step, step + count), recipe.length)

    def rate_at(self, step: int) -> float | None:
        """The α that leads from this step to the next. A recording may not know it."""
        (rate,) = self.rates(step, 1)
        return None if isnan(rate) else float(rate)

    def batch_at(self, step: int) -> Indices | None:
        return self.batches.points(self._batch_number(step)) if self.batches else None

    def recall(self, memory: Memory) -> Memory:
        """Another optimizer's state is of no use, so a change of optimizer starts afresh."""
        if memory.optimizer == self.recipe.optimizer:
            return memory
        fresh = self.recipe.method.start
        return Memory(self.recipe.optimizer, fresh, fresh)

    def walk(self, step: int, count: int, line: Lines, memory: Memory, rate: Any = None) -> Walk:
        """Make `count` updates from `line`, which is where the run is at `step`."""
        if self.recipe.recording:
            path = self.recipe.recording.path(step, count)
            return Walk(path, memory, gradient=(nan, nan), direction=(nan, nan), rate=nan)
        batches = self._moments(step, count)
        rates = self.rates(step, count, rate)
        return take_steps(self.recipe, line, self.recall(memory), batches, rates)

    def _moments(self, step: int, count: int) -> Iterable[Moments]:
        if self.batches:
            return self.batches.moments(self._batch_number(step), count)
        return repeat(self.problem.bowl.moments, count)

    def _batch_number(self, step: int) -> int:
        return self.epochs_before * self.steps_per_epoch + step - self.batches_began
