"""fit(), beside the loop that a textbook gives."""

from functools import partial
from timeit import repeat

import numpy as np

from tui_linreg import fit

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


def measure(inputs):
    yield ["`fit()`", "Default call, ms", "Steps/s", "NumPy loop, steps/s", "Ratio"]
    for rows, peer_steps in [(10, 20_000), (10**4, 5000), (10**6, 50)]:
        x, y = points(rows)
        ours = 10**6 / seconds(partial(fit, x, y, lr=1e-7, max_iter=10**6))
        peer = peer_steps / seconds(partial(numpy_loop, x, y, peer_steps))
        default = f"{1000 * seconds(partial(fit, x, y)):.1f}"
        yield f"{rows:,} rows", default, f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:,.0f}×"
