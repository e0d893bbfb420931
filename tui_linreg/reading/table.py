"""An opened file: its text, and where the table lies in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath

from ..errors import InputError
from ..formatting import printable, quoted
from .layout import Layout, find_layout
from .reshaping import transposed, unwrapped
from .source import MAX_LINE, WORKBOOK_MAGIC, Progress, decode, read_bytes, too_big
from .splitting import split_lines

# How much of a file to search for the table: more only if a long preamble hides it.
_SAMPLE_SIZES = (1 << 13, 1 << 16, 1 << 19)
_SAMPLE_LINES = 12


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    path: str  # empty for a pipe
    text: str
    layout: Layout
    notes: tuple[str, ...]


def open_table(
    source: str | int, sheet: str | None = None, progress: Progress = lambda share: None
) -> Table:
    """Open a path, or the file descriptor of a pipe."""
    path = source if isinstance(source, str) else ""
    with blamed_on(printable(path) or "standard input"):
        content = read_bytes(source, progress)
        text, layout, notes = (
            _from_workbook(content, sheet, progress)
            if content.startswith(WORKBOOK_MAGIC)
            else _from_text(decode(content))
        )
    name = printable(PurePath(path).name) or "standard input"
    return Table(name, path, text, layout, notes)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Start the message of any InputError with the file's name."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def line_end(text: str, position: int) -> int:
    """The index just past the line that holds `position`."""
    end = text.find("\n", position, position + MAX_LINE + 1) + 1
    if not end and len(text) - position > MAX_LINE:
        raise too_big("a line", MAX_LINE, "characters")
    return end or len(text)


def _from_text(text: str) -> tuple[str, Layout, tuple[str, ...]]:
    notes: tuple[str, ...] = ()
    if columns := transposed(text):
        text, notes = columns, ("The file's two rows were read as columns, so lines count across.",)
    layout = _search(text)
    if layout is None and (bare := unwrapped(text)):
        text, layout = bare, _search(bare)
    if layout is None:
        raise InputError(_why_no_table(split_lines(text[: line_end(text, _SAMPLE_SIZES[-1])])))
    return text, layout, notes + layout.notes


def _search(text: str) -> Layout | None:
    least = 0
    for _ in range(_SAMPLE_LINES):
        least = line_end(text, least)
    for size in _SAMPLE_SIZES:
        end = max(least, line_end(text, size))
        lines = split_lines(text[:end])
        layout = find_layout(lines)
        if end == len(text) or (layout and 4 * layout.good_rows >= len(lines)):
            break
    return layout


def _from_workbook(
    content: bytes, wanted: str | None, progress: Progress
) -> tuple[str, Layout, tuple[str, ...]]:
    from .workbook import sheets  # most files never need the library

    first_error = None
    for name, sheet in sheets(content, wanted, progress):
        try:
            text, layout, notes = _from_text(sheet)
        except InputError as error:
            first_error = first_error or error
        else:
            return text, layout, (f"Read from sheet {quoted(name)}.", *notes)
    raise first_error or InputError("the workbook has no sheets.")


def _why_no_table(lines: list[str]) -> str:
    filled = [line for line in lines if line.strip()]
    if not filled:
        return "the file is empty."
    if len(filled) == 1:
        return f"the file has only a header or a title, {quoted(filled[0])}, and no rows of data."
    return (
        f"found no rows with two numbers in them, only such as {quoted(filled[len(filled) // 2])}. "
        "The file needs a column of numbers, dates or times for x and one for y, "
        "separated by commas, semicolons, tabs or spaces."
    )
