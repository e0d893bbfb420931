"""Points that are not laid out as plain columns → text in which they are."""

import csv
import re
from io import StringIO
from itertools import islice, zip_longest

from .forms import Kind, kind_of
from .rows import filled_width, split_rows
from .separator import find_separator

_QUOTED_ROW = re.compile(r'^"(.*)"$', re.MULTILINE)
_BRACKETED_ROW = re.compile(r"^[ \t]*[(\[{]{1,2}(.*[^)\]}\n])[)\]}]{1,2},?[ \t]*$", re.MULTILINE)
_LABELLED = re.compile(r"(?:([^\W\d][^:=,;\t]*)[:=])?(.*)")
_FILLED_LINE = re.compile(r"^[,;\t ]*[^,;\t \n].*", re.MULTILINE)
_COMMA_AFTER_A_VALUE = re.compile(r"\d[^\s,]{0,3}, ")
_HEAD = 10_000  # characters


def unwrapped(text: str) -> str | None:
    """Rows typed as (1, 2), or saved as "1,2.5" because each was pasted into a single cell."""
    head = text[:_HEAD]
    # "1,200" alone is one number, so some row has to show that it holds several cells.
    rows = _QUOTED_ROW.findall(head)
    if any(re.search("[,;\t]", row) and kind_of(row) is Kind.WORD for row in rows):
        return _QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)
    return _BRACKETED_ROW.sub(r"\1", text) if _BRACKETED_ROW.search(head) else None


def transposed(text: str) -> str | None:
    """A row of x above a row of y, as textbooks print them, or typed as x = [1, 2, 3]."""
    lines = [line[0].strip(" ") for line in islice(_FILLED_LINE.finditer(text), 3)]
    if len(lines) != 2:
        return None
    labels, bodies = zip(*(_LABELLED.findall(line)[0] for line in lines), strict=True)
    text = "\n".join(body.strip(" [];") for body in bodies)
    separator = find_separator(text)
    if separator is None:
        return None
    rows = [row.cells[: filled_width(row.cells)] for row in split_rows(text, separator)]
    if not all(_is_a_row_of_values(cells) for cells in rows):
        return None
    columns = StringIO()
    writer = csv.writer(columns, delimiter=";" if separator == ";" else "\t", lineterminator="\n")
    if any(labels):
        writer.writerow(labels)
    writer.writerows(zip_longest(*rows))
    return columns.getvalue()


def _is_a_row_of_values(cells: list[str]) -> bool:
    """Three or more, with perhaps a name before them."""
    kinds = [kind_of(cell) for cell in cells]
    return Kind.WORD not in kinds[1:] and sum(kind.is_value for kind in kinds) >= 3


def without_commas_beside_spaces(text: str, sample: str) -> str | None:
    """A logger may part some cells with a space and others with a comma too: 10:00 21.0C, 22.1C."""
    lines = sample.splitlines()
    mixed = [line for line in lines if _COMMA_AFTER_A_VALUE.search(line)]
    if len(mixed) <= len(lines) / 2:
        return None
    return text.replace(", ", "  ")  # as long as before, so that every row keeps its place
