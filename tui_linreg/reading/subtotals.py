"""Summaries in the middle of a table, where each group of rows has its own total or mean."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from .figures import (
    LONGEST_BLOCK,
    Findings,
    Flags,
    Match,
    Points,
    adds_up,
    agrees,
    figures_named,
    names_a_mean,
    names_a_total,
    plainly_names_a_summary,
    usual_spread,
)


class _Claim(NamedTuple):
    """A labelled row's claim to be the total or the mean of the rows from `start` to `stop`."""

    position: int
    start: int
    stop: int
    block: range  # itself, and the labelled rows next to it

    @property
    def size(self) -> int:
        return self.stop - self.start


def check_groups(points: Points, found: Findings) -> None:
    claims = _claims(points)
    if not claims:
        return
    upheld, half_upheld = _tested(claims, points)
    true_words = _true_words(claims, upheld.keys() | half_upheld, points)
    true_claims = [
        claim for claim in upheld.values() if points.labels[claim.position] in true_words
    ]

    # One agreement in the middle of a table may be chance. Those of two groups are not.
    is_proved = len({claim.block for claim in true_claims}) >= 2
    for claim in true_claims:
        positions = _block_around(claim, points)
        if is_proved:
            found.proved.update(map(points.row, positions))
        elif len(positions) > 1:
            found.likely.update(map(points.row, positions))
    _doubt_the_rest(points, true_words, is_proved, found)


def _doubt_the_rest(points: Points, true_words: set[str], is_proved: bool, found: Findings) -> None:
    """A lone mean raises no doubt, as an ordinary row often lies midway between two others."""
    totals = {label for label in set(points.labels.values()) if names_a_total(label)}
    for position, label in points.labels.items():
        if label in true_words and (is_proved or label in totals):
            found.likely.add(points.row(position))
        elif is_proved and label in totals:
            found.possible.add(points.row(position))  # it may be a total of several groups


def _claims(points: Points) -> list[_Claim]:
    """Each total or mean may be that of the rows since the one before it."""
    labels = points.labels
    words = {label for label in set(labels.values()) if names_a_total(label) or names_a_mean(label)}
    claims = []
    group_start = 0
    for block in _blocks_of(sorted(labels)):
        positions = [position for position in block if labels[position] in words]
        for position in positions[:LONGEST_BLOCK]:
            claims.append(_Claim(position, group_start, block.start, block))
            if position > block.start:  # the row above it may be South Dakota, and count too
                claims.append(_Claim(position, group_start, position, block))
        if positions:
            group_start = block.stop
    return claims


def _blocks_of(positions: list[int]) -> list[range]:
    """Such as 3, 4, 5, 9 → from 3 to 5, and 9 alone."""
    blocks: list[range] = []
    for position in positions:
        if blocks and blocks[-1].stop == position:
            blocks[-1] = range(blocks[-1].start, position + 1)
        else:
            blocks.append(range(position, position + 1))
    return blocks


def _tested(claims: list[_Claim], points: Points) -> tuple[dict[int, _Claim], set[int]]:
    """By position, the claims that x and y both bear out; and the totals that only one does."""
    x_is_sum, x_is_mean = _are_sums_or_means(points.x, claims)
    y_is_sum, y_is_mean = _are_sums_or_means(points.y, claims)
    is_mean = x_is_mean & y_is_mean
    is_total = (x_is_sum | x_is_mean) & (y_is_sum | y_is_mean)

    upheld: dict[int, _Claim] = {}
    half_upheld = set()
    for index in np.flatnonzero(is_mean | x_is_sum | y_is_sum):
        claim = claims[index]
        label = points.labels[claim.position]
        if points.is_a_namesake(claim.position, slice(claim.start, claim.stop)):
            continue
        if is_mean[index] or (is_total[index] and names_a_total(label)):
            upheld.setdefault(claim.position, claim)
        elif names_a_total(label) and plainly_names_a_summary(label) and claim.size >= 2:
            half_upheld.add(claim.position)
    return upheld, half_upheld


def _are_sums_or_means(values: Floats, claims: list[_Claim]) -> tuple[Flags, Flags]:
    """For all the claims at once: is the value the sum of its group, and is it the mean?"""
    written = values[[claim.position for claim in claims]]
    starts = np.array([claim.start for claim in claims])
    stops = np.array([claim.stop for claim in claims])
    running_sum = np.concatenate([[0], np.cumsum(values)])
    sums = running_sum[stops] - running_sum[starts]
    spread = usual_spread(values)
    return adds_up(written, sums, spread), agrees(written, sums / (stops - starts), spread)


def _true_words(claims: list[_Claim], agreeing: set[int], points: Points) -> set[str]:
    """The labels whose rows agree with their groups too often for chance."""
    uses = Counter(points.labels[position] for position in {claim.position for claim in claims})
    successes = Counter(points.labels[position] for position in agreeing)
    # A label that is wrong on most of its rows is a category, as the rating Average is.
    words = {label for label, count in successes.items() if count > uses[label] / 2}
    # Of hundreds of films with "All" in their titles, a few are bound to agree.
    failed_names = [label for label in uses.keys() - words if uses[label] == 1]
    if len(failed_names) > sum(successes[label] for label in words):
        return {label for label in words if plainly_names_a_summary(label)}
    return words


def _block_around(claim: _Claim, points: Points) -> list[int]:
    """The row itself, and those beside it that give other figures of its group, such as its SD."""
    positions = [claim.position]
    block = list(range(claim.stop, claim.block.stop))[:LONGEST_BLOCK]
    group = slice(claim.start, claim.stop)
    if len(block) > 1 and claim.size >= 2:
        of_x = figures_named(points.x[block], points.x[group])
        of_y = figures_named(points.y[block], points.y[group])
        for position, match in zip(block, map(Match, of_x, of_y), strict=True):
            if match.bears_out(points.labels[position]):
                positions.append(position)
    return positions
