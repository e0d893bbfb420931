"""What a program had besides its training points: the same before scaling, and a test set."""

import re
from collections.abc import Iterator
from itertools import islice, permutations, product

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset
from ..judging.evidence import Answer, Units
from .guesses import Columns
from .record import Record
from .search import Found

_MOST_OTHERS = 60
_MOST_NUMBERS = 40


class Surroundings:
    """As they were when the descent began, so that nothing it made is among them."""

    def __init__(self, record: Record, found: Found) -> None:
        self._found = found
        self._columns: list[Floats] = []
        self._numbers: list[float] = []
        self._names: dict[str, Floats] = {}
        began = found.guess.stretch.clocks[0]
        looks = [
            (loop.clocks[row], row, loop)
            for loop in record.loops
            for row, snapshot in loop.snapshots.items()
            if "outside" in snapshot and row < len(loop.clocks) and loop.clocks[row] <= began
        ]
        if looks:
            _, row, loop = max(looks, key=lambda look: look[0])
            distinct = {id(column): column for column in loop.columns_at(row, "outside").values()}
            self._columns = list(distinct.values())
            self._numbers = loop.snapshots[row]["outside numbers"]
            self._names = loop.columns_at(row, "outside")

    def header_point(self) -> tuple[float, float] | None:
        """The headings of its x and y in a table, if they are really its first point."""
        columns = self._found.guess.columns
        x = self._heading_of(columns.x)
        y = self._heading_of(columns.y)
        # Whole numbers may be real headings, such as years.
        if x is None or y is None or (x % 1 == 0 and y % 1 == 0):
            return None
        return x, y

    def _heading_of(self, used: Floats) -> float | None:
        low, high = np.nanmin(used), np.nanmax(used)
        for name, column in self._names.items():
            heading = re.search(r"\['\s*(-?\d+\.?\d*(?:[eE][-+]?\d+)?)'\]$", name)
            if column is used and heading and 2 * low - high <= float(heading[1]) <= 2 * high - low:
                return float(heading[1])
        return None

    def other_points(self) -> tuple[Dataset, ...]:
        pairs = (
            Columns("", "", x, y, "") for x, y in permutations(self._columns, 2) if len(x) == len(y)
        )
        others = [pair.data for pair in islice(pairs, _MOST_OTHERS) if pair.data]
        return *others, *filter(None, map(self._held_out_of, others))

    def _held_out_of(self, whole: Dataset) -> Dataset | None:
        """The points that it did not train on, if it trained on a part of these."""
        used = self._found.evidence.data
        if whole.count <= used.count:
            return None
        # A complex number holds a whole point, so that NumPy can look it up.
        is_used = np.isin(whole.x + 1j * whole.y, used.x + 1j * used.y)
        if np.count_nonzero(is_used) < used.count:
            return None
        return Columns("", "", whole.x[~is_used], whole.y[~is_used], "").data

    def units(self, answers: tuple[Answer, ...]) -> Units | None:
        """How its points were scaled. If that is in doubt, its own answer may settle it."""
        columns = self._found.guess.columns
        x_scalings = list(self._scalings(columns.x, columns.y))
        y_scalings = list(self._scalings(columns.y, columns.x))
        seen = [Units(*x, *y) for x, y in product(x_scalings or [(0, 1)], y_scalings or [(0, 1)])]
        if not (x_scalings or y_scalings):
            seen = []
        line = self._found.evidence.rows.line(-1)
        for slope, intercept, is_named, _ in answers:
            if not (is_named and slope and intercept) or slope.is_near(
                line[0], 1e-6 * abs(line[0])
            ):
                continue
            for units in (*seen, *self._from_its_numbers(slope.value, slope.slack, line[0])):
                m, b = units.unscaled(*line)
                has_digits = units in seen or slope.digits + intercept.digits >= 7
                if (
                    has_digits
                    and slope.is_near(m, 1e-6 * abs(m))
                    and intercept.is_near(b, 1e-6 * abs(b))
                ):
                    return units
        return seen[0] if seen else None

    def _scalings(self, used: Floats, other: Floats) -> Iterator[tuple[float, float]]:
        """Each centre and unit that, in a usual way, turned some column into this one."""
        # It may have been scaled first and split afterwards.
        wholes = [
            one for one in self._columns if len(one) > len(used) and np.isin(used[:20], one).all()
        ]
        for scaled, raw in product([used, *wholes], self._columns):
            if len(raw) != len(scaled) or raw is other or np.ptp(raw) == 0:
                continue
            unit = float(raw.std() / scaled.std())
            centre = float(raw.mean() - unit * scaled.mean())
            is_same = np.allclose([centre, unit], [0, 1], atol=1e-6)
            fits = np.abs(raw - (centre + unit * scaled)).max() <= 1e-5 * np.ptp(raw)
            if fits and not is_same and _is_usual(raw, centre, unit):
                yield (0.0 if abs(centre) < 1e-6 * np.ptp(raw) else centre), unit

    def _from_its_numbers(self, slope: float, slack: float, m: float) -> Iterator[Units]:
        """The points as they were read may be gone, while their mean and spread are still there."""
        numbers = [value for value in dict.fromkeys(self._numbers) if value][:_MOST_NUMBERS]
        spans = [high - low for high, low in permutations(numbers[:10], 2) if high > low]
        for x_unit, y_unit in product([*numbers, *spans], [1.0, *numbers, *spans]):
            if abs(m * y_unit / x_unit - slope) <= slack + 1e-6 * abs(slope):
                for x_centre, y_centre in product([0.0, *numbers], repeat=2):
                    yield Units(x_centre, x_unit, y_centre, y_unit)


def _is_usual(raw: Floats, centre: float, unit: float) -> bool:
    centres = np.array([0, raw.mean(), raw.min()])
    units = np.array(
        [raw.std(), raw.std(ddof=1), np.ptp(raw), np.abs(raw).max(), np.linalg.norm(raw)]
    )
    is_round = abs(np.log10(unit) - round(np.log10(unit))) < 1e-6
    has_a_usual_centre = (np.abs(centres - centre) <= 1e-5 * np.ptp(raw)).any()
    return bool(has_a_usual_centre and (is_round or np.isclose(units, unit, rtol=1e-5).any()))
