"""Saving from inside the app: always in the current folder, and never over a file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from textual.app import App

from ..charts.figure.choices import CHARTS
from ..errors import InputError
from ..formatting import printable
from ..output.history import history_csv, points_csv
from ..output.saving import save_new
from ..progress import Progress
from .jobs import Job, in_background
from .player import Player

_WEB_FONTS = re.compile(r"\s*@font-face \{.*?\}", re.DOTALL)


class Exports:
    def __init__(self, app: App[None], player: Player) -> None:
        self._app, self._player, self._session = app, player, player.session

    def history(self) -> None:
        runs = self._session.runs
        self._save("history.csv", lambda report: history_csv(runs, report), holds_the_run=True)

    def points(self) -> None:
        data = self._session.data
        self._save("edited.csv" if data.edits else "points.csv", lambda _: points_csv(data))

    def lesson(self) -> None:
        from ..output.lesson_file import lesson_toml

        text = lesson_toml(self._session, self._player.lesson)
        self._save("lesson.toml", lambda _: [text])

    def figure(self) -> None:
        """The maximized chart, or else the usual pair. It is described now, and drawn later."""
        from ..charts.figure.contents import contents_of

        session, pane = self._session, self._session.display.pane
        names = [str(pane)] if pane in CHARTS else ["fit", "cost"]
        contents = contents_of(session, names, as_on_screen=True)

        def draw(report: Progress) -> list[bytes]:
            from ..charts.figure.drawing import figure_of

            figure = figure_of(contents)
            if figure.font_warning:
                self._app.notify(figure.font_warning, severity="warning", markup=False)
            return [figure.as_bytes("png")]

        self._save(f"step-{session.step}.png", draw)

    def screen(self) -> None:
        def save() -> None:
            svg = screen_as_svg(self._app).encode()
            self._save("screen.svg", lambda _: [svg])

        for toast in self._app.screen.query("ToastRack"):
            toast.display = False
        self._app.clear_notifications()
        self._app.screen.refresh(layout=True)
        self._app.call_after_refresh(save)

    def _save(
        self,
        ending: str,
        pieces: Callable[[Progress], Iterable[bytes]],
        holds_the_run: bool = False,
    ) -> None:
        stem = re.sub(r"[^\w-]+", "_", Path(self._session.data.origin.name).stem)[:40].strip("_-")
        path = Path(f"{stem or 'run'}-{ending}")

        async def work() -> None:
            from .opening import finished

            job = Job(lambda report: save_new(path, pieces(report)))
            if await (finished(self._app, "Writing", job) if holds_the_run else job.done()):
                saved = printable(str(job.future.result().absolute()))
                self._app.notify(f"Saved {saved}", markup=False)

        def report(error: InputError) -> None:
            self._app.notify(str(error), severity="error", timeout=10, markup=False)

        in_background(self._app, work(), report)


def screen_as_svg(app: App[None]) -> str:
    """Self-contained: opening it fetches no font."""
    svg = _WEB_FONTS.sub("", app.export_screenshot(title="tui-linreg", simplify=True))
    # Some viewers would drop leading blanks, and so move labels away from their ticks.
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
