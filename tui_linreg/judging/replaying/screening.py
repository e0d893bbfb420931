"""Sifting many programs at once, by a few of a log's numbers."""

from collections.abc import Iterator
from math import log10, sqrt
from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.curvature import Curvature
from ...engine.dataset import Dataset, Flags, Indices
from ..costs import right_costs, wrong_costs
from ..evidence import Units
from .paths import Paths
from .programs import Family, LikelyProgram
from .sightings import MOST_STEPS, LoggedValues, Numbering, Sightings, Start
from .versions import Version

_USUAL_STRIDES = (1, 100, 10, 50, 1000, 20, 5, 200, 500, 2, 25, 250, 150, 30, 40, 3, 4, 15, 300)
_MOST_LINES = 12_000  # that are worked out to sift one family
_MOST_ERRORS = 20_000  # that are worked out for the mean absolute error
_MOST_HYPOTHESES = 10  # that go on from one family to the full comparison
_FEW_LINES = 200
OVERFLOWING = 1e15  # from here on, a program's squares may overflow 32 bits


class Hypothesis(NamedTuple):
    """One program, and one way in which it might have printed the log."""

    seen: Sightings
    version: Version
    program: LikelyProgram
    paths: Paths  # of this program alone
    start: Start
    numbering: Numbering
    printed_in: Units  # the version's own, if the log gives its lines in the data's units
    doubt: float  # of the numbering

    @property
    def first_step(self) -> int:
        """The step that its start is at."""
        return int(self.numbering.steps(self.seen.lead)[0]) if self.start.is_first_row else 0

    def lines(self, steps: Indices, precision: float) -> tuple[Floats, Floats]:
        """m and b at these steps, and how far a faithful program's may be from them."""
        counts = steps - self.first_step
        lines, spread = self.paths.lines(self.start, counts)
        rate = np.array([self.program.product])
        errors = spread + _drift(self.version.data, lines, counts, rate, precision)
        return lines[0], errors[0]


