"""From the program that explains a log to the judge's verdict, with the log's own numbers in it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.batches import Batches
from ...engine.dataset import Dataset, Indices
from ...engine.phase import Phase
from ...engine.recipe import COSTS, Recipe
from ...formatting import apart
from ..costs import nearest_cost
from ..evidence import FLOAT64, Batching, Evidence, Rows, Units
from ..finding import RIGHT, UNKNOWN, WRONG, Finding
from ..fitting import Fit
from ..judge import judge
from ..progress import has_blown_up
from ..rates import Rate
from ..rules import Fault
from ..steps import Steps, at_another_rate, how_it_moved
from ..verdict import Judgement
from .matching import Replay, agreeing_rows
from .paths import walk_in_our_engine
from .programs import Method, RateGuess, families_of
from .screening import Hypothesis, agrees, in_units
from .search import Explanation
from .sightings import ROUGH_FLOAT64

_MOST_UPDATES_UNROLLED = 100_000


class Difference(NamedTuple):
    step: int
    details: tuple[str, ...]
    parameters: str = ""


def verdict_on(explanation: Explanation, data: Dataset) -> Judgement:
    """`data` is the points as they should have been, before any scaling."""
    replay = explanation.replay
    hypothesis = replay.hypothesis
    is_stated = hypothesis.program.guess.rate.is_theirs or "lr" not in replay.evidence.plan.given
    if _faults_of(replay) or not is_stated:
        return _faulty(explanation, data)

    alike = list(dict.fromkeys(name for rival in explanation.rivals for name in _names(rival)))
    if doubt := _doubt_from_rivals(explanation):
        steps = Steps(Finding(UNKNOWN, doubt), rate=hypothesis.program.guess.rate)
        return replace(judge(replay.evidence, steps), cannot_rule_out=alike)
    evidence, batching = _with_its_batches(replay)
    count = _lines_shown(replay)
    steps = Steps(
        Finding(RIGHT, explained=count, numbers=count),
        _fit(replay),
        hypothesis.program.guess.rate,
        batching,
        alike=alike,
    )
    return replace(judge(evidence, steps), reference=_recipe(hypothesis, replay))


def first_difference(
    hypothesis: Hypothesis, cost_name: str, names: dict[str, str]
) -> Difference | None:
    """Between the log and the hypothesis."""
    seen = hypothesis.seen
    steps = hypothesis.numbering.steps(seen.lead)
    lines, errors = hypothesis.lines(steps, seen.leeway)
    if not seen.parameters:
        return _first_different_cost(hypothesis, cost_name, steps, lines)
    is_right = agreeing_rows(hypothesis, seen.leeway)
    if is_right.all():
        return None
    row = int(is_right.argmin())
    step = int(steps[row])
    lines, errors = in_units(hypothesis.printed_in, lines, errors)
    before, _ = in_units(
        hypothesis.printed_in, *hypothesis.lines(np.array([max(step - 1, 0)]), FLOAT64)
    )
    follows_a_known_line = step == 1 or (row > 0 and steps[row - 1] == step - 1)

    first = "the first" if follows_a_known_line else "the first shown"
    details = [f"Step {step:,} is {first} that differs:"]
    parameters = ""
    for place, series in seen.parameters.items():
        if agrees(series, lines, errors, place)[row]:
            continue
        parameter = "mb"[place]
        parameters += parameter
        name = names[parameter]
        yours, ours = apart(series.values[row], lines[row, place])
        details.append(f"  {name}: yours {yours}, expected {ours}")
        their_move = series.values[row] - before[0, place]
        is_plain_to_see = abs(their_move) > 20 * series.slack[row] and np.isfinite(their_move)
        if follows_a_known_line and is_plain_to_see:
            our_move = lines[row, place] - before[0, place]
            details[-1] += f"; {name} {how_it_moved(their_move, our_move)}"
    return Difference(step, tuple(details), parameters)


def _first_different_cost(
    hypothesis: Hypothesis, cost_name: str, steps: Indices, lines: Floats
) -> Difference | None:
    costs = hypothesis.seen.lead
    expected = nearest_cost(hypothesis.version.data, lines, costs.values[0], cost_name)
    is_right = np.abs(costs.values - expected) <= costs.slack + 1e-5 * np.abs(expected)
    if is_right.all():
        return None
    row = int(is_right.argmin())
    yours, ours = apart(costs.values[row], expected[row])
    heading = f"Step {steps[row]:,} is the first that differs:"
    return Difference(int(steps[row]), (heading, f"  the cost: yours {yours}, expected {ours}"))


def _doubt_from_rivals(explanation: Explanation) -> str:
    """A fault that looks the same as the textbook's steps is only noted, unless it fits better."""
    replay, rivals = explanation
    hypothesis = replay.hypothesis
    names = " or ".join(dict.fromkeys(name for rival in rivals for name in _names(rival)))
    if not rivals:
        return ""
    if hypothesis.program.method.doubt or hypothesis.printed_in != Units():
        unusual = hypothesis.program.method.rule.words or f"descent with {hypothesis.version.words}"
        return f"it fits {unusual}, but a fault ({names}) fits as well."
    if has_blown_up(replay.evidence) and replay.proof_by_row < 10:
        return f"it blows up as right code would at this α, but also as a fault would ({names})."
    is_outdone = not replay.is_exact and any(rival.is_exact for rival in rivals)
    if is_outdone and agreeing_rows(hypothesis, ROUGH_FLOAT64).mean() < 0.8:
        return f"it fits right code only in 32-bit floats, and a fault ({names}) exactly."
    return ""


