"""Writing files whole or not at all, and never over something that matters."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..errors import InputError
from ..formatting import quoted
from ..progress import BY_SIGNAL

_drafts: set[Path] = set()
_PEEK = 1 << 12


class Destination(NamedTuple):
    """A path that the user named, and the kind of file there that we may replace."""

    path: Path
    kind: str
    is_of_kind: Callable[[bytes], bool]  # given a file's first bytes and its last
    force: bool = False

    def check(self, inputs: Iterable[os.stat_result]) -> None:
        """Refuse a path that cannot or must not be written."""
        path, name = self.path, quoted(str(self.path))
        with _explained(path):
            if path.is_dir() or str(path) == "-":
                raise InputError(f"Cannot write {name}: give the name of a file.")
            if not path.parent.is_dir():
                raise InputError(f"Cannot write {name}: its folder does not exist.")
            if not path.is_file():
                return
            if any(os.path.samestat(path.stat(), source) for source in inputs):
                raise InputError(f"Will not write {name}: it is the input file.")
            if self.force or self._is_stream or not path.stat().st_size:
                return
            with path.open("rb") as old:
                start = old.read(_PEEK)
                old.seek(max(0, path.stat().st_size - _PEEK))
                if not self.is_of_kind(start + old.read()):
                    raise InputError(
                        f"Will not replace {name}: it is not {self.kind}. "
                        "Give another name, or pass --force."
                    )

    def save(self, pieces: Iterable[bytes], inputs: Iterable[os.stat_result]) -> None:
        """Replace what is there only once the new content is complete."""
        self.check(inputs)  # again, since the run may have been long
        with _explained(self.path):
            if stream := self._standard_stream():
                stream.writelines(pieces)
                stream.flush()
            elif self._is_stream:
                with self.path.open("ab") as stream:
                    stream.writelines(pieces)
            else:
                target = self.path.resolve()
                with _draft(target.parent, pieces) as draft:
                    if target.exists():
                        shutil.copymode(target, draft)
                    draft.replace(target)

    @property
    def _is_stream(self) -> bool:
        """A pipe, a device, or a file that the shell has opened for us."""
        is_descriptor = re.fullmatch(r"/(dev|proc/\w+)/fd/\d+", str(self.path.absolute()))
        is_special = self.path.exists() and not self.path.is_file()
        return bool(is_special or is_descriptor or self._standard_stream())

    def _standard_stream(self) -> BinaryIO | None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError, AttributeError):
                found = self.path.stat()
                if found.st_ino and os.path.samestat(found, os.fstat(stream.fileno())):
                    stream.flush()
                    return stream.buffer
        return None


def save_new(path: Path, pieces: Iterable[bytes]) -> Path:
    """Write to `path` or, if that is taken, to name-2, name-3 and so on. Returns the one used."""
    with _explained(path), _draft(path.parent, pieces) as draft:
        for number in count(1):
            target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            with suppress(FileExistsError):
                target.open("x").close()  # claims the name, even against another process
                break
        return draft.replace(target)


def discard_drafts() -> None:
    """Remove what other threads are still writing, when the process is about to end."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def leave_at_once(signal_number: int, frame: object) -> None:
    """A signal's handler that leaves no half-written file behind."""
    discard_drafts()
    os._exit(BY_SIGNAL + signal_number)


@contextmanager
def _draft(folder: Path, pieces: Iterable[bytes]) -> Iterator[Path]:
    draft = folder / f".tui-linreg-{os.urandom(6).hex()}.tmp"
    _drafts.add(draft)
    try:
        with draft.open("xb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        _drafts.discard(draft)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {quoted(str(path))}: {error.strerror}.") from error
