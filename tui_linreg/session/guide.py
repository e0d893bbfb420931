"""Taking a learner through one stage: what they answer, and whether its words still hold."""

from contextlib import suppress
from math import isfinite

from ..engine.endings import Status
from ..engine.recipe import Recipe
from ..errors import InputError
from ..formatting import brief, counted, equation
from .logbook import Attempt, Reply
from .session import Session
from .stages import Task

_BEGINS_A_NUMBER = set("0123456789.-")


def number_in(typed: str) -> float:
    """It may be a fraction, so that nobody needs a calculator."""
    top, slash, bottom = typed.partition("/")
    with suppress(ValueError, ZeroDivisionError):
        number = float(top) / float(bottom) if slash else float(top)
        if isfinite(number):
            return number
    raise InputError(f'"{typed}" is not a number. Write one as 1.5, -7 or 1/3.')


class Guide:
    def __init__(self, attempt: Attempt, number: int, session: Session, is_altered: bool) -> None:
        """`is_altered` says that the user's options have already made it another run."""
        self.attempt = attempt
        self.lesson = attempt.lesson
        self.number = number
        self.stage = self.lesson.stages[number]
        self.typed = ""
        self.objection = ""  # to what they last typed, if it was no number
        self.may_give_up = False  # once they have been asked whether they mean to
        self._session = session
        self._is_altered = is_altered
        self._recipes = self._recipes_now()

    @property
    def reply(self) -> Reply | None:
        return self.attempt.replies.get(self.number)

    @property
    def is_last(self) -> bool:
        return self.number == len(self.lesson.stages) - 1

    @property
    def is_open(self) -> bool:
        """Whether it is waiting for an answer."""
        return self.stage.task is not Task.READ and self.reply is None

    @property
    def is_on_its_run(self) -> bool:
        """A stage's words are true of its own run, and may be false of any other."""
        if self._is_altered:
            return False
        if not self.stage.plays and self._session.step > 0:  # its words are about the start
            return False
        recipes = self._recipes_now()
        own = self._recipes[0]
        if self.stage.task is Task.FIT:
            recipes = [recipe.but(start=own.start) for recipe in recipes]
        if self.stage.task is Task.TUNE and self.is_open:
            return all(recipe.but(lr=own.lr) == own for recipe in recipes)
        return recipes == self._recipes

    @property
    def waits_for(self) -> Task | None:
        return self.stage.task if self.is_open and self.is_on_its_run else None

    def follow(self) -> None:
        """Keep up with the run, which may have met a goal."""
        if reply := self._reply_of_the_run():
            self._record(reply)
        is_done = not (self.is_open or self.stage.offers_skeleton)
        if self.is_last and is_done and self.is_on_its_run:
            self.attempt.finish()
        # A stage that stands still is not about where the run ends, which a later one may ask.
        self._session.hides_answer = self.is_on_its_run and (self.is_open or not self.stage.plays)

    # Answering

    def takes(self, letter: str) -> bool:
        """Whether this is part of an answer, rather than a key with its usual meaning.

        People type the right answer after a wrong one, and its point must not skip a lesson.
        """
        task = self.stage.task if self.is_on_its_run else None
        if task is Task.CHOOSE:
            return letter.isdigit() and 1 <= int(letter) <= len(self.stage.choices)
        if task in (Task.CALCULATE, Task.TUNE):
            return bool(self.typed) or letter in _BEGINS_A_NUMBER
        return False

    def choose(self, place: int) -> None:
        stage = self.stage
        choice = stage.choices[place]
        self._record(Reply(choice, choice == stage.right, stage.wrong.get(choice, stage.hint)))

    def calculate(self, typed: str) -> None:
        stage = self.stage
        number = number_in(typed)

        def is_near(value: float) -> bool:
            return abs(number - value) <= stage.within * (1 + 1e-9)  # the edge itself counts

        why = next((why for value, why in stage.wrong.items() if is_near(value)), stage.hint)
        self._record(Reply(typed, is_near(stage.right), why))

    def give_up(self) -> None:
        self._record(Reply(said="", is_right=False, setting=self.stage.right))

    def show_truth(self) -> None:
        """Set up the answered stage, with the line or α that met its goal."""
        assert self.reply
        if self.stage.task is Task.FIT:
            self._session.fit_by_hand(*self.reply.setting)
        elif self.stage.task is Task.TUNE:
            self._session.start_alone(lr=self.reply.setting)
            self._recipes = self._recipes_now()
        self._session.select(0)
        self._session.show(**self.stage.then)

    @property
    def last_try(self) -> str:
        """Why the α that has just been run does not meet the goal."""
        session = self._session
        if session.is_race or len(session.run.phases) > 1:
            return "Only a run with one α from its start counts."
        if not session.ending:
            return ""
        rate = f"α = {brief(session.recipe.lr)}"
        if session.current.at.cost > session.run.position(0).cost:
            return f"{rate} made the cost grow."
        if session.ending.status is Status.CONVERGED:
            return f"{rate} took {counted(session.step, 'step')}."
        return f"{rate} had not arrived: the cost was {brief(session.current.at.cost, 5)}."

    def _record(self, reply: Reply) -> None:
        self.attempt.replies[self.number] = reply
        self.typed = ""
        self._session.show(**self.stage.then)
        if self.stage.task is Task.TUNE:
            self._recipes = self._recipes_now()

    def _reply_of_the_run(self) -> Reply | None:
        session, task = self._session, self.waits_for
        if task is Task.PREDICT and session.ending:
            return Reply(said="", is_right=False)
        if task is Task.FIT and session.step == 0:
            at = session.current.at
            if at.cost < self.stage.goal:
                line = equation(brief(at.slope, 3), brief(at.intercept, 3))
                said = f"{line}, at a cost of {brief(at.cost, 4)}"
                return Reply(said, is_right=True, setting=(at.slope, at.intercept))
        if task is Task.TUNE and len(self._recipes_now()) == 1:
            has_arrived = session.ending.status is Status.CONVERGED
            if has_arrived and session.step <= self.stage.goal:
                rate = session.recipe.lr
                said = f"α = {brief(rate)}, in {counted(session.step, 'step')}"
                return Reply(said, is_right=True, setting=rate)
        return None

    def _recipes_now(self) -> list[Recipe]:
        """Those of every racer and every stretch of its run, and any change not yet used."""
        session = self._session
        recipes = [phase.recipe for run in session.runs for phase in run.phases]
        if session.will_branch:
            recipes.append(session.recipe)
        return recipes
