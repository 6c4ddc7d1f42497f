"""Where a table of counts has its titles, and whether its rows line up under them."""

import re
from itertools import zip_longest

from eigentree.files.numbers import DASHES, is_number
from eigentree.files.repairs import excerpt
from eigentree.files.tables.roles import OUTSIDE, Part, Roles
from eigentree.files.tables.rows import (
    Row,
    Table,
    are_numbered,
    have_row_numbers,
    is_sequence,
    pass_over,
    without_margins,
)
from eigentree.files.tables.vocabulary import NAMES_WORD, TYPES_WORD, is_names_title, is_text
from eigentree.support import limits
from eigentree.support.errors import InputError

_SPLIT_THOUSANDS = re.compile(r",[1-9]\d{0,2},\d{3}(,|$)")


def find_header(table: Table, roles: Roles) -> tuple[Row, list[Row]]:
    """The titles and the rows under them. Without a header, columns are titled by position."""
    roles.shown, roles.trust_point = table.rows, table.trust_point
    selection = roles.selection
    if selection.transpose:
        table = _turned(table, roles)
    start = 0 if selection.transpose else None
    if selection.header is not None:
        lines = [row.line for row in table.rows]
        if selection.header not in lines:
            raise InputError(f"--header {selection.header}: that line is blank, or past the end.")
        start = lines.index(selection.header)
    rows = without_margins(table, roles.repairs, start)
    width = max(len(row.cells) for row in rows)
    limits.require_at_most(width, 2 * limits.TYPES, "columns")
    if selection.no_header:
        header = Row.of(0, [f"column {column + 1}" for column in range(width)])
    else:
        header, rows = _titled(rows, table.separator, roles)
    body = {row.line: row for row in (header, *rows)}
    roles.shown = [body.get(row.line, row) for row in table.rows]
    roles.titles = [*map(str, header.cells), *[""] * (width - len(header.cells))]
    roles.rows = {row.line: Part("assemblage") for row in rows} | {header.line: Part("header")}
    for row in table.rows:
        if row.line not in body:
            roles.leave_row(row.line, "", OUTSIDE)
    if not (selection.no_header or selection.header):
        _doubt(header, rows, roles)
    return header, rows


def _turned(table: Table, roles: Roles) -> Table:
    header, *rows = without_margins(table, roles.repairs)
    header = _with_corner(header, rows, table.separator, roles)
    check_widths(table, header, rows, roles)
    limits.require_at_most(len(rows), 2 * limits.TYPES, "columns after --transpose")
    columns = zip_longest(*(row.cells for row in (header, *rows)), fillvalue="")
    turned = (Row.of(line, list(cells)) for line, cells in enumerate(columns, 1))
    roles.shown = [row for row in turned if row.cells]
    return Table(roles.shown, table.separator)


def _titled(rows: list[Row], separator: str | None, roles: Roles) -> tuple[Row, list[Row]]:
    header, *rows = rows
    # A wordy title, or a line that groups the types, has the true header under it.
    while not roles.selection.header and rows[1:] and _is_above(header, rows[0], rows[1]):
        pass_over([header], roles.repairs)
        header = rows.pop(0)
    if any(row.cells == header.cells for row in rows):
        roles.repairs.note("A repeated header was passed over")
        rows = [row for row in rows if row.cells != header.cells]
    return _with_corner(header, rows, separator, roles), rows


def _doubt(header: Row, rows: list[Row], roles: Roles) -> None:
    first, *titles = header.cells
    if TYPES_WORD.fullmatch(first) and not (roles.selection.transpose or roles.selection.long):
        roles.repairs.note(
            "The rows were read as assemblages, although their title suggests types; "
            "if they are types, use --transpose",
            excerpt(first),
        )
    if is_names_title(first) or not any(map(is_number, titles)):
        return
    for column, title in enumerate(titles, 1):
        worded = title not in ("", *DASHES) and not is_number(title)
        if worded and not is_text([row.cell(column) for row in rows]):
            return
    if len(titles) < 4 or not is_sequence(titles):
        raise InputError(
            f"Line {header.line} holds numbers where the names of the types should be. If the "
            "table has no header, use --no-header. If the types have numbers for names, use "
            f"--header {header.line}."
        )
    roles.repairs.note("A line of numbers was taken as the header", header.shown())


def _with_corner(header: Row, rows: list[Row], separator: str | None, roles: Roles) -> Row:
    if not rows or not _lacks_corner(header, rows, separator):
        return header
    roles.repairs.note("The header is one cell short, as R writes it, and was moved to the right")
    return Row(header.line, ["", *header.cells], header.width + 1)


def _lacks_corner(header: Row, rows: list[Row], separator: str | None) -> bool:
    if not header.cells[0] or any(not len(r.cells) == r.width == header.width + 1 for r in rows):
        return False
    if separator == "," and all(_SPLIT_THOUSANDS.search(",".join(row.cells)) for row in rows):
        return False
    if not NAMES_WORD.fullmatch(header.cells[0]):
        return True
    # A data frame has its own column of names, after R's.
    named = have_row_numbers(rows) and not all(is_number(row.cells[1]) for row in rows)
    return named or are_numbered(rows) or all(row.cells[0] == row.cells[1] for row in rows)


def _is_above(line: Row, header: Row, first: Row) -> bool:
    if header.filled < 2 or any(is_number(cell) or cell in DASHES for cell in header.cells[1:]):
        return False
    if sum(map(bool, line.cells[1:])) < sum(map(bool, header.cells[1:])):
        return True
    return len(line.cells) > len(header.cells) >= len(first.cells) and line.line + 1 < header.line


def check_widths(table: Table, header: Row, rows: list[Row], roles: Roles) -> None:
    """Cells that have slipped into the wrong column leave their row too long or too short."""
    titles = len(header.cells)
    valued = [row for row in rows if row.filled > 1]
    usual = min((row.width for row in valued), default=0)
    if roles.selection.no_header and valued:
        # With no titles to go by, most rows must be right.
        widths = sorted(row.width for row in valued)
        titles = min(titles, widths[len(widths) // 2])
    unnamed_column = all(len(row.cells) > titles for row in valued if row.cells[0])
    for row in valued:
        ragged = row.width > min(header.width, usual)
        too_long = len(row.cells) > titles and ragged and not unnamed_column
        if too_long or (row.width < titles and table.separator == " "):
            raise InputError(
                f"Line {row.line} has {len(row.cells)} cells, and the table has {titles} columns. "
                "Put quotation marks round any name or number that holds the separator, or use "
                f'--drop "line {row.line}". If the titles are on another line, use --header.'
            )
        if row.width < titles:
            roles.repairs.note("Rows that end early were filled with 0", f"line {row.line}")
        # A blank last cell hides the one that an unquoted 1,528 adds.
        odd = table.separator == "," and titles == len(row.cells) < row.width != usual
        if odd and _SPLIT_THOUSANDS.search(",".join(row.cells)):
            roles.repairs.note("A row has a comma too many; check it for thousands", row.shown())
