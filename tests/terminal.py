"""A program on a real pseudo-terminal, for tests and benchmarks. POSIX only."""

import contextlib
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

APP = [sys.executable, "-m", "tui_linreg"]
# A terminal that says it has synchronized output is told where each frame ends.
_ASKS_FOR_SYNC, _HAS_SYNC, _END_OF_FRAME = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u")


def _as_in_the_foreground():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # tests started with & would pass on its ignoring


class Terminal:
    def __init__(self, command, size=(100, 30), env=None, cwd=None):
        self.master, self._slave = os.openpty()
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._unparsed = bytearray()
        self.output = bytearray()
        self.frames = []  # (time, bytes) of each frame
        self._frame_start = 0
        self.resize(*size)
        self._modes = termios.tcgetattr(self._slave)
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | (env or {}),
            cwd=cwd,
            start_new_session=True,
            preexec_fn=_as_in_the_foreground,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()
        os.close(self._slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def resize(self, columns, rows):
        self._screen.resize(rows, columns)
        self._text = None
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def send(self, keys):
        os.write(self.master, keys.encode())

    def poll(self, timeout):
        """Take in one piece of output, if any comes in time."""
        watched = [] if self.master is None else [self.master]
        if not select.select(watched, [], [], max(0, timeout))[0]:
            return False
        piece, now = os.read(self.master, 1 << 16), time.perf_counter()
        searched = max(self._frame_start, len(self.output) - len(_END_OF_FRAME))
        self.output += piece
        self._unparsed += piece
        if _ASKS_FOR_SYNC in self.output[-len(piece) - len(_ASKS_FOR_SYNC) + 1 :]:
            os.write(self.master, _HAS_SYNC)
        while (end := self.output.find(_END_OF_FRAME, searched)) >= 0:
            searched = end + len(_END_OF_FRAME)
            self.frames.append((now, bytes(self.output[self._frame_start : searched])))
            self._frame_start = searched
        return True

    def watch(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.poll(end - time.perf_counter())

    def until(self, condition, timeout=60):
        end = time.perf_counter() + timeout
        while not condition():
            assert time.perf_counter() < end, f"timed out; the screen shows\n{self.text}"
            self.poll(0.02)

    def until_shown(self, text):
        def shown():
            self.watch(0.03)
            return text in self.text

        self.until(shown)

    def until_exit(self):
        self.until(lambda: self.process.poll() is not None)
        while self.poll(0):
            pass
        return self.process.returncode

    @property
    def text(self):
        if self._text is not None and not self._unparsed:
            return self._text  # pyte takes milliseconds to make it
        whole = self._unparsed.rfind(b"\x1b") if self._unparsed[-1:] in b"<>0123456789" else -1
        ready = bytes(self._unparsed if whole < 0 else self._unparsed[:whole])
        del self._unparsed[: len(ready)]
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", ready))
        self._text = "\n".join(self._screen.display)
        return self._text

    def cells(self, row):
        return [self._screen.buffer[row][column] for column in range(self._screen.columns)]

    @property
    def is_restored(self):
        """Line editing and echo are back, on the ordinary screen, with a cursor and no mouse."""
        last = self.output.rfind
        return (
            termios.tcgetattr(self._slave) == self._modes
            and last(b"\x1b[?1049l") >= last(b"\x1b[?1049h")
            and last(b"\x1b[?25h") >= last(b"\x1b[?25l")
            and last(b"\x1b[?1000l") >= last(b"\x1b[?1000h")
        )

    @property
    def after_screen(self):
        """What was printed once the full screen had closed."""
        return self.output.rpartition(b"\x1b[?1049l")[2].decode()
