"""Published tables, with more in them than counts, and the options that say what they are."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from eigentree import InputError, read_counts
from eigentree.cli import running, with_groups
from eigentree.cli.selection import SelectOptions
from eigentree.files import Selection, are_counts, read_sites, reading_of, require_counts
from eigentree.support.errors import collect_warnings

TABLES = Path(__file__).parent / "tables"
TEXT = (TABLES / "clean.csv").read_text()
CLEAN = pd.read_csv(TABLES / "clean.csv", index_col=0)
pytestmark = pytest.mark.filterwarnings("ignore::eigentree.EigentreeWarning")


def beside(title, *cells):
    return CLEAN.assign(**{title: cells}).to_csv()


def parsed(words):
    """The selection that a command makes of `words`."""
    app, found = typer.Typer(), []

    @app.command()
    @with_groups
    def command(select: SelectOptions):
        with running():
            found.append(select.selection)

    result = CliRunner().invoke(app, words)
    return found[0] if found else result


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("clean.csv", []),
        ("dates.csv", ["StartAD", "EndAD"]),
        ("grid_references.csv", ["x_utm33n", "y_utm33n", "cat_nr"]),
        ("text_columns.csv", ["Valley", "Phase"]),
        ("long.csv", []),
    ],
)
def test_tables_that_need_no_option(read, name, left_out):
    frame, warned = read(read_counts, (TABLES / name).read_text())
    assert frame.equals(CLEAN) and all(title in warned for title in left_out)
    assert [part.name for part in reading_of(frame).left_out] == left_out


@pytest.mark.parametrize("options", [{}, {"names": "period"}, {"names": "1"}])
def test_numbered_periods(options):
    assert read_counts(TABLES / "numbered_periods.csv", **options).equals(CLEAN.set_axis([*"4321"]))


def test_halves_are_counts(read):
    frame, warned = read(read_counts, (TABLES / "halves.csv").read_text())
    with collect_warnings() as doubts:
        require_counts(frame, "Resampling")
    assert frame.loc["Ash"].tolist() == [89.5, 10.5, 0] and not warned and not doubts
    assert not are_counts([[0.5, 0.5], [1, 0]]) and not are_counts([[1.25, 3], [2, 7]])


@pytest.mark.parametrize(
    ("name", "names", "rows", "first", "last", "types"),
    [
        ("nelson", "Depth", 10, "Corrugated", "Type_III", 7),
        ("bornholm", "Site", 77, "N2c", "A2e", 39),
        ("michelsberg", "Unnamed: 0", 109, "to3", "t1a", 35),
        ("munsingen", "grave", 59, "type 1", "type 70", 70),
    ],
)
def test_published_tables_need_no_option(archive, name, names, rows, first, last, types):
    path = archive / "dated" / f"{name}.csv"
    whole = pd.read_csv(path, dtype={names: str}).set_index(names)
    for selection in (Selection(), Selection(types=[f"{first}..{last}"])):
        frame, places = read_sites(path, selection=selection)
        assert frame.shape == (rows, types) and are_counts(frame)
        assert frame.astype(float).equals(whole.loc[:, first:last].astype(float))
        assert (places is not None) == (name == "michelsberg")


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("mean_date", (940, 1040, 1100, 1230)),
        ("cal BP", (4100, 3900, 900, 350)),
        ("AD", (900, 1020, 1060, 1180)),
        ("Beginn", (-900, -700, -650, 20)),
        ("Inv. No.", (17, 4, 52, 31)),
        ("Period", (1, 1, 2, 3)),
        ("Area", (15, 200, 40, 75)),
        ("Weight (g)", (1500, 200, 40, 75)),
        ("Fläche", (1.3, 2, 0.25, 7.1)),
        ("Dug", ("1951-06-02", "1951-07-11", "", "1952-05-30")),
    ],
)
def test_columns_of_other_things(read, title, cells):
    frame, warned = read(read_counts, beside(title, *cells))
    assert frame.equals(CLEAN) and title in warned and "--keep" in warned


@pytest.mark.parametrize("title", ["AD", "End scraper", "Loom weight", "Type No. 3", "Point E"])
def test_types_with_misleading_names(read, title):
    frame, warned = read(read_counts, beside(title, 3, 14, 15, 9))
    assert frame[title].tolist() == [3, 14, 15, 9] and not warned


def test_numbers_give_away_columns_of_any_title(read):
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(rng.poisson(4, (30, 5)), [f"s{i}" for i in range(30)], [*"pqrst"])
    padded = counts.assign(kat=rng.permutation(30) + 1, abscisse=rng.integers(4e5, 5e5, 30))
    assert read(read_counts, padded.drop(columns="kat").to_csv())[0].equals(counts)
    assert read(read_counts, padded.drop(columns="abscisse").to_csv())[0].equals(counts)
    assert read(read_counts, padded.to_csv())[0].equals(counts)


@pytest.mark.slow
def test_no_type_is_lost_from_random_tables(read):
    rng = np.random.default_rng(1)
    for _ in range(150):
        rows, types = rng.integers(5, 40), rng.integers(4, 12)
        base = np.sort(rng.dirichlet(np.full(types, 0.7)))[::-1]
        shares = rng.dirichlet(base * rng.choice([5, 50, 500]) + 0.01, rows)
        sizes = rng.lognormal(rng.uniform(4, 8), rng.choice([0, 0.1, 0.5, 1]), rows).astype(int)
        frame = pd.DataFrame(rng.multinomial(sizes, shares)).add_prefix("t").add_prefix("s", axis=0)
        assert read(read_counts, frame.to_csv())[0].shape == frame.shape


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ((TABLES / "no_header.txt").read_text(), "--no-header"),
        ("Ash,North,90,10\nBirch,South,60,35\nCedar,South,3,5", "--no-header"),
        ("Campsite,101,205\nA,5,6\nB,7,8", "--header"),
        ("Hus,a,b\n7,1,2\n3,4,5", "--names"),
        (beside("Von", 900, 1020, 1060, 1180), "--drop"),
        (beside("Von", 900, 1020, 1060, 1180), "--keep"),
        (beside("Hof", 1, 2, "3a", 4), "--drop"),
        (TEXT + "Ash,1,2,3", "--repeats"),
        (TEXT.replace("Painted", "Plain"), "--repeats"),
        (TEXT + ",1,2,3", "--drop"),
        (TEXT + ",1,2,3", "--keep"),
        (TEXT + "Elm,1,2,3,4", "--drop"),
        (TEXT + "Valley total,185,135,81", "--drop"),
        (TEXT + "Valley total,185,135,81", "--keep"),
        ("Site,Level,Ware,Count\nA,1,Red,3\nA,1,Grey,4\nB,2,Red,5\nB,2,Grey,1", "--long"),
    ],
)
def test_the_option_that_a_refusal_names_gets_past_it(read, content, option):
    with pytest.raises(InputError) as refusal:
        read(read_counts, content)
    advice = re.search(
        rf'(?:use|with) ({option}( ("[^"]+"|\S*[^\s.,]))?)', str(refusal.value), re.I
    )
    frame, _ = read(read_counts, content, **parsed(shlex.split(advice[1])).keywords())
    assert min(frame.shape) > 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"types": "Corded..Painted"}, CLEAN.iloc[:, 1:]),
        ({"types": ["Painted", "Plain"]}, CLEAN.iloc[:, ::2]),
        ({"types": "Plain,Painted"}, CLEAN.iloc[:, ::2]),
        ({"drop": ["Ash", "Corded"]}, CLEAN.iloc[1:, ::2]),
        ({"drop": "Plain", "min_sherds": 70}, CLEAN.iloc[2:, 1:]),
    ],
)
@pytest.mark.parametrize("form", ["wide", "long", "turned"])
def test_a_selection_means_the_same_in_any_form(read, form, options, expected):
    content, more = {
        "wide": (TEXT, {}),
        "long": ((TABLES / "long.csv").read_text(), {"long": "Site,Type,Count"}),
        "turned": ("Table 3\n\n" + CLEAN.T.to_csv(), {"transpose": True}),
    }[form]
    assert read(read_counts, content, **options, **more)[0].equals(expected)


def test_positions_and_a_header_line(read):
    content = "a,1,2,3\nb,4,5,6\n" + TEXT
    frame, _ = read(read_counts, content, header=3, drop=["line 4", "column 3"])
    assert frame.equals(CLEAN.iloc[1:, ::2])
    bare, _ = read(read_counts, "1,2\n3,5", no_header=True, names="none")
    assert bare.to_dict("list") == {"column 1": [1, 3], "column 2": [2, 5]}


def test_repeats(read):
    added, _ = read(read_counts, TEXT + "Ash,1,2,3", repeats="add")
    apart, _ = read(read_counts, TEXT + "Ash,1,2,3", repeats="keep")
    assert added.loc["Ash"].tolist() == [91, 12, 3] and len(added) == 4
    assert apart.loc["Ash (2)"].tolist() == [1, 2, 3] and apart[:4].equals(CLEAN)


def test_sites_may_follow_their_valley(read):
    content = CLEAN.reset_index().set_axis([*"NNSS"]).rename_axis("Valley").to_csv()
    assert read(read_counts, content)[0].equals(CLEAN)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"types": "Plain..Paintd"}, "Did you mean 'Painted'"),
        ({"drop": "Birhc"}, "Did you mean 'Birch'"),
        ({"drop": "Site"}, "in use"),
        ({"names": "column 9"}, "Unknown column"),
        ({"header": 40}, "past the end"),
        ({"header": 1, "no_header": True}, "together"),
        ({"min_sherds": 101}, "the largest assemblage has 100"),
        ({"min_sherds": -1}, "at least 0"),
        ({"long": "Site,Plain"}, "NAME,TYPE,COUNT"),
        ({"repeats": "sum"}, "add, keep"),
        ({"types": [3]}, "must be"),
        ({"drop": ["Ash", "Birch", "Cedar", "Dogwood"]}, "--drop"),
        ({"drop": "Plain..Painted"}, "No column holds counts"),
    ],
)
def test_bad_selections(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read(read_counts, TEXT, **options)


def test_the_record_follows_the_frame_while_it_is_true(tmp_path):
    frame = read_counts(TABLES / "dates.csv", drop="Ash")
    frame.to_parquet(tmp_path / "counts.parquet")
    reading = reading_of(pd.read_parquet(tmp_path / "counts.parquet"))
    assert reading == reading_of(frame.copy()) and reading.selection == Selection(drop=["Ash"])
    assert (reading.file, reading.names, reading.sherds) == ("dates.csv", "Site", 300)
    assert "3 assemblages" in reading.summary and "StartAD, EndAD (dates)" in reading.summary
    assert json.loads(json.dumps(reading.as_dict()))["left_out"][0]["name"] == "Ash"
    assert reading_of(frame[1:]) is None and reading_of(CLEAN) is None


def test_a_selection_comes_back_from_its_command_line():
    selection = Selection(
        sheet="a b",
        transpose=True,
        header=2,
        types=["a..b", "-c"],
        drop=["line 3"],
        keep=["N"],
        min_sherds=5,
        long=("a", "b", "c"),
        repeats="add",
        xy=("e", "n"),
        units="degrees",
    )
    for each in (selection, Selection(no_header=True, names="2"), Selection()):
        assert parsed(each.arguments()) == each
    assert parsed(["--long", "a"]).exit_code == 2


def test_a_line_of_units_is_no_assemblage(read):
    assert read(read_counts, TEXT.replace("Ash,", ",sherds,sherds,sherds\nAsh,"))[0].equals(CLEAN)


def test_a_slip_in_a_long_table_is_pointed_out(read):
    slipped = (TABLES / "long.csv").read_text().replace("Birch,Plain", "Birch,plain")
    assert "'Plain' and 'plain'" in read(read_counts, slipped)[1]


def test_a_type_that_makes_up_most_of_every_sample_is_no_date(read):
    frame, warned = read(read_counts, "s,a,b,c\nA,480,10,0\nB,420,60,20\nC,450,5,30\nD,410,30,55")
    assert (frame.shape, warned) == ((4, 3), "")