def numberings_of(seen: Sightings, start: Start, wanted: int | None) -> list[Numbering]:
    """The likeliest first. A line may be printed before its update or after it."""
    counts = seen.lead.counts
    if seen.is_one_row and not seen.is_numbered:
        firsts = [wanted] if wanted else []
        firsts += [count + slip for slip in (0, 1, -1) for count in seen.step_counts]
        firsts += [2 * wanted, 3 * wanted] if wanted else []  # a cell that was run again
        options = [Numbering(first) for first in firsts]
    elif seen.is_numbered:
        options = [Numbering(first) for first in ([0] if start.is_first_row else [0, 1, -1])]
    else:
        totals = [total for total in (wanted, *seen.step_counts) if total]
        fitting = [total // rows for total in totals for rows in (len(counts), len(counts) - 1)]
        strides = [stride for stride in (1, *fitting, *_USUAL_STRIDES) if stride]
        options = []
        for stride in strides:
            firsts = [0] if start.is_first_row else [1, 0, stride, stride - 1]
            options += [Numbering(first, stride) for first in firsts]
    return [
        one
        for one in dict.fromkeys(options)
        if one.first + counts[0] >= 0 and one.first + one.stride * counts[-1] <= MOST_STEPS + 1
    ]


def promising_hypotheses(
    family: Family, seen: Sightings, start: Start, wanted: int | None
) -> Iterator[Hypothesis]:
    """Those that give the telling rows."""
    for printed_in in _units_to_try(family.version, seen, start):
        for numberings, are_solved in _numbering_tables(family, seen, start, wanted, printed_in):
            fits = _fits(family, seen, start, numberings, printed_in)
            for place, program in np.argwhere(fits.T)[:_MOST_HYPOTHESES].tolist():
                own = numberings[program] if are_solved else numberings[0]
                numbering = Numbering(*own[place].tolist())
                doubt = _doubt_of(seen, wanted, numbering)
                yield Hypothesis(
                    seen,
                    family.version,
                    family.programs[program],
                    family.paths.only(program),
                    start,
                    numbering,
                    printed_in,
                    max(0.3, log10(numbering.first)) if are_solved else doubt,
                )


def _doubt_of(seen: Sightings, wanted: int | None, numbering: Numbering) -> float:
    is_run_again = seen.is_one_row and wanted and numbering.first >= 2 * wanted
    return 1.0 if numbering.stride > 1 or is_run_again else 0.0


def agrees(series: LoggedValues, lines: Floats, errors: Floats, place: int) -> Flags:
    """Whether each value is that parameter of its line, or has overflowed when it might."""
    ours = lines[..., place]
    allowed = series.slack * (1 + 1e-9) + errors[..., place]
    is_near = (np.abs(series.values - ours) <= allowed) & np.isfinite(allowed)
    return np.where(is_lost(series.values), _is_huge(lines), is_near)


def is_lost(values: Floats) -> Flags:
    """Whether each has overflowed, or is so near it that the program's sums may have."""
    return ~(np.abs(values) < 1e290)


def _is_huge(lines: Floats) -> Flags:
    return ~((np.abs(lines[..., 0]) < OVERFLOWING) & (np.abs(lines[..., 1]) < OVERFLOWING))


def in_units(units: Units, lines: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """Lines on scaled points, and their errors, as they are in the data's units."""
    if units == Units():
        return lines, errors
    slope_error = errors[..., 0] * abs(units.y_unit / units.x_unit)
    intercept_error = errors[..., 1] * abs(units.y_unit) + slope_error * abs(units.x_centre)
    slope, intercept = units.unscaled(lines[..., 0], lines[..., 1])  # type: ignore[arg-type]
    return np.stack([slope, intercept], -1), np.stack([slope_error, intercept_error], -1)


def in_scaled_units(units: Units, slope: float, intercept: float) -> tuple[float, float]:
    height = intercept + slope * units.x_centre - units.y_centre
    return slope * units.x_unit / units.y_unit, height / units.y_unit


def _units_to_try(version: Version, seen: Sightings, start: Start) -> list[Units]:
    """Many put their answer back into the data's units, and a few do so at every step."""
    may_be_unscaled = bool(seen.parameters) and (version.is_usual or seen.is_one_row)
    if version.units and may_be_unscaled and not start.is_first_row:
        return [Units(), version.units]
    return [Units()]


def _numbering_tables(
    family: Family, seen: Sightings, start: Start, wanted: int | None, printed_in: Units
) -> Iterator[tuple[Indices, bool]]:
    """Numberings to share, or else some for each program; and whether they were worked out."""
    room = max(1, _MOST_LINES // len(family.programs) // len(seen.telling_rows))
    numberings = numberings_of(seen, start, wanted)[: max(3, room)]
    if numberings:
        yield np.array([numberings]), False
    if seen.is_one_row and not seen.is_numbered and seen.slopes and seen.intercepts:
        line = in_scaled_units(printed_in, seen.slopes.values[0], seen.intercepts.values[0])
        if np.isfinite(line).all():
            firsts = family.paths.steps_to(start.line, line)
            yield np.stack([firsts, np.ones_like(firsts)], axis=-1), True


def _fits(
    family: Family, seen: Sightings, start: Start, numberings: Indices, printed_in: Units
) -> Flags:
    """By program and numbering. One row is enough to rule most numberings out."""
    rows = seen.telling_rows
    if family.is_walked:  # the last row may be a long way off
        rows = rows[:2]
    steps = numberings[:, :, :1] + numberings[:, :, 1:] * seen.lead.counts[rows]
    if start.is_first_row:
        steps = steps - steps[:, :, :1]
    fits = np.zeros((len(family.programs), steps.shape[1]), bool)
    left = np.flatnonzero(steps.max(axis=(0, 2)) <= family.paths.reach)
    if len(rows) > 1 and len(left) * len(fits) > _FEW_LINES:
        by_one = _fits_rows(family, seen, start, steps[:, left, 1:2], rows[1:2], printed_in)
        left = left[by_one.any(axis=0)]
    if len(left):
        fits[:, left] = _fits_rows(family, seen, start, steps[:, left], rows, printed_in)
    return fits


def _fits_rows(
    family: Family, seen: Sightings, start: Start, steps: Indices, rows: Indices, printed_in: Units
) -> Flags:
    steps = steps.reshape(len(steps), -1)
    lines, spread = family.paths.lines(start, steps)
    errors = spread + _drift(family.version.data, lines, steps, family.products, seen.leeway)
    shape = len(lines), -1, len(rows), 2
    lines = lines.reshape(shape)
    errors = errors.reshape(shape)
    if not seen.parameters:
        return _fits_costs(family, seen.lead.some(rows), lines, errors)
    lines, errors = in_units(printed_in, lines, errors)
    by_parameter = [
        agrees(series.some(rows), lines, errors, place) for place, series in seen.parameters.items()
    ]
    return np.asarray(np.all(by_parameter, axis=(0, 3)))


def _fits_costs(family: Family, costs: LoggedValues, lines: Floats, errors: Floats) -> Flags:
    version = family.version
    data = version.data
    m, b = lines.reshape(-1, 2).T
    formulas = list(right_costs(data, m, b, None, most_errors=_MOST_ERRORS))
    if version.units and version.units.y_unit != 1:
        formulas += right_costs(data, m, b, None, abs(version.units.y_unit), _MOST_ERRORS)
    if version.is_usual and (family.programs[0].guess.rate.is_theirs or not version.units):
        formulas += wrong_costs(data, m, b)
    table = np.array([formula.values for formula in formulas]).reshape(-1, *lines.shape[:3])

    blur, share = blur_of_costs(data, lines, errors)
    allowed = costs.slack * (1 + 1e-9) + np.minimum(share, 0.5) * np.abs(costs.values)
    allowed += np.where(share > 0.5, 4 * data.count * blur**2 + blur, 0)
    is_near = np.abs(table - costs.values) <= allowed
    is_near = np.where(is_lost(costs.values), _is_huge(lines), is_near)
    return np.asarray(is_near.all(axis=3).any(axis=0))


def blur_of_costs(data: Dataset, lines: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """How far the errors in a line may shift its predictions, and its cost as a share of itself."""
    blur = errors[..., 0] * sqrt(data.bowl.mean_square_x) + errors[..., 1]
    mse = data.bowl.cost(lines[..., 0], lines[..., 1])
    excess = data.bowl.excess(lines[..., 0], lines[..., 1])
    return blur, (2 * blur * np.sqrt(excess) + blur**2) / (mse + 1e-300) + 2e-6


def _drift(data: Dataset, lines: Floats, steps: Indices, rates: Floats, precision: float) -> Floats:
    """How far rounding may have carried a program from the exact path, after so many steps."""
    size_of_x = sqrt(data.bowl.mean_square_x)
    m = np.abs(lines[..., 0])
    b = np.abs(lines[..., 1])
    terms = m * size_of_x + b + max(map(abs, data.y_range))
    # Each update rounds the parameter itself. Its gradient's terms are rounded too.
    # Old errors fade as the run converges, so they pile up for only so many steps.
    memory = 1 / np.abs(rates[:, None] * Curvature.of(data.bowl).shallow)
    growth = 16 + np.where(m + b < OVERFLOWING, np.minimum(steps / 8, 2 * memory), steps)
    b_error = precision * (growth * b + 4 * terms * np.minimum(1, rates[:, None] * steps))
    m_error = precision * (growth * m + 4 * terms / size_of_x) + b_error / size_of_x
    return np.stack([m_error, b_error], axis=-1)
