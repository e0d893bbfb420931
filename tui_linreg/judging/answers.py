"""The third part of a verdict: is the line reported at the end the run's last?"""

from math import isfinite

import numpy as np

from ..engine.walk import Pair
from ..formatting import brief
from . import faults
from .evidence import Answer, Evidence, Units
from .finding import NOT_SHOWN, RIGHT, UNKNOWN, WRONG, Finding
from .printout import Number
from .rules import Fault

_DIGITS_TO_ACCUSE = 3


def judge_answers(evidence: Evidence) -> Finding:
    if not evidence.is_whole or evidence.sound_rows.updates < evidence.rows.updates:
        return Finding(NOT_SHOWN)  # we do not have a last line to compare it with
    findings = [_finding(evidence, answer) for answer in evidence.answers]
    explained = sum(finding.explained for finding in findings)
    numbers = sum(finding.numbers for finding in findings)
    for outcome in (WRONG, UNKNOWN, RIGHT):
        for finding in findings:
            if finding.outcome == outcome:
                return finding._replace(explained=explained, numbers=numbers)
    return Finding(NOT_SHOWN)


def unscaling_formula(units: Units, names: dict[str, str]) -> str:
    slope, height = names.values()
    if units.y_unit != 1:
        slope += f" × {brief(units.y_unit)}"
        height += f" × {brief(units.y_unit)}"
    if units.x_unit != 1:
        slope += f" / {brief(units.x_unit)}"
    if units.y_centre != 0:
        height = f"{brief(units.y_centre)} + {height}"
    if units.x_centre == 0:
        return f"slope = {slope} and intercept = {height}"
    return f"slope = {slope} and intercept = {height} − slope × {brief(units.x_centre)}"


def in_the_datas_units(units: Units, line: Pair, names: dict[str, str]) -> str:
    slope, intercept = units.unscaled(*line)
    whose = "the data's" if units.scales_x else "y's"
    return (
        f"In {whose} own units it has slope {brief(slope)} and intercept {brief(intercept)}, "
        f"from {unscaling_formula(units, names)}."
    )


def _finding(evidence: Evidence, answer: Answer) -> Finding:
    count = len([number for number in answer[:2] if number])
    last = evidence.rows.line(-1)
    # A loop that tests before it stores may end one row short.
    for line in (last, evidence.rows.line(max(0, evidence.rows.updates - 1))):
        if _reports(evidence, answer, line):
            return Finding(RIGHT, explained=count, numbers=count)
    exact_lines = (data.bowl.minimum for data in (evidence.data, *evidence.other_points))
    if not answer.is_named or any(_reports(evidence, answer, line) for line in exact_lines):
        return Finding(NOT_SHOWN)  # no line at all, or a library's to compare with

    theirs = " and ".join(
        f"{name} {brief(number.value, 7)}"
        for name, number in zip(("slope", "intercept"), answer[:2], strict=True)
        if number
    )
    m, b = evidence.units.unscaled(*last) if evidence.units else last
    ours = f"slope {brief(m, 7)} and intercept {brief(b, 7)}"
    beside = f"it reports {theirs}, while its run ends at {ours}"
    fault = _fault_in(evidence, answer)
    if answer.slope and answer.slope.may_be_aside:
        is_surely_its_own = answer.slope.digits > _DIGITS_TO_ACCUSE + 1
        if not (is_surely_its_own and fault in (faults.UNSCALING, faults.ANSWER_SWAPPED)):
            return Finding(NOT_SHOWN)
    if fault:
        formula = unscaling_formula(evidence.units or Units(), evidence.names)
        words = fault.cause.format(formula=formula)
        return Finding(WRONG, f"{words}.", (fault.name,), (f"  {beside}",), None, count, count)
    return Finding(UNKNOWN, f"{beside}.", numbers=count)


def _reports(evidence: Evidence, answer: Answer, line: Pair) -> bool:
    """Whether the answer is this line, as it is or in the data's units."""
    orders = [answer[:2]] if answer.has_an_order else [answer[:2], answer[1::-1]]
    for slope, intercept in orders:
        if _is_line(evidence, slope, intercept, line, Units()):
            return True
        if evidence.units and _is_line(evidence, slope, intercept, line, evidence.units):
            return True
    return False


def _is_line(
    evidence: Evidence, slope: Number | None, intercept: Number | None, line: Pair, units: Units
) -> bool:
    m, b = units.unscaled(*line)
    m_error, b_error = _errors(evidence, line, units)
    slope_agrees = slope is None or slope.is_near(m, m_error)
    return slope_agrees and (intercept is None or intercept.is_near(b, b_error))


def _errors(evidence: Evidence, line: Pair, units: Units) -> Pair:
    """How far the line in those units may be out, through rounding."""
    share = max(64 * evidence.precision, 1e-9)
    m_slack, b_slack = evidence.rows.slack[-1] + share * np.abs(line)
    slope_error = m_slack * abs(units.y_unit / units.x_unit)
    intercept_error = b_slack * abs(units.y_unit) + slope_error * abs(units.x_centre)
    return slope_error, intercept_error + share * abs(units.y_centre)


def _fault_in(evidence: Evidence, answer: Answer) -> Fault | None:
    slope, intercept = answer.slope, answer.intercept
    if slope is None or intercept is None or not isfinite(slope.value + intercept.value):
        return None
    last = evidence.rows.line(-1)
    has_digits = slope.digits + intercept.digits >= _DIGITS_TO_ACCUSE
    if has_digits and _reports(evidence, Answer(intercept, slope), last):
        return faults.ANSWER_SWAPPED
    if evidence.rows.steps[0] == 0 and _is_line(
        evidence, slope, intercept, evidence.rows.line(0), Units()
    ):
        return faults.ANSWER_STALE
    if evidence.units and has_digits and _is_wrongly_unscaled(evidence, slope, intercept):
        return faults.UNSCALING
    return None


def _is_wrongly_unscaled(evidence: Evidence, slope: Number, intercept: Number) -> bool:
    """The slope is the run's own, scaled in some way, but the two make neither of its lines."""
    assert evidence.units
    m, _ = evidence.rows.line(-1)
    _, x_unit, _, y_unit = evidence.units
    factors = y_unit / x_unit, 1 / x_unit, y_unit, x_unit, x_unit / y_unit, x_unit * y_unit, 1.0
    error = evidence.rows.slack[-1, 0] + 1e-5 * abs(m)
    is_its_own = any(slope.is_near(m * factor, error * abs(factor)) for factor in factors)
    # Unscaling with the standard deviation over n − 1, and not n, is a slip too small to accuse of.
    _, right_intercept = evidence.units.unscaled(*evidence.rows.line(-1))
    is_nearly_right = slope.is_near(m * factors[0], error * abs(factors[0])) and intercept.is_near(
        right_intercept, 1e-4 * evidence.data.spread_y * abs(y_unit)
    )
    return is_its_own and slope.digits >= _DIGITS_TO_ACCUSE and not is_nearly_right
