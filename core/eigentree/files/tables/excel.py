"""What must be known of a workbook before Calamine, which reads it, can be trusted with it.

Calamine takes memory for the whole rectangle that a sheet's cells span. It also cannot tell a
formula that was never calculated from one that gives 0.
"""

import io
import re
import struct
import zipfile
from itertools import pairwise

from eigentree.files.folders import open_zip, unpack
from eigentree.files.tables.formulas import column_number, mark_formulas
from eigentree.support import limits
from eigentree.support.errors import InputError
from eigentree.support.uploads import Upload

# Cells that only carry a style close their own tag, and take no room.
_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,9}:)?c\b(?>[^<>]*?\sr\s*+=\s*+["'])([A-Za-z]{1,7})(\d{1,10}+)[^<>]*+(?<!/)>"""
)
_XLS_SHEET = re.compile(rb"\x09\x08[\x08\x10]\x00\x00[\x05\x06]\x10\x00")
_XLS_END, _XLS_RUN = 0x000A, 0x00BD
# NUMBER, RK, LABELSST, LABEL, BOOLERR, FORMULA, and MULRK, which holds a run of numbers.
_XLS_CELLS = {0x0203, 0x027E, 0x00FD, 0x0204, 0x0205, 0x0006, _XLS_RUN}


def vetted_xlsx(upload: Upload) -> bytes:
    """The workbook within the limits, and with its doubtful formulas marked."""
    archive = open_zip(upload)
    entries = {entry.filename: entry for entry in archive.infolist()}
    if "xl/workbook.xml" not in entries:
        raise InputError(f"{upload.name}: no workbook that is read here. Save it as .xlsx or CSV.")
    parts = [entry for name, entry in entries.items() if name.endswith((".xml", ".rels"))]
    size = sum(entry.file_size for entry in parts)
    limits.require_at_most(size, limits.WORKBOOK_BYTES, f"bytes in {upload.name} when unpacked")
    workbook = unpack(archive, entries["xl/workbook.xml"], upload.name, limits.WORKBOOK_BYTES)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as vetted:
        for entry in parts:
            xml = unpack(archive, entry, upload.name, limits.WORKBOOK_BYTES)
            limits.require_at_most(_span(xml), limits.TABLE_CELLS, f"cells in {upload.name}")
            vetted.writestr(entry.filename, mark_formulas(xml, workbook))
    return buffer.getvalue()


def vetted_xls(upload: Upload) -> bytes:
    """The old workbook within the limits. Calamine loads all its sheets on opening it."""
    starts = [found.start() for found in _XLS_SHEET.finditer(upload.content)]
    cells = sum(_xls_span(upload.content[start:stop]) for start, stop in pairwise([*starts, None]))
    limits.require_at_most(cells, limits.TABLE_CELLS, f"cells in the sheets of {upload.name}")
    return upload.content


def _xls_span(sheet: bytes) -> int:
    at = rows = columns = kind = 0
    while kind != _XLS_END and at + 8 <= len(sheet):
        kind, size, row, column = struct.unpack_from("<4H", sheet, at)
        if kind in _XLS_CELLS:
            length = size // 6 - 1 if kind == _XLS_RUN else 1
            rows, columns = max(rows, row + 1), max(columns, column + length)
        at += 4 + size
    return rows * columns


def _span(xml: bytes) -> int:
    columns, rows = set(), set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    width = max((column_number(letters.decode()) for letters in columns), default=0)
    return width * max(map(int, rows), default=0)
