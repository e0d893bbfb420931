"""A user's file → two columns of numbers: `open_table`, then `read_dataset`."""

from .choosing import ColumnsNeededError
from .column import preview
from .opening import open_table
from .points import read_dataset
from .selection import READING_SETTINGS, Selection
from .source import Source
from .table import Table
from .typed import typed_values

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
