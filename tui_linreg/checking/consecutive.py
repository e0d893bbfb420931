"""A log of every step is checked row by row, which needs neither its start nor its α."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.batches import Batches
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import COSTS, Recipe
from ..judging.costs import best_match
from ..judging.evidence import Batching, Evidence, Rows
from ..judging.finding import RIGHT, UNKNOWN, WRONG, Finding
from ..judging.judge import is_reproducible, judge
from ..judging.replaying.placing import left_over, with_the_rest
from ..judging.replaying.search import Effort
from ..judging.replaying.sightings import Numbering, Sightings, Start, given_start
from ..judging.replaying.verdicts import batching_of
from ..judging.replaying.versions import Version, right_versions
from ..judging.rules import TEXTBOOK
from ..judging.steps import Steps, judge_steps
from ..session.plan import Plan
from .checked import Checked

_ROWS_GLANCED_AT = 5
_EFFORT_OF_JUDGING = 15
_EFFORT_OF_GIVING_UP = 60
_SHARP = 3000  # times its rounding, which some move of each parameter must be
_SHARP_ENOUGH_IF_PLAIN = 100  # for the textbook's steps, beside a cost that confirms them
_WIDEST_RANGE_OF_RATES = 0.01
_MOST_STEPS_BY_HAND = 5
_SLIP_BY_HAND = 3e-5  # of each number
_NEARLY_STEADY = 0.02
_MOST_POINTS_IN_BATCHES = 2_000_000


class Candidate(NamedTuple):
    seen: Sightings
    version: Version


class RowByRow(NamedTuple):
    checked: Checked
    is_final: bool  # false if a replay might say more, or say it more surely


class JudgedRows(NamedTuple):
    candidate: Candidate
    numbering: Numbering
    evidence: Evidence
    steps: Steps


def check_row_by_row(
    data: Dataset, plan: Plan, readings: list[Sightings], effort: Effort
) -> RowByRow | None:
    """None if no reading has a line for every step."""
    undecided = []
    for candidate in _candidates(data, plan, readings):
        for numbering, rows in _alignments(candidate.seen, plan):
            if not effort.spend(_EFFORT_OF_JUDGING):
                break
            evidence = _evidence(candidate, plan, numbering, rows)
            judged = JudgedRows(candidate, numbering, evidence, judge_steps(evidence))
            if judged.steps.finding.outcome != UNKNOWN and _is_convincing(judged):
                return _decided(judged)
            effort.spend(_EFFORT_OF_GIVING_UP)
            if evidence.is_confirmed or not candidate.version.units or "standardize" in plan.given:
                undecided.append(judged)
    if not undecided:
        return None
    judged = max(undecided, key=_how_telling)
    if by_hand := _faulty_if_worked_by_hand(judged):
        return _decided(by_hand)
    if judged.steps.finding.outcome != UNKNOWN:
        words = "it has too few digits to show what kind of steps these are."
        judged = judged._replace(steps=Steps(Finding(UNKNOWN, words), rate=judged.steps.rate))
    return RowByRow(_checked(judged), is_final=False)


def _faulty_if_worked_by_hand(judged: JudgedRows) -> JudgedRows | None:
    """Rounding along the way spoils the last digit or two, but a fault at the given α is larger."""
    rows = judged.evidence.rows
    if "lr" not in judged.evidence.plan.given or rows.updates > _MOST_STEPS_BY_HAND:
        return None
    rough = rows._replace(slack=rows.slack + _SLIP_BY_HAND * np.abs(rows.lines))
    evidence = replace(judged.evidence, rows=rough)
    steps = judge_steps(evidence)
    judged = judged._replace(evidence=evidence, steps=steps)
    is_named = steps.finding.faults not in ((), ("learning-rate",))
    is_at_its_rate = steps.rate is not None and steps.rate.is_theirs
    return judged if is_named and is_at_its_rate and _is_convincing(judged) else None


def _is_convincing(judged: JudgedRows) -> bool:
    """With α, β, the start and the scaling all free, almost any smooth curve fits a few digits."""
    evidence = judged.evidence
    fit = judged.steps.fit
    is_usual = judged.candidate.version.is_usual
    if fit is None:
        return (is_usual or evidence.is_confirmed) and _shows_enough_to_accuse(evidence)

    if fit.batching and fit.updates < 3:
        return False  # a single point with x = 1 pulls m and b alike, as several faults do
    if fit.rates is not None and not _plainly_decays(fit.rates):
        return False
    is_plain = fit.rule is TEXTBOOK and fit.rates is None
    if is_plain and is_usual and judged.steps.rate and judged.steps.rate.is_theirs:
        return True
    if fit.high - fit.low > _WIDEST_RANGE_OF_RATES * fit.high:
        return False
    needed = _SHARP_ENOUGH_IF_PLAIN if is_plain and evidence.is_confirmed else _SHARP
    return bool((_sharpness(evidence.sound_rows) >= needed).all())


def _shows_enough_to_accuse(evidence: Evidence) -> bool:
    rows = evidence.sound_rows
    if not rows.moves.any() and any(np.ptp(costs.values) for costs in evidence.costs):
        return False  # its cost changes, so its line moves by less than it prints
    sharpness = _sharpness(rows)
    if len(sharpness) < 2 and not (evidence.is_confirmed or rows.slack[-1].max() < 1e-7):
        return False  # a parameter that seems to stand still may only be slow
    return bool((sharpness >= _SHARP).all())


def _sharpness(rows: Rows) -> Floats:
    """For each parameter that moves at all, its clearest move as a multiple of the rounding."""
    rounding = rows.slack[1:] + rows.slack[:-1] + np.finfo(float).tiny
    clearest = (np.abs(rows.moves) / rounding).max(axis=0)
    return np.asarray(clearest[clearest > 0])


def _plainly_decays(rates: Floats) -> bool:
    """A rate that may change at will also covers up a small error, or a line that stops dead."""
    measured = rates[rates > 0]
    return len(measured) >= 3 and bool(measured[-1] < 0.998 * measured[0])


def _how_telling(judged: JudgedRows) -> tuple[bool, bool]:
    """A start that we only guessed may be what hides the shape of its steps."""
    steps = judged.steps
    says_something = steps.finding.outcome == UNKNOWN and not steps.is_a_mystery
    return judged.evidence.is_confirmed, says_something


def _checked(judged: JudgedRows) -> Checked:
    steps = judged.steps
    return Checked(
        judge(judged.evidence, steps),
        judged.candidate.seen,
        judged.candidate.version,
        judged.numbering,
        can_be_rerun=steps.fit is None or is_reproducible(steps),
        first_step=int(judged.evidence.rows.steps[0]),
    )


def _decided(judged: JudgedRows) -> RowByRow:
    checked = _checked(judged)
    judgement = checked.judgement
    if judgement.faults == ["learning-rate"]:
        # Rows that are really several steps apart can look like single steps at a larger α.
        words = judgement.message.replace("but it ran with", "but it seems to run with")
        return RowByRow(checked.doubted(words), is_final=False)
    doubt = left_over(judged.evidence, judged.candidate.seen, judged.numbering)
    doubt = doubt or _unlike_the_options(judged)
    if judgement.verdict == RIGHT and doubt:
        return RowByRow(checked.doubted(f"the steps are right, but {doubt}"), is_final=False)
    if judgement.verdict == RIGHT:
        return RowByRow(checked, is_final=checked.can_be_rerun)
    # Its answer may be from a later step than its last row, which only a replay can show.
    is_about_its_end = judgement.parts["answer"] == WRONG or "step-count" in judgement.faults
    # A run on scaled x that prints its line in the data's units has two rates, in effect.
    has_a_sure_cause = judgement.faults not in ([], ["one-factor"])
    return RowByRow(checked, is_final=has_a_sure_cause and not is_about_its_end)


def _unlike_the_options(judged: JudgedRows) -> str:
    """Rows allow any batches and any decay of α. Only a replay shows a schedule to be ours."""
    given = judged.evidence.plan.given
    fit = judged.steps.fit
    count = judged.evidence.data.count
    uses_all_points = fit and not (fit.batching or fit.rule.needs_all_points)
    if uses_all_points and (given.get("batch_size") or count) < count:
        return f"each uses all the points, and not a batch of {given['batch_size']:,}."
    if "schedule" in given and given["schedule"].decays:
        return "its α does not follow the given schedule."
    return ""


def _candidates(data: Dataset, plan: Plan, readings: list[Sightings]) -> list[Candidate]:
    """The judge is slow to give up, so a glance picks the few that are worth its while."""
    every_step = [seen for seen in readings if _shows_every_step(seen)]
    if not every_step:
        return []
    unscaled = next(right_versions(data, plan))
    promising = []
    for version in right_versions(data, plan):
        for seen in every_step:
            unsteadiness = _unsteadiness(seen, version.data)
            if unsteadiness < _NEARLY_STEADY:
                promising.append((unsteadiness, Candidate(seen, version)))
        if any(unsteadiness < 1e-6 for unsteadiness, _ in promising):
            break
    # Of those that are all but perfect, keep the order, which has the likeliest first.
    promising.sort(key=lambda pair: max(pair[0], 1e-6))
    candidates = [candidate for _, candidate in promising[:2]]
    candidates += [Candidate(seen, unscaled) for seen in every_step[:2]]
    return list(dict.fromkeys(candidates))


def _shows_every_step(seen: Sightings) -> bool:
    if not (seen.slopes and seen.intercepts) or seen.is_one_row:
        return False
    return bool((np.diff(seen.slopes.counts) == 1).all())


def _unsteadiness(seen: Sightings, data: Dataset) -> float:
    """Near zero if the cost is that of its line on these points, or a move follows its gradient."""
    lines = seen.lines[0][:_ROWS_GLANCED_AT]
    gradients = np.column_stack(data.bowl.gradient(*lines[:-1].T))
    ratios = np.diff(lines, axis=0) / gradients
    spreads = [_spread(ratios.ravel())]
    if len(ratios) > 2:
        spreads += [_NEARLY_STEADY / 100 + _spread(column) for column in ratios.T]
    mse = data.bowl.cost(*lines.T)
    for costs in seen.costs:
        values = costs.values[: len(mse)]
        for theirs, ours in ((values, mse), (values[1:], mse[:-1])):
            for cost in COSTS.values() if len(theirs) == len(ours) else ():
                spreads.append(np.abs(theirs / ours / cost.weight(data.count) - 1).max())
    return float(np.nanmin([*spreads, np.inf]))


def _spread(values: Floats) -> float:
    return float(np.ptp(values) / np.abs(values).max())


def _alignments(seen: Sightings, plan: Plan) -> Iterator[tuple[Numbering, Rows]]:
    """Its first row is the start, or follows a start that we can guess, or follows some other."""
    lines, slack = seen.lines
    count = int(seen.lead.counts[0])
    starts = [Start((0.0, 0.0)), *seen.starts][-2:]
    if "start" in plan.given:
        starts = [given_start(plan.given["start"])]

    def from_step(step: int) -> tuple[Numbering, Rows]:
        return Numbering(step - count), Rows(np.arange(len(lines)) + step, lines, slack)

    if count > 1:
        yield from_step(count)
        return
    for start in starts:
        if (np.abs(lines[0] - start.line) <= np.minimum(slack[0], 1e-3) + start.slack).all():
            exact = np.vstack([np.minimum(slack[0], start.slack), slack[1:]])
            yield Numbering(-count), Rows.of_every_step(np.vstack([start.line, lines[1:]]), exact)
            return
    for start in starts[::-1]:
        with_start = np.vstack([start.line, lines])
        yield Numbering(1 - count), Rows.of_every_step(with_start, np.vstack([start.slack, slack]))
    if count == 0 or "start" in plan.given:
        yield from_step(0)
    if "start" not in plan.given:
        yield from_step(1)


def _evidence(candidate: Candidate, plan: Plan, numbering: Numbering, rows: Rows) -> Evidence:
    seen, version = candidate
    # A first row that is no start of ours may have come before its update, or after it.
    knows_its_start = numbering.steps(seen.lead)[0] > rows.steps[0] or not rows.slack[0].any()
    given = dict(plan.given)
    made = int(rows.steps[-1])
    wanted = given.get("steps", made)
    if made <= wanted + (0 if knows_its_start else 1):
        given.pop("steps", None)  # a printout that stops early proves nothing of the run
    evidence = Evidence(
        version.data,
        rows,
        Plan(given),
        seen.precision,
        given.get("hold"),
        _batchings(version.data, plan, rows),
        constants=seen.alphas,
        is_whole=made >= wanted - 1 or bool(seen.answers),
        units=version.units,
    )
    evidence = with_the_rest(evidence, seen, numbering, bool(knows_its_start))
    return replace(evidence, is_confirmed=_has_its_own_cost(evidence))


def _has_its_own_cost(evidence: Evidence) -> bool:
    """A cost that is right for its line shows that these are its m, its b and its points."""
    for costs in evidence.costs:
        has_digits = (costs.slack < 1e-4 * np.abs(costs.values)).any()
        match = best_match(evidence, costs)
        if has_digits and match.is_right and match.holds_for == len(costs.rows):
            return True
    return False


def _batchings(data: Dataset, plan: Plan, rows: Rows) -> tuple[Batching, ...]:
    """In the file's order, or shuffled as our own runs are. Other shuffles cannot be known."""
    size = plan.given.get("batch_size", 1)
    if size >= data.count or rows.steps[0] > 0 or rows.updates * size > _MOST_POINTS_IN_BATCHES:
        return ()
    recipes = [Recipe(batch_size=size, shuffle=False)]
    if "batch_size" in plan.given and plan.given.get("shuffle", True):
        recipes.append(Recipe(batch_size=size, seed=plan.given.get("seed", 0)))
    all_batches: list[Batches | None] = [Phase.opening(data, one).batches for one in recipes]
    return tuple(batching_of(batches, rows.updates) for batches in all_batches if batches)
