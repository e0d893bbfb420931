"""The programs that a log might have come from, the simplest first."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Any

from ..engine.dataset import Dataset
from ..engine.optimizers import OPTIMIZERS
from ..formatting import brief
from ..session.plan import Plan
from .conventions import GRADIENTS, RAW, SCALERS, STANDARDIZED, USUAL_SCALERS, Scaler
from .faults import COST_ONLY, FIRST_ROW_LOST, LEARNING_RATE, Fault, loop_faults
from .layouts import Layout
from .program import Program
from .solving import (
    shown_rates,
    shown_starts,
    with_solved_rate,
    with_solved_start,
    with_stale_intercept,
)

_METHOD = ("optimizer", "batch_size", "schedule", "hold")


class Candidates:
    """Whatever the user has given is the same in all of them."""

    def __init__(self, data: Dataset, layouts: list[Layout], plan: Plan) -> None:
        self.data, self.given = data, plan.given
        self.layouts, self.layout = layouts, layouts[0]
        self.recipe = plan.recipes[0].but(standardize=False, tol=None)
        self.faults = loop_faults(data.count)
        self.may_vary_method = not any(name in self.given for name in _METHOD)

    def _programs(self, scalers: Iterable[Scaler], gradients: int = 4) -> Iterator[Program]:
        """From the start that was given, or from zero."""
        told = self.given.get("standardize")
        costs = [self.recipe.cost] if "cost" in self.given else list(GRADIENTS)[:gradients]
        for scaler in scalers:
            if told is not None and scaler != (STANDARDIZED if told else RAW):
                continue
            for cost, rate in product(costs, self._rates()):
                program = Program(self.data, self.recipe.but(cost=cost, lr=rate), scaler)
                yield program
                if program.recipe.batch_size:
                    yield program.but(counts_epochs=True)
            if "lr" not in self.given:
                yield from self._other_rates(Program(self.data, self.recipe, scaler))

    @property
    def _factors(self) -> tuple[float, ...]:
        return (1,) if "cost" in self.given else (1, 0.5)

    def _rates(self) -> list[float]:
        shown = [] if "lr" in self.given else shown_rates(self.layout, self.data, self.recipe.start)
        return list(dict.fromkeys([*shown, self.recipe.lr]))

    def _other_rates(self, program: Program) -> Iterator[Program]:
        if program.is_possible and program.is_textbook:
            for layout in self.layouts[:2]:
                yield from with_solved_rate(program, layout, self.recipe.steps)

    def _from_other_starts(self, programs: Iterable[Program]) -> Iterator[Program]:
        for program in programs if "start" not in self.given else ():
            for start in shown_starts(self.layout):
                digits = sum(len(brief(abs(value), 12).strip("0.")) for value in start)
                yield program.but(recipe=program.recipe.but(start=start), fitted_digits=digits + 1)

    def _from_solved_starts(self, programs: Iterable[Program]) -> Iterator[Program]:
        for program in programs if "start" not in self.given else ():
            for layout in self.layouts[:2] if program.is_possible else ():
                yield from with_solved_start(program, layout)

    def with_each_fault(self, programs: Iterable[Program]) -> Iterator[Program]:
        programs = list(programs)
        for fault in [COST_ONLY, *self.faults]:
            for program in programs:
                faulty = program.but(faults=(*program.faults, fault))
                applies = program.is_textbook or not (fault.gradient or fault.update)
                if applies and faulty.is_possible:
                    yield faulty

    def conventions(self) -> Iterator[Program]:
        """Right programs that need nothing worked out but, perhaps, α."""
        yield from self._programs([RAW])
        yield from self._programs(SCALERS, gradients=3)
        yield from self._from_other_starts(self._programs([RAW], gradients=2))
        if self.may_vary_method:  # a step for each point in turn, printed once an epoch
            for program in self._programs([RAW, *USUAL_SCALERS], gradients=2):
                if self.data.count <= 2000:
                    recipe = program.recipe.but(batch_size=1, shuffle=False)
                    yield program.but(recipe=recipe, counts_epochs=True)

    def unusual_conventions(self) -> Iterator[Program]:
        """Right programs from a start that the log only implies, or with another method."""
        yield from self._from_solved_starts(self._programs([RAW]))
        yield from self._from_solved_starts(self._programs(USUAL_SCALERS, gradients=2))
        yield from self._from_other_starts(self._programs(USUAL_SCALERS[:4], gradients=2))
        if "lr" not in self.given:
            for program in self._from_other_starts([Program(self.data, self.recipe)]):
                solved = list(self._other_rates(program))
                for rate in dict.fromkeys(float(brief(one.recipe.lr, 2)) for one in solved):
                    neat = Program(self.data, self.recipe.but(lr=rate), fitted_digits=3)
                    yield from self._from_solved_starts([neat])
                yield from solved
        for program in self._programs([RAW, STANDARDIZED], 2) if self.may_vary_method else ():
            methods: list[dict[str, Any]] = [{"optimizer": name} for name in list(OPTIMIZERS)[1:]]
            for values in [*methods, {"batch_size": 1, "shuffle": False}]:
                yield program.but(recipe=program.recipe.but(**values))

    def _at_another_rate(
        self, faults: tuple[Fault, ...] = (), scaler: Scaler = RAW
    ) -> Iterator[Program]:
        if "lr" in self.given and self.given.get("standardize") in (None, scaler != RAW):
            base = Program(self.data, self.recipe, scaler, faults)
            for program in self._other_rates(base):
                # So near a right α, the difference may be the learner's rounding.
                if all(
                    abs(program.recipe.lr / self.recipe.lr / n - 1) > 0.01 for n in self._factors
                ):
                    yield program.but(faults=(*faults, LEARNING_RATE))

    def single_faults(self) -> Iterator[Program]:
        told = STANDARDIZED if self.given.get("standardize") else RAW
        programs = list(self._programs([told]))
        yield from self.with_each_fault(programs[:2])
        yield from self._at_another_rate(scaler=told)
        yield from self.with_each_fault(programs[2:12])
        if "lr" not in self.given:
            yield from self._other_rates(Program(self.data, self.recipe, told, (FIRST_ROW_LOST,)))

    def rarer_faults(self, closest: Program | None) -> Iterator[Program]:
        usual = list(self._programs([RAW], gradients=2))[:4]
        if not self.layout.columns and not (self.recipe.steps or self.layout.claimed_steps):
            return
        for program in usual:
            if program.is_textbook:
                yield from with_stale_intercept(program, self.layout)
        yield from self._at_another_rate((FIRST_ROW_LOST,))
        yield from self._from_solved_starts(self.with_each_fault(usual))
        if closest and closest.recipe.start != self.recipe.start:
            yield from self.with_each_fault([closest])
        for first, second in product(self.faults, [COST_ONLY, *self.faults]):
            if _can_combine(first, second):
                yield from (one.but(faults=(first, second)) for one in usual if one.is_textbook)
        yield from self.with_each_fault(self._programs(USUAL_SCALERS, gradients=2))
        yield from chain.from_iterable(self._at_another_rate((), one) for one in USUAL_SCALERS)


def _can_combine(first: Fault, second: Fault) -> bool:
    """Two faults are in different parts of the loop, taken in its order."""

    def part(fault: Fault) -> int:
        return [bool(fault.points), bool(fault.gradient), bool(fault.update), True].index(True)

    return part(first) < part(second) and (first.is_linear or second is COST_ONLY)
