"""Turning the lists, arrays, tables and tensors of any library into plain floats."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterator
from math import copysign, inf, prod
from numbers import Number
from operator import itemgetter
from typing import Any

MOST_COLUMNS = 40
LONGEST_COLUMN = 5_000_000
SMALL = 4  # an array of up to so many numbers may be a vector of parameters

Selector = tuple[Any, ...]  # ("all",), ("column", j), ("row", i), ("keys",) or ("values",)
ALL = ("all",)


def is_number(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, (bool, complex))


def as_float(value: Any) -> float:
    try:
        return float(value.item() if hasattr(value, "item") else value)
    except OverflowError:  # a Python integer has no limit
        return copysign(inf, 1 if value > 0 else -1)


def shape_of(value: Any) -> tuple[int, ...] | None:
    """None for anything but an array, a tensor or a pandas object."""
    library = type(value).__module__.partition(".")[0]
    if library not in ("numpy", "pandas", "torch", "jax", "jaxlib", "tensorflow", "polars"):
        return None
    shape = getattr(value, "shape", None)
    return None if shape is None else tuple(shape)


def item_readers(value: Any, expression: str, shape: tuple[int, ...]) -> list[str]:
    """For a small array, an expression for each of its numbers. They must be quick to run."""
    places = range(prod(shape))
    if hasattr(value, "to_numpy"):
        return [f"{expression}.to_numpy().item({place})" for place in places]
    if hasattr(value, "detach") and len(places) == 1:
        return [f"{expression}.item()"]
    if hasattr(value, "detach"):
        return [f"{expression}.detach().reshape(-1)[{place}].item()" for place in places]
    if hasattr(value, "numpy"):
        return [f"{expression}.numpy().item({place})" for place in places]
    return [f"{expression}.item({place})" for place in places]


def selectors_of(value: Any) -> Iterator[tuple[str, Selector]]:
    """The columns that a value may hold: for each, the end of its name and how to get it."""
    shape = shape_of(value)
    if shape is not None and hasattr(value, "columns"):
        for place, label in enumerate(list(value.columns)[:MOST_COLUMNS]):
            yield f"[{label!r}]", ("column", place)
    elif shape is not None:
        yield from _selectors_for(shape)
    elif isinstance(value, dict) and len(value) > 1 and is_number(next(iter(value))):
        yield ".keys()", ("keys",)
        yield ".values()", ("values",)
    elif isinstance(value, (list, tuple, range)) and len(value) > 1:
        width = len(_fields(value[0]))
        if width == 1:
            yield "", ALL
        elif width <= min(MOST_COLUMNS, max(len(value), SMALL)):
            yield from ((f"[:,{place}]", ("column", place)) for place in range(width))


def _selectors_for(shape: tuple[int, ...]) -> Iterator[tuple[str, Selector]]:
    long_sides = [side for side in shape if side != 1]
    if len(long_sides) == 1:
        yield "", ALL
    elif len(long_sides) == 2:
        rows, columns = long_sides
        if columns <= MOST_COLUMNS and (columns <= rows or columns <= SMALL):
            yield from ((f"[:,{place}]", ("column", place)) for place in range(columns))
        if rows <= MOST_COLUMNS and (rows <= columns or rows <= SMALL):
            yield from ((f"[{place},:]", ("row", place)) for place in range(rows))


def column_of(value: Any, selector: Selector) -> bytes | None:
    """As packed 64-bit floats, or None if it is not all numbers or is too long."""
    try:
        shape = shape_of(value)
        if max(shape or [len(value)]) > LONGEST_COLUMN:
            return None
        if shape is None:
            return _from_python(value, selector)
        return _from_array(value, selector)
    except Exception:  # their objects may raise anything, and that must not stop their program
        return None


def _from_array(value: Any, selector: Selector) -> bytes:
    numpy = sys.modules["numpy"]  # whichever library made the array has loaded it
    if hasattr(value, "columns"):
        value = value.iloc[:, selector[1]]
        selector = ALL
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    table = numpy.asarray(value)
    if table.dtype.kind not in "fiuO":
        raise TypeError
    if selector[0] == "column":
        table = table.reshape(len(table), -1)[:, selector[1]]
    elif selector[0] == "row":
        table = table.reshape(len(table), -1)[selector[1]]
    return bytes(table.astype(float, copy=False).tobytes())


def _from_python(value: Any, selector: Selector) -> bytes:
    if selector[0] in ("keys", "values"):
        items = getattr(value, selector[0])()
    elif selector == ALL and is_number(value[0]):
        try:
            return array("d", value).tobytes()
        except TypeError:  # a history often starts with a plain 0, and goes on in arrays
            items = value
    elif (
        selector != ALL and type(value[0]) in (list, tuple) and type(value[0][selector[1]]) is float
    ):
        return array("d", map(itemgetter(selector[1]), value)).tobytes()  # the usual case, quickly
    else:
        place = 0 if selector == ALL else selector[1]
        items = (_fields(row)[place] for row in value)
    return array("d", map(as_float, items)).tobytes()


def _fields(row: Any) -> Any:
    """What one item of a list holds. A long array is a column of its own, and not a row."""
    if isinstance(row, (list, tuple)):
        return row
    if isinstance(row, dict):
        return list(row.values())
    shape = shape_of(row)
    if shape is not None:
        return row.reshape(-1) if shape and hasattr(row, "reshape") else [row]
    if is_number(row) or isinstance(row, str):
        return [row]
    return list(getattr(row, "__dict__", {}).values())
