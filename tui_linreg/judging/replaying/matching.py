"""Does a promising program print all of a log? If so, its replay becomes the judge's evidence."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.dataset import Indices
from ...session.plan import Plan
from ..answers import judge_answers
from ..costs import CostMatch, best_match
from ..evidence import FLOAT64, Costs, Evidence, Rows, Units
from ..finding import UNKNOWN
from .ending import RunEnd, ending_of
from .placing import costs_beside, left_over, with_the_rest
from .screening import Hypothesis, agrees, blur_of_costs, in_units
from .sightings import ROUGH_FLOAT64, LoggedValues

_NUMBERS_COUNTED = 4  # a smooth curve has few features, however many numbers are read off it
_DOUBT_OF_A_WRONG_COST = 1.0


class Replay(NamedTuple):
    hypothesis: Hypothesis
    evidence: Evidence  # its rows are those of the replay, at and around the steps shown
    digits: Floats  # by row and by column: those that agree, and show more than a standing line
    doubt: float
    ending: RunEnd
    is_exact: bool  # whether it agrees without the allowance for 32-bit floats
    explains_the_rest: bool  # the costs and the answers, which the steps did not need
    cost: CostMatch | None  # the formula, in a log of costs alone

    @property
    def proof(self) -> float:
        return _best_few(self.digits.ravel()) - self.doubt

    @property
    def proof_by_row(self) -> float:
        """Once a run is in the valley, m follows from b. So to accuse, count only one of them."""
        return _best_few(self.digits.max(axis=1)) - self.doubt

    @property
    def shows_a_digit(self) -> bool:
        return self.proof + self.doubt >= 1

    @property
    def completeness(self) -> tuple[bool, bool]:
        return self.explains_the_rest, not self.ending.is_miscounted

    @property
    def rank(self) -> tuple[bool, bool, int, bool, float]:
        """The higher, the better it explains the log."""
        columns = len(self.hypothesis.seen.parameters)
        return *self.completeness, columns, self.is_exact, -self.doubt

    @property
    def has_wrong_costs(self) -> bool:
        """Whether it shows only costs, and they fit only if they are miscalculated."""
        return self.cost is not None and not self.cost.is_right

    @property
    def cost_name(self) -> str:
        return self.cost.name if self.cost else ""

    @property
    def is_complete(self) -> bool:
        return all(self.completeness)


def replay_of(hypothesis: Hypothesis, plan: Plan) -> Replay | None:
    seen = hypothesis.seen
    precision = _precision_that_fits(hypothesis)
    if precision is None:
        return None
    ending = ending_of(hypothesis, plan)
    evidence = _evidence(hypothesis, plan, ending, precision)
    program = hypothesis.program
    doubt = hypothesis.doubt + hypothesis.start.doubt + program.method.doubt + program.guess.doubt
    if hypothesis.version.units or hypothesis.version.fault:
        doubt += 0.5 if hypothesis.version.is_usual else 1

    formula = None
    if seen.parameters:
        steps = hypothesis.numbering.steps(seen.lead)
        digits = _digits_of_lines(hypothesis, plan, steps, seen.parameters, precision)
    else:
        costs = costs_beside(evidence.rows, seen.lead, hypothesis.numbering)
        formula = best_match(evidence, costs) if costs else None
        if not (costs and formula and formula.holds_for == len(costs.rows)):
            return None
        doubt += 0.0 if formula.is_right else _DOUBT_OF_A_WRONG_COST
        digits = _digits_of_costs(evidence, costs)
    if ending.answer and not seen.is_one_row:
        digits = np.vstack([digits, _digits_of_the_answer(hypothesis, plan, ending, precision)])

    is_exact = precision <= ROUGH_FLOAT64 or not seen.parameters
    explained = _explains_the_rest(hypothesis, evidence)
    return Replay(hypothesis, evidence, digits, doubt, ending, is_exact, explained, formula)


def agreeing_rows(hypothesis: Hypothesis, precision: float, widening: float = 0.0) -> Floats:
    """For each line shown, whether it is the program's. `widening` adds to the printed rounding."""
    seen = hypothesis.seen
    steps = hypothesis.numbering.steps(seen.lead)
    lines, errors = in_units(hypothesis.printed_in, *hypothesis.lines(steps, precision))
    by_parameter = [
        agrees(series._replace(slack=series.slack * (1 + widening)), lines, errors, place)
        for place, series in seen.parameters.items()
    ]
    return np.asarray(np.all(by_parameter, axis=0))


def _precision_that_fits(hypothesis: Hypothesis) -> float | None:
    if not hypothesis.seen.parameters:
        return hypothesis.seen.leeway
    for precision in dict.fromkeys((2 * FLOAT64, ROUGH_FLOAT64, hypothesis.seen.leeway)):
        if agreeing_rows(hypothesis, precision).all():
            return precision
    return None


