"""Formulas that a program wrote into an .xlsx file, and that no spreadsheet has calculated yet.

They hold no value or, from XlsxWriter, a 0. Calamine gives only values, so each such cell is turned
into marked text before it reads the file, and into its formula afterwards.
"""

import re

from eigentree.files.repairs import Repairs, excerpt
from eigentree.support import limits
from eigentree.support.types import Texts

_MARK = "\ue000"
_MAYBE = f"{_MARK}0"
_FORMULA = re.compile(
    rb"<(?P<ns>(?:\w{1,9}:)?)c(?P<cell>\s[^<>]*+|)(?<!/)>\s*+"
    rb"<(?P=ns)f\b(?P<kind>[^<>]*+)>(?:(?P<formula>[^<]*+)</(?P=ns)f>)?\s*+"
    rb"(?:<(?P=ns)v\s*+/>|<(?P=ns)v>(?P<value>[^<]*+)</(?P=ns)v>)?\s*+</(?P=ns)c>"
)
_HAS_FORMULA = re.compile(rb"[<:]f[ >/]")
_TYPE = re.compile(rb"""\st=["'](\w*)["']""")
_ARRAY = re.compile(rb"""\sref=["'][A-Z]{1,3}\d{1,7}:([A-Z]{1,3}\d{1,7})["']""")
_MARKED = re.compile(rf"{_MARK}(?:([A-Z]+)(\d+))?(=.*)", re.DOTALL)
_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**i for i, letter in enumerate(letters.upper()[::-1]))


def mark_formulas(sheet: bytes, workbook: bytes) -> bytes:
    """The XML of a sheet, with text in place of each formula whose value cannot be trusted."""
    if not _HAS_FORMULA.search(sheet):
        return sheet
    # A writer that cannot calculate asks the next program to, and that one takes the request out.
    stale = bool(_RECALCULATE.search(workbook))
    supplied = stale and any(f["value"] not in (None, b"", b"0") for f in _FORMULA.finditer(sheet))

    def marked(found: re.Match[bytes]) -> bytes:
        kind = _TYPE.search(found["cell"])
        empty_text = kind and kind[1] == b"str" and found["value"] is not None and not stale
        if stale and supplied and found["value"] == b"0":
            text = _MAYBE.encode()
        elif (stale and found["value"] == b"0") or not (found["value"] or empty_text):
            array = _ARRAY.search(found["kind"]) if b"array" in found["kind"] else None
            last_cell = array[1] if array else b""
            text = b"%b%b=%b" % (_MARK.encode(), last_cell, found["formula"] or b"")
        else:
            return found[0]
        ns, cell = found["ns"], _TYPE.sub(b"", found["cell"])
        return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (ns, cell, ns, text, ns, ns)

    return _FORMULA.sub(marked, sheet)


def restore_formulas(rows: Texts, repairs: Repairs) -> None:
    """Put each marked formula in its cell, and in all those that an array formula should fill."""
    filled = 0
    for line, row in enumerate(rows):
        for column, cell in enumerate(row if _MARK in "".join(row) else ()):
            if cell == _MAYBE:
                row[column] = "0"
                repair = "Formulas that give 0 may never have been calculated; recalculate and save"
                repairs.note(repair, f"line {line + 1}")
            elif found := _MARKED.fullmatch(cell):
                height = max(int(found[2] or 0) - line, 1)
                width = max(column_number(found[1] or "") - column, 1)
                block = rows[line : line + height, column : column + width]
                filled += block.size
                limits.require_at_most(filled, limits.TABLE_CELLS, "cells with formulas")
                block[:] = found[3]
                repairs.note("Formulas that were never calculated have no value", excerpt(found[3]))
