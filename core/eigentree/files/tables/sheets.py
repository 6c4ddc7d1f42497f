"""The tables in a file: the sheets of a workbook, or the one of delimited text."""

import datetime
import io
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from eigentree.files.folders import load_file
from eigentree.files.numbers import Exact, Merged, any_number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.excel import vetted_xls, vetted_xlsx, xls_blanks
from eigentree.files.tables.formulas import Span, restore_formulas
from eigentree.files.tables.rows import Table, split_text
from eigentree.files.text import text_of
from eigentree.support import limits
from eigentree.support.errors import InputError, listed, prefix_errors, unknown
from eigentree.support.uploads import PathOrUpload, Upload

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Candidate = tuple[str | None, list[str], Callable[[Repairs], Table]]
"""A sheet's name, the other sheets that could have been meant, and the way to read it."""


def is_workbook(upload: Upload) -> bool:
    return upload.content.startswith((_ZIP, _XLS))


def sheet_names(source: PathOrUpload) -> list[str]:
    """The visible sheets of a workbook. A text file has none."""
    upload = load_file(source)
    if not is_workbook(upload):
        return []
    with _opened(upload) as workbook:
        return _visible(workbook)


def tables_in(upload: Upload, sheet: str | None) -> Generator[Candidate]:
    """The sheet of that name, or else each that holds a table. There is at least one."""
    if not is_workbook(upload):
        if sheet is not None:
            raise InputError(
                f"{upload.name}: This is not a workbook, so it has no sheet {sheet!r}."
            )
        yield None, [], lambda repairs: split_text(text_of(upload.content, repairs))
        return
    with _opened(upload) as workbook, prefix_errors(upload.name):
        if sheet is not None and sheet not in workbook.sheet_names:
            raise unknown("sheet", sheet, workbook.sheet_names)
        names = _visible(workbook) if sheet is None else [sheet]
        # A sheet of one column is a cover or a page of notes.
        filled = [name for name in names if workbook.get_sheet_by_name(name).width > 1]
        if not filled:
            raise InputError(f"No table of two or more columns in {listed(map(excerpt, names))}.")
        for name in filled:
            others = [other for other in filled if other != name]
            yield name, others, partial(_table, upload, workbook, name)


def read_sheet(upload: Upload, repairs: Repairs) -> Table:
    """The first sheet that holds a table."""
    with closing(tables_in(upload, None)) as tables:
        sheet, others, read = next(tables)
        with repairs.reading(upload.name):
            if others:
                repairs.note("Only the first of several sheets was read", excerpt(sheet))
            return read(repairs)


def _table(upload: Upload, workbook: CalamineWorkbook, name: str, repairs: Repairs) -> Table:
    with _calamine(""):
        sheet = workbook.get_sheet_by_name(name)
        bottom, right = sheet.end or (0, 0)
        limits.require_at_most((bottom + 1) * (right + 1), limits.TABLE_CELLS, "cells")
        grid, merged = sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges
    # Counts repeat. The type is part of the key because True equals 1.
    text = lru_cache(maxsize=None, typed=True)(partial(_text, repairs=repairs))
    rows = [list(map(text, row)) for row in grid]
    if upload.content.startswith(_XLS):
        worksheets = [sheet.name for sheet in _worksheets(workbook)]
        for (row, column), error in xls_blanks(upload.content, name, worksheets).items():
            if row < len(rows) and rows[row][column : column + 1] == [""]:
                rows[row][column] = "#ERROR" if error else ""
                if not error:
                    repair = "Formulas with no value were read as blank; if they were never "
                    repairs.note(f"{repair}calculated, recalculate and save", f"line {row + 1}")
    else:
        restore_formulas(rows, repairs)
    _spread(rows, [Span(*first, *last) for first, last in merged or ()], repairs)
    return Table.of(enumerate(rows, 1), None)


def _spread(rows: list[list[str]], merged: list[Span], repairs: Repairs) -> None:
    """Give the cells under a merged one its value, where a reader would otherwise see blanks."""
    spans = [span.within(rows) for span in merged]
    limits.require_at_most(sum(span.size for span in spans), limits.TABLE_CELLS, "merged cells")
    for span in (span for span in spans if span.size > 1):
        first = rows[span.top][span.left]
        value = any_number(first)
        # Words that stretch sideways are a title, or head a group of columns.
        covered = span.cells() if value else span._replace(right=span.left).cells()
        for row, column in covered[1:] if first else ():
            rows[row][column] = Merged(Exact.of(value)) if value else first
            repairs.note("Merged cells were read as repeating their value", excerpt(first))


def _worksheets(workbook: CalamineWorkbook) -> list[SheetMetadata]:
    return [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _visible(workbook: CalamineWorkbook) -> list[str]:
    return [s.name for s in _worksheets(workbook) if s.visible == SheetVisibleEnum.Visible]


def _text(cell: object, repairs: Repairs) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Exact.of(cell)
    if isinstance(cell, datetime.date):
        repairs.note("Some cells are dates, which Excel makes of names like 12-5", excerpt(cell))
    return str(cell)


@contextmanager
def _opened(upload: Upload) -> Iterator[CalamineWorkbook]:
    content = vetted_xlsx(upload) if upload.content.startswith(_ZIP) else vetted_xls(upload)
    with _calamine(f"{upload.name}: "), CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        yield book


@contextmanager
def _calamine(prefix: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust arrives as a class that cannot be imported, and is no Exception.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{prefix}not a readable workbook ({error}). It may be damaged: open it in a "
            "spreadsheet and save it afresh."
        ) from error
