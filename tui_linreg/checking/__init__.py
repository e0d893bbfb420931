"""A learner's log → a verdict. It matches numbers, not labels, and never runs anyone's code."""

from .log import MAX_BYTES, log_of
from .search import check_log
from .verdict import Verdict

__all__ = ["MAX_BYTES", "Verdict", "check_log", "log_of"]
