"""Time the product through each of its interfaces, beside its peers, and print a table."""

import argparse
import compileall
import os
import platform
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

import tui_linreg

from . import command, earlier, engine, programs, screen, watched
from .inputs import Inputs

GROUPS = {
    "running": screen.while_running,
    "features": screen.features,
    "course": screen.course,
    "paused": screen.while_paused,
    "pacing": screen.pacing,
    "stopping": screen.stopping,
    "long": screen.long_lived,
    "watched": watched.on_screen,
    "files": command.files,
    "outputs": command.outputs,
    "checking": command.checking,
    "programs": programs.watching,
    "engine": engine.plain,
    "methods": engine.methods,
    "functions": engine.functions,
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("--only", choices=GROUPS, action="append")
parser.add_argument("--against", type=Path, help="time this checkout of ours too, in turns")
options = parser.parse_args()
chosen = [GROUPS[name] for name in options.only or ([] if options.against else GROUPS)]
if options.against:
    chosen.append(partial(earlier.measure, options.against))

compileall.compile_dir(Path(tui_linreg.__file__).parent, quiet=1)  # as an install does for peers
libraries = ", ".join(
    f"{name} {version(name)}" for name in ("numpy", "textual", "plotext", "pandas")
)
print(
    f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}"
)
with tempfile.TemporaryDirectory() as folder:
    os.environ["TUI_LINREG_PROGRESS"] = str(Path(folder, "progress.txt"))
    inputs = Inputs(Path(folder))
    for group in chosen:
        for row in group(inputs):
            if isinstance(row, list):  # a header
                print("\n| " + " | ".join(row) + " |\n" + "| --- " * len(row) + "|")
            else:
                print("| " + " | ".join(row) + " |", flush=True)
