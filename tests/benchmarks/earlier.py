"""This checkout beside another, such as the last release, taking turns."""

import compileall
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.terminal import APP

from .screen import LONG_RUN, frame_rate, latencies, started

STEPS = """
import timeit, tui_linreg
call = lambda: tui_linreg.fit(range(10), range(10), lr=1e-7, max_iter=10**6)
print(10**6 / min(timeit.repeat(call, number=1, repeat=3)))
"""


def measure(other, inputs):
    compileall.compile_dir(other / "tui_linreg", quiet=1)
    folders = other, Path(__file__).parents[2]
    yield ["Measure", str(other), "This checkout"]

    def seconds(arguments, folder):
        start = time.perf_counter()
        subprocess.run([*APP, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    kinds = ("clean", "decimal commas", "one gap", "dates", "currency")
    files = [
        (10, "clean"),
        (10**4, "clean"),
        *((10**6, kind) for kind in kinds),
        (10**5, "wide"),
        (10**5, "xlsx"),
    ]
    cases = {f"{rows:,} rows, {kind}": [inputs.file(rows, kind)] for rows, kind in files}
    cases |= {
        "--json": ["--json"],
        "--plot": ["--plot"],
        "A race of four": ["--lr", "1e-3,.01,.02,.5"],
    }
    for name, arguments in cases.items():
        rounds = [[seconds(arguments, folder) for folder in folders] for _ in range(21)]
        yield f"{name}, s", *(f"{median(times):.3f}" for times in zip(*rounds, strict=True))
    command = [sys.executable, "-c", STEPS]
    rounds = [
        [float(subprocess.check_output(command, cwd=one)) for one in folders] for _ in range(5)
    ]
    yield "Plain steps/s", *(f"{median(speeds):,.0f}" for speeds in zip(*rounds, strict=True))
    for speed in ("200", "max"):
        rounds = [[on_screen(speed, folder) for folder in folders] for _ in range(5)]
        cells = []
        for its_rounds in zip(*rounds, strict=True):
            figures = [median(values) for values in zip(*its_rounds, strict=True)]
            cells.append("{:.1f}; {:.1f}; {:.1f}; {:.0f}".format(*figures))
        yield f"Speed {speed}: frames/s; key median; 99th; launch, ms", *cells


def on_screen(speed, folder):
    with started([*APP, *LONG_RUN, "--speed", speed], cwd=folder) as terminal:
        rate = frame_rate(terminal, 1)
        keys = latencies(terminal, [("+", "α 1.2e-6 "), ("-", "α 1e-6 ")], 50)
        return float(rate), *map(float, keys), 1000 * terminal.launch_time
