"""What to ask before a run is left for good, by quitting or for other data."""

from textual.app import App

from ..errors import InputError
from ..formatting import counted
from ..session.session import Session
from .exports import Exports
from .player import Player
from .saves import points_name

_FIRST, _SECOND = 0, 1  # the answers that go on; the third, like Esc, goes back


class Leaving:
    """Each question must be asked from a worker, which waits for the answer."""

    def __init__(self, app: App[None], wants_history: bool) -> None:
        self._app = app
        self._wants_history = wants_history
        self.kept_for_history: Session | None = None  # if --history is not for the last run
        self.is_asking = False

    async def may_quit(self, player: Player, exports: Exports) -> bool:
        if not await self._settle_edits(player, exports, "quit"):
            return False
        if discarded := player.editor.unsaved:
            player.editor.mark_saved(discarded.edits)  # so that they are not rescued on exit
        return True

    async def may_open(self, player: Player, exports: Exports, title: str) -> bool:
        if self.is_asking or not await self._settle_edits(player, exports, f"open {title}"):
            return False
        return await self._settle_history(player.session, title)

    async def _settle_edits(self, player: Player, exports: Exports, going_on: str) -> bool:
        data = player.editor.unsaved
        if data is None:
            return True
        answer = await self._ask(
            "Save the edited points?",
            f"{data.origin.name} has {data.edit_notice}, and no file holds that yet.",
            f"Save as {points_name(data)}, then {going_on}",
            f"Discard the edits, and {going_on}",
        )
        if answer != _FIRST:
            return answer == _SECOND
        try:
            await exports.points(data).job.outcome()
        except InputError:  # the user has been shown why
            return False
        return True

    async def _settle_history(self, session: Session, title: str) -> bool:
        steps = max(run.last_step for run in session.runs)
        if not self._wants_history or self.kept_for_history or steps == 0:
            return True
        answer = await self._ask(
            "Which run is --history for?",
            f"It writes one run when you quit, and you are about to open {title}.",
            f"This one: {counted(steps, 'step')} on {session.data.origin.name}",
            "A later one",
        )
        if answer == _FIRST:
            self.kept_for_history = session
        return answer in (_FIRST, _SECOND)

    async def _ask(self, title: str, reason: str, first: str, second: str) -> int | None:
        from .dialogs import Menu

        self.is_asking = True
        try:
            return await self._app.push_screen_wait(Menu(title, reason, [first, second, "Go back"]))
        finally:
            self.is_asking = False
