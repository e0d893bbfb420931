"""Trying the right programs against a log, then the faulty ones, and weighing what fits."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ...engine.dataset import Dataset
from ...session.plan import Plan
from ..evidence import Units
from ..rates import Rate
from .matching import Replay, agreeing_rows, match_of
from .programs import (
    NO_INTERCEPT,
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
from .screening import Hypothesis, in_scaled_units, numberings_of, promising_trials
from .sightings import Sightings, Start, given_start
from .solving import solved_rates, stale_intercepts
from .versions import Version, damaged_versions, right_versions

DIGITS_TO_PASS = 4
DIGITS_TO_ACCUSE = 5
_DIGITS_OF_ONE_NUMBER = 3  # to accuse of another α or another length, which one number decides
_DIGITS_TO_STOP = 8  # with so many, no rarer program could explain the log better
_USUAL_STARTS = [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0), (0.5, 0.5), (0.1, 0.1)]
_LIKELY_READINGS = 5  # the rest are tried only with the commonest programs
_EFFORT_FOR_RIVALS = 100  # which is always given, so that no pass goes unchallenged
_PLAIN = (Method(),)


class Explanation(NamedTuple):
    match: Replay
    rivals: list[Replay]  # faulty programs that explain the log as well


class Effort:
    """What is left of the work that one log may take, so that every log is answered quickly.

    It is counted and not timed, so that a verdict is the same on any machine.
    """

    def __init__(self, total: float) -> None:
        self.total = total
        self.left = total

    def spend(self, amount: float) -> bool:
        self.left -= amount
        return self.left > 0


class FamilyToTry(NamedTuple):
    family: Family
    seen: Sightings
    start: Start


class ReplaySearch:
    """Whatever the options give is the same in every program that is tried."""

    def __init__(
        self, data: Dataset, plan: Plan, readings: list[Sightings], effort: Effort
    ) -> None:
        self._data = data
        self._plan = plan
        self._readings = readings
        self._effort = effort
        self._given = plan.given
        self._cost = plan.given.get("cost")
        self._methods = given_methods(plan.given, data.count)
        self._is_plain = self._methods == _PLAIN
        alphas = (plan.given["lr"],) if "lr" in plan.given else readings[0].alphas
        self._stated = stated_rates(alphas, self._cost, data.count)
        self._knows_the_start = False
        self.unproved: Replay | None = None  # a right program that fits, with too few digits

    def outcome(self) -> Explanation | None:
        """Most logs are of plain descent on the points as they are, right or with one fault."""
        first, *others = self._right_stages()
        right = self._best(self._matches(first))
        if right and right.is_complete:
            return Explanation(right, self._rivals(right))
        faulty = self._proved_faults(self._single_faults())
        if faulty and faulty[0].is_complete and faulty[0].proof_by_row >= _DIGITS_TO_STOP:
            self._readings = [faulty[0].trial.seen]
            others = [self._attempts(self._other_right_families(most_versions=1))]

        found = [right, self._best(self._matches(chain(*others)))]
        right = max(filter(None, found), key=lambda match: match.rank, default=None)
        if right and right.is_complete:
            return Explanation(right, self._rivals(right))
        if self._may_well_be_right():
            return None
        self._effort.left += self._effort.total / 2
        for attempts in self._rarer_faults():
            if faulty or (right and right.proof_by_row >= _DIGITS_TO_STOP):
                break
            faulty = self._proved_faults(attempts)
        if faulty and not (right and right.rank[:2] >= faulty[0].rank[:2]):
            return Explanation(faulty[0], faulty[1:])
        return Explanation(right, []) if right else None

    def right_match(self) -> Replay | None:
        """Among the commonest programs only."""
        return self._best(self._matches(self._attempts(self._textbook_families(self._versions()))))

    # What is tried

    def _right_stages(self) -> list[Iterator[FamilyToTry]]:
        versions = self._versions()
        first = next(versions)
        stages = [
            self._attempts(self._textbook_families([first]), tries_usual_starts=True),
            self._attempts(self._textbook_families(versions)),
        ]
        if "lr" not in self._given:
            stages.append(self._at_solved_rates(first))
        return [*stages, self._attempts(self._other_right_families())]

    def _textbook_families(self, versions: Iterable[Version]) -> Iterator[Family]:
        methods = self._methods
        if self._is_plain and self._readings[0].slopes and not self._readings[0].intercepts:
            methods += (NO_INTERCEPT,)
        for version in versions:
            if version.is_usual or self._is_plain:
                yield from families_of(version, methods, self._guesses(version, True))

    def _other_right_families(self, most_versions: int = 5) -> Iterator[Family]:
        if not self._is_plain or "optimizer" in self._given:
            return
        for place, version in enumerate(islice(self._usual_versions(), most_versions)):
            is_thorough = place < 2 and bool(self._stated)
            methods = other_right_methods(self._data.count, is_thorough)
            yield from families_of(version, methods, self._guesses(version, False))

    def _single_faults(self) -> Iterator[FamilyToTry]:
        first = next(self._versions())
        families = []
        if self._is_plain:
            methods = faulty_methods(self._data.count, is_thorough=bool(self._stated))
            families += families_of(first, methods, self._guesses(first, False))
        for version in self._damaged_versions():
            families += families_of(version, self._methods, self._guesses(version, False))
        return self._attempts(families)

    def _rarer_faults(self) -> Iterator[Iterable[FamilyToTry]]:
        """The commonest first. Those of one stage are all tried, as they may be rivals."""
        if not self._is_plain:
            return
        first, *scaled = self._usual_versions()
        methods = faulty_methods(self._data.count)
        yield self._at_other_rates(first)
        yield self._with_a_stale_intercept(first)
        lost_rows = self._damaged_versions()[:1]  # the first is the one that is often lost
        for version in lost_rows + scaled:
            yield self._attempts(families_of(version, methods, self._stated))
        twice = twice_faulty_methods(self._data.count)
        yield self._attempts(families_of(first, twice, self._stated))
        for version in lost_rows:
            yield self._at_solved_rates(version)
        for version in scaled:
            yield self._at_other_rates(version)

    def _at_other_rates(self, version: Version) -> Iterator[FamilyToTry]:
        if "lr" not in self._given:
            return
        stated = self._stated[0].rate
        over_n = RateGuess(
            Rate(stated.alpha / stated.points, stated.cost, False, stated.points), 1.0
        )
        halved = over_n._replace(rate=over_n.rate._replace(alpha=over_n.rate.alpha / 2))
        guesses = over_n, halved, *round_rates(version.data, self._cost, True)
        yield from self._attempts(families_of(version, _PLAIN, guesses))
        if not version.units or self._given.get("standardize"):
            yield from self._at_solved_rates(version)

    def _at_solved_rates(self, version: Version) -> Iterator[FamilyToTry]:
        for seen in self._readings[:_LIKELY_READINGS] if self._is_plain else ():
            for start in self._starts(seen, version):
                numberings = numberings_of(seen, start, self._given.get("steps"))
                if numberings and self._effort.spend(6):
                    guesses = solved_rates(version.data, seen, start, numberings, self._cost)
                    for family in families_of.__wrapped__(version, _PLAIN, guesses):
                        yield FamilyToTry(family, seen, start)

    def _with_a_stale_intercept(self, version: Version) -> Iterator[FamilyToTry]:
        start = Start(self._given.get("start", (0.0, 0.0)))
        for seen in self._readings[:2]:
            for guess in self._stated[:2]:
                methods = tuple(stale_intercepts(version.data, seen, start.line, guess.rate))
                for family in families_of.__wrapped__(version, methods, (guess,)):
                    yield FamilyToTry(family, seen, start)

    def _attempts(
        self, families: Iterable[Family], tries_usual_starts: bool = False
    ) -> Iterator[FamilyToTry]:
        for family in families:
            for seen in self._readings[: None if tries_usual_starts else _LIKELY_READINGS]:
                starts = self._starts(seen, family.version)
                is_open = "start" not in self._given and not any(one.is_first_row for one in starts)
                if tries_usual_starts and is_open:
                    starts += [Start(line, doubt=1.0) for line in _USUAL_STARTS]
                yield from (FamilyToTry(family, seen, start) for start in starts)

    def _starts(self, seen: Sightings, version: Version) -> list[Start]:
        if "start" in self._given:
            starts = [given_start(self._given["start"])]
            if version.units and self._given.get("standardize"):
                starts.append(Start(in_scaled_units(version.units, *starts[0].line)))
            return list(dict.fromkeys(starts))
        return list(dict.fromkeys([Start((0.0, 0.0)), *seen.starts, *_starts_in_its_rows(seen)]))

    def _versions(self) -> Iterator[Version]:
        return right_versions(self._data, self._plan)

    def _usual_versions(self) -> Iterator[Version]:
        return (version for version in self._versions() if version.is_usual)

    def _damaged_versions(self) -> list[Version]:
        return [] if self._given.get("standardize") else damaged_versions(self._data)

    def _guesses(self, version: Version, is_thorough: bool) -> tuple[RateGuess, ...]:
        if "lr" in self._given:
            return self._stated
        return self._stated + round_rates(version.data, self._cost, is_thorough)

    # What is made of it

    def _matches(self, attempts: Iterable[FamilyToTry]) -> Iterator[Replay]:
        for family, seen, start in attempts:
            if not self._effort.spend(_work_of_sifting(family, seen, start)):
                return
            for trial in promising_trials(family, seen, start, self._given.get("steps")):
                if self._is_at_the_stated_rate(trial):
                    continue
                if not self._effort.spend(_work_of_matching(seen)):
                    return
                if match := match_of(trial, self._plan):
                    yield match

    def _is_at_the_stated_rate(self, trial: Hypothesis) -> bool:
        """An α that was worked out to within 1% of the given one may be that one, rounded."""
        if "lr" not in self._given or trial.program.guess.rate.is_theirs:
            return False
        return any(abs(trial.program.product / one.rate.product - 1) < 0.01 for one in self._stated)

    def _best(self, matches: Iterable[Replay]) -> Replay | None:
        """The first right one that explains everything, or else the nearest to that."""
        best = None
        for match in matches:
            if self._knows_the_start and match.trial.start.is_first_row:
                continue  # moving the start would make any run the right length
            if not _is_proved(match):
                if self.unproved is None or match.rank > self.unproved.rank:
                    self.unproved = match
                continue
            if match.is_complete:
                return match
            self._knows_the_start |= (
                match.ending.is_miscounted and not match.trial.start.is_first_row
            )
            if best is None or match.rank > best.rank:
                best = match
        return best

    def _may_well_be_right(self) -> bool:
        """If so, no fault that fits as well would prove anything."""
        match = self.unproved
        if not (match and match.is_complete and match.is_exact):
            return False
        return match.doubt <= 1.5 and bool(np.isfinite(match.trial.seen.lead.values).any())

    def _proved_faults(self, attempts: Iterable[FamilyToTry]) -> list[Replay]:
        """All those that explain the log equally well, the best first."""
        proved = [match for match in self._matches(attempts) if self._proves_a_fault(match)]
        proved.sort(key=lambda match: match.rank, reverse=True)
        return [match for match in proved if _is_a_rival(match, proved[0])]

    def _proves_a_fault(self, match: Replay) -> bool:
        trial = match.trial
        if match.proof_by_row < DIGITS_TO_ACCUSE:
            return False
        if not (trial.seen.parameters or match.explains_the_rest):
            return False  # many programs share the same costs, and its answer says it is another
        if trial.program.method.faults or trial.version.fault:
            return not self._is_nearly_right(match)
        # Printing every fifth step, or taking five batches, looks much like a fivefold α.
        is_slower = all(trial.program.product < one.rate.product for one in self._stated)
        has_rows = len(trial.seen.lead.counts) >= 3
        return (is_slower and has_rows) or _rests_on_one_number(match)

    def _is_nearly_right(self, match: Replay) -> bool:
        """A program that cuts its last digit off, and does not round it, just misses our path."""
        trial = match.trial
        if not trial.seen.parameters:
            return False
        version = Version(self._data) if trial.version.fault else trial.version
        (family,) = families_of(version, _PLAIN, (trial.program.guess,))
        right = trial._replace(version=version, paths=family.paths)
        return bool(agreeing_rows(right, trial.seen.leeway, widening=1.5).all())

    def _rivals(self, right: Replay) -> list[Replay]:
        trial = right.trial
        if not self._is_plain or trial.program.method.hold:
            return []
        version = trial.version if trial.printed_in == Units() else Version(self._data)
        guesses = self._guesses(version, False)
        if trial.program.method == Method() and version is trial.version:
            guesses = (trial.program.guess,)
        methods = faulty_methods(self._data.count)
        families = families_of(version, methods, guesses)
        self._effort.left = max(self._effort.left, _EFFORT_FOR_RIVALS)
        matches = self._matches(FamilyToTry(family, trial.seen, trial.start) for family in families)
        return [one for one in matches if one.is_complete and one.proof >= right.proof - 3]


def _is_proved(match: Replay) -> bool:
    if match.proof < DIGITS_TO_PASS:
        return False
    if match.has_wrong_costs and match.proof < DIGITS_TO_ACCUSE:
        return False
    is_by_its_end = match.trial.seen.is_one_row
    return not (match.ending.is_miscounted and is_by_its_end) or _rests_on_one_number(match)


def _rests_on_one_number(match: Replay) -> bool:
    """A run from another start ends in the same valley, and so fits a few digits of any length."""
    return bool(match.digits.max() - match.doubt >= _DIGITS_OF_ONE_NUMBER)


def _is_a_rival(match: Replay, best: Replay) -> bool:
    return match.rank[:-1] == best.rank[:-1] and match.doubt <= best.doubt + 1


def _starts_in_its_rows(seen: Sightings) -> Iterator[Start]:
    if not (seen.slopes and seen.intercepts) or seen.is_one_row:
        return
    lines = np.column_stack([seen.slopes.values[:3], seen.intercepts.values[:3]])
    slack = np.column_stack([seen.slopes.slack[:3], seen.intercepts.slack[:3]])
    slack += seen.precision * np.abs(lines)
    if not (np.isfinite(lines).all() and lines[0].any()):
        return
    yield Start(tuple(lines[0].tolist()), tuple(slack[0].tolist()), is_first_row=True)
    # Equal moves come from a gradient that is never worked out again. Go back by one of them.
    if len(lines) == 3 and (np.abs(np.diff(lines, 2, axis=0)) <= 4 * slack.max(axis=0)).all():
        before = 2 * lines[0] - lines[1]
        yield Start(tuple(before.tolist()), tuple((3 * slack.max(axis=0)).tolist()), doubt=4.0)


def _work_of_sifting(family: Family, seen: Sightings, start: Start) -> float:
    """In rough milliseconds, as is all effort."""
    numberings = 3 if seen.is_numbered or seen.is_one_row else 60
    lines = min(4000, numberings * len(family.programs))
    work = 0.6 + lines / 1000 * (1 if seen.parameters else 2)
    if family.is_walked:
        work += 10
    return work * (2 if any(start.slack) else 1)


def _work_of_matching(seen: Sightings) -> float:
    """A long log is given more time, in proportion."""
    return 4 + min(len(seen.lead.counts), 10_000) / 400
