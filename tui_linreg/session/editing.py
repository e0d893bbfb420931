"""Moving, adding and deleting points, with undo."""

from ..engine.dataset import MAX_EDITABLE, Edits
from ..errors import InputError
from .session import Session


class Editor:
    """Points are known by number, as in a recipe's edits."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._undo: list[Edits] = []

    def check_size(self) -> None:
        count = len(self._session.data.unedited[0])
        if count > MAX_EDITABLE:
            raise InputError(
                f"{count:,} points are too many to edit; the limit is {MAX_EDITABLE:,}."
            )

    @property
    def point(self) -> tuple[float, float] | None:
        return self._session.data.point(self._session.chosen_point)

    def choose_next(self, by: int) -> None:
        """The next point to the right, or to the left."""
        self.check_size()
        data = self._session.data
        order = data.numbers[data.x.argsort(kind="stable")].tolist()
        place = (
            order.index(self._session.chosen_point) + by
            if self._session.chosen_point in order
            else min(by, 0)
        )
        self._session.chosen_point = order[place % len(order)]

    def add(self, x: float, y: float) -> None:
        self.check_size()
        data = self._session.data
        number = 1 + int(max([len(data.unedited[0]), *(edit[0] for edit in data.edits)]))
        self._change(number, (x, y), is_new_action=True)
        self._session.chosen_point = number

    def move(self, x: float, y: float, is_new_action: bool = True) -> None:
        """A drag is one action, however many moves it makes."""
        if self._session.chosen_point is not None:
            self._change(self._session.chosen_point, (x, y), is_new_action)

    def delete(self) -> None:
        if self._session.chosen_point is not None and self.point:
            self._change(self._session.chosen_point, (), is_new_action=True)
            self._session.chosen_point = None

    def undo(self) -> None:
        if not self._undo:
            raise InputError("There is no edit to undo.")
        self._apply(self._undo.pop())

    def _change(self, number: int, point: tuple[float, ...], is_new_action: bool) -> None:
        data = self._session.data
        others = [edit for edit in data.edits if edit[0] != number]
        was_added = number > len(data.unedited[0])
        self._apply(tuple(sorted(others + [(number, *point)] * (bool(point) or not was_added))))
        if is_new_action:
            self._undo.append(data.edits)

    def _apply(self, edits: Edits) -> None:
        session = self._session
        if session.is_race:
            session.restart(edits=edits)
        else:
            session.tune(edits=edits)
            session.commit()
            session.renew_step_limit()
