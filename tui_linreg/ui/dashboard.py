"""The main screen: which panes show at which size, and passing keys and clicks on."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.screen import Screen

from .keys import NAMES, Mode, key_named
from .panes.base import Pane
from .panes.charts import ChartPane, FitPane, RatesPane, SurfacePane
from .panes.diagnosis import DiagnosisPane, LessonPane, VerdictPane
from .panes.hints import HintsPane
from .panes.status import StatusPane
from .panes.steps import StepsPane
from .panes.worked import WorkedPane
from .player import Player

Cells = dict[str, tuple[int, int]]  # each pane's columns, of six, and rows


def arrangement(width: int, height: int, player: Player) -> tuple[Cells, str]:
    """The panes, and the heights of their rows. The pictures lead; more room adds the rest."""
    session = player.session
    if session.display.pane:
        return {session.display.pane: (6, 1)}, "1fr"
    if player.mode is not Mode.WATCH and width >= 96 and height >= 28:
        below = "cost" if player.mode is Mode.POINTS else "slices"
        return {"fit": (3, 1), "surface": (3, 1), below: (6, 1)}, "5fr 4fr"
    if player.mode is not Mode.WATCH:
        return {"fit": (4, 1), "surface": (2, 1)}, "1fr"
    top = {"fit": (2, 1), "surface": (2, 1), "cost": (2, 1)}
    if width >= 140 and height >= 44:
        return top | {"steps": (3, 1), "worked": (3, 2), "diagnosis": (3, 1)}, "11fr 4fr 5fr"
    if session.comparison:
        halves = dict.fromkeys(["surface", "cost"] * (height >= 28), (3, 1))
        return halves | {"steps": (6, 1), "worked": (6, 1)}, "1fr 6 6" if halves else "1fr 1fr"
    if width >= 140 and height >= 30:
        return top | {"steps": (3, 1), "diagnosis": (3, 1)}, "5fr 3fr"
    if width >= 96 and height >= 28:
        return dict.fromkeys(("fit", "surface", "cost", "steps"), (3, 1)), "3fr 2fr"
    return {"fit": (3, 1), "cost": (3, 1), "steps": (6, 1)}, "2fr 1fr"


class Dashboard(Screen[None]):
    # With priority, a key is dealt with before the next is read, so fast typing reaches a dialog.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(name, f"press({name!r})", priority=True) for name in NAMES
    ]

    def __init__(self, act: Callable[[tuple[Any, ...]], Awaitable[None]]) -> None:
        super().__init__()
        self._act = act
        self.player: Player | None = None
        self.steps, self.worked = StepsPane(), WorkedPane()
        charts = FitPane(), SurfacePane("surface"), ChartPane("cost"), ChartPane("slices")
        self._boxed = [*charts, RatesPane("rates"), self.steps, self.worked, DiagnosisPane()]
        self._grid = Grid(*self._boxed)
        self._above, self._below = (StatusPane(), LessonPane()), (VerdictPane(), HintsPane())
        self.panes: list[Pane] = [*self._above, *self._boxed, *self._below]
        self._arranged: object = None
        self._will_show = False

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from (*self._above, self._grid, *self._below)

    def attach(self, player: Player) -> None:
        self.player = player
        for pane in self.panes:
            pane.player = player
        self.show()

    @property
    def is_held(self) -> bool:
        """A dialog holds the run, so that what one types applies to the step that one saw."""
        return not self.is_active

    @property
    def is_painted(self) -> bool:
        if self.is_held:  # panes under a dialog may not be painted at all
            return True
        return not self._will_show and not any(pane.awaits_paint for pane in self.panes)

    def show(self) -> None:
        """Bring every pane to the selected step, all in the same frame."""
        self._will_show = False
        self._arrange()
        for pane in self.panes:
            pane.show()

    def show_progress(self) -> None:
        self._below[1].show()

    def warn(self, message: str) -> None:
        self.notify(message, severity="warning", markup=False)

    def show_soon(self) -> None:
        """Once the keys that came together have all been dealt with."""
        if not self._will_show:
            self._will_show = True
            self.call_later(self.show)

    async def action_press(self, name: str) -> None:
        if self.player and (key := key_named(name, self.player.mode)):
            await self._act(key.call)

    async def on_pane_asked(self, message: Pane.Asked) -> None:
        await self._act(message.call)

    def on_screen_resume(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        player, shown = self.player, set[str]()
        cells, heights = arrangement(*self.app.size, player) if player else ({}, "1fr")
        if player:
            shown = {"status", "hints", *cells}
            shown |= {"lesson"} if player.lesson or player.session.comparison else set()
            is_judged = player.session.hides_answer or player.session.comparison
            shown |= set() if "diagnosis" in cells or is_judged else {"verdict"}
        if (cells, heights, shown) == self._arranged:
            return
        self._arranged = cells, heights, shown
        self._grid.styles.grid_rows = heights
        for pane in self.panes:
            pane.display = pane.id in shown
            if pane.id in cells:
                pane.styles.column_span, pane.styles.row_span = cells[pane.id]
