"""OpenDocument spreadsheets. Calamine would give their errors and merged cells as blanks."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from eigentree.files.markup import xml_tree
from eigentree.files.numbers import Exact, number
from eigentree.support import limits
from eigentree.support.errors import InputError
from eigentree.support.types import Texts


def ods_sheets(content: bytes) -> dict[str, tuple[bool, Element]]:
    """Each sheet of content.xml by name, with whether it is visible."""
    root = xml_tree(content.decode(errors="replace"))
    hidden = {
        _get(style, "name")
        for style in root.iter("style")
        if any(_get(part, "display") == "false" for part in style.iter("table-properties"))
    }
    sheets = root.iterfind("body/spreadsheet/table")
    return {_get(s, "name"): (_get(s, "style-name") not in hidden, s) for s in sheets}


def ods_cells(sheet: Element) -> tuple[Texts, list[Texts]]:
    """The rectangle of cells up to the last that is filled, and a view of each merged block."""
    filled, height, width = [], 0, 0
    for lines, row in _runs(list(sheet.iter("table-row")), "number-rows-repeated"):
        for columns, cell in _runs(list(row), "number-columns-repeated"):
            if text := _text(cell):
                filled.append((lines, columns, cell, text))
                height, width = lines.stop, max(width, columns.stop)
                limits.require_at_most(height * width, limits.TABLE_CELLS, "cells")
    rows, merged = np.full((height, width), "", object), []
    for lines, columns, cell, text in filled:
        rows[lines, columns] = text
        down, across = (_times(cell, f"number-{side}-spanned") for side in ("rows", "columns"))
        if down * across > 1:
            merged.append(rows[lines.start :, columns.start :][:down, :across])
    return rows, merged


def _runs(elements: list[Element], repeats: str) -> Iterator[tuple[slice, Element]]:
    at = 0
    for element in elements:
        yield slice(at, at := at + _times(element, repeats)), element


def _times(element: Element, key: str) -> int:
    given = _get(element, key) or "1"
    if not (given.isdecimal() and len(given) < 12 and int(given)):
        raise InputError(f"The workbook is damaged: {key} is {given[:20]!r}.")
    return int(given)


def _text(cell: Element) -> str:
    if cell.tag != "table-cell":
        return ""
    shown = " ".join(_words(paragraph) for paragraph in cell.findall("p"))
    if not shown.startswith(("#", "Err:")) and (value := number(_get(cell, "value"))) is not None:
        return Exact.of(value)
    if (formula := _get(cell, "formula")) and not _get(cell, "value-type") and not len(cell):
        return "=" + formula.partition("=")[2]
    return _get(cell, "date-value") or shown or _get(cell, "string-value")


def _words(element: Element) -> str:
    inner = "".join(_words(part) + (part.tail or "") for part in element)
    return " " if element.tag in ("s", "tab", "line-break") else (element.text or "") + inner


def _get(element: Element, name: str) -> str:
    return next((v for key, v in element.items() if key.rpartition(":")[2] == name), "")
