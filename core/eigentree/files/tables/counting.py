"""From a table's cells to its counts: no totals, no other numbers, and each name once."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigentree.files.repairs import excerpt
from eigentree.files.tables.columns import NO_TYPES
from eigentree.files.tables.layout import Layout, lay_out
from eigentree.files.tables.measures import odd_columns
from eigentree.files.tables.record import LeftOut
from eigentree.files.tables.roles import TOTAL, Part, Roles
from eigentree.files.tables.rows import Row, Table
from eigentree.files.tables.totals import are_shares, without_sums
from eigentree.files.tables.values import are_counts, values_of
from eigentree.files.text import numbered
from eigentree.support import limits
from eigentree.support.errors import InputError
from eigentree.support.types import Floats


@dataclass(frozen=True)
class CountTable:
    """Each of `names` is made of some `rows` of the file, and each of `types` of some `columns`."""

    names: list[str]
    rows: list[list[Row]]
    types: list[str]
    columns: list[list[int]]
    values: Floats


def count_table(table: Table, roles: Roles) -> CountTable:
    layout = lay_out(table, roles)
    found = _wide(layout, values_of(layout, roles), roles)
    totals = {*range(len(found.names))} - {*without_sums(found.names, found.values, "row", roles)}
    found = _without_column_sums(_without_rows(found, totals, TOTAL, roles), roles)
    while layout.kinds is None and (
        odd := odd_columns(found.types, [at for (at,) in found.columns], found.values, roles)
    ):
        # They may have hidden a total, or others of their kind.
        found = _without_column_sums(_without_columns(found, odd, NO_TYPES, roles), roles)
    found = _each_once(found, roles)
    if least := roles.selection.min_sherds:
        if not are_counts(found.values):
            raise InputError("--min-sherds needs counts, and the table holds other fractions.")
        sizes = found.values.sum(axis=1)
        if sizes.max() < least:
            raise InputError(f"--min-sherds {least}: the largest assemblage has {sizes.max():g}.")
        small = set(np.flatnonzero(sizes < least).tolist())
        found = _without_rows(found, small, f"fewer than {least:,} sherds", roles)
    limits.require_at_most(len(found.names), limits.ASSEMBLAGES, "assemblages")
    _doubt(found, roles)
    return found


def _wide(layout: Layout, values: Floats, roles: Roles) -> CountTable:
    if layout.kinds is None:
        rows, columns = [[row] for row in layout.rows], [[column] for column in layout.columns]
        return CountTable(layout.names, rows, layout.types, columns, values)
    names, types = _groups(layout.names), _groups(layout.kinds)
    limits.require_at_most(len(types), limits.TYPES, "types")
    _doubt_spellings(list(names), roles)
    _doubt_spellings(list(types), roles)
    limits.require_at_most(len(names) * len(types), limits.TABLE_CELLS, "cells")
    long = pd.Series(values[:, 0], pd.MultiIndex.from_arrays([layout.names, layout.kinds]))
    for name, kind in long.index[long.index.duplicated()]:
        place = f"{excerpt(name)} and {excerpt(kind)}"
        roles.repairs.note("Rows for the same assemblage and type were added", place)
    wide = long.groupby(level=[0, 1]).sum().unstack(fill_value=0).loc[list(names), list(types)]
    rows = [[layout.rows[index] for index in group] for group in names.values()]
    return CountTable(list(names), rows, list(types), [[] for _ in types], wide.to_numpy())


def _doubt_spellings(names: list[str], roles: Roles) -> None:
    """A long table spells each name many times, and one slip would split it in two."""
    keys = [unicodedata.normalize("NFKC", name).casefold().rstrip(".,;:") for name in names]
    for group in _groups(keys).values():
        if len(group) > 1:
            alike = " and ".join(excerpt(names[index]) for index in group[:3])
            roles.repairs.note("Names that are spelt almost alike were kept apart", alike)


def _groups(names: list[str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        groups.setdefault(name, []).append(index)
    return groups


def _without_rows(found: CountTable, gone: set[int], reason: str, roles: Roles) -> CountTable:
    for index in sorted(gone):
        for row in found.rows[index]:
            roles.leave_row(row.line, found.names[index], reason)
    kept = [index for index in range(len(found.names)) if index not in gone]
    names, rows = [found.names[i] for i in kept], [found.rows[i] for i in kept]
    return replace(found, names=names, rows=rows, values=found.values[kept])


def _without_columns(
    found: CountTable, gone: dict[int, str], repair: str | None, roles: Roles
) -> CountTable:
    for index, reason in gone.items():
        for column in found.columns[index]:
            roles.leave_column(column, reason, repair)
        if not found.columns[index]:
            roles.left_out[LeftOut("column", found.types[index], reason)] = None
    kept = [index for index in range(len(found.types)) if index not in gone]
    types, columns = [found.types[i] for i in kept], [found.columns[i] for i in kept]
    return replace(found, types=types, columns=columns, values=found.values[:, kept])


def _without_column_sums(found: CountTable, roles: Roles) -> CountTable:
    kept = set(without_sums(found.types, found.values.T, "column", roles))
    totals = {index: TOTAL for index in range(len(found.types)) if index not in kept}
    found = _without_columns(found, totals, None, roles)
    # Subtotals hide the total above them.
    return _without_column_sums(found, roles) if totals else found


def _each_once(found: CountTable, roles: Roles) -> CountTable:
    lines = [rows[0].line for rows in found.rows]
    places = [sum(columns) + 1 for columns in found.columns]
    down = _settled(found.names, "assemblage", "line", lines, roles)
    across = _settled(found.types, "type", "column", places, roles)
    values = found.values
    if len(down) < len(found.names):
        values = np.array([values[group].sum(axis=0) for group in down.values()])
    if len(across) < len(found.types):
        values = np.array([values[:, group].sum(axis=1) for group in across.values()]).T
    rows = [[row for index in group for row in found.rows[index]] for group in down.values()]
    columns = [[c for index in group for c in found.columns[index]] for group in across.values()]
    return CountTable(list(down), rows, list(across), columns, values)


def _settled(
    names: list[str], what: str, unit: str, at: list[int], roles: Roles
) -> dict[str, list[int]]:
    """The name that each row or column ends up under."""
    repeats = roles.selection.repeats
    for index, name in enumerate(names):
        place = f"{unit} {at[index]}"
        if not name and ("row" if unit == "line" else unit, "") not in roles.kept:
            raise InputError(
                f'The {what} in {place} has no name. Use --drop "{place}" to leave it out. Or use '
                f'--keep "{place}" to call it that.'
                + " If the names are in another column, use --names."
                * (unit == "line")
            )
    names = [name or f"{unit} {at[index]}" for index, name in enumerate(names)]
    groups = _groups(names)
    for name, group in groups.items():
        if len(group) > 1 and repeats is None:
            other = ", or give another column of names with --names" if unit == "line" else ""
            raise InputError(
                f"The {what} {excerpt(name)} occurs twice, in {unit}s {at[group[0]]} and "
                f"{at[group[1]]}. Use --repeats add to add them together, or --repeats keep to "
                f"keep them apart{other}."
            )
    return _groups(numbered(names)) if repeats == "keep" else groups


def _doubt(found: CountTable, roles: Roles) -> None:
    if roles.site_by_site:
        roles.repairs.note(
            "The rows and columns have the same names, so these may be similarities, not counts"
        )
    if len(found.types) == 1 and Part("out", "text") in roles.columns.values():
        roles.repairs.note("There is one type; for a row per assemblage and type, use --long")
    fractional = 2 * found.values % 1 > 0
    if not fractional.any() or are_shares(found.values.sum(axis=1)):
        return
    for axis, what, titles in ((0, "column", found.types), (1, "row", found.names)):
        odd = np.flatnonzero(fractional.any(axis=axis))
        for index in odd if 2 * len(odd) < len(titles) else ():
            repair = f"A {what} with fractions was read as counts; --drop leaves it out"
            roles.repairs.note(repair, excerpt(titles[index]))
