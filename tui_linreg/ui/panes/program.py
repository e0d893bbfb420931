"""The verdict on a learner's program, and what it printed."""

from collections.abc import Collection

from rich.cells import cell_len, chop_cells

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, Span, paragraph, shortened, text_of
from ...session.program import ShownProgram
from ..keys import do, label_of
from ..player import Player
from .base import BLANK, Banner, TablePane

_INKS = {"right": Ink.GOOD, "wrong": Ink.BAD}
_FEWEST_VERDICT_LINES = 4


class ProgramPane(TablePane):
    """A pane of text that scrolls, about the program that is being watched."""

    def draw(self, player: Player, width: int, height: int) -> Picture:
        program = player.session.program
        if program is None:
            text = "No program is being watched. Start with --run, and your program."
            return Picture(str(self.id).capitalize(), paragraph((text, Ink.MUTED), width=width))
        return self.draw_program(player, program, width, height)

    def draw_program(
        self, player: Player, program: ShownProgram, width: int, height: int
    ) -> Picture:
        raise NotImplementedError

    def fills_screen(self, player: Player) -> bool:
        return player.session.display.pane == self.id

    def rows_in_view(self, total: int, height: int) -> range:
        self.page = max(1, height)
        self.top = max(0, min(self.top, total - self.page))
        return range(self.top, min(self.top + self.page, total))

    def scroll_rows(self, count: int) -> None:
        self.top += count
        self.show()

    def turn_wheel(self, rows: int) -> None:
        self.scroll_rows(rows)


class OutputPane(ProgramPane):
    """The end of what it printed. Maximized, the whole report comes before all of that."""

    def __init__(self) -> None:
        super().__init__("output")
        self._laid_out_for: tuple[ShownProgram, int, bool] | None = None
        self._report: list[Line] = []
        self._output: list[str] = []

    def draw_program(
        self, player: Player, program: ShownProgram, width: int, height: int
    ) -> Picture:
        is_maximized = self.fills_screen(player)
        if self._laid_out_for != (program, width, is_maximized):
            self._laid_out_for = program, width, is_maximized
            self._report = _report(program, width - 2) if is_maximized else []
            self._output = _wrapped(program.output, width - 2) if is_maximized else program.output
            self.top = 0 if is_maximized else len(program.output)

        output = self._output or ["It printed nothing."]
        output_ink = Ink.TEXT if program.output else Ink.MUTED
        total = len(self._report) + len(output)
        rows = []
        for number in self.rows_in_view(total, height):
            if number < len(self._report):
                line = self._report[number]
            else:
                line = ((output[number - len(self._report)], output_ink),)
            rows.append(_filling(line, width - 1))
        title = "Report and output" if is_maximized else "Output"
        return Picture(title, self.with_scrollbar(rows, total, width))


class ProgramVerdictPane(Banner):
    def __init__(self) -> None:
        super().__init__("program")
        self._drawn_from: tuple[ShownProgram, bool, int, int] | None = None
        self._picture = Picture("", [])

    def is_wanted(self, player: Player, beside: Collection[str]) -> bool:
        program = player.session.program
        if program is None:
            return False
        shows_the_report = player.session.display.pane == "output"
        return program.is_running or not shows_the_report

    def draw(self, player: Player, width: int, height: int) -> Picture:
        program = player.session.program
        if program is None:
            return Picture("", [])
        share_of_screen = 6 if program.has_a_run else 2
        room = max(_FEWEST_VERDICT_LINES, self.app.size.height // share_of_screen)
        if self._drawn_from != (program, program.is_running, width, room):
            self._drawn_from = program, program.is_running, width, room
            self._picture = Picture("", _verdict(program, width, room))
        return self._picture


def _verdict(program: ShownProgram, width: int, room: int) -> list[Line]:
    """The verdict and a lesson's hint in full, and of the rest as much as there is room for."""
    lines = paragraph(*_headline(program), width=width)
    lines += paragraph((program.hint, Ink.OTHER), width=width)
    room = max(room - len(lines), 2)
    rest = _details(program.details, Ink.TEXT, width)
    errors = [line for error in program.errors for line in _error(error, width)]
    rest = rest + errors if program.first_wrong_step is not None else errors + rest
    if len(rest) > room:
        what = "its error and the rest" if errors and errors[0] not in rest[: room - 1] else "more"
        more = f"Press {label_of(do('maximize', 'output'))} for {what}."
        rest = [*rest[: room - 1], ((more, Ink.MUTED),)]
    lines += rest
    if program.is_running:  # all of it is about to be out of date
        return [((text_of(line), Ink.MUTED),) for line in lines]
    return lines


def _headline(program: ShownProgram) -> list[Span]:
    if not program.verdict and program.is_running:
        return [(f"Running {program.name}…", Ink.TEXT)]
    if not program.verdict:
        return [(f"{program.name}:", Ink.BAD), (program.message, Ink.TEXT)]
    spans: list[Span] = []
    if program.descents > 1:
        which = f"Descent {program.descent + 1} of {program.descents}"
        if program.overall != program.verdict:
            which += f", in a program that is {program.overall}"
        spans.append((f"{which}.", Ink.STRONG))
    ink = _INKS.get(program.verdict, Ink.WARN)
    return [*spans, (f"{program.verdict.capitalize()}:", ink), (program.message, Ink.TEXT)]


def _error(error: str, width: int) -> list[Line]:
    """Without the line that it quotes, which the code pane shows."""
    sentences = [line for line in error.split("\n") if not line.startswith(" ")]
    return paragraph((" ".join(sentences), Ink.BAD), width=width)


def _details(details: list[str], ink: Ink, width: int) -> list[Line]:
    """An indented line may be a row of a table, so it keeps its spacing if it fits."""
    lines: list[Line] = []
    for detail in details:
        if detail.startswith(" ") and cell_len(detail) <= width:
            lines.append(((detail, ink),))
        else:
            lines += paragraph((detail, ink), width=width) or [BLANK]
    return lines


def _report(program: ShownProgram, width: int) -> list[Line]:
    lines = _details(program.report.split("\n"), Ink.TEXT, width)
    return [*lines, BLANK, (("What it printed", Ink.STRONG),)]


def _wrapped(lines: list[str], width: int) -> list[str]:
    rows = []
    for line in lines:
        is_short = 2 * len(line) <= width  # even if every letter is a wide one
        rows += [line] if is_short else chop_cells(line, max(width, 2))
    return rows


def _filling(line: Line, width: int) -> Line:
    """A line of one ink, after a space, cut or padded to this width."""
    text = shortened(f" {text_of(line)}", width)
    ink = line[0][1] if line else Ink.TEXT
    return ((text + " " * (width - cell_len(text)), ink),)
