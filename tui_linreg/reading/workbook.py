"""A workbook → the typed cells of each sheet, from its first row and column."""

import re
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO, StringIO
from math import nan
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError
from ..formatting import quoted
from ..progress import Progress
from .source import MAX_BYTES, too_big

MAX_CELLS = 50_000_000
_EXTENT = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*><f(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')


def sheets(
    content: bytes, wanted: str | None, progress: Progress
) -> Iterator[tuple[str, list[list[Any]]]]:
    """The wanted sheet, or else each visible one. A formula with no stored value is NaN."""
    try:
        if content.startswith(b"\t"):
            yield _early_sheet(content)
            return
        archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            _check_size(archive)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        found = [
            (number, sheet.name)
            for number, sheet in enumerate(book.sheets_metadata)
            if (sheet.name.casefold() == wanted.casefold() if wanted else _is_shown(sheet.visible))
        ]
        if not found:
            known = ", ".join(map(quoted, book.sheet_names))
            raise InputError(f"there is no sheet {quoted(wanted or '')}. Its sheets are {known}.")
        for number, name in found:
            progress(None)
            rows: list[list[Any]] = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for row, column in _uncomputed(archive, number) if archive else ():
                rows += [[] for _ in range(row + 1 - len(rows))]
                rows[row] += [""] * (column + 1 - len(rows[row]))
                rows[row][column] = nan
            yield name, rows
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit, MemoryError):
        raise
    except BaseException as error:  # the library's panics are no Exception
        message = f"the file is not a readable .xlsx, .xls or .ods workbook: {quoted(str(error))}."
        raise InputError(message) from error


def shown(value: object) -> str:
    """A cell as text, only to find the table by. Its value never comes from this."""
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 1e15
        return "0" if value != value else f"{value:.0f}" if is_whole else f"{value:.10g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{minutes // 60 % 10_000}:{minutes % 60:02}:{seconds:02}"
    return " ".join(str(value).split())


def _early_sheet(content: bytes) -> tuple[str, list[list[Any]]]:
    """Calamine cannot open the .xls of Excel 2 to 4, which textbooks' data sets still come in."""
    import xlrd

    book = xlrd.open_workbook(file_contents=content, logfile=StringIO())

    def typed(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return "" if cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN) else cell.value

    sheet = book.sheet_by_index(0)
    return sheet.name, [[*map(typed, row)] for row in sheet.get_rows()]


def _is_shown(visibility: SheetVisibleEnum) -> bool:
    return visibility == SheetVisibleEnum.Visible


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * int(26**place) for place, code in enumerate(letters[::-1]))


def _uncomputed(archive: ZipFile, sheet: int) -> list[tuple[int, int]]:
    """Programs that write formulas store no value for them, or a 0 for every one."""
    if "xl/workbook.xml" not in archive.namelist():
        return []
    book, links = archive.read("xl/workbook.xml"), archive.read("xl/_rels/workbook.xml.rels")
    identity = re.findall(rb'<(?:\w+:)?sheet [^>]*:id="([^"]+)"', book)[sheet]
    link = re.findall(rb'<[^>]*Id="%s"[^>]*>' % re.escape(identity), links)[0]
    target = re.findall(rb'Target="(?:/?xl/)?([^"]+)"', link)[0].decode()
    cells = archive.read(f"xl/{target}")
    formulas = _FORMULA.findall(cells) if b"<f" in cells else []
    are_stand_ins = b'fullCalcOnLoad="1"' in book and all(v == b"0" for *_, v in formulas)
    found = [(int(r) - 1, _column_number(c) - 1) for c, r, v in formulas if are_stand_ins or not v]
    is_saved = b'fullCalcOnLoad="1"' not in book and any(value for *_, value in formulas)
    return [] if is_saved else [cell for cell in found if cell[0] * cell[1] < MAX_CELLS]


def _check_size(archive: ZipFile) -> None:
    """The library holds a whole sheet in memory, out to its farthest cell."""
    if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise too_big("the unpacked workbook", MAX_BYTES, "bytes")
    for part in archive.infolist():
        with archive.open(part) as stream:
            extent = _EXTENT.search(stream.read(4096))
        if extent and _column_number(extent[1]) * int(extent[2]) > MAX_CELLS:
            corner = (extent[1] + extent[2]).decode()
            raise too_big(f"a sheet, which reaches {corner},", MAX_CELLS, "cells")
