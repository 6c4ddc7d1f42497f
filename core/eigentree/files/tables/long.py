"""Tables with one row per assemblage and type, as databases give them."""

from eigentree.files.repairs import excerpt
from eigentree.files.tables import vocabulary
from eigentree.files.tables.axes import titled_axes
from eigentree.files.tables.roles import TOTAL, Part, Roles
from eigentree.files.tables.rows import Row
from eigentree.files.tables.selection import date_columns, one_column, several_columns, typed
from eigentree.files.tables.totals import names_a_total
from eigentree.support.errors import InputError


def long_columns(rows: list[Row], roles: Roles) -> int | None:
    """If the table is long, mark its three columns and give that of the types."""
    if roles.selection.long:
        found = [one_column(word, roles.titles, "--long") for word in roles.selection.long]
        if len(set(found)) < 3:
            raise InputError("--long needs three different columns.")
    elif found := _titled(rows, roles):
        repair = "The table was read as one row per assemblage and type"
        roles.repairs.note(repair, _option(found, roles))
    else:
        return None
    roles.side, kind, count = found
    roles.columns |= {kind: Part("kind"), count: Part("count")}
    return kind


def _titled(rows: list[Row], roles: Roles) -> list[int]:
    """The three columns, if their titles and the lack of any others leave no doubt."""
    axes = {column for pair in titled_axes(roles.titles) for column in pair}
    axes.update(date_columns(roles.selection, roles.titles) if roles.titles[3:] else ())
    titles = {column: title for column, title in enumerate(roles.titles) if column not in axes}
    kinds = [column for column, title in titles.items() if vocabulary.TYPES_WORD.fullmatch(title)]
    counts = [column for column, title in titles.items() if vocabulary.COUNTS_WORD.fullmatch(title)]
    names = [column for column in titles if column not in kinds + counts]
    plain = len(names) == len(kinds) == len(counts) == 1 and roles.selection.names is None
    if not plain or vocabulary.is_text([row.cell(counts[0]) for row in rows]):
        return []
    titled = vocabulary.is_names_title(titles[names[0]])
    worded = vocabulary.is_text([row.cell(kinds[0]) for row in rows])
    return names + kinds + counts if worded or (titled and titles[names[0]]) else []


def refuse_long(rows: list[Row], roles: Roles) -> None:
    """Names that repeat beside changing words, and few numbers, are likely a long table."""
    names = [roles.name(row) for row in rows]
    if roles.side is None or len(roles.titles) > 12 or 4 * len(set(names)) > 3 * len(names):
        return
    cells = {column: [row.cell(column) for row in rows] for column in roles.free()}
    worded = [column for column in cells if vocabulary.is_text(cells[column])]
    numeric = [column for column in cells if column not in worded and any(cells[column])]
    counted = [c for c in numeric if vocabulary.COUNTS_WORD.fullmatch(roles.titles[c])]
    kinds = [c for c in worded if len(set(zip(names, cells[c], strict=True))) > len(set(names))]
    kinds.sort(key=lambda column: not vocabulary.TYPES_WORD.fullmatch(roles.titles[column]))
    if kinds and (counted or len(numeric) == 1):
        option = _option([roles.side, kinds[0], (counted or numeric)[0]], roles)
        raise InputError(
            f"The table seems to have one row per assemblage and type. If so, use {option}. "
            "If not, use --repeats add or --repeats keep for the names that repeat."
        )


def _option(columns: list[int], roles: Roles) -> str:
    return f"--long {typed(','.join(map(roles.word, columns)))}"


def chosen_kinds(rows: list[Row], kind: int, roles: Roles) -> list[Row]:
    """The rows of the types that count. Here --types names cells, in order of first mention."""
    for column in roles.free():
        roles.leave_column(column, "not part of the long table")
    kinds = list(dict.fromkeys(str(row.cell(kind)) for row in rows))
    asked = {kinds[at] for at in several_columns(roles.selection.types, kinds, "--types")}
    roles.kept |= {("column", name) for name in asked if not names_a_total(name)}
    for row in rows:
        name = str(row.cell(kind))
        if ("column", name) in roles.kept:
            continue
        if asked:
            roles.leave_row(row.line, name, "not among the types")
        elif names_a_total(name):
            roles.leave_row(row.line, name, TOTAL)
            roles.repairs.note("Totals were left out", f"type {excerpt(name)}")
        elif not name or not roles.name(row):
            raise InputError(
                f'Line {row.line} lacks its assemblage or its type. Use --drop "line {row.line}" '
                "to leave it out."
            )
    if not (rows := [row for row in rows if roles.rows[row.line].role != "out"]):
        raise InputError("The table holds only totals. Use --keep to count one as a type.")
    return rows
