"""Questions about rows that may not be points: summaries, unreadable cells and missing codes."""

import re
from collections.abc import Callable

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..errors import AmbiguityError, InputError
from ..formatting import counted, exact, quoted
from .body import Body, another_table_question
from .column import ReadColumn, Unread
from .figures import Flags, may_name_a_summary
from .forms import Kind
from .header import NEAR_YEARS, YEAR
from .rows import filled_width, shown
from .selection import NO_OTHER_CODE, Selection
from .summaries import find_summaries
from .typed import value_in

LineOf = Callable[[int], int]  # from a row of the table to its line in the file

MOST_UNREADABLE = 1 / 5  # of a column's filled cells
_ROUNDING = 1e-9  # of y's range; a smaller difference is only the computer's own
_STARTS_LIKE_A_VALUE = re.compile(r"\s*[^\w\s]{0,3}\s?\d")
_SKIP_OR_KEEP = {"skip": "leave it out", "keep": "every row is a point"}
_NINES = re.compile(r"-?9{2,}(?:\.9+)?|-?9\.9{2,}(?:e\d+)?")


# Summaries, and years that head the columns


def rows_to_skip(
    x: Floats, y: Floats, labels: dict[int, str], line_of: LineOf, told: Selection
) -> list[int]:
    """The rows that summarize the others. A doubtful one that would move the line is a question."""
    if told.totals == "keep":
        return []
    found = find_summaries(x, y, labels)
    if not (found.likely or found.possible):
        return sorted(found.proved)

    is_sure = np.isfinite(x) & np.isfinite(y)
    is_sure[list(found.proved | found.likely | found.possible)] = False
    if is_sure.sum() < 3 or np.ptp(x[is_sure]) == 0:
        return sorted(found.proved)  # too few rows are left to judge by

    possible = np.array(sorted(found.possible), np.int64)
    doubtful = sorted(found.likely | set(possible[_stand_out(x, y, is_sure, possible)].tolist()))
    if told.totals == "skip":
        return sorted([*found.proved, *doubtful])
    if doubtful and _would_move_the_line(x, y, is_sure, doubtful):
        raise _summary_question(x, y, doubtful, labels, line_of)
    return sorted(found.proved)


def _summary_question(
    x: Floats, y: Floats, rows: list[int], labels: dict[int, str], line_of: LineOf
) -> AmbiguityError:
    first = rows[0]
    label = f"{quoted(labels[first])} with " if first in labels else ""
    doubt = (
        f"Line {line_of(first)}, {label}{exact(x[first])} and {exact(y[first])}, "
        "may be a total or another summary of the other rows."
    )
    if len(rows) > 1:
        doubt += f" So may {counted(len(rows) - 1, 'more row')}."
    return AmbiguityError(doubt, "totals", _SKIP_OR_KEEP)


def years_to_skip(x: Floats, y: Floats, line_of: LineOf, told: Selection) -> list[int]:
    """A first point such as 2022, 2023 may be part of the header."""
    if told.totals == "keep" or not (_is_a_year(x[0]) and _is_a_year(y[0])):
        return []
    is_sure = np.isfinite(x) & np.isfinite(y)
    is_sure[0] = False
    if is_sure.sum() < 3 or np.ptp(x[is_sure]) == 0:
        return []
    is_far = _is_far(x[0], x[is_sure]) and _is_far(y[0], y[is_sure])
    others_are_alike = np.median(np.abs(x[is_sure] - y[is_sure])) <= NEAR_YEARS
    is_one_year_apart = abs(x[0] - y[0]) == 1 and not others_are_alike
    if not (is_far or is_one_year_apart):
        return []
    if told.totals == "skip":
        return [0]
    if not _would_move_the_line(x, y, is_sure, [0]):
        return []
    doubt = f"Line {line_of(0)}, {exact(x[0])} and {exact(y[0])}, may be years in the header."
    raise AmbiguityError(doubt, "totals", _SKIP_OR_KEEP)


def _is_a_year(value: float) -> bool:
    return YEAR.fullmatch(exact(value)) is not None


# Rows that were left out as another table


def ask_about_the_rest(x: ReadColumn, y: ReadColumn, body: Body, told: Selection) -> None:
    """A row such as "pending, TBD" looks like a header, but the rows below it are like ours."""
    gap = body.end
    if gap is None or told.tables or (gap.has_title and gap.has_blank):
        return
    is_last_line = gap.next_line >= body.table.contents.last_line  # as under "slope, intercept"
    used = [one for one in body.table.layout.columns if one.name or one.kind is not Kind.MISSING]
    is_wider = filled_width(list(map(shown, gap.next_cells))) > used[-1].position
    is_point = np.isfinite(x.values) & np.isfinite(y.values)
    if is_last_line or is_wider or not is_point.any():
        return
    next_x = value_in(x, shown(gap.next_cells[x.column.index]))
    next_y = value_in(y, shown(gap.next_cells[y.column.index]))
    starts_again = next_x == x.values[is_point][0]
    if starts_again or not np.isfinite([next_x, next_y]).all():
        return
    if not (_is_far(next_x, x.values[is_point]) or _is_far(next_y, y.values[is_point])):
        raise another_table_question(gap, told)


# Cells that cannot be read


