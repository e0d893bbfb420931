"""Cells → numbers, with the decimal mark decided over the whole column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..errors import AmbiguityError
from ..formatting import quoted

MARKS = {"point": ".", "comma": ","}
_OTHER = {".": ",", ",": "."}
_CURRENCY = r"(?:[A-Z]{0,2}[$£¥€₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|zł|Kč)"
UNIT = (
    rf"(?:{_CURRENCY}|[%‰]|(?:°|deg) ?[CFK]?"
    r"|[GMkcdmµμun]?(?:m|g|s|[lL]|V|A|W|Wh|J|N|K|Hz|Pa|B|Ω|mol|bar|cal)[23²³]?"
    r"|(?i:h|hrs?|min|sec|days?|yrs?|years?|months?|hours?|minutes?|seconds?|met(?:er|re)s?"
    r"|ft|in|mi|miles|lbs?|oz|sq ?ft|mph|mpg|rpm|ppm|psi|ohms?|rad|dollars?|units?|percent))"
    r"(?:/\w+)?"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?:{_CURRENCY} ?)?(?P<sign>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eED](?P<power>[-+]?\d+))?"
    r"(?: ?(?:±|\+/-) ?[\d.,]+(?:[eE][-+]?\d+)?)?"  # a measurement's uncertainty
    rf"(?P<after>[-)]?) ?(?P<unit>{UNIT})?(?P<close>\)?)(?:\s+#.*)?"
)
# Digits as they may be written under each decimal mark: 1,234.5 or 12,34,567.8 or 1 234,5.
_WRITTEN = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:(?:[{group}' ]\d{{3}})+|(?:[{group}]\d\d)+[{group}]\d{{3}}))"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, group in _OTHER.items()
}
_SIGNS = "$£€%"  # common enough to be worth removing in bulk, from cells that are not odd
_ODD_CELL = {
    mark: rf"(?m)^(?!-?[$£€]?(?:[1-9]\d?\d?(?:[{group}]\d\d\d)+|\d+)(?:[{mark}]\d+)?(?: ?[€%])?$).+"
    for mark, group in _OTHER.items()
}
_QUOTED = re.compile(r"""=?(['"])(.*)\1""")
_TYPOGRAPHY = str.maketrans("−–’", "--'")


class Number(NamedTuple):
    readings: dict[str, float]  # by the decimal mark that each supposes
    unit: str

    @property
    def proves(self) -> str:
        """The decimal mark, if this cell alone settles it."""
        return next(iter(self.readings)) if len(self.readings) == 1 else ""


def unquoted(cell: str) -> str:
    """Without the quotes that CSV leaves on: '1', and a spreadsheet's ="1"."""
    cell = cell.strip()
    return match[2] if (match := _QUOTED.fullmatch(cell)) else cell


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> Number | None:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)
    match = _NUMBER.fullmatch(unquoted(cell))
    if not match:
        return None
    before, sign, digits, power, after, unit, close = match.groups("")
    signs = before + sign + after + close
    if signs not in ("", "+", "-", "()"):
        return None
    factor, readings = -1 if signs in ("-", "()") else 1, {}
    for mark, written in _WRITTEN.items():
        if written.fullmatch(digits):
            plain = digits.replace(_OTHER[mark], "").replace(" ", "").replace("'", "")
            readings[mark] = factor * float(f"{plain.replace(mark, '.')}e{power or 0}")
    if power and len(readings) == 2 and not digits.isdigit():  # 1,234E+05 has no thousands
        readings.pop("," if "." in digits else ".")
    return Number(readings, unit) if readings else None


class NumberColumn:
    """Collects a column in batches. Most are converted in bulk, once the mark is known."""

    def __init__(
        self, name: str, sample: Sequence[str], told: str | None, commas_nearby: bool
    ) -> None:
        self.name, self._told = name, MARKS.get(told or "", "")
        self._batches: list[Floats] = []
        self._size = 0
        self._proofs: dict[str, str] = {}  # decimal mark → the first cell that proved it
        self._doubts: list[tuple[int, dict[str, float]]] = []  # such as 1,234: row and readings
        self._doubtful: dict[str, str] = {}  # the mark in doubt → the first such cell
        self._assumed = ""  # a mark that bulk conversion relied on without proof
        self._saw_percent = False
        numbers = [number for number in map(parse_number, sample) if number]
        self._commas_nearby = commas_nearby or _dots_look_like_thousands(sample)
        units = Counter(number.unit for number in numbers if number.unit).most_common(1)
        self._unit = units[0][0] if units and 2 * units[0][1] >= len(numbers) else ""

    @property
    def bulk_mark(self) -> str:
        """The decimal mark that a batch may be read under without a look at each cell."""
        if not self._batches:
            return ""
        if self._proofs:
            return next(iter(self._proofs))
        return self._told or ("" if self._commas_nearby or "," in self._doubtful else ".")

    def add_values(self, values: Floats, mark: str = "") -> None:
        if mark and not self._proofs and not np.array_equal(values, values.round(), equal_nan=True):
            self._assumed = mark
        self._batches.append(values)
        self._size += len(values)

    def add(self, cells: list[str]) -> None:
        pointed = self._as_python_floats(cells)
        if pointed is None:
            self.add_values(np.array([*map(self._read, range(len(cells)), cells)]))
            return
        try:
            values = np.array(pointed, np.float64)
        except ValueError:
            values = np.array([*map(self._read_plain, range(len(cells)), cells, pointed)])
        self.add_values(values, self.bulk_mark)

    def finish(self) -> tuple[Floats, str, list[str]]:
        """The values, the column's name on an axis, and notes on what was decided."""
        values, notes = np.concatenate(self._batches), []
        self._batches.clear()
        if self._assumed and not self._told and self._assumed not in (self._proofs or "."):
            self._doubtful.setdefault(self._assumed, "1.234")
            raise self._ambiguity()
        if self._doubts:
            mark = self._settled_mark()
            for row, readings in self._doubts:
                values[row] = readings[mark]
        if self._saw_percent:
            notes.append(f"In {self.name}, percent signs were dropped: 12% counts as 12.")
        return values, self.name, notes

    def _as_python_floats(self, cells: list[str]) -> list[str] | None:
        """The batch respelled all at once, if that is safe. Odd cells will fail to convert."""
        text, mark = "\n".join(cells), self.bulk_mark
        if "_" in text or text.count("\n") != len(cells) - 1:  # float() would take 1_000
            return None
        is_dressed = any(sign in text for sign in _SIGNS + _OTHER.get(mark, ".,"))
        if is_dressed and not self._proofs:
            return None
        if is_dressed:
            self._saw_percent |= "%" in text
            text = re.sub(_ODD_CELL[mark], "?", text)
            for sign in _SIGNS + _OTHER[mark]:
                text = text.replace(sign, "")
        return text.replace(",", ".").split("\n") if is_dressed or mark == "," else cells

    def _read_plain(self, row: int, cell: str, pointed: str) -> float:
        try:
            return float(pointed)
        except ValueError:
            return self._read(row, cell)

    def _read(self, row: int, cell: str) -> float:
        number = parse_number(cell)
        # A stray "3 kg" among grams is skipped, and so reported, rather than taken as 3.
        if not number or (number.unit not in ("", self._unit) and not _is_sign(number.unit)):
            return nan
        self._saw_percent |= number.unit == "%"
        if number.proves:
            self._proofs.setdefault(number.proves, cell)
        elif number.readings["."] != number.readings[","]:
            self._doubts.append((self._size + row, number.readings))
            self._doubtful.setdefault("," if "," in cell else ".", cell)
        return next(iter(number.readings.values()))

    def _settled_mark(self) -> str:
        if len(self._proofs) == 1:
            return next(iter(self._proofs))
        if self._told:
            return self._told
        if self._proofs or self._commas_nearby or "," in self._doubtful:
            raise self._ambiguity()
        return "."

    def _ambiguity(self) -> AmbiguityError:
        cell = self._doubtful.get(",") or self._doubtful["."]
        number = parse_number(cell)
        readings = number.readings if number else {}
        return AmbiguityError(
            f"Column {quoted(self.name)} is ambiguous: nothing in it settles whether the mark in "
            f"{quoted(cell)} is a decimal mark or a thousands separator.",
            "decimal",
            {name: f"it is {readings[mark]:g}" for name, mark in MARKS.items()},
        )


def _dots_look_like_thousands(sample: Sequence[str]) -> bool:
    """1.200 beside 950, or 1.200 €: nobody writes decimals so, but it proves nothing."""
    cells = [cell.strip() for cell in sample]
    dotted = [cell for cell in cells if re.search(r"\d\.\d{3}(?!\d)", cell)]
    return bool(dotted) and ("€" in dotted[0] or any(len(c) == 3 and c.isdigit() for c in cells))


def _is_sign(unit: str) -> bool:
    return unit == "%" or re.fullmatch(_CURRENCY, unit) is not None
