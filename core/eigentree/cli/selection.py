"""The options that say what a table of counts is, for every command that reads one."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, overload

import typer

from eigentree import files
from eigentree.files.folders import load_file
from eigentree.files.tables.selection import Selection
from eigentree.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_Text = str | None
_Texts = list[str] | None


def _option(metavar: str | None, text: str, *flag: str) -> Any:
    return typer.Option(*flag, metavar=metavar, help=text, rich_help_panel="Reading the counts")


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
    transpose: Annotated[bool, _option(None, "The file has a row per type.", "--transpose")] = False
    header: Annotated[int | None, _option("LINE", "The line that holds the titles.")] = None
    no_header: Annotated[bool, _option(None, "No line holds titles.", "--no-header")] = False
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
        bool, _option(None, "The rows are one community's phases or levels.", "--one-site")
    ] = False
    dates_run: Annotated[
        _Text, _option("forward|back", "Higher dates, or later rows, are later or earlier.")
    ] = None

    @property
    def selection(self) -> Selection:
        return Selection(**{name: value for name, value in vars(self).items() if value is not None})

    @overload
    def read_dated(
        self, counts: Path, coordinates: Path | None = ..., option: str = ...
    ) -> tuple[pd.DataFrame, pd.DataFrame | None, pd.DataFrame | None]: ...
    @overload
    def read_dated(
        self, counts: Path | None, coordinates: Path | None = ..., option: str = ...
    ) -> tuple[pd.DataFrame | None, pd.DataFrame | None, pd.DataFrame | None]: ...
    def read_dated(
        self, counts: Path | None, coordinates: Path | None = None, option: str = "--counts"
    ) -> tuple[pd.DataFrame | None, pd.DataFrame | None, pd.DataFrame | None]:
        """The counts, any coordinates and any dates; say what was read. `option` gives `counts`."""
        selection = self.selection
        if counts is None:
            for given in selection.arguments()[:1] + ["--coordinates"] * (coordinates is not None):
                raise InputError(f"{given} needs {option}.")
            return None, None, None
        upload = load_file(counts)
        frame, places = files.read_sites(upload, coordinates, selection)
        if reading := files.reading_of(frame):
            typer.echo(reading.summary, err=True)
        return frame, places, files.read_dates(upload, selection)


def read_values(counts: pd.DataFrame | None) -> dict[str, Any]:
    """What a command's JSON says of how its counts were read."""
    reading = files.reading_of(counts)
    return {} if reading is None else {"read": reading.as_dict()}
