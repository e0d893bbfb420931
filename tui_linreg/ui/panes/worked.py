"""The selected step worked by hand: the forward pass, the sums, the gradient and the update."""

import numpy as np
from textual.events import MouseScrollDown, MouseScrollUp

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, flow, paragraph, width_of
from ...formatting import cell
from ...output.working import forward_pass, working
from ...session.session import Session
from ..player import Player
from .base import Pane
from .scrolling import WHEEL_ROWS, with_scrollbar


class WorkedPane(Pane):
    def __init__(self) -> None:
        super().__init__("worked")
        self._top = 0
        self.page = 1

    def scroll_rows(self, count: int) -> None:
        self._top += count

    def draw(self, player: Player, width: int, height: int) -> Picture:
        with np.errstate(all="ignore"):
            return self._picture(player.session, width, height)

    def _picture(self, session: Session, width: int, height: int) -> Picture:
        step, (m, b) = session.current, session.names
        sums, groups = working(step, session.names)
        below: list[Line] = []
        for group in groups:
            parts = (text.rpartition("= ") for text in group)
            items = [
                ((f" {left}{sign}", Ink.TEXT), (value, Ink.LINE)) for left, sign, value in parts
            ]
            for line in flow(items, width, "   "):  # too long a one wraps, so that no number is cut
                below += [line] if width_of(line) <= width else paragraph(*line, width=width)
        count = session.data.count if step.batch is None else len(step.batch)
        self.page = room = max(0, height - 3 - len(below))
        self._top = max(0, min(self._top, count - room))
        numbers, table = forward_pass(step, slice(self._top, self._top + room))

        label_width = len(str(session.data.count)) + 1
        size = max(4, min(16, (width - 1 - label_width) // 6))
        x = "z" if session.recipe.standardize else "x"
        names = x, "y", "ŷ", "error", "squared", f"times {x}"
        formulas = "", "", f"{m}{x} + {b}", "y − ŷ", "(y − ŷ)²", f"(y − ŷ)·{x}"
        header, formula = (
            label.rjust(label_width) + "".join(text.rjust(size) for text in texts)
            for label, texts in (("#", names), ("", formulas))
        )
        rows: list[Line] = []
        for number, values in zip(numbers, table, strict=True):
            text = f"{number:>{label_width}}" + "".join([cell(value, size) for value in values])
            rows.append(((text.ljust(width - 1), Ink.TEXT),))
        which = f"all {count:,}" if step.batch is None else f"these {count:,}"
        totals = f"Σ of {which}".rjust(label_width + 3 * size) + "".join(
            cell(v, size) for v in sums
        )
        table_lines: list[Line] = [((header, Ink.STRONG),), ((formula, Ink.MUTED),)]
        table_lines += with_scrollbar(rows, self._top, count, room, width)
        lines = [*table_lines * bool(room), ((totals, Ink.STRONG),), *below]
        epoch = f" · epoch {step.epoch:,}" * (step.batch is not None)
        return Picture(f"Step {session.step:,}, worked{epoch}", lines[-height:])

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.scroll_rows(-WHEEL_ROWS)
        self.show()

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.scroll_rows(WHEEL_ROWS)
        self.show()
