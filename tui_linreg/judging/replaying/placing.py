"""Setting the rest of a log beside a run's rows: its costs, its answers and any other columns."""

from dataclasses import replace

import numpy as np

from ...formatting import brief
from ..costs import NOT_SQUARED, best_match
from ..evidence import Costs, Evidence, Rows, Units
from ..printout import Number, Role
from .screening import OVERFLOWING, agrees, in_units, is_lost
from .sightings import LoggedValues, Numbering, Sightings, name_from


def with_the_rest(
    evidence: Evidence, seen: Sightings, numbering: Numbering, knows_its_start: bool
) -> Evidence:
    all_costs = []
    for series in seen.costs:
        if not knows_its_start:  # the first cost may be that of a line which we never saw
            series = series.some(slice(1, None))
        costs = costs_beside(evidence.rows, series, numbering)
        if costs and (costs.is_shown or not _may_be_a_gradient(evidence, costs)):
            all_costs.append(costs)
    for number in seen.lone_costs:
        if placed := _lone_cost(evidence, number, knows_its_start):
            all_costs.append(placed)
    return replace(evidence, costs=tuple(all_costs), answers=seen.answers)


def costs_beside(rows: Rows, series: LoggedValues, numbering: Numbering) -> Costs | None:
    """Those that have a row, and have not overflowed."""
    steps = numbering.steps(series)
    kept = np.flatnonzero(np.isin(steps, rows.steps) & ~is_lost(series.values))
    if len(kept) == 0:
        return None
    places = rows.steps.searchsorted(steps[kept])
    return Costs(series.name, places, series.values[kept], series.slack[kept], series.is_shown)


def left_over(evidence: Evidence, seen: Sightings, numbering: Numbering) -> str:
    """What the log presents as its own, and the judge has not been shown. Empty if nothing."""
    rows = evidence.rows
    for series in (*seen.parameters.values(), *seen.costs):
        steps = numbering.steps(series)
        if series.is_shown and not np.isin(steps[1:], rows.steps).all():
            return f"it shows {series.name} at steps for which it shows no line."
        if _overflows_too_soon(rows, series, numbering):
            return f"{series.name} stops being a number while its line is still of ordinary size."
    for costs in evidence.costs:  # the judge passes over those beside a line that has blown up
        is_ordinary = np.abs(costs.values[costs.rows > evidence.sound_rows.updates + 1]) < 1e20
        if costs.is_shown and is_ordinary.any():
            return f"{costs.name} stays of ordinary size while its line blows up."
    for series in seen.other_lines:
        if not _is_a_parameter(evidence, series, numbering):
            return f"its column {series.name} is neither the slope nor the intercept of that run."
    for series in seen.bare:
        if not _is_part_of_the_run(evidence, series, numbering):
            return f"its column that begins {brief(series.values[0])} is no cost or gradient of it."
    is_finite = np.abs(rows.lines[-1]) < OVERFLOWING
    if is_finite.all() and not all(np.isfinite(cost.value) for cost in seen.lone_costs):
        return "it reports a cost that is not a number."
    return seen.doubt


def _overflows_too_soon(rows: Rows, series: LoggedValues, numbering: Numbering) -> bool:
    lost = np.flatnonzero(is_lost(series.values))
    if len(lost) == 0:
        return False
    row = rows.steps.searchsorted(numbering.steps(series)[lost[0]])
    around = np.abs(rows.lines[max(0, row - 1) : row + 2])
    return not (around[~np.isnan(around)] >= OVERFLOWING).any() and (not np.isnan(around).all())


def _is_a_parameter(evidence: Evidence, series: LoggedValues, numbering: Numbering) -> bool:
    """Such as the same line in the data's units, or the line before the update."""
    rows = evidence.rows
    series = series.some(slice(1, -1))
    places = rows.steps.searchsorted(numbering.steps(series))
    for units in (Units(), evidence.units or Units()):
        slack = rows.slack + 64 * evidence.precision * np.abs(rows.lines)
        lines, errors = in_units(units, rows.lines, slack)
        for shift in (0, -1, 1):
            beside = np.clip(places + shift, 0, rows.updates)
            if any(agrees(series, lines[beside], errors[beside], one).all() for one in (0, 1)):
                return True
    return False


def _is_part_of_the_run(evidence: Evidence, series: LoggedValues, numbering: Numbering) -> bool:
    """A parameter, a cost, or roughly some multiple of a gradient or of its length."""
    costs = costs_beside(evidence.rows, series.some(slice(1, None)), numbering)
    if costs is None or _is_a_parameter(evidence, series, numbering):
        return True
    if best_match(evidence, costs).holds_for == len(costs.rows):
        return True
    for shift in (0, -1):
        lines = evidence.rows.lines[np.maximum(costs.rows + shift, 0)]
        m_gradient, b_gradient = evidence.data.bowl.gradient(*lines.T)
        for ours in (m_gradient, b_gradient, np.hypot(m_gradient, b_gradient)):
            largest = np.abs(costs.values).argmax()
            scaled = ours * costs.values[largest] / ours[largest]
            allowed = costs.slack + 1e-3 * abs(costs.values[largest])
            if (np.abs(scaled - costs.values) <= allowed).all():
                return True
    return False


def _may_be_a_gradient(evidence: Evidence, costs: Costs) -> bool:
    """Errors that are not squared are no fault unless called a cost: they are b's gradient."""
    return best_match(evidence, costs).name == NOT_SQUARED


def _lone_cost(evidence: Evidence, number: Number, knows_its_start: bool) -> Costs | None:
    """Beside the last row or the first, whichever explains it."""
    if not np.isfinite(number.value):
        return None
    values = np.array([number.value])
    slack = np.array([number.slack])
    is_shown = number.role is Role.COST
    at_the_end, at_the_start = (
        Costs(name_from(number.label), np.array([row]), values, slack, is_shown)
        for row in (evidence.rows.updates, 0)
    )
    if not is_shown and not knows_its_start:
        return None
    matches = [(best_match(evidence, costs), costs) for costs in (at_the_end, at_the_start)]
    _, costs = max(matches, key=lambda pair: (pair[0].holds_for, pair[0].is_right))
    return costs
