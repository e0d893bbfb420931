"""Literal loops as learners write them, with or without a fault, and the logs that they print."""

import numpy as np

LOOP_FAULTS = [
    *("first-row-lost", "not-simultaneous", "sign", "intercept-sign", "x-missing", "x-in-both"),
    *("squared-residual", "not-reset", "stale-gradient", "broadcast", "swapped", "frozen"),
]
FAULTS = [*LOOP_FAULTS, "cost-only", "learning-rate", "step-count"]
FORMATS = [
    "Epoch {k}: m = {m}, b = {b}, loss = {c}",
    "{k},{m},{b},{c}",
    "iteration {k}  cost {c}",
    "{c}",
    "{m} {b}",
    "Época {k}\n  theta = [[{b}]\n [{m}]]\n  J = {c}\n",
    "[1] {m}\n[1] {b}\n[1] {c}",
    "w: tensor({m}), b: tensor({b}), Kosten {c} (Schritt {k})",
]


def history(x, y, rate, steps, fault=None, factor=2, cost=1, start=(0, 0), dtype=np.float64, lag=0):
    """Rows of m, b and the printed cost, after each update."""
    x, y, (m, b) = x.astype(dtype), y.astype(dtype), map(dtype, start)
    x, y = (x[1:], y[1:]) if fault == "first-row-lost" else (y, x) if fault == "swapped" else (x, y)
    rate, steps = (
        rate * (0.37 if fault == "learning-rate" else 1),
        steps * (2 if fault == "step-count" else 1),
    )

    def errors(m, b):
        if fault == "broadcast":
            return (m * x + b)[:, None] - y
        return m * x - b - y if fault == "intercept-sign" else m * x + b - y

    def gradient(m, b):
        e = -(errors(m, b) ** 2) if fault == "squared-residual" else errors(m, b)
        by_x = np.mean(e * (x[:, None] if fault == "broadcast" else x))
        pair = {"x-missing": (e.mean(),) * 2, "x-in-both": (by_x,) * 2}.get(fault, (by_x, e.mean()))
        return np.array(pair) * dtype(factor * (-1 if fault == "sign" else 1))

    def printed(m, b):
        return cost * np.mean(errors(m, b) ** 2) * (len(x) ** 2 if fault == "cost-only" else 1)

    rows, g, first = [], np.zeros(2, dtype), gradient(m, b)
    with np.errstate(all="ignore"):
        for _ in range(steps):
            before = printed(m, b)
            g = first if fault == "stale-gradient" else gradient(m, b) + g * (fault == "not-reset")
            m = m - dtype(rate) * g[0]
            pull = gradient(m, b)[1] if fault == "not-simultaneous" else g[1]
            b = b if fault == "frozen" else b - dtype(rate) * pull
            rows.append((m, b, before if lag else printed(m, b)))
    return rows


def printed(rows, form, stride, digits, base):
    lines = ["Training..."]
    for k, row in enumerate(rows):
        if (k + base) % stride == 0:
            m, b, c = (format(float(value), digits) for value in row)
            lines.append(form.format(k=k + base, m=m, b=b, c=c))
    return "\n".join(lines)


def scene(seed, fault=None):
    """Random data and options, and a function from a fault to the log that it would print."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    count = int(random.integers(5, 60))
    x = random.uniform(1, pick(3, 10, 100), count).round(2)
    y = (random.uniform(0.5, 4) * x + random.uniform(2, 9) + random.normal(0, 1, count)).round(2)
    scaling = (
        pick(None, None, None, "z", "min-max") if fault in (None, "sign", "x-missing") else None
    )
    seen = {None: x, "z": (x - x.mean()) / x.std(), "min-max": (x - x.min()) / np.ptp(x)}[scaling]
    rate = float(f"{pick(0.02, 0.1, 0.4) / (np.mean(seen**2) + 1):.1g}")
    stride, form = pick(1, 1, 10, 100), pick(*FORMATS)
    steps = stride * pick(8, 20)
    dtype = pick(np.float64, np.float64, np.float32)
    digits = pick(".4f", ".6f", ".6e", "" if dtype is np.float64 else ".8g")
    start, options = pick((0, 0), (0, 0), (0, 0), (0.5, -1)), {"lr": rate}
    options |= {"start": start} if start != (0, 0) else {}
    options |= {"steps": steps} if fault == "step-count" or seed % 3 == 0 else {}
    style = {
        "factor": pick(1, 2),
        "cost": pick(1, 0.5),
        "start": start,
        "dtype": dtype,
        "lag": pick(0, 1),
    }
    base = pick(0, 1)

    def log(fault):
        return printed(history(seen, y, rate, steps, fault, **style), form, stride, digits, base)

    return x, y, options, log
