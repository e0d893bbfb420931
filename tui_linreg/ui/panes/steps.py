"""The table of steps. Only the rows in view exist, so its length costs nothing."""

import numpy as np
from textual.events import Click, MouseScrollDown, MouseScrollUp

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture
from ...formatting import brief, cell
from ...session.session import Session
from ..player import Player
from .base import Pane
from .scrolling import WHEEL_ROWS, with_scrollbar

_RATE_WIDTH = 11
_WIDEST_CELL = 16
_DIGITS = (6, 6, 5, 5, 7)  # that matter in m, b, the two gradients and the cost
Columns = list[tuple[str, list[float | None], int]]  # a name, the values and their digits


class StepsPane(Pane):
    def __init__(self) -> None:
        super().__init__("steps")
        self._top = 0

    @property
    def page(self) -> int:
        return max(1, self.inner_size[1] - 1)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, room = player.session, max(1, height - 1)
        recipe, total = session.recipe, session.run.last_step + 1
        lowest = session.step + (session.comparison is not None)  # where the worked update lands
        self._top = max(0, min(max(self._top, lowest - room + 1), session.step, total - room))
        steps = range(self._top, min(self._top + room, total))

        step_width = max(4 + (width > 60), len(str(steps[-1]))) + 1
        columns = _columns(session, steps, is_narrow=width < 68)
        rate_width = _RATE_WIDTH if width >= step_width + 9 * len(columns) + _RATE_WIDTH else 2
        room_left = width - 1 - step_width - rate_width
        shares = [digits + 5 for *_, digits in columns]
        sizes = [max(4, min(_WIDEST_CELL, room_left * share // sum(shares))) for share in shares]
        header = "step".rjust(step_width) + "".join(map(str.rjust, [c[0] for c in columns], sizes))
        header += "  α" * (rate_width > 2)
        cells = [
            ["".rjust(size) if v is None else cell(v, size, max(digits, size - 7)) for v in values]
            for (_, values, digits), size in zip(columns, sizes, strict=True)
        ]
        wrong = session.comparison.first_wrong_step if session.comparison else None
        rows: list[Line] = []
        for step, *texts in zip(steps, *cells, strict=True):
            is_selected = step == session.step
            pointer = "▸" if is_selected else "✗" if step == wrong else " "
            text = f"{pointer}{step:>{step_width - 1}}{''.join(texts)}"
            mark = _rate_mark(session, step, rate_width > 2).ljust(width - 1 - len(text))
            ink = Ink.SELECTED if is_selected else Ink.TEXT if step < session.step else Ink.MUTED
            has_own_ink = not is_selected and not mark.isspace()
            rows.append(((text, ink), (mark, Ink.OTHER)) if has_own_ink else ((text + mark, ink),))

        slope, intercept = session.names
        scaled = f" · ŷ = {slope}z + {intercept}, {session.phase.problem.scaling.formula}"
        title = "Steps" + scaled * (recipe.standardize and len(scaled) + 9 <= width)
        lines = [((header, Ink.STRONG),), *with_scrollbar(rows, self._top, total, room, width)]
        definition = recipe.cost_function.definition
        return Picture(title, lines, definition.replace("=", " = ") * ("=" in definition))

    def on_click(self, event: Click) -> None:
        at = self.cell_under(event)
        if self.player and at and at[1] > 0:
            last, row = self.player.session.run.last_step, at[1] - 1
            on_scrollbar = at[0] == self.inner_size[0] - 1 and last >= self.page > 1
            step = round(last * row / (self.page - 1)) if on_scrollbar else self._top + row
            self.ask("player.select", step)

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.ask("scroll", -WHEEL_ROWS, 0)

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.ask("scroll", WHEEL_ROWS, 0)


def _columns(session: Session, steps: range, is_narrow: bool) -> Columns:
    at, (m, b) = session.run.positions(np.array(steps)), session.names
    symbol = session.recipe.cost_function.symbol
    of = "∂" + symbol * (not is_narrow)
    names = m, b, f"{of}/∂{m}", f"{of}/∂{b}", symbol
    values = (array.tolist() for array in (at.m, at.b, at.m_gradient, at.b_gradient, at.cost))
    columns: Columns = list(zip(names, values, _DIGITS, strict=True))
    if session.comparison is None:
        return columns
    printed, compared = session.comparison.printed, []
    for number, column in enumerate((columns[0], columns[1], columns[4])):
        compared.append(column)
        if any(row[number] is not None for row in printed.values()):
            compared.append(("yours", [printed.get(s, (None,) * 3)[number] for s in steps], 7))
    return compared


def _rate_mark(session: Session, step: int, has_room: bool) -> str:
    """α, on the rows where it takes a new value. It is shown whole or not at all."""
    phase = session.run.phase_at(step)
    is_turn = phase.first == step
    if not has_room:
        return " ◆" if is_turn and step else ""
    if not (is_turn or phase.rate_at(step) != phase.rate_at(step - 1)):
        return ""
    rate = phase.rate_at(step)
    if rate is None:
        return ""
    return f" {'◆' if is_turn and step else ' '}{brief(rate, 3)}"
