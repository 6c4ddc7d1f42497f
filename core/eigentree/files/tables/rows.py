"""Delimited text as rows of cells, and where in them the table begins and ends."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from eigentree.files.numbers import Exact, is_number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.text import tidy
from eigentree.support import limits
from eigentree.support.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@")
INNER_CELL = r"""[;\t\n][ "]*+"""
"""Where a spreadsheet whose list separator is not the comma would start a new cell."""

_GUARDED = re.compile(rf"({INNER_CELL})'(?='*+[-=+@])")
MOST_TITLE_LINES = 100
_SEPARATORS = ("\t", ";", ",", "|", " ")
"""In order of preference: the later a sign stands, the likelier it is to be part of a cell."""

_PAST_ATTRIBUTES = {"Group", "Nominal", "String"}
_PAST_KINDS = {"", "-", "Ordinal", "Binary", *_PAST_ATTRIBUTES}
_SAMPLED_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n')
_QUOTED = re.compile(r'"[^"]*+"')
_SPACED_DECIMAL_COMMAS = re.compile(r"[^\s,]++ ++[^\s,]++(?: ++-?\d++(?:,\d++)?+)++ *+")


class Row(NamedTuple):
    """`cells` ends at the last filled one, and `width` counts the blank ones after it too."""

    line: int
    cells: list[str]
    width: int

    @classmethod
    def of(cls, line: int, cells: list[str]) -> "Row":
        width = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        return cls(line, cells, width)

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def shown(self) -> str:
        return f"line {self.line}, {excerpt(' '.join(filter(None, self.cells)))}"


@dataclass(frozen=True)
class Table:
    """The rows that hold anything. A workbook has no `separator`."""

    rows: list[Row]
    separator: str | None
    attributes: frozenset[str] = frozenset()
    """The titles of columns that the file itself declares to hold no counts."""

    @classmethod
    def of(cls, lines: Iterable[tuple[int, list[str]]], separator: str | None) -> "Table":
        rows = []
        total = 0
        clean = lru_cache(maxsize=None, typed=True)(_clean)
        for line, given in lines:
            total += len(given)
            limits.require_at_most(total, limits.TABLE_CELLS, "cells")
            if (row := Row.of(line, list(map(clean, given)))).cells:
                rows.append(row)
        if not rows:
            raise InputError("The table is empty.")
        return cls(rows, separator)

    @property
    def trust_point(self) -> bool:
        """Semicolons come from places where 1.234 may well be a thousand and more."""
        return self.separator != ";"


def _clean(cell: str) -> str:
    if isinstance(cell, Exact):
        return cell
    text = tidy(_GUARDED.sub(r"\1", cell) if "'" in cell else cell)
    # The two ways to keep a spreadsheet from evaluating a cell: '-7 and ="007".
    if text.startswith("'") and text.lstrip("'").startswith(FORMULA_STARTS):
        return text[1:]
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def split_text(text: str) -> Table:
    """Split on tabs, semicolons, commas, bars or runs of spaces, whichever the lines share."""
    text = text.removesuffix("\x1a")
    limits.require_at_most(text.count("\n"), limits.TABLE_LINES, "lines")
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() - 1 :]
    else:
        separator = _separator(text)
    limits.require_at_most(text.count(separator), limits.TABLE_CELLS, "cells")
    if separator == " ":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    return Table.of(_records(text, separator), separator)


def without_past_marks(table: Table) -> Table:
    """PAST starts with a colon, and adds each row's colour and symbol and each column's kind."""
    if len(table.rows) < 3 or table.rows[0].cells[0] != ":" or any(table.rows[0].cells[1:3]):
        return table
    titles, *rows = (Row(row.line, row.cells[2:], row.width - 2) for row in table.rows)
    kinds = Row(0, [], 0)
    if {*titles.cells} <= _PAST_KINDS:
        kinds, titles = titles, rows.pop(0)
    elif {*rows[0].cells} <= _PAST_KINDS:
        kinds = rows.pop(0)
    given = zip(titles.cells, kinds.cells, strict=False)
    attributes = frozenset(title for title, kind in given if kind in _PAST_ATTRIBUTES)
    return Table(
        [row for row in (titles, *rows) if row.cells] or table.rows, table.separator, attributes
    )


