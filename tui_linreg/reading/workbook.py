"""A workbook → the typed cells of each sheet, from its first row and column."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from io import BytesIO, StringIO
from itertools import chain
from math import nan
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError
from ..formatting import quoted
from ..progress import Progress
from .source import MAX_BYTES, too_big

Rows = list[list[Any]]
Cell = tuple[int, int]  # a row and a column, from 0

MAX_CELLS = 50_000_000
_ERROR = "#N/A"  # stands for any error, as all count as missing
_PERCENT_NOTE = "A cell that is shown as a percentage counts as it is stored: 12% is 0.12."
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}  # .xlsx, .xlsb, .ods
_EXTENT = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"')
_PERCENT_FORMATS = (b"9", b"10")  # those that are built in
_FORMAT_NUMBER = re.compile(rb'numFmtId="(\d+)"')


def sheets(
    content: bytes, wanted: str | None, progress: Progress
) -> Iterator[tuple[Rows, tuple[str, ...]]]:
    """The rows of the wanted sheet, or else of each visible one, with notes on their reading."""
    try:
        archive = _checked_archive(content)
        for number, name, rows in _named_sheets(content, archive, wanted):
            progress(None)
            percent_notes = [_PERCENT_NOTE] if _may_show_percentages(archive, number) else []
            yield rows, (f"Read from sheet {quoted(name)}.", *percent_notes)
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException as error:  # the library's panics are no Exception
        message = f"the file is not a readable .xlsx, .xls or .ods workbook: {quoted(str(error))}."
        raise InputError(message) from error


def _named_sheets(
    content: bytes, archive: ZipFile | None, wanted: str | None
) -> Iterator[tuple[int, str, Rows]]:
    if content.startswith(b"\t"):
        yield 0, *_early_sheet(content)
        return
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    for number, name in _chosen_sheets(book, wanted):
        rows: Rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        _restore_times(rows)
        # The library gives an error, or a formula with no stored value, as an empty cell.
        if archive is None:
            _fill(rows, _errors_in_xls(content, name, rows), _ERROR)
        elif "xl/workbook.xml" in archive.namelist():
            cells = _sheet_xml(archive, number)
            _fill(rows, _errors_in_xlsx(cells), _ERROR)
            _fill(rows, _uncomputed(archive, cells), nan)
        yield number, name, rows


def _chosen_sheets(book: CalamineWorkbook, wanted: str | None) -> list[tuple[int, str]]:
    chosen = []
    for number, sheet in enumerate(book.sheets_metadata):
        is_visible = sheet.visible == SheetVisibleEnum.Visible
        if sheet.name.casefold() == wanted.casefold() if wanted else is_visible:
            chosen.append((number, sheet.name))
    if not chosen:
        known = ", ".join(map(quoted, book.sheet_names))
        raise InputError(f"there is no sheet {quoted(wanted or '')}. Its sheets are {known}.")
    return chosen


def _checked_archive(content: bytes) -> ZipFile | None:
    """The library holds a whole sheet in memory, out to its farthest cell, so check sizes first."""
    if not content.startswith(b"PK"):
        return None
    archive = ZipFile(BytesIO(content))
    if not _WORKBOOK_PARTS & set(archive.namelist()):
        raise InputError("the file is a zip archive, not a workbook. Unpack it, and open the data.")
    if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise too_big("the unpacked workbook", MAX_BYTES, "bytes")
    for part in archive.infolist():
        with archive.open(part) as stream:
            extent = _EXTENT.search(stream.read(4096))
        if extent and _column_number(extent[1]) * int(extent[2]) > MAX_CELLS:
            corner = (extent[1] + extent[2]).decode()
            raise too_big(f"a sheet, which reaches {corner},", MAX_CELLS, "cells")
    return archive


def _may_show_percentages(archive: ZipFile | None, sheet: int) -> bool:
    """The library gives no formats. Those of .xls and .xlsb are binary, so they may hold any."""
    parts = archive.namelist() if archive else []
    if archive and "content.xml" in parts:
        tables = archive.read("content.xml").split(b"<table:table ")[1:]
        return any(b'value-type="percentage"' in table for table in tables[sheet : sheet + 1])
    if archive and "xl/styles.xml" in parts:
        styles = _percent_styles(archive.read("xl/styles.xml"))
        styled_cell = re.compile(rb' s="(?:%s)"' % b"|".join(styles))
        return bool(styles and styled_cell.search(_sheet_xml(archive, sheet)))
    return "xl/workbook.xml" not in parts


def _percent_styles(styles: bytes) -> list[bytes]:
    """A cell gives the number of its style, and a style gives the number of its format."""
    formats = set(_PERCENT_FORMATS)
    for custom in re.findall(rb'numFmt [^>]*formatCode="[^"]*%[^>]*>', styles):
        formats.update(_FORMAT_NUMBER.findall(custom))
    cell_styles = styles.partition(b"cellXfs")[2].partition(b"cellXfs")[0]
    return [
        b"%d" % number
        for number, style in enumerate(re.findall(rb"<(?:\w+:)?xf\b[^>]*>", cell_styles))
        if formats.intersection(_FORMAT_NUMBER.findall(style))
    ]


def _restore_times(rows: Rows) -> None:
    """A time is stored as a fraction of a day, so past midnight the library takes it for a date."""
    if time not in set(map(type, chain.from_iterable(rows))):
        return
    for index, column in enumerate(zip(*rows, strict=True)):
        types = set(map(type, column))
        if time in types and types & {date, datetime}:
            for row in rows:
                if isinstance(row[index], date):
                    row[index] = _as_duration(row[index])


def _as_duration(cell: date) -> date | timedelta:
    """The time since a spreadsheet's day zero, if the date lies just after that."""
    moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    if cell.year == 1904:  # as Excel for the Mac once counted
        return moment - datetime(1904, 1, 1)
    if cell.year == 1900:  # spreadsheets count a 29 February 1900, which never was
        return moment - datetime(1899, 12, 31 if cell.month <= 2 else 30)
    return cell


