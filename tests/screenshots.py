"""Redraw the pictures in docs/images from the real app: python -m tests.screenshots"""

import asyncio
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from tests.ui.driver import opened
from tui_linreg.cli.main import main

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf"
WIDTH, HEIGHT = 9, 18
FIVE_POINTS = "--xvals=-1,0,1,2,3 --yvals 2,2,5,6,10"  # on which b can be seen to move
# Options, terminal size, and what to do: a number goes to that step, and the rest are keys.
SCENES = {
    "branch": (
        f"{FIVE_POINTS} --lr 0.02 --surface whole --pane surface",
        (100, 34),
        [300, 1, ["a", *"0.25", "enter"], "n", 6],
    ),
}
FILM = (
    f"{FIVE_POINTS} --lr 0.04 --surface whole",
    (112, 34),
    [*range(9), 10, 12, 15, 18, 22, 27, 33, 40, 50, 65, 90, 150, 500],
)


@cache
def glyph(letter):
    mask = Image.new("L", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(mask)
    if letter == "▀":
        pen.rectangle((0, 0, WIDTH, HEIGHT // 2 - 1), 255)
    elif "⠀" <= letter <= "⣿":  # which the font lacks
        for row, bits in enumerate([(1, 8), (2, 16), (4, 32), (64, 128)]):
            for column, bit in enumerate(bits):
                left, top = 1 + 4 * column, 1 + 4.5 * row
                pen.rectangle((left, top, left + 2, top + 2), 255 * bool(ord(letter) & bit))
    else:
        pen.text((0, 0), letter, 255, ImageFont.truetype(FONT, 15))
    return mask


def picture(app):
    image = Image.new("RGB", (app.size.width * WIDTH, app.size.height * HEIGHT))
    with app._context():
        strips = app.screen._compositor.render_strips()
    for row, strip in enumerate(strips):
        cells = [(letter, segment.style) for segment in strip for letter in segment.text]
        for column, (letter, style) in enumerate(cells):
            box = column * WIDTH, row * HEIGHT, (column + 1) * WIDTH, (row + 1) * HEIGHT
            image.paste(style.bgcolor.get_truecolor(), box)
            image.paste((style.color or style.bgcolor).get_truecolor(), box, glyph(letter))
    return image


async def pictures(line, size, actions):
    """One after each action."""
    async with opened(line, size=size) as ui:
        found = []
        for action in actions:
            if isinstance(action, int):
                await ui.act("player.go_to", action)
            else:
                await ui.press(*action)
            while ui.player.playing or "Trying" in ui.screen:
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.1)
            await ui.settle()
            found.append(picture(ui.app))
        return found


for name, scene in SCENES.items():
    asyncio.run(pictures(*scene))[-1].quantize(128).save(IMAGES / f"{name}.png", optimize=True)
first, *rest = asyncio.run(pictures(*FILM))
durations = [900] + [350] * (len(rest) - 1) + [2500]
first.save(IMAGES / "overview.gif", save_all=True, append_images=rest, duration=durations, loop=0)
figure = f"{FIVE_POINTS} --lr 0.26 --steps 12 --charts fit,surface --force --figure"
main([*figure.split(), str(IMAGES / "figure.png")])
