"""Finding the descents in a record. Nothing goes by a name: a guess stands if its numbers do."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, permutations
from typing import NamedTuple

import numpy as np

from ..engine.dataset import Dataset
from ..errors import InputError
from ..formatting import quoted
from ..judging.evidence import Evidence
from ..judging.finding import RIGHT, UNKNOWN, WRONG, Finding
from ..judging.right_steps import is_proved, plain_fits
from ..judging.steps import Steps, judge_steps
from ..progress import Progress
from ..session.plan import Plan
from .guesses import Columns, Guess, Parameter, column_pairs
from .record import Record, RecordedLoop
from .signs import FIRST, agree
from .stretches import Stretch, carried_names, leaves_others_out, stretches_of

MOST_DESCENTS = 30
_QUICK_TRIES = 24  # guesses for each loop that are tried against the textbook's update
_FULL_TRIES = 4  # and against every rule and fault
_FIRST_ROWS = 24


class Hints(NamedTuple):
    """What the user has told us. None of it is needed."""

    plan: Plan = Plan()
    parameters: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    data: Dataset | None = None

    @classmethod
    def of(
        cls, plan: Plan, parameters: str | None, points: str | None, data: Dataset | None = None
    ) -> "Hints":
        if plan.varied:
            raise InputError("A program is checked against one run, so give no list of values.")
        return cls(
            plan,
            _two_names(parameters, "the slope and the intercept, such as w,b"),
            _two_names(points, "x and y, such as X_train,y_train"),
            data,
        )


def _two_names(text: str | None, what: str) -> tuple[str, ...]:
    if text is None:
        return ()
    # The comma of data[:,0] is part of a name.
    names = re.split(r",(?![^\[]*\])", re.sub(r",\s+", ",", text.strip()).replace('"', "'"))
    if len(names) != 2 or not all(names):
        raise InputError(f"Name two variables, {what}; not {quoted(text)}.")
    return tuple(names)


class Found(NamedTuple):
    guess: Guess
    evidence: Evidence
    steps: Steps

    @property
    def outcome(self) -> str:
        return self.steps.finding.outcome


class Search:
    def __init__(self, record: Record, name: str, hints: Hints, progress: Progress) -> None:
        self._record = record
        self._name = name
        self._hints = hints
        self._progress = progress
        self._text = "\n".join(record.sources.values())
        self._pairs: dict[tuple[int, int], list[Columns]] = {}
        self._found: list[Found] = []

    def descents(self) -> list[Found]:
        """In the order that they ran. Loops inside one another are one descent."""
        guesses = {loop: self._guesses(loop) for loop in self._record.loops}
        # An inner loop that takes the steps shows more of them than the loop around it.
        loops = sorted(
            guesses, key=lambda loop: -guesses[loop][0].stretch.passes if guesses[loop] else 0
        )
        for loop in loops:
            self._accept(self._plainly_right(self._untaken(guesses[loop])))

        loops.sort(key=lambda loop: -guesses[loop][0].promise if guesses[loop] else 0)
        doubtful = []
        for loop in loops:
            found = self._best_of(self._untaken(guesses[loop]))
            if found and (found.outcome == RIGHT or found.steps.finding.faults):
                self._accept(found)
            elif found:
                doubtful.append(found)
        doubtful.sort(key=lambda one: one.outcome != WRONG)
        for found in doubtful:
            if found.outcome == UNKNOWN:
                found = self._with_one_parameter(found.guess.stretch.loop) or found
            self._accept(found)
        for loop in loops:
            self._accept(self._with_one_parameter(loop))
        return sorted(self._found, key=lambda found: found.guess.stretch.clocks[0])

    # Guessing

    def _guesses(self, loop: RecordedLoop) -> list[Guess]:
        """The likeliest first."""
        told = self._hints.parameters
        guesses = []
        for stretch, m, b in self._parameters(loop):
            if told and (m.name, b.name) != told:
                continue
            for columns in self._columns(stretch):
                guess = Guess(stretch, m, b, columns, is_told=bool(told and self._knows_the_points))
                if guess.promise >= 0:
                    guesses.append(guess)
        return sorted(guesses, key=lambda guess: -guess.promise)

    def _parameters(self, loop: RecordedLoop) -> Iterator[tuple[Stretch, Parameter, Parameter]]:
        names = [name for name in self._hints.parameters if name in loop.series] or carried_names(
            loop
        )
        for pair in combinations(names, 2):
            if leaves_others_out(loop, pair):
                continue
            stretch = _most_telling(loop, pair)
            for m, b in permutations(Parameter(name, stretch.series[name]) for name in pair):
                yield stretch, m, b
        if len(names) < 2:  # they may be kept in lists, as m[i + 1] = m[i] − …
            stretch = next(stretches_of(loop, ("",)))
            for m, b in permutations(_listed(stretch)[:4], 2):
                yield stretch, m, b

    @property
    def _knows_the_points(self) -> bool:
        return bool(self._hints.points or self._hints.data)

    def _columns(self, stretch: Stretch) -> list[Columns]:
        key = id(stretch.loop), stretch.start
        if key not in self._pairs:
            self._pairs[key] = self._told_columns(stretch) or column_pairs(
                stretch, self._name, self._text
            )
            if data := self._hints.data:
                given = Columns(
                    data.origin.x_name, data.origin.y_name, data.x, data.y, data.origin.name
                )
                self._pairs[key].insert(0, given)
        return self._pairs[key]

    def _told_columns(self, stretch: Stretch) -> list[Columns]:
        outside = stretch.loop.columns_at(stretch.start, "outside")
        columns = {
            name.partition(":")[2]: column for name, column in outside.items()
        } | stretch.columns
        names = self._hints.points
        if not names or not all(name in columns for name in names):
            return []
        return [Columns(names[0], names[1], columns[names[0]], columns[names[1]], self._name)]

    def _untaken(self, guesses: list[Guess]) -> list[Guess]:
        taken = {guess.stretch for guess in guesses if self._is_taken(guess.stretch)}
        return [guess for guess in guesses if guess.stretch not in taken]

    def _is_taken(self, stretch: Stretch) -> bool:
        return any(stretch.overlaps(found.guess.stretch) for found in self._found)

    # Testing the guesses

    def _plainly_right(self, guesses: list[Guess]) -> Found | None:
        for with_batches in (False, True):
            for guess in guesses[: _FULL_TRIES if with_batches else _QUICK_TRIES]:
                self._progress(None)
                evidence = guess.evidence(self._hints.plan, with_batches)
                opening = replace(evidence, rows=evidence.rows.first(_FIRST_ROWS))
                if opening.sound_rows.updates and any(map(is_proved, plain_fits(opening))):
                    found = self._judged(guess, evidence)
                    if found.outcome == RIGHT:
                        return found
        return None

    def _best_of(self, guesses: list[Guess]) -> Found | None:
        """A right explanation beats a wrong one, and that beats a guess that is only confirmed."""
        if guesses and guesses[0].is_confirmed:
            guesses = [guess for guess in guesses if guess.is_confirmed]
        tried = []
        for guess in guesses[:_FULL_TRIES]:
            found = self._judged(guess)
            if found.outcome == RIGHT or (found.steps.finding.faults and guess.promise >= 1):
                return found
            tried.append(found)
        wrong = [found for found in tried if found.outcome == WRONG]
        likely = [found for found in tried if found.guess.is_confirmed]
        return next(iter(wrong + likely), None)

    def _judged(self, guess: Guess, evidence: Evidence | None = None) -> Found:
        self._progress(None)
        evidence = evidence or guess.evidence(self._hints.plan)
        return Found(guess, evidence, judge_steps(evidence))

    def _accept(self, found: Found | None) -> None:
        """With it come the other runs of the same loop, such as one for each α."""
        if found is None or self._is_taken(found.guess.stretch):
            return
        first = found.guess
        names = tuple(
            one.name
            for one in (first.m, first.b)
            if one.name and one.name not in first.stretch.constants
        )
        for stretch in islice(stretches_of(first.stretch.loop, names), MOST_DESCENTS):
            if stretch.start == first.stretch.start:
                self._found.append(found)
            elif not self._is_taken(stretch) and (again := self._again(first, stretch)):
                self._found.append(again)

    def _again(self, first: Guess, stretch: Stretch) -> Found | None:
        """The same variables, in another run of the loop."""
        known = stretch.series | dict(_listed(stretch))
        parameters = []
        for name, values in (first.m, first.b):
            constant = stretch.constants.get(name, values[0])
            parameters.append(
                Parameter(name, known.get(name, np.full(stretch.passes + 1, constant)))
            )
        guesses = [
            Guess(stretch, parameters[0], parameters[1], columns, first.hold)
            for columns in self._columns(stretch)
        ]
        guesses = [guess for guess in guesses if guess.promise >= 0]
        same_names = first.columns.x_name, first.columns.y_name
        guesses.sort(
            key=lambda one: ((one.columns.x_name, one.columns.y_name) != same_names, -one.promise)
        )
        if not guesses:
            return None
        return self._plainly_right(guesses) or self._judged(guesses[0])

    # A line with only one parameter that moves

    def _with_one_parameter(self, loop: RecordedLoop) -> Found | None:
        names = carried_names(loop)
        guesses: list[Guess] = []
        for name in names:
            stretch = _most_telling(loop, (name,))
            if not (self._is_taken(stretch) or leaves_others_out(loop, (name,))):
                guesses += self._holding_guesses(stretch, Parameter(name, stretch.series[name]))
        guesses = [
            guess for guess in guesses if guess.promise >= 0 and _is_the_only_one(guess, names)
        ]
        guesses.sort(key=lambda guess: -guess.promise)
        found = self._plainly_right(guesses) or self._best_of(
            [one for one in guesses[:2] if one.is_confirmed]
        )
        return None if found is None else self._if_holding_was_meant(found)

    def _holding_guesses(self, stretch: Stretch, moving: Parameter) -> Iterator[Guess]:
        fixed = [
            Parameter(name, np.full(stretch.passes + 1, value))
            for name, value in stretch.constants.items()
        ]
        none = Parameter("", np.zeros(stretch.passes + 1))
        for columns in self._columns(stretch)[:_QUICK_TRIES]:
            for held in [*fixed[:6], none]:
                yield Guess(stretch, moving, held, columns, hold="b")
            for held in fixed[:6]:
                yield Guess(stretch, held, moving, columns, hold="m")

    def _if_holding_was_meant(self, found: Found) -> Found:
        """A parameter that is in the line but never moves may be held, or may be forgotten."""
        guess = found.guess
        place = "mb".index(guess.hold or "b")
        name = (guess.m, guess.b)[place].name
        if found.outcome != RIGHT or not name or self._hints.plan.given.get("hold") == guess.hold:
            return found
        signs = guess.stretch.signs
        gradients = found.evidence.data.bowl.gradient(
            guess.m.values[:FIRST], guess.b.values[:FIRST]
        )
        held = gradients[place]
        free = gradients[1 - place]
        # The two gradients may rise and fall together, and then the free one's must not count.
        are_alike = agree(held[0] / free[0], held[-1] / free[-1])
        if signs.multiples_of(held) > (1 if are_alike else 0):  # worked out, but never used
            return self._judged(replace(guess, hold=None))
        words = f"{name} never changes. If it is meant to be held, pass --hold {guess.hold}."
        return found._replace(steps=Steps(Finding(UNKNOWN, words), rate=found.steps.rate))


def _most_telling(loop: RecordedLoop, names: tuple[str, ...]) -> Stretch:
    """Of its first few runs, the one with the most steps before any overflow."""

    def sound_rows(stretch: Stretch) -> int:
        first = np.column_stack([stretch.series[name][:_FIRST_ROWS] for name in names])
        return int((np.abs(first) < 1e30).all(axis=1).sum())

    return max(islice(stretches_of(loop, names), 4), key=sound_rows)


def _listed(stretch: Stretch) -> list[Parameter]:
    """The histories that hold the start as well as each pass."""
    histories = stretch.histories.items()
    return [
        Parameter(name, values) for name, values in histories if len(values) == stretch.passes + 1
    ]


def _is_the_only_one(guess: Guess, carried: list[str]) -> bool:
    """With x centred, m's steps are the same whatever b does. So they cannot rule b out."""
    data = guess.columns.data
    assert data is not None
    is_centred = data.bowl.mean_x**2 < 1e-4 * data.bowl.variance_x
    return guess.is_confirmed or not is_centred or (len(carried) == 1 and not guess.b.name)
