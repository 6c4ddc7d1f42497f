"""Coordinates and their units, and the grid on which a user points at them."""

import pytest

from eigentree import InputError, read_coordinates
from eigentree.files import Grid, Selection, read_grid, read_sites, reading_of
from eigentree.seriation import in_degrees
from eigentree.support.uploads import Upload

COUNTS = "Site,Plain,Red\nAsh,9,1\nBirch,6,3\nCedar,3,5\n"
PLACED = "Site,Plain,Red,{}\nAsh,9,1,-90.5,35\nBirch,6,3,-90,35.5\nCedar,3,5,-91,34\n"
POINTS = [[-90.5, 35], [-90, 35.5], [-91, 34]]


def file(text, name="places.csv"):
    return Upload(name, text.encode())


@pytest.mark.parametrize(
    ("titles", "options", "degrees", "doubted"),
    [
        ("lon,lat", {}, True, False),
        ("Longitude_WGS84,Latitude_WGS84", {}, True, False),
        ("x (deg),y (deg)", {}, True, False),
        ("x (m),y (m)", {}, False, False),
        ("Easting,Northing", {}, False, False),
        ("x,y", {}, False, True),
        ("x,y", {"units": "degrees"}, True, False),
        ("lon,lat", {"units": "metres"}, False, False),
        ("u,v", {"xy": "u,v", "units": "degrees"}, True, False),
    ],
)
def test_units(read, titles, options, degrees, doubted):
    text, selection = PLACED.format(titles), Selection(**options)
    alone, warned = read(read_coordinates, text, **options)
    assert ("--units" in warned) == doubted
    found = [alone]
    for counts, other in ((text, None), (COUNTS, file(text)), (text, file(text))):
        (frame, places), warned = read(read_sites, counts, coordinates=other, selection=selection)
        assert list(frame.columns) == ["Plain", "Red"] and ("--units" in warned) == doubted
        assert ("in degrees" in reading_of(frame).summary) == degrees
        found.append(places)
    assert all(p[["x", "y"]].to_numpy().tolist() == POINTS for p in found)
    assert all(in_degrees(p) is p.attrs["degrees"] is degrees for p in found)


def test_numbers_that_cannot_be_degrees(read):
    swapped = PLACED.format("lat,lon")
    for options in ({}, {"units": "degrees"}):
        with pytest.raises(InputError, match=r"no longitude and latitude.*--xy"):
            read(read_coordinates, swapped, **options)
    assert read(read_coordinates, swapped, xy="lat,lon")[0][["x", "y"]].values.tolist() == POINTS
    frame, warned = read(read_coordinates, "Site,lon,lat\nAsh,767520,3943300")
    assert not in_degrees(frame) and "too large for degrees" in warned


def test_a_file_without_a_header(read):
    frame, warned = read(read_coordinates, "Ash\t5000\t7000\nBirch\t6000\t8000")
    assert frame.to_numpy().tolist() == [[5000, 7000], [6000, 8000]] and "no header" in warned
    turned, _ = read(read_coordinates, "Ash 35 -90 12\nBirch 36 -91 7", xy="3,2")
    assert turned.loc["Ash"].tolist() == [-90, 35]


def test_a_file_is_matched_to_the_counts(read):
    other = file("site,code,x,y\nc,Cedar,5,600\nz,Yew,0,0\nb,Birch,3,400\na,Ash,1,200")
    selection = Selection(repeats="keep")
    (_, places), _ = read(read_sites, COUNTS + "Ash,1,1", coordinates=other, selection=selection)
    assert places["x"].to_dict() == {"Ash": 1, "Birch": 3, "Cedar": 5, "Ash (2)": 1}
    with pytest.raises(InputError, match=r"^places\.csv: .*no position for: Elm"):
        read(read_sites, COUNTS + "Elm,1,1", coordinates=other)


def test_a_gap_in_the_columns_stops_only_those_who_asked_for_them(read):
    text = PLACED.format("lon,lat") + "Elm,1,1,,"
    (frame, places), warned = read(read_sites, text)
    assert len(frame) == 4 and places is None and "no position for: Elm" in warned
    with pytest.raises(InputError, match="no position for: Elm"):
        read(read_sites, text, selection=Selection(xy=("lon", "lat")))


def test_a_long_table_with_positions(read):
    text = "Site,Type,Count,x,y\nA,p,1,500,7\nA,q,2,,\nB,p,3,600,8\nB,q,5,600,8"
    (frame, places), _ = read(read_sites, text)
    assert (frame.to_numpy().tolist(), places["x"].tolist()) == ([[1, 2], [3, 5]], [500, 600])


SHEET = file("Dig 1951\n\nk,Hus,p,q,r,u,v\n7,A,1,2,3,500,7\n3,B,4,5,7,900,9\n5,Mean,6,1,1,200,8\n")


def roles(parts):
    return " ".join(part.role for part in parts)


def test_a_grid_shows_what_was_guessed():
    grid = read_grid(SHEET)
    assert grid.lines == (1, 3, 4, 5, 6) and grid.cells[0] == ("Dig 1951", *[""] * 6)
    assert roles(grid.rows) == "out header assemblage assemblage out"
    assert grid.columns[1].role == "names" and grid.rows[4].reason == "a total"


def test_clicks_make_a_selection(read):
    grid = read_grid(SHEET)
    for click, *place in (
        (Grid.with_row, 1, "header"),
        (Grid.with_column, 5, "x"),
        (Grid.with_column, 6, "y"),
        (Grid.with_types, 4, 2),
        (Grid.with_column, 3, "out"),
        (Grid.with_row, 4, "assemblage"),
        (Grid.with_row, 2, "out"),
        (Grid.with_row, 3, "out"),
        (Grid.with_row, 3, "assemblage"),
    ):
        grid = read_grid(SHEET, click(grid, *place))
    assert roles(grid.columns) == "out names type out type x y" and grid.problem is None
    (frame, places), _ = read(read_sites, SHEET.content, selection=grid.selection)
    assert frame.to_dict("index") == {"B": {"p": 4, "r": 7}, "Mean": {"p": 6, "r": 1}}
    assert places["x"].tolist() == [900, 200]
    renamed = read_grid(SHEET, grid.with_column(0, "names"))
    assert roles(renamed.rows) == "out header out assemblage assemblage"


def test_a_table_that_is_refused_still_has_a_grid():
    bare = file("Ash,9,1\nBirch,6,3\nCedar,3,5")
    grid = read_grid(bare)
    assert "--no-header" in grid.problem and len(grid.cells) == 3
    assert read_grid(bare, grid.with_row(0, "assemblage")).problem is None
