"""The table of steps. Only the rows in view exist, so its length costs nothing."""

from typing import NamedTuple

import numpy as np
from textual.events import Click

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture
from ...engine.run import Run
from ...formatting import brief, cell
from ...session.comparison import Comparison
from ...session.session import Session
from ..keys import do
from ..player import Player
from .base import TablePane

_RATE_WIDTH = 11
_MARK_WIDTH = 2  # for the ◆ alone, where α has no room
_NARROWEST_CELL, _USEFUL_CELL, _WIDEST_CELL = 4, 9, 16
_BESIDE_DIGITS = 5  # the columns that a sign, a point and an exponent take
_ALL_DIGITS = 17


class StepsColumn(NamedTuple):
    name: str
    values: list[float | None]  # one for each step in view
    digits: int  # that matter
    most_digits: int = _ALL_DIGITS  # that are known

    def cells(self, width: int) -> list[str]:
        digits = max(self.digits, width - 7)  # a wide column may show more
        digits = min(digits, self.most_digits)
        return [" " * width if one is None else cell(one, width, digits) for one in self.values]


class StepsPane(TablePane):
    def __init__(self) -> None:
        super().__init__("steps")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session = player.session
        self.page = max(1, height - 1)
        steps = self._steps_in_view(session)
        columns = _columns(session, steps, is_narrow=width < 68)

        step_width = 1 + max(5 if width > 60 else 4, len(str(steps[-1])))
        shows_rate = width >= step_width + _USEFUL_CELL * len(columns) + _RATE_WIDTH
        row_width = width - 1  # the last column is the scroll bar's
        room = row_width - step_width - (_RATE_WIDTH if shows_rate else _MARK_WIDTH)
        widths = _widths(columns, room)

        header = "step".rjust(step_width)
        header += "".join(one.name.rjust(size) for one, size in zip(columns, widths, strict=True))
        if shows_rate:
            header += "  α"
        cells = [column.cells(size) for column, size in zip(columns, widths, strict=True)]
        rows = []
        for step, *texts in zip(steps, *cells, strict=True):
            numbers = _pointer(session, step) + str(step).rjust(step_width - 1) + "".join(texts)
            mark = _rate_mark(session, step, shows_rate).ljust(row_width - len(numbers))
            rows.append(_inked(session, step, numbers, mark))

        rows = self.with_scrollbar(rows, session.run.last_step + 1, width)
        return Picture(_title(session, width), [((header, Ink.STRONG),), *rows], _footer(session))

    def turn_wheel(self, rows: int) -> None:
        self.ask(do("scroll", rows))

    def on_click(self, event: Click) -> None:
        at = self.cell_under(event)
        if self.player is None or at is None or at.row == 0:  # that is the header
            return
        row, last = at.row - 1, self.player.session.run.last_step
        is_on_scrollbar = at.column == self.inner_size.width - 1 and last >= self.page > 1
        step = round(last * row / (self.page - 1)) if is_on_scrollbar else self.top + row
        self.ask(do("player.select", step))

    def _steps_in_view(self, session: Session) -> range:
        """Scroll as little as keeps the selected step in view."""
        total = session.run.last_step + 1
        # Beside a checked log, so is the next step: it is where the worked update lands.
        lowest = session.step + 1 if session.comparison else session.step
        top = max(self.top, lowest - self.page + 1)
        top = min(top, session.step, total - self.page)
        self.top = max(0, top)
        return range(self.top, min(self.top + self.page, total))


def _columns(session: Session, steps: range, is_narrow: bool) -> list[StepsColumn]:
    at = session.run.positions(np.array(steps))
    m_name, b_name = session.names
    symbol = session.recipe.cost_function.symbol
    m = StepsColumn(m_name, at.m.tolist(), 6)
    b = StepsColumn(b_name, at.b.tolist(), 6)
    cost = StepsColumn(symbol, at.cost.tolist(), 7)
    if session.comparison:
        return _beside_theirs([m, b, cost], session.comparison, steps)
    if session.expected:
        beside = _beside_expected(m, b, session.expected, steps)
        return beside if is_narrow else [*beside, cost]
    if session.program and is_narrow:
        return [m, b, cost]
    numerator = "∂" if is_narrow else f"∂{symbol}"
    m_gradient = StepsColumn(f"{numerator}/∂{m_name}", at.m_gradient.tolist(), 5)
    b_gradient = StepsColumn(f"{numerator}/∂{b_name}", at.b_gradient.tolist(), 5)
    return [m, b, m_gradient, b_gradient, cost]


