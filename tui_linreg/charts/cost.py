"""The cost by step."""

from math import ceil, floor

import numpy as np

from ..descent import Floats
from ..formatting import brief
from ..session.curves import Curve
from ..session.display import COST_SCALES
from ..session.session import Session
from .axis import LARGEST, round_up
from .scene import Chart, Ink, Layer, Markers, Path, Rule, Scale
from .series import all_series

_RESOLUTION = 1e-32  # of a typical cost: a float's precision, squared. Log scales stop there.
_MOST_CHANGES = 40


def cost_chart(session: Session, usual_scale: str = "above-minimum") -> list[Chart]:
    recipe, problem, at = session.recipe, session.phase.problem, session.current.at
    symbol, lowest = recipe.cost_function.symbol, problem.bowl.lowest_cost
    scale = session.display.cost_scale or usual_scale
    is_excess, is_log = scale == "above-minimum", scale != "linear"
    least = max(_RESOLUTION * problem.typical_cost, 1e-320)

    def height(values: Floats) -> Floats:
        values = np.nan_to_num(values, nan=LARGEST).clip(least if is_log else 0, LARGEST)
        return np.log10(values) if is_log else values

    def place(curve: Curve) -> tuple[Floats, Floats]:
        across = curve.epochs if session.by_epochs else curve.steps.astype(np.float64)
        return across, height(curve.excess if is_excess else curve.cost)

    layers: list[Layer] = []
    notes, framed, longest = [], [], 0.0
    levels = [] if session.hides_answer else [(lowest, f"lowest {brief(lowest)}", Ink.GOOD)]
    if recipe.tol is not None and recipe.stop == "mse":
        levels.append((recipe.tol, "tolerance", Ink.WARN))
    for level, text, ink in levels:
        if level >= lowest and (level - lowest * is_excess > 0 or not is_log):
            framed.append(height(np.array([level - lowest * is_excess])))
            layers.append(Rule(float(framed[-1][0]), ink, text))
        else:
            notes.append(("tolerance < lowest" if level < lowest else text, ink))
    for one in all_series(session):
        x, y = place(one.curve)
        layers.append(Path(x, y, one.ink, one.label, one.outcome, one.head, one.is_live))
        if one.is_live or not one.head:  # past runs may fall outside the axes
            framed.append(y)
            longest = max(longest, float(x[-1]))
    turns = np.array(
        [turn for turn in session.run.phase_starts[1:][-_MOST_CHANGES:] if turn <= session.step]
    )
    if len(turns) and not session.is_race:
        there = session.run.positions(turns)
        heights = height(there.excess if is_excess else there.cost)
        layers.insert(-1, Markers(turns.astype(np.float64), heights, "◆", Ink.OTHER))

    heights = np.concatenate(framed)
    name = f"{symbol} − lowest" if is_excess else symbol
    if is_log:
        high = ceil(heights.max())
        y_scale = Scale((min(floor(heights.min()), high - 2), high), name, is_log=True)
    else:
        top = round_up(max(float(heights.max()), 1e-300), (1, 2, 4, 5, 10)) if heights.any() else 1
        y_scale = Scale((0.0, top), name, is_anchored=True)
    if session.by_epochs:
        x_scale = Scale(
            (0.0, round_up(max(longest, 1), (1, 2, 4, 6, 10))), "epoch", is_anchored=True
        )
    else:
        longest = max(longest, *(run.last_step for run in session.runs))
        last = min(round_up(max(10, longest), (1, 2, 4, 6, 10)), max(recipe.length, longest, 1))
        x_scale = Scale((0.0, last), "step", is_whole=True, is_anchored=True)
    cost = f"{symbol} = {brief(at.cost, 7)}"
    headlines: tuple[str, ...] = () if session.is_race else (cost,)
    if is_excess and headlines:
        excess = brief(at.excess, 5)
        headlines = (f"{excess} above, at {cost}", f"{excess} above")
    title = f"Cost · {COST_SCALES[scale]}"
    return [Chart(title, x_scale, y_scale, layers, headlines, Ink.LINE, tuple(notes), glyph="●")]
