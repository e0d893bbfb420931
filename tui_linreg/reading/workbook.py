"""An .xlsx workbook → the text of each sheet, for the same reader as any other file."""

import csv
import re
import zlib
from collections.abc import Iterator
from io import BytesIO, StringIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import InputError
from ..formatting import quoted
from .source import MAX_BYTES, Progress, too_big

MAX_CELLS = 50_000_000
_DAMAGE = BadZipFile, CalamineError, EOFError, OSError, RuntimeError, ValueError, zlib.error
_EXTENT = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


def sheets(content: bytes, wanted: str | None, progress: Progress) -> Iterator[tuple[str, str]]:
    """The name and tab-separated text of the wanted sheet, or else of each visible one."""
    try:
        _check_size(content)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.name.casefold() == wanted.casefold() if wanted else _is_shown(sheet.visible))
        ]
        if not names:
            known = ", ".join(map(quoted, book.sheet_names))
            raise InputError(f"there is no sheet {quoted(wanted or '')}. Its sheets are {known}.")
        for name in names:
            sheet, text = book.get_sheet_by_name(name), StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            for number, row in enumerate(sheet.iter_rows() if sheet.height else []):
                if number % 4096 == 0:
                    progress(None)
                writer.writerow(map(_as_shown, row))
            yield name, text.getvalue()
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"the file is not a readable .xlsx workbook: {quoted(str(error))}."
        ) from error


def _is_shown(visibility: SheetVisibleEnum) -> bool:
    return visibility == SheetVisibleEnum.Visible


def _as_shown(value: object) -> object:
    """A workbook stores 2020 as 2020.0, and a line break in a cell would shift row numbers."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return " ".join(value.split()) if isinstance(value, str) else value


def _check_size(content: bytes) -> None:
    """The library holds a whole sheet in memory, out to its farthest cell."""
    with ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise too_big("the unpacked workbook", MAX_BYTES, "bytes")
        for part in archive.infolist():
            with archive.open(part) as stream:
                extent = _EXTENT.search(stream.read(4096))
            if extent:
                columns = sum((code - 64) * 26**place for place, code in enumerate(extent[1][::-1]))
                if columns * int(extent[2]) > MAX_CELLS:
                    corner = (extent[1] + extent[2]).decode()
                    raise too_big(f"a sheet, which reaches {corner},", MAX_CELLS, "cells")
