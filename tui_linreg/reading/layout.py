"""Finding the table in the start of a file: its columns and its first row."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from .dates import is_coded_date
from .header import Header, Shape, find_header
from .separator import count_values, find_separator, paired_values, values_by_column
from .splitting import (
    COMMENT,
    TOKENS,
    Kind,
    Row,
    filled_width,
    kind_of,
    retyped,
    split_rows,
)


@dataclass(frozen=True)
class Column:
    position: int  # from 1
    name: str  # empty if the file gives none
    aliases: tuple[str, ...]  # from the other rows of a header that has several
    sample: list[str]

    @cached_property
    def kind(self) -> Kind:
        kinds = Counter(map(kind_of, self.sample))
        del kinds[Kind.MISSING]
        if is_coded_date(self.name, self.sample):
            return Kind.DATE
        return max(Kind, key=kinds.__getitem__) if kinds else Kind.MISSING

    @property
    def label(self) -> str:
        return self.name or f"column {self.position}"


@dataclass(frozen=True)
class Layout:
    separator: str
    columns: list[Column]
    row_width: int  # cells on a usual row, counting any that trailing separators make
    first_line: int  # of the data, from 0
    has_comments: bool  # false when the rows themselves start with #, as ranks and colours do
    spans: list[tuple[int, int]]  # where each column lies on a line, if spaces align them
    notes: tuple[str, ...]
    good_rows: int


def find_layout(lines: list[str]) -> Layout | None:
    bare = [COMMENT.sub("", line) for line in lines]
    separator = find_separator(bare)
    has_comments = separator is not None
    separator = separator or find_separator(lines)
    if separator is None:
        return None
    rows = list(split_rows(bare if has_comments else lines, separator))
    data = [row for row in rows if count_values(row) >= 2]
    width = Counter(len(row.cells) for row in data).most_common(1)[0][0]
    rows = [row._replace(cells=retyped(row.cells, width)) for row in rows]
    usual = [row for row in data if len(row.cells) == width]
    counts = values_by_column(usual)
    valued = [column for column, count in counts.items() if 2 * count >= paired_values(usual)]

    tables = _tables(rows, lines, Shape(separator, usual if separator in TOKENS else data), valued)
    if not tables:
        return None

    header, good = max(tables, key=lambda table: len(table[1]))
    body = [row for row in rows if row.first >= header.first_data_line and filled_width(row.cells)]
    row_width, width = width, len(header.names) or width
    if separator in TOKENS:
        body = [row for row in body if len(row.cells) == width] or body
    columns = [
        Column(
            index + 1,
            header.names[index] if header.names else "",
            tuple(names[index] for names in header.other_rows if index < len(names)),
            [row.cells[index] if index < len(row.cells) else "" for row in body],
        )
        for index in range(width)
    ]
    passed_over = sum(row.first < header.first_data_line for _, found in tables for row in found)
    spans = _spans([lines[row.first] for row in body], separator, width)
    notes = []
    if passed_over > header.is_numeric:
        line = header.first_data_line + 1
        notes.append(f"The table starts on line {line}; numbers above it were left out.")
    if header.is_short and separator == ",":  # unquoted decimal commas would look the same
        notes.append("The header is one name short, so the first column counts as row names.")
    return Layout(
        separator,
        columns,
        row_width,
        header.first_data_line,
        has_comments,
        spans,
        tuple(notes),
        len(good),
    )


def _tables(
    rows: list[Row], lines: list[str], shape: Shape, valued: list[int]
) -> list[tuple[Header, list[Row]]]:
    """Each header with the complete rows under it. A preamble can look like a small table."""
    tables: list[tuple[Header, list[Row]]] = []
    follows_data = False
    for index, row in enumerate(rows):
        kinds = [kind_of(row.cells[column]) for column in valued if column < len(row.cells)]
        is_data = sum(kind.is_value for kind in kinds) >= 2 and Kind.WORD not in kinds
        if is_data and not follows_data:
            header = find_header(rows, index, lines, shape, valued)
            if not tables or header.starts_new_table_after(tables[-1][0]):
                tables.append((header, []))
        if is_data:
            tables[-1][1].append(row)
        follows_data = is_data or (follows_data and not filled_width(row.cells))
    return tables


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
