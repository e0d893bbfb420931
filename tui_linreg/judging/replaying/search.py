"""Trying the right programs against a log, then the faulty ones, and weighing what fits."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...engine.dataset import Dataset
from ...session.plan import Plan
from ..right_steps import DIGITS_TO_PASS
from .matching import Replay, agreeing_rows, replay_of
from .programs import PLAIN, families_of
from .screening import Hypothesis, promising_hypotheses
from .shortlist import FamilyToTry, Shortlist
from .sightings import Sightings

_DIGITS_TO_ACCUSE = 5
_DIGITS_OF_ONE_NUMBER = 3  # to accuse of another α or another length, which one number decides
_DIGITS_TO_STOP = 8  # with so many, no rarer program could explain the log better
_EFFORT_FOR_RIVALS = 100  # which is always given, so that no pass goes unchallenged
_EFFORT_FOR_RARER_FAULTS = 250


class Explanation(NamedTuple):
    replay: Replay
    rivals: list[Replay]  # faulty programs that explain the log as well


class Effort:
    """What is left of the work that one log may take, in rough milliseconds.

    It is counted and not timed, so that a verdict is the same on any machine.
    """

    def __init__(self, total: float) -> None:
        self.left = total

    def spend(self, amount: float) -> bool:
        self.left -= amount
        return self.left > 0


class ReplaySearch:
    def __init__(
        self, data: Dataset, plan: Plan, readings: list[Sightings], effort: Effort
    ) -> None:
        self._data = data
        self._plan = plan
        self._effort = effort
        self._programs = Shortlist(data, plan, readings)
        self._knows_the_start = False
        self.unproved: Replay | None = None  # a right program that fits, with too few digits

    def explanation(self) -> Explanation | None:
        """Most logs are of plain descent on the points as they are, right or with one fault."""
        right = self._best_right(self._programs.commonest())
        if right and right.is_complete:
            return self._with_its_rivals(right)

        faulty = self._proved_faults(self._programs.single_faults())
        right = self._best_right(self._unusual_right_programs(faulty), so_far=right)
        if right and right.is_complete:
            return self._with_its_rivals(right)
        if self._may_well_be_right():
            return None

        if not (faulty or (right and right.proof_by_row >= _DIGITS_TO_STOP)):
            faulty = self._proved_rarer_faults()
        if faulty and not (right and right.completeness >= faulty[0].completeness):
            return Explanation(faulty[0], faulty[1:])
        return Explanation(right, []) if right else None

    def common_right_program(self) -> Replay | None:
        return self._best_right(chain(self._programs.commonest(), self._programs.scaled()))

    def _unusual_right_programs(self, faulty: list[Replay]) -> Iterable[FamilyToTry]:
        """A fault that gives many digits can be mistaken only for another method, as momentum."""
        if faulty and faulty[0].is_complete and faulty[0].proof_by_row >= _DIGITS_TO_STOP:
            its_reading = Shortlist(self._data, self._plan, [faulty[0].hypothesis.seen])
            return its_reading.other_methods(most_versions=1)
        programs = self._programs
        return chain(programs.scaled(), programs.at_an_odd_rate(), programs.other_methods())

    def _replays(self, tries: Iterable[FamilyToTry]) -> Iterator[Replay]:
        if self._effort.left <= 0:
            return
        for one in tries:
            if not self._effort.spend(_work_of_sifting(one)):
                return
            for hypothesis in promising_hypotheses(*one, self._plan.given.get("steps")):
                if self._is_the_stated_rate_again(hypothesis):
                    continue
                if not self._effort.spend(_work_of_matching(one.seen)):
                    return
                if replay := replay_of(hypothesis, self._plan):
                    yield replay

    def _is_the_stated_rate_again(self, hypothesis: Hypothesis) -> bool:
        """An α that was worked out to within 1% of the given one may be that one, rounded."""
        if "lr" not in self._plan.given or hypothesis.program.guess.rate.is_theirs:
            return False
        ratios = [hypothesis.program.product / one.rate.product for one in self._programs.stated]
        return any(abs(ratio - 1) < 0.01 for ratio in ratios)

    # Right programs

    def _best_right(
        self, tries: Iterable[FamilyToTry], so_far: Replay | None = None
    ) -> Replay | None:
        """The first that explains everything, or else the nearest to that."""
        best = so_far
        for replay in self._replays(tries):
            starts_at_its_first_row = replay.hypothesis.start.is_first_row
            if self._knows_the_start and starts_at_its_first_row:
                continue  # moving the start would make any run the right length
            if not _is_proved(replay):
                self.unproved = max(self.unproved or replay, replay, key=_promise)
                continue
            if replay.is_complete:
                return replay
            if replay.ending.is_miscounted and not starts_at_its_first_row:
                self._knows_the_start = True
            best = _better(best, replay)
        return best

    def _with_its_rivals(self, right: Replay) -> Explanation:
        self._effort.left = max(self._effort.left, _EFFORT_FOR_RIVALS)
        replays = self._replays(self._programs.rivals_of(right.hypothesis))
        rivals = [one for one in replays if one.is_complete and one.proof >= right.proof - 3]
        return Explanation(right, rivals)

    def _may_well_be_right(self) -> bool:
        """If so, no fault that fits as well would prove anything."""
        replay = self.unproved
        if not (replay and replay.is_complete and replay.is_exact):
            return False
        return replay.doubt <= 1.5 and bool(np.isfinite(replay.hypothesis.seen.lead.values).any())

    # Faulty programs

    def _proved_rarer_faults(self) -> list[Replay]:
        self._effort.left += _EFFORT_FOR_RARER_FAULTS
        for stage in self._programs.rarer_faults():
            if faulty := self._proved_faults(stage):
                return faulty
        return []

    def _proved_faults(self, tries: Iterable[FamilyToTry]) -> list[Replay]:
        """All those that explain the log equally well, the best first."""
        tries = (one for one in tries if _has_digits_to_accuse(one.seen))
        proved = [replay for replay in self._replays(tries) if self._proves_a_fault(replay)]
        proved.sort(key=lambda replay: replay.rank, reverse=True)
        return [replay for replay in proved if _is_a_rival(replay, proved[0])]

    def _proves_a_fault(self, replay: Replay) -> bool:
        hypothesis = replay.hypothesis
        if replay.proof_by_row < _DIGITS_TO_ACCUSE:
            return False
        if not hypothesis.seen.parameters and hypothesis.seen.lead.never_changes:
            return False  # so would any cost that leaves out whatever does move
        shows_little = hypothesis.seen.is_one_row or not hypothesis.seen.parameters
        if shows_little and not replay.explains_the_rest:
            return False  # many programs share so few numbers, and the rest say it is another
        if hypothesis.program.method.faults or hypothesis.version.fault:
            return not self._is_nearly_right(replay)
        # Printing every fifth step, or taking five batches, looks much like a fivefold α.
        is_slower = all(
            hypothesis.program.product < one.rate.product for one in self._programs.stated
        )
        has_rows = len(hypothesis.seen.lead.counts) >= 3
        return (is_slower and has_rows) or _rests_on_one_number(replay)

    def _is_nearly_right(self, replay: Replay) -> bool:
        """A program that cuts its last digit off, and does not round it, just misses our path."""
        hypothesis = replay.hypothesis
        if not hypothesis.seen.parameters:
            return False
        version = hypothesis.version.mended(self._data)
        (family,) = families_of(version, PLAIN, (hypothesis.program.guess,))
        right = hypothesis._replace(version=version, paths=family.paths)
        return bool(agreeing_rows(right, hypothesis.seen.leeway, widening=1.5).all())


def _better(first: Replay | None, second: Replay) -> Replay:
    return second if first is None or second.rank > first.rank else first


def _promise(replay: Replay) -> tuple[object, ...]:
    """Once its rounding has blown up, a replay fits anything, but then no digit agrees."""
    return replay.completeness, replay.shows_a_digit, replay.rank


def _is_proved(replay: Replay) -> bool:
    if replay.proof < (_DIGITS_TO_ACCUSE if replay.has_wrong_costs else DIGITS_TO_PASS):
        return False
    if replay.ending.is_miscounted and replay.hypothesis.seen.is_one_row:
        return replay.explains_the_rest and _rests_on_one_number(replay)
    return True


def _rests_on_one_number(replay: Replay) -> bool:
    """A run from another start ends in the same valley, and so fits a few digits of any length."""
    return bool(replay.digits.max() - replay.doubt >= _DIGITS_OF_ONE_NUMBER)


def _has_digits_to_accuse(seen: Sightings) -> bool:
    """A last line alone fits dozens of faults if it is short, and proves none of them."""
    if not seen.is_one_row:
        return True
    shown = list(seen.parameters.values()) or [seen.lead]
    return any(abs(one.values[0]) >= 10**_DIGITS_TO_ACCUSE * one.slack[0] for one in shown)


def _is_a_rival(replay: Replay, best: Replay) -> bool:
    is_as_good = replay.rank[:-1] == best.rank[:-1]  # in all but its doubt
    return is_as_good and replay.doubt <= best.doubt + 1


def _work_of_sifting(one: FamilyToTry) -> float:
    seen = one.seen
    numberings = 3 if seen.is_numbered or seen.is_one_row else 60
    lines = min(4000, numberings * len(one.family.programs))
    work = 0.6 + lines / (1000 if seen.parameters else 500)
    if one.family.is_walked:
        work += 10
    return 2 * work if any(one.start.slack) else work


def _work_of_matching(seen: Sightings) -> float:
    """It is capped, so that a long log gets as many tries as one of 10,000 lines."""
    return 4 + 2 * len(seen.lone_costs) + min(len(seen.lead.counts), 10_000) / 400
