"""The chart panes, and what the mouse does on each."""

from dataclasses import replace

import numpy as np
from textual.events import Click, MouseDown, MouseEvent, MouseMove, MouseUp

from ...charts.axis import clamped
from ...charts.catalogue import describe
from ...charts.scene import Chart, Ink
from ...charts.surface import line_at
from ...charts.terminal.axes import CELL_ASPECT
from ...charts.terminal.drawing import Look, PlotArea, draw
from ...charts.terminal.picture import Picture, paragraph
from ...descent import predict
from ...engine.dataset import MAX_EDITABLE
from ...formatting import brief
from ...session.session import Session
from ..keys import Mode, do
from ..player import Player
from ..theme import palette_of
from .base import Pane

_TALL = 20  # rows, in which even a narrow valley can be read on equal axes
_RIGHT_BUTTON = 3
_GRAB_REACH = 1.8  # columns
_FEW_TO_GRAB = 200  # points; among more, a drag means the line unless they are being edited


class ChartPane(Pane):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._plots: list[PlotArea] = []

    def charts(self, player: Player) -> list[Chart]:
        return describe(str(self.id), player.session)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        look = Look(player.session.display.plain, palette_of(self.app).can_shade)
        picture, self._plots = draw(self.charts(player), width, height, look)
        return picture

    def place_under(self, event: MouseEvent) -> tuple[float, float] | None:
        cell = self.cell_under(event)
        for plot in self._plots:
            if cell and plot.holds(*cell):
                return plot.place(*cell)
        return None


class SurfacePane(ChartPane):
    def charts(self, player: Player) -> list[Chart]:
        return describe("surface", player.session, is_tall=self.inner_size.height >= _TALL)

    def on_click(self, event: Click) -> None:
        if self.player and (place := self.place_under(event)):
            self.ask(do("set", "start", line_at(self.player.session, *place)))


def shows_map(session: Session) -> bool:
    sweep = session.foresight.sweep(session.phase)
    return sweep is not None and sweep.is_done and not session.hides_answer


class RatesPane(ChartPane):
    def draw(self, player: Player, width: int, height: int) -> Picture:
        if shows_map(player.session):
            picture = super().draw(player, width, height)
            if player.session.phase.is_recorded:  # whose α cannot be set
                return picture
            return picture._replace(footer=picture.footer or "a click sets α")
        self._plots = []
        if player.session.hides_answer:
            text = "The map would give the answer away. Play the run first."
        else:
            text = "Trying every α…"
        return Picture("Map of α", paragraph((text, Ink.MUTED), width=width))

    def on_click(self, event: Click) -> None:
        if place := self.place_under(event):
            power = clamped(place[0], -300, 300)
            self.ask(do("set", "lr", brief(10**power, 3)))


class FitPane(ChartPane):
    """Drag the line or a point. A double click adds a point, and a right click deletes one."""

    def __init__(self) -> None:
        super().__init__("fit")
        self._drawn: Chart | None = None
        self._held: Chart | None = None  # whose axes stay while the button is down
        self._pressed = 0, 0
        self._has_moved = False
        self._point: int | None = None
        self._line = 0.0, 0.0

    def charts(self, player: Player) -> list[Chart]:
        [chart] = super().charts(player)
        self._drawn = replace(chart, x=self._held.x, y=self._held.y) if self._held else chart
        return [self._drawn]

    def on_mouse_down(self, event: MouseDown) -> None:
        place = self.place_under(event)
        if not (self.player and place):
            return
        self._point = self._point_under(self.player, place, event.button == _RIGHT_BUTTON)
        if event.button == _RIGHT_BUTTON:
            self.ask(do("hands.delete_point", self._point))
            return
        at = self.player.session.current.at
        self._held = self._drawn
        self._line = at.slope, at.intercept
        self._pressed = event.x - 1, event.y - 1
        self._has_moved = False
        self.capture_mouse()

    def on_mouse_move(self, event: MouseMove) -> None:
        cell = event.x - 1, event.y - 1
        if not (self._held and self._plots) or (cell == self._pressed and not self._has_moved):
            return
        plot = self._plots[0]
        is_first = not self._has_moved
        self._has_moved = True
        x, y = plot.place(*cell)
        if self._point is not None:
            self.ask(do("hands.move_point", self._point, x, y, is_first), is_motion=not is_first)
        else:
            self._drag_line(plot, y)

    def _drag_line(self, plot: PlotArea, y: float) -> None:
        """Held by its middle the line rises and falls. Held by an end it turns about the other."""
        held_x, _ = plot.place(*self._pressed)
        slope, intercept = self._line
        share = plot.x.share(held_x)
        if not 1 / 3 <= share < 2 / 3:
            pivot = plot.x.value(0.05 if share > 1 / 2 else 0.95)
            slope = (y - predict(pivot, slope, intercept)) / (held_x - pivot)
        self.ask(do("player.fit_by_hand", slope, y - slope * held_x), is_motion=True)

    def on_mouse_up(self, event: MouseUp) -> None:
        if self._held:
            self._held = None
            self.release_mouse()
            self.ask(do("player.acted"))

    def on_click(self, event: Click) -> None:
        place = self.place_under(event)
        if not (self.player and place) or self._has_moved or event.button == _RIGHT_BUTTON:
            return
        is_editing = self.player.mode is Mode.POINTS
        if self._point is None and (is_editing or event.chain == 2):
            self.ask(do("hands.add_point", *place))
        elif is_editing:
            self.ask(do("hands.choose_point", self._point))

    def _point_under(self, player: Player, place: tuple[float, float], surely: bool) -> int | None:
        data, plot = player.session.data, self._plots[0]
        most = MAX_EDITABLE if surely or player.mode is Mode.POINTS else _FEW_TO_GRAB
        if len(data.unedited[0]) > most or player.mode is Mode.LINE:
            return None
        across = (plot.x.share(data.x) - plot.x.share(place[0])) * plot.x.cells
        up = (plot.y.share(data.y) - plot.y.share(place[1])) * plot.y.cells
        distances = np.hypot(across, CELL_ASPECT * up)
        nearest = int(distances.argmin())
        return int(data.numbers[nearest]) if distances[nearest] < _GRAB_REACH else None
