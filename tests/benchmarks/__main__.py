"""Time the product through each of its interfaces, beside its peers, and print a table."""

import argparse
import compileall
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import tui_linreg

from . import command, engine, screen
from .inputs import Inputs

GROUPS = {"screen": screen.measure, "command": command.measure, "engine": engine.measure}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("--only", choices=GROUPS, action="append")
chosen = parser.parse_args().only or GROUPS

compileall.compile_dir(Path(tui_linreg.__file__).parent, quiet=1)  # as an install does for peers
libraries = ", ".join(
    f"{name} {version(name)}" for name in ("numpy", "textual", "plotext", "pandas")
)
print(
    f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}"
)
with tempfile.TemporaryDirectory() as folder:
    inputs = Inputs(Path(folder))
    for name in chosen:
        for row in GROUPS[name](inputs):
            if isinstance(row, list):  # a header
                print("\n| " + " | ".join(row) + " |\n" + "| --- " * len(row) + "|")
            else:
                print("| " + " | ".join(row) + " |", flush=True)
