"""Making guesses: which of a loop's numbers could be m and b, and which columns x and y."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, permutations

import numpy as np

from .guesses import Columns, Guess, Parameter, column_pairs
from .hints import Hints
from .record import Record, RecordedLoop
from .stretches import Stretch, carried_names, leaves_others_out, stretches_of

MOST_DESCENTS = 30  # for one loop
_RUNS_COMPARED = 4
_ROWS_COMPARED = 24
_MOST_LISTS = 4
_MOST_HELD = 6
_MOST_COLUMNS_FOR_HELD = 24


class Guesser:
    """Each method gives the likeliest guesses first."""

    def __init__(self, record: Record, program: str, hints: Hints) -> None:
        self._program = program
        self._hints = hints
        self._text = "\n".join(record.sources.values())
        self._changing = {name for loop in record.loops for name in loop.series}
        self._columns: dict[tuple[RecordedLoop, int], list[Columns]] = {}

    def with_two_parameters(self, loop: RecordedLoop) -> list[Guess]:
        hints = self._hints
        is_told = bool(hints.parameters and (hints.points or hints.data))
        guesses = []
        for stretch, m, b in self._parameter_pairs(loop):
            if hints.parameters in ((), (m.name, b.name)):
                for columns in self._columns_of(stretch):
                    guesses.append(Guess(stretch, m, b, columns, is_told=is_told))
        return _likeliest_first(guesses)

    def with_one_parameter(self, loop: RecordedLoop) -> list[Guess]:
        """The line has no intercept, or one of its parameters is held."""
        names = carried_names(loop)
        guesses: list[Guess] = []
        for name in names:
            if not leaves_others_out(loop, (name,)):
                stretch = _most_telling(loop, (name,))
                guesses += self._with_one_held(stretch, Parameter(name, stretch.series[name]))
        return [guess for guess in _likeliest_first(guesses) if _is_the_only_one(guess, names)]

    def for_each_run(self, first: Guess) -> Iterator[list[Guess]]:
        """The same variables in each other run of the loop, such as one for each α."""
        constants = first.stretch.constants
        moving = [one.name for one in (first.m, first.b) if one.name and one.name not in constants]
        for stretch in islice(stretches_of(first.stretch.loop, tuple(moving)), MOST_DESCENTS):
            if stretch.start == first.stretch.start:
                continue
            m = _again(first.m, stretch)
            b = _again(first.b, stretch)
            guesses = [Guess(stretch, m, b, one, first.hold) for one in self._columns_of(stretch)]
            guesses = _likeliest_first(guesses)
            yield sorted(guesses, key=lambda guess: guess.columns.names != first.columns.names)

    def _parameter_pairs(
        self, loop: RecordedLoop
    ) -> Iterator[tuple[Stretch, Parameter, Parameter]]:
        told = [name for name in self._hints.parameters if name in loop.series]
        names = told or carried_names(loop)
        for pair in combinations(names, 2):
            if not leaves_others_out(loop, pair):
                stretch = _most_telling(loop, pair)
                for m, b in permutations(Parameter(name, stretch.series[name]) for name in pair):
                    yield stretch, m, b
        if len(names) < 2:  # they may be kept in lists, as m[i + 1] = m[i] − …
            stretch = next(stretches_of(loop, ("",)))
            for m, b in permutations(_listed(stretch)[:_MOST_LISTS], 2):
                yield stretch, m, b

    def _with_one_held(self, stretch: Stretch, moving: Parameter) -> Iterator[Guess]:
        names = [name for name in stretch.constants if name not in self._changing][:_MOST_HELD]
        held = [_constant(name, stretch.constants[name], stretch) for name in names]
        no_intercept = _constant("", 0.0, stretch)
        for columns in self._columns_of(stretch)[:_MOST_COLUMNS_FOR_HELD]:
            for b in [*held, no_intercept]:
                yield Guess(stretch, moving, b, columns, hold="b")
            for m in held:
                yield Guess(stretch, m, moving, columns, hold="m")

    def _columns_of(self, stretch: Stretch) -> list[Columns]:
        key = stretch.loop, stretch.start
        if key not in self._columns:
            seen = self._told_columns(stretch) or column_pairs(stretch, self._program, self._text)
            self._columns[key] = self._given_data() + seen
        return self._columns[key]

    def _given_data(self) -> list[Columns]:
        data = self._hints.data
        if data is None:
            return []
        origin = data.origin
        return [Columns(origin.x_name, origin.y_name, data.x, data.y, origin.name)]

    def _told_columns(self, stretch: Stretch) -> list[Columns]:
        """They need not be ones that the loop mentions."""
        known = stretch.columns_outside | stretch.columns
        if not self._hints.points or not set(self._hints.points) <= set(known):
            return []
        x_name, y_name = self._hints.points
        return [Columns(x_name, y_name, known[x_name], known[y_name], self._program)]


def _likeliest_first(guesses: Iterable[Guess]) -> list[Guess]:
    possible = [guess for guess in guesses if guess.columns.data]
    return sorted(possible, key=lambda guess: guess.promise, reverse=True)


def _constant(name: str, value: float, stretch: Stretch) -> Parameter:
    return Parameter(name, np.full(stretch.passes + 1, value))


def _again(parameter: Parameter, stretch: Stretch) -> Parameter:
    name = parameter.name
    moving = stretch.series | dict(_listed(stretch))
    if name in moving:
        return Parameter(name, moving[name])
    return _constant(name, stretch.constants.get(name, parameter.values[0]), stretch)


def _most_telling(loop: RecordedLoop, names: tuple[str, ...]) -> Stretch:
    """Of its first few runs, the one with the most steps before any overflow."""

    def sound_rows(stretch: Stretch) -> int:
        first = np.column_stack([stretch.series[name][:_ROWS_COMPARED] for name in names])
        return int((np.abs(first) < 1e30).all(axis=1).sum())

    return max(islice(stretches_of(loop, names), _RUNS_COMPARED), key=sound_rows)


def _listed(stretch: Stretch) -> list[Parameter]:
    """The histories that hold the start as well as each pass."""
    histories = [Parameter(name, values) for name, values in stretch.histories.items()]
    return [history for history in histories if len(history.values) == stretch.passes + 1]


def _is_the_only_one(guess: Guess, carried: list[str]) -> bool:
    """With x centred, m's steps are the same whatever b does. So they cannot rule b out."""
    data = guess.columns.data
    assert data is not None
    is_centred = data.bowl.mean_x**2 < 1e-4 * data.bowl.variance_x
    return guess.is_confirmed or not is_centred or (len(carried) == 1 and not guess.b.name)
