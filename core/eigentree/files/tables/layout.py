"""Which cells of a count table are names, which are counts, and which are neither."""

from dataclasses import dataclass

from eigentree.files.numbers import is_number
from eigentree.files.repairs import excerpt
from eigentree.files.tables.columns import find_axes, find_types
from eigentree.files.tables.header import check_widths, find_header
from eigentree.files.tables.long import chosen_kinds, long_columns, refuse_long
from eigentree.files.tables.names import name_column
from eigentree.files.tables.presence import with_digits
from eigentree.files.tables.roles import DROPPED, TOTAL, Part, Roles
from eigentree.files.tables.rows import Row, Table
from eigentree.files.tables.selection import date_columns, matches, not_found, position
from eigentree.files.tables.totals import names_a_total
from eigentree.files.tables.vocabulary import PERCENT
from eigentree.files.text import tidy
from eigentree.support import limits
from eigentree.support.errors import InputError


@dataclass(frozen=True)
class Layout:
    """`cells` has a row for each of `names`, from `rows`, and likewise for `types` and `columns`.

    A long table has one column of counts, and each row's type is in `kinds`.
    """

    names: list[str]
    rows: list[Row]
    types: list[str]
    columns: list[int]
    cells: list[tuple[str, ...]]
    kinds: list[str] | None
    separator: str | None

    @property
    def in_percent(self) -> bool:
        return 2 * sum(bool(PERCENT.search(name)) for name in self.types) > len(self.types)

    def place(self, row: int, column: int) -> str:
        """The start of a message about a cell."""
        title = excerpt(self.types[column]) if self.types[column] else self.columns[column] + 1
        return f"Row {excerpt(self.names[row])} (line {self.rows[row].line}), column {title}: "

    def find(self, text: str) -> tuple[int, int]:
        row = next(i for i, cells in enumerate(self.cells) if text in cells)
        return row, self.cells[row].index(text)


def lay_out(table: Table, roles: Roles) -> Layout:
    selection = roles.selection
    header, rows = find_header(table, roles)
    rows = with_digits(rows, roles)
    kind = long_columns(rows, roles)
    if kind is None:
        roles.side = name_column(rows, roles)
    if roles.side is not None:
        roles.columns[roles.side] = Part("names")
    rows = _chosen(rows, kind, roles)
    for column in date_columns(selection, roles.titles):
        if column != roles.side and column != kind:
            roles.columns[column] = Part("dates")
    if not selection.transpose:
        check_widths(table, header, rows, roles)
    rows = [row for row in rows if _is_assemblage(row, roles)]
    if kind is None and not (selection.repeats or selection.min_sherds):
        refuse_long(rows[:200], roles)
        what = "assemblages (--min-sherds leaves out the small ones)"
        limits.require_at_most(len(rows), limits.ASSEMBLAGES, what)
    if not rows and selection.drop:
        raise InputError("--drop leaves no assemblage.")
    if not rows:
        raise InputError("The table needs a header of types, and below it a row per assemblage.")
    width = len(roles.titles)
    limits.require_at_most(len(rows) * width, limits.TABLE_CELLS, "cells")
    find_axes(rows, roles)
    if kind is not None:
        rows = chosen_kinds(rows, kind, roles)
    cells = list(zip(*(row.cells + [""] * (width - len(row.cells)) for row in rows), strict=False))
    if kind is None:
        find_types(rows, cells, table.attributes, roles)
    columns = roles.having("type" if kind is None else "count")
    limits.require_at_most(len(columns), limits.TYPES, "types")
    if not columns:
        raise InputError(
            "No column holds counts. Give the types with --types, or their line with --header."
        )
    layout = Layout(
        names=[roles.name(row) for row in rows],
        rows=rows,
        types=[roles.titles[column] for column in columns],
        columns=columns,
        cells=list(zip(*(cells[column] for column in columns), strict=True)),
        kinds=None if kind is None else list(map(str, cells[kind])),
        separator=table.separator,
    )
    roles.site_by_site = _is_site_by_site(layout)
    return layout


def _chosen(rows: list[Row], kind: int | None, roles: Roles) -> list[Row]:
    """Carry out --drop and --keep, and give the rows that remain."""
    named: dict[str, list[Row]] = {}
    for row in rows if roles.selection.drop or roles.selection.keep else ():
        named.setdefault(roles.name(row), []).append(row)
        if kind is not None and row.cell(kind) != roles.name(row):
            named.setdefault(row.cell(kind), []).append(row)
    lines = {row.line: [row] for row in rows}

    def find(word: str) -> tuple[list[Row], list[int]]:
        found = named.get(tidy(word)) or lines.get(position(word, "line") or 0, [])
        return found, matches(word, roles.titles)

    for option, words in (("--keep", roles.selection.keep), ("--drop", roles.selection.drop)):
        for word in (part for w in words for part in ([w] if any(find(w)) else w.split(","))):
            found, columns = find(word)
            if found and columns:
                raise InputError(
                    f"{option} {word}: both a row and a column have that name. Give "
                    f'"line {found[0].line}" or "column {columns[0] + 1}".'
                )
            if not found and not columns and position(word, "line") not in roles.rows:
                raise not_found("row or column", word, [*roles.titles, *named], option)
            if option == "--keep":
                roles.kept |= {("row", roles.name(row)) for row in found}
                roles.kept |= {("column", roles.word(column)) for column in columns}
                roles.kept |= {("column", roles.titles[column]) for column in columns}
                roles.kept |= {("column", word)} if kind is not None else set()
                continue
            for row in found:
                roles.leave_row(
                    row.line, tidy(word) if kind is not None else roles.name(row), DROPPED
                )
            for column in columns:
                if roles.columns.get(column, Part("out")).role != "out":
                    raise InputError(
                        f"--drop {word}: that column is in use. Give --names or --long another."
                    )
                roles.leave_column(column, DROPPED)
    return [row for row in rows if roles.rows[row.line].role != "out"]


def _is_assemblage(row: Row, roles: Roles) -> bool:
    name = roles.name(row)
    if ("row", name) in roles.kept:
        return True
    if names_a_total(name) or names_a_total(row.cells[0]):
        roles.leave_row(row.line, name or str(row.cells[0]), TOTAL)
        roles.repairs.note("Totals were left out", f"row {excerpt(name or row.cells[0])}")
        return False
    # A name alone, or a nameless line of words, such as one of units.
    words_only = not name and not any(map(is_number, row.cells))
    if words_only or (row.filled == 1 and roles.side is not None and name):
        roles.leave_row(row.line, name, "no counts")
        roles.repairs.note("Rows without any counts were left out", row.shown())
        return False
    return True


def _is_site_by_site(layout: Layout) -> bool:
    """Whether these are similarities or distances, with the same names along both sides."""
    shared = {*layout.names} & {*layout.types}
    if len(shared) < max(2, len(layout.names) - 1, len(layout.types) - 1):
        return False
    # Graves and types may both be numbered from 1, or lettered from A.
    if len(layout.names) == len(layout.types) and max(map(len, shared)) < 4:
        return len({row[i] for i, row in enumerate(layout.cells)}) == 1
    return len(shared) > 2 or layout.names == layout.types
