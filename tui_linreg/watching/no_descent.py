"""What to say when no descent was found: the likely reason, and what was seen."""

from math import prod

import numpy as np

from ..formatting import counted, printable
from .record import Record, RecordedLoop, place
from .recorder.values import LONGEST_COLUMN
from .stretches import carried_names, stretches_of

_MOST_LISTED = 8
_MOST_LINES = 9


def why_none(record: Record) -> tuple[str, list[str]]:
    """A message, and some lines of detail."""
    loops = sorted(record.loops, key=lambda loop: loop.clocks[0] - loop.clocks[-1])  # longest first
    for explain in (_too_many_points, _blank_cells, _several_features):
        for loop in loops:
            if message := explain(loop):
                return message, []
    seen = [line for loop in loops if _may_descend(loop) for line in _what_was_seen(loop)]
    if seen:
        message = (
            "no two of its numbers behave as the slope and intercept of a line under a squared "
            "error, so it may be a curve, or logistic regression. If it is a line, name them with "
            "--parameters M,B, and the points with --points X,Y."
        )
        return message, seen[:_MOST_LINES]
    if record.mishaps:
        return "it stopped before it had taken a step.", []
    advice = "A descent is seen only in a for or a while loop, with the update indented inside it."
    return "no descent was found: no loop improves a number from pass to pass.", [advice]


def _may_descend(loop: RecordedLoop) -> bool:
    return any(name not in loop.totals for name in carried_names(loop))


def _too_many_points(loop: RecordedLoop) -> str:
    for name, shape in loop.snapshots[0]["shapes"].items():
        if max(shape, default=0) > LONGEST_COLUMN:
            return f"{printable(name)} is over the limit of {LONGEST_COLUMN:,} points."
    return ""


def _blank_cells(loop: RecordedLoop) -> str:
    turned_nan = [name for name in carried_names(loop) if np.isnan(loop.series[name][-1])]
    for name, column in loop.columns_at(0).items() if turned_nan else ():
        blank = np.flatnonzero(np.isnan(column)) + 1
        if 0 < len(blank) < len(column):
            rows = ", ".join(map(str, blank[:5])) + (", …" if len(blank) > 5 else "")
            return (
                f"{printable(name)} has {counted(len(blank), 'blank cell')} (at row {rows}), so "
                f"{printable(turned_nan[0])} becomes NaN and the steps cannot be judged. "
                "Drop those rows first, with dropna() in pandas."
            )
    return ""


def _several_features(loop: RecordedLoop) -> str:
    """Parameters that change, beside a table of points with a column for each of them."""
    first = loop.snapshots[0]
    shapes = first["shapes"]
    before = loop.columns_at(0)
    after = loop.columns_at(1)
    widths = {min(shape) for shape in shapes.values() if len(shape) == 2 and min(shape) > 1}
    has_ones = any((column == 1).all() for column in before.values())
    moving = [name for name in carried_names(loop) if np.ptp(loop.series[name]) != 0]
    for name, column in before.items():
        has_changed = after.get(name, column) is not column and not loop.is_temporary(name)
        count = len(column)
        has_a_bias = any(not one.startswith(f"{name}[") for one in moving)
        fits_a_table = bool(widths & {count, count - 1}) or (not shapes and count <= 20)
        is_a_vector = prod(shapes.get(name, [count])) == count
        if (
            has_changed
            and is_a_vector
            and fits_a_table
            and (count > 2 or (has_a_bias and not has_ones))
        ):
            return (
                f"it fits several features: {printable(name)} holds {count} weights. "
                "Only a line, y = mx + b, can be judged."
            )
    if len(moving) >= 3 and _move_together(loop, moving[:6]):
        names = printable(", ".join(moving[:6]))
        return f"it fits several features, with {names}. Only a line, y = mx + b, can be judged."
    return ""


def _move_together(loop: RecordedLoop, names: list[str]) -> bool:
    """Whether each move is a linear function of them all, as in descent on a squared error."""
    stretch = next(stretches_of(loop, tuple(names)))
    values = np.column_stack([stretch.series[name][:40] for name in names])
    if len(values) < len(names) + 6 or not np.isfinite(values).all():
        return False
    table = np.column_stack([values[:-1], np.ones(len(values) - 1)])
    moves = np.diff(values, axis=0)
    solution = np.linalg.lstsq(table, moves, rcond=None)[0]
    return bool(np.abs(table @ solution - moves).max() <= 1e-7 * np.abs(moves).max())


def _what_was_seen(loop: RecordedLoop) -> list[str]:
    numbers = ", ".join(carried_names(loop)[:_MOST_LISTED])
    columns = [f"{name} ({len(column):,})" for name, column in loop.columns_at(0).items()]
    return [
        f"  The loop at {place(loop.source, loop.first)}",
        f"    changes: {printable(numbers)}",
        f"    and reads: {printable(', '.join(columns[:_MOST_LISTED])) or 'no column of numbers'}",
    ]
