"""Rows with no step numbers may skip ahead or begin again, and either looks like a slip."""

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..judging.replaying.paths import plain_paths
from ..judging.replaying.sightings import MOST_STEPS, Start
from .checked import Checked


def excusing_a_gap(checked: Checked) -> Checked:
    judgement = checked.judgement
    seen = checked.seen
    step = judgement.first_wrong_step
    recipe = judgement.reference
    has_a_cause = judgement.faults or judgement.cannot_rule_out
    if has_a_cause or not (step and seen and recipe and checked.version):
        return checked
    row = int(checked.numbering.steps(seen.lead).searchsorted(step))
    if seen.is_numbered or len(seen.parameters) < 2 or row < 2:
        return checked

    data = checked.version.data
    lines, slack = seen.lines
    if _begins_again(data, recipe, lines[row - 1], lines[row]):
        instead = "another run begins"
    elif _may_be_further_on(data, recipe, lines[row], slack[row]):
        instead = "it skipped some steps"
    else:
        return checked
    return checked.doubted(
        f"its rows follow gradient descent until step {step:,}. There, either a step is wrong or "
        f"{instead}; step numbers would tell."
    )


def _begins_again(data: Dataset, recipe: Recipe, before: Floats, line: Floats) -> bool:
    from_the_start = line - recipe.start
    m_share, b_share = from_the_start / data.bowl.gradient(*recipe.start)
    is_a_first_step = np.isclose(m_share, b_share, rtol=0.01, atol=0)  # at some α
    is_back_near_the_start = np.hypot(*from_the_start) < np.hypot(*(line - before))
    return bool(is_a_first_step or is_back_near_the_start)


def _may_be_further_on(data: Dataset, recipe: Recipe, line: Floats, slack: Floats) -> bool:
    if not Phase.opening(data, recipe).is_plain:
        return True  # we cannot look that far ahead
    paths = plain_paths(data, recipe)
    counts = paths.steps_to(recipe.start, tuple(line))[0]
    ours, _ = paths.lines(Start(recipe.start), np.append(counts, MOST_STEPS))
    allowed = 10 * slack.max() + 1e-4 * np.abs(line).max()
    return bool((np.abs(ours[0] - line) <= allowed).all(axis=1).any())
