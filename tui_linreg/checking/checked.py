"""A verdict on a log, with what is needed to show it."""

from dataclasses import replace
from typing import Any, NamedTuple

from ..engine.recipe import Recipe
from ..judging.evidence import Units
from ..judging.finding import UNKNOWN, WRONG
from ..judging.replaying.sightings import Numbering, Sightings
from ..judging.replaying.versions import STANDARDIZED, Version
from ..judging.verdict import Judgement


class Checked(NamedTuple):
    judgement: Judgement
    seen: Sightings | None = None  # the reading that was judged
    version: Version | None = None  # of the points, on which `judgement.reference` runs
    numbering: Numbering = Numbering(0)
    can_be_rerun: bool = True  # whether the reference is just the run that it should have been
    first_step: int = 0  # the log's step that the reference starts at
    every: int = 1  # updates of the reference in each of the log's steps
    printed_in: Units = Units()
    error: str = ""  # the kind that stopped the program, such as NameError

    def our_step(self, step: Any) -> Any:
        """The reference's step, for one of the log's or for an array of them."""
        return (step - self.first_step) * self.every

    def doubted(self, message: str) -> "Checked":
        unknown = replace(
            self.judgement,
            verdict=UNKNOWN,
            message=message,
            faults=[],
            first_wrong_step=None,
            converged=None,
            wrong_parameters="",
        )
        if self.judgement.verdict == WRONG:
            unknown = replace(unknown, parts=unknown.parts | {"steps": UNKNOWN}, convention=None)
        return self._replace(judgement=unknown)

    def with_details(self, *details: str) -> "Checked":
        all_details = [*self.judgement.details, *details]
        return self._replace(judgement=replace(self.judgement, details=all_details))

    @property
    def options(self) -> dict[str, Any] | None:
        """That make the right run in our own program, if any do."""
        recipe = self.judgement.reference
        if not (recipe and self.version and self.can_be_rerun):
            return None
        if self.judgement.verdict == UNKNOWN:
            return None
        if units := self.version.units:
            if self.version.words != STANDARDIZED:
                return None
            slope, intercept = units.unscaled(*recipe.start)
            recipe = recipe.but(start=(slope + 0.0, intercept + 0.0), standardize=True)
        return {"lr": recipe.lr} | recipe.differences(Recipe())
