"""Batch gradient descent for the line ŷ = mx + b, as a textbook gives it.

This file needs only NumPy. Copy it anywhere, and run it: python descent.py
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Value = TypeVar("Value", float, Floats)  # one number, or a whole array of them


def predict(x: Value, slope: float, intercept: float) -> Value:
    """The forward pass: ŷ = mx + b."""
    return slope * x + intercept


def residuals(x: Floats, y: Floats, slope: float, intercept: float) -> Floats:
    """How far each point lies above the line: y − ŷ."""
    return y - predict(x, slope, intercept)


def cost(x: Floats, y: Floats, slope: float, intercept: float) -> float:
    """The mean squared error: MSE = (1/n) Σ (y − ŷ)²."""
    residual = residuals(x, y, slope, intercept)
    return float(np.mean(residual**2))


def gradient(x: Floats, y: Floats, slope: float, intercept: float) -> tuple[float, float]:
    """How fast the cost rises with each parameter. Together they point straight uphill."""
    residual = residuals(x, y, slope, intercept)
    slope_gradient = -2 * np.mean(residual * x)  # ∂MSE/∂m = −(2/n) Σ (y − ŷ)·x
    intercept_gradient = -2 * np.mean(residual)  # ∂MSE/∂b = −(2/n) Σ (y − ŷ)
    return float(slope_gradient), float(intercept_gradient)


def update(parameter: Value, uphill: Value, learning_rate: Value) -> Value:
    """One step downhill: θ ← θ − α·∂MSE/∂θ."""
    return parameter - learning_rate * uphill


def descend(
    x: Floats, y: Floats, learning_rate: float, tolerance: float, max_steps: int = 10_000
) -> tuple[int, float, float]:
    """The number of steps taken, and the slope and intercept that they reached."""
    # Start anywhere.
    slope = 0.0
    intercept = 0.0

    for step in range(max_steps):
        # Stop once the line is good enough.
        if cost(x, y, slope, intercept) < tolerance:
            return step, slope, intercept

        # Take both gradients first, so that they belong to the same line.
        slope_gradient, intercept_gradient = gradient(x, y, slope, intercept)

        # Then move both parameters.
        slope = update(slope, slope_gradient, learning_rate)
        intercept = update(intercept, intercept_gradient, learning_rate)

    return max_steps, slope, intercept


if __name__ == "__main__":
    x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
    y = np.array([2.0, 4.0, 6.0, 8.0, 10.0])
    steps, slope, intercept = descend(x, y, learning_rate=0.01, tolerance=1e-3)
    print(f"Stopped at iteration {steps}, MSE={cost(x, y, slope, intercept):.6f}")
    print(f"slope = {slope:.4f}, intercept = {intercept:.4f}")
