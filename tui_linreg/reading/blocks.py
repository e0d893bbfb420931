"""The body of a table in blocks of cells, with every line accounted for.

A large block of plain, full rows is split by Arrow's CSV parser. Any other goes row by row.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np

from ..errors import InputError
from .forms import Kind, kind_of
from .header import RULE
from .rows import SPACES, TOKENS, Row, retyped, split_rows, tokens
from .table import Table

_COMMENT_LINE = re.compile(r"\n[ \t]*[#%/`]")


@dataclass
class Gap:
    """Lines without values between two rows, which may begin another table."""

    row: int  # of the block, at which values resume
    line: int
    has_blank: bool = False
    has_title: bool = False
    header: list[str] = field(default_factory=list)


@dataclass
class Block:
    lines: Sequence[int]  # of each row
    columns: list[Any]  # for each wanted column its cells, or its numbers
    gaps: list[Gap] = field(default_factory=list)
    overfull: list[tuple[int, int]] = field(default_factory=list)  # lines, and their cells


def split_in_bulk(
    table: Table, text: str, first_line: int, wanted: list[int], marks: list[str]
) -> Block | None:
    """None unless each line is one full row. A column with a decimal mark comes as numbers."""
    from arro3.core import DataType, Field, Schema  # only large files need the library
    from arro3.io import read_csv

    separator, names = table.layout.separator, table.layout.columns
    if any(mark in text for mark in "#%/`") and _COMMENT_LINE.search("\n" + text):
        return None
    if '"' in text and (separator in TOKENS or ' "' in text or text.count('"') % 2):
        return None
    if "," in marks:
        is_safe = separator != "," and "." not in text and set(marks[:2]) == {","}
        text, marks = (text.replace(",", "."), marks) if is_safe else (text, [""] * len(marks))
    content = text.encode(errors="replace")
    if separator in TOKENS:
        content, separator = _single_spaced(content), SPACES
    count = int(np.count_nonzero(np.frombuffer(content, np.uint8) == 10)) + (text[-1] != "\n")
    width = len(next(split_rows(content[: content.find(b"\n")].decode() or ",", separator)).cells)
    ending = separator * (width - len(names)) + "\n"
    if width <= max(wanted[:2]) or (width > len(names) and text.count(ending) < count):
        return None
    read = sorted({column for column in wanted if column < width})
    numeric = {column for column, mark in zip(wanted, marks, strict=False) if mark}
    for floats in (numeric, *([set()] if numeric and "," not in marks else [])):
        types = [DataType.string() if n in read else DataType.null() for n in range(width)]
        types = [DataType.float64() if n in floats else kind for n, kind in enumerate(types)]
        schema = Schema([Field(str(n), kind, nullable=True) for n, kind in enumerate(types)])
        try:
            reader = read_csv(
                BytesIO(content), schema, has_header=False, batch_size=count, delimiter=separator
            )
            batch = reader.read_next_batch()
        except Exception:  # the library raises no narrower type, and only for an odd row
            continue
        if batch.num_rows != count:
            return None
        found = {n: _unpacked(batch.column(n), n in floats) for n in read}
        columns = [found.get(column, []) for column in wanted]
        return Block(range(first_line, first_line + count), columns)
    return None


def _unpacked(array: Any, is_numeric: bool) -> Any:
    if not is_numeric:
        return [cell or "" for cell in array.to_pylist()] if array.null_count else array.to_pylist()
    return np.array(array.to_pylist(), float) if array.null_count else array.to_numpy()


def _single_spaced(content: bytes) -> bytes:
    codes = np.frombuffer(b"\n" + content.replace(b"\t", b" "), np.uint8)
    is_spare = (codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))
    return bytes(codes[1:][~is_spare]).replace(b" \n", b"\n")


def split_by_row(table: Table, rows: Iterable[Row], wanted: list[int], gap: Gap | None) -> Block:
    """`gap` is the one that the block before ended in."""
    block, lines, kept = Block([], []), list[int](), []
    (x_at, y_at), width = wanted[:2], len(table.layout.columns)
    needed = max(wanted) + 1
    for row in rows:
        cells = row.cells if table.sheet else _repaired(table, row)
        if len(cells) < needed:
            cells = cells + [""] * (needed - len(cells))
        has_value = _is_value(cells[x_at]) or _is_value(cells[y_at])
        if not has_value or gap:
            texts = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
            words = [text for text in texts if kind_of(text) is Kind.WORD]
            is_blank = all(
                cell == "" or (isinstance(cell, str) and cell.isspace()) for cell in cells
            )
            if is_blank or RULE.fullmatch(row.text):
                gap = gap or Gap(0, row.line)
                gap.has_blank = True
                continue
            if words and not any(map(_is_value, cells)):
                gap = gap or Gap(0, row.line)
                gap.line = gap.line if gap.has_title or gap.header else row.line
                gap.has_title |= len(words) == 1
                gap.header = words if len(set(words)) > 1 else gap.header
            elif gap and (has_value or gap.header):
                gap.row = len(lines)
                block.gaps.append(gap)
                gap = None
        lines.append(row.line)
        if table.layout.separator == "," and len(cells) > width and _is_value(cells[width]):
            block.overfull.append((row.line, len(row.cells)))
        if row.text.startswith("#") and not _is_hashed_name(table, row):
            cells = [""] * len(cells)  # a row that was commented out
        kept.append(cells)
    block.lines, block.columns = lines, [[cells[index] for cells in kept] for index in wanted]
    if gap:
        gap.row = -1
        block.gaps.append(gap)
    return block


def sheet_rows(table: Table) -> Iterator[Row]:
    first = table.first.line
    return (Row(line, cells) for line, cells in enumerate((table.sheet or [])[first - 1 :], first))


def _is_value(cell: Any) -> bool:
    return kind_of(cell).is_value if isinstance(cell, str) else not isinstance(cell, bool)


def _is_hashed_name(table: Table, row: Row) -> bool:
    """#3 among other names, or any name where most begin so, as colours do."""
    first = table.layout.columns[0]
    is_usual = 2 * sum(cell.startswith("#") for cell in first.sample[:50]) > len(first.sample[:50])
    is_missing = kind_of(row.cells[0]) is Kind.MISSING
    return is_missing or (first.kind is Kind.WORD and (is_usual or row.text[1:2].isdigit()))


