"""Moving, adding and deleting points, with undo, and knowing which edits are not yet saved."""

from ..engine.dataset import MAX_EDITABLE, Dataset, Edits
from ..errors import InputError
from .session import Session


class Editor:
    """Points are known by number, as in a recipe's edits."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._undo: list[Edits] = []
        # The points as the last edit left them. A rewound run shows older ones.
        self._latest: Dataset | None = None
        self._saved: set[Edits] = {()}

    @property
    def point(self) -> tuple[float, float] | None:
        return self._session.data.point(self._session.chosen_point)

    @property
    def unsaved(self) -> Dataset | None:
        """The edited points, if no file holds them."""
        if self._latest is None or self._latest.edits in self._saved:
            return None
        return self._latest

    @property
    def set_aside(self) -> Edits:
        """The last edits, if the run has since been restarted or branched from before them."""
        if self._latest is None:
            return ()
        edits = self._latest.edits
        if any(phase.data.edits == edits for phase in reversed(self._session.run.phases)):
            return ()
        return edits

    def mark_saved(self, *versions: Edits) -> None:
        self._saved.update(versions)

    def check_size(self) -> None:
        count = len(self._session.data.unedited[0])
        if count > MAX_EDITABLE:
            raise InputError(
                f"{count:,} points are too many to edit; the limit is {MAX_EDITABLE:,}."
            )

    def choose_next(self, by: int) -> None:
        """The next point to the right (1), or to the left (-1)."""
        self.check_size()
        data, chosen = self._session.data, self._session.chosen_point
        left_to_right = data.numbers[data.x.argsort(kind="stable")].tolist()
        if chosen in left_to_right:
            place = (left_to_right.index(chosen) + by) % len(left_to_right)
        else:
            place = 0 if by > 0 else -1
        self._session.chosen_point = left_to_right[place]

    def add(self, x: float, y: float) -> None:
        self.check_size()
        data = self._session.data
        numbers_in_use = [len(data.unedited[0]), *(int(edit[0]) for edit in data.edits)]
        number = max(numbers_in_use) + 1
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
        if self.set_aside:
            self._apply(self.set_aside)
        elif self._undo:
            self._apply(self._undo.pop())
        else:
            raise InputError("There is no edit to undo.")

    def _change(self, number: int, point: tuple[float, ...], is_new_action: bool) -> None:
        """Put a point at (x, y), or delete it if `point` is empty."""
        before, latest = self._session.data, self._latest
        edits = [edit for edit in before.edits if edit[0] != number]
        is_original = number <= len(before.unedited[0])
        if point or is_original:  # an added point that is deleted leaves no trace
            edits.append((number, *point))
        self._apply(tuple(sorted(edits)))

        if latest is None:
            self.mark_saved(before.edits)  # any edits so far came from a lesson's file
        elif latest.edits != before.edits:
            self._undo.append(latest.edits)  # this edit was made from a step before those
        if is_new_action:
            self._undo.append(before.edits)

    def _apply(self, edits: Edits) -> None:
        session = self._session
        if session.is_race:
            session.restart(edits=edits)
        else:
            session.tune(edits=edits)
            session.commit()
            session.renew_step_limit()
        self._latest = session.data
