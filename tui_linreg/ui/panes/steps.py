"""The table of steps. Only the rows in view exist, so its length costs nothing."""

from textual.events import Click, MouseScrollDown, MouseScrollUp

from ...charts.picture import Ink, Line, Picture
from ...formatting import brief, cell
from ...report import z_formula
from ...run import Run
from ..player import Player
from .base import Pane
from .text import WHEEL_ROWS, with_scrollbar

_RATE_WIDTH = 10
_WIDEST_CELL = 18


class StepsPane(Pane):
    def __init__(self) -> None:
        super().__init__("steps")
        self._top = 0

    @property
    def page(self) -> int:
        return max(1, self.inner_size[1] - 1)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, room = player.session, max(1, height - 1)
        run, settings, total = session.run, session.settings, session.run.last_step + 1
        self._top = max(0, min(max(self._top, session.step - room + 1), session.step, total - room))

        step_width = max(5, len(str(settings.max_steps))) + 1
        rate_width = _RATE_WIDTH if width >= 70 else 2
        size = max(4, min(_WIDEST_CELL, (width - 1 - step_width - rate_width) // 5))
        prime, cost = settings.prime, settings.cost_name
        of = f"∂{cost}" if size > 8 else "∂"
        names = (f"m{prime}", f"b{prime}", f"{of}/∂m{prime}", f"{of}/∂b{prime}", cost)
        header = "step".rjust(step_width) + "".join(name.rjust(size) for name in names) + "  α"

        rows: list[Line] = []
        for step in range(self._top, min(self._top + room, total)):
            state, selected = run.state(step), step == session.step
            values = (state.m, state.b, state.m_gradient, state.b_gradient, state.cost)
            text = f"{'▸' if selected else ' '}{step:>{step_width - 1}}"
            text += "".join([cell(value, size, max(7, size - 7)) for value in values])
            mark = _rate_mark(run, step).ljust(width - 1 - len(text))[
                : max(0, width - 1 - len(text))
            ]
            ink = Ink.SELECTED if selected else Ink.TEXT if step < session.step else Ink.MUTED
            has_own_ink = not selected and not mark.isspace()
            rows.append(((text, ink), (mark, Ink.OTHER)) if has_own_ink else ((text + mark, ink),))

        title = f"Steps · ŷ = m′z + b′, {z_formula(run)}" if prime else "Steps"
        lines = [((header, Ink.STRONG),), *with_scrollbar(rows, self._top, total, room, width)]
        return Picture(title, lines, "" if cost == "MSE" else "J = MSE/2")

    def on_click(self, event: Click) -> None:
        at = self.cell_under(event)
        if self.player and at and at[1] > 0:
            last, row = self.player.session.run.last_step, at[1] - 1
            on_scrollbar = at[0] == self.inner_size[0] - 1 and last >= self.page > 1
            self._select(round(last * row / (self.page - 1)) if on_scrollbar else self._top + row)

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        if self.player:
            self._select(self.player.session.step - WHEEL_ROWS)

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        if self.player:
            self._select(self.player.session.step + WHEEL_ROWS)

    def _select(self, step: int) -> None:
        if self.player:
            self.player.select(step)
            self.post_message(self.Changed())


def _rate_mark(run: Run, step: int) -> str:
    """α, on the rows where it takes a new value."""
    if run.rate_began(step) != step:
        return ""
    return f" {'◆' if step else ' '}{brief(run.rate_at(step), 3)}"
