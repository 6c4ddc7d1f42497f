"""Positions as people write them, the map's unit, and the layout that is safe to share."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from eigentree import InputError, Selection, layout, read_coordinates, read_graph, read_sites
from eigentree.cli.main import app
from eigentree.seriation import in_degrees, map_distances
from eigentree.support.errors import collect_warnings

TABLES = Path(__file__).parent / "tables"
ASH, BIRCH = [-17.5, 37 + 12.5 / 60], [18.26, -0.1]
NORTH = "Site,lat,lon\nAsh,60,10\nBirch,60,11\n"
APART = 55_597  # Half of a degree of the equator, but for the curve.


@pytest.mark.parametrize(
    ("name", "ash"),
    [("dms", [17.5, 1.208333]), ("split", [127.5, 37.208333]), ("comma", [17.5, 1.208])],
)
def test_degrees_in_other_forms(name, ash):
    places = read_coordinates(TABLES / f"places_{name}.csv")
    assert places.loc["Ash", ["x", "y"]].tolist() == pytest.approx(ash) and in_degrees(places)


@pytest.mark.parametrize(
    ("titles", "ash", "birch", "xy"),
    [
        ("Lat;Long", "37°12′30″N;17°30′W", "0°06'S;18° 15' 36'' E", None),
        ("x;y", "N 37 12,5;W 17 30", "S 0 6;E 18 15,6", None),
        ("Latitud;Longitud", "37:12:30;-17:30:00", "-0:06:00;18:15:36", None),
        ("Breitengrad;Längengrad", "37d12m30s;17.5°W", "0.1S;18.26E", None),
        ("lat_d;lat_m;lat_s;lon_d;lon_m;lon_s", "37;12;30;-17;30;", "-0;6;0;18;15;36", None),
        ("Lat;a;b;c;Lon;d;e;f", "37;12;30;N;17;30;0;W", "0;6;0;S;18;15;36;E", None),
        ("LatDeg;LonDeg;LatMin;LonMin", "37;-17;12,5;30", "0;18;-6;15,6", None),
        ("lat;NS;lon;EW", "37.2083333;N;17.5;W", "0.1;S;18.26;E", None),
        ("Breite;Min;Länge;Min.", "37;12,5;-17;30", "-0;6;18;15,6", "Breite,Länge"),
    ],
)
def test_one_pair_of_places_in_a_file_or_beside_the_counts(read, titles, ash, birch, xy):
    text = f"Site;{titles};p;q\nAsh;{ash};9;1\nBirch;{birch};6;3"
    (counts, beside), _ = read(read_sites, text, selection=Selection(xy=xy))
    assert list(counts) == ["p", "q"]
    for places in (beside, read(read_coordinates, text, xy=xy)[0]):
        assert np.allclose(places[["x", "y"]], [ASH, BIRCH]) and in_degrees(places)


def test_whole_degrees_before_small_counts_stay_whole(read):
    (counts, places), _ = read(read_sites, "s,lat,lon,p,q\nA,37,17,9,1\nB,36,18,6,3")
    assert (list(counts), places["x"].tolist()) == (["p", "q"], [17, 18])


def test_a_title_may_give_the_hemisphere(read):
    assert read(read_coordinates, "s,Lat (°N),Long (°W)\nA,35,90")[0].loc["A", "x"] == -90


@pytest.mark.parametrize("xy", [None, "lat,lon", "lon,lat", "2,3"])
def test_titles_that_name_the_axes_win(read, xy):
    places, _ = read(read_coordinates, NORTH, xy=xy)
    assert map_distances(places, places.index)[0, 1] == pytest.approx(APART, abs=1)


def test_the_unit_survives_pandas(read):
    places, _ = read(read_coordinates, NORTH)
    more = pd.DataFrame({"valley": ["N", "S"]}, places.index)
    for frame in (
        places.join(more),
        more.merge(places, on="assemblage"),
        pd.concat([more, places], axis=1),
        pd.concat([places[:1], places[1:]]),
        pd.read_csv(io.StringIO(places.to_csv()), index_col=0),
        read(read_coordinates, places.to_csv())[0],
        pd.DataFrame({"latitude": [60, 60], "longitude": [10, 11]}, places.index),
    ):
        assert map_distances(frame, ["Ash", "Birch"])[0, 1] == pytest.approx(APART, abs=1)
    with pytest.raises(InputError, match="Only some"):
        in_degrees(pd.concat([places, pd.DataFrame({"x": [5e5], "y": [4e6]})]))
    with collect_warnings() as warned:
        in_degrees(pd.DataFrame({"x": [-90.5, -90.1], "y": [35.2, 35.6]}))
    assert "look like degrees" in warned[0]


@pytest.mark.parametrize("centre", [(-90, 35), (180, -17), (15, 78), (0, 0)])
def test_a_layout_keeps_distances_and_nothing_else(centre):
    x, y = (centre + np.random.default_rng(0).uniform(-3, 3, (12, 2))).T
    places = pd.DataFrame({"x": (x + 180) % 360 - 180, "y": y, "degrees": True, "note": x})
    flat = layout(places)
    assert list(flat) == ["x", "y"] and flat.min().tolist() == [0, 0] and not in_degrees(flat)
    assert np.allclose(map_distances(flat, range(12)), map_distances(places, range(12)), rtol=1e-3)
    assert layout(flat).equals(flat) and layout(places[::-1])[::-1].equals(flat)
    assert np.allclose(layout(places.assign(x=places["x"] + 77)), flat, atol=0.01)


def test_a_layout_is_the_same_wherever_the_grid_begins():
    places = pd.DataFrame(np.random.default_rng(0).uniform(0, 9e4, (9, 2)).round(1), None, [*"xy"])
    assert layout(places + np.array([767_520.3, 3_943_300.7])).equals(layout(places))


def test_seriate_writes_the_layout_unless_asked(tmp_path):
    words = ["seriate", str(TABLES / "grid_references.csv"), "-o", str(path := tmp_path / "g.gml")]
    assert CliRunner().invoke(app, [*words, "-o", str(tmp_path / "g.docx")]).exit_code == 2
    assert not path.exists()
    for more, x in (([], 412_300 - 398_150), (["--true-positions"], 412_300)):
        assert CliRunner().invoke(app, words + more).exit_code == 0
        assert read_graph(path).nodes["Ash"]["x"] == x
