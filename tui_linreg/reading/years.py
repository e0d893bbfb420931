"""A row of years under the names. It looks like the first point, but belongs to the header."""

from itertools import pairwise, zip_longest

from .forms import Kind, kind_of
from .header import NEAR_YEARS, YEAR, Header, tidy
from .rows import Row, filled_width
from .selection import Selection

_ROWS_COMPARED = 6


def with_row_of_years(header: Header, rows: list[Row], told: Selection) -> Header:
    """Sales above 2022 is named "Sales 2022", and either part picks the column."""
    index = _where_years_would_be(header, rows)
    years = tidy(rows[index].cells)
    upper = list(header.names)
    below = [row.cells for row in rows[index + 1 :][:_ROWS_COMPARED] if filled_width(row.cells)]
    if not below:
        return header
    if _leaves_out_the_index(years, below[-1]):
        upper = ["", *upper] if len(upper) == len(years) else []
        years = ["", *years]
    if not _heads_the_columns(years, upper, below, told):
        return header

    names = _joined(upper, years)
    first_row = index + 1
    if not names[0] and len(below) > 1 and _is_a_lone_word(rows[first_row].cells):
        names[0] = tidy(rows[first_row].cells)[0]  # pandas names its index on a line of its own
        first_row += 1
    other_rows = [row for row in (upper, years) if row] + list(header.other_rows)
    return header._replace(first_row=first_row, names=names, other_rows=other_rows)


def _where_years_would_be(header: Header, rows: list[Row]) -> int:
    """The first row of data, unless a row of years with no names above it was passed over."""
    filled = (n for n in range(header.first_row, len(rows)) if filled_width(rows[n].cells))
    first = next(filled)
    if header.names or first == 0:
        return first
    return first - 1 if _leaves_out_the_index(rows[first - 1].cells, rows[first].cells) else first


def _leaves_out_the_index(cells: list[str], below: list[str]) -> bool:
    """A printed DataFrame has nothing above its row numbers."""
    is_one_short = len(cells) == len(below) - 1
    return is_one_short and all(map(YEAR.fullmatch, cells))


def _joined(upper: list[str], years: list[str]) -> list[str]:
    """A merged cell is saved over its first column only, but it names the following years too."""
    names = []
    merged = ""
    for name, year in zip_longest(upper, years, fillvalue=""):
        is_year = YEAR.fullmatch(year) is not None
        if is_year:
            name = name or merged
        merged = name if is_year else ""
        names.append(f"{name} {year}".strip())
    return names


def _heads_the_columns(
    cells: list[str], names: list[str], below: list[list[str]], told: Selection
) -> bool:
    """A point can be 2000, 2010 too, so something besides the years has to show it."""
    columns = [index for index, cell in enumerate(cells) if kind_of(cell).is_value]
    if len(columns) < 2 or not all(YEAR.fullmatch(cells[index]) for index in columns):
        return False
    if len(cells) != len(below[-1]) or (names and filled_width(cells) > len(names)):
        return False  # the cells may not stand under their names

    above = [names[index] for index in columns] if names else []
    has_shared_name = len(set(above)) < len(above) or (any(above) and not all(above[1:]))
    lacks_its_label = not cells[0] and all(row[0].strip() for row in below)
    if has_shared_name and lacks_its_label:
        return True
    if any(_holds_years(index, below) for index in columns):
        return False
    years = [int(cells[index]) for index in columns]
    are_near = all(abs(right - left) <= NEAR_YEARS for left, right in pairwise(years))
    is_named_by_user = any(wanted in cells for wanted in told.column_numbers)
    return has_shared_name or is_named_by_user or (lacks_its_label and are_near)


def _holds_years(index: int, rows: list[list[str]]) -> bool:
    years = [row for row in rows if index < len(row) and YEAR.fullmatch(row[index].strip())]
    return len(years) >= len(rows) / 2


def _is_a_lone_word(cells: list[str]) -> bool:
    return filled_width(cells) == 1 and kind_of(cells[0]) is Kind.WORD
