"""The selected step worked by hand: every point's share, the totals and the update."""

import numpy as np
from textual.events import MouseScrollDown, MouseScrollUp

from ...charts.picture import Ink, Line, Picture
from ...descent import shares
from ...formatting import brief, cell
from ..player import Player
from .base import Pane
from .text import WHEEL_ROWS, with_scrollbar

_FIXED_LINES = 4  # the header, the totals and the two updates


class WorkedPane(Pane):
    def __init__(self) -> None:
        super().__init__("worked")
        self._top = 0

    @property
    def page(self) -> int:
        return max(1, self.inner_size[1] - _FIXED_LINES)

    def scroll_rows(self, count: int) -> None:
        self._top += count
        self.show()

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, room = player.session, max(1, height - _FIXED_LINES)
        data, problem, settings = session.data, session.run.problem, session.settings
        state, count, prime = session.run.state(session.step), len(data.x), settings.prime
        self._top = max(0, min(self._top, count - room))

        y = data.y[self._top : self._top + room]
        with np.errstate(all="ignore"):
            x = (data.x[self._top : self._top + room] - problem.centre) / problem.spread
            fitted = state.m * x + state.b
            parts = shares(x, y - fitted, count, settings.cost_weight)
            table = np.column_stack([x, y, fitted, y - fitted, *parts]).tolist()

        label_width = len(str(count)) + 1
        size = max(4, min(16, (width - 1 - label_width) // 7))
        names = ["z" if prime else "x", "y", "ŷ", "y − ŷ", settings.cost_name]
        names += [f"∂/∂m{prime}", f"∂/∂b{prime}"]
        header = "#".rjust(label_width) + "".join(name.rjust(size) for name in names)
        rows: list[Line] = []
        for number, values in enumerate(table, self._top + 1):
            text = f"{number:>{label_width}}" + "".join([cell(value, size) for value in values])
            rows.append(((text.ljust(width - 1), Ink.TEXT),))

        # The totals come from the sums that the engine took once, which the shares add up to.
        totals = f"Σ of all {count:,} at step {session.step:,}".rjust(label_width + 4 * size)
        totals += "".join(cell(v, size) for v in (state.cost, state.m_gradient, state.b_gradient))
        rate = settings.learning_rate
        return Picture(
            "This step, worked · each point's share",
            [
                ((header, Ink.STRONG),),
                *with_scrollbar(rows, self._top, count, room, width),
                ((totals, Ink.STRONG),),
                _update(f"m{prime}", state.m, rate, state.m_gradient),
                _update(f"b{prime}", state.b, rate, state.b_gradient),
            ],
        )

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.scroll_rows(-WHEEL_ROWS)

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.scroll_rows(WHEEL_ROWS)


def _update(name: str, value: float, rate: float, gradient: float) -> Line:
    before, alpha, slope, after = (
        brief(number, 7).replace("-", "−")
        for number in (value, rate, gradient, value - rate * gradient)
    )
    slope = f"({slope})" if gradient < 0 else slope
    return (f" {name} ← {before} − {alpha} × {slope} = ", Ink.TEXT), (after, Ink.LINE)
