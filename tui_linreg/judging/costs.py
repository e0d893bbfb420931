"""The second part of a verdict: is each cost that of the line before or after its update?"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Flags, Indices
from ..engine.recipe import COSTS
from ..formatting import brief
from .evidence import Batching, Costs, Evidence, Units
from .faults import COST_ONLY
from .finding import NOT_SHOWN, RIGHT, UNKNOWN, WRONG, Finding

_LAST_POINT_ALONE = "that of the last point alone; add each point's with +="
_SCALED_LINE = "that of the scaled line on x that is not scaled; unscale the line, or scale x"
_ALWAYS_ZERO = "always 0; look for an integer division, as in 1/(2*n)"
_CARRIED_OVER = "added up from step to step; set it to zero inside the loop"
_CALLED_MSE = re.compile(r'(?i)"mse"')
_FIRST_COSTS = 12  # a formula is tried on these, before it is tried on all
_SHIFTS = (0, -1, 1)  # rows: a cost may be from before the update or from after it
_DIGITS_TO_ACCUSE = 5
_WIDEST_SHARE_TO_ACCUSE = 0.01
_MOST_ERRORS_WORKED = 5_000_000
NOT_SQUARED = "made of errors that are not squared"


class Formula(NamedTuple):
    name: str  # of a right one; or what is wrong with it
    values: Floats
    is_right: bool = True


class CostMatch(NamedTuple):
    name: str
    is_right: bool
    holds_for: int
    shift: int = 0  # from the row that each cost is beside, to the row that it is of


class Leeway(NamedTuple):
    share: Floats  # of itself, by which rounding may have changed each cost
    is_all_rounding: Flags  # where the line fits so well that its cost is only noise


def judge_costs(evidence: Evidence, batching: Batching | None) -> tuple[Finding, list[str]]:
    """The finding, and the names of the right costs that were seen."""
    findings = []
    kinds = []
    with np.errstate(all="ignore"):
        for costs in evidence.costs:
            costs = _before_overflow(evidence, costs)
            if len(costs.rows) == 0:
                continue
            match = best_match(evidence, costs, batching)
            if match.is_right and match.holds_for == len(costs.rows):
                kinds.append(match.name)
            findings.append(_finding(evidence, costs, match))
    explained = sum(finding.explained for finding in findings)
    numbers = sum(finding.numbers for finding in findings)
    for outcome in (WRONG, UNKNOWN, RIGHT):
        for finding in findings:
            if finding.outcome == outcome:
                return finding._replace(explained=explained, numbers=numbers), kinds
    return Finding(NOT_SHOWN), kinds


def best_match(evidence: Evidence, costs: Costs, batching: Batching | None = None) -> CostMatch:
    """The formula that gives the most of these costs, from the first. Right ones come first."""
    best = CostMatch("", False, 0)
    count = len(costs.rows)
    first = _some(costs, slice(_FIRST_COSTS))
    for wants_right in (True, False):
        for shift in _SHIFTS:
            leeway = _leeway(evidence, first, shift)
            for place, formula in enumerate(
                _formulas(evidence, first, shift, batching, wants_right)
            ):
                holds_for = _holds_for(first, formula, leeway)
                if holds_for == _FIRST_COSTS < count:
                    formulas = _formulas(evidence, costs, shift, batching, wants_right)
                    whole = next(one for number, one in enumerate(formulas) if number == place)
                    holds_for = _holds_for(costs, whole, _leeway(evidence, costs, shift))
                if holds_for > best.holds_for:
                    best = CostMatch(formula.name, formula.is_right, holds_for, shift)
                if holds_for == count:
                    return best
    return best


def _finding(evidence: Evidence, costs: Costs, match: CostMatch) -> Finding:
    count = len(costs.rows)
    if match.is_right and match.holds_for == count:
        if match.name in COSTS and _is_called_a_root(costs):
            words = f"{costs.name} is a squared error whose root was never taken."
            return Finding(UNKNOWN, words, numbers=count)
        return Finding(RIGHT, explained=count, numbers=count)
    place = match.holds_for if match.is_right else 0
    row = int(_rows_for(evidence, costs, match.shift)[place])
    step = int(evidence.rows.steps[row])
    ours = evidence.data.bowl.cost(*evidence.rows.line(row))
    beside = f"{costs.name} is {brief(costs.values[place], 7)} at step {step:,}"
    details = (f"  {beside}, where the MSE is {brief(ours, 7)}",)

    may_be_meant = "not squared" in match.name and "error" in costs.name.lower()
    if match.holds_for == count and _digits(costs) >= _DIGITS_TO_ACCUSE and not may_be_meant:
        words = COST_ONLY.cause.format(wrong_cost=match.name)
        return Finding(WRONG, f"{words}.", (COST_ONLY.name,), details, step, count, count)
    if not costs.is_shown:
        return Finding(NOT_SHOWN)
    if count >= 3 and not costs.values.any() and ours > 1000 * evidence.data.count * costs.slack[0]:
        words = COST_ONLY.cause.format(wrong_cost=_ALWAYS_ZERO)
        return Finding(WRONG, f"{words}.", (COST_ONLY.name,), details, step, count, count)
    words = f"{beside}, which is no usual cost of that line on these points."
    return Finding(UNKNOWN, words, details=details, explained=place, numbers=count)


def _is_called_a_root(costs: Costs) -> bool:
    """Near 0 and near 1, a number is much like its own root."""
    is_unlike_its_root = np.abs(np.sqrt(costs.values) - costs.values) > 10 * costs.slack + 1e-3
    is_called_so = re.search(r"(?i)rmse|root", costs.name)
    return bool(costs.is_shown and is_called_so and is_unlike_its_root.any())


def _digits(costs: Costs) -> float:
    """That are shown by the values that differ."""
    _, distinct = np.unique(costs.values[:_FIRST_COSTS], return_index=True)
    sizes = np.abs(costs.values[distinct])
    slack = np.maximum(costs.slack[distinct], 1e-7 * sizes)
    return float(np.nansum(np.log10(np.maximum(sizes / (2 * slack), 1))))


def _some(costs: Costs, which: slice | Indices) -> Costs:
    return costs._replace(
        rows=costs.rows[which], values=costs.values[which], slack=costs.slack[which]
    )


def _before_overflow(evidence: Evidence, costs: Costs) -> Costs:
    last = evidence.sound_rows.updates
    if last < evidence.rows.updates:  # the row after may be the one that overflowed
        last -= 1
    return _some(costs, np.flatnonzero((costs.rows <= last) & np.isfinite(costs.values)))


def _rows_for(evidence: Evidence, costs: Costs, shift: int) -> Indices:
    return np.clip(costs.rows + shift, 0, evidence.sound_rows.updates)


def _leeway(evidence: Evidence, costs: Costs, shift: int) -> Leeway:
    data = evidence.data
    rows = _rows_for(evidence, costs, shift)
    m, b = evidence.rows.lines[rows].T
    m_slack, b_slack = evidence.rows.slack[rows].T
    largest_x = max(map(abs, data.x_range))

    # How far each point's error may be out, and so the cost as a share of itself.
    rounding = evidence.precision * (16 + sqrt(data.count))
    terms = np.abs(m) * largest_x + np.abs(b) + max(map(abs, data.y_range))
    error_slack = rounding * terms
    mse = data.bowl.cost(m, b) + np.finfo(float).tiny
    m_gradient, b_gradient = data.bowl.gradient(m, b)
    from_the_row = np.abs(m_gradient) * m_slack + np.abs(b_gradient) * b_slack
    from_the_row += (m_slack * largest_x + b_slack) ** 2
    share = (2 * error_slack * np.sqrt(mse) + error_slack**2 + from_the_row) / mse + 1e-6

    noise = costs.slack + 4 * data.count * share * mse
    return Leeway(share, (share >= 1) & (np.abs(costs.values) <= noise))


def _holds_for(costs: Costs, formula: Formula, leeway: Leeway) -> int:
    # At a perfect fit the share is huge, and would let a wrong formula pass for any cost.
    share = leeway.share if formula.is_right else np.minimum(leeway.share, _WIDEST_SHARE_TO_ACCUSE)
    allowed = costs.slack * (1 + 1e-9) + share * np.abs(formula.values)
    agrees = (np.abs(costs.values - formula.values) <= allowed) | leeway.is_all_rounding
    return len(agrees) if agrees.all() else int(agrees.argmin())


def _formulas(
    evidence: Evidence, costs: Costs, shift: int, batching: Batching | None, wants_right: bool
) -> Iterator[Formula]:
    rows = _rows_for(evidence, costs, shift)
    if wants_right:
        given = evidence.plan.given.get("cost")
        if given and _CALLED_MSE.search(costs.name):  # it may be shown whatever is descended
            return chain(
                *(_right_formulas(evidence, rows, batching, one) for one in (given, "mse"))
            )
        return _right_formulas(evidence, rows, batching, given)
    return _wrong_formulas(evidence, rows, batching)


def _wrong_formulas(
    evidence: Evidence, rows: Indices, batching: Batching | None
) -> Iterator[Formula]:
    m, b = evidence.rows.lines[rows].T
    given = evidence.plan.given.get("cost")
    for name in COSTS if given else ():
        values = COSTS[name].weight(evidence.data.count) * evidence.data.bowl.cost(m, b)
        yield Formula(f"the {name}, and not the {given}", values, is_right=False)
    for formula in wrong_costs(evidence.data, m, b):
        if not (batching and formula.name == _LAST_POINT_ALONE):  # which was its last step's
            yield formula
    if evidence.rows.steps[-1] == evidence.rows.updates:  # we have every step from the start
        so_far = np.cumsum(evidence.data.bowl.cost(*evidence.rows.lines[: rows.max() + 1].T))
        for cost in COSTS.values():
            values = cost.weight(evidence.data.count) * so_far[rows]
            yield Formula(_CARRIED_OVER, values, is_right=False)
    for data in filter(partial(_is_unscaled, evidence), evidence.other_points):
        for formula in right_costs(data, m, b, None):
            yield Formula(_SCALED_LINE, formula.values, is_right=False)


def _right_formulas(
    evidence: Evidence, rows: Indices, batching: Batching | None, given: str | None
) -> Iterator[Formula]:
    m, b = evidence.rows.lines[rows].T
    units = evidence.units or Units()
    in_its_units = [one for one in evidence.other_points if not _is_unscaled(evidence, one)]
    for data in (evidence.data, *in_its_units):
        yield from right_costs(data, m, b, given)
    if batching:
        yield from _batch_costs(evidence, batching, rows)
    if evidence.units:
        slope, intercept = units.unscaled(m, b)
        for data in evidence.other_points:
            yield from right_costs(data, slope, intercept, given)
        yield from right_costs(evidence.data, m, b, given, abs(units.y_unit))
    if len(rows) == 1:  # a library's cost, to compare with
        best_m, best_b = (np.array([value]) for value in evidence.data.bowl.minimum)
        for data in (evidence.data, *in_its_units):
            yield from right_costs(data, best_m, best_b, given)


def _is_unscaled(evidence: Evidence, data: Dataset) -> bool:
    """Whether these points have the program's own x, as it was before scaling."""
    units = evidence.units
    if units is None or not units.scales_x:
        return False
    before = units.x_centre + units.x_unit * np.array(evidence.data.x_range)
    return bool(np.allclose(data.x_range, before, rtol=1e-5))