def _separator(text: str) -> str:
    filled = (line for line in io.StringIO(text) if line.strip())
    lines = _QUOTED.sub("q", "".join(islice(filled, _SAMPLED_LINES))).strip().split("\n")
    votes = {sign: sum(sign in line for line in lines) for sign in _SEPARATORS}
    # Names may hold semicolons. Commas that part every line alike then show which separates.
    commas = {line.count(",") for line in lines}
    if len(commas) == 1 and min(commas) > 1 and votes[";"] < len(lines) > 2:
        votes[";"] = 0
    # A tab that only pads a line, or a comma that only marks decimals, separates nothing.
    votes["\t"] = sum("\t" in line.strip() for line in lines)
    votes[","] -= sum("," in s and bool(_SPACED_DECIMAL_COMMAS.fullmatch(s)) for s in lines)
    widths = Counter(width for line in lines if (width := len(line.split())) > 1)
    votes[" "] = max(widths.values(), default=0)
    return next((sign for sign in _SEPARATORS if 2 * votes[sign] > max(votes.values())), ",")


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Leniency lets `"a" ,b` through. It would also let an open quote swallow the rest of the
    # file, which shows in that the closing line added here is not returned.
    ending = "\0"
    try:
        reader = csv.reader(
            io.StringIO(f"{text}\n{ending}"), delimiter=separator, skipinitialspace=True
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"Line 1: {separator!r} cannot separate cells.") from error
    line = 1
    try:
        for cells in reader:
            if cells == [ending]:
                return
            spans_lines = reader.line_num > line
            if spans_lines and any(_holds_rows(cell, separator, ending) for cell in cells):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(f"Line {line}: a quotation mark is never closed, or a cell is far too long.")


def _holds_rows(cell: str, separator: str, ending: str) -> bool:
    """Whether a quoted cell is more than a name that wraps."""
    first, wraps, _ = cell.partition("\n")
    return ending in cell or bool(wraps and separator in first.replace(", ", "").replace(" ", ""))


def without_margins(table: Table, repairs: Repairs, start: int | None = None) -> list[Row]:
    """The rows from the header to the last of the data. `start` is its place, if that is known."""
    rows = table.rows
    extents = sorted(len(row.cells) for row in rows if row.filled > 1)
    if not extents:
        advice = "Separate its cells by commas, semicolons or tabs."
        if table.separator is None:
            advice = "Give each value a cell of its own, as Text to Columns does."
        raise InputError(f"The table has only one column. {advice}")
    if start is None:
        start = _title_lines(rows, usual=extents[len(extents) // 2])
    stop = len(rows)
    last = stop - 1
    while last > start and _is_remark(rows[last]):
        # Only a blank line sets notes apart from a last row that lacks its values.
        if rows[last].line > rows[last - 1].line + 1:
            stop = last
        last -= 1
    pass_over(rows[:start] + rows[stop:], repairs)
    body = rows[start:stop]
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in body)
    if not indent:
        return body
    return [Row(row.line, row.cells[indent:], row.width - indent) for row in body]


def _title_lines(rows: list[Row], usual: int) -> int:
    most = min(len(rows) - 1, MOST_TITLE_LINES)
    return next((i for i in range(most) if not _is_title(rows[i], rows[i + 1 :], usual)), most)


def _is_title(row: Row, below: list[Row], usual: int) -> bool:
    if _is_remark(row):
        return True
    if len(row.cells) >= usual:
        return False
    # A short line may still be R's header, a triangle's tip or an edge without its weight.
    following = below[0]
    names = {cell for cell in row.cells if cell and not is_number(cell)}
    if len(row.cells) == 2 and any(not names.isdisjoint(other.cells[:2]) for other in below):
        return False
    if _is_remark(following) and following.filled > 1:
        return True
    return row.line + 1 < following.line or not any(map(is_number, following.cells[1:]))


def _is_remark(row: Row) -> bool:
    """A lone cell, or a pair like "Source:", "a survey"."""
    return row.filled == 1 or (row.filled == 2 and row.cells[0].endswith(":"))


def are_numbered(rows: list[Row]) -> bool:
    """Whether the first column is the running number that R, pandas or a person added."""
    return is_sequence([row.cells[0] for row in rows])


def have_row_numbers(rows: list[Row]) -> bool:
    """Whether the first column could be such a number, after sorting or filtering."""
    firsts = {row.cells[0] for row in rows}
    return 0 < len(firsts) == len(rows) and all(first.isdigit() for first in firsts)


def is_sequence(cells: list[str]) -> bool:
    return cells in ([str(i + first) for i in range(len(cells))] for first in (0, 1))


def pass_over(rows: list[Row], repairs: Repairs) -> None:
    for row in rows:
        repairs.note("Lines above or below the table were passed over", row.shown())
