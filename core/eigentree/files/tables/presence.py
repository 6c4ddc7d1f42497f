"""Tables that say only which types are present, by crosses, ticks or words."""

from eigentree.files.numbers import DASHES, is_number
from eigentree.files.tables.axes import titled_axes
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.rows import Row

PRESENT = {*"x×✕✗✘✓✔√+*•●■py", "yes", "true", "present", "ja", "oui", "si", "sí", "wahr", "vrai"}
_ABSENT = {*"an○", "no", "false", "absent", "nein", "non", "falsch", "faux"}
_DIGITS = dict.fromkeys(PRESENT, "1") | dict.fromkeys(_ABSENT, "0")


def with_digits(rows: list[Row], roles: Roles) -> list[Row]:
    """The rows with 1 and 0 for such marks, if more columns hold those than hold numbers."""
    if not any(cell.lower() in PRESENT for cell in {c for row in rows[:50] for c in row.cells[1:]}):
        return rows
    marked, counted = set(), 0
    axes = {column for pair in titled_axes(roles.titles) for column in pair}
    for column in range(len(roles.titles)):
        cells = [c for row in rows if (c := row.cell(column).lower()) not in ("", "0", *DASHES)]
        marks, numbers = sum(cell in _DIGITS for cell in cells), sum(map(is_number, cells))
        # Assemblages may be called A, N or X, but no two of them.
        names = len(set(cells)) == len(rows)
        if marks and 2 * marks >= len(cells) and not names:
            marked.add(column)
        counted += numbers > max(marks, 1) and column not in (0, *axes)
    if len(marked) <= counted:
        return rows
    roles.presence = True
    roles.repairs.note(
        "Marks such as crosses were read as 1, so the table says only what is present"
    )

    def digit(column: int, cell: str) -> str:
        return _DIGITS.get(cell.lower(), cell) if column in marked else cell

    return [row._replace(cells=[digit(*cell) for cell in enumerate(row.cells)]) for row in rows]
