"""The selected step worked by hand: the forward pass, the sums, the gradient and the update."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, flow, paragraph, width_of
from ...formatting import unpadded_cell
from ...output.working import Sums, forward_pass, working
from ...session.session import Session
from ..player import Player
from .base import TablePane

_COLUMNS = 6
_FIXED_ROWS = 3  # two of headings, and one of sums
_NARROWEST_CELL, _WIDEST_CELL = 4, 16


class RowWidths(NamedTuple):
    label: int
    each: int  # of the other columns

    def of_texts(self, label: str, texts: Iterable[str]) -> str:
        return label.rjust(self.label) + "".join([text.rjust(self.each) for text in texts])

    def of_numbers(self, label: str, values: Iterable[float]) -> str:
        return self.of_texts(label, [unpadded_cell(value, self.each) for value in values])


class WorkedPane(TablePane):
    def __init__(self) -> None:
        super().__init__("worked")

    def scroll_rows(self, count: int) -> None:
        if self.player:
            self._set_top(self.top + count, self.player.session)

    def turn_wheel(self, rows: int) -> None:
        self.scroll_rows(rows)
        self.show()

    def draw(self, player: Player, width: int, height: int) -> Picture:
        with np.errstate(all="ignore"):  # a run that diverges overflows, and that is shown
            return self._picture(player.session, width, height)

    def _picture(self, session: Session, width: int, height: int) -> Picture:
        step = session.current
        sums, groups = working(step, session.names)
        equations = [line for group in groups for line in _equations(group, width)]
        self.page = max(0, height - _FIXED_ROWS - len(equations))
        self._set_top(self.top, session)

        label_width = len(str(session.data.count)) + 1
        share = (width - 1 - label_width) // _COLUMNS
        widths = RowWidths(label_width, max(_NARROWEST_CELL, min(share, _WIDEST_CELL)))
        lines = [_row_of_sums(session, sums, widths), *equations]
        if self.page:
            lines = [*_headings(session, widths), *self._points(session, widths, width), *lines]

        title = f"Step {session.step:,}, worked"
        if step.batch is not None:
            title += f" · epoch {step.epoch:,}"
        return Picture(title, lines[-height:])  # with too little room, the update is what stays

    def _set_top(self, top: int, session: Session) -> None:
        self.top = max(0, min(top, _point_count(session) - self.page))

    def _points(self, session: Session, widths: RowWidths, width: int) -> list[Line]:
        numbers, table = forward_pass(session.current, slice(self.top, self.top + self.page))
        rows: list[Line] = []
        for number, values in zip(numbers, table, strict=True):
            text = widths.of_numbers(str(number), values)
            rows.append(((text.ljust(width - 1), Ink.TEXT),))
        return self.with_scrollbar(rows, _point_count(session), width)


def _point_count(session: Session) -> int:
    batch = session.current.batch
    return session.data.count if batch is None else len(batch)


def _headings(session: Session, widths: RowWidths) -> list[Line]:
    m, b = session.names
    x = "z" if session.recipe.standardize else "x"
    names = x, "y", "ŷ", "error", "squared", f"times {x}"
    formulas = "", "", f"{m}{x} + {b}", "y − ŷ", "(y − ŷ)²", f"(y − ŷ)·{x}"
    return [
        ((widths.of_texts("#", names), Ink.STRONG),),
        ((widths.of_texts("", formulas), Ink.MUTED),),
    ]


def _row_of_sums(session: Session, sums: Sums, widths: RowWidths) -> Line:
    which = "all" if session.current.batch is None else "these"
    label = f"Σ of {which} {_point_count(session):,}"
    unsummed_width = (_COLUMNS - len(sums)) * widths.each
    text = widths.of_numbers(label.rjust(widths.label + unsummed_width), sums)
    return ((text, Ink.STRONG),)


def _equations(texts: list[str], width: int) -> list[Line]:
    """Side by side where they fit, each with its result picked out."""
    items = []
    for text in texts:
        steps, equals, result = text.rpartition("= ")
        items.append(((f" {steps}{equals}", Ink.TEXT), (result, Ink.LINE)))
    lines: list[Line] = []
    for line in flow(items, width, "   "):
        if width_of(line) <= width:
            lines.append(line)
        else:  # wrap it, so that no number is cut
            lines += paragraph(*line, width=width)
    return lines
