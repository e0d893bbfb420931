"""What is known about a step. Every pane and export reads these; none works an update out again."""

from dataclasses import dataclass
from typing import Generic, NamedTuple

from ..descent import Value
from .dataset import Indices
from .moments import Bowl
from .phase import Phase
from .scaling import Scaling
from .walk import Memory, Pair


@dataclass(frozen=True)
class Position(Generic[Value]):
    """Where the descent stands, judged on all the data. Or arrays of the same, for many steps."""

    m: Value  # m, b and their gradients are m′ and b′ in a standardized run
    b: Value
    m_gradient: Value
    b_gradient: Value
    cost: Value
    excess: Value  # the cost above the lowest
    mse: Value
    slope: Value  # the line in the data's own units
    intercept: Value


def position_in(bowl: Bowl, scaling: Scaling, m: Value, b: Value) -> Position[Value]:
    m_gradient, b_gradient = bowl.gradient(m, b)
    excess = bowl.excess(m, b)
    cost = bowl.lowest_cost + excess
    mse = cost / bowl.weight
    slope, intercept = scaling.to_line(m, b)
    return Position(m, b, m_gradient, b_gradient, cost, excess, mse, slope, intercept)


class Step(NamedTuple):
    """A position, and the update that leads on from it."""

    number: int
    phase: Phase
    at: Position[float]
    rate: float | None  # None in a recorded run whose α is not known
    batch: Indices | None  # None is all the points
    gradient: Pair  # of the batch
    direction: Pair | None  # what the optimizer made of that; None in a recorded run
    memory: Memory
    next_memory: Memory
    lands: Pair

    @classmethod
    def of(cls, number: int, phase: Phase, line: Pair, memory: Memory) -> "Step":
        at = position_in(phase.problem.bowl, phase.problem.scaling, *line)
        walk = phase.walk(number, 1, line, memory)
        is_ours = not phase.is_recorded  # of someone else's step, we know only where it landed
        return cls(
            number=number,
            phase=phase,
            at=at,
            rate=walk.rate if is_ours else phase.rate_at(number),
            batch=phase.batch_at(number),
            gradient=walk.gradient if is_ours else (at.m_gradient, at.b_gradient),
            direction=walk.direction if is_ours else None,
            memory=phase.recall(memory),
            next_memory=walk.memory,
            lands=walk.end,
        )

    @property
    def line(self) -> Pair:
        return self.at.m, self.at.b

    @property
    def epoch(self) -> int:
        """The pass through the data that this step's update belongs to, from 1."""
        return int(self.phase.epochs(self.number)) + 1
