"""Finding the table in the first rows of a file: its columns and where its data begins."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..errors import AmbiguityError
from .dates import is_coded_date
from .forms import Kind, kind_of
from .header import Header, Shape, find_header
from .rows import TOKENS, Row, filled_width, retyped
from .selection import Selection
from .separator import has_two_values, paired_values, values_by_column


@dataclass(frozen=True, eq=False)
class Column:
    position: int  # from 1, as the user sees it
    name: str  # empty if the file gives none
    aliases: tuple[str, ...]  # from the other rows of a header that has several
    sample: list[str]

    @cached_property
    def is_coded_date(self) -> bool:
        return is_coded_date(self.name, self.sample)

    @cached_property
    def kind(self) -> Kind:
        kinds = Counter(map(kind_of, self.sample))
        del kinds[Kind.MISSING]
        if self.is_coded_date:
            return Kind.DATE
        return max(Kind, key=kinds.__getitem__) if kinds else Kind.MISSING

    @property
    def label(self) -> str:
        return self.name or f"column {self.position}"


class Layout(NamedTuple):
    separator: str
    columns: list[Column]
    first_row: int  # of the data, as an index into the rows
    spans: list[tuple[int, int]]  # where each column lies on a line, if spaces align them
    notes: tuple[str, ...]
    good_rows: int


def find_layout(rows: list[Row], separator: str, told: Selection) -> Layout | None:
    data = [row for row in rows if has_two_values(row)]
    if not data:
        return None
    width = Counter(len(row.cells) for row in data).most_common(1)[0][0]
    rows = [row._replace(cells=retyped(row.cells, width)) for row in rows]
    usual = [row for row in data if len(row.cells) == width]
    most = paired_values(usual)
    valued = sorted(
        column for column, count in values_by_column(usual).items() if 2 * count >= most
    )
    tables = _tables(rows, Shape(separator, usual if separator in TOKENS else data, valued))
    if not tables:
        return None

    header, good = max(tables, key=lambda table: len(table[1]))
    earlier = [row for row in data if row.line < good[0].line]
    # A preamble can look like a small table. Among spaces, any prose with figures in it does.
    if len(earlier) >= (3 if separator in TOKENS else 2) and told.tables != "longest":
        above = None
        with suppress(AmbiguityError):
            above = find_layout(rows[: header.first_row - 1], separator, told)
        if above and above.columns[-1].name and above.good_rows >= 2 + (separator in TOKENS):
            if told.tables or len(good) <= 5 * above.good_rows:
                return above
            raise AmbiguityError(
                f"A table of {above.good_rows} rows stands above a far longer one, "
                f"which starts on line {good[0].line}.",
                "tables",
                {"first": "the short one", "longest": "the long one"},
            )

    names = _lined_up(list(header.names), good, separator, told)
    body = [row for row in rows[header.first_row :] if filled_width(row.cells)]
    body = [row for row in body if row.line <= good[-1].line]
    if separator in TOKENS:
        body = [row for row in body if len(row.cells) == width] or body
    columns = [
        Column(
            index + 1,
            names[index] if index < len(names) else "",
            tuple(other[index] for other in header.other_rows if index < len(other)),
            [row.cells[index] if index < len(row.cells) else "" for row in body],
        )
        for index in range(len(names) or width)
    ]
    notes = []
    if any(row.line < rows[header.first_row - 1].line for row in earlier) and header.first_row:
        notes.append(f"The table starts on line {body[0].line}; numbers above it were left out.")
    spans = _spans([row.text for row in body], separator, width)
    return Layout(separator, columns, header.first_row, spans, tuple(notes), len(good))


def _lined_up(names: list[str], rows: list[Row], separator: str, told: Selection) -> list[str]:
    """Names line up from the left, unless the rows show that their first cell is a row name."""
    count = filled_width(names)
    longer = [row for row in rows if filled_width(row.cells) > len(names)]
    surplus = [row for row in longer if kind_of(row.cells[len(names)]).is_value]
    if not names or len(longer) < len(rows):
        return names
    width = max(filled_width(row.cells) for row in rows)
    firsts = [row.cells[0].strip() for row in rows]
    is_text = all(kind_of(cell) is Kind.WORD for cell in firsts)
    if not surplus and not is_text:
        return names  # remarks after the rows
    # Unquoted, 1,200 and 2,5 would each make a cell too many.
    may_be_split = separator == "," and all(
        any(re.fullmatch(r"[^.]*\d,\d+(\.\d+)?\W*", f"{a},{b}") for a, b in pairwise(row.cells[1:]))
        for row in rows
    )
    counts_up = firsts in ([str(n + base) for n in range(len(rows))] for base in (0, 1))
    is_quoted = all(row.text.lstrip().startswith('"') and row.text[-1] != '"' for row in rows)
    is_label = is_quoted or ((is_text or counts_up) and not (may_be_split and surplus))
    is_evident = width == count + 1 and len(set(firsts)) == len(firsts) and is_label
    if told.row_names == "yes" or (is_evident and not told.row_names):
        return [""] * (width - count) + names[:count]
    if told.row_names or not surplus:
        return names if may_be_split else names + [""] * (width - len(names))
    quote = " If a comma is part of a number, put quotes around it." * may_be_split
    raise AmbiguityError(
        f"line {rows[0].line} has {width} cells, but the header has {count} names.{quote}",
        "row_names",
        {"yes": "the first cell names the row", "no": "the names start at the first cell"},
    )


def _tables(rows: list[Row], shape: Shape) -> list[tuple[Header, list[Row]]]:
    """Each header with the complete rows under it."""
    tables: list[tuple[Header, list[Row]]] = []
    follows_data = False
    for index, row in enumerate(rows):
        kinds = [kind_of(row.cells[column]) for column in shape.valued if column < len(row.cells)]
        values = sum(kind.is_value for kind in kinds)
        is_data = values >= 2 and 4 * kinds.count(Kind.WORD) < values
        if is_data and not follows_data:
            header = find_header(rows, index, shape)
            is_clean = header.names and not any(kind_of(name).is_value for name in header.names)
            # Otherwise it is a repeated header or a stray line, and the earlier table goes on.
            is_new = tables and is_clean and header.names != tables[-1][0].names
            if not tables or (is_new and (header.stands_apart or not tables[-1][0].names)):
                tables.append((header, []))
        if is_data and index >= tables[-1][0].first_row:
            tables[-1][1].append(row)
        follows_data = is_data or (follows_data and not filled_width(row.cells))
    return [table for table in tables if table[1]]


def _spans(lines: list[str], separator: str, width: int) -> list[tuple[int, int]]:
    if separator not in TOKENS:
        return []
    found = [[token.span() for token in TOKENS[separator].finditer(line)] for line in lines]
    columns = zip(*(spans for spans in found if len(spans) == width), strict=True)
    spans = [(min(start for start, _ in c), max(end for _, end in c)) for c in columns]
    # Single spaces between cells of equal length only look aligned.
    padded = any("  " in line for line in lines)
    apart = all(left[1] < right[0] for left, right in pairwise(spans))
    return spans if padded and apart else []