def right_costs(
    data: Dataset,
    m: Floats,
    b: Floats,
    given: str | None,
    y_unit: float = 1.0,
    most_errors: int = _MOST_ERRORS_WORKED,
) -> Iterator[Formula]:
    mse = data.bowl.cost(m, b) * y_unit**2
    for name in [given] if given else COSTS:
        yield Formula(name, COSTS[name].weight(data.count) * mse)
    yield Formula("rmse", np.sqrt(mse))
    if not given:
        yield Formula("the length of the errors", np.sqrt(data.count * mse))
        yield Formula("the root of half the MSE", np.sqrt(mse / 2))
    if data.count * len(m) <= most_errors:
        errors = np.multiply.outer(m, data.x) + b[:, None] - data.y
        yield Formula("mean absolute error", np.abs(errors).mean(axis=1) * y_unit)


def nearest_cost(data: Dataset, lines: Floats, first: float, name: str = "") -> Floats:
    """The cost of each line: by the formula of that name, or else the one that begins nearest."""
    m, b = lines.T
    formulas = list(right_costs(data, m, b, None, most_errors=0))
    formulas = [one for one in formulas if one.name == name] or formulas
    return min(formulas, key=lambda one: abs(np.log(one.values[:1] / abs(first))).sum()).values


def _batch_costs(evidence: Evidence, batching: Batching, rows: Indices) -> Iterator[Formula]:
    """Of one batch, or run up over an epoch. Programs divide those by all sorts of counts."""
    count = evidence.sound_rows.updates
    mean_x, mean_y, variance_x, covariance, _ = batching.moments(count)
    sizes = batching.sizes[:count]
    updates = np.clip(rows - 1, 0, count - 1)
    for lines in (evidence.rows.lines[:count], evidence.rows.lines[1 : count + 1]):
        m, b = lines.T
        miss = m * mean_x + b - mean_y
        mse = m * m * variance_x - 2 * m * covariance + batching.variance_y[:count] + miss * miss
        for each in (mse, mse * sizes):
            running = np.append(0, np.cumsum(each))
            epoch = running[updates + 1] - running[np.maximum(0, updates + 1 - batching.per_epoch)]
            for shape in (each[updates], epoch):
                for divisor in (1, batching.per_epoch, evidence.data.count, int(sizes.max())):
                    yield Formula("the batches' cost", shape / divisor)
                    yield Formula("the batches' cost", shape / divisor / 2)


