"""Dates, depths and phases, and which way they run."""

import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, Selection, read_counts, read_dates, reading_of
from eigentree.files import read_grid
from eigentree.seriation import as_dates

N = np.nan


def table(title, cells):
    rows = (f"s{i};{cell};{9 * i % 7};{i * i}\n" for i, cell in enumerate(cells.split("|")))
    return f"Site;{title};p;q\n" + "".join(rows)


@pytest.mark.parametrize(
    ("title", "cells", "first", "last"),
    [
        ("Year", "900|c. 1020?||1250-75", [900, 1020, N, 1250], [900, 1020, N, 1275]),
        ("d", "500-400 BC|100 BC - AD 50|20 CE", [-500, -100, 20], [-400, 50, 20]),
        ("d", "5.200 v. Chr.|30 n. Chr.|52 av. J.-C.", [-5200, 30, -52], None),
        ("d", "3,000 ± 50 cal BP|4.5 ka|1850s AD", [-1100, -2550, 1850], [-1000, -2550, 1859]),
        ("d", "12th century|3rd c. BC", [1100, -300], [1200, -200]),
        ("cal BP", "4100|900", [-4100, -900], None),
        ("Year BC/AD", "-300|20", [-300, 20], None),
        ("Tiefe", "0,5|1,25", [-0.5, -1.25], None),
        ("Depth", "-10|-20", [-10, -20], None),
        ("d", "0-10 cm|10-20 cm", [-10, -20], [0, -10]),
        ("a;b", "5300;5200|5100;|4900;4700", [-5300, -5100, -4900], [-5200, -5100, -4700]),
        ("a;b", "25;75|70;150", [25, 70], [75, 150]),
        ("d", "IX|I/II|III-V|II|IV", [5, 0, 2, 1, 3], [5, 1, 4, 1, 3]),
        ("d", "2b|1|10|2|2a/b|2a", [2, 0, 3, 1, 1, 1], [2, 0, 3, 2, 2, 1]),
        ("d", "LH IIIB|LH IIIA2|LH II|LH IIIA1", [3, 2, 0, 1], None),
        ("d", "Phase 10|Phase 9|?", [1, 0, N], None),
        ("d", "Level 1|Level 2", [0, -1], None),
        ("d", "C|A|B|D", [2, 0, 1, 3], None),
        ("d", "Late Woodland|Early Woodland|Middle Woodland", [2, 0, 1], None),
        ("d", "I|II|III|IV|Munz", [0, 1, 2, 3, N], None),
    ],
)
def test_dates_rise_with_time(read, title, cells, first, last):
    selection = Selection(dates=title.replace(";", ","))
    dates, warned = read(read_dates, table(title, cells), selection=selection)
    np.testing.assert_allclose(dates[["first", "last"]].T, [first, last or first])
    assert ("Munz" in warned) == ("Munz" in cells)
    assert list(read(read_counts, table(title, cells), dates=selection.dates)[0]) == ["p", "q"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("Hallstatt|Latène|Bronze", "cannot be told from their names.*--dates-run"),
        ("E|M|L", "cannot be told"),
        ("EH I|MH II|LH I", "cannot be told"),
        ("500 BC|200", "'200' none"),
        ("100-200|400-300", "rises and .* falls"),
        ("900|1OOO|1100", "'1OOO': write a year"),
        ("|?", "No assemblage has a date"),
    ],
)
def test_dates_that_cannot_be_ordered(read, cells, cause):
    with pytest.raises(InputError, match=rf"^file\.csv: --dates d: .*{cause}"):
        read(read_counts, table("d", cells), dates="d")


def test_the_direction_is_said_and_can_be_turned(read):
    text = table("d", "Zapotec|Zapotec|Mixtec")
    for run, said in (("forward", "Zapotec (earliest)"), ("back", "Mixtec (earliest)")):
        assert said in reading_of(read(read_counts, text, dates="d", dates_run=run)[0]).summary
    counts, _ = read(read_counts, text, one_site=True)
    assert (
        list(counts.index) == ["s0", "s1", "s2"] and "s0 (earliest)" in reading_of(counts).summary
    )
    assert read(read_dates, text, selection=Selection(one_site=True))[0] is None
    turned, _ = read(read_dates, text, selection=Selection(one_site=True, dates_run="back"))
    assert turned["first"].tolist() == [2, 1, 0]


def test_rows_that_are_added_span_their_dates(read):
    text = "Site,Type,Count,Year\nA,p,1,900\nA,q,2,950\nB,p,3,\nB,q,5,1000"
    dates, _ = read(read_dates, text, selection=Selection(dates="Year"))
    assert dates.to_numpy().tolist() == [[900, 950, "900, 950"], [1000, 1000, "1000"]]


def test_clicks_choose_the_dates(read):
    text, selection = table("a;b", "1;2|3;4"), Selection()
    for column, role, dates in ((2, "dates", "b"), (1, "dates", "a,b"), (2, "out", "a")):
        selection = read(read_grid, text, selection=selection)[0].with_column(column, role)
        assert selection.dates == dates


@pytest.mark.parametrize(
    ("name", "column", "earliest", "latest", "undated"),
    [
        ("dated/nelson.csv", "Depth", "10", "1", 0),
        ("dated/bornholm.csv", "Period", "1a", "3b", 0),
        ("dated/michelsberg.csv", "mbk_phase", "I", "V", 14),
        ("dated/munsingen.csv", "grave", "grave 1", "grave 59", 0),
        ("merzbach/counts.csv", "column 1", "VII", "XIV", 0),
    ],
)
def test_published_dates(read, archive, name, column, earliest, latest, undated):
    dates, _ = read(read_dates, (archive / name).read_bytes(), selection=Selection(dates=column))
    ends = dates["label"][[dates["last"].idxmin(), dates["first"].idxmax()]].tolist()
    assert ends == [earliest, latest] and dates["first"].isna().sum() == undated


def test_dates_from_python():
    numbers = as_dates(pd.Series({1: 950, 2: 900.5, 9: 0}), [2, 1, 3])
    assert numbers[:2].to_numpy().tolist() == [[900.5, 900.5, "900.5"], [950, 950, "950"]]
    assert as_dates(numbers, [2, 1, 3]).equals(numbers) and numbers.loc[3, "label"] == ""
    phases = pd.Series(pd.Categorical(["a", "z"], ["z", "a"], ordered=True))
    assert as_dates(phases, [0, 1])["first"].tolist() == [1, 0]
    for wrong, cause in (
        (pd.DataFrame({"first": [2], "last": [1]}), "rise with time"),
        (pd.Series([1, 2], [0, 0]), "several dates"),
        ({"other": 1}, "name none"),
        ([1, 2], "must be a Series"),
    ):
        with pytest.raises(InputError, match=cause):
            as_dates(wrong, [0])
