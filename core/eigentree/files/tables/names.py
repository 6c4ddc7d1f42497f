"""Which column names the assemblages."""

import re

from eigentree.files.numbers import DASHES, is_number
from eigentree.files.repairs import excerpt
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.rows import Row, are_numbered
from eigentree.files.tables.selection import date_columns, one_column, typed
from eigentree.files.tables.totals import mentions_a_total
from eigentree.files.tables.vocabulary import NAMES_WORD, STEPS, is_names_title
from eigentree.support.errors import InputError

NO_NAMES = "none"


def name_column(rows: list[Row], roles: Roles) -> int | None:
    """The one asked for. Else the first, unless it cannot serve and another is plainly of names."""
    titles, asked = roles.titles, roles.selection.names
    if asked == NO_NAMES and asked not in titles:
        return None
    if asked is not None:
        return one_column(asked, titles, "--names")
    rows = [row for row in rows if row.filled > 1 and not mentions_a_total(row.cells[0])]
    firsts = [row.cells[0] for row in rows if row.cells[0]]
    if not firsts:
        return 0
    words = not any(is_number(row.cell(1)) or row.cell(1) in ("", *DASHES) for row in rows)
    numbers = all(map(is_number, firsts)) or (words and all(r.cells[0] == r.cell(1) for r in rows))
    if NAMES_WORD.fullmatch(titles[0]) and titles[0].lower() != "id":
        return 0
    later = [
        column for column, title in enumerate(titles) if column and NAMES_WORD.fullmatch(title)
    ]
    if numbers and (words or (not titles[0] and titles[1] and is_names_title(titles[1]))):
        later.insert(0, 1)
    distinct = [column for column in later if _is_distinct(rows, column)]
    if not numbers:
        # A region or a phase may come before the sites in it.
        later = [] if _is_distinct(rows, 0) else [c for c in distinct if titles[c].lower() != "id"]
    elif STEPS.fullmatch(titles[0]) and _is_distinct(rows, 0):
        later = distinct
    for column in sorted(later, key=lambda column: column not in distinct)[:1]:
        roles.repairs.note("The names were taken from a later column", excerpt(titles[column]))
        return column
    padded = any(re.fullmatch(r"0\d+", name) for name in firsts)
    named = is_names_title(titles[0]) or padded or (len(rows) > 3 and are_numbered(rows))
    if numbers and not named and 0 not in date_columns(roles.selection, titles):
        raise InputError(
            f"The first column, {excerpt(titles[0])}, holds numbers that could be names or counts. "
            f"If they are names, use --names {typed(roles.word(0))}. If not, give the column "
            f"that is, or use --names {NO_NAMES}."
        )
    return 0


def _is_distinct(rows: list[Row], column: int) -> bool:
    return len({row.cell(column) for row in rows}) == len(rows)
