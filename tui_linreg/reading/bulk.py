"""A large stretch of plain, full rows → a block of cells, by Arrow's CSV parser.

This is only for speed. Wherever it might read differently from `split_by_row`, it declines.
"""

import re
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from .blocks import Block, Converted
from .forms import Kind
from .numbers import Shortcut, are_whole_hundreds
from .rows import SPACES, TOKENS, split_rows
from .table import Place, Table

_COMMENT_LINE = re.compile(r"\n[ \t]*[#%/`]")


class _Csv(NamedTuple):
    content: bytes
    separator: str
    row_count: int
    width: int


def split_in_bulk(
    table: Table, start: Place, end: int, wanted: list[int], shortcuts: list[Shortcut]
) -> Block | None:
    """None unless each line is one full row. `wanted` has the indices of x, y and the extras."""
    text = table.contents.text[start.offset : end]
    if not _is_plain(text, table.layout.separator):
        return None

    if set(wanted[2:]) & set(wanted[:2]):
        shortcuts = [Shortcut.NONE, Shortcut.NONE]  # an extra column is always wanted as text

    for attempt in _attempts(text, table.layout.separator, shortcuts):
        csv = _prepared(text.replace(",", ".") if Shortcut.COMMA in attempt else text, table)
        if csv is None or csv.width <= max(wanted[:2]):
            return None
        types = dict.fromkeys(wanted, Shortcut.NONE)
        types.update(zip(wanted[:2], attempt, strict=True))
        batch = _parsed(csv, types)
        if batch is not None:
            block = Block(
                lines=range(start.line, start.line + csv.row_count),
                x_and_y=[_column(batch, index, types[index], csv) for index in wanted[:2]],
                extras=[_texts(batch, index) for index in wanted[2:]],
                end=Place(start.line + csv.row_count, end),
            )
            return block if _are_all_rows_data(block) else None
    return None


def _is_plain(text: str, separator: str) -> bool:
    """Whether it has no comment, and no quotes that the library treats differently from us."""
    if any(mark in text for mark in "#%/`") and _COMMENT_LINE.search("\n" + text):
        return False
    if '"' not in text:
        return True
    return separator not in TOKENS and ' "' not in text and text.count('"') % 2 == 0


def _attempts(text: str, separator: str, shortcuts: list[Shortcut]) -> list[list[Shortcut]]:
    """The shortcuts first; then none, as one odd cell makes the library refuse a whole block."""
    as_text = [Shortcut.NONE, Shortcut.NONE]
    if Shortcut.COMMA in shortcuts:
        # The library knows only decimal points, so every comma will be turned into one.
        are_both_bare = set(shortcuts) <= {Shortcut.COMMA, Shortcut.WHOLE}
        if separator == "," or "." in text or not are_both_bare:
            return [as_text]
    return [as_text] if shortcuts == as_text else [shortcuts, as_text]


def _prepared(text: str, table: Table) -> _Csv | None:
    """None if the rows have more filled cells than the table has columns."""
    content = text.encode(errors="replace")
    separator = table.layout.separator
    if separator in TOKENS:
        content = _single_spaced(content)
        separator = SPACES
    row_count = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
    if not text.endswith("\n"):
        row_count += 1

    first_line = content[: content.find(b"\n")].decode(errors="replace")
    width = len(next(split_rows(first_line or ",", separator)).cells)
    spare = width - len(table.layout.columns)
    if spare > 0 and text.count(separator * spare + "\n") < row_count:
        return None
    return _Csv(content, separator, row_count, width)


def _single_spaced(content: bytes) -> bytes:
    codes = np.frombuffer(b"\n" + content.replace(b"\t", b" "), np.uint8)
    is_spare = (codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))
    return bytes(codes[1:][~is_spare]).replace(b" \n", b"\n")


def _parsed(csv: _Csv, wanted: dict[int, Shortcut]) -> Any:
    """The library's batch of columns, or None if any line is not one full row of these types."""
    from arro3.core import DataType, Field, Schema  # only large files need the library
    from arro3.io import read_csv

    types = {
        None: DataType.null(),  # a column that is not wanted
        Shortcut.NONE: DataType.string(),
        Shortcut.WHOLE: DataType.int64(),
    }
    fields = [
        Field(str(index), types.get(wanted.get(index), DataType.float64()), nullable=True)
        for index in range(csv.width)
    ]
    try:
        batch = read_csv(
            BytesIO(csv.content),
            Schema(fields),
            has_header=False,
            batch_size=csv.row_count,
            delimiter=csv.separator,
        ).read_next_batch()
    except Exception:  # the library raises no narrower type, and only for an odd row
        return None
    return batch if batch.num_rows == csv.row_count else None


def _column(batch: Any, index: int, shortcut: Shortcut, csv: _Csv) -> list[Any] | Converted:
    if shortcut is Shortcut.NONE:
        return _texts(batch, index)
    array = batch.column(index)
    values: Floats = np.asarray(array.to_pylist() if array.null_count else array.to_numpy(), float)
    if shortcut is Shortcut.UNPROVEN_POINT:
        # Beside 1.200, a 950 raises a question where 950.000 does not, so see how it is written.
        rows = np.flatnonzero(are_whole_hundreds(values)).tolist()
        if rows:
            as_text = _parsed(csv, {index: Shortcut.NONE})
            written = as_text.column(index)
            if any("." not in written[row].as_py() for row in rows):
                return _texts(as_text, index)
    return Converted(values, shortcut)


def _texts(batch: Any, index: int) -> list[Any]:
    # The header may name a column that no row here reaches, or that none fills.
    if index >= batch.num_columns or batch.column(index).null_count == batch.num_rows:
        return [""] * int(batch.num_rows)
    array = batch.column(index)
    cells: list[Any] = array.to_pylist()
    return [cell or "" for cell in cells] if array.null_count else cells


def _are_all_rows_data(block: Block) -> bool:
    """A row with neither x nor y may be a blank row, a title or a header, unless it says NA."""
    is_data = np.zeros(len(block.lines), np.bool_)
    for cells, groups in zip(block.x_and_y, block.groups, strict=True):
        if isinstance(cells, Converted):
            is_data |= ~np.isnan(cells.values)
        for group in groups:
            says_missing = group.form.kind is Kind.MISSING and any(map(str.isalnum, group.example))
            if group.form.kind.is_value or says_missing:
                is_data[group.rows] = True
    return bool(is_data.all())
