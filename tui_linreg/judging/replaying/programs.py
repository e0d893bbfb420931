"""The programs that a log might have come from: the judge's rules, each at some rates.

The more that are tried, the likelier one fits by chance. So each guess has a `doubt`, which is the
number of agreeing digits that it uses up.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.curvature import Curvature
from ...engine.dataset import Dataset
from ...engine.recipe import COSTS, OPTIMIZER_SETTINGS, Recipe
from ...engine.walk import Lines
from .. import faults
from ..rates import Rate
from ..rules import (
    TEXTBOOK,
    Fault,
    Loop,
    Rule,
    by_epochs,
    optimizer_rules,
    rolling,
    textbook_move,
)
from .paths import (
    LinearPaths,
    Paths,
    WalkedPaths,
    matrices_of,
    walk_by_rule,
    walk_in_our_engine,
    work_of_an_update,
)
from .versions import Version

Settings = tuple[tuple[str, Any], ...]

_USUAL_BETAS = (0.9, 0.5, 0.8, 0.95, 0.99)
_USUAL_BATCH_SIZES = (2, 4, 5, 8, 10, 16, 20, 32, 64)
_IN_THE_UPDATE = ("sign", "frozen", "not-simultaneous", "not-reset", "stale-gradient")
_FEW_POINTS = 300  # with more, trying every usual batch size takes too long
# The work that one family may take, in updates, where no matrix takes them.
_UPDATES_TO_TRY = 20_000
_UPDATES_TO_CONFIRM = 250_000
_UPDATES_IN_A_RULES_STEP = 15  # which take as long as one step of a rule that reads every point


class Method(NamedTuple):
    """A way to make updates, at any rate."""

    rule: Rule = TEXTBOOK
    settings: Settings | None = ()  # that run it in our engine; None if none do
    faults: tuple[Fault, ...] = ()
    doubt: float = 0.0
    every: int = 1  # updates in each step that the log counts; more if it counts epochs
    needs_engine: bool = False

    @property
    def hold(self) -> str | None:
        return dict(self.settings or ()).get("hold")


class RateGuess(NamedTuple):
    """At a program's α."""

    rate: Rate
    doubt: float = 0.0


class LikelyProgram(NamedTuple):
    method: Method
    guess: RateGuess
    scale: float = 1.0  # one of its rule's

    @property
    def product(self) -> float:
        return self.guess.rate.product * self.scale

    @property
    def recipe(self) -> Recipe:
        rate = self.guess.rate
        settings = dict(self.method.settings or ())
        return Recipe(lr=rate.alpha * self.scale, cost=rate.cost).but(**settings)


class Family(NamedTuple):
    """Programs on the same points, which are replayed together."""

    version: Version
    programs: list[LikelyProgram]
    products: Floats  # of each one's α and its gradient's factor
    paths: Paths

    @property
    def is_walked(self) -> bool:
        return isinstance(self.paths, WalkedPaths)


def stated_rates(alphas: tuple[float, ...], cost: str | None, count: int) -> tuple[RateGuess, ...]:
    costs = [cost] if cost else ["mse", "half-mse", "half-sse", "sse"]
    return tuple(RateGuess(Rate(alpha, one, True, count)) for alpha in alphas for one in costs)


@lru_cache(maxsize=64)
def round_rates(data: Dataset, cost: str | None, is_thorough: bool) -> tuple[RateGuess, ...]:
    """The αs that people choose, from very slow to well past the largest stable one."""
    stable = 2 / Curvature.of(data.bowl).steep
    highest = max(10 * stable, 1.0) if is_thorough else 5 * stable
    digits = (1, 5, 2, 3, 4, 6, 7, 8, 9, 1.5, 2.5) if is_thorough else (1, 5, 2, 3)
    costs = [cost] if cost else ["mse", "half-mse", "half-sse"][: 3 if is_thorough else 2]
    guesses: dict[str, RateGuess] = {}
    for digit, one, power in product(digits, costs, range(-12, 2)):
        rate = Rate(float(f"{digit}e{power}"), one, False, data.count)
        if 1e-5 * stable < rate.product <= highest:
            guesses.setdefault(f"{rate.product:.9e}", RateGuess(rate, doubt=1.5))
    return tuple(guesses.values())


