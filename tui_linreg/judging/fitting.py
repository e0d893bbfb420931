"""Does a rule reproduce the rows?

Each row is predicted from the one before, so neither the start nor α need be known. Given the
rounding, each observed move allows only a narrow range of rates. The rule holds for as long as some
one rate lies in all of those ranges.
"""

from functools import cached_property, partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from .evidence import Batching, Evidence, Rows, side_by_side
from .rules import Loop, PointsInUse, Rule, Steering, textbook_gradient

_ROUNDINGS = 16  # that a gradient's arithmetic may suffer, besides those of its sum
_UPDATES_TO_SOLVE_FROM = 3
_NEWTON_ROUNDS = 12
_NUDGE = 1e-6


class Ranges(NamedTuple):
    """The rates that each move allows. Each array has a row for each update, and m and b across."""

    low: Floats
    high: Floats
    digits: Floats  # of the move that stand above its rounding

    def of(self, parameter: int) -> "Ranges":
        return Ranges(*(table[:, parameter : parameter + 1] for table in self))


class Fit(NamedTuple):
    rule: Rule
    batching: Batching | None
    low: float  # the range of rates that explains the updates that hold
    high: float
    holds_for: int  # updates, from the first
    updates: int
    digits: float  # that agree, beyond those spent on finding the rate
    rates: Floats | None = None  # one for each update, if it changes

    @property
    def is_whole(self) -> bool:
        return self.holds_for == self.updates

    @property
    def rate(self) -> float:
        """The number with the fewest digits in its range."""
        middle = (self.low + self.high) / 2
        for digits in range(1, 17):
            if self.low <= (neat := float(f"{middle:.{digits}g}")) <= self.high:
                return neat
        return middle

    def allows(self, rate: float) -> bool:
        margin = abs(rate) * 1e-6  # α itself may have been stored as a 32-bit float
        return self.low - margin <= rate <= self.high + margin


