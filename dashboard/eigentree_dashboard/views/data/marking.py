"""What a click on the sheet's grid means. Some choices take two or three clicks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from eigentree.files import Grid, Selection


class Tool(NamedTuple):
    title: str
    option: str
    """The command line's name for it, which is how a refusal names it."""
    prompts: tuple[str, ...]
    """One for each click that it takes."""


TOOLS = {
    "names": Tool("Names", "--names", ("Click the column that names the assemblages.",)),
    "types": Tool("Types", "--types", ("Click the first type's column.", "Now click the last.")),
    "header": Tool("Header row", "--header", ("Click the row that holds the columns' titles.",)),
    "xy": Tool(
        "Coordinates",
        "--xy",
        ("Click the column of x, easting or longitude.", "Now click y, northing or latitude."),
    ),
    "dates": Tool(
        "Dates",
        "--dates",
        ("Click the column of dates, depths or phases. For first and last dates, click both.",),
    ),
    "row": Tool(
        "Drop a row", "--drop, --keep", ("Click a row to leave it out, or to put it back.",)
    ),
    "column": Tool(
        "Drop a column",
        "--drop, --keep",
        ("Click a column to leave it out, or to make it a type.",),
    ),
    "long": Tool(
        "Long table",
        "--long",
        (
            "For one row per assemblage and type: click the column of the assemblages' names.",
            "Now click the column of the types' names.",
            "Now click the column of the counts.",
        ),
    ),
}
BY_ROW = ("header", "row")


@dataclass(frozen=True)
class Marking:
    tool: str = "names"
    clicked: tuple[int, ...] = ()
    """The columns so far, of a choice that needs more."""

    @property
    def prompt(self) -> str:
        return TOOLS[self.tool].prompts[len(self.clicked)]

    def click(
        self, grid: Grid, row: int | None, column: int | None
    ) -> tuple[Marking, Selection | None]:
        """The marking after a click, and the new selection if the click completes one."""
        at = row if self.tool in BY_ROW else column
        if at is None:
            return self, None
        clicked = (*self.clicked, at)
        if len(clicked) < len(TOOLS[self.tool].prompts):
            return replace(self, clicked=clicked), None
        return Marking(self.tool), _selection(self.tool, grid, clicked)


def _selection(tool: str, grid: Grid, clicked: tuple[int, ...]) -> Selection:
    at = clicked[0]
    match tool:
        case "header":
            return grid.with_row(at, "header")
        case "row":
            return grid.with_row(at, "assemblage" if grid.rows[at].role == "out" else "out")
        case "column":
            return grid.with_column(at, "type" if grid.columns[at].role == "out" else "out")
        case "names" | "dates":
            return grid.with_column(at, tool)
        case "types":
            return grid.with_types(min(clicked), max(clicked))
        case "xy":
            with_x = grid.with_column(at, "x")
            with_y = replace(grid, selection=with_x).with_column(clicked[1], "y")
            return replace(with_y, xy=(*(with_x.xy or ())[:1], *(with_y.xy or ())[1:]))
    names, types, counts = (f"column {column + 1}" for column in clicked)
    return replace(grid.selection, long=(names, types, counts), names=None, types=())
