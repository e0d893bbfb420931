"""The app, and what it has drawn. Pilot sleeps after each key; this waits only for work."""

import asyncio
import re
from contextlib import asynccontextmanager
from time import monotonic

from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from tests.helpers import cell_by_ticks, think
from tui_linreg.cli.checks import with_log
from tui_linreg.cli.inputs import request_of
from tui_linreg.cli.options import parse_options
from tui_linreg.cli.outputs import Outputs
from tui_linreg.cli.programs import to_watch
from tui_linreg.ui.app import LinregApp
from tui_linreg.ui.jobs import Job
from tui_linreg.ui.keys import do

LARGE, LECTURE, SMALL = (160, 48), (100, 30), (80, 24)
LEFT, RIGHT = 1, 3


def key_event(key):
    if len(key) == 1:
        return events.Key(_character_to_key(key), key)
    return events.Key(key, " " if key == "space" else None)


class Driver:
    """Pilot sleeps for 40 ms or more after each key. This waits only until there is no work."""

    def __init__(self, app):
        self.app = app

    async def settle(self):
        loop = asyncio.get_running_loop()
        # Windows' clock is so coarse that every short sleep counts as over, and work never ends.
        loop._clock_resolution = 1e-9
        for _ in range(3):  # a layout sends resizes, and those can change the layout
            await asyncio.sleep(0)
            for _ in range(1000):  # on a slow machine, a run that is playing is never idle
                if not loop._ready:
                    break
                await asyncio.sleep(0)
            if self.app.is_running and self.app.screen_stack:
                self.app.screen._on_timer_update()

    async def send(self, *events):
        for event in events:
            self.app.post_message(event)
            await self.settle()

    async def press(self, *keys):
        await self.send(*map(key_event, keys))

    async def press_at_once(self, *keys):
        """As when they are pasted, or pile up."""
        for key in keys:
            self.app.post_message(key_event(key))
        await self.settle()

    async def act(self, *action):
        """As the palette does."""
        await self.app.act(do(*action))
        await self.settle()

    async def look_ahead(self):
        """Do now what the player would do between frames."""
        think(self.app.session, self.app.session.display.pane == "rates")
        self.app.dashboard.show()
        await self.settle()

    async def enter(self, key, text):
        """Open a prompt, and answer it."""
        await self.press(key)
        await self.answer(text)

    async def answer(self, text):
        await self.send(events.Paste(text), key_event("enter"))

    async def resize(self, width, height):
        size = Size(width, height)
        self.app._driver._size = size
        await self.send(events.Resize(size, size))
        await self.wait_for(lambda: self.app.screen.outer_size == size)
        await self.settle()

    async def wait_for(self, condition, wanted="It"):
        deadline = monotonic() + 20
        while not condition():
            assert monotonic() < deadline, f"{wanted} never came. The screen is\n{self.screen}"
            await asyncio.sleep(0.01)
            await self.settle()

    async def until(self, text):
        await self.wait_for(lambda: text in self.screen, repr(text))

    async def mouse(self, kind, at, button=LEFT):
        await self.send(kind(None, *at, 0, 0, button, False, False, False))

    async def click_at(self, at, button=LEFT, times=1):
        for _ in range(times):
            await self.mouse(events.MouseDown, at, button)
            await self.mouse(events.MouseUp, at, button)

    async def click(self, text, skip=0):
        x, y = self.place_of(text)
        await self.click_at((x + skip, y))

    async def drag(self, start, *through):
        await self.mouse(events.MouseDown, start)
        for at in through:
            await self.mouse(events.MouseMove, at)
        await self.mouse(events.MouseUp, through[-1])

    async def files_are_saved(self):
        await self.settle()
        self.app.saves.wait()

    @property
    def has_quit(self):
        return self.app.return_code is not None

    @property
    def notices(self):
        return [notice.message for notice in self.app._notifications]

    def place_of(self, text):
        """The column and row where this text begins, on the last row that shows it."""
        rows = self.screen.splitlines()
        y = max(y for y, row in enumerate(rows) if text in row)
        return rows[y].index(text), y

    def colour_of(self, text, skip=0):
        x, y = self.place_of(text)
        return self.app.screen.get_style_at(x + skip, y).color.triplet.hex

    def theme_colour(self, name):
        return self.app.theme_variables[name].lower()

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

    def prose(self, name):
        """A pane's words, whatever lines they were set in."""
        return " ".join(self.pane(name).replace("│", " ").split())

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
    """Paused, so that a test decides which steps are taken."""
    options = parse_options([*line.split(), *map(str, more)])
    course, request = request_of(options)
    if options.check:
        request = with_log(request, options.check[0], Outputs.of(options))
    if options.run:
        request = to_watch(request, options, Outputs.of(options))
    job = Job(request.load)
    job.wait(None)
    app = LinregApp(request, job, course, paused=True, wants_history=bool(options.history))
    app.CLICK_CHAIN_TIME_THRESHOLD = 60  # a double click, however busy the machine is
    async with app.run_test(size=size, notifications=True):
        ui = Driver(app)
        await ui.settle()
        yield ui
