"""What is known about a step. Every pane and export reads these; none works an update out again."""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from ..descent import Value
from .dataset import Indices
from .moments import Bowl, gradient
from .phase import Memory, Phase
from .scaling import Scaling

Pair = tuple[float, float]


@dataclass(frozen=True)
class Position(Generic[Value]):
    """Where the descent stands, judged on all the data. Or arrays of the same, for many steps."""

    m: Value  # m, b and their gradients are m′ and b′ in a standardized run
    b: Value
    m_gradient: Value
    b_gradient: Value
    cost: Value
    excess: Value
    mse: Value
    slope: Value  # the line in the data's own units
    intercept: Value


def position_in(bowl: Bowl, scaling: Scaling, m: Value, b: Value) -> Position[Value]:
    excess = bowl.excess(m, b)
    cost = bowl.lowest_cost + excess
    line = scaling.to_line(m, b)
    return Position(m, b, *bowl.gradient(m, b), cost, excess, cost / bowl.weight, *line)


class Step(NamedTuple):
    """A position, and the update that leads on from it."""

    number: int
    phase: Phase
    at: Position[float]
    rate: float
    batch: Indices | None  # None is all the points
    gradient: Pair  # of the batch
    direction: Pair  # what the optimizer made of that
    memory: Memory
    next_memory: Memory
    lands: Pair

    @classmethod
    def of(cls, number: int, phase: Phase, line: Pair, memory: Memory) -> "Step":
        memory, recipe = phase.recall(memory), phase.recipe
        path, next_memory = phase.walk(number, 1, *line, memory)
        direction = seen = gradient(next(iter(phase.moments(number, 1))), *line)
        if steer := recipe.method.steer:
            direction = (
                steer(seen[0], memory.m, recipe.decay)[0],
                steer(seen[1], memory.b, recipe.decay)[0],
            )
        at = position_in(phase.problem.bowl, phase.problem.scaling, *line)
        update = phase.rate_at(number), phase.batch_at(number), seen, direction
        return cls(number, phase, at, *update, memory, next_memory, (path[2], path[3]))

    @property
    def line(self) -> Pair:
        return self.at.m, self.at.b

    @property
    def epoch(self) -> int:
        """The pass through the data that this step's update belongs to, from 1."""
        return int(self.phase.epochs(self.number)) + 1
