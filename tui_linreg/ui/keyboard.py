"""Reading the keyboard on Linux and macOS, in place of Textual's loop.

That loop looks up only ten times a second, which delays both Esc and quitting. It hands keys over
one at a time, which makes a flood of them slow, and a byte that is not UTF-8 crashes it.
It has no setting for any of this, so here we rely on Textual's insides. The tests that run on a
pseudo-terminal fail if those change.
"""

import codecs
import os
import sys
from select import select
from time import monotonic

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

_ALERT_WAIT = 0.005  # seconds between looks, while someone is typing
_IDLE_WAIT = 0.1
_STAYS_ALERT = 1.0  # seconds after the last key
_BLOCK = 1 << 16  # bytes


class PromptDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        parser = XTermParser()
        encoding = sys.__stdin__.encoding if sys.__stdin__ else "utf-8"
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        last_input = monotonic()
        while not self.exit_event.is_set():
            is_alert = monotonic() - last_input < _STAYS_ALERT
            has_input, _, _ = select([self.fileno], [], [], _ALERT_WAIT if is_alert else _IDLE_WAIT)
            messages: list[Message] = []
            if has_input:
                last_input = monotonic()
                text = decoder.decode(os.read(self.fileno, _BLOCK))
                if text:  # the parser would take empty text for the end of input
                    messages += parser.feed(text)
            messages += parser.tick()  # an Esc that nothing has followed
            if messages:
                self._loop.call_soon_threadsafe(self._deliver, messages)

    def send_message(self, message: Message) -> None:
        self._app.post_message(message)

    def _deliver(self, messages: list[Message]) -> None:
        for message in messages:
            self.process_message(message)
