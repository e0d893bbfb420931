"""Trying programs against a log until one explains it, and weighing rival explanations."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from ..engine.dataset import Dataset
from ..errors import InputError
from ..session.plan import Plan
from .candidates import Candidates
from .differences import steps_made
from .faults import COST_ONLY, LEARNING_RATE
from .layouts import Layout, layouts_of
from .log import readings_of
from .matching import FLOAT32, FLOAT64, Match, match
from .program import Program, Role
from .verdict import Verdict, doubtful, right, unexplained, wrong

# Digits that must agree, beyond those spent on fitting, to call a log right and to name a fault.
TO_CLEAR, TO_ACCUSE = 4.0, 5.0
_MOST_TRIED = 1500  # matches in a stage, where guesses at α would multiply the candidates
_FAR, _NEAR = 130_000, 16_000  # steps searched for an end that the log does not number


def check_log(data: Dataset, text: str, plan: Plan) -> Verdict:
    if plan.varied:
        raise InputError("A log is checked against one run, so give no list of values.")
    with np.errstate(all="ignore"):
        layouts = [one for lines in readings_of(text) for one in layouts_of(lines, data)]
        if not any(layout.total for layout in layouts):
            return unexplained(None, layouts[0], plan)
        return _Search(data, [layout for layout in layouts if layout.total], plan).verdict()


class _Search:
    def __init__(self, data: Dataset, layouts: list[Layout], plan: Plan) -> None:
        self._layouts, self._plan = layouts, plan
        self._candidates = Candidates(data, layouts, plan)
        self._recipe = self._candidates.recipe
        self._precisions = [FLOAT64, *[FLOAT32] * layouts[0].may_be_float32]
        self._closest: Match | None = None  # the right program that follows the log furthest

    def verdict(self) -> Verdict:
        exact = self._first(self._candidates.conventions(), TO_CLEAR, horizon=_FAR)
        if exact and not self._is_miscounted(exact):
            return self._cleared(exact)
        loose = None
        if FLOAT32 in self._precisions:
            loose = self._first(self._candidates.conventions(), TO_CLEAR, FLOAT32)
        if loose and not self._is_miscounted(loose):
            return self._cleared_unless_outdone(loose, exact)

        # A right run of the wrong length is one explanation. A fault has to do better.
        miscounted = exact or loose
        horizon = 0 if miscounted else _NEAR
        faulty = self._first(self._candidates.single_faults(), TO_ACCUSE, horizon=horizon)
        if miscounted:
            is_better = faulty and faulty.evidence >= miscounted.evidence
            if not (faulty and is_better) or self._is_miscounted(faulty):
                return self._cleared(miscounted)
        return self._of_an_unusual_run(faulty) or self._of_a_faulty_run(faulty)

    def _of_an_unusual_run(self, faulty: Match | None) -> Verdict | None:
        for precision in self._precisions:
            programs = self._candidates.unusual_conventions()
            if unusual := self._first(programs, TO_CLEAR + 1, precision, horizon=0):
                if faulty is None:
                    return self._cleared(unusual)
                is_as_good = unusual.explained >= faulty.explained
                return doubtful(faulty) if is_as_good and not self._is_miscounted(unusual) else None
        return None

    def _of_a_faulty_run(self, faulty: Match | None) -> Verdict:
        loosest = self._precisions[-1]
        if not faulty and loosest == FLOAT32:
            faulty = self._first(self._candidates.single_faults(), TO_ACCUSE, FLOAT32, horizon=0)
        if not faulty:
            programs = self._candidates.rarer_faults(
                self._closest.program if self._closest else None
            )
            faulty = self._first(programs, TO_ACCUSE + 2, loosest, horizon=0)
        if faulty:
            return wrong(faulty, self._plan)
        return unexplained(self._closest, self._layouts[0], self._plan)

    def _cleared_unless_outdone(self, loose: Match, miscounted: Match | None) -> Verdict:
        """32-bit floats excuse a near miss, unless something else has every digit."""
        rival = self._first(self._candidates.with_each_fault([loose.program]), TO_ACCUSE)
        if rival is None and miscounted and miscounted.evidence > 2 * TO_ACCUSE:
            rival = miscounted
        strict = match(loose.program, loose.layout, FLOAT64, self._recipe.steps, 0)
        if rival and rival.explained - strict.explained > max(1, rival.explained / 5):
            return wrong(rival, self._plan)
        return self._cleared(loose)

    def _cleared(self, found: Match) -> Verdict:
        """The updates are right. That leaves the printed cost, and the number of steps."""
        program, against = found.program, (found.layout, found.precision)
        costly = match(program.but(faults=(COST_ONLY,)), *against, self._recipe.steps, _FAR)
        if Role.WRONG_COST in costly.roles and costly.evidence > found.evidence + TO_CLEAR:
            return wrong(costly, self._plan)
        if self._is_miscounted(found):
            return wrong(found, self._plan)
        programs = self._candidates.with_each_fault([program]) if program.is_textbook else ()
        rivals = [match(one, *against, found.last_step, 0) for one in programs]
        alike = [one for one in rivals if one.is_complete and one.explained >= found.explained]
        names = [one.program.faults[0].name for one in alike if COST_ONLY not in one.program.faults]
        return right(found, self._plan, list(dict.fromkeys(names)))

    def _first(
        self,
        programs: Iterable[Program],
        least: float,
        precision: float = FLOAT64,
        horizon: int = _NEAR,
    ) -> Match | None:
        """The first that explains the whole log and, if there is one, makes the right steps."""
        miscounted = None
        possible = (program for program in programs if program.is_possible)
        most = None if "lr" in self._plan.given else _MOST_TRIED // len(self._layouts)
        for program in islice(possible, most):
            can_search = program.is_textbook and program.recipe.start == self._recipe.start
            for layout in self._layouts:
                found = match(program, layout, precision, self._recipe.steps, horizon * can_search)
                if found.evidence >= least and self._is_an_explanation(found):
                    # Moving the start would make any run the right length.
                    first = miscounted.program if miscounted else program
                    has_moved = program.fitted_digits > first.fitted_digits
                    if not (self._is_miscounted(found) or has_moved):
                        return found
                    miscounted = miscounted or (found if found.evidence >= TO_ACCUSE else None)
                elif not program.faults and found.evidence > getattr(self._closest, "evidence", 0):
                    self._closest = found
        return miscounted

    def _is_miscounted(self, found: Match) -> bool:
        return steps_made(found, self._plan) is not None

    def _is_an_explanation(self, found: Match) -> bool:
        """It is called cost-only if, and only if, the cost that it prints is wrong."""
        costs = {
            one.printable.name.split()[0] for one in found.found if one.printable.role is Role.COST
        }
        is_narrowed = "cost" in self._plan.given and bool(costs)
        is_other_cost = is_narrowed and not costs & {self._recipe.cost, "rmse", "mean"}
        has_wrong_cost = is_other_cost or Role.WRONG_COST in found.roles
        is_named = has_wrong_cost == (COST_ONLY in found.program.faults)
        return found.is_complete and is_named and not _is_stretched(found)


def _is_stretched(found: Match) -> bool:
    """An odd α at a stride that the log does not give would fit almost any smooth curve."""
    program = found.program
    is_odd = LEARNING_RATE in program.faults and (bool(program.rivals) or program.fitted_digits > 4)
    return is_odd and any(
        column.labels is None and one.steps[1] - one.steps[0] > 1
        for column, one in found.columns.items()
    )
