"""Watch gradient descent fit y = mx + b. `fit`, `watch` and `check` need no screen."""

from typing import TYPE_CHECKING, Any

from .errors import InputError, PredictionWarning

if TYPE_CHECKING:
    from .api import Result, check, fit, watch

__all__ = ["InputError", "PredictionWarning", "Result", "check", "fit", "watch"]
__version__ = "0.3.0"


def __getattr__(name: str) -> Any:
    """On first use, so that the command can get ready before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
