"""A log that skips steps, or shows only costs or its last line, is checked by replaying it."""

from dataclasses import replace

import numpy as np

from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..judging.evidence import Units
from ..judging.finding import NOT_SHOWN, RIGHT, UNKNOWN, WRONG
from ..judging.replaying.matching import Replay, agreeing_rows
from ..judging.replaying.placing import left_over
from ..judging.replaying.screening import Hypothesis
from ..judging.replaying.search import Effort, ReplaySearch
from ..judging.replaying.sightings import Sightings
from ..judging.replaying.verdicts import first_difference, verdict_on
from ..judging.replaying.versions import Version
from ..judging.verdict import Judgement
from ..session.plan import Plan
from .checked import Checked

_ROWS_RIGHT_AT_FIRST = 4


def check_by_replay(
    data: Dataset, plan: Plan, readings: list[Sightings], effort: Effort
) -> Checked | None:
    """None if no program explains even its beginning."""
    search = ReplaySearch(data, plan, readings, effort)
    if outcome := search.explanation():
        match = outcome.match
        checked = _checked(verdict_on(outcome, data), match, data)
        doubt = left_over(match.evidence, match.trial.seen, match.trial.numbering)
        if checked.judgement.verdict == RIGHT and doubt:
            return checked.doubted(f"the steps are right, but {doubt}")
        return checked
    if search.unproved and search.unproved.is_complete:
        return _unproved(search.unproved, data)
    long = [seen for seen in readings if len(seen.lead.counts) > _ROWS_RIGHT_AT_FIRST][:2]
    beginnings = {seen.first_rows(_ROWS_RIGHT_AT_FIRST): seen for seen in long}
    if beginnings and (
        at_first := ReplaySearch(data, plan, list(beginnings), Effort(150)).common_right_program()
    ):
        return _right_at_first(at_first, beginnings[at_first.trial.seen], data)
    return None


def _checked(judgement: Judgement, match: Replay, data: Dataset) -> Checked:
    trial = match.trial
    version = Version(data) if trial.version.fault else trial.version
    return Checked(
        judgement,
        trial.seen,
        version,
        trial.numbering,
        first_step=trial.first_step,
        every=trial.program.method.every,
        printed_in=trial.printed_in,
    )


def _unknown(message: str, match: Replay, data: Dataset) -> Checked:
    trial = match.trial
    steps = (match.ending.step - trial.first_step) * trial.program.method.every
    reference = trial.program.recipe.but(start=trial.start.line, steps=steps)
    return _checked(Judgement(UNKNOWN, message, reference=reference), match, data)


def _unproved(match: Replay, data: Dataset) -> Checked | None:
    if match.shows_a_digit:
        words = "its numbers agree with gradient descent, but have too few digits to prove it."
        return _unknown(words, match, data)
    lead = match.trial.seen.lead
    if match.trial.seen.parameters:
        return None  # the clues will say if its line is the best one
    if len(lead.values) < 3 or match.doubt > 2 or not np.isfinite(lead.values).all():
        return None  # so little agrees that almost any program would fit
    words = (
        "it reaches the lowest cost, but shows none of the steps on the way, and many faults get "
        "there too."
    )
    return _unknown(words, match, data)


def _right_at_first(match: Replay, seen: Sightings, data: Dataset) -> Checked | None:
    """An α that changes would part from our path too. But no smaller α makes the cost rise."""
    trial = match.trial._replace(seen=seen)
    difference = first_difference(trial, match.cost_name, match.evidence.names)
    if difference is None:
        return None
    step = difference.step
    words = f"it follows gradient descent at first, and parts from it by step {step:,}"
    checked = _unknown(f"{words}, as it would if its α changed.", match, data)._replace(seen=seen)
    last = int(trial.numbering.steps(seen.lead)[-1]) - trial.first_step
    reference = checked.judgement.reference
    assert reference
    judgement = replace(checked.judgement, reference=reference.but(steps=last * checked.every))
    if _climbs(trial):
        judgement = replace(
            judgement,
            verdict=WRONG,
            message=f"{words}, where it goes uphill.",
            parts={"steps": WRONG, "cost": NOT_SHOWN, "answer": NOT_SHOWN},
            first_wrong_step=step,
            wrong_parameters=difference.parameters,
        )
    return checked._replace(judgement=judgement).with_details(*difference.details)


def _climbs(trial: Hypothesis) -> bool:
    """Whether the first line that differs fits the points clearly worse than the one before it."""
    m = trial.seen.slopes
    b = trial.seen.intercepts
    data = trial.version.data
    phase = Phase.opening(data, trial.program.recipe)
    if not (m and b and phase.is_plain) or phase.is_unstable or trial.printed_in != Units():
        return False
    row = int(agreeing_rows(trial, trial.seen.leeway).argmin())
    if row < _ROWS_RIGHT_AT_FIRST:
        return False
    both = slice(row - 1, row + 1)
    before, after = np.sqrt(data.bowl.excess(m.values[both], b.values[both]))
    rounding = m.slack[row] * np.sqrt(data.bowl.mean_square_x) + b.slack[row]
    return bool(after > 1.1 * before + 10 * rounding + 1e-4 * data.spread_y)
