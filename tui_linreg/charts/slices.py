"""The cost against one parameter with the other fixed: a parabola, its tangent and the hop."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Range
from ..engine.moments import Bowl
from ..engine.walk import Pair
from ..formatting import brief
from ..session.session import Session
from .axis import HUGE, LARGEST, TINY, clamped, padded, round_up
from .scene import Chart, Ink, Layer, Markers, Path, Scale

_M, _B = 0, 1  # where each parameter is in a pair
_ROUND_SIZES = (1, 1.5, 2.5, 4, 6, 10)
_MOST_HOPS = 40  # kept on the one parabola of a run with a held parameter
_NARROWEST = 1e-2  # of y's spread: the view zooms no closer than to lines that differ by this
_SPARE = 1.15  # the view is so many times what it must hold
_TANGENT_REACH = 0.4  # of the view's
_PARABOLA_PLACES = 80


class _Parabola(NamedTuple):
    """The cost as one parameter of a line moves."""

    bowl: Bowl
    line: Pair
    moving: int  # _M or _B

    def cost(self, values: Floats) -> Floats:
        m, b = (np.full(len(values), value) for value in self.line)
        costs = self.bowl.cost(values, b) if self.moving == _M else self.bowl.cost(m, values)
        return np.nan_to_num(costs, nan=LARGEST).clip(0, LARGEST)

    @property
    def mean_square(self) -> float:
        """Of what the parameter multiplies: x for m, and 1 for b."""
        if self.moving == _B:
            return 1.0
        return self.bowl.variance_x + self.bowl.mean_x * self.bowl.mean_x

    @property
    def steepness(self) -> float:
        """At a distance d from the vertex, the cost is higher by this times d²."""
        return self.bowl.weight * self.mean_square

    def vertex(self, gradient: float) -> float:
        """Given the gradient at the line itself."""
        vertex = self.line[self.moving] - gradient / (2 * self.steepness)
        return clamped(float(np.nan_to_num(vertex)), -HUGE, HUGE)


def slices_chart(session: Session) -> list[Chart]:
    """One chart for each parameter that moves."""
    charts = []
    if session.recipe.hold != "m":
        charts.append(_slice(session, moving=_M, fixed=_B))
    if session.recipe.hold != "b":
        charts.append(_slice(session, moving=_B, fixed=_M))
    return charts


def _slice(session: Session, moving: int, fixed: int) -> Chart:
    step = session.current
    problem = session.phase.problem
    parabola = _Parabola(problem.surface, step.line, moving)
    here = step.line[moving]
    gradient = step.at.m_gradient if moving == _M else step.at.b_gradient
    hop = np.array([here, here if session.ending else step.lands[moving]])
    past = _past_values(session, moving)

    must_show = [*past, *hop]
    if problem.hold:
        must_show.append(session.phase.start[moving])
    vertex = parabola.vertex(gradient)
    reach = _reach(parabola, vertex, np.array(must_show), problem.spread_y)
    x_range, y_range = _ranges(parabola, vertex, reach)

    along = np.linspace(*padded(*x_range, 0.2), _PARABOLA_PLACES)
    offsets = np.array([-1, 1]) * _TANGENT_REACH * reach
    layers: list[Layer] = [
        Path(along, parabola.cost(along), Ink.POINT, is_main=False, shows_through=True),
        Path(here + offsets, step.at.cost + gradient * offsets, Ink.GOOD, "tangent", is_main=False),
    ]
    if len(past) > 1:
        costs = parabola.cost(past)
        layers.append(Path(past, costs, Ink.OTHER, "hops so far", marked_steps=len(past)))
    is_asked_about = session.hides_answer and session.step == 0  # where will it hop?
    if not session.ending and not is_asked_about:
        detail = f"to {brief(hop[1], 4)}"
        layers.append(Path(hop, parabola.cost(hop), Ink.LINE, "hop", detail, head="◆"))
    layers.append(Markers.at(here, step.at.cost, "●", Ink.LINE))

    symbol = session.recipe.cost_function.symbol
    name = session.names[moving]
    y_label = f"{symbol} at {session.names[fixed]} = {brief(step.line[fixed], 5)}"
    return Chart(
        title=f"Slices · {symbol} against {name}",
        x=Scale(x_range, name),
        y=Scale(y_range, y_label, is_anchored=True),  # or spare room could take it below zero
        layers=layers,
        headlines=(
            f"gradient ∂{symbol}/∂{name} = {brief(gradient, 5)}",
            f"gradient {brief(gradient, 4)}",
            f"gradient {brief(gradient, 2)}",
        ),
        ink=Ink.GOOD,
    )


def _past_values(session: Session, moving: int) -> Floats:
    """Earlier steps lie on this parabola only if the other parameter is held."""
    first = max(0, session.step - _MOST_HOPS) if session.recipe.hold else session.step
    return np.array([session.run.line(step)[moving] for step in range(first, session.step + 1)])


def _reach(parabola: _Parabola, vertex: float, must_show: Floats, spread_y: float) -> float:
    """How far the view goes to each side of the vertex."""
    needed = float(np.nanmax(abs(must_show - vertex)))
    least_to_see = _NARROWEST * spread_y / sqrt(parabola.mean_square)
    least_for_a_float = max(1e-13 * abs(vertex), TINY)
    reach = _SPARE * max(needed, least_to_see, least_for_a_float)
    return round_up(min(reach, HUGE), _ROUND_SIZES)


def _ranges(parabola: _Parabola, vertex: float, reach: float) -> tuple[Range, Range]:
    """Their sizes are round, and they move by a quarter of that, so that the axes hold still."""
    sideways_jump = reach / 4
    centre = round(vertex / sideways_jump) * sideways_jump
    rise = round_up(clamped(parabola.steepness * reach * reach, TINY, HUGE), _ROUND_SIZES)
    upward_jump = rise / 4
    lowest = float(parabola.cost(np.array([vertex]))[0])
    bottom = floor(min(lowest / upward_jump, HUGE)) * upward_jump
    top = bottom + upward_jump + rise
    low, high = padded(bottom, top, 0.04)
    return padded(centre - reach, centre + reach, 0.06), (max(low, 0.0), high)
