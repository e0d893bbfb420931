"""What would help a run. Each remedy is tried before it is offered, and its result is promised."""

from math import ceil, inf, log10
from typing import NamedTuple

from ..engine.endings import Ending, Status
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..engine.schedules import Schedule
from ..engine.walk import Pair
from ..formatting import brief, counted
from ..progress import Work
from ..settings import MAX_STEPS
from .defaults import FORECAST_MARGIN, NEAR_ENOUGH, standardized
from .forecast import excess_after, forecast
from .rates import recommended_rate
from .trial import Outcome, Trial, affordable_steps

# How many times nearer to the lowest cost a run must end, if it still does not converge.
_WORTH_SAYING = 2
_GOOD_ENOUGH = 10  # to look no further


class Remedy(NamedTuple):
    """Which simple changes to make."""

    no_tolerance: bool = False
    other_schedule: bool = False
    standardize: bool = False
    recommended_rate: bool = False
    more_steps: bool = False


class Advice(NamedTuple):
    remedy: Remedy
    recipe: Recipe  # of the run that was tried, from the start
    outcome: Outcome

    @property
    def promise(self) -> str:
        """What that run does, such as "converges in 12 steps"."""
        outcome = self.outcome
        about = "" if outcome.is_measured else "about "
        if outcome.converges:
            return f"converges in {about}{counted(outcome.steps, 'step')}"
        symbol = self.recipe.cost_function.symbol
        return f"ends with {symbol} {about}{brief(outcome.excess, 3)} above its lowest"


def advise(phase: Phase, as_it_is: Outcome) -> Work[Advice | None]:
    """The simplest remedy that does the job, or else the one that does most. None if none helps."""
    opening = phase.afresh()
    # A run that went uphill sets no standard, so a remedy must also beat the starting line.
    to_beat = min(as_it_is.excess, opening.problem.bowl.excess(*opening.start))
    best = None
    tried = set()
    for remedy in _without_repeats(_remedies(opening, as_it_is), opening):
        changed = yield from _applied(remedy, opening)
        if changed.recipe in tried:
            continue
        tried.add(changed.recipe)
        outcome = yield from try_out(changed)
        if _does_the_job(changed, outcome, as_it_is):
            return Advice(remedy, changed.recipe, outcome)
        ran_its_course = outcome.ending in (Ending.LIMIT, Ending.COMPLETED)
        if ran_its_course and not as_it_is.converges and outcome.excess < to_beat / _WORTH_SAYING:
            best = Advice(remedy, changed.recipe, outcome)
            to_beat = outcome.excess
    return best


def try_out(phase: Phase) -> Work[Outcome]:
    """Run it from the start. Plain descent that would take too long is left to its formula."""
    if phase.is_plain:
        expected = plain_outcome(phase, phase.start)
        if expected.steps > affordable_steps(phase):
            # The formula knows nothing of rounding, so where that matters it promises nothing.
            is_doubtful = phase.rules.precision.loses_digits
            return expected._replace(ending=Ending.NONE) if is_doubtful else expected
    trial = yield from Trial.from_the_start(phase).run()
    return trial.outcome


def plain_outcome(phase: Phase, origin: Pair) -> Outcome:
    """How plain descent will end, by formula, if it goes on from `origin` at its first step."""
    recipe = phase.recipe
    expected = forecast(phase, origin)
    steps_left = max(0, recipe.length - phase.first)
    if recipe.steps is None and expected.steps <= FORECAST_MARGIN * steps_left:
        steps = int(expected.steps)
        ending = expected.ending
        excess = excess_after(steps, phase, origin)
    else:
        steps = steps_left
        excess = excess_after(steps, phase, origin)
        ending = Ending(int(phase.rules.ending_at_the_limit(excess)))
    return Outcome(ending, phase.first + steps, excess, is_measured=False)


