"""A learner's loop, with the selected step's values beside the lines that set them."""

from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, Span, shortened, text_of, width_of
from ...session.program import Excerpt, Place, ShownProgram, Syntax, Token
from ..player import Player
from .base import BLANK
from .program import ProgramPane

_INKS = {
    Syntax.PLAIN: Ink.TEXT,
    Syntax.KEYWORD: Ink.OTHER,
    Syntax.FUNCTION: Ink.POINT,
    Syntax.NUMBER: Ink.WARN,
    Syntax.STRING: Ink.GOOD,
    Syntax.COMMENT: Ink.MUTED,
}
_MARGIN = 7  # columns, for a mark and a line's number
_GAP = 2  # between the code and its values
_NUMBER_WIDTH = 11  # of a value such as -0.00123457
_HANGING_INDENT = 4  # of the rest of a line that is too long for one row
_NARROWEST = 12
_CONTEXT = 2  # lines shown before an error that is outside the loop


class CodeRow(NamedTuple):
    code: Line
    place: Place | None = None  # None for a heading
    is_first: bool = True  # of the rows of its line
    is_last: bool = True


class CodePane(ProgramPane):
    def __init__(self) -> None:
        super().__init__("code")
        self._laid_out_for: tuple[ShownProgram, int, int, bool] | None = None
        self._code_rows: list[CodeRow] = []
        self._values_columns: dict[Place, int] = {}

    def draw_program(
        self, player: Player, program: ShownProgram, width: int, height: int
    ) -> Picture:
        step = player.session.step
        all_fits = sum(len(excerpt.lines) + 1 for excerpt in program.code) <= height
        shows_all = all_fits or self.fills_screen(player) or not program.loop
        if self._laid_out_for != (program, width, height, shows_all):
            self._laid_out_for = program, width, height, shows_all
            self._lay_out(program, shows_all, width - 1 - _MARGIN)
            self.top = self._row_that_matters(program) - height // 2

        values = program.values_at(step)
        rows = []
        for number in self.rows_in_view(len(self._code_rows), height):
            row = self._code_rows[number]
            beside = values.get(row.place, []) if row.place and row.is_last else []
            is_faulty = row.place in program.faulty_lines
            rows.append(self._line(row, ", ".join(beside), is_faulty, width - 1))
        rows = self.with_scrollbar(rows, len(self._code_rows), width)
        title = f"Code · values at step {step:,}" if values else "Code"
        return Picture(title, rows, "running…" if program.is_running else "save to run it again")

    def _lay_out(self, program: ShownProgram, shows_all: bool, width: int) -> None:
        """Room is kept for the longest values, so that the code holds still as they change."""
        first_values = {**program.values_at(1), **program.values_at(2)}
        needs = {place: _room_for(texts) for place, texts in first_values.items()}
        excerpts = program.code if shows_all else _loop_and_errors(program)
        names_sources = len(program.code) > 1
        self._code_rows = []
        for excerpt in excerpts:
            if names_sources:
                self._code_rows.append(CodeRow(((_title_of(excerpt), Ink.MUTED),)))
            elif self._code_rows:
                self._code_rows.append(CodeRow((("⋮", Ink.FAINT),)))
            for number, line in enumerate(_dedented(excerpt.lines), excerpt.first):
                place = excerpt.source, number
                parts = _wrapped(line, width)
                if place in needs and width_of(parts[-1]) + needs[place] > width:
                    parts.append(BLANK)  # its values get a row of their own
                for index, part in enumerate(parts):
                    self._code_rows.append(
                        CodeRow(part, place, index == 0, index == len(parts) - 1)
                    )

        ends = [width_of(row.code) for row in self._code_rows if row.place in needs]
        aligned = max(ends, default=0)
        self._values_columns = {place: min(aligned, width - need) for place, need in needs.items()}

    def _row_that_matters(self, program: ShownProgram) -> int:
        """That of the fault or, with none, the middle of those that have values beside them."""
        places = [row.place for row in self._code_rows]
        if program.faulty_lines and program.faulty_lines[0] in places:
            return places.index(program.faulty_lines[0])
        have_values = program.values_at(1)
        rows = [number for number, place in enumerate(places) if place in have_values]
        return rows[len(rows) // 2] if rows else 0

    def _line(self, row: CodeRow, values: str, is_faulty: bool, width: int) -> Line:
        number = str(row.place[1]) if row.place and row.is_first else ""
        mark = "✗" if is_faulty and row.is_first else " "
        margin = mark + number.rjust(_MARGIN - 3) + "  "
        code = row.code
        if values and row.place:
            column = self._values_columns.get(row.place, 0)
            gap = _GAP + max(0, column - width_of(code))
            room = width - _MARGIN - width_of(code) - gap
            code = *code, (" " * gap + shortened(values, room), Ink.LINE)
        padding = " " * (width - _MARGIN - width_of(code))
        if is_faulty:
            return (margin, Ink.BAD), (text_of(code) + padding, Ink.SELECTED)
        return (margin, Ink.FAINT), *code, (padding, Ink.TEXT)


def _room_for(values: list[str]) -> int:
    names = [text.rpartition(" ")[0] for text in values]
    return sum(_GAP + cell_len(name) + 1 + _NUMBER_WIDTH for name in names)


def _title_of(excerpt: Excerpt) -> str:
    return f"── {Path(excerpt.source).name}"


def _loop_and_errors(program: ShownProgram) -> list[Excerpt]:
    excerpts = list(program.loop)
    whole = {excerpt.source: excerpt.lines for excerpt in program.code}
    for source, number in program.faulty_lines:
        if not any(_holds(excerpt, source, number) for excerpt in excerpts):
            first = max(1, number - _CONTEXT)
            while any(_holds(excerpt, source, first) for excerpt in excerpts):
                first += 1
            excerpts.append(Excerpt(source, first, whole[source][first - 1 : number]))
    return excerpts


def _holds(excerpt: Excerpt, source: str, number: int) -> bool:
    return source == excerpt.source and 0 <= number - excerpt.first < len(excerpt.lines)


def _dedented(lines: list[list[Token]]) -> list[Line]:
    """Inked, and without the indent that they all share."""
    inked = [tuple((text, _INKS[syntax]) for text, syntax in line) for line in lines]
    shared = min((_indent_of(line) for line in inked if text_of(line)), default=0)
    return [_split(line, shared)[1] for line in inked]


def _indent_of(line: Line) -> int:
    text = text_of(line)
    return len(text) - len(text.lstrip())


def _wrapped(line: Line, width: int) -> list[Line]:
    """Broken after a space where there is one, and indented from then on."""
    width = max(width, _NARROWEST)
    indent = min(_indent_of(line) + _HANGING_INDENT, width // 3)
    rows = []
    while width_of(line) > width:
        fitting = chop_cells(text_of(line), width)[0]
        after_a_space = fitting.rfind(" ", len(fitting) // 2 + indent) + 1
        row, rest = _split(line, after_a_space or len(fitting))
        rows.append(row)
        line = (" " * indent, Ink.TEXT), *rest
    return [*rows, line]


def _split(line: Line, letters: int) -> tuple[Line, Line]:
    before: list[Span] = []
    after: list[Span] = []
    for text, ink in line:
        if text[:letters]:
            before.append((text[:letters], ink))
        if text[letters:]:
            after.append((text[letters:], ink))
        letters = max(0, letters - len(text))
    return tuple(before), tuple(after)
