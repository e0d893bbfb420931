"""The main screen: it holds the panes, keeps them up to date, and passes keys and clicks on."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.screen import Screen
from textual.signal import Signal

from .arrangement import EMPTY, Arrangement, arrangement
from .keys import ANSWER_KEYS, NAMES, Act, Mode, do, key_named
from .panes.base import Banner, Pane
from .panes.charts import ChartPane, FitPane, RatesPane, SurfacePane
from .panes.code import CodePane
from .panes.diagnosis import DiagnosisPane, VerdictPane
from .panes.hints import HintsPane
from .panes.lesson import LessonPane
from .panes.program import OutputPane, ProgramPane, ProgramVerdictPane
from .panes.status import StatusPane
from .panes.steps import StepsPane
from .panes.worked import WorkedPane
from .player import Player


class Dashboard(Screen[None]):
    # With priority, a key is dealt with before the next is read, so fast typing reaches a dialog.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(name, f"press({name!r})", priority=True) for name in NAMES
    ]

    def __init__(self, act: Act) -> None:
        super().__init__()
        self._act = act
        self.player: Player | None = None
        self.shown: Signal[None] = Signal(self, "shown")  # for a dialog that must keep up too
        self.steps = StepsPane()
        self.worked = WorkedPane()
        self._code = CodePane()
        self._output = OutputPane()
        self._hints = HintsPane()
        self._above: list[Banner] = [StatusPane(), LessonPane(), ProgramVerdictPane()]
        self._boxed: list[Pane] = [
            FitPane(),
            SurfacePane("surface"),
            ChartPane("cost"),
            ChartPane("slices"),
            RatesPane("rates"),
            self.steps,
            self.worked,
            DiagnosisPane(),
            self._code,
            self._output,
        ]
        self._below: list[Banner] = [VerdictPane(), self._hints]
        self.panes = [*self._above, *self._boxed, *self._below]
        self._grid = Grid(*self._boxed)
        self._arrangement: Arrangement | None = None
        self._will_show = False

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from self._above
        yield self._grid
        yield from self._below

    def attach(self, player: Player) -> None:
        self.player = player
        for pane in self.panes:
            pane.player = player
        self.show()

    @property
    def scrolled_by_keys(self) -> WorkedPane | ProgramPane | None:
        """The pane whose rows ↑ and ↓ move through, if they do not select a step."""
        assert self.player
        session = self.player.session
        if not session.has_a_run and session.display.pane != "output":
            return self._code
        panes: list[WorkedPane | ProgramPane] = [self.worked, self._code, self._output]
        return next((pane for pane in panes if pane.id == session.display.pane), None)

    # The player's view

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
        self.shown.publish(None)

    def show_soon(self) -> None:
        """Once the keys that came together have all been dealt with."""
        if not self._will_show:
            self._will_show = True
            self.call_later(self.show)

    def show_progress(self) -> None:
        self._hints.show()
        self.shown.publish(None)

    def warn(self, message: str) -> None:
        self.notify(message, severity="warning", markup=False)

    # Textual's events

    async def action_press(self, name: str) -> None:
        if self.player is None:
            return
        guide, letter = self.player.guide, ANSWER_KEYS.get(name)
        is_editing = self.player.mode is Mode.POINTS
        if guide and letter is not None and guide.takes(letter) and not is_editing:
            await self._act(do("answering.type", letter))
        elif key := key_named(name, self.player.mode):
            await self._act(key.action)

    async def on_pane_asked(self, message: Pane.Asked) -> None:
        await self._act(message.action)

    def on_screen_resume(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        player = self.player
        wanted = arrangement(player, *self.app.size) if player else EMPTY
        if wanted != self._arrangement:
            self._arrangement = wanted
            self._fill_grid(wanted)
        for banner in self._above + self._below:
            is_wanted = player is not None and banner.is_wanted(player, beside=wanted.panes)
            if banner.display != is_wanted:
                banner.display = is_wanted

    def _fill_grid(self, wanted: Arrangement) -> None:
        self._grid.styles.grid_rows = wanted.row_heights
        for pane in self._boxed:
            extent = wanted.panes.get(str(pane.id))
            pane.display = extent is not None
            if extent:
                pane.styles.column_span = extent.columns
                pane.styles.row_span = extent.rows
