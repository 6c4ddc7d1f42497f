"""Longitudes and latitudes in degrees, minutes and seconds: as text, or a column for each."""

import re
from collections.abc import Sequence

from eigentree.files.numbers import DASHES, any_number
from eigentree.files.repairs import excerpt
from eigentree.files.tables.axes import SAYS_FLAT, Axes, axis_named
from eigentree.files.tables.rows import Row
from eigentree.files.tables.vocabulary import words
from eigentree.support.errors import InputError

_PART = r"(-?\d{1,3}(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"([NSEW]?) ?\+?{_PART} ?(?:(?:[°º˚d:]|deg|(?<= )) ?"
    rf"(?:{_PART} ?(?:(?:['′’´m:]|(?<= )) ?(?:{_PART} ?(?:[\"″”]|['′’´]{{2}}|(?-i:s))?)?)?)?)?"
    r" ?([NSEW]?)",
    re.I,
)
_MINUTES, _SECONDS = r"\b(min\w*|m)$|['′]\W*$", r"\b(se[ck]\w*|seg\w*|s)$|[\"″]\W*$"


def angle(text: str) -> tuple[float, str] | None:
    """The degrees, and the letter of the hemisphere if there is one.

    >>> angle("0°06'00\\"S"), angle("-17 30.6")
    ((-0.1, 'S'), (-17.51, ''))
    """
    found = _ANGLE.fullmatch(text[:60].replace("−", "-"))
    if not found or (found[1] and found[5]):
        return None
    given = [part for part in found.groups()[1:4] if part]
    parts = [abs(float(part.replace(",", "."))) for part in given]
    if any(part > 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return None
    side = (found[1] or found[5]).upper()
    negative = side in ("S", "W") or any(part.startswith("-") for part in given)
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if negative else size, side


def angle_columns(axes: Axes, titles: Sequence[str], rows: Sequence[Row]) -> list[list[int]]:
    """For each axis its column, and then any with its minutes, seconds and hemisphere."""

    def cells(column: int) -> set[str]:
        return {row.cell(column) for row in rows} - {"", "NA", *DASHES}

    def within(column: int, most: int, step: float = 0) -> bool:
        values = [any_number(cell) for cell in cells(column)]
        return all(v is not None and abs(v) <= most and not (step and v % step) for v in values)

    def is_part(column: int) -> bool:
        return column < len(titles) and column not in axes and within(column, 60)

    def is_titled(column: int, unit: str) -> bool:
        return any(re.search(unit, text) for text in (titles[column], words(titles[column])))

    if any(SAYS_FLAT.search(titles[axis]) for axis in axes):
        return [[axis] for axis in axes]
    whole = all(within(axis, 360, 1) for axis in axes)
    found = []
    for role, axis in zip("xy", axes, strict=True):
        own = [c for c, title in enumerate(titles) if whole and axis_named(title) == role]
        parts = [c for unit in (_MINUTES, _SECONDS) for c in own if is_titled(c, unit)]
        parts = [column for column in parts if column not in axes]
        if whole and not parts:
            # As many columns follow the second axis as stand between the two.
            for step in range(1, min(abs(axes.x - axes.y), 3)):
                if len(parts) == step - 1 and all(is_part(other + step) for other in axes):
                    parts.append(axis + step)
        after = max([axis, *parts]) + 1
        side = bool(sides := {cell.upper() for cell in cells(after)}) and sides <= {
            *("EW" if role == "x" else "NS")
        }
        found.append([axis, *parts, *[after] * side])
    for column in range(min(axes) + 1, min(max(axes) + 2, len(titles))) if whole else ():
        if is_titled(column, r"\bmin(ut\w*)?$") and not any(column in parts for parts in found):
            raise InputError(
                f"The positions are whole degrees, and it is unclear whose minutes are in "
                f"{excerpt(titles[column])}. Put minutes and seconds right after their degrees."
            )
    return found
