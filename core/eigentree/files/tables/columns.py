"""Which columns are types, going by what the user says, their titles and their cells."""

from collections import Counter
from statistics import median

from eigentree.files.numbers import any_number, is_number
from eigentree.files.repairs import excerpt
from eigentree.files.tables import vocabulary
from eigentree.files.tables.angles import angle, angle_columns
from eigentree.files.tables.axes import Axes, speaks_of_place, titled_axes
from eigentree.files.tables.roles import TOTAL, Part, Roles
from eigentree.files.tables.rows import Row, are_numbered
from eigentree.files.tables.selection import one_column, several_columns
from eigentree.files.tables.totals import names_a_total
from eigentree.support.errors import InputError

NO_TYPES = "Columns that are no types were left out; --keep brings one back"
_GRID_REFERENCE = 10_000


def find_axes(rows: list[Row], roles: Roles) -> None:
    """Mark the columns of coordinates. Only the first of several pairs is used."""
    for role, word in zip("xy", roles.selection.xy or (), strict=False):
        if word:
            column = one_column(word, roles.titles, "--xy")
            if roles.columns.setdefault(column, Part(role)).role != role:
                raise InputError(f"--xy {word}: that column is dropped, or has another use.")
    asked = [] if roles.selection.long else _asked_types(roles, ranges=True)
    for pair in titled_axes(roles.titles):
        vouched = any(c in asked or ("column", roles.word(c)) in roles.kept for c in pair)
        if vouched or not roles.columns.keys().isdisjoint(pair) or _may_be_types(pair, rows, roles):
            continue
        spare = roles.having("x") or roles.having("y")
        for role, column in zip("xy", pair, strict=True):
            roles.leave_column(column, "coordinates", None if asked else NO_TYPES)
            if not spare:
                roles.columns[column] = Part(role)
    if roles.having("x") and roles.having("y"):
        axes = Axes(*roles.having("x"), *roles.having("y"))
        for column in (c for parts in angle_columns(axes, roles.titles, rows) for c in parts):
            if column not in roles.columns and column not in asked:
                roles.leave_column(column, "coordinates")


def _may_be_types(pair: Axes, rows: list[Row], roles: Roles) -> bool:
    """Types may have letters for names, and then only their numbers tell X or E from an axis."""
    keys = {title.lower() for column, title in enumerate(roles.titles) if column != roles.side}
    lettered = len(roles.titles) < 5 or {key for key in keys if len(key) == 1} - {"x", "y", "n"}
    title = roles.titles[pair.x].lower()
    if speaks_of_place(title) or (title == "x" and not lettered):
        return False
    cells = {row.cell(column) for row in rows for column in pair}
    values = (any_number(cell) or 0 if is_number(cell) or not angle(cell) else -1 for cell in cells)
    return all(0 <= value < _GRID_REFERENCE for value in values)


def _asked_types(roles: Roles, *, ranges: bool) -> list[int]:
    words = [w for w in roles.selection.types if ranges or ".." not in w or w in roles.titles]
    return several_columns(words, roles.titles, "--types")


def find_types(
    rows: list[Row], cells: list[tuple[str, ...]], attributes: frozenset[str], roles: Roles
) -> None:
    """Give every remaining column its role. `cells` are those of `rows`, by column."""
    asked, named = set(_asked_types(roles, ranges=True)), set(_asked_types(roles, ranges=False))
    hints = _hints(roles)
    shares = {column for column in roles.free() if vocabulary.PERCENT.search(roles.titles[column])}
    for column in roles.free():
        title, key = roles.titles[column], ("column", roles.word(column))
        if key in roles.kept or column in named:
            roles.columns[column] = Part("type")
        elif not title and not any(cells[column]):
            roles.columns[column] = Part("out", "blank")
        elif asked and column not in asked:
            roles.leave_column(column, "not among the types")
        elif title in attributes:
            roles.leave_column(column, "groups", NO_TYPES)
        elif names_a_total(title):
            roles.leave_column(column, TOTAL)
            roles.repairs.note("Totals were left out", f"column {excerpt(title)}")
        elif not asked and (why := _why_no_type(column, rows, cells[column], hints, roles)):
            roles.leave_column(column, why, NO_TYPES)
        else:
            roles.columns[column] = Part("type")
        if column in asked:
            roles.kept |= {key, ("column", title)}
    types = roles.having("type")
    others = sorted(roles.columns.keys() - types)
    roles.breaks = [c for c in others if c == roles.side or vocabulary.is_text(cells[c])]
    if 2 * len(shares.intersection(types)) <= len(types):
        for column in sorted(shares.intersection(types)):
            if ("column", roles.word(column)) not in roles.kept:
                repair = "Percentages beside the counts were left out"
                roles.leave_column(column, "percentages", repair)


def _hints(roles: Roles) -> dict[int, str]:
    """What each title suggests, unless it ends as most do: "Plain (g)" beside "Red (g)"."""
    kinds = {
        "dates": vocabulary.YEARS,
        "numbers for names": vocabulary.NUMBERING,
        "measurements": vocabulary.MEASURE,
    }
    words = {column: vocabulary.words(roles.titles[column]) for column in roles.free()}
    endings = Counter(title.rpartition(" ")[2] for title in words.values())
    return {
        column: kind
        for column, title in words.items()
        for kind, pattern in kinds.items()
        if pattern.fullmatch(title) and 2 * endings[title.rpartition(" ")[2]] <= len(words)
    }


def _why_no_type(
    column: int, rows: list[Row], cells: tuple[str, ...], hints: dict[int, str], roles: Roles
) -> str | None:
    title = roles.titles[column]
    if vocabulary.is_text(cells):
        return "text"
    if vocabulary.NO_TYPE.fullmatch(title):
        return hints.get(column, "no type, by its title")
    numbering = column == 0 and (vocabulary.is_names_title(title) or are_numbered(rows))
    if vocabulary.NAMES_WORD.fullmatch(title) or (numbering and roles.side is not None):
        return "numbers for names"
    if column not in hints and not any(cell[:1] in "-−" for cell in set(cells) if cell[1:]):
        return None
    values = [value for cell in cells if (value := any_number(cell)) is not None]
    if sum(value < 0 for value in values) > max(1, len(values) / 2):
        return hints.get(column, "negative numbers")
    # Most types are absent somewhere, and hardly any date, number or size is 0.
    filled = [abs(value) for value in values if value]
    if column not in hints or len(filled) < max(0.8 * len(values), len(cells) / 2, 1):
        return None
    # AD and BC could be types with letters for names.
    if hints[column] == "dates" and len(title) < 4 and title.lower() != "age":
        return "dates" if median(filled) >= 100 else None
    return hints[column]
