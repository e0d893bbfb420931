"""What the learner has answered since the launch, and which lessons they have ever finished."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .lessons import BUNDLED, Lesson, bundled_name

_MOST_BYTES = 1_000_000  # that are read of the file; it holds one short line for each lesson


class Reply(NamedTuple):
    said: str  # empty if they gave no answer
    is_right: bool
    why: str = ""  # it is wrong, if it is
    setting: Any = None  # the line or the α that met a goal


@dataclass
class Attempt:
    """One time through a lesson."""

    lesson: Lesson
    logbook: "Logbook"
    replies: dict[int, Reply] = field(default_factory=dict)  # by the number of their stage
    is_finished: bool = False

    def finish(self) -> None:
        if not self.is_finished:
            self.is_finished = True
            self.logbook.tick(self.lesson.path)


class Logbook:
    """The file is only ever added to, so two copies of the app cannot lose each other's ticks."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []
        self._ticks: set[bytes] = set()  # they last until quitting, even if the file fails

    def attempt_at(self, lesson: Lesson) -> Attempt:
        """A lesson's stages share an attempt. Opening its file again begins another."""
        if not self.attempts or self.attempts[-1].lesson is not lesson:
            self.attempts.append(Attempt(lesson, self))
        return self.attempts[-1]

    def finished(self, paths: list[Path]) -> list[bool]:
        with suppress(OSError), progress_file().open("rb") as stream:
            self._ticks.update(stream.read(_MOST_BYTES).splitlines())
        return [_line_for(path) in self._ticks for path in paths]

    def tick(self, path: Path) -> None:
        if self.finished([path]) == [True]:
            return
        line = _line_for(path)
        self._ticks.add(line)
        file = progress_file()
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as stream:
                stream.write(b"\n" + line)  # the break comes first, in case the last line was cut


def progress_file() -> Path:
    if chosen := os.environ.get("TUI_LINREG_PROGRESS"):
        return Path(chosen)
    from platformdirs import user_data_path  # only a lesson needs it, so no launch pays for it

    return user_data_path("tui-linreg", appauthor=False) / "progress.txt"


def _line_for(lesson: Path) -> bytes:
    """A bundled lesson goes by its name, so that its tick outlasts an upgrade."""
    import json

    path = lesson.resolve()
    name = bundled_name(path) if path.parent == BUNDLED.resolve() else str(path)
    return json.dumps(name).encode()  # one line of ASCII, whatever the path holds
