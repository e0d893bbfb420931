"""A user's file → two columns of numbers: `open_table`, then `read_dataset`."""

from .choosing import ColumnsNeededError
from .dataset import Selection, read_dataset
from .source import Progress
from .table import Table, open_table

__all__ = ["ColumnsNeededError", "Progress", "Selection", "Table", "open_table", "read_dataset"]
