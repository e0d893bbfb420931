"""What each kind of save writes, and telling the user how it went."""

import re
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import App

from ..charts.figure.choices import CHARTS
from ..engine.dataset import Dataset, Edits
from ..errors import InputError
from ..output.command import shown_path
from ..output.history import history_csv, points_csv
from ..progress import Progress
from .jobs import in_background
from .notices import show_error
from .panes.charts import shows_map
from .player import Player
from .saves import Content, Save, Saves, file_name, points_name

if TYPE_CHECKING:
    from ..output.lesson_file import Texts

_WEB_FONTS = re.compile(r"\s*@font-face \{.*?\}", re.DOTALL)


class Exports:
    """Each write starts before the next key is read, so that a quit cannot come between."""

    def __init__(self, app: App[None], player: Player, saves: Saves) -> None:
        self._app = app
        self._player = player
        self._session = player.session
        self._saves = saves
        self._is_screen_wanted = False

    async def history(self) -> None:
        runs = self._session.runs
        save = self._start(self._name("history.csv"), lambda progress: history_csv(runs, progress))
        await self._hold_the_run_for(save)

    async def lesson(self, texts: "Texts") -> None:
        from ..output.lesson_file import lesson_toml

        session = self._session
        name = self._name("lesson.toml")
        versions = [phase.data.edits for phase in session.run.phases]
        save = self._start(name, lambda _: [lesson_toml(session, texts)], versions)
        await self._hold_the_run_for(save)

    def points(self, data: Dataset | None = None) -> Save:
        """By default, as they are at the selected step."""
        points = data or self._session.data
        save = self._start(points_name(points), lambda _: points_csv(points), [points.edits])
        save.job.ends_quickly()  # so that a quit right after it has nothing to ask
        return save

    def figure(self) -> None:
        """The maximized chart, or else the usual pair. It is described now, and drawn later."""
        from ..charts.figure.contents import contents_of

        session, pane = self._session, self._session.display.pane
        names = [str(pane)] if pane in CHARTS else ["fit", "cost"]
        if pane == "rates" and not shows_map(session):
            raise InputError("The map of α can be saved once it shows.")
        contents = contents_of(session, names, as_on_screen=True)

        def draw(progress: Progress) -> list[bytes]:
            from ..charts.figure.drawing import figure_of

            figure = figure_of(contents)
            if figure.font_warning:
                self._app.notify(figure.font_warning, severity="warning", markup=False)
            return [figure.as_bytes("png")]

        self._start(self._name(f"step-{session.step}.png"), draw)

    def screen(self) -> None:
        """The picture waits for the next repaint, which clears any notices out of it."""
        for toast in self._app.screen.query("ToastRack"):
            toast.display = False
        self._app.clear_notifications()
        self._app.screen.refresh(layout=True)
        self._is_screen_wanted = True
        self._app.call_after_refresh(self.take_wanted_screen)

    def take_wanted_screen(self) -> None:
        if self._is_screen_wanted:
            self._is_screen_wanted = False
            svg = screen_as_svg(self._app).encode()
            self._start(self._name("screen.svg"), lambda _: [svg])

    def _name(self, ending: str) -> Path:
        return file_name(self._session.data, ending)

    def _start(self, name: Path, content: Content, versions: Sequence[Edits] = ()) -> Save:
        """Once the file is written, these versions of the points need no more asking about."""
        mark_saved = partial(self._player.editor.mark_saved, *versions)
        save = self._saves.start(name, content, mark_saved)
        in_background(self._app, partial(self._announce, save))
        return save

    async def _hold_the_run_for(self, save: Save) -> None:
        """For a write that reads the run as it goes, so that the run must not change."""
        if not save.job.ends_quickly():
            from .dialogs import Busy

            self._player.give_up_slow_change()
            await self._app.push_screen(Busy("Writing", save.job))

    async def _announce(self, save: Save) -> None:
        try:
            path = await save.job.outcome()
        except InputError as error:
            show_error(self._app, error)
            self._saves.forget(save)
        except CancelledError:
            self._saves.forget(save)
        else:
            self._app.notify(f"Saved {shown_path(path)}", markup=False)


def screen_as_svg(app: App[None]) -> str:
    """Self-contained: opening it fetches no font."""
    svg = _WEB_FONTS.sub("", app.export_screenshot(title="tui-linreg", simplify=True))
    # Some viewers would drop leading blanks, and so move labels away from their ticks.
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
