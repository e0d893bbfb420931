"""The cost by step."""

from math import ceil, floor

import numpy as np

from ..descent import Floats
from ..formatting import brief
from ..session import Session
from .axis import Axis, decade_axis, linear_axis, round_up
from .canvas import AXIS_ROWS, Canvas, gutter, plain_text
from .picture import Ink, Line, Picture, spread
from .series import all_series, draw_legend
from .view import COST_SCALES, View, too_small

_RESOLUTION = 1e-32  # of a typical cost: a float's precision, squared. Log scales stop there.


class _Scale:
    """From the cost above the minimum to a height on the chart."""

    def __init__(self, name: str, session: Session) -> None:
        problem = session.run.problem
        self.is_log = name != "linear"
        self.base = 0.0 if name == COST_SCALES[0] else problem.bowl.lowest_cost
        self._floor = max(_RESOLUTION * problem.typical_cost, 1e-320)

    def height(self, excess: Floats) -> Floats:
        cost = self.base + excess
        return np.log10(np.maximum(cost, self._floor)) if self.is_log else cost

    def axis(self, heights: Floats, rows: int) -> Axis:
        if self.is_log:
            high = ceil(heights.max())
            return decade_axis(min(floor(heights.min()), high - 2), high, rows)
        top = min(max(float(heights.max()), 1e-300), 1e307) if heights.any() else 1.0
        return linear_axis(0.0, round_up(top, (1, 2, 4, 5, 10)), rows, across=False)


def cost_chart(session: Session, view: View, width: int, height: int) -> Picture:
    run, settings, name = session.run, session.settings, session.settings.cost_name
    scale, series = _Scale(view.cost_scale, session), all_series(session)
    lowest = run.problem.bowl.lowest_cost
    title = f"Cost · {view.cost_scale}"

    levels = [(0.0, "╌", f"lowest {brief(lowest)}", Ink.GOOD)]
    if settings.tolerance is not None and settings.stop == "mse":
        levels.append((settings.tolerance - lowest, "┄", "tolerance", Ink.WARN))
    # The axes are set by the run itself. Past runs, and levels far below, may fall outside them.
    framed = [one.curve.excess for one in series if one.live or not one.head]
    framed += [np.array([level]) for level, *_ in levels if level >= 0 and level + scale.base > 0]
    y_axis = scale.axis(scale.height(np.concatenate(framed)), height - 1 - AXIS_ROWS)
    if not Canvas.fits(width, height - 1, y_axis):
        return too_small(title)
    last = min(round_up(max(10, run.last_step), (1, 2, 4, 6, 10)), max(settings.max_steps, 1))
    x_axis = linear_axis(0.0, 1.04 * last, width - gutter(y_axis), across=True, whole=True)
    canvas = Canvas(width, height - 1, x_axis, y_axis, view.plain)

    captions = _draw_levels(canvas, scale, levels)
    for one in series:
        draw = canvas.growing_line if one.live else canvas.line
        draw(one.curve.steps.astype(np.float64), scale.height(one.curve.excess), one.ink, one.live)
    if not session.racers:
        changes = np.array([step for step in run.rate_steps[1:][-200:] if step <= session.step])
        for step, at in zip(
            changes, scale.height(run.states(changes.astype(np.int64)).excess), strict=True
        ):
            canvas.mark(step, at, "◆", Ink.OTHER)
    for one in series:
        if one.head:
            ink = one.ink if one.live else Ink.MUTED
            canvas.mark(one.curve.steps[-1], scale.height(one.curve.excess[-1:])[0], one.head, ink)
    draw_legend(canvas, series)
    for caption in captions:
        canvas.caption(*caption)

    measure = f"{name} − lowest" if view.cost_scale == COST_SCALES[0] else name
    value = f"● {name} = {brief(run.state(session.step).cost, 7)}"
    legend: Line = ((plain_text(value, view.plain), Ink.LINE),)
    top = spread((measure, Ink.MUTED), () if session.racers else legend, width)
    return Picture(title, [top, *canvas.lines()], "step")


def _draw_levels(
    canvas: Canvas, scale: _Scale, levels: list[tuple[float, str, str, Ink]]
) -> list[tuple[list[int], bool, list[tuple[str, Ink]]]]:
    """Rule a line at each level in view. Returns their captions, to go on top of the curves."""
    captions = []
    for level, glyph, text, ink in levels:
        drawable = not scale.is_log or level + scale.base > 0
        if cell := drawable and canvas.cell_of(0, scale.height(np.array([level]))[0]):
            canvas.rule(cell[0], glyph, ink)
            captions.append(([cell[0], cell[0] - 1], True, [(f" {text} ", ink)]))
        else:
            text = "tolerance < lowest" if level < 0 else text
            captions.append(([canvas.rows - n for n in (1, 2, 3)], False, [(f" ↓ {text} ", ink)]))
    return captions
