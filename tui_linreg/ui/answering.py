"""What the keys do in a lesson: answering, and moving between its stages."""

from pathlib import Path

from textual.app import App

from ..errors import InputError
from ..output.command import shown_path
from ..session.guide import Guide, number_in
from ..session.lessons import SKELETON
from ..session.stages import Task
from ..settings import positive
from .files import Files
from .keys import Mode, do, label_of
from .player import Player
from .saves import Saves

_LONGEST_NUMBER = 16  # characters


class Answering:
    def __init__(self, app: App[None], player: Player, files: Files, saves: Saves) -> None:
        self._app = app
        self._player = player
        self._session = player.session
        self._files = files
        self._saves = saves

    def begin(self) -> None:
        """As a stage opens. One that was answered before shows its answer again."""
        guide = self._player.guide
        if guide is None or not guide.is_on_its_run:
            return
        if guide.reply:
            self._show_truth(guide)
        elif guide.stage.task is Task.READ and guide.stage.plays:
            self._player.play_from_here()
        elif guide.stage.task is Task.FIT:
            self._player.fit_by_hand(*self._session.recipe.start)
            self._player.mode = Mode.LINE

    def type(self, letter: str) -> None:
        """A backspace is the empty text."""
        guide = self._guide
        guide.may_give_up = False
        guide.objection = ""
        if guide.stage.task is Task.CHOOSE:
            self.choose(int(letter) - 1)
        elif letter:
            guide.typed = (guide.typed + letter)[:_LONGEST_NUMBER]
        else:
            guide.typed = guide.typed[:-1]

    def choose(self, place: int) -> None:
        guide = self._guide
        if guide.waits_for is Task.CHOOSE:
            guide.choose(place)
            self._show_truth(guide)

    def go_on(self) -> None:
        """Enter always leads forward: to the stage's own run, to its answer, and then past it."""
        guide = self._player.guide
        if guide is None:
            return
        if not guide.is_on_its_run:
            self._files.open_stage(guide.number)
        elif guide.is_open or (guide.typed and guide.stage.task is Task.TUNE):
            self._answer(guide)
        elif guide.stage.offers_skeleton:
            self._save_and_watch_skeleton()
        elif not guide.is_last:
            self._files.open_stage(guide.number + 1)
        elif self._files.has_next_lesson:
            self._files.next_lesson()
        else:
            self.leave("That was the last lesson.")

    def go_back(self) -> None:
        guide = self._player.guide
        if guide and guide.number > 0:
            self._files.open_stage(guide.number - 1)

    def step_out(self) -> bool:
        """For Esc: back to the stage's own pane, or else out of the lesson. False if neither."""
        guide, pane = self._player.guide, self._session.display.pane
        if guide is None or (pane and not guide.lesson.is_staged):
            return False
        own_pane = self._session.plan.display.pane
        if guide.reply:
            own_pane = guide.stage.then.get("pane", own_pane)
        if guide.typed:
            guide.typed = ""
        elif pane != own_pane and guide.lesson.is_staged:
            self._session.show(pane=own_pane)
        else:
            self.leave()
        return True

    def leave(self, why: str = "You have left the lesson.") -> None:
        """The run stays, to explore."""
        if self._player.guide is None:
            raise InputError("No lesson is open.")
        self._player.guide = None
        self._player.mode = Mode.WATCH
        self._session.hides_answer = False
        self._session.show(pane=None)
        self._app.notify(f"{why} Press {label_of(do('files.ask_lesson'))} for the menu.")

    @property
    def _guide(self) -> Guide:
        if self._player.guide is None:
            raise InputError("No lesson is open.")
        return self._player.guide

    def _answer(self, guide: Guide) -> None:
        typed = guide.typed
        guide.typed = ""
        guide.objection = ""
        if guide.stage.task is Task.PREDICT:
            self._player.play()
        elif typed:
            try:
                self._take_number(guide, typed)
            except InputError as error:
                guide.objection = str(error)
        elif guide.may_give_up:
            guide.give_up()
            self._show_truth(guide)
        else:
            guide.may_give_up = True  # one Enter too many should not spoil a question

    def _take_number(self, guide: Guide, typed: str) -> None:
        if guide.stage.task is Task.TUNE:
            self._session.start_alone(lr=positive(number_in(typed), "The learning rate α"))
            self._player.play_from_here()
        else:
            guide.calculate(typed)
            self._show_truth(guide)

    def _save_and_watch_skeleton(self) -> None:
        save = self._saves.start(Path(SKELETON.name), lambda _: [SKELETON.read_bytes()])
        try:
            path = save.job.future.result()  # it is so short that waiting shows no pause
        except InputError:
            self._saves.forget(save)
            raise
        self._app.notify(f"Saved {shown_path(path)}", markup=False)
        self._files.watch_program(path)

    def _show_truth(self, guide: Guide) -> None:
        self._player.pause()
        guide.show_truth()
        if guide.stage.task is Task.FIT:
            self._player.mode = Mode.LINE
        elif guide.stage.plays:
            self._player.play_from_here()