def given_methods(given: Mapping[str, Any], count: int) -> tuple[Method, ...]:
    """The textbook's update, or the method that the options describe."""
    recipe = Recipe().but(**{name: given[name] for name in _METHOD_SETTINGS if name in given})
    settings = tuple(recipe.differences(Recipe()).items())
    rule = TEXTBOOK
    if recipe.method.steer:
        rules = optimizer_rules([], dict(given))
        rule = next(one for one in rules if _optimizer_of(one) == recipe.optimizer)
    needs_engine = bool(recipe.method.steer or recipe.schedule.decays)
    if recipe.schedule.decays:  # a cosine depends on the length of the run
        settings += (("steps", given.get("steps") or given.get("max_iter")),)
    size = recipe.batch_size or count
    if size >= count:
        return (Method(rule, settings, needs_engine=needs_engine),)

    by_update = Method(rule, settings, needs_engine=True)
    methods = [by_update, by_update._replace(every=ceil(count / size))]
    if not needs_engine and not given.get("shuffle") and count <= faults.MOST_LOOPED_POINTS:
        methods.insert(0, _by_epochs(size, count)._replace(doubt=0.0))
    return tuple(methods)


_METHOD_SETTINGS = (
    *("optimizer", *OPTIMIZER_SETTINGS),
    *("batch_size", "shuffle", "seed", "schedule", "hold"),
)
PLAIN = (Method(),)
NO_INTERCEPT = Method(settings=(("hold", "b"),), doubt=0.5)


@lru_cache(maxsize=4)
def other_right_methods(count: int, is_thorough: bool) -> tuple[Method, ...]:
    """For when the options name none."""
    methods = []
    if count <= (faults.MOST_LOOPED_POINTS if is_thorough else _FEW_POINTS):
        sizes = [1, *_USUAL_BATCH_SIZES] if is_thorough and count <= _FEW_POINTS else [1]
        methods += [_by_epochs(size, count) for size in sizes if size < count]
    for beta in _USUAL_BETAS if is_thorough else _USUAL_BETAS[:1]:
        move = partial(rolling, beta, False)
        rule = Rule(f"momentum (β {beta})", move=move, scales=(1.0, 1 - beta))
        methods.append(Method(rule, (("optimizer", "momentum"), ("momentum", beta)), doubt=1.0))
    for rule in optimizer_rules([], {}) if is_thorough else ():
        if rule.steering and _optimizer_of(rule) not in (None, "momentum"):
            settings = tuple(rule.steering.settings.items())
            plain = replace(rule, scales=(1.0,))
            methods.append(Method(plain, settings, doubt=1.0, needs_engine=True))
    return tuple(methods)


def _by_epochs(size: int, count: int) -> Method:
    settings = ("batch_size", size), ("shuffle", False)
    return Method(by_epochs(size, count), settings, doubt=1.0, every=ceil(count / size))


def _optimizer_of(rule: Rule) -> str | None:
    return rule.steering.settings.get("optimizer") if rule.steering else None


@lru_cache(maxsize=4)
def faulty_methods(count: int, is_thorough: bool = False) -> tuple[Method, ...]:
    """Those that are not linear are rare, and slow to replay."""
    methods = []
    for rule in [*_out_of_proportion(count), *faults.faulty_rules(count)]:
        if rule.fault and (rule.is_linear or is_thorough):
            methods.append(Method(rule, None, (rule.fault,), doubt=1.0 if rule.is_linear else 2.5))
    return tuple(methods)


@lru_cache(maxsize=4)
def twice_faulty_methods(count: int) -> tuple[Method, ...]:
    """One fault in the gradient, and another in how it is applied."""
    methods = faulty_methods(count)
    plain = [one for one in methods if not one.rule.needs_all_points]
    gradients = [one for one in plain if one.rule.move is textbook_move]
    moves = [one for one in methods if one.faults[0].name in _IN_THE_UPDATE]
    both = []
    for first, second in product(gradients, moves):
        rule = replace(first.rule, move=second.rule.move)
        both.append(Method(rule, None, first.faults + second.faults, doubt=3.0))
    return tuple(both)