def wrong_costs(data: Dataset, m: Floats, b: Floats) -> Iterator[Formula]:
    bowl = data.bowl
    count = data.count
    mse = bowl.cost(m, b)
    factors = {
        "n/2": count / 2,
        "n": count,
        "2/n": 2 / count,
        "1/n²": count**-2,
        "1/(2n²)": count**-2 / 2,
    }
    for name, factor in factors.items():
        words = f"{name} times the sum of squares; mind the brackets in 1/(2·n)"
        yield Formula(words, factor * count * mse, is_right=False)

    miss = m * bowl.mean_x + b - bowl.mean_y
    last_error = m * data.x[-1] + b - data.y[-1]
    shapes = [
        (NOT_SQUARED, miss),
        (NOT_SQUARED, -miss),
        ("the square of the errors' sum; square each, then sum", count * miss * miss),
        ("the square of the errors' mean; square each, then average", miss * miss),
        (_LAST_POINT_ALONE, last_error**2 / count),
        ("worked out without the intercept", bowl.cost(m, np.zeros_like(b))),
        ("worked out with the intercept's sign flipped", bowl.cost(m, -b)),
        ("worked out with the slope and the intercept exchanged", bowl.cost(b, m)),
        (
            "taken over every pair of a y and an x; give both the same shape",
            mse + 2 * m * bowl.covariance,
        ),
    ]
    for words, shape in shapes:
        for cost in COSTS.values():
            yield Formula(words, cost.weight(count) * shape, is_right=False)
    yield Formula(shapes[-1][0], count**2 * shapes[-1][1], is_right=False)
    yield Formula(shapes[-1][0], count**2 * shapes[-1][1] / 2, is_right=False)
