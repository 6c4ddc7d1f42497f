"""The tables in a file: the sheets of a workbook, or the one of delimited text."""

import datetime
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from eigentree.files.folders import load_file, open_zip, unpack
from eigentree.files.numbers import Exact, Merged, any_number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.excel import vetted_xls, vetted_xlsx
from eigentree.files.tables.formulas import restore_formulas
from eigentree.files.tables.ods import ods_cells, ods_sheets
from eigentree.files.tables.rows import Table, split_text, without_past_marks
from eigentree.files.text import text_of
from eigentree.support import limits
from eigentree.support.errors import InputError, listed, prefix_errors, unknown
from eigentree.support.types import Texts
from eigentree.support.uploads import PathOrUpload, Upload

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREAD = {
    "a workbook of Excel 4 or earlier": re.compile(rb"\x09[\x00\x02\x04][\x04\x06]\x00"),
    "a web page or XML, whatever its ending": re.compile(
        rb"(?is)(\xef\xbb\xbf)?\s*+<(\?xml|!doctype html|html|table|meta)\b"
    ),
}


class Candidate(NamedTuple):
    """A table that is read only on demand. `others` are the sheets that could have been meant."""

    name: str | None
    others: list[str]
    read: Callable[[Repairs], Table]


class _Sheet(NamedTuple):
    visible: bool
    width: Callable[[], int]
    cells: Callable[[Repairs], tuple[Texts, list[Texts]]]
    """With a view of each block that is merged."""


def is_workbook(upload: Upload) -> bool:
    return upload.content.startswith((_ZIP, _XLS))


def sheet_names(source: PathOrUpload) -> list[str]:
    """The visible sheets of a workbook. A text file has none."""
    upload = load_file(source)
    sheets = _sheets(upload) if is_workbook(upload) else {}
    return [name for name, sheet in sheets.items() if sheet.visible]


def refuse_other_programs(upload: Upload) -> None:
    for kind, opening in _UNREAD.items():
        if opening.match(upload.content):
            raise InputError(f"This is {kind}. Open it in a spreadsheet, and save it as .xlsx.")


def tables_in(upload: Upload, sheet: str | None) -> Iterator[Candidate]:
    """The sheet of that name, or else each that holds a table. There is at least one."""
    if not is_workbook(upload):
        with prefix_errors(upload.name):
            refuse_other_programs(upload)
            if sheet is not None:
                raise InputError(f"This is not a workbook, so it has no sheet {sheet!r}.")
        yield Candidate(None, [], partial(_delimited, upload.content))
        return
    sheets = _sheets(upload)
    with prefix_errors(upload.name), _calamine():
        if sheet is not None and sheet not in sheets:
            raise unknown("sheet", sheet, sheets)
        names = [name for name in sheets if sheets[name].visible] if sheet is None else [sheet]
        # A sheet of one column is a cover or a page of notes.
        filled = [name for name in names if sheets[name].width() > 1]
        if not filled:
            raise InputError(f"No table of two or more columns in {listed(map(excerpt, names))}.")
    for name in filled:
        others = [other for other in filled if other != name]
        yield Candidate(name, others, partial(_table, sheets[name]))


def _delimited(content: bytes, repairs: Repairs) -> Table:
    return without_past_marks(split_text(text_of(content, repairs)))


def _table(sheet: _Sheet, repairs: Repairs) -> Table:
    rows, merged = sheet.cells(repairs)
    _spread(merged, repairs)
    return Table.of(enumerate(rows.tolist(), 1), None)


def _excel_cells(
    workbook: CalamineWorkbook, name: str, repairs: Repairs, *, old: bool
) -> tuple[Texts, list[Texts]]:
    with _calamine():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        bottom, right = sheet.end or (0, 0)
        limits.require_at_most((bottom + 1) * (right + 1), limits.TABLE_CELLS, "cells")
        grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        merged = sheet.merged_cell_ranges
    # Counts repeat. The type is part of the key because True equals 1.
    text = lru_cache(maxsize=None, typed=True)(partial(_text, repairs=repairs))
    texts = [[c.value if isinstance(c, CellError) else text(c) for c in row] for row in grid]
    rows = np.array(texts, object)
    restore_formulas(rows, repairs)
    # Empty text is all that an old workbook holds of a formula that was never calculated.
    for line in (line for line, row in enumerate(grid, 1) if old and "" in row):
        repair = "Formulas with no value were read as blank; if they were never calculated, "
        repairs.note(f"{repair}recalculate and save", f"line {line}")
    return rows, [rows[first[0] : last[0] + 1, first[1] : last[1] + 1] for first, last in merged]


def _spread(merged: list[Texts], repairs: Repairs) -> None:
    """Give the cells under a merged one its value, where a reader would otherwise see blanks."""
    limits.require_at_most(sum(block.size for block in merged), limits.TABLE_CELLS, "merged cells")
    for block in (block for block in merged if block.size and block[0, 0]):
        value = any_number(first := block[0, 0])
        # Words that stretch sideways are a title, or head a group of columns.
        if (covered := block if value else block[:, :1]).size > 1:
            covered[:] = Merged(Exact.of(value)) if value else first
            covered[0, 0] = first
            repairs.note("Merged cells were read as repeating their value", excerpt(first))


def _text(cell: object, repairs: Repairs) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Exact.of(cell)
    if isinstance(cell, datetime.date):
        repairs.note("Some cells are dates, which Excel makes of names like 12-5", excerpt(cell))
    return "" if cell is None else str(cell)


def _sheets(upload: Upload) -> dict[str, _Sheet]:
    zipped = upload.content.startswith(_ZIP)
    if zipped and "content.xml" in (archive := open_zip(upload)).namelist():
        xml = unpack(archive, archive.getinfo("content.xml"), upload.name, limits.WORKBOOK_BYTES)
        with prefix_errors(upload.name):
            return {name: _ods_sheet(*sheet) for name, sheet in ods_sheets(xml).items()}
    content = vetted_xlsx(upload) if zipped else vetted_xls(upload)
    with prefix_errors(upload.name), _calamine():
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def width(name: str) -> int:
        return book.get_sheet_by_name(name, load_merged_cells=False).width

    return {
        sheet.name: _Sheet(
            sheet.visible == SheetVisibleEnum.Visible,
            partial(width, sheet.name),
            partial(_excel_cells, book, sheet.name, old=not zipped),
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def _ods_sheet(visible: bool, sheet: Element) -> _Sheet:
    def width() -> int:
        return int(ods_cells(sheet)[0].any(axis=0).sum())

    return _Sheet(visible, width, lambda _: ods_cells(sheet))


@contextmanager
def _calamine() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise InputError("is locked with a password. Save it without one.") from error
    except BaseException as error:
        # A panic in Rust arrives as a class that cannot be imported, and is no Exception.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"not a readable workbook ({error}). It may be damaged: open it in a "
            "spreadsheet and save it afresh."
        ) from error