def _repaired(table: Table, row: Row) -> list[str]:
    separator, width = table.layout.separator, len(table.layout.columns)
    if not row.cells or (len(row.cells) == width and "\n" not in row.text):
        return row.cells
    if separator in TOKENS:
        return _realigned(table, row.text.partition(" #")[0], row.cells)
    if row.text.count('"') % 2 and "\n" in row.text:
        raise InputError(f"line {row.line} opens a quote that it does not close.")
    return retyped(row.cells, width)


def _realigned(table: Table, line: str, found: list[str]) -> list[str]:
    """A space-separated row with a gap, or with a space inside a cell."""
    columns = table.layout.columns
    spans = table.layout.spans[: len(columns)]
    if not any(kind_of(cell).is_value for cell in found):
        return found
    used = [column.kind is not Kind.MISSING for column in columns]
    for separator in TOKENS:
        if sum(used) <= len(cells := tokens(line, separator)) <= len(columns):
            return cells
    last, remark = len(columns) - 1, " ".join(found[len(columns) :])
    if remark and not spans and not any(map(str.isdigit, remark)):
        fits = all(
            kind_of(cell) is column.kind for cell, column in zip(found, columns, strict=False)
        )
        if fits and kind_of(f"{found[last]} {found[last + 1]}") is Kind.WORD:  # and is no unit
            return found[: last + 1]
    cells = [""] * len(columns)
    for token in TOKENS[SPACES].finditer(line) if spans else ():
        gaps = [max(start - token.end(), token.start() - end) for start, end in spans]
        nearest = gaps.index(min(gaps))
        if token.start() <= spans[-1][1] or not cells[-1]:  # else a remark after the row
            cells[nearest] = f"{cells[nearest]} {token[0]}".strip()
    return cells if spans else ["?"] * len(columns)
