"""Finding the descents in a record. Nothing goes by a name: a guess stands if its numbers do."""

from dataclasses import replace
from typing import NamedTuple

from ..judging.evidence import Evidence
from ..judging.finding import RIGHT, UNKNOWN, WRONG, Finding
from ..judging.right_steps import FIRST_ROWS, is_proved, plain_fits
from ..judging.steps import Steps, judge_steps
from ..progress import Progress
from .guesses import Guess
from .guessing import Guesser
from .hints import Hints
from .record import Record, RecordedLoop
from .signs import FIRST, agree
from .stretches import Stretch, carried_names

# How many guesses for a loop are tried against the textbook's update, and against everything.
_QUICK_TRIES = 24
_FULL_TRIES = 4


class Found(NamedTuple):
    guess: Guess
    evidence: Evidence
    steps: Steps

    @property
    def outcome(self) -> str:
        return self.steps.finding.outcome

    @property
    def has_a_cause(self) -> bool:
        return bool(self.steps.finding.faults)


class Search:
    """Loops inside one another are one descent, which goes to whichever explains it best."""

    def __init__(self, record: Record, program: str, hints: Hints, progress: Progress) -> None:
        self._loops = record.loops
        self._hints = hints
        self._progress = progress
        self._guesser = Guesser(record, program, hints)
        self._found: list[Found] = []

    def descents(self) -> list[Found]:
        """In the order that they ran."""
        for_each_loop = [self._guesser.with_two_parameters(loop) for loop in self._loops]
        for_each_loop = [guesses for guesses in for_each_loop if guesses]
        self._find_the_plainly_right(for_each_loop)
        self._find_the_rest(for_each_loop)
        for loop in sorted(self._loops, key=lambda loop: -len(loop.clocks)):
            self._accept(self._with_one_parameter(loop))
        if for_each_loop and not self._found:
            self._show_the_likeliest([guesses[0] for guesses in for_each_loop])
        return sorted(self._found, key=lambda found: found.guess.stretch.clocks[0])

    def _find_the_plainly_right(self, for_each_loop: list[list[Guess]]) -> None:
        """An inner loop that takes the steps shows more of them than the loop around it."""
        for guesses in sorted(for_each_loop, key=lambda guesses: -guesses[0].stretch.passes):
            self._accept(self._plainly_right(self._untaken(guesses)))

    def _find_the_rest(self, for_each_loop: list[list[Guess]]) -> None:
        """What is right, or wrong for a known cause, goes before what can only be described."""
        wrong = []
        unknown = []
        for guesses in sorted(for_each_loop, key=lambda guesses: -guesses[0].promise):
            found = self._best_of(self._untaken(guesses))
            if found is None:
                continue
            if found.outcome == RIGHT or found.has_a_cause:
                self._accept(found)
            elif found.outcome == WRONG:
                wrong.append(found)
            else:
                unknown.append(found)
        for found in wrong:
            self._accept(found)
        for found in unknown:
            self._accept(self._with_one_parameter(found.guess.stretch.loop) or found)

    def _show_the_likeliest(self, guesses: list[Guess]) -> None:
        """Nothing is proved, but a line that ends near the points is worth setting beside ours."""
        guess = max(guesses, key=lambda guess: guess.promise)
        has_no_rival = len(carried_names(guess.stretch.loop)) == 2
        if self._hints.parameters or (has_no_rival and guess.fits_well):
            found = self._judged(guess)
            self._accept(found if found.outcome == UNKNOWN else None)

    def _with_one_parameter(self, loop: RecordedLoop) -> Found | None:
        if self._is_taken(Stretch(loop, 0, len(loop.clocks))):
            return None
        guesses = self._guesser.with_one_parameter(loop)
        # Almost any number that grows could pass for a faulty slope, so only a sure one is accused.
        confirmed = [guess for guess in guesses[:2] if guess.is_confirmed]
        found = self._plainly_right(guesses) or self._best_of(confirmed)
        return self._if_holding_was_meant(found) if found else None

    def _if_holding_was_meant(self, found: Found) -> Found:
        """A parameter that is in the line but never moves may be held, or may be forgotten."""
        guess = found.guess
        name = guess.m.name if guess.hold == "m" else guess.b.name
        is_meant = not name or self._hints.plan.given.get("hold") == guess.hold
        if found.outcome != RIGHT or is_meant:
            return found
        if _works_out_the_held_gradient(found):
            return self._judged(replace(guess, hold=None))
        words = f"{name} never changes. If it is meant to be held, pass --hold {guess.hold}."
        return found._replace(steps=Steps(Finding(UNKNOWN, words), rate=found.steps.rate))

    # Testing guesses

    def _plainly_right(self, guesses: list[Guess]) -> Found | None:
        for with_batches in (False, True):
            for guess in guesses[: _FULL_TRIES if with_batches else _QUICK_TRIES]:
                self._progress(None)
                evidence = guess.evidence(self._hints.plan, with_batches)
                opening = replace(evidence, rows=evidence.rows.first(FIRST_ROWS))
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
            if found.outcome == RIGHT or (found.has_a_cause and guess.promise >= 1):
                return found
            tried.append(found)
        wrong = [found for found in tried if found.outcome == WRONG]
        likely = [found for found in tried if found.guess.is_confirmed]
        return next(iter(wrong + likely), None)

    def _judged(self, guess: Guess, evidence: Evidence | None = None) -> Found:
        self._progress(None)
        evidence = evidence or guess.evidence(self._hints.plan)
        return Found(guess, evidence, judge_steps(evidence))

    # Keeping what was found

    def _accept(self, found: Found | None) -> None:
        """With it come the other runs of the same loop."""
        if found is None or self._is_taken(found.guess.stretch):
            return
        self._found.append(found)
        for guesses in self._guesser.for_each_run(found.guess):
            if guesses and not self._is_taken(guesses[0].stretch):
                self._found.append(self._plainly_right(guesses) or self._judged(guesses[0]))

    def _untaken(self, guesses: list[Guess]) -> list[Guess]:
        taken = {guess.stretch for guess in guesses if self._is_taken(guess.stretch)}
        return [guess for guess in guesses if guess.stretch not in taken]

    def _is_taken(self, stretch: Stretch) -> bool:
        return any(stretch.overlaps(found.guess.stretch) for found in self._found)


def _works_out_the_held_gradient(found: Found) -> bool:
    guess = found.guess
    m = guess.m.values[:FIRST]
    b = guess.b.values[:FIRST]
    m_gradient, b_gradient = found.evidence.data.bowl.gradient(m, b)
    held = m_gradient if guess.hold == "m" else b_gradient
    multiples = guess.stretch.signs.multiples_of(held)
    # If the two gradients rise and fall together, the free one's variable is among those.
    if agree(m_gradient[0] / b_gradient[0], m_gradient[-1] / b_gradient[-1]):
        multiples -= 1
    return multiples > 0