def _out_of_proportion(count: int) -> Iterator[Rule]:
    """Faults that consecutive rows show at a glance, as each move's ratio to its gradient."""
    yield Rule(fault=faults.SIGN, move=partial(_moved_by, -1, -1))
    for share, fault in ((-1, faults.ONE_SIGN), (0, faults.FROZEN)):
        yield Rule(fault=_about(fault, "{b}", "{m}"), move=partial(_moved_by, 1, share))
        yield Rule(fault=_about(fault, "{m}", "{b}"), move=partial(_moved_by, share, 1))
    for factor in (0.5, 2, count, 1 / count):
        yield Rule(fault=faults.ONE_FACTOR, move=partial(_moved_by, 1, factor))
        yield Rule(fault=faults.ONE_FACTOR, move=partial(_moved_by, factor, 1))


def _moved_by(m_share: float, b_share: float, loop: Loop, m: Any, b: Any) -> Lines:
    m_move, b_move = textbook_move(loop, m, b)
    return m_share * m_move, b_share * b_move


def _about(fault: Fault, which: str, other: str) -> Fault:
    return fault._replace(cause=fault.cause.format(which=which, other=other))


@lru_cache(maxsize=128)  # the logs of a class are all tried against the same programs
def families_of(
    version: Version, methods: tuple[Method, ...], guesses: tuple[RateGuess, ...]
) -> list[Family]:
    """One for the methods that a matrix can take, and one for the rest."""
    data = version.data
    linear: list[LikelyProgram] = []
    walked: list[LikelyProgram] = []
    matrices = []
    for method in methods if guesses else ():
        programs = _programs(method, guesses, data.count)
        if method.needs_engine or not method.rule.is_linear:
            walked += programs
        else:
            linear += programs
            rates = np.array([program.product for program in programs])
            matrices.append(matrices_of(method.rule, data, rates, method.hold))
    families = []
    if linear:
        families.append(_family(version, linear, LinearPaths(np.concatenate(matrices))))
    if walked:
        families.append(_family(version, walked, _walked_paths(data, walked)))
    return families


def _family(version: Version, programs: list[LikelyProgram], paths: Paths) -> Family:
    return Family(version, programs, np.array([one.product for one in programs]), paths)


def _programs(method: Method, guesses: tuple[RateGuess, ...], count: int) -> list[LikelyProgram]:
    size = min(count, dict(method.settings or ()).get("batch_size") or count)
    if size < count:
        guesses = tuple(one._replace(rate=one.rate._replace(points=size)) for one in guesses)
    if method.needs_engine or not method.rule.is_linear:
        # These are slow to replay, and a power of ten is much the likeliest guess.
        guesses = tuple(one for one in guesses if one.rate.is_theirs or _is_usual(one.rate))
        return [LikelyProgram(method, guess) for guess in guesses]
    return [
        LikelyProgram(method, guess, scale) for scale in method.rule.scales for guess in guesses
    ]


def _is_usual(rate: Rate) -> bool:
    return rate.alpha in (1.0, 0.1, 0.01, 0.001, 0.0001) and not COSTS[rate.cost].is_summed


def _walked_paths(data: Dataset, programs: list[LikelyProgram]) -> WalkedPaths:
    walkers = []
    work = []
    for program in programs:
        method = program.method
        if method.needs_engine:
            walkers.append(partial(walk_in_our_engine, data, program.recipe, method.every))
            work.append(method.every * work_of_an_update(program.recipe))
        else:
            walkers.append(partial(walk_by_rule, method.rule, data, program.product))
            work.append(_UPDATES_IN_A_RULES_STEP + data.count / 100)
    reach = int(_UPDATES_TO_TRY / sum(work))
    return WalkedPaths(walkers, reach, int(_UPDATES_TO_CONFIRM / max(work)))
