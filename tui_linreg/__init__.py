"""Watch gradient descent fit y = mx + b. `fit` offers the same run without the screen."""

from .api import Result, fit
from .errors import InputError

__all__ = ["InputError", "Result", "fit"]
__version__ = "0.1.0"
