"""The words above the panes: a lesson's question and answer, or the verdict on a checked log."""

from collections.abc import Collection

from ...charts.scene import Ink
from ...charts.terminal.picture import Picture, Span, paragraph
from ...session.comparison import Comparison
from ...session.lessons import Lesson
from ..keys import do, label_of
from ..player import Player
from .base import Banner


class LessonPane(Banner):
    def __init__(self) -> None:
        super().__init__("lesson")

    def is_wanted(self, player: Player, beside: Collection[str]) -> bool:
        return bool(player.lesson or player.session.comparison)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        spans = []
        if player.session.comparison:
            spans = _verdict_on(player.session.comparison)
        elif player.lesson:
            spans = [_title(player.lesson), *_question_or_answer(player.lesson, player)]
        return Picture("", paragraph(*spans, width=width))


def _verdict_on(log: Comparison) -> list[Span]:
    return [(log.name, Ink.GOOD if log.is_right else Ink.BAD), (log.verdict, Ink.TEXT)]


def _title(lesson: Lesson) -> Span:
    has_its_own_stop = lesson.title[-1:] in "?!.:…"
    return lesson.title if has_its_own_stop else f"{lesson.title}.", Ink.OTHER


def _question_or_answer(lesson: Lesson, player: Player) -> list[Span]:
    if not player.session.hides_answer:
        return [(lesson.answer, Ink.TEXT)]
    question = lesson.question, Ink.STRONG
    if player.playing or player.session.run.last_step > 0:
        return [question]
    return [question, (f"Predict, then press {label_of(do('toggle_play'))}.", Ink.MUTED)]
