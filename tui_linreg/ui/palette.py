"""The command palette: every key, setting, optimizer and lesson, under the words that people use.

It is imported on first use, which keeps it out of the launch.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from ..engine.optimizers import OPTIMIZERS
from ..formatting import printable
from ..session.lessons import bundled_name
from .controls import Controls
from .dashboard import Dashboard
from .jobs import Job
from .keys import KEYS, Action, action_for, do

_OTHER_WORDS = {
    do("maximize", "fit"): "line points scatter data regression",
    do("maximize", "cost"): "loss error mse curve iteration convergence",
    do("maximize", "surface"): "bowl valley contours landscape loss",
    do("maximize", "steps"): "steps history numbers gradients",
    do("maximize", "worked"): "arithmetic formula calculation update sums",
    do("maximize", "diagnosis"): "why condition number r² r2 rmse",
    do("maximize", "slices"): "parabola tangent derivative gradient",
    do("maximize", "rates"): "learning rate sweep",
    do("set", "optimizer", "gd"): "batch gradient descent vanilla",
    do("prompts.ask", "lr"): "step size",
    do("prompts.ask", "batch_size"): "stochastic sgd mini-batch minibatch",
    do("prompts.ask", "cost"): "loss",
    do("prompts.ask", "schedule"): "decay",
    do("cycle", "standardize"): "normalize feature scaling",
    do("cycle", "squares"): "squared errors least mse",
    do("toggle_race"): "race",
    do("files.start_course"): "tutorial learn beginner lessons",
}
# By the name of a bundled lesson.
_TOPICS = {
    "cost": "error residual squares mse loss",
    "gradient": "parabola tangent derivative slope update",
    "bowl": "half 1/2n",
    "healthy": "converge minimum",
    "too-small": "alpha step size slow crawl",
    "under-the-limit": "learning rate overshoot oscillate zig-zag zigzag",
    "over-the-limit": "learning rate large diverge divergence explode nan",
    "unscaled": "feature scaling standardize normalize unscale theta normal equation",
    "false-convergence": "tolerance stopping stall",
    "noise": "sgd mini-batch minibatch schedule decay",
    "your-own": "python code program exercise skeleton",
}


class Command(NamedTuple):
    title: str
    hint: str
    action: Action
    other_words: str = ""

    def score(self, query: str) -> float:
        """0 unless it has every word of the query. Whole words, and those of its title, lead."""
        title = self.title.casefold().replace("α", "α alpha")
        others = f"{self.other_words} {_OTHER_WORDS.get(self.action, '')}".casefold()
        total = 0.0
        for word in query.casefold().split():
            if word not in title and word not in others:
                return 0
            total += 2 if word in title else 1
            if word in f"{title} {others}".split():
                total += 2
        return total + 1 / len(title)  # among equals, the shortest says it best


class _AppWithControls(Protocol):
    controls: Controls | None

    async def act(self, action: Action) -> None: ...


class Commands(Provider):
    async def startup(self) -> None:
        """This must not wait: each typed letter cancels a search, and any startup under way."""
        app = cast(_AppWithControls, self.app)
        self._act = app.act
        self._controls = app.controls
        self._lessons: Job[dict[str, str]] | None = None
        if controls := self._controls:
            self._lessons = Job(lambda _: controls.files.lesson_titles())

    async def discover(self) -> Hits:
        for command in await self._commands():
            act = partial(self._act, command.action)
            yield DiscoveryHit(Content(command.title), act, command.title, command.hint)

    async def search(self, query: str) -> Hits:
        for command in await self._commands():
            if score := command.score(query):
                act = partial(self._act, command.action)
                yield Hit(score, Content(command.title), act, command.title, command.hint)

    async def _commands(self) -> list[Command]:
        is_over_a_dialog = not isinstance(self.screen, Dashboard)
        if not self._controls or not self._lessons or is_over_a_dialog:
            return []
        return [*_for_the_run(self._controls), *_for_lessons(await self._lessons.outcome())]


def _for_the_run(controls: Controls) -> Iterator[Command]:
    for key in KEYS:
        if key.mode in (None, controls.player.mode):
            hint = f"Key: {key.label}" if key.label else "It has no key"
            yield Command(key.description, hint.replace("[", r"\["), key.action)
    for name, optimizer in OPTIMIZERS.items():
        action = do("set", "optimizer", name)
        yield Command(f"Use {optimizer.title}", "An optimizer", action, f"optimizer {name}")
    for setting in controls.tuning.settings.values():
        yield Command(f"Set the {setting.label}", setting.help, action_for(setting), setting.name)
    yield Command("Theme", "Choose from all the themes", do("choose_theme"), "colours colors")


def _for_lessons(lessons: dict[str, str]) -> Iterator[Command]:
    """A title keeps its answer back, so a lesson is also found by its file and its topics."""
    for number, (name, title) in enumerate(lessons.items()):
        text = f"Lesson {number + 1}: {printable(title)}"
        words = f"{Path(name).stem} {_TOPICS.get(bundled_name(Path(name)), '')}"
        yield Command(text, "Part of the course", do("files.open_lesson", number), words)
