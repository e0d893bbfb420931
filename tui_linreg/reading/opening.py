"""A file → the table in it that is meant."""

from itertools import islice

from ..errors import InputError, blaming
from ..formatting import printable, quoted
from ..progress import Progress, unwatched
from . import source as limits
from .choosing import has_named_columns
from .reshaping import transposed, unwrapped
from .rows import line_end, shown
from .selection import Selection
from .source import Source, is_workbook, text_of, too_big
from .stacked import choose_table
from .survey import with_late_columns
from .table import SAMPLE_CHARACTERS, Contents, Place, Table, find_table

_SHEET_ROWS_DESCRIBED = 300


def open_table(source: Source, told: Selection, progress: Progress = unwatched) -> Table:
    with blaming(printable(source.path) or source.name):
        content = source.read(progress)
        if is_workbook(content):
            table = _from_workbook(source.name, content, told, progress)
        else:
            text = text_of(content, told.encoding)
            del content  # a large file is held in memory once, not twice
            table = choose_table(_from_text(source.name, text, told), told, progress)
        return with_late_columns(table, told, progress)


def _from_text(name: str, text: str, told: Selection) -> Table:
    notes: tuple[str, ...] = ()
    if columns := transposed(text):
        text = columns
        notes = ("The file's two rows were read as columns, so lines count across.",)
    table = find_table(_text_contents(name, text, notes), Place(), told)
    if table is None and (bare := unwrapped(text)):
        table = find_table(_text_contents(name, bare, notes), Place(), told)
    if table is None:
        raise InputError(_why_no_table(text[: line_end(text, SAMPLE_CHARACTERS[-1])]))
    return table


def _text_contents(name: str, text: str, notes: tuple[str, ...]) -> Contents:
    lines = text.count("\n")
    if not text.endswith("\n"):
        lines += 1
    if lines > limits.MAX_ROWS:
        raise too_big("the file", limits.MAX_ROWS, "lines")
    return Contents(name, lines, text, notes=notes)


def _from_workbook(name: str, content: bytes, told: Selection, progress: Progress) -> Table:
    """The first table that has the columns named, or else the first of all."""
    from .workbook import sheets  # most files never need the library

    first_table = None
    first_fault = ""
    for rows, notes in sheets(content, told.sheet, progress):
        contents = _upright(Contents(name, len(rows), sheet=rows, notes=notes))
        table = find_table(contents, Place(), told)
        if table is None:
            lines = (" ".join(map(shown, row)) for row in rows[:_SHEET_ROWS_DESCRIBED])
            first_fault = first_fault or _why_no_table("\n".join(lines))
            continue
        table = choose_table(table, told, progress)
        if has_named_columns(table, told):
            return table
        first_table = first_table or table
    if first_table is None:
        raise InputError(first_fault or "the workbook has no sheets.")
    return first_table


def _upright(contents: Contents) -> Contents:
    """A row of x above a row of y becomes two columns."""
    filled_rows = (row for row in contents.sheet or [] if any(cell != "" for cell in row))
    rows = list(islice(filled_rows, 3))
    if len(rows) != 2 or not transposed("\n".join("\t".join(map(shown, row)) for row in rows)):
        return contents
    sheet = [list(pair) for pair in zip(*rows, strict=False)]
    note = "The sheet's two rows were read as columns, so lines count across."
    return Contents(contents.name, len(sheet), sheet=sheet, notes=(*contents.notes, note))


def _why_no_table(text: str) -> str:
    filled = [line for line in text.split("\n") if line.strip()]
    if not filled:
        return "the file is empty."
    if filled[0].lstrip()[0] == "<" and filled[-1].rstrip()[-1] == ">":
        return "the file is XML or HTML, which is not read. Save it as CSV or .xlsx."
    if len(filled) == 1:
        return f"the file has only a header or a title, {quoted(filled[0])}, and no rows of data."
    return (
        f"found no rows with two numbers in them, only such as {quoted(filled[len(filled) // 2])}. "
        "The file needs a column of numbers, dates or times for x and one for y, "
        "separated by commas, semicolons, tabs or spaces."
    )