def _remedies(phase: Phase, as_it_is: Outcome) -> list[Remedy]:
    """In the order to try them: the simplest, and the likeliest, first."""
    remedies = [
        Remedy(recommended_rate=True),
        Remedy(standardize=True),
        Remedy(standardize=True, recommended_rate=True),
        Remedy(more_steps=True),
        Remedy(other_schedule=True, recommended_rate=True),
        Remedy(other_schedule=True, standardize=True, recommended_rate=True),
        Remedy(recommended_rate=True, more_steps=True),
    ]
    if as_it_is.ending in (Ending.TOLERANCE, Ending.STALLED):
        untolerant = [remedy._replace(no_tolerance=True) for remedy in remedies]
        if phase.recipe.stop == "mse":
            return [Remedy(no_tolerance=True), *untolerant]
        # The other rules are fooled by a flat valley, and may do well in a round bowl.
        return [Remedy(no_tolerance=True), Remedy(standardize=True), *untolerant]
    if not phase.rules.method.can_hover:
        return remedies
    calming = [Remedy(other_schedule=True)]
    is_near = as_it_is.excess < NEAR_ENOUGH * phase.problem.unit_cost
    if is_near and phase.rules.method.is_noisy:  # only the jitter is left to cure
        calming.append(Remedy(other_schedule=True, recommended_rate=True))
    return [*calming, *remedies]


def _without_repeats(remedies: list[Remedy], phase: Phase) -> list[Remedy]:
    """Some come to the same thing for this run, and each would cost a sweep over α."""
    distinct = []
    for remedy in remedies:
        has_no_formula = not (phase.is_plain or remedy.other_schedule)
        if phase.recipe.standardize:
            remedy = remedy._replace(standardize=False)
        elif remedy.standardize and has_no_formula:  # standardizing finds its α too
            remedy = remedy._replace(recommended_rate=False)
        if remedy not in distinct:
            distinct.append(remedy)
    return distinct


def _applied(remedy: Remedy, phase: Phase) -> Work[Phase]:
    """The changes are made in this order because the right α depends on all the others."""
    if remedy.no_tolerance:
        phase = phase.afresh(tol=None)
    if remedy.other_schedule:  # a shrinking α calms jitter, but only slows a steady descent
        kind = "cosine" if phase.rules.method.can_hover else "constant"
        phase = phase.afresh(schedule=Schedule(kind))
    if not phase.is_plain:
        phase = _within_a_trial(phase)
    needs_a_rate = remedy.recommended_rate
    if remedy.standardize and not phase.recipe.standardize:
        recipe = yield from standardized(phase)
        phase = Phase.opening(phase.data, recipe)
        if not phase.is_plain:  # standardizing has already swept for its α
            needs_a_rate = False
    if needs_a_rate:
        rate = yield from recommended_rate(phase)
        phase = phase.afresh(lr=rate)
    if remedy.more_steps and phase.recipe.steps is None:
        phase = phase.afresh(max_iter=_longer_limit(phase))
    return phase


def _within_a_trial(phase: Phase) -> Phase:
    """No longer than a trial can run, as nothing is promised that was not tried."""
    length = min(phase.recipe.length, affordable_steps(phase))
    if phase.recipe.steps is None:
        return phase.afresh(max_iter=length)
    return phase.afresh(steps=length)


def _longer_limit(phase: Phase) -> int:
    limit = phase.recipe.max_iter
    if not phase.is_plain:
        return min(10 * limit, affordable_steps(phase))
    needed = forecast(phase).steps / FORECAST_MARGIN
    if needed == inf:
        return limit
    next_power_of_ten = int(10 ** ceil(log10(needed)))
    return max(limit, min(next_power_of_ten, MAX_STEPS))


def _does_the_job(phase: Phase, outcome: Outcome, as_it_is: Outcome) -> bool:
    if outcome.ending is Ending.MINIMUM:
        return True
    if outcome.ending is Ending.TOLERANCE:
        return outcome.excess < as_it_is.excess and as_it_is.ending is not Ending.TOLERANCE
    # Some runs cannot converge: getting near is all that can be asked of them.
    cannot_converge = phase.recipe.steps is not None or phase.rules.method.is_noisy
    has_failed = outcome.ending.status not in (Status.COMPLETED, Status.MAX_ITER)
    if has_failed or as_it_is.converges or not cannot_converge:
        return False
    is_near = outcome.excess < NEAR_ENOUGH * phase.problem.unit_cost
    return is_near and outcome.excess < as_it_is.excess / _GOOD_ENOUGH
