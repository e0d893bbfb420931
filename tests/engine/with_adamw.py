"""Adds AdamW as one row, and then uses it everywhere. test_new_optimizer.py runs this.

It needs a process of its own, since the settings are gathered as the package is imported.
"""

# ruff: noqa: E402
from tui_linreg.engine.optimizers import OPTIMIZERS, Optimizer, adam
from tui_linreg.settings import Setting, fraction


def adamw(gradient, parameter, state, rate, tuning):
    direction, state = adam(gradient, parameter, state, rate, tuning)
    return direction + tuning.weight_decay * parameter, state


DECAY = Setting("weight_decay", 0.01, "weight decay", "a pull towards 0", fraction, races=True)
OPTIMIZERS["adamw"] = Optimizer(
    "AdamW",
    adamw,
    start=OPTIMIZERS["adam"].start,
    settings=(*OPTIMIZERS["adam"].settings, DECAY),
    is_adaptive=True,
    working=("decayed by {rate} × {weight_decay} × {parameter}, it goes along = {d}",),
)

import asyncio
import json
import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import X, Y, finished, path_of, reopened, run_command
from tests.ui.driver import opened
from tui_linreg import InputError, fit
from tui_linreg.cli.main import main
from tui_linreg.output.working import working


def literal_adamw(rate, decay, steps, beta1=0.9, beta2=0.999):
    """As PyTorch's manual gives it: the decay comes first, and is no part of the gradient."""
    line, mean, square = np.zeros(2), np.zeros(2), np.zeros(2)
    rows = [line]
    for t in range(1, steps + 1):
        errors = line[0] * X + line[1] - Y
        gradient = 2 * np.array([np.mean(errors * X), np.mean(errors)])
        line = line - rate * decay * line
        mean = beta1 * mean + (1 - beta1) * gradient
        square = beta2 * square + (1 - beta2) * gradient**2
        line = line - rate * mean / (1 - beta1**t) / (np.sqrt(square / (1 - beta2**t)) + 1e-8)
        rows.append(line)
    return np.array(rows)


def printed(line):
    with redirect_stdout(StringIO()) as out:
        main(line.split())
    return out.getvalue()


def check_fit():
    result = fit(X, Y, optimizer="adamw", lr=2, weight_decay=0.05, betas=(0.8, 0.9), steps=60)
    path = np.column_stack([result.steps["m"], result.steps["b"]])
    np.testing.assert_allclose(path, literal_adamw(2, 0.05, 60, 0.8, 0.9), rtol=1e-10)
    assert "AdamW (β 0.8, 0.9) (weight_decay 0.05)" in str(result)
    with pytest.raises(InputError, match="weight_decay tunes adamw, but the optimizer is adam"):
        fit(X, Y, optimizer="adam", weight_decay=0.1)


def check_the_command():
    assert re.search(r"--weight-decay \w+\s+a pull towards 0", help_text())
    fields = json.loads(printed("--weight-decay 0.02 --lr 2 --steps 60 --json"))
    assert (fields["optimizer"], fields["weight_decay"]) == ("adamw", 0.02)
    assert (fields["betas"], fields["momentum"]) == ([0.9, 0.999], None)
    assert [fields["slope"], fields["intercept"]] == pytest.approx(literal_adamw(2, 0.02, 60)[-1])
    assert json.loads(printed("--json"))["weight_decay"] is None

    race = run_command("--weight-decay 0,0.1 --lr 2 --steps 9")
    for run, decay in zip(race.runs, (0, 0.1), strict=True):
        np.testing.assert_allclose(path_of(run), literal_adamw(2, decay, 9))


def help_text():
    with redirect_stdout(StringIO()) as out, pytest.raises(SystemExit):
        main(["--help"])
    return out.getvalue()


def check_a_lesson_and_the_worked_step():
    session = finished(optimizer="adamw", lr=2, weight_decay=0.05, steps=40)
    session.select(1)
    direction = -np.diff(literal_adamw(2, 0.05, 2)[1:, 0])[0] / 2
    text = f"m: decayed by 2 × 0.05 × 2, it goes along = −{-direction:.7g}"
    assert [text] in working(session.current, session.names)[1]
    session.select(20)
    session.tune(weight_decay=0.2)
    session.finish()
    assert path_of(reopened(session, Path()).run) == path_of(session.run)
    assert session.run.line(21) != pytest.approx(tuple(literal_adamw(2, 0.05, 21)[-1]))


async def check_the_app():
    async with opened("--steps 30 --lr 2 --speed max") as ui:
        await ui.act("set", "weight_decay", "0.03")
        await ui.press(",")
        assert re.search(r"weight decay +0\.03 +a pull towards 0", ui.screen)
        assert re.search(r"--optimizer adamw .*--weight-decay 0\.03", ui.screen)
        await ui.press("escape")

        await ui.act("prompts.ask", "optimizer")
        await ui.until("race them all")
        await ui.press("end", "enter")
        await ui.until("7 adamw")
        await ui.press("space")
        session = ui.player.session
        await ui.wait_for(lambda: session.ending)
        assert [run.recipe.optimizer for run in session.runs] == list(OPTIMIZERS)
        racer = session.runs[-1]
        np.testing.assert_allclose(path_of(racer), literal_adamw(racer.recipe.lr, 0.03, 30))


check_fit()
check_the_command()
check_a_lesson_and_the_worked_step()
asyncio.run(check_the_app())
print("AdamW works everywhere")
