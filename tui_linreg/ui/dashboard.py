"""The main screen: which panes show at which size, and the keys that act on them."""

from inspect import isawaitable
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from ..charts.cost import cost_chart
from ..charts.fit import fit_chart
from ..errors import InputError
from .keys import KEYS
from .panes.base import Pane
from .panes.charts import ChartPane, SurfacePane
from .panes.diagnosis import DiagnosisPane, LessonPane, VerdictPane
from .panes.hints import HintsPane
from .panes.status import StatusPane
from .panes.steps import StepsPane
from .panes.worked import WorkedPane

if TYPE_CHECKING:
    from .controls import Controls


def panes_for(width: int, height: int) -> set[str]:
    """The fit, the cost and the table lead. Larger terminals add the rest."""
    shown = {"fit", "cost", "steps"}
    if width >= 120 and height >= 30:
        shown.add("surface")
    if width >= 140 and height >= 30:
        shown.add("diagnosis")
    if width >= 140 and height >= 44:
        shown.add("worked")
    return shown


class Dashboard(Screen[None]):
    # With priority, a key is dealt with before the next is read, so fast typing reaches a dialog.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.names, f"press({index})", key.description, priority=True)
        for index, key in enumerate(KEYS)
    ]

    def __init__(self) -> None:
        super().__init__()
        self.controls: Controls | None = None
        self.zoom: str | None = None
        self.steps, self.worked = StepsPane(), WorkedPane()
        status, lesson, verdict, hints = StatusPane(), LessonPane(), VerdictPane(), HintsPane()
        charts = ChartPane("fit", fit_chart), ChartPane("cost", cost_chart), SurfacePane()
        side = DiagnosisPane(), self.worked
        self.panes: list[Pane] = [status, lesson, *charts, self.steps, *side, verdict, hints]
        self._boxes = {  # each with the panes that it holds
            (side_box := Vertical(*side, id="side")): side,
            (top := Horizontal(*charts, id="charts")): charts,
            (bottom := Horizontal(self.steps, side_box, id="details")): (self.steps, *side),
        }
        self._rows = status, lesson, top, bottom, verdict, hints

    def compose(self) -> ComposeResult:
        self.arrange_panes()
        yield from self._rows

    def attach(self, controls: "Controls") -> None:
        self.controls, self.zoom = controls, None
        for pane in self.panes:
            pane.player = controls.player
        self.arrange_panes()
        self.show()

    @property
    def is_held(self) -> bool:
        """A dialog holds the run, so that what one types applies to the step that one saw."""
        return self.app.screen is not self

    @property
    def is_painted(self) -> bool:
        return not any(pane.awaits_paint for pane in self.panes)

    def show(self) -> None:
        """Bring every pane to the selected step, all in the same frame."""
        if self.controls:
            player = self.controls.player
            awaited = player.awaits_answer
            player.settle()
            if player.awaits_answer != awaited:
                self.arrange_panes()
            for pane in self.panes:
                pane.show()

    def arrange_panes(self) -> None:
        width, height = self.app.size
        player = self.controls.player if self.controls else None
        has_lesson = bool(player and player.lesson)
        shown = {self.zoom} if self.zoom else panes_for(width, height)
        shown |= {"status", "hints"} | ({"lesson"} if has_lesson else set())
        if "diagnosis" not in shown and not (player and player.awaits_answer):
            shown.add("verdict")
        for pane in self.panes:
            pane.display = self.controls is not None and pane.id in shown
        for box, panes in self._boxes.items():
            box.display = any(pane.display for pane in panes)
        self.set_class("diagnosis" not in shown, "charts-first")

    async def action_press(self, index: int) -> None:
        if self.controls is None:
            return
        try:
            if isawaitable(result := KEYS[index].action(self.controls)):
                await result
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)
        self.show()

    async def on_hints_pane_pressed(self, message: HintsPane.Pressed) -> None:
        await self.action_press(message.index)

    def on_pane_changed(self) -> None:
        self.show()

    def on_screen_resume(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self.arrange_panes()
