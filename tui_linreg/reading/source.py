"""A path or a pipe → text, within the stated limits."""

import os
import re
from collections.abc import Callable

import numpy as np
from charset_normalizer import from_bytes

from ..errors import InputError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_LINE = 1_000_000  # characters
WORKBOOK_MAGIC = b"PK\x03\x04"

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that can decode a file is right
_BLOCK = 4 * MAX_LINE + 4  # the most bytes that one permitted line can take
_FILE_BLOCK = 1 << 25  # most files then arrive in one piece, with nothing to join
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")

# Told the share of the work done, or None if that is unknown. It may raise to cancel the work.
Progress = Callable[[float | None], None]


def too_big(what: str, limit: int, unit: str) -> InputError:
    return InputError(f"{what} is over the limit of {limit:,} {unit}.")


def read_bytes(source: str | int, progress: Progress) -> bytes:
    """The content of a path or a file descriptor."""
    blocks: list[bytes] = []
    taken = lines = 0
    try:
        with open(source, "rb") as stream:  # noqa: PTH123  (Path cannot open a descriptor)
            size = os.fstat(stream.fileno()).st_size  # zero for a pipe
            while block := stream.read(_FILE_BLOCK if _BLOCK < size <= MAX_BYTES else _BLOCK):
                progress(None)
                blocks.append(block)
                codes = np.frombuffer(block, np.uint8)
                line_ends = np.count_nonzero(codes == ord("\n")) or block.count(b"\r")
                taken, lines = taken + len(block), lines + int(line_ends)
                if max(size, taken) > MAX_BYTES:
                    raise too_big("the file", MAX_BYTES, "bytes")
                if lines > MAX_ROWS:
                    raise too_big("the file", MAX_ROWS, "lines")
                if len(block) >= _BLOCK and not (line_ends or blocks[0].startswith(WORKBOOK_MAGIC)):
                    raise too_big("a line", MAX_LINE, "characters")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from error
    return b"".join(blocks)


def decode(content: bytes) -> str:
    """Text whose lines end in \\n."""
    # Columns of numbers look like noise to a language detector, so let no amount of it count.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = (
        ("" if match is None else str(match)).replace("\0", "").rstrip("\x1a")
    )  # padding from older exporters
    head = text[:4096]
    if (len(content) > 3 and not text) or len(_CONTROL.findall(head)) > len(head) / 50:
        raise InputError(
            "the file is binary, or text in an encoding other than UTF-8, UTF-16 or Windows-1252. "
            "Save it as CSV or .xlsx."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
