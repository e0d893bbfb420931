"""Whole screens. After a deliberate change: UPDATE_SNAPSHOTS=1 pytest, and read the diff."""

import os
from pathlib import Path

import pytest

from tests.ui.driver import opened

SCREENS = {
    "small": ("--lr 0.026", (80, 24), "nnn"),
    "lecture": ("--lr 0.02 --notation wb", (100, 30), "nn"),
    "large": ("--optimizer momentum --lr 0.004 --max-iter 600", (160, 48), "nnn"),
    "slices": ("--hold m --lr 0.8 --plain", (100, 30), "nnn7"),
    "settings": ("", (80, 24), ","),
    "help": ("", (80, 24), "?"),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_the_screen_is_as_it_was(name):
    line, size, keys = SCREENS[name]
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    async with opened(line, size=size) as ui:
        await ui.press(*keys)
        await ui.look_ahead()
        screen = "".join(f"{row.rstrip()}\n" for row in ui.screen.splitlines())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    assert screen == path.read_text(encoding="utf-8")