def _fill(rows: Rows, cells: list[Cell], value: object) -> None:
    for row, column in cells:
        if (row + 1) * (column + 1) <= MAX_CELLS:
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = value


def _sheet_xml(archive: ZipFile, sheet: int) -> bytes:
    book = archive.read("xl/workbook.xml")
    links = archive.read("xl/_rels/workbook.xml.rels")
    identity = re.findall(rb'<(?:\w+:)?sheet [^>]*:id="([^"]+)"', book)[sheet]
    link = re.findall(rb'<[^>]*Id="%s"[^>]*>' % re.escape(identity), links)[0]
    target = re.findall(rb'Target="(?:/?xl/)?([^"]+)"', link)[0].decode()
    return archive.read(f"xl/{target}")


def _errors_in_xlsx(cells: bytes) -> list[Cell]:
    found = _ERROR_CELL.findall(cells) if b't="e"' in cells else []
    return [_cell_at(letters, digits) for letters, digits in found]


def _uncomputed(archive: ZipFile, cells: bytes) -> list[Cell]:
    """Programs that write formulas store no value for them, or a 0 for every one."""
    formulas = _FORMULA.findall(cells) if b"<f" in cells else []
    if not formulas:
        return []
    values = {value for _, _, value in formulas}
    is_to_be_computed = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    if any(values) and not is_to_be_computed:
        return []  # a spreadsheet program saved it, so an empty value is a true result
    are_stand_ins = is_to_be_computed and values == {b"0"}
    return [
        _cell_at(letters, digits)
        for letters, digits, value in formulas
        if are_stand_ins or not value
    ]


def _cell_at(letters: bytes, digits: bytes) -> Cell:
    return int(digits) - 1, _column_number(letters) - 1


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _errors_in_xls(content: bytes, name: str, rows: Rows) -> list[Cell]:
    """Only a row that looks blank is worth opening the file again for."""
    blank = [index for index, row in enumerate(rows) if all(cell == "" for cell in row)]
    if not blank:
        return []
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=content, logfile=StringIO(), on_demand=True)
        sheet = book.sheet_by_name(name)
    except Exception:  # it is stricter than the other library, whose rows are still good
        return []
    return [
        (row, column)
        for row in blank
        if row < sheet.nrows
        for column, kind in enumerate(sheet.row_types(row))
        if kind == xlrd.XL_CELL_ERROR
    ]


def _early_sheet(content: bytes) -> tuple[str, Rows]:
    """Calamine cannot open the .xls of Excel 2 to 4, which textbooks' data sets still come in."""
    import xlrd

    book = xlrd.open_workbook(file_contents=content, logfile=StringIO())

    def typed(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return _ERROR if cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN) else cell.value

    sheet = book.sheet_by_index(0)
    return sheet.name, [[*map(typed, row)] for row in sheet.get_rows()]
