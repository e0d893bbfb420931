"""A learner's log → a few readings of it → the judge. It never runs anyone's code.

A log of every step is judged row by row, in `consecutive`. Any other is replayed.
"""

from .check import check_log, examine_log, require_one_run
from .checked import Checked
from .log import MAX_BYTES, log_of

__all__ = ["MAX_BYTES", "Checked", "check_log", "examine_log", "log_of", "require_one_run"]
