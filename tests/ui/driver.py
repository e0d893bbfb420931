"""The app under Pilot, and what it has drawn."""

import re
from contextlib import asynccontextmanager

from textual import events

from tests.helpers import cell_by_ticks
from tui_linreg.cli.checks import with_log
from tui_linreg.cli.headless import Outputs
from tui_linreg.cli.main import request_of
from tui_linreg.cli.options import parse_options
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

    async def drag(self, start, *through):
        await self.pilot.mouse_down(offset=start)
        for x, y in through:
            self.app.post_message(events.MouseMove(None, x, y, 0, 0, 1, False, False, False, x, y))
            await self.pilot.pause()
        await self.pilot.mouse_up(offset=through[-1])
        await self.pilot.pause()

    async def files_are_saved(self):
        await self.pilot.pause(0.05)
        for worker in [worker for worker in self.app.workers if worker.group == "files"]:
            await worker.wait()

    def cell_at(self, name, x, y):
        """The screen's column and row for a place on a chart, read off its tick labels."""
        region = self.app.dashboard.query_one(f"#{name}").region
        column, row = cell_by_ticks(self.pane(name), x, y)
        return region.x + round(column), region.y + round(row)

    @property
    def player(self):
        return self.app.controls.player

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
        cells = re.search(r"▸([^│█]*)", self.pane("steps"))[1].replace("◆", " ").split()
        return [*map(float, cells)]


@asynccontextmanager
async def opened(line="", *more, size=LARGE):
    """Paused, since Pilot waits for the app to fall idle."""
    options = parse_options([*line.split(), *map(str, more)])
    course, request = request_of(options)
    if options.check:
        request = with_log(request, options.check[0], Outputs.of(options))
    job = Job(request.load)
    job.wait(None)
    app = LinregApp(request, job, course, paused=True)
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield Driver(app, pilot)
