"""A user's file → two columns of numbers: `open_table`, then `read_dataset`.

The first file of each stage leads it:

- Bytes → text or sheets: opening, source, workbook, reshaping.
- Where the table is, from a sample: table, separator, rows, layout, header, years, names.
- Which table and columns: stacked, choosing. `survey` looks past the sample.
- Rows → cells: points, body, blocks, repair, bulk.
- Cells → values: column, cells, numbers, suffixes, dates, clock, rollover, typed.
- Rows that are not points: suspects, summaries, subtotals, figures.

`forms` is the one grammar of a cell. Nothing is decided until the whole column is in.

Arrow's parser converts bare numbers, which hides how they were written. So `numbers.safe_shortcut`
allows that only where no hidden cell could change the reading. If later cells undo that, the file
is read again without the shortcut.
"""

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
