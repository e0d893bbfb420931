"""The cost by step."""

from dataclasses import replace
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..formatting import brief
from ..session.session import Session
from .axis import LARGEST, TINY, least_visible_cost, round_up
from .scene import Chart, Ink, Layer, Markers, Note, Path, ReferenceLine, Scale
from .series import Series, all_series

_MOST_CHANGE_MARKERS = 40
_FEWEST_DECADES = 2
_FEWEST_STEPS = 10
_TAIL_FROM = 0.25  # of the way through a run
_FLAT = 0.02  # of the curve's height; the eye cannot follow a smaller fall
_ROUND_LENGTHS = (1, 2, 4, 6, 10)
_ROUND_HEIGHTS = (1, 2, 4, 5, 10)


class _CostScale(NamedTuple):
    """How a cost becomes a height on the chart."""

    is_log: bool
    is_above_lowest: bool  # it plots the cost minus the lowest possible
    least_on_log: float

    def heights(self, costs: Floats, above_lowest: Floats) -> Floats:
        """Both are given, as subtracting the lowest here would lose the last digits."""
        values = above_lowest if self.is_above_lowest else costs
        least = self.least_on_log if self.is_log else 0
        values = np.nan_to_num(values, nan=LARGEST).clip(least, LARGEST)
        return np.log10(values) if self.is_log else values

    def height_of_level(self, cost: float, lowest: float) -> float | None:
        """None if the scale has no place for it, as a log scale has none for zero."""
        plotted = cost - lowest if self.is_above_lowest else cost
        if self.is_log and plotted <= 0:
            return None
        return float(self.heights(np.array([cost]), np.array([cost - lowest]))[0])


def cost_chart(session: Session, on_paper: bool = False) -> list[Chart]:
    """Where there is room, the plain cost comes with a closer look at its flat tail."""
    scale_name = session.cost_scale(on_paper)
    chart = _chart(session, scale_name)
    if session.display.cost_scale is None and scale_name == "linear":
        wants_closer_look = _is_mostly_flat(chart) if on_paper else session.display.pane == "cost"
        if wants_closer_look:
            chart = replace(chart, closer_look=_chart(session, "above-minimum"))
    return [chart]


def _is_mostly_flat(chart: Chart) -> bool:
    """Whether the run's curve is an L: nearly all of its fall is over soon after the start."""
    curve = chart.layers[-1]
    assert isinstance(curve, Path)
    tail = curve.y[curve.x >= _TAIL_FROM * curve.x[-1]]
    return bool(np.ptp(tail) < _FLAT * np.ptp(curve.y))


def _chart(session: Session, scale_name: str) -> Chart:
    scale = _CostScale(
        is_log=scale_name != "linear",
        is_above_lowest=scale_name == "above-minimum",
        least_on_log=least_visible_cost(session.phase.problem.typical_cost),
    )
    lines, notes = _levels(session, scale)
    paths = [_path(series, scale, session.by_epochs) for series in all_series(session)]
    # The changes go under the run's own curve, which is the last.
    layers: list[Layer] = [*lines, *paths[:-1], *_changes(session, scale), paths[-1]]

    # Past runs do not stretch the axes: one that diverged would flatten all the rest.
    framed = [path for path in paths if path.is_main or not path.is_lettered]
    heights = np.concatenate([[line.at for line in lines], *(path.y for path in framed)])
    longest = max(float(path.x[-1]) for path in framed)
    title = "Cost vs. Epoch" if session.by_epochs else "Cost vs. Iteration"
    return Chart(
        title=f"{title} · log scale" if scale.is_log else title,
        x=_x_scale(session, longest),
        y=_y_scale(heights, scale, _y_label(session, scale)),
        layers=layers,
        headlines=_headlines(session, scale),
        notes=tuple(notes),
        glyph="●",
    )


def _path(series: Series, scale: _CostScale, by_epochs: bool) -> Path:
    curve = series.curve
    x = curve.epochs if by_epochs else curve.steps.astype(np.float64)
    y = scale.heights(curve.cost, curve.excess)
    return Path(x, y, series.ink, series.label, series.outcome, series.head, series.is_live)


def _levels(session: Session, scale: _CostScale) -> tuple[list[ReferenceLine], list[Note]]:
    """The lowest cost and the tolerance: each as a line or, if it cannot be drawn, as a note."""
    recipe = session.recipe
    lowest = session.phase.problem.bowl.lowest_cost
    levels = []
    if not session.hides_answer:
        levels.append((lowest, f"lowest {brief(lowest)}", Ink.GOOD))
    if recipe.tol is not None and recipe.stop == "mse":
        levels.append((recipe.tol, "tolerance", Ink.WARN))

    lines, notes = [], []
    for cost, label, ink in levels:
        height = scale.height_of_level(cost, lowest)
        if cost < lowest:
            notes.append(("tolerance < lowest", ink))
        elif height is None:
            notes.append((label, ink))
        else:
            lines.append(ReferenceLine(height, ink, label))
    return lines, notes


def _changes(session: Session, scale: _CostScale) -> list[Markers]:
    """The steps so far at which a setting was changed."""
    latest = session.run.phase_starts[1:][-_MOST_CHANGE_MARKERS:]
    steps = np.array([step for step in latest if step <= session.step])
    if session.is_race or len(steps) == 0:
        return []
    there = session.run.positions(steps)
    heights = scale.heights(there.cost, there.excess)
    return [Markers(steps.astype(np.float64), heights, "◆", Ink.OTHER)]


def _x_scale(session: Session, longest: float) -> Scale:
    if session.by_epochs:
        last = round_up(max(longest, 1), _ROUND_LENGTHS)
        return Scale((0.0, last), "epoch", is_anchored=True)
    longest = max(longest, *(run.last_step for run in session.runs))
    round_length = round_up(max(longest, _FEWEST_STEPS), _ROUND_LENGTHS)
    farthest_possible = max(session.recipe.length, longest, 1)
    last = min(round_length, farthest_possible)
    return Scale((0.0, last), "step", is_whole=True, is_anchored=True)


def _y_label(session: Session, scale: _CostScale) -> str:
    symbol = session.recipe.cost_function.symbol
    if scale.is_above_lowest:
        return f"{symbol} above its lowest"
    return "mean squared error" if session.recipe.cost == "mse" else symbol


def _y_scale(heights: Floats, scale: _CostScale, label: str) -> Scale:
    highest = float(heights.max())
    if scale.is_log:
        top = ceil(highest)
        bottom = min(floor(heights.min()), top - _FEWEST_DECADES)
        return Scale((bottom, top), label, is_log=True)
    if highest == 0:
        return Scale((0.0, 1.0), label, is_anchored=True)
    return Scale((0.0, round_up(max(highest, TINY), _ROUND_HEIGHTS)), label, is_anchored=True)


def _headlines(session: Session, scale: _CostScale) -> tuple[str, ...]:
    if session.is_race:
        return ()
    at = session.current.at
    cost = f"{session.recipe.cost_function.symbol} = {brief(at.cost, 7)}"
    if not scale.is_above_lowest:
        return (cost,)
    # Alone, the number is read with the axis's label, which is on the same row.
    excess = brief(at.excess, 5)
    return f"{excess}, at {cost}", excess
