"""Seeded keys, clicks and resizes. WALK_ACTIONS sets the number of actions for each data set."""

import asyncio
import os
import random
import re

import numpy as np
import pytest
from textual import events
from textual.geometry import Size

from tests.helpers import X, Y
from tests.ui.driver import opened
from tui_linreg.formatting import brief, equation
from tui_linreg.ui.keys import KEYS

ACTIONS = int(os.environ.get("WALK_ACTIONS", "120"))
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
PLAIN_KEYS = [key.names.split(",")[0] for key in KEYS if key.label not in [*"atgbqomew?"]]


async def settle(ui):
    """Pilot's own pause waits for the CPU to idle, which a running descent never lets it."""
    await ui.pilot._wait_for_screen()
    await asyncio.sleep(0)


async def send(ui, *keys):
    for key in keys:
        ui.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await settle(ui)


async def answer(ui, key, text):
    await send(ui, key)
    while ui.app.focused is None:
        await settle(ui)
    ui.app.focused.value = text
    await send(ui, "enter")
    await settle(ui)
    if ui.app.screen is not ui.app.dashboard:
        await send(ui, "escape")


async def act(ui, rng):
    def magnitude():
        return f"1e{rng.choice([rng.randint(-300, 300), rng.randint(-4, 1)])}"

    roll = rng.random()
    if roll < 0.8:
        await send(ui, rng.choice([*PLAIN_KEYS, "n", "n", "n", "space", "escape"]))
    elif roll < 0.86:
        key = rng.choice("aaatgb")
        texts = {"g": str(rng.randint(0, 3000)), "b": f"-{magnitude()},{magnitude()}"}
        await answer(ui, key, texts.get(key) or magnitude())
    elif roll < 0.94:
        width, height = ui.app.size
        x, y = rng.randrange(width), rng.randrange(max(1, height - 1))  # not the footer's "quit"
        kinds = [
            [events.MouseDown, events.MouseUp],
            [events.MouseScrollUp],
            [events.MouseScrollDown],
        ]
        for kind in rng.choice(kinds) if height > 1 else []:
            ui.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
        await settle(ui)
    else:
        sizes = [(160, 48), (80, 24), (1, 1), (rng.randint(1, 30), rng.randint(1, 12))]
        size = Size(*rng.choice([*sizes, (rng.randint(1, 250), rng.randint(1, 70))]))
        ui.app.post_message(events.Resize(size, size))
        await asyncio.sleep(0.02)
    await settle(ui)


def disagreements(ui):
    """Each pane with room to say which step it shows must name the selected one."""
    session = ui.app.session
    state = session.run.state(session.step)
    expected = {
        "status": rf"step +{session.step:,} /",
        "steps": rf"▸ *{session.step} ",
        "worked": rf"at step {session.step:,} ",
        "fit": re.escape(equation(state.slope, state.intercept)),
        "cost": "α" if session.racers else re.escape(f"= {brief(state.cost, 7)}"),
    }
    roomy = [p.id for p in ui.app.dashboard.panes if p.display and p.size.width >= 50]
    tall = [p.id for p in ui.app.dashboard.panes if p.size.height >= 10 or p.id == "status"]
    return [
        ui.pane(name)
        for name, pattern in expected.items()
        if name in roomy
        and name in tall
        and ui.app.size.height > 12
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
                ui.app.player.pause()
                await ui.pilot.pause(0.05)
            assert not disagreements(ui), "\n".join(disagreements(ui))
            assert ui.app.is_running
