"""A stand-in for stdout or stderr that tells the recorder what is printed."""

from __future__ import annotations

from typing import Any

from .recorder import Recorder


class Overheard:
    def __init__(self, stream: Any, recorder: Recorder, is_error: bool, passes_on: bool) -> None:
        self._stream = stream
        self._recorder = recorder
        self._is_error = is_error
        self._passes_on = passes_on

    def write(self, text: str) -> int:
        self._recorder.printed(text, self._is_error)
        if self._passes_on:
            self._stream.write(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