def _faulty(explanation: Explanation, data: Dataset) -> Judgement:
    replay = explanation.replay
    hypothesis = replay.hypothesis
    evidence = replay.evidence
    rate = hypothesis.program.guess.rate
    causes = [fault.cause.format(**evidence.names) for fault in _faults_of(replay)]
    names = _names(replay)
    if not rate.is_theirs and (slip := at_another_rate(evidence, _fit(replay), _as_given(replay))):
        assert slip.fault
        rate = slip.rate
        causes.append(slip.fault.cause.format(**evidence.names, **slip.words))
        names.append(slip.fault.name)
    ending = replay.ending
    if ending.is_miscounted:
        causes.append(f"it made {ending.step:,} steps, and not {ending.wanted:,}")
        names.append("step-count")

    right = _as_it_should_be(hypothesis, data, rate)
    difference = first_difference(right, replay.cost_name, evidence.names)
    step, details, parameters = difference or (None, (), "")
    words = ". Also, ".join(causes)
    others = [_names(rival) or ["learning-rate"] for rival in explanation.rivals]
    suspects = list(dict.fromkeys(name for one in [names, *others] for name in one))
    if any(_names(rival) != _names(replay) for rival in explanation.rivals):
        words = f"it is not the right run, and any of these would print it: {', '.join(suspects)}"
        names = []
    count = _lines_shown(replay)
    finding = Finding(WRONG, f"{words}.", tuple(names), details, step, count, count)
    steps = Steps(finding, None, rate, wrong_parameters=parameters)
    judgement = judge(evidence, steps)
    reference = _recipe(right, replay)
    return replace(judgement, reference=reference, cannot_rule_out=[] if names else suspects)


def _as_it_should_be(hypothesis: Hypothesis, data: Dataset, rate: Rate) -> Hypothesis:
    version = hypothesis.version.mended(data)
    method = hypothesis.program.method
    if method.faults:
        method = Method()
    guess = RateGuess(rate._replace(points=version.data.count, is_theirs=True))
    (family,) = families_of(version, (method,), (guess,))
    return hypothesis._replace(
        version=version, program=family.programs[0], paths=family.paths.only(0)
    )


def _faults_of(replay: Replay) -> list[Fault]:
    hypothesis = replay.hypothesis
    in_the_points = [hypothesis.version.fault] if hypothesis.version.fault else []
    return [*in_the_points, *hypothesis.program.method.faults]


def _names(replay: Replay) -> list[str]:
    return [fault.name for fault in _faults_of(replay) if fault.name]


def _fit(replay: Replay) -> Fit:
    program = replay.hypothesis.program
    updates = replay.evidence.rows.updates
    product = program.product
    return Fit(program.method.rule, None, product, product, updates, updates, replay.proof)


def _as_given(replay: Replay) -> Rate:
    """Its rate, as an α for the gradient that the options name."""
    rate = replay.hypothesis.program.guess.rate
    cost = replay.evidence.plan.given.get("cost", "mse")
    return rate._replace(alpha=rate.product / COSTS[cost].weight(rate.points), cost=cost)


def _lines_shown(replay: Replay) -> int:
    seen = replay.hypothesis.seen
    if seen.is_one_row and seen.answers:
        return 0  # they are counted as its answer
    return sum(len(series.values) for series in seen.parameters.values())


def _recipe(hypothesis: Hypothesis, replay: Replay) -> Recipe:
    program = hypothesis.program
    ending = replay.ending
    last = ending.wanted if ending.is_miscounted and ending.wanted else ending.step
    updates = max(0, last - hypothesis.first_step) * program.method.every
    recipe = program.recipe
    return recipe.but(start=hypothesis.start.line, steps=recipe.steps or updates)


def batching_of(batches: Batches, updates: int) -> Batching:
    data = batches.data
    points = batches.points(0, updates)
    edges = np.append(np.arange(0, data.count, batches.size), data.count)
    sizes = np.resize(np.diff(edges), updates)
    words = "a step for each point" if batches.size == 1 else f"batches of {batches.size}"
    return Batching.of(words, data.x[points], data.y[points], sizes, batches.per_epoch)


def _with_its_batches(replay: Replay) -> tuple[Evidence, Batching | None]:
    """A cost that is run up over an epoch can be judged only from the line before each batch."""
    hypothesis = replay.hypothesis
    evidence = replay.evidence
    recipe = _recipe(hypothesis, replay)
    batches = Phase.opening(evidence.data, recipe).batches
    every = hypothesis.program.method.every
    updates = (replay.ending.step - hypothesis.first_step) * every
    if replay.explains_the_rest or batches is None or hypothesis.start.is_first_row:
        return evidence, None
    if updates * batches.size > 10 * _MOST_UPDATES_UNROLLED or updates > _MOST_UPDATES_UNROLLED:
        return evidence, None

    lines = walk_in_our_engine(evidence.data, recipe, 1, hypothesis.start.line, updates)
    batching = batching_of(batches, updates)
    costs = [one._replace(rows=evidence.rows.steps[one.rows] * every) for one in evidence.costs]
    rows = Rows.of_every_step(lines, evidence.rows.slack.max(axis=0))
    return replace(evidence, rows=rows, costs=tuple(costs)), batching
