"""The app under Pilot, and what it has drawn."""

import re
from contextlib import asynccontextmanager

from tui_linreg.loading import Request
from tui_linreg.options import parse_options
from tui_linreg.pacing import parse_speed
from tui_linreg.ui.app import LinregApp
from tui_linreg.ui.jobs import Job

LARGE, SMALL = (160, 48), (80, 24)


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def enter(self, key, text):
        await self.press(key, *text, "enter")

    async def until(self, text):
        for _ in range(1500):
            if text in self.screen:
                return
            await self.pilot.pause(0.02)
        raise AssertionError(f"{text!r} never appeared in\n{self.screen}")

    async def click(self, text, skip=0):
        """Click on the last place that shows this text."""
        rows = self.screen.splitlines()
        y = max(y for y, row in enumerate(rows) if text in row)
        await self.pilot.click(offset=(rows[y].index(text) + skip, y))
        await self.pilot.pause()

    @property
    def screen(self):
        with self.app._context():
            return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def pane(self, name):
        pane = self.app.dashboard.query_one(f"#{name}")
        strips = pane.render_lines(pane.size.region) if pane.display else []
        return "\n".join(strip.text for strip in strips)

    @property
    def step(self):
        return int(re.search(r"step +([\d,]+) /", self.pane("status"))[1].replace(",", ""))

    @property
    def row(self):
        """The cells of the table's selected row."""
        return re.search(r"▸([^│█]*)", self.pane("steps"))[1].split()


@asynccontextmanager
async def opened(line="", *more, size=LARGE):
    """Paused, since Pilot waits for the app to fall idle."""
    options = parse_options([*line.split(), *map(str, more)])
    request = Request.from_options(options)
    job = Job(request.load)
    job.wait(None)
    app = LinregApp(
        request, job, paused=True, speed=parse_speed(options.speed), plain=options.plain
    )
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield Driver(app, pilot)
