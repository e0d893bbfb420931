"""A path or a pipe → text, within the stated limits."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from math import inf
from pathlib import PurePath
from typing import BinaryIO

from charset_normalizer import from_bytes

from ..errors import InputError
from ..formatting import printable
from ..progress import Progress

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_LINE = 1_000_000  # characters
_PIPE_BLOCK = 1 << 22
_HEAD = 1 << 12  # bytes that show whether a file is text
_SUBSTITUTE = "\x1a"
_CONTROL_RUN = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]+")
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
        if self._piped is not None:
            return self._piped
        try:
            with open(self.where, "rb", closefd=bool(self.path)) as stream:
                size = os.fstat(stream.fileno()).st_size  # zero for a pipe
                content = _read_all(stream, size, limit or MAX_BYTES, progress)
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}.") from error
        if not (size and self.path):
            self._piped = content
        return content


def _read_all(stream: BinaryIO, size: int, limit: int, progress: Progress) -> bytes:
    blocks: list[bytes] = []
    taken = 0
    while max(size, taken) <= limit:
        block = stream.read(size or _PIPE_BLOCK)
        if not block:
            return b"".join(blocks)
        progress(None)
        blocks.append(block)
        taken += len(block)
        # A pipe may never end, so a line that is too long is refused as it comes.
        if not size and len(block) == _PIPE_BLOCK and not re.search(rb"[\r\n]", block):
            raise too_big("a line", MAX_LINE, "characters")
    raise too_big("the file", limit, "bytes")


def is_workbook(content: bytes) -> bool:
    return _WORKBOOK.match(content) is not None


def text_of(content: bytes, encoding: str | None) -> str:
    """A data file's text, with every line ending in a line feed."""
    _refuse_other_formats(content, encoding)
    text = decode(content, encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        text = text.replace("\r\n", "\n")  # on Windows, Python's csv module can write CR CR LF
        text = text.replace("\r", "\n")
    text = text.rstrip("\0" + _SUBSTITUTE)  # old programs pad a file's end with these
    # A NUL makes Arrow abort the process. Its substitute spoils the same cell, and nothing else.
    return text.replace("\0", _SUBSTITUTE)


def _refuse_other_formats(content: bytes, encoding: str | None) -> None:
    start = b"".join(content[:200].removeprefix(BOM_UTF8).split())
    for name, beginnings in _NOT_READ.items():
        if start.startswith(beginnings):
            raise InputError(f"the file is {name}, which is not read. Save it as CSV or .xlsx.")
    if _is_binary(content[:_HEAD], encoding):
        raise InputError("the file is binary, or needs --encoding. Save it as CSV or .xlsx.")


def _is_binary(head: bytes, encoding: str | None) -> bool:
    """A logger may leave a run of NULs, or frame each line. A binary file has far more runs."""
    has_wide_letters = b"\0" in "a".encode(encoding or "ascii")
    if has_wide_letters or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return False
    runs = _CONTROL_RUN.findall(head)
    lines = head.count(b"\n") or head.count(b"\r")
    return runs == [head] or len(runs) > max(8, 2 * lines)


def decode(content: bytes, encoding: str | None = None) -> str:
    """In this encoding, or else the first usual one that fits. Digits are alike in them all."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(f"the file is not in {printable(encoding)}.") from error
    # A table is too unlike prose to be judged as language, so the library samples one letter.
    usual = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    best = from_bytes(content, 1, 1, inf, cp_isolation=usual, preemptive_behaviour=False).best()
    if best is None:
        raise InputError("the file is not in any usual encoding.")
    return str(best)
