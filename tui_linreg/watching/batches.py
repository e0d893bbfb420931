"""Which points each pass may have used. These are only proposals: the judge tests each."""

from collections.abc import Iterator
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags, Indices
from ..judging.evidence import Batching
from .stretches import Stretch

_MOST_POINTS = 30_000_000
_MOST_PROPOSED = 6
_SAMPLE = 200


class Picks(NamedTuple):
    """Values, or places in the data, for one batch after another."""

    values: Floats
    sizes: Indices


class Order(NamedTuple):
    """The points as each run of the loop had them, with a row for each run or one for all."""

    x: Floats
    y: Floats


def batchings(stretch: Stretch, x: Floats, y: Floats) -> list[Batching]:
    if stretch.passes < 2:
        return []
    found: dict[bytes, Batching] = {}
    for batch_x, batch_y, sizes in _proposals(stretch, x, y):
        largest = int(sizes.max())
        words = "a step for each point" if largest == 1 else f"batches of {largest:,}"
        if not _are_in_order(batch_x, x):
            words += ", shuffled"
        batching = Batching.of(words, batch_x, batch_y, sizes, ceil(len(x) / largest))
        # The same point every time is a slip in a sum, and not a way to choose batches.
        if np.ptp(batching.mean_x) > 0:
            batching = batching._replace(is_paired=_are_pairs_of(batch_x, batch_y, x, y))
            found.setdefault(batching.mean_x.tobytes() + batching.mean_y.tobytes(), batching)
        if len(found) == _MOST_PROPOSED:
            break
    return list(found.values())


def _proposals(stretch: Stretch, x: Floats, y: Floats) -> Iterator[tuple[Floats, Floats, Indices]]:
    """What was seen comes before what is supposed."""
    seen = list(_seen(stretch))
    of_x = [picks for picks in seen if _is_drawn_from(picks.values, x)]
    of_y = [picks for picks in seen if _is_drawn_from(picks.values, y)]
    for x_picks, y_picks in product(of_x, of_y):
        if x_picks is not y_picks and np.array_equal(x_picks.sizes, y_picks.sizes):
            yield x_picks.values, y_picks.values, x_picks.sizes

    places = [picks for picks in seen if _are_places(picks.values, len(x))]
    places += _slices(stretch, len(x))
    run_of_pass = np.searchsorted(stretch.entries, stretch.rows[1:]) - 1
    for order, picks in product(_orders(stretch, x, y), places):
        run = run_of_pass.repeat(picks.sizes) if len(order.x) > 1 else 0
        place = picks.values.astype(np.int64)
        yield order.x[run, place], order.y[run, place], picks.sizes


def _seen(stretch: Stretch) -> Iterator[Picks]:
    loop = stretch.loop
    passes_before = stretch.start - int(np.searchsorted(loop.entries, stretch.start))
    for values, sizes in loop.streams.values():
        own_sizes = sizes[passes_before : passes_before + stretch.passes]
        if len(own_sizes) == stretch.passes:
            first = int(sizes[:passes_before].sum())
            yield Picks(values[first : first + int(own_sizes.sum())], own_sizes)
    ones = np.ones(stretch.passes, np.int64)
    for values in stretch.series.values():
        yield Picks(values[1:], ones)
        if values[0] == 0:  # a counter that is raised at the end of the pass
            yield Picks(values[:-1], ones)


def _slices(stretch: Stretch, count: int) -> Iterator[Picks]:
    """Batches that follow one another through the data, and then begin again."""
    has_epochs = len(stretch.entries) > 1  # each run of the loop is one
    per_run = int(stretch.entries[1] - stretch.entries[0] - 1) if has_epochs else stretch.passes
    numbers = [*stretch.constants.values(), *stretch.loop.literals]
    sizes = [int(size) for size in numbers if 1 <= size < count and size % 1 == 0]
    if has_epochs and per_run > 0:
        sizes += [ceil(count / per_run), 1]
        sizes = [size for size in sizes if abs(count / size - per_run) < 1]
    elif per_run == count:
        sizes.insert(0, 1)
    for size in dict.fromkeys(sizes):
        per_epoch = per_run if has_epochs else ceil(count / size)
        if per_epoch > 0 and size * stretch.passes <= _MOST_POINTS:
            yield _in_slices(size, per_epoch, stretch.passes, count)


def _in_slices(size: int, per_epoch: int, passes: int, count: int) -> Picks:
    starts = np.arange(passes) % per_epoch * size
    sizes = np.minimum(size, count - starts)
    picked_before = np.cumsum(sizes) - sizes
    within_its_batch = np.arange(sizes.sum()) - picked_before.repeat(sizes)
    return Picks((starts.repeat(sizes) + within_its_batch).astype(float), sizes)


def _orders(stretch: Stretch, x: Floats, y: Floats) -> Iterator[Order]:
    """Shuffled copies of the points, a shuffled list of their places, and the points as read."""
    tables = list(_by_run(stretch, len(x)))
    of_x = [table for table in tables if _is_drawn_from(table[0], x)]
    of_y = [table for table in tables if _is_drawn_from(table[0], y)]
    for x_table, y_table in product(of_x, of_y):
        if x_table is not y_table and not (x_table == x).all():
            yield Order(x_table, y_table)
    for table in tables:
        is_shuffled = not (np.diff(table[-1]) > 0).all()
        if is_shuffled and _are_places(table.ravel(), len(x)):
            places = table.astype(np.int64)
            yield Order(x[places], y[places])
    yield Order(x[None, :], y[None, :])


def _by_run(stretch: Stretch, count: int) -> Iterator[Floats]:
    """Each column of this length, with a row for what it held on each run of the loop."""
    if count * len(stretch.entries) > _MOST_POINTS:
        return
    on_entry = [stretch.loop.columns_at(row) for row in stretch.entries.tolist()]
    for name, column in stretch.columns.items():
        if len(column) != count:
            continue
        if name not in on_entry[-1]:  # it is looked at again only if it changes
            yield np.broadcast_to(column, (len(on_entry), count))
            continue
        versions = [columns.get(name, column) for columns in on_entry]
        if all(len(version) == count for version in versions):
            yield np.array(versions)


def _are_in_order(batch_x: Floats, x: Floats) -> bool:
    """Judged by the first two epochs."""
    first = batch_x[: 2 * len(x)]
    return np.array_equal(first, np.tile(x, 2)[: len(first)])


def _is_drawn_from(values: Floats, column: Floats) -> bool:
    return values[0] in column and bool(_are_in(values[:_SAMPLE], column).all())


def _are_in(values: Floats, others: Floats) -> Flags:
    """As np.isin, which takes many times as long on a large column."""
    in_order = np.sort(others)
    places = np.minimum(in_order.searchsorted(values), len(others) - 1)
    return np.asarray(in_order[places] == values)


def _are_pairs_of(batch_x: Floats, batch_y: Floats, x: Floats, y: Floats) -> bool:
    """Going by a sample from all through the run, whether each x came with its own y."""
    sample = np.linspace(0, len(batch_x) - 1, _SAMPLE).astype(np.int64)
    are_sampled = _are_in(x, batch_x[sample])
    pairs = set(zip(x[are_sampled].tolist(), y[are_sampled].tolist(), strict=True))
    return pairs.issuperset(zip(batch_x[sample].tolist(), batch_y[sample].tolist(), strict=True))


def _are_places(values: Floats, count: int) -> bool:
    return bool(values[0] % 1 == 0 and ((values >= 0) & (values < count) & (values % 1 == 0)).all())
