"""The child process: run the program under the recorder, and leave the record in a file."""

from __future__ import annotations

import ast
import builtins
import importlib.machinery
import json
import linecache
import os
import pickle
import signal
import sys
import threading
import traceback
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any

from .cells import as_python
from .output import Overheard
from .recorder import Recorder
from .rewriting import install, rewritten


def main(job_path: str) -> None:
    job = json.loads(Path(job_path).read_text("utf-8"))
    program = Path(job["program"])
    recorder = Recorder()
    saver = _Saver(recorder, Path(job["record"]))
    recorder.on_idle = saver.save_if_cheap
    install(recorder)
    _obey_the_parent(recorder, saver)

    module = sys.modules["__main__"] = ModuleType("__main__")
    sys.argv = [program.name]
    sys.path.insert(0, str(program.parent))
    sys.meta_path.insert(0, _Importer(recorder, program.parent))
    sys.stdout = Overheard(sys.stdout, recorder, is_error=False, passes_on=False)
    sys.stderr = Overheard(sys.stderr, recorder, is_error=True, passes_on=False)
    if job["is_notebook"]:
        builtins.display = print  # type: ignore[attr-defined]
        for name, cell in job["sources"]:
            _run(recorder, name, as_python(cell), vars(module), shows_last_value=True)
    else:
        module.__file__ = str(program)
        ((name, text),) = job["sources"]
        _run(recorder, name, text, vars(module), shows_last_value=False)
    saver.save(has_ended=True)


def _run(recorder: Recorder, name: str, text: str, variables: Any, shows_last_value: bool) -> None:
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    recorder.sources[name] = text
    try:
        tree = rewritten(recorder, name, text)
        last = tree.body[-1] if tree.body else None
        if shows_last_value and isinstance(last, ast.Expr) and not text.rstrip().endswith(";"):
            tree.body.pop()
            exec(compile(tree, name, "exec", dont_inherit=True), variables)
            value = eval(
                compile(ast.Expression(last.value), name, "eval", dont_inherit=True), variables
            )
            if value is not None:
                print(repr(value))
        else:
            exec(compile(tree, name, "exec", dont_inherit=True), variables)
    except SystemExit as stop:
        if stop.code not in (None, 0):
            _note_error(recorder, stop)
    except BaseException as error:
        _note_error(recorder, error)


def _note_error(recorder: Recorder, error: BaseException) -> None:
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    _note_problem(recorder, type(error).__name__, message, places)


def _note_problem(recorder: Recorder, kind: str, message: str, places: list[Any]) -> None:
    """At the innermost of these places that is in the learner's own code."""
    own = [place for place in places if place[0] in recorder.sources]
    source, line = own[-1] if own else ("", 0)
    recorder.mishaps.append(
        {"kind": kind, "message": message[:1000], "source": source, "line": line}
    )


class _Saver:
    def __init__(self, recorder: Recorder, path: Path) -> None:
        self._recorder = recorder
        self._path = path
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._next_due = 0.0

    def save(self, has_ended: bool) -> None:
        if os.getpid() != self._process:  # a worker that the program has forked
            return
        with self._lock:
            draft = self._path.with_suffix(".draft")
            with draft.open("wb") as stream:
                pickle.dump(
                    self._recorder.contents() | {"has ended": has_ended}, stream, protocol=4
                )
            draft.replace(self._path)

    def save_if_cheap(self) -> None:
        """So that a crash of the whole interpreter does not lose the loops before it."""
        began = perf_counter()
        if began >= self._next_due:
            self.save(has_ended=False)
            self._next_due = began + 10 * (perf_counter() - began)


def _obey_the_parent(recorder: Recorder, saver: _Saver) -> None:
    """The parent holds our standard input. A byte on it means that time is up; its end, stop."""
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so the program's input() gets end-of-file
    main_thread = threading.get_ident()

    def wait() -> None:
        try:
            if os.read(orders, 1):
                stack = traceback.walk_stack(sys._current_frames()[main_thread])
                places = [(frame.f_code.co_filename, line) for frame, line in stack]
                _note_problem(recorder, "time limit", "", places[::-1])
                recorder.is_on[:] = [False] * len(recorder.is_on)
                saver.save(has_ended=True)
        finally:
            if sys.platform == "win32":
                os.system(f"taskkill /F /T /PID {os.getpid()}")
            else:
                os.killpg(0, signal.SIGKILL)
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class _Importer:
    """Records the learner's other files too, and keeps Matplotlib from opening a window."""

    def __init__(self, recorder: Recorder, folder: Path) -> None:
        self._recorder = recorder
        self._folder = folder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name == "matplotlib.pyplot":
            matplotlib = sys.modules["matplotlib"]
            matplotlib.use("agg")
            matplotlib.use = lambda *args, **keywords: None  # type: ignore[attr-defined]
        file = self._folder.joinpath(*name.split(".")).with_suffix(".py")
        if name in sys.builtin_module_names or not file.is_file():
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.origin != str(file):
            return None
        spec.loader = _Loader(name, str(file))
        spec.loader.recorder = self._recorder
        return spec


class _Loader(importlib.machinery.SourceFileLoader):
    recorder: Recorder

    def get_code(self, name: str) -> Any:
        text = self.get_source(name) or ""
        self.recorder.sources[self.path] = text
        return compile(
            rewritten(self.recorder, self.path, text), self.path, "exec", dont_inherit=True
        )