def ask_about_unreadable_cells(x: ReadColumn, y: ReadColumn, body: Body, told: Selection) -> None:
    """A few odd cells are skipped and counted. Losing many could change the line unnoticed."""
    if not (x.unread or y.unread):
        return
    points = np.flatnonzero(np.isfinite(x.values) & np.isfinite(y.values))
    for read, other in ((x, y), (y, x)):
        lost = [_lost_rows(unread, read, other, points) for unread in read.unread]
        lost_count = sum(len(rows) for rows in lost)
        filled_count = lost_count + int(np.isfinite(read.values).sum())
        if lost_count <= MOST_UNREADABLE * filled_count:
            continue
        line = body.line_of(int(np.concatenate(lost).min()))
        doubt = (
            f"In {quoted(read.column.label)}, {lost_count:,} of {filled_count:,} filled cells "
            f"cannot be read, such as {quoted(body.cell_at(line, read.column))} on line {line}."
        )
        if len(points) < 2 or np.ptp(x.values[points]) == 0:
            raise InputError(f"{doubt} That leaves too few points for a line.")
        if not told.unreadable:
            answer = f"fit the other {counted(len(points), 'row')}"
            raise AmbiguityError(doubt, "unreadable", {"skip": answer})


def _lost_rows(unread: Unread, read: ReadColumn, other: ReadColumn, points: Indices) -> Indices:
    """Leave out the words that were never meant as values: titles, headers and labels."""
    if _STARTS_LIKE_A_VALUE.match(unread.example):
        return unread.rows
    if may_name_a_summary(unread.example):
        return unread.rows[:0]
    rows: Indices = unread.rows[np.isfinite(other.values[unread.rows])]
    if read.column.position < other.column.position and len(points):
        rows = rows[rows < points[-1]]  # below the data, "Slope, 2.1" is a label and its figure
    return rows


# Codes for a missing value


def ask_about_codes(x: ReadColumn, y: ReadColumn, told: Selection) -> None:
    """A far-off number made of nines may stand for a missing value."""
    if told.has_every_code:
        return
    for column in (x, y):
        codes = _nines_at_the_ends(column.values)
        for code in codes:
            if _is_suspect(code, codes, column.values, x.values, y.values):
                raise _code_question(column.column.label, code, told)


def _is_suspect(code: float, codes: list[float], values: Floats, x: Floats, y: Floats) -> bool:
    """`values` is x or y. The code is judged against the points that hold none of the `codes`."""
    is_sure = np.isfinite(x) & np.isfinite(y) & ~np.isin(values, codes)
    if is_sure.sum() < 2 or not _is_far(code, values[is_sure]) or np.ptp(x[is_sure]) == 0:
        return False
    return bool(_are_off_the_line(x, y, is_sure, np.flatnonzero(values == code)).any())


def _nines_at_the_ends(values: Floats) -> list[float]:
    """One file may have several codes, one behind another."""
    codes: list[float] = []
    while len(values):
        ends = {float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}
        found = sorted(end for end in ends if _NINES.fullmatch(exact(end)))
        if not found:
            break
        codes += found
        values = values[~np.isin(values, found)]
    return codes


def _is_far(code: float, others: Floats) -> bool:
    lowest, highest = float(others.min()), float(others.max())
    if code < 0 <= lowest:
        return True
    distance = max(lowest - code, code - highest)
    ranges_away = 5 if code == 99 else 2  # 99 is an ordinary score, so it has to lie further out
    return distance > ranges_away * (highest - lowest)


def _code_question(name: str, code: float, told: Selection) -> AmbiguityError:
    """Each answer repeats the codes that are already known, so that neither takes them back."""
    known = [exact(known_code) for known_code in told.missing_codes]
    return AmbiguityError(
        f"Column {quoted(name)} is ambiguous: {exact(code)} lies far from its other values, "
        "and may be a code for a missing one.",
        "missing",
        {
            ",".join([*known, exact(code)]): "skip those rows",
            ",".join([*known, NO_OTHER_CODE]): "it is a value",
        },
    )


# What a doubtful row would do to the line through the sure ones


def _heights(x: Floats, y: Floats, at: Floats) -> Floats:
    """The least-squares line through these points, at some values of x."""
    across = x - x.mean()
    slope = across @ (y - y.mean()) / (across @ across)
    return np.asarray(y.mean() + slope * (at - x.mean()))


def _would_move_the_line(x: Floats, y: Floats, is_sure: Flags, rows: list[int]) -> bool:
    with_rows = is_sure.copy()
    with_rows[rows] = True
    ends = np.array([x[is_sure].min(), x[is_sure].max()])
    shift = _heights(x[with_rows], y[with_rows], ends) - _heights(x[is_sure], y[is_sure], ends)
    scatter = np.std(y[is_sure] - _heights(x[is_sure], y[is_sure], x[is_sure]))
    y_range = np.ptp(y[is_sure])
    negligible = min(y_range / 1000, scatter / 10) + _ROUNDING * y_range
    return bool(np.abs(shift).max() > negligible)


def _are_off_the_line(x: Floats, y: Floats, is_sure: Flags, rows: Indices) -> Flags:
    """Whether each row misses the line by far more than any sure row does."""
    misses = np.abs(y - _heights(x[is_sure], y[is_sure], x))
    allowed = 3 * misses[is_sure].max() + _ROUNDING * np.ptp(y[is_sure])
    return np.asarray(misses[rows] > allowed)


def _stand_out(x: Floats, y: Floats, is_sure: Flags, rows: Indices) -> Flags:
    """A total lies far along the line, and a figure such as an SD lies off it."""
    lowest, highest = x[is_sure].min(), x[is_sure].max()
    distances = np.maximum(lowest - x[rows], x[rows] - highest)
    is_far_along = distances > highest - lowest
    return np.asarray(is_far_along | _are_off_the_line(x, y, is_sure, rows))
