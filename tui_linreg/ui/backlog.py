"""Keys and clicks wait here, and not in Textual's queue, so that a flood cannot delay quitting."""

import asyncio
import sys
from collections import deque
from time import perf_counter

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message

from .keys import names_that_ask_or_save

_PATIENCE = 0.02  # seconds behind, after which a stop key no longer waits its turn
_FEW = 5  # so many waiting keys are no flood, however slow the machine
_TURN = 0.005  # seconds of dealing with keys, after which the screen gets a turn
_PASSES = 20  # of the event loop; enough for a key to pass up through a dialog's widgets

_INTERRUPTS = {"ctrl+c", "ctrl+q"}
_QUITS = {"q", "Q"}
_STOPS = _INTERRUPTS | _QUITS | {"escape"}
# These change what the keys after them mean, or write a file, so only Ctrl+C may skip them.
_ESSENTIAL = names_that_ask_or_save() | {"enter", "ctrl+p", "ctrl+z"}


class Backlog:
    """First in, first out, except that a stop key skips a flood that we have fallen behind."""

    def __init__(self) -> None:
        self._waiting: deque[events.Event] = deque()
        self._landmarks: deque[events.Event] = deque()  # those of them that must not be skipped
        self._behind_since = 0.0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, event: events.Event, now: float) -> None:
        if not self._waiting:
            self._behind_since = now
        if _is_landmark(event) and not self._is_repeat(event):
            if _key_of(event) in _INTERRUPTS:
                self._landmarks.clear()
            self._landmarks.append(event)
        self._waiting.append(event)

    def take(self, now: float, is_typing: bool) -> events.Event:
        """While `is_typing`, q is only a letter."""
        is_flooded = len(self._waiting) > _FEW and now - self._behind_since > _PATIENCE
        if is_flooded and self._next_landmark_stops(is_typing):
            while self._waiting[0] is not self._landmarks[0]:
                self._waiting.popleft()
        event = self._waiting.popleft()
        if self._landmarks and self._landmarks[0] is event:
            self._landmarks.popleft()
        return event

    def _is_repeat(self, event: events.Event) -> bool:
        """Of a key that is held down, only the first press must count."""
        key = _key_of(event)
        return bool(key and self._waiting) and key == _key_of(self._waiting[-1])

    def _next_landmark_stops(self, is_typing: bool) -> bool:
        key = _key_of(self._landmarks[0]) if self._landmarks else ""
        return key in _STOPS and not (is_typing and key in _QUITS)


class AppWithBacklog(App[None]):
    def __init__(self) -> None:
        self._backlog = Backlog()
        self._has_input = asyncio.Event()
        super().__init__()

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from .keyboard import PromptDriver

        return PromptDriver

    def post_message(self, message: Message) -> bool:
        is_input = isinstance(message, events.InputEvent | events.Paste)
        if not is_input or message.is_forwarded:  # a forwarded one is on its way back from a widget
            return super().post_message(message)
        assert isinstance(message, events.Event)
        self._backlog.add(message, perf_counter())
        self._has_input.set()
        return True

    async def on_event(self, event: events.Event) -> None:
        # A key may come back from a dialog after the last screen has closed, and crash Textual.
        if self.screen_stack or not isinstance(event, events.InputEvent):
            await super().on_event(event)

    def on_ready(self) -> None:
        self.run_worker(self._serve(), group="input")

    async def _serve(self) -> None:
        while True:
            await self._has_input.wait()
            await self._take_a_turn()
            if not self._backlog or self.return_code is not None:
                self._has_input.clear()
            for _ in range(_PASSES):
                await asyncio.sleep(0)

    async def _take_a_turn(self) -> None:
        """Plain keys on the main screen go several to a turn, and are then drawn once."""
        turn_ends, theme = perf_counter() + _TURN, self.theme
        while self._backlog and self.return_code is None and perf_counter() < turn_ends:
            is_typing = self.focused is not None and self.focused.check_consume_key("q", "q")
            event = self._backlog.take(perf_counter(), is_typing)
            await self.on_event(event)
            # A dialog or a new theme leaves work for later, which must not pile up.
            if _is_landmark(event) or len(self.screen_stack) > 1 or self.theme != theme:
                return


def _is_landmark(event: events.Event) -> bool:
    if isinstance(event, events.Key):
        return event.key in _STOPS or event.key in _ESSENTIAL
    return isinstance(event, events.MouseDown | events.MouseUp | events.Paste)


def _key_of(event: events.Event) -> str:
    return event.key if isinstance(event, events.Key) else ""
