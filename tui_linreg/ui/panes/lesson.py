"""The words above the panes: a lesson's stage, or the verdict on a checked log."""

from collections.abc import Collection

from textual.events import Click

from ...charts.scene import Ink
from ...charts.terminal.picture import Picture, Span, paragraph
from ...session.comparison import Comparison
from ..keys import do
from ..player import Player
from .base import Banner
from .stage_lines import choice_text, stage_lines


class LessonPane(Banner):
    def __init__(self) -> None:
        super().__init__("lesson")

    def is_wanted(self, player: Player, beside: Collection[str]) -> bool:
        return bool(player.guide or player.session.comparison)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        if player.session.comparison:
            return Picture("", paragraph(*_verdict_on(player.session.comparison), width=width))
        return Picture("", stage_lines(player.guide, player, width) if player.guide else [])

    def on_click(self, event: Click) -> None:
        if self.player and self.player.guide:
            for place, choice in enumerate(self.player.guide.stage.choices):
                if self.is_on_text(event, choice_text(place, choice)):
                    self.ask(do("answering.choose", place))


def _verdict_on(log: Comparison) -> list[Span]:
    return [(log.name, Ink.GOOD if log.is_right else Ink.BAD), (log.verdict, Ink.TEXT)]
