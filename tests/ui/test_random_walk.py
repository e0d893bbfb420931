"""Seeded keys, clicks and resizes. WALK_ACTIONS sets the number of actions for each data set."""

import os
import random
import re

import numpy as np
import pytest
from textual import events

from tests.helpers import X, Y
from tests.ui.driver import opened
from tui_linreg.engine.optimizers import OPTIMIZERS
from tui_linreg.engine.recipe import COSTS
from tui_linreg.formatting import brief, equation
from tui_linreg.ui.keys import KEYS

ACTIONS = int(os.environ.get("WALK_ACTIONS", "80"))
DATA = {
    "ordinary": (X, Y),
    "years": (X + 2000, Y),
    "two points": ([1, 2], [3, 5]),
    "constant y": (X, np.full(10, 7.0)),
    "zero y": (X, np.zeros(10)),
    "huge": (X * 1e150, Y * 1e148),
    "tiny": (X * 1e-150, Y * 1e-150),
    "steep": (X * 1e-150, Y * 1e148),
    "outlier": (X, [*Y[:-1], 1e30]),
    "many": (np.arange(3000), np.sin(np.arange(3000))),
}
# The dialogs are entered below, with an answer. The rest would end the walk or change its data.
PLAIN_KEYS = [key.names[0] for key in KEYS if key.label not in ["", *"atgbqomewk?,.:"]]
SETTINGS = {
    "optimizer": [*OPTIMIZERS, "gd", "gd", "gd,adam"],
    "batch_size": ["1", "3", "full", "full", "1,full"],
    "schedule": ["constant", "constant", "cosine", "inverse:0.1", "step:5,0.5"],
    "cost": list(COSTS),
    "hold": ["m", "b", "none", "none"],
    "steps": ["0", "50", "none", "none"],
    "max_iter": ["30", "2000"],
    "momentum": ["0", "0.99"],
    "notation": ["wb", "theta"],
    "predict": ["3,-1e9", "none"],
    "title": ["[b]$x_1$"],
}


async def answer(ui, key, text):
    await ui.enter(key, text)
    if ui.app.screen is not ui.app.dashboard:
        await ui.press("escape")


async def act(ui, rng):
    def magnitude():
        return f"1e{rng.choice([rng.randint(-300, 300), rng.randint(-4, 1)])}"

    roll = rng.random()
    if roll < 0.06:
        name = rng.choice(list(SETTINGS))
        await ui.act("set", name, rng.choice(SETTINGS[name]))
    elif roll < 0.76:
        await ui.press(rng.choice([*PLAIN_KEYS, "n", "n", "n", "space", "escape"]))
    elif roll < 0.82:
        key = rng.choice("aaatgb")
        texts = {"g": str(rng.randint(0, 3000)), "b": f"-{magnitude()},{magnitude()}"}
        await answer(ui, key, texts.get(key) or texts["b"] * (rng.random() < 0.1) or magnitude())
    elif roll < 0.94:
        width, height = ui.app.size
        x, y = rng.randrange(width), rng.randrange(max(1, height - 1))  # not the footer's "quit"
        button = rng.choice([1, 1, 3])
        kinds = [
            [events.MouseDown, events.MouseUp],
            [events.MouseDown, events.MouseMove, events.MouseMove, events.MouseUp],
            [events.MouseScrollUp],
            [events.MouseScrollDown],
        ]
        for kind in rng.choice(kinds) if height > 1 else []:
            if kind is events.MouseMove:
                x, y = (
                    max(0, x + rng.randint(-9, 9)) % width,
                    max(0, y + rng.randint(-4, 4)) % (height - 1),
                )
            await ui.mouse(kind, (x, y), button)
        if ui.app.screen is not ui.app.dashboard:  # a click on the status line opens a dialog
            await ui.press("escape")
    else:
        sizes = [(160, 48), (80, 24), (1, 1), (rng.randint(1, 30), rng.randint(1, 12))]
        await ui.resize(*rng.choice([*sizes, (rng.randint(1, 250), rng.randint(1, 70))]))
    await ui.settle()


def disagreements(ui):
    """Each pane with room to say which step it shows must name the selected one."""
    session = ui.app.session
    state = session.current.at
    expected = {
        "status": rf"step +{session.step:,} /",
        "steps": rf"▸ *{session.step} ",
        "worked": rf"Step {session.step:,}, worked",
        "fit": re.escape(session.data.equation(state.slope, state.intercept))
        + "|"
        + re.escape(equation(brief(state.slope), brief(state.intercept))),
        "cost": re.escape(f" {brief(state.excess, 5)}│")
        + "|"
        + re.escape(f"= {brief(state.cost, 7)}")
        + "|Cost" * session.is_race,
    }
    roomy = [p.id for p in ui.app.dashboard.panes if p.display and p.size.width >= 50]
    tall = [p.id for p in ui.app.dashboard.panes if p.size.height >= 10 or p.id == "status"]
    return [
        ui.pane(name)
        for name, pattern in expected.items()
        if name in roomy
        and name in tall
        and ui.app.size.height > 12
        and "too small" not in ui.pane(name)
        and not re.search(pattern, ui.pane(name))
    ]


@pytest.mark.parametrize("name", DATA)
async def test_nothing_breaks_and_the_panes_agree(name):
    rng = random.Random(name)
    x, y = (",".join(repr(float(value)) for value in values) for values in DATA[name])
    async with opened(f"--xvals {x} --yvals {y}") as ui:
        for _ in range(ACTIONS):
            await act(ui, rng)
            if disagreements(ui):  # a resize or a click may still be on its way
                ui.player.pause()
                await ui.settle()
            assert not disagreements(ui), "\n".join(disagreements(ui))
            assert ui.app.is_running
