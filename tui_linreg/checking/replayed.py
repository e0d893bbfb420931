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
from ..judging.verdict import Judgement
from ..session.plan import Plan
from .checked import Checked

_ROWS_RIGHT_AT_FIRST = 4
_MOST_DOUBT = 4  # with more guesses than that, something fits any log


def check_by_replay(
    data: Dataset, plan: Plan, readings: list[Sightings], effort: Effort
) -> Checked | None:
    """None if no program explains even its beginning."""
    search = ReplaySearch(data, plan, readings, effort)
    if explanation := search.explanation():
        replay = explanation.replay
        checked = _checked(verdict_on(explanation, data), replay, data)
        doubt = left_over(replay.evidence, replay.hypothesis.seen, replay.hypothesis.numbering)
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
        return _right_at_first(at_first, beginnings[at_first.hypothesis.seen], data)
    return None


def _checked(judgement: Judgement, replay: Replay, data: Dataset) -> Checked:
    hypothesis = replay.hypothesis
    return Checked(
        judgement,
        hypothesis.seen,
        hypothesis.version.mended(data),
        hypothesis.numbering,
        first_step=hypothesis.first_step,
        every=hypothesis.program.method.every,
        printed_in=hypothesis.printed_in,
    )


def _unknown(message: str, replay: Replay, data: Dataset) -> Checked:
    hypothesis = replay.hypothesis
    steps = (replay.ending.step - hypothesis.first_step) * hypothesis.program.method.every
    reference = hypothesis.program.recipe.but(start=hypothesis.start.line, steps=steps)
    return _checked(Judgement(UNKNOWN, message, reference=reference), replay, data)


def _unproved(replay: Replay, data: Dataset) -> Checked | None:
    if replay.shows_a_digit and replay.doubt <= _MOST_DOUBT:
        words = (
            "gradient descent could print its numbers, but they have too few digits to prove it."
        )
        return _unknown(words, replay, data)
    lead = replay.hypothesis.seen.lead
    if replay.hypothesis.seen.parameters:
        return None  # the clues will say if its line is the best one
    if len(lead.values) < 3 or replay.doubt > 2 or not np.isfinite(lead.values).all():
        return None  # so little agrees that almost any program would fit
    words = (
        "it reaches the lowest cost, but shows none of the steps on the way, and many faults get "
        "there too."
    )
    return _unknown(words, replay, data)


def _right_at_first(replay: Replay, seen: Sightings, data: Dataset) -> Checked | None:
    """An α that changes would part from our path too. But no smaller α makes the cost rise."""
    hypothesis = replay.hypothesis._replace(seen=seen)
    difference = first_difference(hypothesis, replay.cost_name, replay.evidence.names)
    if difference is None:
        return None
    step = difference.step
    words = f"it follows gradient descent at first, and parts from it by step {step:,}"
    checked = _unknown(f"{words}. Its α may change, or it may slip.", replay, data)
    checked = checked._replace(seen=seen)
    last = int(hypothesis.numbering.steps(seen.lead)[-1]) - hypothesis.first_step
    reference = checked.judgement.reference
    assert reference
    judgement = replace(checked.judgement, reference=reference.but(steps=last * checked.every))
    if _climbs(hypothesis):
        judgement = replace(
            judgement,
            verdict=WRONG,
            message=f"{words}, where it goes uphill.",
            parts={"steps": WRONG, "cost": NOT_SHOWN, "answer": NOT_SHOWN},
            first_wrong_step=step,
            wrong_parameters=difference.parameters,
        )
    return checked._replace(judgement=judgement).with_details(*difference.details)


def _climbs(hypothesis: Hypothesis) -> bool:
    """Whether the first line that differs fits the points clearly worse than the one before it."""
    m = hypothesis.seen.slopes
    b = hypothesis.seen.intercepts
    data = hypothesis.version.data
    phase = Phase.opening(data, hypothesis.program.recipe)
    if not (m and b and phase.is_plain) or phase.is_unstable or hypothesis.printed_in != Units():
        return False
    row = int(agreeing_rows(hypothesis, hypothesis.seen.leeway).argmin())
    if row < _ROWS_RIGHT_AT_FIRST:
        return False
    both = slice(row - 1, row + 1)
    before, after = np.sqrt(data.bowl.excess(m.values[both], b.values[both]))
    rounding = m.slack[row] * np.sqrt(data.bowl.mean_square_x) + b.slack[row]
    return bool(after > 1.1 * before + 10 * rounding + 1e-4 * data.spread_y)
