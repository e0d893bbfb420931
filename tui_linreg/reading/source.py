"""A path or a pipe → text, within the stated limits."""

import os
import re
from math import inf
from pathlib import PurePath

from charset_normalizer import from_bytes

from ..errors import InputError
from ..formatting import printable
from ..progress import Progress

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_LINE = 1_000_000  # characters
_PIPE_BLOCK = 1 << 22
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\t[\x00\x02\x04][\x04\x06]\x00")
_NOT_READ = {  # by how each begins, without white space
    "JSON": (b'{"', b'[{"'),
    "XML or HTML": (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html", b"<table", b"<data>"),
    "a MATLAB .mat file": (b"MATLAB5.0", b"MATLAB7.3"),
    "a PDF": (b"%PDF-",),
    "Parquet": (b"PAR1\x15",),
    "a NumPy array": (b"\x93NUMPY",),
    "an SQLite database": (b"SQLiteformat",),
    "compressed": (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ"),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF89a"),
}


def too_big(what: str, limit: int, unit: str) -> InputError:
    return InputError(f"{what} is over the limit of {limit:,} {unit}.")


class Source:
    """A path, or the descriptor of a pipe."""

    def __init__(self, where: str | int) -> None:
        self.where = where
        self.path = where if isinstance(where, str) else ""
        self.name = printable(PurePath(self.path).name) or "standard input"
        self._piped: bytes | None = None  # a pipe gives its bytes once, and a question needs them

    def identity(self) -> list[os.stat_result]:
        try:
            return [os.stat(self.where)]  # noqa: PTH116  (it may be a descriptor)
        except (OSError, ValueError):
            return []  # reading it will say why

    def read(self, progress: Progress, limit: int | None = None) -> bytes:
        limit = limit or MAX_BYTES
        if self._piped is not None:
            return self._piped
        blocks, taken = [], 0
        try:
            with open(self.where, "rb", closefd=bool(self.path)) as stream:
                size = os.fstat(stream.fileno()).st_size  # zero for a pipe
                while max(size, taken) <= limit and (block := stream.read(size or _PIPE_BLOCK)):
                    progress(None)
                    blocks.append(block)
                    taken += len(block)
                    if len(block) == _PIPE_BLOCK and not (size or re.search(rb"[\r\n]", block)):
                        raise too_big("a line", MAX_LINE, "characters")
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}.") from error
        if max(size, taken) > limit:
            raise too_big("the file", limit, "bytes")
        content = b"".join(blocks)
        self._piped = None if size and self.path else content
        return content


def is_workbook(content: bytes) -> bool:
    return _WORKBOOK.match(content) is not None


def check_format(content: bytes) -> None:
    start = b"".join(content[:200].removeprefix(b"\xef\xbb\xbf").split())
    for name, beginnings in _NOT_READ.items():
        if start.startswith(beginnings):
            raise InputError(f"the file is {name}, which is not read. Save it as CSV or .xlsx.")


def decode(content: bytes, encoding: str | None = None) -> str:
    """The first of these encodings that fits. Digits are the same in every Windows code page."""
    # A table is too unlike prose to be judged as language, so the library samples one letter.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    best = from_bytes(content, 1, 1, inf, cp_isolation=allowed, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(f"the file is binary, or is not in {encoding or 'any usual encoding'}.")
    return str(best)
