"""The three chart panes."""

from collections.abc import Callable

from textual.events import Click

from ...charts.picture import Picture
from ...charts.surface import line_at, surface_chart
from ...charts.view import View
from ...errors import InputError
from ...session import Session
from ..player import Player
from .base import Pane


class ChartPane(Pane):
    def __init__(self, name: str, chart: Callable[[Session, View, int, int], Picture]) -> None:
        super().__init__(name)
        self._chart = chart

    def draw(self, player: Player, width: int, height: int) -> Picture:
        return self._chart(player.session, player.view, width, height)


class SurfacePane(ChartPane):
    def __init__(self) -> None:
        super().__init__("surface", surface_chart)

    def on_click(self, event: Click) -> None:
        player, cell = self.player, self.cell_under(event)
        if player and cell:
            start = line_at(player.session, player.view, self.inner_size, cell)
            if start:
                try:
                    player.restart(lambda session: session.restart(start=start))
                except InputError as error:
                    self.notify(str(error), severity="error", markup=False)
                self.post_message(self.Changed())
