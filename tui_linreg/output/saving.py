"""Writing files whole or not at all, and never over something that matters."""

import errno
import os
import re
import shutil
import stat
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
_PEEK = 1 << 16  # bytes; a PDF names its maker before an index, which may be long
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class Destination(NamedTuple):
    """A path that the user named, and the kind of file there that we may replace."""

    path: Path
    kind: str
    is_of_kind: Callable[[bytes], bool]  # given a file's first bytes and its last
    force: bool = False

    @property
    def target(self) -> Path:
        """Where the path leads, past any links."""
        return Path(os.path.realpath(self.path))

    def check(self, inputs: Iterable[os.stat_result]) -> None:
        """Refuse a path that cannot or must not be written."""
        name = quoted(str(self.path))
        with _explained(self.path):
            existing = _status_of(self.path)
            if self.path.is_dir() or str(self.path) == "-":
                raise InputError(f"Cannot write {name}: give the name of a file.")
            if not self.path.parent.is_dir():
                raise InputError(f"Cannot write {name}: its folder does not exist.")
            if existing is None or not self.path.is_file():
                return
            if any(os.path.samestat(existing, source) for source in inputs):
                raise InputError(f"Will not write {name}: it is the input file.")
            if self.force or self._is_stream:
                return
            if reason := self._reason_to_keep(existing):
                raise InputError(
                    f"Will not replace {name}: {reason}. Give another name, or pass --force."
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
                _replace(self.target, pieces)

    def _reason_to_keep(self, existing: os.stat_result) -> str | None:
        # Renaming over a file asks no permission of it, so the system would not stop us.
        # The mode is checked too, as an administrator has access to every file.
        if not (existing.st_mode & _WRITABLE and os.access(self.path, os.W_OK)):
            return "it is read-only"
        if existing.st_size == 0:
            return None
        with self.path.open("rb") as old:
            start = old.read(_PEEK)
            old.seek(max(len(start), existing.st_size - _PEEK))
            end = old.read()
        return None if self.is_of_kind(start + end) else f"it is not {self.kind}"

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


def _status_of(path: Path) -> os.stat_result | None:
    """None if nothing is there. Any other failure, such as a loop of links, is an error."""
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    with _draft(target.parent, pieces) as draft:
        if target.exists():
            if os.name == "nt":  # which will not rename over a read-only file, even for --force
                target.chmod(stat.S_IWRITE)
            shutil.copymode(target, draft)
        draft.replace(target)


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
        is_loop = error.errno == errno.ELOOP
        reason = "its symbolic links go round in a loop" if is_loop else error.strerror
        raise InputError(f"Cannot write {quoted(str(path))}: {reason}.") from error
