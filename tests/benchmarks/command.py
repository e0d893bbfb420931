"""The whole headless process, start to finish."""

import subprocess
import sys
import time
from statistics import median

from tests.checking.learners import FAULTS, FORMATS, history, printed
from tests.terminal import APP

from .inputs import points

POLARS = """
import sys, polars
table = polars.read_csv(sys.argv[1], columns=["x", "y"])
print(table.select(polars.cov("x", "y") / polars.var("x")))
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


def peak(command):
    """Its greatest use of memory, in MB."""
    return f"{float(subprocess.check_output([sys.executable, '-c', PEAK, *command])):.0f}"


def timed(commands, rounds, status=0):
    """The median seconds of each. They take turns, so that noise falls on all alike."""
    times = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, times, strict=True):
            start = time.perf_counter()
            assert subprocess.run(command, stdout=subprocess.DEVNULL).returncode == status
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def files(inputs):
    yield ["Headless", "Seconds", "Peak MB", "pandas + scikit-learn", "Polars"]
    cases = [(rows, "clean") for rows in (10, 10**4, 10**6, 10**7)]
    cases += [
        (10**6, kind)
        for kind in ("decimal commas", "one gap", "full precision", "dates", "currency")
    ]
    for rows, kind in [*cases, (10**5, "wide"), (10**5, "xlsx")]:
        path = inputs.file(rows, kind)
        commands = [[*APP, path], [sys.executable, "-c", PANDAS, path, kind]]
        if kind in ("clean", "full precision", "wide"):
            commands.append([sys.executable, "-c", POLARS, path])
        ours, *peers = timed(commands, 11 if (rows, kind) == (10**6, "clean") else 5)
        cells = [f"{peer:.2f} ({peer / ours:.2f}× ours)" for peer in peers]
        yield f"{rows:,} rows, {kind}", f"{ours:.2f}", peak(commands[0]), *[*cells, "–"][:2]

    path = inputs.folder / "columns.csv"
    header = ",".join(["x", "y", *(f"c{n}" for n in range(9998))])
    path.write_text(
        "\n".join(
            [header, *(",".join(f"{r * c % 977}.5" for c in range(1, 10_001)) for r in range(20))]
        )
    )
    yield "20 rows, 10,000 columns", f"{timed([[*APP, path]], 3)[0]:.2f}", "–", "–", "–"


def outputs(inputs):
    figure = ["--force", "--figure"]
    yield ["Headless features, in seconds", "10 rows", "10,000 rows", "1,000,000 rows"]
    export = ["--history", inputs.folder / "history.csv"]
    for name, arguments, status in [
        ("`--json`", ["--json"], 0),
        ("`--plot`", ["--plot"], 0),
        ("`--figure` PNG", [*figure, inputs.folder / "a.png"], 0),
        ("`--figure` SVG", [*figure, inputs.folder / "a.svg"], 0),
        (
            "Adam, batches of 32, α chosen",
            ["--optimizer", "adam", "--batch-size", "32", "--steps", "1e4"],
            0,
        ),
        ("A race of four", ["--lr", "0.001,0.01,0.02,0.5"], 1),
        ("A million steps", ["--lr", "1e-7", "--max-iter", "1e6"], 1),
        ("`--history` of 100,000 steps", ["--lr", "1e-7", "--max-iter", "1e5", *export], 1),
    ]:
        commands = [[*APP, inputs.file(rows), *arguments] for rows in (10, 10**4, 10**6)]
        yield name, *(f"{seconds:.2f}" for seconds in timed(commands, 3, status))
    yield "Size of that SVG, kB", "–", "–", f"{(inputs.folder / 'a.svg').stat().st_size / 1e3:.0f}"
    film = timed(
        [[*APP, inputs.file(rows), *figure, inputs.folder / "a.gif"] for rows in (10, 10**6)], 1
    )
    yield "`--figure` GIF", f"{film[0]:.1f}", "–", f"{film[1]:.1f}"


def checking(inputs):
    yield ["`--check`, whole process", "Seconds"]
    x, y = points(100)
    logs = []
    for number, fault in enumerate([None, "first-row-lost", None, *FAULTS[1:-1], *[None] * 14]):
        logs.append(inputs.folder / f"log{number}.txt")
        rows = history(x, y, 0.01, 1000, fault)
        logs[-1].write_text(printed(rows, FORMATS[number % len(FORMATS)], 10, ".6f", 1), "utf-8")
    (inputs.folder / "other.txt").write_text(
        printed(history(x, y * 1.1, 0.01, 99), FORMATS[0], 1, "", 1)
    )
    long_rows = history(x, y, 1e-4, 10_000)
    slipped = [*long_rows[:5000], (0.0, 0.0, 0.0), *long_rows[5001:]]
    texts = {
        "long": printed(long_rows, FORMATS[0], 1, "", 1),
        "slipped": printed(slipped, FORMATS[0], 1, "", 1),
        "long other": printed(history(x, y * 1.1, 1e-4, 10_000), FORMATS[1], 1, "", 1),
        "longer": printed(history(x, y, 1e-5, 100_000), FORMATS[0], 1, "", 1),
        "short": "m = 2.91374\nb = 4.41207\ncost = 1.20931",
    }
    for name, text in texts.items():
        (inputs.folder / f"{name}.txt").write_text(text, "utf-8")

    check = [*APP, inputs.file(100, "full precision"), "--check"]
    rate = ["--lr", "0.01"]
    for name, arguments, status in [
        ("A right log", [logs[0], *rate], 0),
        ("A wrong log", [logs[1], *rate], 1),
        ("A log that nothing explains", [inputs.folder / "other.txt", *rate], 1),
        ("Three lines, `--batch-size 1`", [inputs.folder / "short.txt", "--batch-size", "1"], 1),
        ("Three lines, no options", [inputs.folder / "short.txt"], 1),
        ("10,000 right lines, no options", [inputs.folder / "long.txt"], 0),
        ("10,000 lines with a slip in the middle", [inputs.folder / "slipped.txt"], 1),
        ("10,000 lines that nothing explains", [inputs.folder / "long other.txt"], 1),
        ("100,000 right lines", [inputs.folder / "longer.txt"], 0),
        (f"{len(logs)} logs, 14 of them wrong", [*logs, *rate], 1),
        ("The same, with no options", logs, 1),
    ]:
        yield name, f"{timed([[*check, *arguments]], 3, status)[0]:.2f}"