class RuleCheck:
    """One rule beside some rows, on all the points or on batches."""

    def __init__(
        self, evidence: Evidence, rows: Rows, rule: Rule, batching: Batching | None = None
    ) -> None:
        self.rule = rule
        self.batching = batching
        self._evidence = evidence
        self._rows = rows
        data = evidence.data
        moments = batching.moments(rows.updates) if batching else data.bowl.moments
        self._points = PointsInUse(data.x, data.y, moments)
        self._before = rows.lines[:-1]
        self._observed = rows.moves
        self._last_moves = np.vstack([np.zeros(2), self._observed[:-1]])
        stored = evidence.precision * np.abs(rows.lines) + rows.slack
        self._row_slack = stored[:-1]
        self._move_slack = stored[:-1] + stored[1:] + np.finfo(float).tiny

    def steady(self, parameter: int | None = None, scale: Floats | None = None) -> Fit:
        """With one rate throughout, or one multiple of `scale`; for both parameters, or for one."""
        low, high, digits = self.ranges if parameter is None else self.ranges.of(parameter)
        if scale is not None:
            low = low / scale[:, None]
            high = high / scale[:, None]
        lows = np.maximum.accumulate(low.max(axis=1))
        highs = np.minimum.accumulate(high.min(axis=1))
        holds_for = int(np.count_nonzero(lows <= highs))
        if holds_for == 0:
            return Fit(self.rule, self.batching, np.nan, np.nan, 0, len(low), 0.0)
        shown = digits[:holds_for]
        proved = float(shown.sum() - shown.max())
        last = holds_for - 1
        return Fit(
            self.rule,
            self.batching,
            float(lows[last]),
            float(highs[last]),
            holds_for,
            len(low),
            proved,
        )

    def decaying(self) -> Fit:
        """With a rate that is the same for both parameters, and never grows."""
        low = np.maximum(self.ranges.low.max(axis=1), 0)
        high = np.minimum.accumulate(self.ranges.high.min(axis=1))
        holds = low <= high
        holds_for = len(low) if holds.all() else int(holds.argmin())
        # One of the two moves is spent on finding each step's rate.
        proved = float(self.ranges.digits[:holds_for].min(axis=1).sum())
        is_measured = high - low < 1e-3 * high
        rates = np.where(is_measured, (low + high) / 2, np.nan)
        first = float(low[0]), float(high[0])
        return Fit(self.rule, self.batching, *first, holds_for, len(low), proved, rates)

    def misses(self, rate: float) -> tuple[Floats, Floats]:
        """The moves that the rule makes at this rate, and by how many roundings the rows differ."""
        expected = self.moves(rate)
        return expected, np.abs(self._observed - expected) / self._slack(rate, expected)

    def moves(self, rate: float, nudge: Floats | float = 0.0) -> Floats:
        """What the rule would do from each row, or from a little beside it."""
        if self.rule.steering:
            moves = -rate * self._directions
        else:
            last_m, last_b = self._last_moves.T
            gradient = partial(self.rule.gradient, self._points)
            loop = Loop(self._points, gradient, rate, (last_m, last_b), self._rows.line(0))
            m, b = (self._before + nudge).T
            moves = side_by_side(*self.rule.move(loop, m, b))
        if self._evidence.hold:
            moves[:, "mb".index(self._evidence.hold)] = 0
        return moves

    @cached_property
    def ranges(self) -> Ranges:
        rate = self._solved_rate()
        expected = self.moves(rate)
        per_rate = self._per_rate(rate, expected)
        slack = self._slack(rate, expected)
        gap = self._observed - expected

        # Where the rate makes no difference, the move is either right at any rate or at none.
        matters = per_rate != 0
        centre = np.where(matters, rate + gap / per_rate, 0)
        regardless = np.where(np.abs(gap) <= slack, np.inf, -np.inf)
        # The derivative is not exact, which blurs a rate that is far from the solved one.
        reach = np.where(
            matters, slack / np.abs(per_rate) + 1e-9 * np.abs(centre - rate), regardless
        )
        is_lost = np.isnan(centre) | np.isnan(reach) | np.isinf(centre)
        low = np.where(is_lost, np.inf, centre - reach)
        high = np.where(is_lost, -np.inf, centre + reach)
        # The first digit is not counted, or many rough agreements would add up to a proof.
        digits = np.nan_to_num(np.log10(np.maximum(np.abs(self._observed) / slack / 10, 1)))

        if self.rule.uses_last_move and self._rows.steps[0] > 0:  # the move before is not known
            low[0], high[0], digits[0] = -np.inf, np.inf, 0
        return Ranges(low, high, digits)

    def _solved_rate(self) -> float:
        """Newton's method on the first few updates. For most rules one round is exact."""
        if self._rows.updates > _UPDATES_TO_SOLVE_FROM:
            first_rows = self._rows.first(_UPDATES_TO_SOLVE_FROM + 1)
            return RuleCheck(self._evidence, first_rows, self.rule, self.batching)._solved_rate()
        bowl = self._evidence.data.bowl
        rate = _NUDGE / (1 + bowl.variance_x + bowl.mean_x**2)  # small enough for any rule
        size = np.abs(self._observed).max(axis=1, keepdims=True) + self._move_slack
        for _ in range(_NEWTON_ROUNDS):
            expected = self.moves(rate)
            per_rate = self._per_rate(rate, expected) / size
            gap = (self._observed - expected) / size
            correction = float((gap * per_rate).sum() / (per_rate * per_rate).sum())
            if not np.isfinite(correction) or rate + correction == 0:
                break
            rate += correction
            if abs(correction) < _NUDGE * abs(rate):
                break
        return rate

    def _per_rate(self, rate: float, expected: Floats) -> Floats:
        """How each move changes with the rate."""
        if self.rule.steering or self.rule.move is Rule.move:
            return expected / rate
        return (self.moves(rate * (1 + _NUDGE)) - expected) / (rate * _NUDGE)

    def _slack(self, rate: float, expected: Floats) -> Floats:
        """How far a move may be from the expected one through rounding alone."""
        slack = self._move_slack + _ROUNDINGS * self._evidence.precision * np.abs(expected)
        if self.rule.steering:
            return slack + abs(rate) * self._direction_slack
        slack = slack + abs(rate) * self._gradient_slack
        for only_one in np.eye(2):  # the row that it started from was rounded too
            slack += np.abs(self.moves(rate, self._row_slack * only_one) - expected)
        if self.rule.uses_last_move:
            slack += 2 * np.vstack([np.zeros(2), self._move_slack[:-1]])
        if self.rule.needs_all_points:  # such a rule may be many times as sensitive as the textbook
            slack += 4 * _ROUNDINGS * self._evidence.precision * np.abs(self._observed)
        return np.asarray(slack)

    @cached_property
    def _gradient_slack(self) -> Floats:
        """What the program's own arithmetic may lose. It goes by the size of the terms."""
        data = self._evidence.data
        largest_x = max(map(abs, data.x_range))
        largest_y = max(map(abs, data.y_range))
        m, b = self._before.T
        terms = np.abs(m) * largest_x + np.abs(b) + largest_y
        rounding = self._evidence.precision * (_ROUNDINGS + sqrt(data.count))
        slack = 2 * rounding * side_by_side(terms * largest_x, terms)
        if self.rule.probe:  # a difference of two nearly equal costs, over a tiny distance
            cost = data.bowl.cost(m, b)
            noise = rounding * (cost + terms * np.sqrt(cost)) / self.rule.probe
            slack += noise[:, None]
        return np.asarray(slack)

    @cached_property
    def _gradients(self) -> Floats:
        return side_by_side(*textbook_gradient(self._points, *self._before.T))

    @cached_property
    def _directions(self) -> Floats:
        assert self.rule.steering
        return _steered(self.rule.steering, self._gradients, self._before)

    @cached_property
    def _direction_slack(self) -> Floats:
        """Steer again with gradients that are off by all they may be, and see what changes."""
        assert self.rule.steering
        doubt = self._gradient_slack.copy()
        for only_one in np.eye(2):
            beside = self._before + self._row_slack * only_one
            doubt += np.abs(
                side_by_side(*textbook_gradient(self._points, *beside.T)) - self._gradients
            )
        other = _steered(self.rule.steering, self._gradients + doubt, self._before)
        slack = 4 * np.abs(other - self._directions)
        if self.rule.steering.optimizer.is_adaptive:
            # Programs differ in their ε and where they add it, which shows when a gradient is tiny.
            size = np.abs(self._gradients) + np.finfo(float).tiny
            share = 1e-6 / size + 1e-7 / size**2 + doubt / size + 1000 * self._evidence.precision
            slack += np.minimum(share, 10) * np.maximum(np.abs(self._directions), 1)
        return np.asarray(slack)


def _steered(steering: Steering, gradients: Floats, lines: Floats) -> Floats:
    """The optimizer's direction at each update, had it seen these gradients."""
    steer = steering.optimizer.steer
    assert steer
    columns = []
    for own_gradients, own_values in zip(gradients.T.tolist(), lines.T.tolist(), strict=True):
        state = steering.optimizer.start
        directions = []
        for gradient, value in zip(own_gradients, own_values, strict=True):
            direction, state = steer(gradient, value, state, 1.0, steering.tuning)
            directions.append(direction)
        columns.append(directions)
    return np.array(columns).T
