"""No verdict may be false: programs are made, and damaged, at random."""

import ast
import os

import numpy as np
import pytest

from tests.watching.test_programs import by_rewriting

ROUNDS = int(os.environ.get("WATCH_ROUNDS", 12))
UPDATES = [
    "e = m * x + b - y\n    dm, db = 2 * np.mean(e * x), 2 * np.mean(e)\n"
    "    m = m - lr * dm\n    b = b - lr * db",
    "p = m * x + b\n    m += lr * np.sum((y - p) * x) / n\n    b += lr * np.sum(y - p) / n",
    "dm = db = 0\n    for i in range(n):\n        dm += x[i] * (m * x[i] + b - y[i])\n"
    "        db += m * x[i] + b - y[i]\n    m, b = m - lr * dm / n, b - lr * db / n",
]
ENDING = """
    if step % 7 == 0:
        print(f"step {step} cost {np.mean((m * x + b - y) ** 2):DIGITS}")
print(f"slope {m:DIGITS} intercept {b:DIGITS}")
"""


def program(random, is_tame):
    """The text before the update, the update, and the text after."""
    n = int(random.integers(3, 40))
    x = random.normal(random.choice([1, 5] if is_tame else [0, 1, 5, 2000]), 1, n)
    y = random.normal() * x + random.normal(3, 1, n)
    if not is_tame:
        x, y = x * 10.0 ** random.integers(-3, 5), y * 10.0 ** random.integers(-3, 7)
    share = random.choice([0.3] if is_tame else [1e-5, 0.01, 0.3, 0.9, 3, 1000])
    rate = float(f"{share / (np.mean(x * x) + 1):.2g}")
    kind = "float" if is_tame else random.choice(["float", "float", "np.float32"])
    start = random.choice(["0, 0", "0.37, -1.2", "1, 1"])
    opening = (
        f"import numpy as np\nx = np.array({x.tolist()}, {kind})\n"
        f"y = np.array({y.tolist()}, {kind})\n"
        f"n, lr = len(x), {rate}\nm, b = {start}\n"
        f"for step in range({random.choice([12] if is_tame else [1, 2, 12, 400])}):\n    "
    )
    ending = ENDING.replace("DIGITS", random.choice([".2f", ".4f", ".3e", ""]))
    return opening, UPDATES[random.integers(3)], ending


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_right_program_is_never_wrong_at_any_scale(seed):
    source = "".join(program(np.random.default_rng(seed), is_tame=False))
    result = by_rewriting(source)
    is_short_of_digits = "float32" in source or "range(1)" in source
    allowed = ("right", "unknown") if is_short_of_digits else ("right",)
    assert result.main.judgement.verdict in allowed, str(result)


def damaged(update, random):
    tree = ast.parse("if 1:\n    " + update)
    nodes = list(ast.walk(tree))
    read = [one for one in nodes if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)]
    names = [one for one in read if one.id in ("m", "b", "x", "y", "dm", "db")]
    operations = [one for one in nodes if isinstance(one, ast.BinOp | ast.AugAssign)]
    if random.random() < 0.5:
        operations[random.integers(len(operations))].op = random.choice(
            [ast.Add, ast.Sub, ast.Mult, ast.Div]
        )()
    else:
        names[random.integers(len(names))].id = random.choice([one.id for one in names])
    return ast.unparse(tree).split("\n", 1)[1].strip()


def last_line(source):
    scope = {"print": lambda *_: None}
    with np.errstate(all="ignore"):
        exec(source, scope)
    return float(scope["m"]), float(scope["b"])


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_a_damaged_update_that_shows_is_never_right(seed):
    random = np.random.default_rng(seed)
    opening, update, ending = program(random, is_tame=True)
    right = last_line(opening + update + ending)
    while True:
        source = opening + damaged(update, random) + ending
        try:
            if not np.allclose(last_line(source), right, rtol=1e-9):
                break
        except (ArithmeticError, NameError, TypeError, ValueError, IndexError):
            continue
    result = by_rewriting(source)
    assert not result, source + str(result)
