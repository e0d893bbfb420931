"""The errors that are the user's to fix. Their messages are shown as they are."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad data or a bad setting."""


class AmbiguityError(InputError):
    """Data with more than one reading. The setting `option` settles it, with one of `answers`."""

    def __init__(self, doubt: str, option: str, answers: dict[str, str]) -> None:
        flag = "--" + option.replace("_", "-")
        choices = " or ".join(f"{flag} {value} ({meaning})" for value, meaning in answers.items())
        super().__init__(f"{doubt} Settle it with {choices}.")
        self.doubt, self.option, self.answers = doubt, option, answers


class PredictionWarning(Warning):
    """A prediction lies outside the data, or comes from a run that did not converge."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before any error."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)  # the same error, so that a question stays one
        raise
