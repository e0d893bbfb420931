"""Rows that hold numbers but are not points: summaries, and codes for a missing value."""

import re
from collections import Counter

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags
from ..errors import AmbiguityError
from ..formatting import exact, quoted
from .selection import Selection

_SURE = (
    r"(?:grand[ -]?|sub[ -]?)?totals?|totale|totaal|sum(?:me|a|ma)?|somme|(?:ins)?gesamt|итого"
    r"|всего"
    r"|合計|合计|mean|mittelwert|moyenne|median|s\.?d\.?|s[te]d?\.? ?dev\w*|std|standard \w+"
    r"|variance|standardabweichung|[ée]cart[ -]type|desviaci[óo]n\b.*|durchschnitt|среднее|平均"
)
_LIKELY = r"average|avg|media|promedio|min(?:imum)?|max(?:imum)?|count|all|overall|range|se|\d\d%"
SUMMARY_LABEL = re.compile(rf"(?i)(?:^|\W)(?:{_SURE}|{_LIKELY})(?:\W|$)|^n$")
_IS_SURE = re.compile(rf"(?i)\W*(?:{_SURE})\W*(?:\(.*\))?")
_STATISTICS = {
    "min": "(?i)min",
    "max": "(?i)max",
    "sum": "(?i)tota|s[uo]m|gesamt|^all|итого|всего|合",
}
_NINES = re.compile(r"-?9{2,}(?:\.9+)?|-?9\.9{2,}(?:e\d+)?")
_MOST_LABELS = 2000  # beyond this, they are a category


def summary_rows(x: Floats, y: Floats, labels: dict[int, str], told: Selection) -> list[int]:
    """A label such as Max may be a name, so it counts only where the numbers bear it out."""
    usable = np.isfinite(x) & np.isfinite(y) if labels else None
    labels = {row: label for row, label in labels.items() if usable is not None and usable[row]}
    found: set[int] = set()
    if usable is not None and 0 < len(labels) <= _MOST_LABELS:
        usable[list(labels)] = False
        edges, points = [-1, *labels, len(x)], (x[usable], y[usable])
        overall = [_statistics(values) for values in points]
        for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
            runs = slice(before + 1, row), slice(row + 1, after)
            near = [[_statistics(v[run][usable[run]]) for v in (x, y)] for run in runs]
            if any(_sums_up(labels[row], (x[row], y[row]), of) for of in (overall, *near)):
                found.add(row)
        uses = Counter(label.casefold() for label in labels.values())
        is_rare = {
            row: uses[label.casefold()] <= max(2, len(x) / 5) for row, label in labels.items()
        }
        if usable.sum() >= 2:
            found |= {row for row in labels if is_rare[row] and _IS_SURE.fullmatch(labels[row])}
        for rows in (list(labels), list(labels)[::-1]):  # the rest of a block of summaries
            for row in rows:
                if {row - 1, row + 1} & found and is_rare[row]:
                    found.add(row)
    return sorted(found) or _unlabelled_total(x, y, told)


def _statistics(values: Floats) -> dict[str, float]:
    if len(values) < 2:
        return {}
    spread = float(np.ptp(values))
    figures = {"sum": values.sum(), "mean": values.mean(), "min": values.min(), "max": values.max()}
    return {name: float(value) for name, value in figures.items()} | {"spread": spread}


def _sums_up(label: str, point: tuple[float, float], statistics: list[dict[str, float]]) -> bool:
    name = next((name for name, words in _STATISTICS.items() if re.search(words, label)), "mean")
    agreed = [
        abs(value - of[name]) <= _slack(name, value, of["spread"])
        for value, of in zip(point, statistics, strict=True)
        if of
    ]
    # One column will do, as a row of totals may give a year or a mean in the other.
    return bool(agreed) and (all(agreed) if name in ("min", "max") else agreed[-1])


def _slack(name: str, value: float, spread: float) -> float:
    """A mean is rounded to the digits that it is written with."""
    places = len(exact(value).partition(".")[2])
    return (
        0 if name in ("min", "max") else min(0.51 * 10.0**-places, spread / 20) + abs(value) / 1e9
    )


def _unlabelled_total(x: Floats, y: Floats, told: Selection) -> list[int]:
    tail = np.flatnonzero(np.isfinite(x[-20:] + y[-20:]))
    if not len(tail) or told.totals == "keep":
        return []
    last = max(0, len(x) - 20) + int(tail[-1])
    if last < 3 or not (x[last] and y[last]):
        return []
    for values in (x, y):  # most files are cleared by the first, quick sum
        total = values[:last].sum()
        if not np.isclose(
            total if total == total else np.nansum(values[:last]), values[last], 1e-9, 0
        ):
            return []
    if told.totals or not _is_off_the_line(x, y, np.arange(len(x)) == last):
        return [last] * bool(told.totals)
    raise AmbiguityError(
        f"The last row, {exact(x[last])} and {exact(y[last])}, is the sum of the rows above it.",
        "totals",
        {"skip": "it is a total", "keep": "it is a point"},
    )


def ask_about_codes(x: Floats, y: Floats, names: tuple[str, str], told: Selection) -> None:
    """A far-off number made of nines may stand for a missing value."""
    for values, name in zip((x, y), names, strict=True) if told.missing != () else ():
        codes = _nines_at_the_ends(values)
        for code in codes:
            is_code = np.isin(values, codes)
            others = values[np.isfinite(values) & ~is_code]
            if len(others) < 2:
                continue
            distance = max(others.min() - code, code - others.max())
            reach = np.ptp(others) * (5 if code == 99 else 2)
            is_far = distance > reach or code < 0 <= others.min()
            if is_far and _is_off_the_line(x, y, values == code, is_code):
                both = ",".join(map(exact, (*(told.missing or ()), code)))
                raise AmbiguityError(
                    f"Column {quoted(name)} is ambiguous: {exact(code)} lies far from its other "
                    "values, and may be a code for a missing one.",
                    "missing",
                    {both: "skip those rows", "none": "it is a value"},
                )


def _nines_at_the_ends(values: Floats) -> list[float]:
    """One file may have several codes, one behind another."""
    codes: list[float] = []
    while len(values):
        ends = {float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}
        found = sorted(end for end in ends if _NINES.fullmatch(exact(end)))
        if not found:
            break
        codes, values = codes + found, values[~np.isin(values, found)]
    return codes


def _is_off_the_line(x: Floats, y: Floats, suspect: Flags, doubtful: Flags | bool = False) -> bool:
    """Whether keeping these rows would make a difference to the line."""
    rest = ~(suspect | doubtful) & np.isfinite(x + y)
    if rest.sum() < 2:
        return False
    across, up = x - x[rest].mean(), y - y[rest].mean()
    misses = abs(up - across * (across[rest] @ up[rest]) / (across[rest] @ across[rest]))
    allowed = 3 * misses[rest].max() + 1e-9 * np.ptp(y[rest])
    return bool((misses[suspect] > allowed).any())
