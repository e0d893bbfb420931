"""Running a program in a child process, under a time limit."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from threading import Thread
from typing import IO, Any, NamedTuple

from ..errors import InputError
from ..formatting import printable, quoted
from ..progress import Progress
from .record import Mishap, Record

MAX_BYTES = 100_000_000  # a notebook holds its pictures
DEFAULT_TIME_LIMIT = 60.0
_GRACE = 3.0  # seconds in which to save its record, once time is up
_START = Path(__file__).parent / "recorder" / "start.py"


class Program(NamedTuple):
    path: Path
    python: str | None = None  # by default, the one that the learner would type
    time_limit: float = DEFAULT_TIME_LIMIT


def record_of(program: Program, progress: Progress) -> Record:
    """If `progress` raises, the program and its children are ended."""
    path = program.path.absolute()
    is_notebook = path.suffix.lower() == ".ipynb"
    job = {"program": str(path), "is_notebook": is_notebook, "sources": sources_of(path)}
    with tempfile.TemporaryDirectory(prefix="tui-linreg-", ignore_cleanup_errors=True) as folder:
        record_path = Path(folder, "record")
        job_path = Path(folder, "job.json")
        job_path.write_text(json.dumps(job | {"record": str(record_path)}), "utf-8")
        command = [python_for(program.python), "-B", str(_START), str(job_path)]
        ending = _run(command, path.parent, program.time_limit, progress)
        # The file is the child's, which could already do anything that unpickling can.
        contents = pickle.loads(record_path.read_bytes()) if record_path.exists() else {}
    record = Record(contents)
    if not contents.get("has ended"):
        record.mishaps.append(ending)
    return record


def python_for(given: str | None) -> str:
    if given is not None:
        found = shutil.which(os.path.expanduser(given))  # noqa: PTH111
        if found is None:
            raise InputError(f"There is no Python at {quoted(given)}.")
        return os.path.abspath(found)  # noqa: PTH100  (following a link would leave its environment)
    for name in ("py", "python") if _is_the_store_stub() else ("python", "python3", "py"):
        if found := shutil.which(name):
            return os.path.abspath(found)  # noqa: PTH100
    return sys.executable


def _is_the_store_stub() -> bool:
    """Windows has a `python` that only opens its shop, when Python came with just `py`."""
    return "WindowsApps" in (shutil.which("python") or "")


def sources_of(path: Path) -> list[tuple[str, str]]:
    """Each with the name that it runs under."""
    try:
        if not path.is_file():
            path.stat()
            raise InputError("it is not a file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES:,} bytes.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".ipynb":
        return _cells(content)
    if path.suffix.lower() not in (".py", ".pyw", ""):
        raise InputError("--run takes a Python script or a notebook. For a log, use --check.")
    try:
        return [(str(path), decode_source(content))]
    except (SyntaxError, UnicodeError) as error:
        raise InputError("it is not Python source. Save it as UTF-8.") from error


def _cells(content: bytes) -> list[tuple[str, str]]:
    try:
        cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
        return [(f"cell {number}", "".join(cell["source"])) for number, cell in enumerate(cells, 1)]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError("it is not a Jupyter notebook.") from error


def _run(command: list[str], folder: Path, time_limit: float, progress: Progress) -> Mishap:
    """Returns what to say if it turns out to have stopped without finishing its record."""
    environment = os.environ | {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"}
    try:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # so that its children can be ended with it
        )
    except OSError as error:
        raise InputError(f"Cannot start {quoted(command[0])}: {error.strerror}.") from error
    assert child.stdin
    last_words: list[bytes] = []
    listener = Thread(target=_listen, args=(child.stderr, last_words), daemon=True)
    listener.start()
    try:
        is_in_time = _ends_within(child, time_limit, progress)
        if not is_in_time:
            with suppress(OSError):
                child.stdin.write(b"!")
            _ends_within(child, _GRACE, progress)
    finally:
        _end(child)
    listener.join(0.2)
    if not is_in_time:
        return Mishap("time limit", "", "", 0)
    said = printable(b"".join(last_words).decode(errors="replace")[-300:], 300)
    return Mishap("crash", f"Python ended with status {child.returncode}. {said}".strip(), "", 0)


def _ends_within(child: "subprocess.Popen[bytes]", seconds: float, progress: Progress) -> bool:
    deadline = time.monotonic() + seconds
    while child.poll() is None:
        if time.monotonic() > deadline:
            return False
        progress(None)
        time.sleep(0.005)
    return True


def _end(child: "subprocess.Popen[bytes]") -> None:
    assert child.stdin
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    elif child.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
        child.kill()
    child.stdin.close()
    child.wait()


def _listen(stream: IO[Any], last_words: list[bytes]) -> None:
    """What the interpreter itself says as it dies. The rest is let go, so that nothing blocks."""
    with stream:
        while piece := stream.read(1 << 16):
            last_words[:] = [*last_words[-1:], piece]
