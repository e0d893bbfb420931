"""From a rule's rate, which is α times the gradient's factor, back to the learner's own α."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..engine.recipe import COSTS
from .evidence import Evidence
from .fitting import Fit
from .rules import GRADIENTS


class Rate(NamedTuple):
    alpha: float
    cost: str  # whose gradient it multiplies
    is_theirs: bool  # whether that α was given or seen, rather than worked out
    points: int  # in each update

    @property
    def product(self) -> float:
        return float(self.alpha * COSTS[self.cost].weight(self.points))


def rate_of(evidence: Evidence, fit: Fit) -> Rate:
    """One of the learner's own numbers if some usual factor makes it fit, and else our reading."""
    for rate, scale in _possible_rates(evidence, fit, known_alphas(evidence)):
        if fit.allows(rate.product * scale) or fit.allows(-rate.product * scale):
            return rate
    cost = evidence.plan.given.get("cost", "mse")
    count = _points_in(evidence, fit)
    alpha = abs(fit.rate) / fit.rule.scales[0] / COSTS[cost].weight(count)
    return Rate(float(alpha), cost, False, count)


def known_alphas(evidence: Evidence) -> list[float]:
    """The likeliest first: a 1 or a 2 in a program is seldom its α."""
    if "lr" in evidence.plan.given:
        return [evidence.plan.given["lr"]]
    positive = [value for value in evidence.constants if value > 0]
    return sorted(positive, key=lambda value: value == int(value))


def usual_rates(evidence: Evidence, alphas: Iterable[float], count: int) -> Iterator[Rate]:
    given = evidence.plan.given
    for alpha in alphas:
        for cost in [given["cost"]] if "cost" in given else GRADIENTS:
            yield Rate(alpha, cost, True, count)


def _possible_rates(
    evidence: Evidence, fit: Fit, alphas: list[float]
) -> Iterator[tuple[Rate, float]]:
    scales = fit.rule.scales
    count = _points_in(evidence, fit)
    if fit.batching:  # many divide a batch's sum by the number of all the points
        scales = *scales, count / evidence.data.count
    is_adaptive = fit.rule.steering and fit.rule.steering.optimizer.is_adaptive
    for rate in usual_rates(evidence, alphas, count):
        if is_adaptive:  # it divides the gradient's factor away again
            yield rate._replace(cost="mse"), 1.0
        else:
            yield from ((rate, scale) for scale in scales)


def _points_in(evidence: Evidence, fit: Fit) -> int:
    return int(fit.batching.sizes.max()) if fit.batching else evidence.data.count
