"""Watch gradient descent fit y = mx + b. `fit` and `check` do their work without the screen."""

from .api import Result, check, fit
from .errors import InputError, PredictionWarning

__all__ = ["InputError", "PredictionWarning", "Result", "check", "fit"]
__version__ = "0.2.0"
