"""Which programs to try against a log, the likeliest first.

Whatever the options give is the same in every one of them. Each list is made only as it is read,
since most logs are explained by the first few.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...engine.dataset import Dataset
from ...session.plan import Plan
from ..evidence import Units
from .programs import (
    NO_INTERCEPT,
    PLAIN,
    Family,
    Method,
    RateGuess,
    families_of,
    faulty_methods,
    given_methods,
    other_right_methods,
    round_rates,
    stated_rates,
    twice_faulty_methods,
)
from .screening import Hypothesis, in_scaled_units, numberings_of
from .sightings import Sightings, Start, given_start
from .solving import solved_rates, stale_intercepts
from .versions import Version, damaged_versions, right_versions

_USUAL_STARTS = [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0), (0.5, 0.5), (0.1, 0.1)]
_LIKELY_READINGS = 5  # the rest are tried only with plain descent


class FamilyToTry(NamedTuple):
    family: Family
    seen: Sightings
    start: Start


Tries = Iterator[FamilyToTry]


class Shortlist:
    def __init__(self, data: Dataset, plan: Plan, readings: list[Sightings]) -> None:
        self._data = data
        self._plan = plan
        self._readings = readings
        self._given = plan.given
        self._cost = plan.given.get("cost")
        self._methods = given_methods(plan.given, data.count)
        self._is_plain = self._methods == PLAIN
        alphas = (plan.given["lr"],) if "lr" in plan.given else readings[0].alphas
        self.stated = stated_rates(alphas, self._cost, data.count)
        self._unscaled = next(right_versions(data, plan))  # unless the options say to scale

    # Right programs

    def commonest(self) -> Tries:
        """The options' method, on the points as they are."""
        for family in self._as_given(self._unscaled):
            for seen in self._readings:
                starts = self._starts(seen, self._unscaled)
                if "start" not in self._given and not any(one.is_first_row for one in starts):
                    starts += [Start(line, doubt=1.0) for line in _USUAL_STARTS]
                yield from (FamilyToTry(family, seen, start) for start in starts)

    def scaled(self) -> Tries:
        for version in islice(right_versions(self._data, self._plan), 1, None):
            if version.is_usual or self._is_plain:
                yield from self._tries(self._as_given(version))

    def at_an_odd_rate(self) -> Tries:
        if "lr" not in self._given:
            yield from self._at_solved_rates(self._unscaled)

    def other_methods(self, most_versions: int = 5) -> Tries:
        """Batches and optimizers, if the options name none."""
        if not self._is_plain or "optimizer" in self._given:
            return
        for place, version in enumerate(islice(self._usual_versions(), most_versions)):
            is_thorough = place < 2 and bool(self.stated)
            methods = other_right_methods(self._data.count, is_thorough)
            yield from self._tries(families_of(version, methods, self._rates(version)))

    # Faulty programs

    def single_faults(self) -> Tries:
        if self._is_plain:
            methods = faulty_methods(self._data.count, is_thorough=bool(self.stated))
            rates = self._rates(self._unscaled)
            yield from self._tries(families_of(self._unscaled, methods, rates))
        for version in self._damaged_versions():
            yield from self._tries(families_of(version, self._methods, self._rates(version)))

    def rarer_faults(self) -> Iterator[Tries]:
        """In stages. Those of one stage are all tried, as they may be rivals."""
        if not self._is_plain:
            return
        unscaled, *scaled = self._usual_versions()
        first_row_lost = self._damaged_versions()[:1]
        one_fault = faulty_methods(self._data.count)
        two_faults = twice_faulty_methods(self._data.count)
        yield self._at_other_rates(unscaled)
        yield self._with_a_stale_intercept(unscaled)
        for version in first_row_lost + scaled:
            yield self._tries(families_of(version, one_fault, self.stated))
        yield self._tries(families_of(unscaled, two_faults, self.stated))
        for version in scaled:
            yield self._at_other_rates(version)

    def rivals_of(self, right: Hypothesis) -> Tries:
        """Faults that might print the same as this right program."""
        if not self._is_plain or right.program.method.hold:
            return
        version = right.version if right.printed_in == Units() else Version(self._data)
        rates = self._rates(version)
        if right.program.method == Method() and version is right.version:
            rates = (right.program.guess,)
        for family in families_of(version, faulty_methods(self._data.count), rates):
            yield FamilyToTry(family, right.seen, right.start)

    def _at_other_rates(self, version: Version) -> Tries:
        """Right but for its α: divided by n a second time, or another number altogether."""
        if "lr" not in self._given:
            return
        stated = self.stated[0].rate._replace(is_theirs=False)
        rates = tuple(
            RateGuess(stated._replace(alpha=stated.alpha / divisor), doubt=1.0)
            for divisor in (stated.points, 2 * stated.points)
        )
        rates += round_rates(version.data, self._cost, is_thorough=True)
        yield from self._tries(families_of(version, PLAIN, rates))
        if version == self._unscaled:
            yield from self._at_solved_rates(version)

    def _at_solved_rates(self, version: Version) -> Tries:
        if not self._is_plain:
            return
        for seen in self._readings[:_LIKELY_READINGS]:
            for start in self._starts(seen, version):
                numberings = numberings_of(seen, start, self._given.get("steps"))
                rates = solved_rates(version.data, seen, start, numberings, self._cost)
                for family in families_of(version, PLAIN, rates):
                    yield FamilyToTry(family, seen, start)

    def _with_a_stale_intercept(self, version: Version) -> Tries:
        start = Start(self._given.get("start", (0.0, 0.0)))
        for seen in self._readings[:2]:
            for guess in self.stated[:2]:
                methods = tuple(stale_intercepts(version.data, seen, start.line, guess.rate))
                for family in families_of(version, methods, (guess,)):
                    yield FamilyToTry(family, seen, start)

    # What they are made of

    def _as_given(self, version: Version) -> list[Family]:
        methods = self._methods
        likeliest = self._readings[0]
        if self._is_plain and likeliest.slopes and not likeliest.intercepts:
            methods += (NO_INTERCEPT,)
        return families_of(version, methods, self._rates(version, is_thorough=True))

    def _tries(self, families: Iterable[Family]) -> Tries:
        for family in families:
            for seen in self._readings[:_LIKELY_READINGS]:
                for start in self._starts(seen, family.version):
                    yield FamilyToTry(family, seen, start)

    def _starts(self, seen: Sightings, version: Version) -> list[Start]:
        if "start" not in self._given:
            starts = [Start((0.0, 0.0)), *seen.starts, *_starts_in_its_rows(seen)]
            return list(dict.fromkeys(starts))
        starts = [given_start(self._given["start"])]
        if version.units and self._given.get("standardize"):
            starts.append(Start(in_scaled_units(version.units, *starts[0].line)))
        return list(dict.fromkeys(starts))

    def _rates(self, version: Version, is_thorough: bool = False) -> tuple[RateGuess, ...]:
        if "lr" in self._given:
            return self.stated
        return self.stated + round_rates(version.data, self._cost, is_thorough)

    def _usual_versions(self) -> Iterator[Version]:
        return (one for one in right_versions(self._data, self._plan) if one.is_usual)

    def _damaged_versions(self) -> list[Version]:
        return [] if self._given.get("standardize") else damaged_versions(self._data)


def _starts_in_its_rows(seen: Sightings) -> Iterator[Start]:
    """A random start is not printed, but the first row can stand in for it."""
    if not (seen.slopes and seen.intercepts) or seen.is_one_row:
        return
    line, slack = (table[0] for table in seen.lines)
    if np.isfinite(line).all() and line.any():
        slack = slack + seen.precision * np.abs(line)
        yield Start(tuple(line.tolist()), tuple(slack.tolist()), is_first_row=True)
