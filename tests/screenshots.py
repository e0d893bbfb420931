"""Redraw the pictures in docs/images from the real app: python -m tests.screenshots"""

import asyncio
from pathlib import Path

from tests.ui.driver import opened
from tui_linreg.ui.exports import screen_as_svg

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# Options, terminal size, and what to do: a number goes to that step, and a string is keys.
SCENES = {
    "overview": ("--lr 0.023", (160, 44), [18]),
    "worked": ("", (80, 24), ["5"]),
    "branch": ("", (120, 30), [400, 30, "++++n", 300]),
    "surface": ("", (100, 28), [400, "3v"]),
    "diverging": ("--lr 0.026", (80, 24), [7]),
    "race": ("--lr 0.001,0.01,0.025,0.026", (100, 28), [4000, "2"]),
    "stalled": ("--lesson false-convergence", (100, 28), [10_000]),
}


async def draw(name, line, size, actions):
    async with opened(line, size=size) as ui:
        for action in actions:
            if isinstance(action, str):
                await ui.press(*action)
            else:
                await ui.enter("g", str(action))
                while ui.player.playing:
                    await ui.pilot.pause(0.05)
        await ui.pilot.pause(0.1)
        (IMAGES / f"{name}.svg").write_text(screen_as_svg(ui.app), encoding="utf-8")


IMAGES.mkdir(exist_ok=True)
for name, scene in SCENES.items():
    asyncio.run(draw(name, *scene))
