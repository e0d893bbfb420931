"""The first part of a verdict: does each row follow from the one before?"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.recipe import COSTS
from ..formatting import apart, brief
from . import faults, wrong_steps
from .evidence import FLOAT32, Batching, Evidence, Rows
from .finding import RIGHT, UNKNOWN, WRONG, Finding
from .fitting import Fit, RuleCheck
from .rates import Rate, known_alphas, rate_of, usual_rates
from .right_steps import DIGITS_TO_PASS, FIRST_ROWS, batchings_of, is_proved, other_fits, plain_fits
from .rules import TEXTBOOK
from .shapes import LinearMap, linear_map
from .wrong_steps import Accusation

_FRACTIONS = {0.5: "half as far as", 2.0: "twice as far as"}
_UNLIKE_ANYTHING = (
    "its steps are not those of descent on these points' squared error, nor of any fault "
    "that we know. Another cost, or batches that we cannot see, would look like this."
)


class Steps(NamedTuple):
    finding: Finding
    fit: Fit | None = None  # the convention, if the steps are right
    rate: Rate | None = None  # the one that it had, or should have had
    batching: Batching | None = None
    wrong_parameters: str = ""  # "m", "b" or "mb", at the first wrong step
    precision: float | None = None  # of the arithmetic that explains it
    alike: list[str] | None = None  # faults that fit as well, if they have been looked for
    is_a_mystery: bool = False  # they are unknown, and not even their shape says anything


def judge_steps(evidence: Evidence) -> Steps:
    if evidence.sound_rows.updates < 1:
        return Steps(Finding(UNKNOWN, "it shows no step with finite numbers."))
    with np.errstate(all="ignore"):
        steps = _decided(evidence)
        if steps is None and _may_mix_precisions(evidence):
            steps = _decided(replace(evidence, precision=FLOAT32), may_accuse_unnamed=False)
        return steps or _undecided(evidence)


def _may_mix_precisions(evidence: Evidence) -> bool:
    """Some keep 64-bit parameters, but work their gradients out on 32-bit points."""
    if evidence.precision >= FLOAT32:
        return False
    x = evidence.data.x[:100]
    is_nearly_plain = next(plain_fits(replace(evidence, precision=FLOAT32))).holds_for > 1
    return bool(is_nearly_plain or ((x.astype(np.float32) == x).all() and (x * 1024 % 1).any()))


def _decided(evidence: Evidence, may_accuse_unnamed: bool = True) -> Steps | None:
    """The tighter an explanation, the sooner it is tried."""
    plain = []
    for fit in plain_fits(evidence):
        if is_proved(fit):
            return _right(evidence, fit)
        plain.append(fit)
    if plain[0].is_whole and plain[0].low > 0:  # right as far as it shows, which is not far
        return None
    if steps := _with_a_cause(evidence, max(fit.holds_for for fit in plain)):
        return steps
    for fit in other_fits(evidence):
        if is_proved(fit):
            return _right(evidence, fit)
    if not may_accuse_unnamed:
        return None
    loosely = replace(evidence, precision=FLOAT32)
    slip = wrong_steps.by_a_later_slip(loosely, next(plain_fits(loosely)))
    accusation = slip or wrong_steps.by_its_shape(evidence)
    return accused(loosely, [accusation]) if accusation else None


def _with_a_cause(evidence: Evidence, right_for: int) -> Steps | None:
    if accusation := wrong_steps.by_standing_still(evidence):
        return accused(evidence, [accusation])
    for batching in batchings_of(evidence):
        found = wrong_steps.by_each_parameter(evidence, batching)
        if isinstance(found, str):
            return Steps(Finding(UNKNOWN, found))
        if found:
            return accused(evidence, [found])
    accusations = wrong_steps.by_a_known_fault(evidence, right_for)
    if accusations and not _is_momentum(evidence, accusations):
        return accused(evidence, accusations)
    return None


def _is_momentum(evidence: Evidence, accusations: list[Accusation]) -> bool:
    """With four points, sums that carry 2/n of themselves over are momentum with β = 0.5."""
    shares = {1 / evidence.data.count, 2 / evidence.data.count}
    is_theirs = any(share >= 0.3 and share in evidence.constants for share in shares)
    return is_theirs and all(one.fault is faults.NOT_RESET for one in accusations)


def _right(evidence: Evidence, fit: Fit) -> Steps:
    rate = rate_of(evidence, fit)
    if fit.batching and not fit.batching.is_paired:
        words = faults.UNPAIRED.cause
        return Steps(Finding(WRONG, f"{words}.", (faults.UNPAIRED.name,)), None, rate)
    if accusation := at_another_rate(evidence, fit, rate):
        return accused(evidence, [accusation])
    count = 2 * (fit.updates + 1)
    finding = Finding(RIGHT, explained=count, numbers=count)
    return Steps(finding, fit, rate, fit.batching, precision=evidence.precision)


def at_another_rate(evidence: Evidence, fit: Fit, rate: Rate) -> Accusation | None:
    if rate.is_theirs:
        return None
    stated = list(usual_rates(evidence, known_alphas(evidence), rate.points))
    if fit.rule is TEXTBOOK and not fit.batching:
        for one in stated:
            is_a_mean = not COSTS[one.cost].is_summed
            if is_a_mean and one.alpha < 1 and fit.allows(one.product / rate.points):
                return Accusation(faults.DIVIDED_TWICE, one, words={"stated": brief(one.alpha)})
    if "lr" not in evidence.plan.given or fit.rates is not None:
        return None
    words = {"rate": brief(rate.alpha), "stated": brief(stated[0].alpha)}
    if "cost" not in evidence.plan.given:
        words["rate"] += f" (or {brief(2 * rate.alpha)} with a 1/n gradient)"
    return Accusation(faults.LEARNING_RATE, stated[0], fit.batching, words)


def accused(evidence: Evidence, accusations: list[Accusation]) -> Steps:
    """The first wrong step, theirs beside ours, and the cause if only one reproduces the rows."""
    # Of several forms of one fault, prefer that which runs at the learner's own α.
    accusation = max(accusations, key=lambda one: one.rate.is_theirs)
    rows = evidence.sound_rows
    comparison = RuleCheck(evidence, rows, TEXTBOOK, accusation.batching)
    expected, misses = comparison.misses(accusation.rate.product)
    is_wrong = ~(misses <= 2)
    update = int(is_wrong.any(axis=1).argmax())
    step = int(rows.steps[update + 1])

    details = [f"Step {step:,} is the first that differs:"]
    differences = []
    wrong_parameters = ""
    for place, (parameter, name) in enumerate(evidence.names.items()):
        if is_wrong[update, place]:
            wrong_parameters += parameter
            before, after = rows.lines[update : update + 2, place].tolist()
            yours, ours = apart(after, before + expected[update, place])
            differences.append(f"{name} {how_it_moved(after - before, expected[update, place])}")
            details.append(f"  {name}: yours {yours}, expected {ours}; {differences[-1]}")

    names = {one.fault.name for one in accusations if one.fault}
    found: tuple[str, ...] = ()
    words = f"at step {step:,}, {' and '.join(differences)}"
    if accusation.fault and len(names) == 1:
        words = accusation.fault.cause.format(**evidence.names, **accusation.words)
        found = (accusation.fault.name,)
        if "also" in accusation.words:
            words += ". It also goes uphill"
            found += (accusation.words["also"],)
    count = 2 * len(rows.steps)
    explained = count if found else 2 * (update + 1)
    finding = Finding(WRONG, f"{words}.", found, tuple(details), step, explained, count)
    return Steps(finding, None, accusation.rate, accusation.batching, wrong_parameters)


def how_it_moved(theirs: float, ours: float) -> str:
    if theirs == 0:
        return "did not move"
    if ours == 0:
        return "moved when it should have stayed"
    ratio = theirs / ours
    if ratio < 0:
        return "moved the wrong way"
    for fraction, words in _FRACTIONS.items():
        if abs(ratio / fraction - 1) < 1e-3:
            return f"moved {words} it should"
    if 0.9 < ratio < 1.1:
        return f"moved {brief(100 * abs(ratio - 1), 2)}% too {'far' if ratio > 1 else 'little'}"
    return f"moved {brief(ratio, 3)} times as far as it should"


def _undecided(evidence: Evidence) -> Steps:
    """Say what the rows do show, and set the first of them beside ours."""
    rows = evidence.sound_rows.first(FIRST_ROWS)
    comparison = RuleCheck(evidence, rows, TEXTBOOK)
    sound = [place for place in (0, 1) if is_proved(comparison.steady(place))]
    clue = _clue_in(evidence, rows, comparison.steady(), sound)

    goes_by_b = evidence.hold == "m" or sound == [1]
    first = RuleCheck(evidence, rows.first(2), TEXTBOOK).steady(1 if goes_by_b else 0)
    rates = list(usual_rates(evidence, known_alphas(evidence), evidence.data.count))
    if first.low > 0 and rates:  # the factor that comes nearest to its own first step
        rates.sort(key=lambda rate: abs(np.log(rate.product / first.rate)))
    elif first.low > 0:
        rates = [rate_of(evidence, first)]
    rate = rates[0] if rates else None
    details = _side_by_side(evidence, comparison, rate) if rate else ()
    finding = Finding(UNKNOWN, clue or _UNLIKE_ANYTHING, details=details, numbers=rows.lines.size)
    return Steps(finding, rate=rate, is_a_mystery=not clue)


def _clue_in(evidence: Evidence, rows: Rows, fit: Fit, sound: list[int]) -> str:
    """Empty if there is none. `sound` has the places of the parameters that move as they should."""
    if fit.is_whole and fit.digits < DIGITS_TO_PASS:
        return "its steps agree with gradient descent, but have too few digits to prove it."
    if (shape := linear_map(evidence, rows)) and not shape.is_lopsided:
        return f"its steps are those of batch descent, but {_what_else(evidence, shape)}."
    if len(sound) == 1 and not evidence.hold:
        names = list(evidence.names.values())
        right = names.pop(sound[0])
        return (
            f"{right} moves as it should, but {names[0]} does not. Unless a penalty or clipping "
            f"is meant, check {names[0]}'s gradient."
        )
    return ""


def _what_else(evidence: Evidence, shape: LinearMap) -> str:
    theirs = brief(shape.mean_x, 4)
    ours = brief(evidence.data.bowl.mean_x, 4)
    if theirs != ours and not evidence.is_confirmed:  # if it is, we have seen its points
        return f"on other points: their mean x would be {theirs}, and these have {ours}"
    words = "with a penalty, or with something extra in a sum or in the update"
    if (line := shape.resting_line) is None:
        return words
    best = evidence.data.equation(*evidence.data.bowl.minimum)
    return f"{words}: it heads for {evidence.data.equation(*line.tolist())}, and not {best}"


def _side_by_side(evidence: Evidence, comparison: RuleCheck, rate: Rate) -> tuple[str, ...]:
    rows = evidence.sound_rows
    ours = rows.lines[:-1][:3] + comparison.moves(rate.product)[:3]
    lines = [
        f"Its first steps, beside plain descent from the same lines at α = {brief(rate.alpha)}:"
    ]
    for update, expected in enumerate(ours):
        pairs = zip(evidence.names.values(), rows.lines[update + 1], expected, strict=True)
        cells = [f"{name} {brief(yours)} against {brief(right)}" for name, yours, right in pairs]
        lines.append(f"  step {rows.steps[update + 1]:,}: {', '.join(cells)}")
    return tuple(lines)
