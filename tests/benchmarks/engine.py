"""fit(), beside the loop that a textbook gives."""

from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from time import perf_counter, thread_time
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

STEPS = 300_000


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


def cpu_seconds(call):
    """Of this thread, so that a busy machine slows neither side, and PyTorch's threads are free."""
    start = thread_time()
    call()
    return thread_time() - start


def torch_loop(x, y, optimizer, size):
    """A function that takes some steps, and their number. Its batches are split beforehand."""
    import torch

    steps = 10 if size is None and len(x) > 10**5 else 600
    order = np.random.default_rng(0).permutation(len(x))[: steps * (size or len(x))]
    columns = [torch.from_numpy(values[order]).split(size or len(x)) for values in (x, y)]
    batches = list(islice(cycle(zip(*columns, strict=True)), steps))
    m, b = (torch.zeros((), dtype=torch.float64, requires_grad=True) for _ in "mb")
    stepper = {
        "gd": torch.optim.SGD,
        "momentum": partial(torch.optim.SGD, momentum=0.9),
        "nesterov": partial(torch.optim.SGD, momentum=0.9, nesterov=True),
        "adagrad": torch.optim.Adagrad,
        "rmsprop": torch.optim.RMSprop,
        "adam": torch.optim.Adam,
    }[optimizer]([m, b], lr=1e-7)

    def loop():
        for batch_x, batch_y in batches:
            stepper.zero_grad()
            torch.nn.functional.mse_loss(m * batch_x + b, batch_y).backward()
            stepper.step()

    return loop, steps


def steps_per_second(rows, optimizer, size):
    """Ours and PyTorch's, each the best of five turns. It is a peer only if it is installed."""
    x, y = points(rows)
    call = partial(fit, x, y, lr=1e-7, steps=STEPS, optimizer=optimizer, batch_size=size)
    loop, steps = torch_loop(x, y, optimizer, size) if find_spec("torch") else (None, 0)
    ours, peer = [], []
    for _ in range(5):
        ours.append(STEPS / cpu_seconds(call))
        peer.append(steps / cpu_seconds(loop) if loop else np.nan)
    return max(ours), max(peer)


def methods(inputs):
    cases = [(rows, size) for rows in (10, 10**4, 10**6) for size in (1, 32, None)]
    usual = "Ratio at 10,000 rows, batch 32"
    yield ["Optimizer", "Slowest, steps/s", "Fastest", usual, "Least ratio to torch.optim", "Where"]
    for optimizer in OPTIMIZERS:
        timed = {(rows, size): steps_per_second(rows, optimizer, size) for rows, size in cases}
        speeds = [ours for ours, _ in timed.values()]
        ratios = {case: ours / peer for case, (ours, peer) in timed.items()}
        rows, size = min(ratios, key=ratios.get)
        where = f"{rows:,} rows, batch {size or 'full'}"
        beside = [f"{ratios[10**4, 32]:.0f}×", f"{ratios[rows, size]:.0f}×", where]
        if not find_spec("torch"):
            beside = ["–"] * 3
        yield optimizer, f"{min(speeds):,.0f}", f"{max(speeds):,.0f}", *beside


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
