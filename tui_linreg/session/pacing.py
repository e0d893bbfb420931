"""How many steps to show in a stretch of time."""

from math import expm1, inf

from ..formatting import brief
from .session import Session

Speed = float | None  # steps a second; infinite is unthrottled, and None is auto
SPEEDS = (1, 2, 5, 10, 30, 60, 200, 1_000, 10_000, 100_000, inf)
AUTO_SECONDS = 17.0
AUTO_FIRST_SPEED = 1.5


def speed_label(speed: Speed) -> str:
    return "auto" if speed is None else "max" if speed == inf else f"{brief(speed)}/s"


def next_speed(current: float, faster: bool) -> float:
    if faster:
        return min((speed for speed in SPEEDS if speed > current), default=inf)
    return max((speed for speed in SPEEDS if speed < current), default=min(current, SPEEDS[0]))


def auto_speed(session: Session) -> float:
    """Start slowly at each change, and accelerate so as to finish in about AUTO_SECONDS.

    At speed v₀ + gk after k steps, the steps taken by time T are v₀·(exp(gT) − 1)/g.
    """
    outlook, taken = session.outlook, session.step - session.phase.first
    total = taken + min(outlook.steps if outlook else inf, session.recipe.length - session.step)
    low, high = 0.0, 2.0
    for _ in range(16):
        growth = (low + high) / 2
        reached = AUTO_FIRST_SPEED * expm1(growth * AUTO_SECONDS) / growth
        low, high = (growth, high) if reached < total else (low, growth)
    return AUTO_FIRST_SPEED + low * taken
