"""fit(), beside the loop that a textbook gives."""

from functools import partial
from importlib.util import find_spec
from time import perf_counter
from timeit import repeat

import numpy as np

from tui_linreg import fit
from tui_linreg.engine.dataset import Dataset
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.output.history import history_csv
from tui_linreg.progress import unwatched
from tui_linreg.session.plan import Plan
from tui_linreg.session.session import Session

from .inputs import points


def numpy_loop(x, y, steps):
    m = b = 0.0
    history = []
    for _ in range(steps):
        error = m * x + b - y
        history.append((m, b, np.mean(error**2)))
        m, b = m - 1e-7 * 2 * np.mean(error * x), b - 1e-7 * 2 * np.mean(error)


def seconds(call):
    return float(np.median(repeat(call, number=1, repeat=5)))


def plain(inputs):
    yield ["`fit()`", "Default call, ms", "Steps/s", "NumPy loop, steps/s", "Ratio"]
    for rows, peer_steps in [(10, 20_000), (10**4, 5000), (10**6, 50)]:
        x, y = points(rows)
        ours = 10**6 / seconds(partial(fit, x, y, lr=1e-7, max_iter=10**6))
        peer = peer_steps / seconds(partial(numpy_loop, x, y, peer_steps))
        default = f"{1000 * seconds(partial(fit, x, y)):.1f}"
        yield f"{rows:,} rows", default, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:,.0f}×"


def torch_steps_per_second(x, y, optimizer, size):
    import torch

    x, y = torch.from_numpy(x), torch.from_numpy(y)
    m, b = (torch.zeros((), dtype=torch.float64, requires_grad=True) for _ in "mb")
    stepper = {
        "gd": torch.optim.SGD,
        "momentum": partial(torch.optim.SGD, momentum=0.9),
        "nesterov": partial(torch.optim.SGD, momentum=0.9, nesterov=True),
        "adagrad": torch.optim.Adagrad,
        "rmsprop": torch.optim.RMSprop,
        "adam": torch.optim.Adam,
    }[optimizer]([m, b], lr=1e-7)
    steps, start, order = 0, perf_counter(), torch.randperm(len(x))
    while steps < 20 or perf_counter() < start + 0.4:
        first = steps * (size or 0) % len(x)
        rows = order[first : first + size] if size else slice(None)
        stepper.zero_grad()
        ((m * x[rows] + b - y[rows]) ** 2).mean().backward()
        stepper.step()
        steps += 1
    return steps / (perf_counter() - start)


def methods(inputs):
    """PyTorch is a peer only if it is installed."""
    cases = [(rows, size) for rows in (10, 10**4, 10**6) for size in (1, 32, None)]
    yield ["Optimizer", "Slowest, steps/s", "Fastest", "Least ratio to torch.optim", "Where"]
    for optimizer in OPTIMIZERS:
        speeds, ratios = [], []
        for rows, size in cases:
            x, y = points(rows)
            call = partial(fit, x, y, lr=1e-7, steps=300_000, optimizer=optimizer, batch_size=size)
            speeds.append(300_000 / min(repeat(call, number=1, repeat=2)))
            if find_spec("torch"):
                peer = torch_steps_per_second(x, y, optimizer, size)
                ratios.append((speeds[-1] / peer, f"{rows:,} rows, batch {size or 'full'}"))
        least = (f"{min(ratios)[0]:.0f}×", min(ratios)[1]) if ratios else ("–", "–")
        yield optimizer, f"{min(speeds):,.0f}", f"{max(speeds):,.0f}", *least


def functions(inputs):
    import pandas
    import psutil

    yield ["Long runs", "Result"]
    options = {"lr": 1e-7, "steps": 10**7, "optimizer": "adam", "batch_size": 32}
    session = Session(Dataset.of(*points(10**6)), Plan.of(options))
    before = psutil.Process().memory_info().rss
    session.finish()
    added = (psutil.Process().memory_info().rss - before) / 1e6
    times = []
    for step in np.random.default_rng(0).integers(10**7, size=100).tolist():
        start = perf_counter()
        session.select(step)
        assert session.current.number == step
        times.append(1000 * (perf_counter() - start))
    name = "Ten million steps of Adam in batches of 32, 1,000,000 rows"
    yield name, f"adds {added:.0f} MB; any step is selected in at most {max(times):.0f} ms"

    result, path = fit(*points(10), lr=1e-7, steps=10**6), inputs.folder / "steps.csv"
    table = pandas.DataFrame(result.steps)
    ours = seconds(lambda: path.write_bytes(b"".join(history_csv(result._session.runs, unwatched))))
    peer = min(repeat(lambda: table.to_csv(path, index=False), number=1, repeat=2))
    yield (
        "The history of a million steps",
        f"{ours:.2f} s; `DataFrame.to_csv` {peer:.2f} s ({peer / ours:.1f}×)",
    )
