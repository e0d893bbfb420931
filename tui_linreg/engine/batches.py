"""Which points each update of mini-batch descent sees, and their moments.

An epoch visits every point once, and its last batch may be short. The batch of any update follows
from its number alone, so a run can be rewound and replayed without keeping the shuffles.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from math import ceil
from threading import Lock
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Indices
from .moments import Moments
from .recipe import Cost
from .scaling import Scaling

# NumPy is quick only in bulk. So short epochs are shuffled in groups, and the moments are taken for
# a block of batches at a time.
_POINTS_IN_A_GROUP = 1 << 14
_POINTS_IN_A_BLOCK = 1 << 16
_BATCHES_IN_A_BLOCK = 2048


class Batches(NamedTuple):
    data: Dataset
    scaling: Scaling
    cost: Cost
    size: int
    seed: int | None  # None keeps the file's order

    @property
    def per_epoch(self) -> int:
        return ceil(self.data.count / self.size)

    @property
    def block(self) -> int:
        """The number of batches in a block."""
        return max(1, min(_BATCHES_IN_A_BLOCK, _POINTS_IN_A_BLOCK // self.size))

    def points(self, first: int, count: int = 1) -> Indices:
        """The points of `count` batches from the `first`, one batch after another."""
        epochs_in_a_group = max(1, _POINTS_IN_A_GROUP // self.data.count)
        points_in_a_group = epochs_in_a_group * self.data.count
        start = self._points_before(first)
        end = self._points_before(first + count)
        parts = []
        for group, part in _pieces(start, end, points_in_a_group):
            if self.seed is None:
                order = _in_order(self.data.count, epochs_in_a_group)
            else:
                order = _shuffled(self.data.count, epochs_in_a_group, self.seed, group)
            parts.append(order[part])
        return np.concatenate(parts)

    def moments(self, first: int, count: int) -> Iterable[Moments]:
        """The moments of `count` batches from the `first`."""
        return chain.from_iterable(self._moments_by_block(first, first + count))

    def _moments_by_block(self, first: int, end: int) -> Iterator[Iterable[Moments]]:
        for number, part in _pieces(first, end, self.block):
            columns = _moments_of_block(self, number)
            yield zip(*(column[part] for column in columns), strict=True)

    def _points_before(self, batch: int) -> int:
        epochs, batches = divmod(batch, self.per_epoch)
        return epochs * self.data.count + batches * self.size


def _pieces(start: int, end: int, size: int) -> Iterator[tuple[int, slice]]:
    """Cut a long row into pieces of `size`. Which does start:end touch, and what part of each?"""
    for number in range(start // size, ceil(end / size)):
        offset = number * size
        yield number, slice(max(0, start - offset), end - offset)


@lru_cache(maxsize=2)
def _in_order(count: int, epochs: int) -> Indices:
    return np.tile(np.arange(count), epochs)


@lru_cache(maxsize=4)
def _shuffled(count: int, epochs: int, seed: int, group: int) -> Indices:
    with _generator_in_use:
        random = _generator()
        random.seed([seed, group])
        if epochs == 1:
            return np.asarray(random.permutation(count), np.int64)
        # Sorting random numbers shuffles their places, and does every epoch in one call.
        return random.random_sample((epochs, count)).argsort(axis=1).ravel()


@lru_cache(maxsize=1)
def _generator() -> "np.random.RandomState":
    """The one kind whose numbers NumPy never changes. Making one takes longer than a shuffle."""
    return np.random.RandomState()


_generator_in_use = Lock()  # a file that opens in the background may be shuffling too


@lru_cache(maxsize=16)
def _moments_of_block(batches: Batches, number: int) -> list[list[float]]:
    """Blocks always begin at the same batches, so the sums never depend on how a run was paced."""
    data = batches.data
    first = number * batches.block
    points = batches.points(first, batches.block)
    x = batches.scaling.z(data.x.take(points))
    y = data.y.take(points)

    place_in_epoch = (first + np.arange(batches.block)) % batches.per_epoch
    sizes = np.minimum(batches.size, data.count - place_in_epoch * batches.size)
    starts = np.cumsum(sizes) - sizes

    # reduceat sums each batch, from its start to the next one's.
    mean_x = np.add.reduceat(x, starts) / sizes
    mean_y = np.add.reduceat(y, starts) / sizes
    x -= mean_x.repeat(sizes)
    y -= mean_y.repeat(sizes)
    with np.errstate(all="ignore"):
        variance_x = np.add.reduceat(x * x, starts) / sizes
        covariance = np.add.reduceat(x * y, starts) / sizes
    weight = np.broadcast_to(batches.cost.weight(sizes), sizes.shape)
    return [column.tolist() for column in (mean_x, mean_y, variance_x, covariance, weight)]