def _beside_theirs(ours: list[StepsColumn], log: Comparison, steps: range) -> list[StepsColumn]:
    """Each of m, b and the cost, followed by the learner's if the log has it."""
    columns = []
    for place, column in enumerate(ours):
        columns.append(column)
        if any(row[place] is not None for row in log.printed.values()):
            theirs = [log.printed[step][place] if step in log.printed else None for step in steps]
            columns.append(StepsColumn("yours", theirs, 7, most_digits=_digits_printed(theirs)))
    return columns


def _digits_printed(values: list[float | None]) -> int:
    """Padding a learner's 7.4181 to 7.418100 would make it look unlike our 7.41808."""
    for digits in range(1, _ALL_DIGITS):
        if all(float(f"{value:.{digits}g}") == value for value in values if value):
            return digits
    return _ALL_DIGITS


def _beside_expected(m: StepsColumn, b: StepsColumn, run: Run, steps: range) -> list[StepsColumn]:
    lines = [run.line(step) if step <= run.last_step else (None, None) for step in steps]
    our_m = StepsColumn("ours", [slope for slope, _ in lines], m.digits)
    our_b = StepsColumn("ours", [intercept for _, intercept in lines], b.digits)
    return [m, our_m, b, our_b]


def _widths(columns: list[StepsColumn], room: int) -> list[int]:
    """Each column gets a share of the room by how much it has to show."""
    needs = [column.digits + _BESIDE_DIGITS for column in columns]
    shares = [room * need // sum(needs) for need in needs]
    return [max(_NARROWEST_CELL, min(share, _WIDEST_CELL)) for share in shares]


def _pointer(session: Session, step: int) -> str:
    if step == session.step:
        return "▸"
    if session.comparison and step == session.comparison.first_wrong_step:
        return "✗"
    if session.program and step == session.program.first_wrong_step:
        return "✗"
    return " "


def _rate_mark(session: Session, step: int, shows_rate: bool) -> str:
    """A ◆ where a setting was changed, and α wherever it takes a new value."""
    phase = session.run.phase_at(step)
    begins_phase = step == phase.first
    mark = " ◆" if begins_phase and step > 0 else "  "
    if not shows_rate:  # it is shown whole or not at all
        return mark.rstrip()
    rate = phase.rate_at(step)
    if rate is not None and (begins_phase or rate != phase.rate_at(step - 1)):
        return mark + brief(rate, 3)
    return ""


def _inked(session: Session, step: int, numbers: str, mark: str) -> Line:
    if step == session.step:
        return ((numbers + mark, Ink.SELECTED),)
    ink = Ink.TEXT if step < session.step else Ink.MUTED
    if mark.isspace():
        return ((numbers + mark, ink),)
    return (numbers, ink), (mark, Ink.OTHER)


def _title(session: Session, width: int) -> str:
    name = f"Steps · {session.label_of(session.run)}" if session.is_race else "Steps"
    if not session.recipe.standardize:
        return name
    slope, intercept = session.names
    title = f"{name} · ŷ = {slope}z + {intercept}, {session.phase.problem.scaling.formula}"
    return title if len(title) + 4 <= width else name  # a formula that is cut would mislead


def _footer(session: Session) -> str:
    """What the cost is or, if its symbol says it all, what the gradient's columns are."""
    definition = session.recipe.cost_function.definition
    if "=" in definition:
        return definition.replace("=", " = ")
    return "" if session.comparison else "∂ is the gradient: the cost's slope"
