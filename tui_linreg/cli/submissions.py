"""Which files are to be marked, among all that a class hands in."""

import filecmp
import glob
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formatting import quoted
from ..output.marks import is_marks
from ..session.loading import expand_home

_PROGRAMS = (".py", ".pyw", ".ipynb")
_LOGS = (".txt", ".log", ".out", ".ipynb", "")
_TABLES = (".csv", ".tsv")  # most are data, but a program may have written its steps to one
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".png", ".jpg", ".zip", ".rar", ".7z")
_LOG_HEADING = re.compile(rb"(?i)step|iter|epoch|cost|loss|mse|slope|theta|\b[mw]\W+b\b")
_BOOKKEEPING = re.compile(
    r"(?i)(read_?me|licen[cs]e|requirements|makefile|cmakelists|__init__|conftest|setup)"
)
_MADE_BY_TOOLS = ("__pycache__", "__MACOSX", "node_modules", "site-packages")
_NOT_A_STUDENT = re.compile(r"(?i)(data(sets?)?|images?|figures?|plots?|docs?)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w.*, \t]+)")


class Submission(NamedTuple):
    name: str
    path: str  # of a folder, if nothing in it can be marked
    student: str = ""  # the name of the subfolder that it is in


class SubmissionKind(NamedTuple):
    noun: str
    # Of a folder and the files in it: those to mark, and those left out that a teacher might miss.
    choose: Callable[[Path, list[Path]], tuple[list[Path], list[Path]]]


class HandedIn(NamedTuple):
    submissions: list[Submission]
    left_out: list[str]


def expanded(names: list[str]) -> list[str]:
    """Windows shells leave a pattern such as *.txt to the program."""
    paths = []
    for name in names:
        matches = [] if os.path.lexists(name) else sorted(glob.glob(name))  # noqa: PTH207
        paths += matches or [name]
    return paths


def is_folder(name: str) -> bool:
    return name != "-" and os.path.isdir(expand_home(name))  # noqa: PTH112  (Path("") is a folder)


def handed_in(names: list[str], kind: SubmissionKind) -> HandedIn:
    """A file that is named is always marked. A folder is searched."""
    submissions, left_out = [], []
    for name in names:
        if not is_folder(name):
            submissions.append(Submission(name, name))
            continue
        folder = Path(expand_home(name))
        found = _in_folder(folder, kind, names_from=folder if len(names) == 1 else None)
        if not found.submissions and len(names) == 1:
            raise InputError(f"There is no {kind.noun} in {quoted(name)}.")
        submissions += found.submissions or [Submission(name, str(folder))]
        left_out += found.left_out
    return HandedIn(submissions, left_out)


def _in_folder(folder: Path, kind: SubmissionKind, names_from: Path | None) -> HandedIn:
    """It may have a file for each student, a subfolder for each, or some of both."""

    def name_of(path: Path) -> str:
        return (path.relative_to(names_from) if names_from else path).as_posix()

    try:
        entries = list(_entries_of(folder))
    except OSError as error:
        raise InputError(f"Cannot read {quoted(str(folder))}: {error.strerror}.") from error
    files_by_entry = {entry: list(_files_under(entry)) for entry in entries}
    all_files = [file for files in files_by_entry.values() for file in files]
    chosen, left_out = kind.choose(folder, all_files)
    has_subfolders = any(path.parent != folder for path in chosen)
    left_out += [entry for entry in entries if entry.suffix.lower() in _DOCUMENTS]
    modules = [path for path in left_out if path.suffix == ".py"]

    submissions = []
    for entry, files in files_by_entry.items():
        student = name_of(entry) if entry.is_dir() else ""
        theirs = [path for path in chosen if path in files]
        submissions += [Submission(name_of(path), str(path), student) for path in theirs]
        is_shared = _NOT_A_STUDENT.fullmatch(entry.name) or any(path in files for path in modules)
        if student and has_subfolders and not (theirs or is_shared):
            submissions.append(Submission(student, str(entry)))
    return HandedIn(submissions, [name_of(path) for path in left_out])


def _entries_of(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        is_hidden = entry.name.startswith((".", "~$"))
        is_an_environment = os.path.exists(entry / "pyvenv.cfg")  # noqa: PTH110  (no raising)
        if not (is_hidden or is_an_environment or entry.name in _MADE_BY_TOOLS):
            yield entry


def _files_under(path: Path) -> Iterator[Path]:
    with suppress(OSError):  # a student whose folder cannot be read still gets a row
        if path.is_dir():
            for entry in _entries_of(path):
                if not (entry.is_symlink() and entry.is_dir()):  # which may lead round in a loop
                    yield from _files_under(entry)
        elif path.is_file() or not path.exists():  # reading a pipe might never end
            yield path


# Programs


def _choose_programs(folder: Path, files: list[Path]) -> tuple[list[Path], list[Path]]:
    programs = [path for path in files if path.suffix.lower() in _PROGRAMS]
    scripts = [path for path in programs if not _is_scaffolding(path)]
    imported = {module for path in programs for module in _imported_by(path, folder, scripts)}
    chosen = [path for path in scripts if path not in imported]
    return chosen, [path for path in scripts if path in imported]


def _is_scaffolding(path: Path) -> bool:
    if _BOOKKEEPING.fullmatch(path.stem):
        return True
    return path.name.startswith("test_") and "def test" in _code_of(path)


def _imported_by(program: Path, folder: Path, scripts: list[Path]) -> Iterator[Path]:
    """A test imports the very script that is to be marked, so its imports do not count."""
    if program not in scripts and program.stem != "__init__":
        return
    for package, listed in _IMPORT.findall(_code_of(program)):
        names = [words.split()[0] for words in listed.split(",") if words.strip()]
        for dotted in [package, *(f"{package}.{name}" for name in names)]:
            relative = "/".join(part for part in dotted.split(".") if part) + ".py"
            yield from {program.parent / relative, folder / relative} - {program}


def _code_of(path: Path) -> str:
    from ..watching.running import sources_of

    try:
        return "\n".join(text for _, text in sources_of(path))
    except InputError:  # its row will say why
        return ""


PROGRAMS = SubmissionKind("Python script or notebook", _choose_programs)


# Logs


def logs_beside(data_file: str) -> SubmissionKind:
    """`data_file` is no log, and nor is any copy of it."""

    def choose(folder: Path, files: list[Path]) -> tuple[list[Path], list[Path]]:
        logs, left_out = [], []
        for path in files:
            suffix = path.suffix.lower()
            if suffix not in _LOGS + _TABLES or _BOOKKEEPING.fullmatch(path.stem):
                continue
            start = _start_of(path)
            is_compiled = not suffix and b"\0" in start
            if is_compiled or is_marks(start) or _is_a_copy(path, data_file):
                continue
            heading, _, _ = start.partition(b"\n")
            if suffix in _TABLES and not _LOG_HEADING.search(heading):
                left_out.append(path)
            else:
                logs.append(path)
        return logs, left_out

    return SubmissionKind("log", choose)


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(1024)
    except OSError:  # its row will say why
        return b""


def _is_a_copy(path: Path, original: str) -> bool:
    try:
        return filecmp.cmp(path, original, shallow=False)
    except OSError:
        return False
