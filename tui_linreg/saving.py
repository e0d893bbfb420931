"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from .errors import InputError
from .formatting import quoted

_drafts: set[Path] = set()


def discard_drafts() -> None:
    """Remove what other threads are still writing, when the process is about to end."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def check_destination(path: Path, inputs: Iterable[os.stat_result]) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    with _explained(path):
        if path.is_dir() or str(path) == "-":
            raise InputError(f"Cannot write {quoted(str(path))}: give the name of a file.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {quoted(str(path))}: its folder does not exist.")
        if path.exists() and any(os.path.samestat(path.stat(), source) for source in inputs):
            raise InputError(f"Will not write {quoted(str(path))}: it is the input file.")


def save(path: Path, pieces: Iterable[str]) -> None:
    """Write to `path`, replacing what is there only once the new text is complete."""
    with _explained(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(pieces)
            return
        target = path.resolve()
        with _draft(target.parent, pieces) as draft:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def save_new(path: Path, pieces: Iterable[str]) -> Path:
    """Write to `path` or, if that is taken, to name-2, name-3 and so on. Returns the one used."""
    with _explained(path), _draft(path.parent, pieces) as draft:
        for number in count(1):
            target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            with suppress(FileExistsError):
                target.open("x").close()  # claims the name, even against another process
                break
        return draft.replace(target)


@contextmanager
def _draft(folder: Path, pieces: Iterable[str]) -> Iterator[Path]:
    draft = folder / f".tui-linreg-{os.urandom(6).hex()}.tmp"
    _drafts.add(draft)
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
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
