"""A user's file → two columns of numbers: `open_table`, then `read_dataset`."""

from .choosing import ColumnsNeededError
from .column import preview, typed_values
from .points import read_dataset
from .selection import READING_SETTINGS, Selection
from .source import Source
from .table import Table, open_table

__all__ = [
    "READING_SETTINGS",
    "ColumnsNeededError",
    "Selection",
    "Source",
    "Table",
    "open_table",
    "preview",
    "read_dataset",
    "typed_values",
]
