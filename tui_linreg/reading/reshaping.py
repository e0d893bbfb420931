"""Points that are not laid out as plain columns → text in which they are."""

import csv
import re
from io import StringIO
from itertools import zip_longest

from .forms import Kind, kind_of
from .rows import filled_width, split_rows
from .separator import find_separator

_QUOTED_ROW = re.compile(r'^"(.*)"$', re.MULTILINE)
_BRACKETED_ROW = re.compile(r"^[ \t]*[(\[{]{1,2}(.*[^)\]}\n])[)\]}]{1,2},?[ \t]*$", re.MULTILINE)
_LABELLED = re.compile(r"(?:([^\W\d][^:=,;\t]*)[:=])?(.*)")
_HEAD, _LONGEST_ROWS = 10_000, 200_000  # characters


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
    if len(text) > _LONGEST_ROWS:
        return None
    lines = [line.strip(" ") for line in text.split("\n") if line.strip(",;\t ")]
    if len(lines) != 2:
        return None
    labels, bodies = zip(*(_LABELLED.findall(line)[0] for line in lines), strict=True)
    text = "\n".join(body.strip(" [];") for body in bodies)
    separator = find_separator(text)
    if separator is None:
        return None
    rows = [row.cells[: filled_width(row.cells)] for row in split_rows(text, separator)]
    kinds = [[kind_of(cell) for cell in cells] for cells in rows]
    if any(Kind.WORD in row[1:] or sum(kind.is_value for kind in row) < 3 for row in kinds):
        return None
    columns = StringIO()
    writer = csv.writer(columns, delimiter=";" if separator == ";" else "\t", lineterminator="\n")
    writer.writerows([labels] if any(labels) else [])
    writer.writerows(zip_longest(*rows))
    return columns.getvalue()
