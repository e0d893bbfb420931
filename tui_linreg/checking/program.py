"""A guess at the learner's program, and everything that it could print at each step."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats, residuals
from ..engine.dataset import Dataset, Indices
from ..engine.phase import Phase
from ..engine.recipe import COSTS, Recipe
from ..engine.walk import Memory
from ..errors import InputError
from .conventions import RAW, Scaler
from .faults import COST_ONLY, Fault, Loop, Points, State, right_update, wrong_costs

NEVER = -1.2345e-300  # unlike NaN, no program prints it
_FAR = 2.0**80  # a probe so far out that the update's constant term is lost beside it
_MOST_LOOPED = 300_000  # updates, or visits to a point, where no shortcut applies


class Role(Enum):
    SLOPE = "slope"
    INTERCEPT = "intercept"
    COST = "cost"
    WRONG_COST = "wrong cost"
    OTHER = "other"


class Printable(NamedTuple):
    name: str
    role: Role


@lru_cache(maxsize=128)
def _prepared(
    data: Dataset, scaler: Scaler, fault: Fault | None
) -> tuple[Dataset, Any, Any] | None:
    x, y = fault.points(data.x, data.y) if fault and fault.points else (data.x, data.y)
    if scaler is RAW and fault is None:
        return data, (0.0, 1.0), (0.0, 1.0)
    if len(x) < 2:
        return None
    of_x, of_y = scaler.fit(x), scaler.fit(y) if scaler.scales_y else (0.0, 1.0)
    try:
        return Dataset.of((x - of_x[0]) / of_x[1], (y - of_y[0]) / of_y[1], data.origin), of_x, of_y
    except InputError:
        return None


@dataclass(frozen=True, eq=False)
class Program:
    source: Dataset
    recipe: Recipe  # its α, its start, the cost that its gradient is of, and its method
    scaler: Scaler = RAW
    faults: tuple[Fault, ...] = ()
    counts_epochs: bool = False  # it prints once for each pass through its batches
    # Where α or the start was worked out from rounded numbers: as far off as each may be.
    rivals: tuple[Recipe, ...] = ()
    shift: int | None = None  # from the log's step numbers to ours, if its start was worked out
    fitted_digits: float = 0.0  # of the log, that went into working those out

    def but(self, **values: Any) -> "Program":
        return replace(self, **values)

    def part(self, name: str) -> Any:
        return next((getattr(f, name) for f in self.faults if getattr(f, name)), None)

    @cached_property
    def _scaled(self) -> tuple[Dataset, Any, Any] | None:
        return _prepared(self.source, self.scaler, next((f for f in self.faults if f.points), None))

    @property
    def is_possible(self) -> bool:
        return self._scaled is not None

    @property
    def data(self) -> Dataset:
        """The points as the program has them."""
        assert self._scaled is not None
        return self._scaled[0]

    @property
    def is_textbook(self) -> bool:
        recipe = self.recipe
        return not (
            recipe.method.steer or recipe.batch_size or recipe.schedule.decays or recipe.hold
        )

    @property
    def _units(self) -> tuple[Any, Any]:
        assert self._scaled is not None
        return self._scaled[1:]

    def unscaled(self, m: Any, b: Any) -> tuple[Any, Any]:
        (x_centre, x_unit), (y_centre, y_unit) = self._units
        slope = m * y_unit / x_unit
        return slope, b * y_unit + y_centre - slope * x_centre

    def path(self, last: int) -> Floats:
        """Rows of m and b from step 0 to at least `last`, or to as far as is affordable."""
        return self._walker.until(last)

    @cached_property
    def _walker(self) -> "_Walker":
        is_linear = all(fault.is_linear for fault in self.faults)
        if (self.is_textbook and is_linear) or (self.counts_epochs and self._repeats_each_epoch):
            return _Doubling(self)
        return _Looping(self)

    @property
    def _repeats_each_epoch(self) -> bool:
        return (
            not self.recipe.shuffle
            and self.but(recipe=self.recipe.but(batch_size=None)).is_textbook
        )

    @cached_property
    def phase(self) -> Phase:
        return Phase.opening(self.data, self.recipe)

    def advance(self, state: State, start: Any = None) -> State:
        """One printed step. It takes arrays too."""
        if not self.is_textbook:
            m, b = self.phase.walk(0, self.phase.steps_per_epoch, state[:2], Memory()).end
            return m, b, 0 * m, 0 * b
        data = self.data
        bowl = data.bowl._replace(weight=self.recipe.cost_function.weight(data.count))
        faulty = self.part("gradient")
        gradient = partial(faulty, Points(data.x, data.y, bowl)) if faulty else bowl.gradient
        loop = Loop(gradient, self.recipe.lr, start or self.recipe.start)
        result: State = (self.part("update") or right_update)(loop, state)
        return result

    def printables(
        self, steps: Indices, is_in_full: bool = False
    ) -> tuple[list[Printable], Floats]:
        """A row for each thing that it might print. A step that it never makes has NEVER."""
        path = self.path(int(steps.max(initial=0)) + 1)
        here, then = (path[(steps + n).clip(0, len(path) - 1)].T for n in (0, 1))
        m, b = here
        data, count = self.data, self.data.count
        rows: dict[Printable, Any] = {
            Printable("m", Role.SLOPE): m,
            Printable("b", Role.INTERCEPT): b,
        }
        if self.scaler is not RAW:
            slope, intercept = self.unscaled(m, b)
            rows[Printable("unscaled m", Role.SLOPE)] = slope
            rows[Printable("unscaled b", Role.INTERCEPT)] = intercept
        mse = data.bowl.cost(m, b)
        means = {"": mse} | (
            {" in y's units": mse * self._units[1][1] ** 2} if self.scaler.scales_y else {}
        )
        if self.part("mse"):
            means[" with the same slip"] = self.part("mse")(data.bowl, m, b)
        for whose, mean in means.items():
            for name, cost in COSTS.items():
                rows[Printable(name + whose, Role.COST)] = cost.weight(count) * mean
            rows[Printable("rmse" + whose, Role.COST)] = np.sqrt(mean)
        if count <= 1000 and len(steps) * count <= 500_000 and is_in_full:
            errors = residuals(data.x[:, None], data.y[:, None], m, b)
            rows[Printable("mean absolute error", Role.COST)] = abs(errors).mean(axis=0)
        if COST_ONLY in self.faults:
            for name, values in wrong_costs(data.bowl, count, m, b).items():
                rows[Printable(name, Role.WRONG_COST)] = values
        rows[Printable("R²", Role.OTHER)] = 1 - mse / (data.variance_y or np.nan)
        moves, slopes = here - then, data.bowl.gradient(m, b)
        for n, name in enumerate("mb"):
            pulls = {"gradient": moves[n] / self.recipe.lr, "move": moves[n], "∂MSE": slopes[n]}
            for kind, values in (pulls | {"∂J": slopes[n] / 2}).items():
                rows[Printable(f"{kind} of {name}", Role.OTHER)] = values
                rows[Printable(f"−{kind} of {name}", Role.OTHER)] = -values
        table = np.array(list(rows.values()))
        table[:, (steps < 0) | (steps >= len(path))] = NEVER
        return list(rows), table

    @cached_property
    def blurred(self) -> list["Program"]:
        return [self.but(recipe=recipe, rivals=()) for recipe in self.rivals]


class _Doubling:
    """The update is linear, so squaring its matrix doubles the steps taken."""

    def __init__(self, program: Program) -> None:
        probes = np.hstack([np.zeros((4, 1)), _FAR * np.eye(4)])
        m, b, first, second = probes
        moved = np.array(program.advance((m, b, first, second)))
        self._matrix = np.eye(5)
        self._matrix[:4] = np.column_stack([(moved[:, 1:] - moved[:, :1]) / _FAR, moved[:, 0]])
        self._states = np.array([[*program.recipe.start, 0.0, 0.0, 1.0]])

    def until(self, last: int) -> Floats:
        while len(self._states) <= last:
            self._states = np.vstack([self._states, self._states @ self._matrix.T])
            self._matrix = self._matrix @ self._matrix
        return self._states[:, :2]


class _Looping:
    def __init__(self, program: Program) -> None:
        self._program, self._memory = program, Memory()
        self._path = list(program.recipe.start)

    def until(self, last: int) -> Floats:
        program, path = self._program, self._path
        if program.is_textbook:
            state: State = path[-2], path[-1], 0.0, 0.0
            last = min(last, _MOST_LOOPED // max(program.data.count, 100))
            while len(path) <= 2 * last and np.isfinite(path[-1]):
                state = program.advance(state)
                path += state[:2]
            return np.array(path + [np.nan] * (2 * last + 2 - len(path))).reshape(-1, 2)
        every = program.phase.steps_per_epoch if program.counts_epochs else 1
        taken, wanted = len(path) // 2 - 1, min(last * every, _MOST_LOOPED)
        if wanted > taken:
            walk = program.phase.walk(taken, wanted - taken, (path[-2], path[-1]), self._memory)
            self._memory = walk.memory
            path += walk.path[2:]
        return np.array(path).reshape(-1, 2)[::every]


_Walker = _Doubling | _Looping
