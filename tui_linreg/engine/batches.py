"""Which points each update of mini-batch descent sees, and their moments.

An epoch visits every point once, and its last batch may be short. The batch of any update follows
from its number alone, so a run can be rewound and replayed without keeping the shuffles.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Indices
from .moments import Moments
from .recipe import Cost
from .scaling import Scaling

_SHUFFLED_AT_ONCE = 1 << 14  # points: many short epochs take one call to NumPy
_BLOCK_POINTS, _BLOCK_STEPS = 1 << 16, 2048  # the most in one block of batches


class Batches(NamedTuple):
    data: Dataset
    scaling: Scaling
    cost: Cost
    size: int
    seed: int | None  # None keeps the file's order

    @property
    def per_epoch(self) -> int:
        return -(-self.data.count // self.size)

    @property
    def block(self) -> int:
        """The number of batches whose moments are taken in one pass."""
        return max(1, min(_BLOCK_STEPS, _BLOCK_POINTS // self.size))

    def points(self, first: int, count: int = 1) -> Indices:
        """The points of `count` batches from the `first`, one batch after another."""
        start, end = self.visited(first), self.visited(first + count)
        epochs = max(1, _SHUFFLED_AT_ONCE // self.data.count)
        span = epochs * self.data.count
        parts = []
        for group in range(start // span, (end - 1) // span + 1):
            order = _order(self.data.count, epochs, self.seed, 0 if self.seed is None else group)
            parts.append(order[max(0, start - group * span) : end - group * span])
        return np.concatenate(parts)

    def visited(self, batches: int) -> int:
        """How many points so many batches hold."""
        epochs, rest = divmod(batches, self.per_epoch)
        return epochs * self.data.count + rest * self.size

    def moments(self, first: int, count: int) -> Iterable[Moments]:
        return chain.from_iterable(self._by_block(first, first + count))

    def _by_block(self, first: int, end: int) -> Iterator[Iterable[Moments]]:
        for number in range(first // self.block, (end - 1) // self.block + 1):
            part = slice(max(0, first - number * self.block), end - number * self.block)
            yield zip(*(column[part] for column in _block(self, number)), strict=True)


@lru_cache(maxsize=4)
def _order(count: int, epochs: int, seed: int | None, group: int) -> Indices:
    if seed is None:
        return np.tile(np.arange(count), epochs)
    random = np.random.RandomState([seed, group])  # the one generator that NumPy never changes
    if epochs == 1:
        return np.asarray(random.permutation(count), np.int64)
    return random.random_sample((epochs, count)).argsort(axis=1).ravel()


@lru_cache(maxsize=16)
def _block(batches: Batches, number: int) -> list[list[float]]:
    """Blocks always begin at the same batches, so the sums never depend on how a run was paced."""
    first, data = number * batches.block, batches.data
    points = batches.points(first, batches.block)
    x, y = batches.scaling.z(data.x.take(points)), data.y.take(points)
    within_epoch = (first + np.arange(batches.block)) % batches.per_epoch
    sizes = np.minimum(batches.size, data.count - within_epoch * batches.size)
    starts = np.cumsum(sizes) - sizes
    mean_x = np.add.reduceat(x, starts) / sizes
    mean_y = np.add.reduceat(y, starts) / sizes
    x -= mean_x.repeat(sizes)
    y -= mean_y.repeat(sizes)
    with np.errstate(all="ignore"):
        variance_x = np.add.reduceat(x * x, starts) / sizes
        covariance = np.add.reduceat(x * y, starts) / sizes
    weight = np.broadcast_to(batches.cost.weight(sizes), sizes.shape)
    return [column.tolist() for column in (mean_x, mean_y, variance_x, covariance, weight)]
