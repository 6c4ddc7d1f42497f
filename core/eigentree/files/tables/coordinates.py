"""Where the assemblages are."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from eigentree.files.folders import load_file
from eigentree.files.numbers import DASHES, Values, is_number, measurements, readings
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.angles import angle, angle_columns
from eigentree.files.tables.axes import (
    SAYS_DEGREES,
    Axes,
    axis_named,
    in_degrees,
    on_globe,
    titled_axes,
)
from eigentree.files.tables.rows import Row, Table, without_margins
from eigentree.files.tables.selection import Selection, one_column
from eigentree.files.tables.sheets import tables_in
from eigentree.files.tables.totals import names_a_total
from eigentree.files.tables.vocabulary import words
from eigentree.support.errors import InputError
from eigentree.support.uploads import PathOrUpload, Upload

_NAME_TITLES = ("assemblage", "assemblages", "assemblagename", "name", "site", "sitename", "label")
Point = tuple[str, float, float]


@dataclass(frozen=True)
class Places:
    """Named points, and the titles of the two columns that they came from."""

    points: list[Point]
    titles: tuple[str, str]
    degrees: bool

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.points, columns=["assemblage", "x", "y"]).set_index("assemblage")
        frame.attrs["degrees"] = self.degrees
        # pandas drops `attrs` in a join, and keeps a column.
        return frame.assign(degrees=True) if self.degrees else frame


def read_coordinates(
    source: PathOrUpload,
    *,
    sheet: str | None = None,
    no_header: bool = False,
    names: str | None = None,
    xy: str | Sequence[str] | None = None,
    units: str | None = None,
) -> pd.DataFrame:
    """Open a table of names and positions, as a frame with the columns `x` and `y`.

    The axes are the columns `xy`, or those called x and y, easting and northing, or longitude and
    latitude. If they are in degrees, as `units` or else their titles say, the frame also has a
    column `degrees`, which is True. A name that has several different positions keeps them all.
    """
    said = dict(locals())
    del said["source"]
    places, repairs = places_in(load_file(source), Selection(**said))
    repairs.issue()
    return places.frame()


def places_in(
    upload: Upload, selection: Selection, wanted: Collection[str] = ()
) -> tuple[Places, Repairs]:
    """From the first sheet with coordinates. Its column of names has the most of `wanted`."""
    refusals = []
    for sheet, others, read in tables_in(upload, selection.sheet):
        repairs = Repairs(upload.name)
        try:
            table = read(repairs)
            titles, rows = _header(table, selection, repairs, bare=not others)
            axes = _axes(titles, selection)
        except InputError as error:
            refusals.append(error)
            continue
        if others:
            repairs.note("Of several sheets, the first with coordinates was read", excerpt(sheet))
        with repairs.reading(upload.name):
            side = _name_column(titles, rows, axes, selection, wanted)
            named = []
            for row in rows:
                if len(row.cells) > len(titles) and table.separator is not None:
                    raise InputError(f"Line {row.line} has more cells than the header.")
                if names_a_total(row.cell(side)):
                    repairs.note("Totals were left out", row.shown())
                else:
                    named.append((str(row.cell(side)), row))
            return places_of(named, titles, axes, table.trust_point, selection, repairs), repairs
    raise InputError(f"{upload.name}: {refusals[0]}")


def _header(
    table: Table, selection: Selection, repairs: Repairs, *, bare: bool
) -> tuple[list[str], list[Row]]:
    """`bare` allows the guess that a first line of a name and two numbers is no header."""
    first, *rows = without_margins(table, repairs)
    bare = (
        bare
        and sum(is_number(c) or bool(angle(c)) for c in first.cells[1:]) > 1
        and not any(titled_axes(first.cells))
    )
    if not (selection.no_header or bare):
        return list(first.cells), rows
    titles = [f"column {column + 1}" for column in range(len(first.cells))]
    if not selection.xy and len(titles) == 3:
        repairs.note("With no header, the columns were read as name, x, y; --xy 3,2 swaps them")
    return titles, [first, *rows]


def _axes(titles: list[str], selection: Selection) -> Axes:
    if selection.xy:
        axes = Axes(*(one_column(word, titles, "--xy") for word in selection.xy))
    else:
        bare = Axes(1, 2) if titles[1:] == ["column 2", "column 3"] else Axes(0, 0)
        axes = next(titled_axes(titles), bare)
    if axes.x == axes.y or len(titles) < 3:
        raise InputError(
            "The table must have a column of names, and x and y, easting and northing, or "
            f"longitude and latitude, and it has {excerpt(', '.join(titles))}. Give two columns "
            "with other titles as --xy X,Y."
        )
    return axes


def _name_column(
    titles: list[str], rows: list[Row], axes: Axes, selection: Selection, wanted: Collection[str]
) -> int:
    if selection.names is not None:
        return one_column(selection.names, titles, "--names")
    keys = [words(title).replace(" ", "") for title in titles]
    named = [keys.index(title) for title in _NAME_TITLES if title in keys]
    others = [column for column in range(len(titles)) if column not in axes]
    return max(
        named + others, key=lambda c: len({row.cell(c) for row in rows}.intersection(wanted))
    )


def places_of(
    named: list[tuple[str, Row]],
    titles: list[str],
    axes: Axes,
    trust_point: bool,
    selection: Selection,
    repairs: Repairs,
) -> Places:
    """The position in each row, under the name paired with it."""
    placed = []
    for name, row in named:
        if name and any(row.cell(axis) not in ("", "NA", *DASHES) for axis in axes):
            placed.append((name, row))
        else:
            repairs.note("Rows without a name or a position were left out", row.shown())
    if not placed:
        raise InputError("The table gives no positions.")
    rows, units = [row for _, row in placed], selection.units
    # A frame that pandas saved says so in a column.
    if "degrees" in titles and rows[0].cell(titles.index("degrees")).lower() == "true":
        units = units or "degrees"
    columns = [[a] for a in axes] if units == "metres" else angle_columns(axes, titles, rows)
    texts = [[_joined(row, parts) for row in rows] for parts in columns]
    heads = [str(titles[axis]) for axis in axes]
    degrees = units == "degrees" or (not units and all(map(SAYS_DEGREES.search, heads)))
    values = _numbers([*texts[0], *texts[1]], trust_point, degrees=degrees)
    # Minutes and a hemisphere are only ever those of degrees.
    worded = {t for column in texts for t in column if t not in values and units != "metres"}
    angles = {text: found for text in worded if (found := angle(text))}
    values |= {text: value for text, (value, _) in angles.items()}
    for head, column in zip(heads, texts, strict=True):
        for (name, row), text in zip(placed, column, strict=True):
            if not math.isfinite(values.get(text, math.nan)):
                raise InputError(
                    f"Row {excerpt(name)} (line {row.line}), column {excerpt(head)}: "
                    f"{excerpt(text)} is no position. Write a number, or degrees as 35°12'30\"N "
                    "with N, S, E or W."
                )
    x, y = ([values[text] for text in column] for column in texts)
    x, y = (_signed(axis, head) for axis, head in zip((x, y), heads, strict=True))
    sides = [{angles[text][1] for text in column if text in angles} for column in texts]
    said = [_axis_of(head, letters) for head, letters in zip(heads, sides, strict=True)]
    if said[0] and said[0] == said[1]:
        raise InputError(f"{excerpt(heads[0])} and {excerpt(heads[1])} are the same axis.")
    # Titles that cannot be right leave it to the order of --xy.
    mistitled = degrees and all(map(on_globe, x, y)) and not all(map(on_globe, y, x))
    if (said[0] == "y" or said[1] == "x") and not mistitled:
        x, y, heads = y, x, heads[::-1]
        repairs.note("The axes were taken as the table names them, east first", ", ".join(heads))
    units = units or ("degrees" if angles else None)
    degrees = in_degrees((heads[0], heads[1]), list(zip(x, y, strict=True)), units, repairs)
    points = dict.fromkeys(zip((name for name, _ in placed), x, y, strict=True))
    return Places(list(points), (heads[0], heads[1]), degrees)


def _joined(row: Row, columns: list[int]) -> str:
    cells = [row.cell(column) for column in columns]
    if len(cells) == 1 or not cells[0]:
        return cells[0]
    while not cells[-1]:
        cells.pop()
    return " ".join(cell or "0" for cell in cells) if cells[1:] else f"{cells[0]}°"


def _numbers(texts: list[str], trust_point: bool, *, degrees: bool) -> Values:
    """No angle is in the thousands, so in degrees 1,208 is a decimal."""
    found = readings(texts).values()
    small = [values for values in found if all(abs(value) <= 360 for value in values.values())]
    return small[0] if degrees and small else measurements(texts, trust_point=trust_point)


def _signed(values: list[float], title: str) -> list[float]:
    """Under a title such as "Longitude (°W)", people leave out the minus sign."""
    turned = re.search(r"\b(s|w|south|west)$", words(title)) and SAYS_DEGREES.search(title)
    return [-value for value in values] if turned and min(values) >= 0 else values


def _axis_of(title: str, hemispheres: set[str]) -> str | None:
    named = {"x" if letter in "EW" else "y" for letter in hemispheres if letter}
    if len(named) > 1:
        raise InputError(f"The column {excerpt(title)} holds both longitudes and latitudes.")
    return named.pop() if named else axis_named(title)
