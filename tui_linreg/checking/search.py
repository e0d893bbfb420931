"""Trying programs against a log, the simplest first, until one explains it."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Any

import numpy as np

from ..engine.dataset import Dataset
from ..engine.optimizers import OPTIMIZERS
from ..errors import InputError
from ..formatting import brief
from ..session.plan import Plan
from .conventions import GRADIENTS, RAW, SCALERS, STANDARDIZED, USUAL_SCALERS, Scaler
from .faults import COST_ONLY, FIRST_ROW_LOST, LEARNING_RATE, Fault, loop_faults
from .layouts import layouts_of
from .log import readings_of
from .matching import FLOAT32, FLOAT64, Match, match
from .program import Program, Role
from .solving import (
    shown_rates,
    shown_starts,
    with_solved_rate,
    with_solved_start,
    with_stale_intercept,
)
from .verdict import Verdict, doubtful, right_or_miscounted, unexplained, wrong

# Digits that must agree, beyond those spent on fitting, to call a log right and to name a fault.
TO_CLEAR, TO_ACCUSE = 4.0, 5.0
_FAR, _NEAR = 130_000, 16_000  # steps searched for an end that the log does not number
_METHOD = ("optimizer", "batch_size", "schedule", "hold")


def check_log(data: Dataset, text: str, plan: Plan) -> Verdict:
    if plan.varied:
        raise InputError("A log is checked against one run, so give no list of values.")
    with np.errstate(all="ignore"):
        return _Search(data, text, plan).verdict()


class _Search:
    def __init__(self, data: Dataset, text: str, plan: Plan) -> None:
        self.data, self.plan, self.given = data, plan, plan.given
        self.layouts = [one for lines in readings_of(text) for one in layouts_of(lines, data)]
        self.layouts = [one for one in self.layouts if one.total] or self.layouts
        self.layout = self.layouts[0]
        self.recipe = plan.recipes[0].but(standardize=False, tol=None)
        self.closest: Match | None = None  # the right program that follows the log furthest
        self.faults = loop_faults(data.count)
        self.may_vary_method = not any(name in self.given for name in _METHOD)

    def verdict(self) -> Verdict:
        if not self.layout.total:
            return unexplained(None, self.layout, self.plan)
        right = self._first(self._conventions(), TO_CLEAR, horizon=_FAR)
        if right and not self._is_miscounted(right):
            return self._cleared(right)
        loosely = None
        if self.layout.may_be_float32:
            loosely = self._first(self._conventions(), TO_CLEAR, FLOAT32)
            if loosely and not self._is_miscounted(loosely):
                # Unless a fault has every digit, and it is more than a rounding that we lack.
                faulty = self._first(self._with_each_fault([loosely.program]), TO_ACCUSE)
                faulty = faulty or (right if right and right.evidence > 2 * TO_ACCUSE else None)
                strict = self._match(loosely.program, loosely.layout, FLOAT64, 0)
                is_shown = faulty and faulty.explained - strict.explained > max(
                    1, faulty.explained / 5
                )
                return wrong(faulty, self.plan) if faulty and is_shown else self._cleared(loosely)
        miscounted = right or loosely
        faulty = self._first(self._single_faults(), TO_ACCUSE, horizon=0 if miscounted else _NEAR)
        if miscounted and (
            not faulty or self._is_miscounted(faulty) or faulty.evidence < miscounted.evidence
        ):
            return self._cleared(miscounted)
        precisions = [FLOAT64, *[FLOAT32] * self.layout.may_be_float32]
        for precision in precisions:
            unusual = self._first(self._unusual_conventions(), TO_CLEAR + 1, precision, 0)
            if (
                unusual
                and faulty
                and (self._is_miscounted(unusual) or unusual.explained < faulty.explained)
            ):
                break
            if unusual and faulty:
                return doubtful(faulty, self.plan)
            if unusual:
                return self._cleared(unusual)
        if not faulty and len(precisions) > 1:
            faulty = self._first(self._single_faults(), TO_ACCUSE, FLOAT32, 0)
        faulty = faulty or self._first(self._rarer_faults(), TO_ACCUSE + 2, precisions[-1], 0)
        return (
            wrong(faulty, self.plan)
            if faulty
            else unexplained(self.closest, self.layout, self.plan)
        )

    def _cleared(self, found: Match) -> Verdict:
        program = found.program
        costly = self._match(program.but(faults=(COST_ONLY,)), found.layout, found.precision, _FAR)
        if Role.WRONG_COST in costly.roles and costly.evidence > found.evidence + TO_CLEAR:
            return wrong(costly, self.plan)
        programs = self._with_each_fault([program]) if program.is_textbook else ()
        rivals = [
            self._match(one, found.layout, found.precision, 0, found.last_step) for one in programs
        ]
        alike = [one for one in rivals if one.is_complete and one.explained >= found.explained]
        names = [one.program.faults[0].name for one in alike if COST_ONLY not in one.program.faults]
        return right_or_miscounted(found, self.plan, list(dict.fromkeys(names)))

    def _is_miscounted(self, found: Match) -> bool:
        return right_or_miscounted(found, self.plan, [], is_brief=True).verdict != "right"

    def _match(
        self,
        program: Program,
        layout: Any,
        precision: float,
        horizon: int,
        steps: int | None = None,
    ) -> Match:
        return match(program, layout, precision, steps or self.recipe.steps, horizon)

    def _first(
        self,
        programs: Iterable[Program],
        least: float,
        precision: float = FLOAT64,
        horizon: int = _NEAR,
    ) -> Match | None:
        """The first that explains the whole log and, if there is one, makes the right steps."""
        miscounted = None
        for program in programs:
            for layout in self.layouts if program.is_possible else ():
                reach = horizon if program.recipe.start == self.recipe.start else 0
                found = self._match(program, layout, precision, reach if program.is_textbook else 0)
                if found.evidence >= least and self._is_an_explanation(found):
                    # Moving the start would make any run the right length.
                    first = miscounted.program if miscounted else program
                    has_moved = program.fitted_digits > first.fitted_digits
                    if not (self._is_miscounted(found) or has_moved):
                        return found
                    miscounted = miscounted or (found if found.evidence >= TO_ACCUSE else None)
                elif not program.faults and found.evidence > getattr(self.closest, "evidence", 0):
                    self.closest = found
        return miscounted

    def _is_an_explanation(self, found: Match) -> bool:
        """It is called cost-only if, and only if, the cost that it prints is wrong."""
        costs = [one.printable.name for one in found.found if one.printable.role is Role.COST]
        is_other_cost = bool(costs) and not any(map(self._is_allowed, costs))
        has_wrong_cost = is_other_cost or Role.WRONG_COST in found.roles
        is_named = has_wrong_cost == (COST_ONLY in found.program.faults)
        return found.is_complete and is_named and not _is_stretched(found)

    def _is_allowed(self, cost: str) -> bool:
        return "cost" not in self.given or cost.split()[0] in (self.recipe.cost, "rmse", "mean")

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

    def _with_each_fault(self, programs: Iterable[Program]) -> Iterator[Program]:
        programs = list(programs)
        for fault in [COST_ONLY, *self.faults]:
            for program in programs:
                faulty = program.but(faults=(*program.faults, fault))
                applies = program.is_textbook or not (fault.gradient or fault.update)
                if applies and faulty.is_possible:
                    yield faulty

    def _conventions(self) -> Iterator[Program]:
        yield from self._programs([RAW])
        yield from self._programs(SCALERS, gradients=3)
        yield from self._from_other_starts(self._programs([RAW], gradients=2))
        if self.may_vary_method:  # a step for each point in turn, printed once an epoch
            for program in self._programs([RAW, *USUAL_SCALERS], gradients=2):
                if self.data.count <= 2000:
                    recipe = program.recipe.but(batch_size=1, shuffle=False)
                    yield program.but(recipe=recipe, counts_epochs=True)

    def _unusual_conventions(self) -> Iterator[Program]:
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

    def _single_faults(self) -> Iterator[Program]:
        told = STANDARDIZED if self.given.get("standardize") else RAW
        programs = list(self._programs([told]))
        yield from self._with_each_fault(programs[:2])
        yield from self._at_another_rate(scaler=told)
        yield from self._with_each_fault(programs[2:12])
        if "lr" not in self.given:
            yield from self._other_rates(Program(self.data, self.recipe, told, (FIRST_ROW_LOST,)))

    def _rarer_faults(self) -> Iterator[Program]:
        usual = list(self._programs([RAW], gradients=2))[:4]
        if not self.layout.columns and not (self.recipe.steps or self.layout.claimed_steps):
            return
        for program in usual:
            if program.is_textbook:
                yield from with_stale_intercept(program, self.layout)
        yield from self._at_another_rate((FIRST_ROW_LOST,))
        yield from self._from_solved_starts(self._with_each_fault(usual))
        if self.closest and self.closest.program.recipe.start != self.recipe.start:
            yield from self._with_each_fault([self.closest.program])
        for first, second in product(self.faults, [COST_ONLY, *self.faults]):
            if _can_combine(first, second):
                yield from (one.but(faults=(first, second)) for one in usual if one.is_textbook)
        yield from self._with_each_fault(self._programs(USUAL_SCALERS, gradients=2))
        yield from chain.from_iterable(self._at_another_rate((), one) for one in USUAL_SCALERS)


def _is_stretched(found: Match) -> bool:
    """An odd α at a stride that the log does not give would fit almost any smooth curve."""
    program = found.program
    is_odd = LEARNING_RATE in program.faults and (bool(program.rivals) or program.fitted_digits > 4)
    return is_odd and any(
        column.labels is None and one.steps[1] - one.steps[0] > 1
        for column, one in found.columns.items()
    )


def _can_combine(first: Fault, second: Fault) -> bool:
    """Two faults are in different parts of the loop, taken in its order."""

    def part(fault: Fault) -> int:
        return [bool(fault.points), bool(fault.gradient), bool(fault.update), True].index(True)

    return part(first) < part(second) and (first.is_linear or second is COST_ONLY)
