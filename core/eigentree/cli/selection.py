"""The options that say what a table of counts is, for every command that reads one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigentree import files
from eigentree.cli.options import flag, option
from eigentree.files.folders import load_file
from eigentree.files.tables.selection import Selection
from eigentree.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_Text = str | None
_Texts = list[str] | None
_PANEL = "Reading the counts"


def _option(metavar: str, text: str) -> Any:
    return option(_PANEL, text, metavar)


CoordinatesOption = Annotated[
    Path | None,
    _option("FILE", "Each assemblage's position, unless the counts have it in two columns."),
]
TruePositionsFlag = Annotated[
    bool,
    typer.Option(
        "--true-positions", help="Write the sites' true positions, not just their layout."
    ),
]


@dataclass(frozen=True)
class SelectOptions:
    """One for each field of `Selection`."""

    sheet: Annotated[_Text, _option("NAME", "The sheet of a workbook.")] = None
    transpose: Annotated[bool, flag(_PANEL, "The file has a row per type.", "--transpose")] = False
    header: Annotated[int | None, _option("LINE", "The line that holds the titles.")] = None
    no_header: Annotated[bool, flag(_PANEL, "No line holds titles.", "--no-header")] = False
    names: Annotated[
        _Text, _option("COLUMN", 'The assemblages\' names: a title, or "column 2".')
    ] = None
    types: Annotated[
        _Texts, _option("NAME|FIRST..LAST", "Count only these columns. Repeatable.")
    ] = None
    drop: Annotated[
        _Texts, _option("ROW_OR_COLUMN", 'Leave out: a name, "line 7" or "column 3". Repeatable.')
    ] = None
    keep: Annotated[
        _Texts, _option("ROW_OR_COLUMN", "Count it, whatever it looks like. Repeatable.")
    ] = None
    min_sherds: Annotated[int | None, _option("N", "Leave out assemblages with fewer sherds.")] = (
        None
    )
    long: Annotated[
        _Text, _option("NAME,TYPE,COUNT", "The columns of a table with a row per site and type.")
    ] = None
    repeats: Annotated[
        _Text, _option("add|keep", "Add rows of one name together, or keep them apart.")
    ] = None
    xy: Annotated[_Text, _option("X,Y", "The columns of the coordinates.")] = None
    units: Annotated[_Text, _option("degrees|metres", "Those of the coordinates.")] = None
    dates: Annotated[
        _Text, _option("COLUMN|FIRST,LAST", "Years, depths or phases, for all rows or some.")
    ] = None
    one_site: Annotated[
        bool, flag(_PANEL, "The rows are one community's phases or levels.", "--one-site")
    ] = False
    dates_run: Annotated[
        _Text, _option("forward|back", "Higher dates, or later rows, are later or earlier.")
    ] = None

    @property
    def selection(self) -> Selection:
        return Selection(**{name: value for name, value in vars(self).items() if value is not None})

    def refuse_without(self, counts: str, **others: object) -> None:
        """Refuse these options, and `others`, because the option `counts` was not given."""
        named = [f"--{name}" for name, value in others.items() if value is not None]
        if given := self.selection.arguments() + named:
            raise InputError(f"{given[0]} needs {counts}.")

    def read(
        self, counts: Path, coordinates: Path | None = None
    ) -> tuple[pd.DataFrame, pd.DataFrame | None, pd.DataFrame | None]:
        """The counts, any coordinates and any dates; say what was read."""
        upload, selection = load_file(counts), self.selection
        frame, places = files.read_sites(upload, coordinates, selection)
        if reading := files.reading_of(frame):
            typer.echo(reading.summary, err=True)
        return frame, places, files.read_dates(upload, selection)


def read_values(counts: pd.DataFrame | None) -> dict[str, Any]:
    """What a command's JSON says of how its counts were read."""
    reading = files.reading_of(counts)
    return {} if reading is None else {"read": reading.as_dict()}