def _evidence(hypothesis: Hypothesis, plan: Plan, ending: RunEnd, precision: float) -> Evidence:
    seen = hypothesis.seen
    columns = seen.lead, *seen.costs, *seen.other_lines, *seen.bare
    shown = [hypothesis.numbering.steps(series) for series in columns]
    landmarks = np.concatenate([*shown, [hypothesis.first_step, ending.step]])
    # A cost may belong to the line before the one that it stands beside, or to the line after.
    steps = np.unique(np.concatenate([landmarks - 1, landmarks, landmarks + 1]))
    steps = steps[(steps >= hypothesis.first_step) & (steps <= ending.step)]
    rows = Rows(steps, *hypothesis.lines(steps, precision))

    given = dict(plan.given)
    given["steps"] = ending.wanted if ending.is_miscounted else None
    evidence = Evidence(
        hypothesis.version.data,
        rows,
        Plan({name: value for name, value in given.items() if value is not None}),
        seen.precision,
        hypothesis.program.method.hold,
        constants=seen.alphas,
        is_whole=ending.is_whole,
        units=hypothesis.version.units,
    )
    return with_the_rest(evidence, seen, hypothesis.numbering, not hypothesis.start.is_first_row)


def _explains_the_rest(hypothesis: Hypothesis, evidence: Evidence) -> bool:
    if left_over(evidence, hypothesis.seen, hypothesis.numbering):
        return False
    for answer in evidence.answers:  # one at a time, as a wrong one would hide an unexplained one
        if judge_answers(replace(evidence, answers=(answer,))).outcome == UNKNOWN:
            return False
    shown = [costs for costs in evidence.costs if costs.is_shown]
    return all(best_match(evidence, costs).holds_for == len(costs.rows) for costs in shown)


def _digits_of_lines(
    hypothesis: Hypothesis,
    plan: Plan,
    steps: Indices,
    shown: dict[int, LoggedValues],
    precision: float,
) -> Floats:
    """A number counts by how far it has moved, and by how far it still is from the best line."""
    units = hypothesis.printed_in
    lines, errors = in_units(
        units, *hypothesis.lines(np.append(hypothesis.first_step, steps), precision)
    )
    news = np.abs(np.diff(lines, axis=0))
    if not _is_proof_at_rest(hypothesis, plan):
        best = units.unscaled(*hypothesis.version.data.bowl.minimum)
        news = np.minimum(news, np.abs(lines[1:] - best))
    digits = np.zeros_like(news)
    for place, series in shown.items():
        digits[:, place] = _digits(news[:, place], series.slack + errors[1:, place])
        digits[~np.isfinite(series.values), place] = 0
    return digits


def _is_proof_at_rest(hypothesis: Hypothesis, plan: Plan) -> bool:
    """A library gives the best line too, but not in scaled units, and not for fewer points."""
    version = hypothesis.version
    is_scaled = version.units is not None and hypothesis.printed_in == Units()
    is_as_told = (
        "lr" in plan.given and hypothesis.doubt == 0 and not hypothesis.program.method.doubt
    )
    return is_as_told and (is_scaled or version.fault is not None)


def _digits_of_the_answer(
    hypothesis: Hypothesis, plan: Plan, ending: RunEnd, precision: float
) -> Floats:
    assert ending.answer
    answer, units = ending.answer
    shown = {place: LoggedValues.of_one(one) for place, one in enumerate(answer[:2]) if one}
    as_printed = hypothesis._replace(printed_in=units)
    digits = _digits_of_lines(as_printed, plan, np.array([ending.step]), shown, precision)
    return np.maximum(digits - ending.doubt, 0)


def _digits_of_costs(evidence: Evidence, costs: Costs) -> Floats:
    """As for lines. The cost of the start, like the lowest cost, shows no descent."""
    bowl = evidence.data.bowl
    m, b = evidence.rows.lines[np.append(0, costs.rows)].T
    mse = bowl.cost(m, b)
    share = np.minimum(np.abs(np.diff(mse)), bowl.excess(m, b)[1:]) / mse[1:]
    sizes = np.abs(costs.values)
    rows = evidence.rows
    _, blur = blur_of_costs(evidence.data, rows.lines[costs.rows], rows.slack[costs.rows])
    digits = _digits(np.minimum(share, 1) * sizes, np.maximum(costs.slack, blur * sizes))
    return np.column_stack([digits, np.zeros_like(digits)])


def _digits(size: Floats, slack: Floats) -> Floats:
    return np.nan_to_num(np.log10(np.maximum(size / (2 * slack), 1)), posinf=0)


def _best_few(digits: Floats) -> float:
    return float(np.sort(digits)[-_NUMBERS_COUNTED:].sum())
