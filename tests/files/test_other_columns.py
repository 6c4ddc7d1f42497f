"""Columns that are no types under titles that say nothing, and other programs' tables."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, lightest_tree, read_counts, read_graph
from eigentree.files import sheet_names

TABLES = Path(__file__).parent / "tables"
CLEAN = pd.read_csv(TABLES / "clean.csv", index_col=0)
RNG = np.random.default_rng(0)
COUNTS = pd.DataFrame(
    RNG.multinomial(RNG.integers(30, 400, 30), RNG.dirichlet([3, 2, 2, 1, 1, 0.5], 30)),
    [f"s{i}" for i in range(30)],
    [*"pqrstu"],
)
YEARS = RNG.integers(20, 4000, 30)
SHARES = 100 * COUNTS.div(COUNTS.sum(axis=1), axis=0)


@pytest.mark.parametrize(
    "name", ["coded_attributes.csv", "subtotals.csv", "percent_and_size.csv", "past.dat"]
)
def test_tables_that_hold_the_clean_counts(read, name):
    assert read(read_counts, (TABLES / name).read_text())[0].equals(CLEAN)


def test_french_dates_are_named(read):
    text = (TABLES / "dates_french.csv").read_text()
    with pytest.raises(InputError, match=r"'Debut', 'Fin'.*--drop Debut --drop Fin"):
        read(read_counts, text)
    assert read(read_counts, text, dates="Debut,Fin")[0].equals(CLEAN)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("types", "others"),
    [
        (COUNTS, {"lower": YEARS, "upper": YEARS + RNG.integers(30, 300, 30)}),
        (COUNTS, {"od": YEARS + 200, "do": YEARS}),
        (COUNTS, {"Datering": YEARS // 50 * 50}),
        (COUNTS, {"Alter": YEARS}),
        (COUNTS, {"Geschlecht": RNG.integers(1, 3, 30)}),
        (COUNTS, {"Ort": "Nord", "Alter": RNG.integers(0, 70, 30)}),
        (COUNTS, {"Fein": COUNTS.p + COUNTS.s, "Grob": COUNTS.q + COUNTS.u}),
        (COUNTS, {"Fein": COUNTS.t + COUNTS.u, "Yhteensä": COUNTS.sum(axis=1)}),
        (COUNTS, {"Effectif": COUNTS.sum(axis=1) + RNG.integers(0, 3, 30)}),
        (SHARES.round(1), {"Anzahl": COUNTS.sum(axis=1)}),
        (SHARES.round(), {"Anzahl": COUNTS.sum(axis=1)}),
        ((SHARES / 100).round(3), {"Anzahl": COUNTS.sum(axis=1), "Jahr": YEARS}),
        ((COUNTS > 20).astype(int), {"Edad": RNG.integers(5, 70, 30)}),
    ],
    ids=lambda given: " ".join(given) if isinstance(given, dict) else "",
)
def test_other_columns_are_left_out_or_named(read, types, others, side):
    text = types.assign(**others).iloc[:, ::side].to_csv()
    dropped = []
    for _ in range(len(others) + 1):
        try:
            frame, warned = read(read_counts, text, drop=dropped)
        except InputError as error:
            dropped += [title for title in others if f"--drop {title}" in str(error)]
    assert sorted(frame) == list(types) and all(t in warned or t in dropped for t in others)
    assert read(read_counts, types.to_csv())[1] == ""
    numeric = [title for title in others if title != "Ort"]
    assert {*read(read_counts, text, keep=numeric)[0]} == {*types, *numeric}


def test_a_rare_type_beside_samples_of_100_is_no_sample_size(read):
    counts = SHARES.round().assign(rare=np.arange(30) % 7 + 1)
    assert read(read_counts, counts.to_csv())[0].shape == counts.shape


def test_types_on_both_sides_of_a_remark(read):
    wide = COUNTS.assign(Remarks="wet").join(COUNTS[::-1].set_axis(COUNTS.index), rsuffix="2")
    assert read(read_counts, (wide.replace(range(1, 12), 0)).to_csv())[0].shape == (30, 12)


@pytest.mark.parametrize(
    ("present", "absent"), [("x", ""), ("✓", "-"), ("+", "0"), ("TRUE", "FALSE"), ("yes", "no")]
)
def test_marks_of_presence(read, present, absent):
    marks = CLEAN.map(lambda count: present if count else absent)
    for text, options in ((marks.to_csv(), {}), (marks.T.to_csv(), {"transpose": True})):
        assert read(read_counts, text, **options)[0].equals(CLEAN.clip(upper=1))
    assert read(read_counts, marks.reset_index().iloc[:, [1, 2, 3, 0]].to_csv(index=False))[
        0
    ].equals(CLEAN.clip(upper=1))
    assert read(read_counts, CLEAN.assign(Dug="yes", Burnt="no").to_csv())[0].equals(CLEAN)


def test_a_cross_among_counts_is_not_to_be_blanked(read):
    with pytest.raises(InputError, match="marks presence among counts"):
        read(read_counts, CLEAN.to_csv().replace("35", "x"))


def test_past_with_its_kinds_first_and_a_column_of_groups(read):
    rows = (f"Black\tDot\t{name}\t7\t{a}\t{b}\t{c}\n" for name, a, b, c in CLEAN.itertuples())
    text = ":\t\t\tGroup\t-\t-\t-\n\t\t\tg\tPlain\tCorded\tPainted\n" + "".join(rows)
    assert read(read_counts, text)[0].equals(CLEAN)


def ods(last='<t:table-cell o:value-type="float" o:value="4"><x:p>4,00</x:p></t:table-cell>'):
    def words(*texts):
        return "".join(f"<t:table-cell><x:p>{text}</x:p></t:table-cell>" for text in texts)

    blank = '<t:table-cell t:number-columns-repeated="16000"/>'
    rows = [
        words("Site", "p", "q") + blank,
        words("Ash<x:s/><x:span>Hill</x:span>")
        + '<t:table-cell o:value="7" t:number-columns-repeated="2"/>',
        words("Elm") + last,
    ]
    content = (
        '<o:document-content><s:style s:name="h"><s:table-properties t:display="false"/></s:style>'
        '<o:body><o:spreadsheet><t:table t:name="old" t:style-name="h"/><t:table t:name="counts">'
        + "".join(f"<t:table-row>{row}</t:table-row>" for row in rows)
        + f'<t:table-row t:number-rows-repeated="1048000">{blank}</t:table-row>'
        "</t:table></o:spreadsheet></o:body></o:document-content>"
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", content)
    return buffer.getvalue()


def test_an_opendocument_sheet(read):
    frame, warned = read(read_counts, ods(), "t.ods")
    assert frame.T.to_dict("list") == {"Ash Hill": [7, 7], "Elm": [4, 0]} and not warned
    assert read(sheet_names, ods())[0] == ["counts"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ods('<t:table-cell o:value="0"><x:p>#DIV/0!</x:p></t:table-cell>'), "DIV/0"),
        (ods('<t:table-cell t:formula="of:=1+1"/>'), "formula with no value"),
        (ods('<t:table-cell o:value="4" t:number-columns-spanned="2"/>'), "merged"),
        (ods('<t:table-cell o:value="4" t:number-columns-repeated="999999999"/>'), "cells"),
        (b"\x09\x04\x06\x00\x00\x00\x10\x00", "Excel 4"),
        (b"<html><table><tr><td>1,2</td></tr></table>", "web page"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_workbooks_are_refused_for_the_right_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"^t\.xls: .*{cause}"):
        read(read_counts, content, "t.xls")


@pytest.mark.parametrize(
    "text",
    [
        (TABLES / "zero_distance.csv").read_text(),
        ",A,B,C,D\nA\nB,0\nC,5,6\nD,9,8,2",
        "0 0 5 9\n0 0 6 8\n5 6 0 2\n9 8 2 0",
    ],
)
def test_a_distance_of_zero_is_an_edge(read, text):
    graph, _ = read(read_graph, text)
    assert graph.number_of_edges() == 6 and lightest_tree(graph, 3).weight == 7


def test_a_zero_that_may_be_no_edge_is_doubted_and_a_blank_is_not(read):
    text = ",A,B,C,D\nA,0,{0},1,9\nB,{0},0,60,2\nC,1,60,0,2\nD,9,2,2,0"
    graph, warned = read(read_graph, text.format(0))
    assert graph.number_of_edges() == 5 and "0 was read as no edge" in warned
    with pytest.raises(InputError, match="has 0 between 'A' and 'B'"):
        lightest_tree(graph, 3)
    assert lightest_tree(read(read_graph, text.format(""))[0], 3).weight == 5
