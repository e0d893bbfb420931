"""At which step did the run end? A log seldom prints its last step's number."""

from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.dataset import Flags, Indices
from ...session.plan import Plan
from ..costs import right_costs
from ..evidence import Answer, Units
from ..printout import Number
from .screening import Hypothesis, in_scaled_units, in_units
from .sightings import MOST_STEPS

_WIDEST_SEARCH = 2000  # steps after the last one shown
_DOUBT_OF_A_SEARCH = 2.0


class RunEnd(NamedTuple):
    step: int
    wanted: int | None  # the steps that it should have made, if that is known
    is_miscounted: bool = False  # whether its numbers prove that it made another number
    is_whole: bool = True  # false if the printout may have been cut short
    answer: tuple[Answer, Units] | None = None  # one that is this step's line, and its units
    doubt: float = 0.0


def ending_of(hypothesis: Hypothesis, plan: Plan) -> RunEnd:
    seen = hypothesis.seen
    shown = [hypothesis.numbering.steps(series) for series in (seen.lead, *seen.costs)]
    last = max(int(steps[-1]) for steps in shown)
    stride = int(np.diff(shown[0]).max(initial=1))
    wanted = _wanted(hypothesis, plan, last)
    answers = _own_answers(hypothesis)

    stated = [step for step in (wanted, *seen.step_counts) if step and last <= step <= MOST_STEPS]
    if seen.is_one_row:
        stated = [last]
    steps = np.array([*stated, *_unstated_steps(hypothesis, answers, last, stride)])
    lines, errors = hypothesis.lines(steps, seen.leeway)
    reported = [_is_reported(answer, *in_units(units, lines, errors)) for answer, units in answers]
    costed = [_is_its_cost(hypothesis, cost, lines) for cost in seen.lone_costs]
    votes = 2 * np.sum(reported, axis=0) + np.sum(costed, axis=0) + np.zeros(len(steps))

    if not votes.any():  # nothing at the end tells, so go by the options
        is_near = wanted is not None and last <= wanted <= last + stride
        has_more = bool(answers or seen.lone_costs) and bool(stated)
        step = stated[0] if stated and (is_near or has_more) else last
        is_whole = wanted is None or step >= wanted or bool(answers)
        return RunEnd(step, wanted, _runs_past(hypothesis, last, stride, wanted), is_whole)

    best = int(votes.argmax())
    step = int(steps[best])
    found = [answer for answer, where in zip(answers, reported, strict=True) if where[best]]
    is_miscounted = _runs_past(hypothesis, last, stride, wanted)
    if wanted is not None and (found or seen.is_one_row) and last <= wanted:
        stopped_early = seen.may_stop_early and 1 < step < wanted
        is_miscounted = abs(step - wanted) > _leeway(hypothesis, plan) and not stopped_early
    doubt = 0.0 if step in stated else _DOUBT_OF_A_SEARCH
    return RunEnd(step, wanted, is_miscounted, True, found[0] if found else None, doubt)


def _wanted(hypothesis: Hypothesis, plan: Plan, last: int) -> int | None:
    """Without the option, a last line that is far from the log's own count is held to that."""
    if "steps" in plan.given:
        wanted = int(plan.given["steps"])
        every = hypothesis.program.method.every
        epochs = wanted // every  # if the option counts updates, and the log counts epochs
        counts_updates = wanted % every == 0 and epochs / 2 <= last <= epochs + 1
        return epochs if counts_updates else wanted
    if hypothesis.seen.is_one_row and hypothesis.seen.step_counts:
        nearest = min(hypothesis.seen.step_counts, key=lambda count: abs(count - last))
        return nearest if last == 1 or last >= 2 * nearest else None
    return None


def _leeway(hypothesis: Hypothesis, plan: Plan) -> int:
    """A log's own count may be from 0, and so may rows whose start we do not know."""
    if hypothesis.start.is_first_row and not hypothesis.seen.is_numbered:
        return MOST_STEPS
    return 1 if hypothesis.start.is_first_row or "steps" not in plan.given else 0


def _runs_past(hypothesis: Hypothesis, last: int, stride: int, wanted: int | None) -> bool:
    """Whether it shows a line that it could not have reached in the steps that were asked for."""
    # range(1001) is how many print their thousandth step.
    leeway = 1 if stride > 1 or hypothesis.start.is_first_row else 0
    if wanted is None or last <= wanted + leeway or wanted < hypothesis.first_step:
        return False
    lines, errors = hypothesis.lines(np.array([wanted + leeway, last]), hypothesis.seen.leeway)
    lead = hypothesis.seen.lead
    if hypothesis.seen.parameters:
        place = min(hypothesis.seen.parameters)
        lines, errors = in_units(hypothesis.printed_in, lines, errors)
        change = abs(lines[1, place] - lines[0, place]) - errors[1, place]
    else:
        earlier, later = hypothesis.version.data.bowl.cost(*lines.T)
        change = abs(lead.values[-1]) * (abs(earlier / later - 1) - 1e-5)
    return bool(change > 2 * lead.slack[-1])


def _own_answers(hypothesis: Hypothesis) -> list[tuple[Answer, Units]]:
    """Each way to read each answer. The best line is left out, as it may be a library's."""
    all_units = dict.fromkeys([Units(), hypothesis.version.units or Units()])
    best = np.array([hypothesis.version.data.bowl.minimum])
    readings = []
    for answer in hypothesis.seen.answers:
        orders = [answer, Answer(answer.intercept, answer.slope)]
        own = [(order, units) for units in all_units for order in orders]
        exact = [in_units(units, best, 1e-9 * np.abs(best)) for _, units in own]
        is_best = [_is_reported(one, *line) for (one, _), line in zip(own, exact, strict=True)]
        if not np.any(is_best):
            readings += own
    return readings


def _unstated_steps(
    hypothesis: Hypothesis, answers: list[tuple[Answer, Units]], last: int, stride: int
) -> Indices:
    """Where else it may have ended, the likeliest first."""
    seen = hypothesis.seen
    if seen.is_one_row or not (seen.answers or seen.lone_costs):
        return np.array([last])
    # Printing steps 1, 101, … 901 usually means that there are 1,000.
    steps = [last + stride - 1, last + stride, *range(last, last + min(stride, _WIDEST_SEARCH) + 2)]
    for (slope, intercept, *_), units in answers:
        if slope and intercept and np.isfinite(slope.value + intercept.value):
            line = in_scaled_units(units, slope.value, intercept.value)
            counts = hypothesis.paths.steps_to(hypothesis.start.line, line)[0]
            steps += [step for step in (hypothesis.first_step + counts).tolist() if step > last]
    return np.array(steps)


def _is_reported(answer: Answer, lines: Floats, errors: Floats) -> Flags:
    is_near = np.ones(len(lines), bool)
    for place, number in enumerate(answer[:2]):
        if number:
            is_near &= np.abs(lines[:, place] - number.value) <= number.slack + errors[:, place]
    return is_near


def _is_its_cost(hypothesis: Hypothesis, cost: Number, lines: Floats) -> Flags:
    y_units = {1.0, abs((hypothesis.version.units or Units()).y_unit)}
    allowed = cost.slack + 8 * hypothesis.seen.leeway * abs(cost.value)
    is_near = np.zeros(len(lines), bool)
    m, b = lines.T
    for y_unit in y_units:
        for formula in right_costs(hypothesis.version.data, m, b, None, y_unit, most_errors=0):
            is_near |= np.abs(formula.values - cost.value) <= allowed
    return is_near
