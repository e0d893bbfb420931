"""Checks each thing that a diagnosis says against costs that are summed here, point by point."""

import re

import numpy as np
import pytest

NUMBER = r"(-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?)"
RECENT = 200


def number(text):
    return 0 if text == "the start" else float(text.removeprefix("step ").replace(",", ""))


class Facts:
    """Of a run that has ended, for a reader who is at `step`."""

    def __init__(self, run):
        self.run = run
        self.recipe = recipe = run.recipe
        x, y = run.phase.data.x, run.phase.data.y
        at = run.positions(np.arange(run.last_step + 1))
        self.moved = np.column_stack([at.m, at.b])
        slope, intercept = recipe.start
        if recipe.hold == "m":
            intercept = np.mean(y - slope * x)
        elif recipe.hold == "b":
            slope = x @ (y - intercept) / (x @ x)
        else:
            slope, intercept = np.polyfit(x, y, 1)
        weight = (0.5 if "half" in recipe.cost else 1) * (len(x) if "sse" in recipe.cost else 1)
        # A row for each step: how far its line is above the best one, at each x.
        self.gaps = np.outer(at.slope - slope, x) + (at.intercept - intercept)[:, None]
        self.moves = np.outer(np.diff(at.slope), x) + np.diff(at.intercept)[:, None]
        self.excess = weight * np.mean(self.gaps**2, axis=1)
        self.lowest = weight * np.mean((slope * x + intercept - y) ** 2)
        self.unit = weight * y.var()
        self.noise = 1e-19 * weight * np.mean(y * y)  # below this, these sums cannot judge

    def check(self, diagnosis, step):
        """The names of the claims that were made. Every word must belong to one."""
        self.step = step
        self.since = max(step // 2, step - RECENT)
        self.recent = self.excess[self.since : step + 1]
        self.now = self.excess[step]
        text, made = diagnosis.explanation, set()
        for pattern, claim in CLAIMS.items():
            if found := re.search(pattern.replace("#", NUMBER), text):
                holds = self.now < self.noise or claim(self, *map(number, found.groups()))
                assert holds, f"{claim.__name__} at step {step}: {diagnosis.explanation}"
                text = text.replace(found[0], "")
                made.add(claim.__name__)
        assert not re.search(r"\w", text), f"Nothing checks {text!r} in {diagnosis.explanation!r}"
        return made

    def is_about(self, stated, true, digits=3):
        return stated == pytest.approx(true, rel=6 * 10.0**-digits, abs=self.noise)

    def overshoots(self, step):
        """Whether the lowest cost on the way from this step to the next lies between them."""
        return self.gaps[step] @ self.moves[step] < 0 < self.gaps[step + 1] @ self.moves[step]

    def ran_ahead(self, step, excess, short):
        return step > self.step and self.falls_short(excess, short, self.excess[int(step)])

    def on_average(self, steps, excess, short):
        assert self.step - self.since == steps
        return self.falls_short(excess, short, self.recent.mean())

    def falls_short(self, excess, short, true=None):
        true = self.now if true is None else true
        return self.is_about(excess, true) and self.is_about(short * self.unit, true, 2)

    def has_risen(self, then, step, now):
        before = self.excess[int(step)]
        agree = self.is_about(then, self.lowest + before, 6)
        return agree and self.is_about(now, self.lowest + self.now, 6) and now > then

    def has_risen_slightly(self, then, step, now):
        return self.is_about(then, self.excess[int(step)]) and self.is_about(now, self.now)

    def always_falls(self):
        return (np.diff(self.excess[self.excess > self.noise]) < 0).all()

    def falls(self):
        return (np.diff(np.sqrt(self.recent)) <= self.noise**0.5).all() and not self.is_flat()

    def is_flat(self):
        return not self.moves[self.since : self.step].any()

    def falls_on_the_whole(self):
        return self.now < self.excess[0] and (np.diff(self.recent) < 0).any()

    def is_not_falling(self):
        return self.is_no_lower(self.since)

    def stands_still(self):
        return not self.moves[self.step - 3 : self.step].any()

    def is_no_lower(self, step):
        return self.now**0.5 >= self.excess[int(step)] ** 0.5 - self.noise**0.5

    def swings(self):
        return np.diff(self.recent).min() < 0 < np.diff(self.recent).max()

    def zig_zags(self):
        return np.mean([self.overshoots(step) for step in range(self.since, self.step)]) > 0.85

    def jumps_across(self, limit):
        return limit / 2 < self.recipe.lr <= limit and self.is_about(limit, self.limit, 6)

    def jitters_around(self):
        centre = self.gaps[self.since : self.step + 1].mean(axis=0)
        spread = np.mean(self.gaps[self.since : self.step + 1] ** 2)
        return self.jitters() and np.mean(centre**2) < spread / 2

    def jitters_near(self):
        return self.jitters() and self.recent.mean() < 0.01 * self.unit

    def jitters(self):
        return self.swings() or (self.zig_zags() and self.now > 0.85 * self.recent[0])

    def jitters_less(self):
        latest = self.excess[self.step - 20 : self.step + 1]
        earlier = self.excess[self.step // 2 : self.step * 3 // 4]
        has_shrunk = self.run.step(self.step).rate <= self.recipe.lr / 10
        return has_shrunk and latest.max() < earlier.mean() / 3

    def has_batches(self):
        return self.recipe.batch_size is not None

    def keeps_its_stride(self):
        moves = abs(np.diff(self.moved[self.since : self.step + 1], axis=0)).max(axis=1)
        return 1 / 3 < moves.mean() / self.run.step(self.step - 1).rate < 3

    def is_at_the_start(self):
        return self.step == 0

    def arrives(self, steps):
        if self.recipe.steps is not None:  # no rule will stop it, but it must not be there early
            return self.step + steps > len(self.excess) / 2 or self.excess[-1] < 1e-9 * self.unit
        left = self.run.last_step - self.step
        is_on_time = steps == pytest.approx(left, abs=1 + 0.05 * self.run.last_step)
        return is_on_time and self.status in ("converged", "max_iter")

    def arrives_late(self, steps):
        return self.status != "converged" or self.run.last_step > 0.95 * self.recipe.max_iter

    def never_arrives(self):
        return self.status != "converged"

    def will_stall(self, steps):
        if self.status == "max_iter":
            return self.step + steps > self.recipe.max_iter
        return self.status == "stalled" and abs(self.step + steps - self.run.last_step) <= 1

    def is_too_slow(self):
        return self.status == "max_iter"

    def is_too_slow_for_the_rule(self):
        return self.status == "stalled"

    def has_a_shrunken_rate(self, rate):
        return rate < self.recipe.lr / 1.9 and self.is_about(
            rate, self.run.step(self.step - 1).rate
        )

    def has_a_small_rate(self, rate):
        return self.is_about(rate, self.recipe.lr, 6) and rate < 0.9 * self.limit

    def is_narrow(self):
        return self.eigenvalues[-1] > 10 * self.eigenvalues[0]

    def is_unstable(self, rate, limit):
        return rate > limit and self.is_about(rate, self.recipe.lr) and self.status != "converged"

    def blows_up(self, *_):
        return self.status == "diverged" and self.excess[-1] > 10 * self.excess[0]

    def breaks_off(self):
        return np.isnan(self.recipe.recording.lines[self.step + 1]).any()

    def is_at_the_minimum(self, lowest):
        return self.now < 1e-9 * self.unit and self.is_about(lowest, self.lowest, 6)

    def is_out_of_reach(self, tolerance):
        return self.is_about(tolerance, self.recipe.tol, 6) and self.recipe.tol <= self.lowest

    def is_nearly_there(self):
        return self.now < 1e-5 * self.unit

    def is_below_tolerance(self, tolerance):
        return self.lowest + self.now < tolerance == pytest.approx(self.recipe.tol)

    def changes_little(self, tolerance):
        return abs(self.now - self.excess[self.step - 1]) < tolerance

    def is_nearly_flat(self, tolerance):
        x = self.run.phase.data.x
        gaps = self.gaps[self.step]
        return 2 * np.hypot(np.mean(gaps * x), np.mean(gaps)) < tolerance

    def is_off(self, value, exact):
        return abs(value - exact) > 0.009 * abs(exact)

    @property
    def status(self):
        return self.run.status.value

    @property
    def eigenvalues(self):
        """Of the Hessian of the parameters that move."""
        z = self.run.phase.problem.scaling.z(self.run.phase.data.x)
        columns = {None: [z, z**0], "m": [z**0], "b": [z]}[self.recipe.hold]
        weight = self.unit / self.run.phase.data.y.var()
        return np.linalg.eigvalsh(2 * weight * np.inner(columns, columns) / len(z))

    @property
    def limit(self):
        return 2 / self.eigenvalues[-1]


COST = r"(?:MSE|SSE|J)"
SHORTFALL = rf"{COST} is # above its lowest \(R² is # short\)"
WHEN = r"(the start|step [\d,]+)"
CLAIMS = {
    rf"Run ahead to step #, {SHORTFALL}": Facts.ran_ahead,
    rf"over the last # steps, {SHORTFALL} on average": Facts.on_average,
    rf"(?:Here |but )?{SHORTFALL}": Facts.falls_short,
    rf"{COST} has risen from # at {WHEN} to #": Facts.has_risen,
    rf"{COST} has risen from # above its lowest at {WHEN} to # above it": Facts.has_risen_slightly,
    "each step lowers the cost": Facts.always_falls,
    "the cost falls on the whole": Facts.falls_on_the_whole,
    "the cost falls": Facts.falls,
    "the cost is not falling|steps this small are lost in rounding": Facts.is_not_falling,
    f"the cost is no lower than at {WHEN}": Facts.is_no_lower,
    "it has stopped moving": Facts.stands_still,
    "the cost swings up and down": Facts.swings,
    "it jumps from side to side of the valley": Facts.zig_zags,
    r"each step jumps across the valley \(α is stable below #\)": Facts.jumps_across,
    "it jitters around the minimum": Facts.jitters_around,
    "it jitters near the minimum": Facts.jitters_near,
    "α has shrunk, and the jitter with it": Facts.jitters_less,
    "each batch pulls its own way, so": Facts.has_batches,
    "its steps stay about α long, so": Facts.keeps_its_stride,
    "no step yet to judge by": Facts.is_at_the_start,
    "It needs about # more steps?, past the limit": Facts.arrives_late,
    "It needs about # more steps?": Facts.arrives,
    "At this rate it will never arrive": Facts.never_arrives,
    "The stopping rule will fire too early, after # more steps?": Facts.will_stall,
    "it gains too slowly for the step limit": Facts.is_too_slow,
    "it gains too slowly for the stopping rule": Facts.is_too_slow_for_the_rule,
    "the schedule has shrunk α to #": Facts.has_a_shrunken_rate,
    "α is only #": Facts.has_a_small_rate,
    "the valley is long and narrow": Facts.is_narrow,
    r"α = # is above the largest stable α(?: for \w+)?, #, so .*": Facts.is_unstable,
    r"(?:α = # is too large for [\w ]+: )(?:run ahead, )?the cost bl(?:ew|ows) up": Facts.blows_up,
    "the cost blew up": Facts.blows_up,
    "the next line in the recording is not a number": Facts.breaks_off,
    "so the tolerance # is out of reach": Facts.is_out_of_reach,
    rf".*(?:least-squares line|held)\. {COST} cannot go below #": Facts.is_at_the_minimum,
    "it matches the exact line in every digit shown": Facts.is_nearly_there,
    "the gradient's length fell below the tolerance #": Facts.is_nearly_flat,
    rf"the change in {COST} fell below the tolerance #": Facts.changes_little,
    rf"{COST} fell below the tolerance #(?:\. That is a .* here)?": Facts.is_below_tolerance,
    "(?:but )?[mb] is # and should be #": Facts.is_off,
}
