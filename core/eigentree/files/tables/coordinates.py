"""Where the assemblages are."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eigentree.files.folders import load_file
from eigentree.files.numbers import DASHES, is_number, measurements
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.axes import Axes, in_degrees, titled_axes
from eigentree.files.tables.rows import Row, Table, without_margins
from eigentree.files.tables.selection import Selection, one_column
from eigentree.files.tables.sheets import tables_in
from eigentree.files.tables.totals import names_a_total
from eigentree.files.tables.vocabulary import words
from eigentree.support.errors import InputError
from eigentree.support.uploads import PathOrUpload, Upload

if TYPE_CHECKING:
    import pandas as pd

_NAME_TITLES = ("assemblage", "assemblages", "assemblagename", "name", "site", "sitename", "label")
Point = tuple[str, float, float]


@dataclass(frozen=True)
class Places:
    """Named points, and the titles of the two columns that they came from."""

    points: list[Point]
    titles: tuple[str, str]
    units: str | None = None
    """Those that the table itself gives, as a saved frame does."""

    def frame(self, units: str | None, repairs: Repairs) -> pd.DataFrame:
        import pandas as pd

        frame = pd.DataFrame(self.points, columns=["assemblage", "x", "y"]).set_index("assemblage")
        positions = [(x, y) for _, x, y in self.points]
        frame.attrs["degrees"] = in_degrees(self.titles, positions, units or self.units, repairs)
        # pandas drops `attrs` in a join, and keeps a column.
        return frame.assign(degrees=True) if frame.attrs["degrees"] else frame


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
    selection, upload = Selection(**said), load_file(source)
    places, repairs = places_in(upload, selection)
    with repairs, repairs.reading(upload.name):
        return places.frame(units, repairs)


def places_in(
    upload: Upload, selection: Selection, wanted: Collection[str] = ()
) -> tuple[Places, Repairs]:
    """From the first sheet with coordinates. Its column of names has the most of `wanted`."""
    refusals = []
    with closing(tables_in(upload, selection.sheet)) as tables:
        for sheet, others, read in tables:
            repairs = Repairs(upload.name)
            try:
                table = read(repairs)
                titles, rows = _header(table, selection, repairs, bare=not others)
                axes = _axes(titles, selection)
            except InputError as error:
                refusals.append(error)
                continue
            if others:
                repairs.note(
                    "Of several sheets, the first with coordinates was read", excerpt(sheet)
                )
            with repairs.reading(upload.name):
                side = _name_column(titles, rows, axes, selection, wanted)
                sites = _sites(titles, rows, side, table, repairs)
                named = [(str(row.cell(side)), row) for row in sites]
                return places_of(named, titles, axes, table, repairs), repairs
    raise InputError(f"{upload.name}: {refusals[0]}")


def _header(
    table: Table, selection: Selection, repairs: Repairs, *, bare: bool
) -> tuple[list[str], list[Row]]:
    """`bare` allows the guess that a first line of a name and two numbers is no header."""
    first, *rows = without_margins(table, repairs)
    bare = bare and sum(map(is_number, first.cells[1:])) > 1 and not any(titled_axes(first.cells))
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


def _sites(
    titles: list[str], rows: list[Row], side: int, table: Table, repairs: Repairs
) -> list[Row]:
    sites = []
    for row in rows:
        if len(row.cells) > len(titles) and table.separator is not None:
            raise InputError(f"Line {row.line} has more cells than the header.")
        if names_a_total(row.cell(side)):
            repairs.note("Totals were left out", row.shown())
        else:
            sites.append(row)
    return sites


def places_of(
    named: list[tuple[str, Row]], titles: list[str], axes: Axes, table: Table, repairs: Repairs
) -> Places:
    """The position in each row, under the name paired with it."""
    cells = (row.cell(axis) for _, row in named for axis in axes)
    values = measurements(cells, trust_point=table.trust_point)
    points: dict[Point, None] = {}
    for name, row in named:
        texts = [row.cell(axis) for axis in axes]
        if not name or all(text in ("", "NA", *DASHES) for text in texts):
            repairs.note("Rows without a name or a position were left out", row.shown())
            continue
        for axis, text in zip(axes, texts, strict=True):
            if not math.isfinite(values.get(text, math.nan)):
                raise InputError(
                    f"Row {excerpt(name)} (line {row.line}), column {excerpt(titles[axis])}: "
                    f"{excerpt(text)} is not a number. Write degrees as decimals, with a minus "
                    "sign for south and west."
                )
        points[name, values[texts[0]], values[texts[1]]] = None
    if not points:
        raise InputError("The table gives no positions.")
    said = {row.cell(titles.index("degrees")).lower() for _, row in named if "degrees" in titles}
    units = "degrees" if "true" in said else None
    return Places(list(points), (str(titles[axes.x]), str(titles[axes.y])), units)
