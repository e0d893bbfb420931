"""Fitting the line by hand, and editing the points, by key or by mouse."""

from ..charts.axis import round_up
from ..engine.dataset import Range
from ..formatting import brief
from ..session.editing import Editor
from .keys import Mode
from .player import Player

_NUDGES = 60  # presses of an arrow key that cross the data, at most
_FAR = 4  # widths of the data; beyond that from x = 0, a turn about the y axis would not show


class Hands:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._session = player.session
        self._editor = player.editor

    def toggle_mode(self, mode: Mode) -> None:
        was_in_it = self._player.mode is mode
        self.let_go()
        if was_in_it:
            return
        if mode is Mode.POINTS:
            self.choose_next(1)
        else:  # the line that descent has reached would be the answer
            self._player.fit_by_hand(*self._session.recipe.start)
        self._player.mode = mode
        if self._session.display.pane != "fit":
            self._session.show(pane=None)

    def let_go(self) -> bool:
        """Go back to watching, and say whether there was a mode to leave."""
        was_in_a_mode = self._player.mode is not Mode.WATCH
        self._player.mode = Mode.WATCH
        self._session.chosen_point = None
        return was_in_a_mode

    def nudge_line(self, turn: int, lift: int) -> None:
        """Each is -1, 0 or 1."""
        data, line = self._session.data, self._session.current.at
        low, high = data.x_range
        width, reach = high - low, max(abs(low), abs(high))
        rise = _nudge(data.y_range)
        if reach > _FAR * width:
            pivot, lever = data.bowl.mean_x, width
        else:
            pivot, lever = 0.0, reach
        tilt = turn * round_up(rise / lever)
        shift = lift * rise - tilt * pivot
        self._player.fit_by_hand(_tidy(line.slope + tilt), _tidy(line.intercept + shift))

    def choose_point(self, number: int | None) -> None:
        self._session.chosen_point = number

    def choose_next(self, by: int) -> None:
        self._editor.choose_next(by)

    def nudge_point(self, across: int, up: int) -> None:
        if self._editor.point is None:
            return
        x, y = self._editor.point
        original = self._session.data.edited(())  # so that a nudge keeps its size as points move
        x += across * _nudge(original.x_range)
        y += up * _nudge(original.y_range)
        self._player.edit(lambda editor: editor.move(_tidy(x), _tidy(y)))

    def add_point(self, x: float, y: float) -> None:
        self._player.edit(lambda editor: editor.add(*self._rounded(x, y)))

    def move_point(self, number: int, x: float, y: float, is_new_action: bool) -> None:
        self.choose_point(number)
        self._player.edit(lambda editor: editor.move(*self._rounded(x, y), is_new_action))

    def delete_point(self, number: int | None) -> None:
        self._editor.check_size()
        self.choose_point(number)
        self.delete_chosen()

    def delete_chosen(self) -> None:
        self._player.edit(Editor.delete)

    def undo(self) -> None:
        self._player.edit(Editor.undo)

    def _rounded(self, x: float, y: float) -> tuple[float, float]:
        data = self._session.data
        return _to_mouse_digits(x, data.x_range), _to_mouse_digits(y, data.y_range)


def _nudge(limits: Range, round_values: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """A round distance that is small beside this range."""
    low, high = limits
    size = (high - low) or abs(low) or 1
    return round_up(size / _NUDGES, round_values)


def _to_mouse_digits(value: float, limits: Range) -> float:
    """A mouse points to a whole cell, so it cannot mean more digits than these."""
    last_digit = _nudge(limits, round_values=(1, 10)) / 100
    return _tidy(round(value / last_digit) * last_digit)


def _tidy(value: float) -> float:
    """Without the speck that adding round numbers leaves."""
    return float(brief(value, 15))
