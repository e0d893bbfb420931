"""Settings spelled as a command line, or as keywords."""

import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from ..engine.dataset import Dataset
from ..formatting import exact
from ..reading import READING_SETTINGS
from ..session.lessons import DEFAULT_FILE
from ..session.loading import Request
from ..session.plan import SETTINGS

_ALL = SETTINGS | READING_SETTINGS
_TYPED_POINTS = 200


def as_flags(values: Mapping[str, Any]) -> str:
    words = []
    for name, value in values.items():
        setting = _ALL[name]
        if isinstance(value, bool):
            words.append(setting.flag if value else f"--no-{setting.flag[2:]}")
        else:
            text = setting.text(tuple(value) if isinstance(value, list) else value)
            is_like_a_flag = re.match(r"-[^\d.]", text)
            words.append(setting.flag + ("=" if is_like_a_flag else " ") + shell_word(text))
    return " ".join(words)


def as_keywords(values: Mapping[str, Any]) -> str:
    def literal(value: Any) -> str:
        return repr(value if isinstance(value, int | float | tuple | None) else str(value))

    return " and ".join(f"{name}={literal(value)}" for name, value in values.items())


def shell_word(text: str) -> str:
    if os.name != "nt":
        return shlex.quote(text)
    # PowerShell reads a bare comma as a list, and expands $ and ` within double quotes.
    if re.fullmatch(r"[\w.:\\/+-]+", text):
        return text
    return "'" + text.replace("'", "''") + "'" if re.search('[$`"%]', text) else f'"{text}"'


def command_for(request: Request, options: Mapping[str, Any]) -> str:
    """The command that opens the request's data with these settings."""
    source, words = request.source, ["tui-linreg"]
    if isinstance(source, Dataset):
        if request.lesson and source.count > _TYPED_POINTS:
            words += ["--lesson", shell_word(str(request.lesson.path))]
        else:
            for flag, values in zip(("--xvals", "--yvals"), source.unedited, strict=True):
                words += [flag, shell_word(",".join(map(exact, values)))]
    elif source.path != str(DEFAULT_FILE):
        words.append(shell_word(re.sub("^-(?=.)", "./-", source.path or "-")))
    reading = {name: getattr(request.selection, name) for name in READING_SETTINGS}
    given = {name: value for name, value in reading.items() if value is not None}
    return " ".join([*words, as_flags(given | {n: v for n, v in options.items() if n in _ALL})])
