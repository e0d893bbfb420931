"""The cost against one parameter with the other fixed: a parabola, its tangent and the hop."""

from math import floor, sqrt

import numpy as np

from ..descent import Floats
from ..formatting import brief
from ..session.session import Session
from .axis import LARGEST, padded, round_up
from .scene import Chart, Ink, Layer, Markers, Path, Scale

_SIZES = (1, 1.5, 2.5, 4, 6, 10)
_HOPS = 40  # kept on the one parabola of a run with a held parameter
_NARROWEST = 1e-2  # of y's spread


def slices_chart(session: Session) -> list[Chart]:
    hold = session.recipe.hold
    return [_slice(session, which) for which, name in enumerate("mb") if name != hold]


def _slice(session: Session, which: int) -> Chart:
    step, problem, names = session.current, session.phase.problem, session.names
    bowl, at, symbol = problem.surface, step.at, session.recipe.cost_function.symbol
    here, slope = step.line[which], (at.m_gradient, at.b_gradient)[which]
    mean_square = 1.0 if which else bowl.variance_x + bowl.mean_x * bowl.mean_x

    def cost(values: Floats) -> Floats:
        fixed = np.full(len(values), step.line[1 - which])
        m, b = (fixed, values) if which else (values, fixed)
        return np.nan_to_num(bowl.cost(m, b), nan=LARGEST).clip(0, LARGEST)

    vertex = float(
        np.clip(np.nan_to_num(here - slope / (2 * bowl.weight * mean_square)), -1e300, 1e300)
    )
    first = max(0, session.step - _HOPS) if problem.hold else session.step
    past = np.array([session.run.line(number)[which] for number in range(first, session.step + 1)])
    hop = np.array([here, here if session.ending else step.lands[which]])
    # Everything about the view moves in round steps, so that the axes hold still.
    seen = np.append(past, [hop[1], session.phase.start[which] if problem.hold else here])
    least = max(_NARROWEST * problem.spread_y / sqrt(mean_square), 1e-13 * abs(vertex), 1e-300)
    reach = round_up(min(max(float(np.nanmax(abs(seen - vertex))), least) * 1.15, 1e300), _SIZES)
    centre = round(vertex / reach * 4) * (reach / 4)
    x_range = padded(centre - reach, centre + reach, 0.06)
    rise = round_up(min(max(bowl.weight * mean_square * reach * reach, 1e-300), 1e300), _SIZES)
    bottom = floor(min(float(cost(np.array([vertex]))[0]) / rise, 1e15) * 4) * rise / 4
    y_range = padded(bottom, bottom + 1.25 * rise, 0.04)

    across = np.linspace(*padded(*x_range, 0.2), 80)
    touch = here + np.array([-0.4, 0.4]) * reach
    layers: list[Layer] = [
        Path(across, cost(across), Ink.POINT, is_main=False),
        Path(touch, at.cost + slope * (touch - here), Ink.GOOD, "tangent", is_main=False),
    ]
    if len(past) > 1:
        layers.append(Path(past, cost(past), Ink.OTHER, "hops so far", marked_steps=len(past)))
    if not session.ending:
        layers.append(Path(hop, cost(hop), Ink.LINE, "hop", f"to {brief(hop[1], 4)}", "◆"))
    layers.append(Markers(hop[:1], np.array([at.cost]), "●", Ink.LINE))
    name, other = names[which], names[1 - which]
    title = f"Slices · {symbol} against {name}"
    y = Scale(y_range, f"{symbol} at {other} = {brief(step.line[1 - which], 5)}")
    headlines = f"slope ∂{symbol}/∂{name} = {brief(slope, 5)}", f"slope {brief(slope, 4)}"
    return Chart(title, Scale(x_range, name), y, layers, headlines, Ink.GOOD)
