"""The line's y at the x that a user asked about."""

from typing import NamedTuple

from ..descent import Value, predict
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.walk import Pair
from ..reading import typed_values


class Prediction(NamedTuple):
    written: str
    x: float
    y: float
    is_extrapolated: bool


def x_values(data: Dataset, text: str | None) -> list[tuple[str, float]]:
    if not text:
        return []
    read = data.origin.read_x
    return read(text) if read else typed_values(text, "--predict")


def height_at(phase: Phase, line: Pair, x: Value) -> Value:
    """From the parameters that were descended, which keep their digits far from x = 0."""
    return predict(phase.problem.scaling.z(x), *line)


def predictions(phase: Phase, line: Pair, wanted: list[tuple[str, float]]) -> list[Prediction]:
    low, high = phase.data.x_range
    found = []
    for text, x in wanted:
        is_inside = low <= x <= high
        found.append(Prediction(text, x, height_at(phase, line, x), is_extrapolated=not is_inside))
    return found
