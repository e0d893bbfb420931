"""Settings spelled as a command line, or as keywords."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..engine.dataset import Dataset
from ..formatting import exact
from ..reading import READING_SETTINGS
from ..session.lessons import DEFAULT_FILE
from ..session.loading import Request
from ..session.plan import SETTINGS

_ALL = SETTINGS | READING_SETTINGS
MOST_TYPED_POINTS = 200  # more would make a command too long to read


def command_for(request: Request, options: Mapping[str, Any]) -> str:
    """The command that opens the request's data with these settings."""
    reading = {name: getattr(request.selection, name) for name in READING_SETTINGS}
    values = {name: value for name, value in reading.items() if value is not None}
    values |= {name: value for name, value in options.items() if name in _ALL}
    return " ".join(["tui-linreg", *_data_words(request), as_flags(values)])


def as_flags(values: Mapping[str, Any]) -> str:
    return " ".join(_flag(name, value) for name, value in values.items())


def as_keywords(values: Mapping[str, Any]) -> str:
    def literal(value: Any) -> str:
        return repr(value if isinstance(value, int | float | tuple | None) else str(value))

    return " and ".join(f"{name}={literal(value)}" for name, value in values.items())


def shell_word(text: str) -> str:
    """What to type for this text. It never holds a code that a terminal would obey."""
    return powershell_word(text) if os.name == "nt" else posix_word(text)


def shown_path(path: Path) -> str:
    """A path as it is or, if that is unsafe to print, as one would type it."""
    text = str(path)
    return text if text.isprintable() else shell_word(text)


def posix_word(text: str) -> str:
    if text.isprintable():
        return shlex.quote(text)

    def spelled(letter: str) -> str:
        if letter.isprintable() and letter not in "\\'!":
            return letter
        return "".join(f"\\{byte:03o}" for byte in os.fsencode(letter))

    # Within $'…', the shell reads a backslash and three octal digits as one byte.
    return "$'" + "".join(map(spelled, text)) + "'"


def powershell_word(text: str) -> str:
    """PowerShell reads a bare comma as a list, and expands $ and ` within double quotes."""

    def spelled(letter: str) -> str:
        if not letter.isprintable():
            units = memoryview(letter.encode("utf-16-le", "surrogatepass")).cast("H")
            return "".join(f"$([char]{unit})" for unit in units)
        return f"`{letter}" if letter in '$`"“”„' else letter

    if not text.isprintable():
        return '"' + "".join(map(spelled, text)) + '"'
    if re.fullmatch(r"[\w.:\\/+-]+", text):
        return text
    if re.search('[$`"%]', text):
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def _flag(name: str, value: Any) -> str:
    setting = _ALL[name]
    if isinstance(value, bool):
        return setting.flag if value else setting.flag.replace("--", "--no-", 1)
    text = setting.text(tuple(value) if isinstance(value, list) else value)
    looks_like_a_flag = re.match(r"-[^\d.]", text)
    return setting.flag + ("=" if looks_like_a_flag else " ") + shell_word(text)


def _data_words(request: Request) -> list[str]:
    source = request.source
    if isinstance(source, Dataset):
        if request.lesson and source.count > MOST_TYPED_POINTS:
            return ["--lesson", _path_word(str(request.lesson.path))]
        x, y = (shell_word(",".join(map(exact, values))) for values in source.unedited)
        return ["--xvals", x, "--yvals", y]
    if source.path == str(DEFAULT_FILE):
        return []
    return [_path_word(source.path) if source.path else "-"]


def _path_word(path: str) -> str:
    """A name that starts with a dash would be taken for an option."""
    return shell_word(f"./{path}" if path.startswith("-") else path)
