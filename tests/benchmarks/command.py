"""The whole headless process, start to finish."""

import subprocess
import sys
import time
from statistics import median

from tests.terminal import APP

NUMPY = """
import sys, numpy
x, y = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=(0, 1), unpack=True)
print(numpy.polyfit(x, y, 1))
"""
PANDAS = """
import sys, pandas
from sklearn.linear_model import LinearRegression
path, kind = sys.argv[1:]
options = {"decimal commas": {"sep": ";", "decimal": ","}, "dates": {"parse_dates": ["x"]}}
options["xlsx"] = {"engine": "calamine"}
read = pandas.read_excel if kind == "xlsx" else pandas.read_csv
table = read(path, usecols=["x", "y"], **options.get(kind, {})).dropna()
if kind == "dates":
    table["x"] = (table.x - table.x.min()).dt.days
if kind == "currency":
    table["y"] = table.y.str.replace("[$,]", "", regex=True).astype(float)
print(LinearRegression().fit(table[["x"]], table.y).coef_)
"""
# A child's peak starts at its parent's size, so a small process has to be the parent.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
unit = 1e6 if sys.platform == "darwin" else 1e3
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit)
"""


def timed(commands, rounds, status=0):
    """The median seconds of each. They take turns, so that noise falls on all alike."""
    times = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            assert subprocess.run(command, stdout=subprocess.DEVNULL).returncode == status
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def measure(inputs):
    yield ["Headless", "Seconds", "Peak MB", "pandas + scikit-learn", "loadtxt + polyfit"]
    cases = [(rows, "clean") for rows in (10, 10**4, 10**6, 10**7)]
    cases += [
        (10**6, kind) for kind in ("decimal commas", "one gap", "outliers", "dates", "currency")
    ]
    for rows, kind in [*cases, (10**5, "wide"), (10**5, "xlsx")]:
        path = inputs.file(rows, kind)
        commands = [[*APP, path], [sys.executable, "-c", PANDAS, path, kind]]
        if kind in ("clean", "outliers", "wide"):
            commands.append([sys.executable, "-c", NUMPY, path])
        ours, *peers = timed(commands, 11 if (rows, kind) == (10**6, "clean") else 3)
        peak = float(subprocess.check_output([sys.executable, "-c", PEAK, *commands[0]]))
        cells = [f"{peer:.2f} ({peer / ours:.2f}× ours)" for peer in peers]
        yield f"{rows:,} rows, {kind}", f"{ours:.2f}", f"{peak:.0f}", *[*cells, "–"][:2]

    yield ["Headless features, in seconds", "10 rows", "10,000 rows", "1,000,000 rows"]
    history = ["--history", inputs.folder / "history.csv"]
    for name, arguments, status in [
        ("`--json`", ["--json"], 0),
        ("`--plot`", ["--plot"], 0),
        ("A race of four", ["--lr", "0.001,0.01,0.02,0.5"], 1),
        ("A million steps", ["--lr", "1e-7", "--max-iter", "1e6"], 1),
        ("`--history` of 100,000 steps", ["--lr", "1e-7", "--max-iter", "1e5", *history], 1),
    ]:
        commands = [[*APP, inputs.file(rows), *arguments] for rows in (10, 10**4, 10**6)]
        yield name, *(f"{seconds:.2f}" for seconds in timed(commands, 3, status))
