"""The files that the app writes. A write outlives the screen, so quitting never loses one."""

import re
import tempfile
import time
from collections.abc import Callable, Iterable
from math import inf
from pathlib import Path
from typing import NamedTuple

from ..engine.dataset import Dataset
from ..errors import InputError
from ..output.history import points_csv
from ..output.saving import save_new
from ..progress import Progress, progress_line
from .jobs import Job

Content = Callable[[Progress], Iterable[bytes]]  # makes a file's bytes, a piece at a time
_LONGEST_STEM = 40


class Save(NamedTuple):
    name: Path  # as it was asked for; the job returns the path that was free
    job: Job[Path]


class Saves:
    def __init__(self) -> None:
        self._started: list[Save] = []

    def start(
        self, name: Path, content: Content, once_written: Callable[[], None] = lambda: None
    ) -> Save:
        """Write in the current folder, never over a file."""

        def write(progress: Progress) -> Path:
            path = save_new(name, content(progress))
            once_written()  # within the job, so that whoever waits for it finds this done too
            return path.absolute()

        save = Save(name, Job(write))
        self._started.append(save)
        return save

    def forget(self, save: Save) -> None:
        """For one that the user has cancelled, or knows to have failed."""
        self._started.remove(save)

    def wait(self, seconds: float = inf) -> None:
        """Block until every write has ended, or the time is up."""
        deadline = time.monotonic() + seconds
        for save in self._started:
            with progress_line(f"Saving {save.name}") as progress:
                while not save.job.wait(0.05) and time.monotonic() < deadline:
                    progress(save.job.share)

    def written(self) -> list[Path]:
        return [save.job.future.result() for save in self._started if not _failure_of(save)]

    def failures(self) -> list[str]:
        return [failure for save in self._started if (failure := _failure_of(save))]


def file_name(data: Dataset, ending: str) -> Path:
    """Such as flats-history.csv, for data from flats.xlsx."""
    stem = re.sub(r"[^\w-]+", "_", Path(data.origin.name).stem)
    stem = stem[:_LONGEST_STEM].strip("_-") or "run"
    return Path(f"{stem}-{ending}")


def points_name(data: Dataset) -> Path:
    return file_name(data, "edited.csv" if data.edits else "points.csv")


def rescue(data: Dataset) -> Path:
    """Write edited points without asking, when the app must end at once."""
    name = points_name(data)
    try:
        return save_new(name, points_csv(data)).absolute()
    except InputError:  # the current folder cannot be written to
        return save_new(tempfile.gettempdir() / name, points_csv(data))


def _failure_of(save: Save) -> str:
    """Empty if the file was written."""
    future = save.job.future
    error = future.exception() if future.done() else None
    if future.done() and error is None:
        return ""
    if save.job.is_cancelled or error is None:
        return f"{save.name} was not saved: the write was interrupted."
    if isinstance(error, InputError):
        return str(error)
    raise error
