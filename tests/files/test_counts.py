import io

import openpyxl
import pandas as pd
import pytest
import xlwt

from eigentree import InputError, read_coordinates, read_counts
from eigentree.files import require_counts, sheet_names
from eigentree.support.errors import collect_warnings

NAMES = ["007", "NA", "Çatalhöyük"]
TYPES = ["Plain", "Red", "Grey"]
VALUES = [[1528, 0, 13], [65, 23, 0], [4, 208, 6]]
CLEAN = "Site,Plain,Red,Grey\n007,1528,0,13\nNA,65,23,0\nÇatalhöyük,4,208,6\n"
ROWS = [["Site", *TYPES], *([name, *row] for name, row in zip(NAMES, VALUES, strict=True))]


def with_column(*cells, text=CLEAN, first=False):
    pairs = zip(text.splitlines(), cells, strict=True)
    return "".join(f"{cell},{line}\n" if first else f"{line},{cell}\n" for line, cell in pairs)


def assert_clean(frame):
    assert (list(frame.index), list(frame.columns)) == (NAMES, TYPES)
    assert frame.to_numpy().tolist() == VALUES and set(frame.dtypes.astype(str)) == {"int64"}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", sign) for sign in ("\t", ";", "|", ", ", "   ")),
        *(CLEAN.replace("\n", end) for end in ("\r", "\r\n", "\n\n", ",,\n", "\n,,,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        CLEAN.replace(",0", ","),
        CLEAN.replace("Site", ""),
        CLEAN.replace("Site", "Site:"),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace("Ç", "C\u0327"),
        CLEAN.replace("1528", "1\u202f528"),
        CLEAN.replace("1528", "1'528"),
        CLEAN.replace("1528", "1.528e3"),
        CLEAN.replace(",", ";").replace("1528", "1.528,00"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        with_column("", "", "", "", first=True),
    ],
)
def test_respellings_need_no_warning(read, content):
    frame, warned = read(read_counts, content)
    assert_clean(frame)
    assert not warned


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (CLEAN.encode("cp1252"), "Windows-1252"),
        ("Table 3,,,\n\n" + CLEAN, "line 1, 'Table 3'"),
        ("Sherds, by site\nExported:,2020\n" + CLEAN, "passed over"),
        ("Sherds, by site, level, ware, and year\n\n" + CLEAN, "passed over"),
        (",Undecorated,Painted,\n" + CLEAN, "passed over"),
        (CLEAN + "\nSource: a survey,,,", "passed over"),
        (CLEAN + "Empty,,,", "without any counts"),
        (CLEAN + "Total,1597,231,19", "Totals"),
        (CLEAN + "GRAND TOTAL:,1,2,3", "Totals"),
        (CLEAN.replace("NA,", "Subtotal,1528,0,13\nNA,"), "Totals"),
        (CLEAN.replace("Ç", "Phase I total,1593,23,13\nÇ"), "totals the others"),
        (with_column("Total coloured", 13, 23, 214), "totals the others"),
        (CLEAN + "Median,65,23,6\n% of total,86.5,12.5,1", "Totals"),
        (with_column("Depth (cm)", 10, 20, 30), "no types"),
        (with_column("long,lat", "5.5,9", "6,1", "7,7"), "no types"),
        (CLEAN.replace("Site,", ""), "one cell short"),
        (with_column("", 3, 1, 2, first=True)[1:].replace(",", " "), "one cell short"),
        (CLEAN + ",1597,231,19", "totals the others"),
        (CLEAN + "Yhteensä,1597,231,19", "totals the others"),
        (with_column("Sum", 1541, 88, 218), "Totals"),
        (with_column("", 1541, 88, 218), "totals the others"),
        (with_column("N", 1600, 90, 218), "totals the others"),
        (with_column("", 1541, 88, 218) + ",1597,231,19,1847", "totals the others"),
        (with_column("Red %", 0, 26.1, 95.4), "Percentages beside"),
        (with_column("Easting", 7675, 7222, 7250), "no types"),
        (with_column("X,Y", "5,9", "6,1", "7,7"), "no types"),
        (with_column("Notes", "", "wet", ""), "no types"),
        (with_column("", 0, 1, 2, first=True), "later column"),
        (CLEAN.replace(",0", ",-"), "Dashes"),
        (CLEAN.replace("23,0", "23"), "end early"),
        (CLEAN.replace("1528", '"1,528"'), "thousands"),
        (CLEAN.replace(",", ";").replace("1528", "1.528"), "thousands"),
        (CLEAN.replace("Site,", "").replace(",", "\t"), "one cell short"),
        (CLEAN.replace("NA,", "Site,Plain,Red,Grey\nNA,"), "repeated header"),
    ],
)
def test_repairs_are_reported(read, content, warning):
    frame, warned = read(read_counts, content)
    assert_clean(frame)
    assert warning in warned and warned.startswith("file.csv: ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *(
            (CLEAN.replace("23", cell), r"Row 'NA' \(line 3\), column 'Red'")
            for cell in ("n/a", "2?", "-1", "NaN", "inf", "#DIV/0!", "1_0", "2 3", "5²", "5%")
        ),
        (CLEAN.replace("NA", "007"), "'007' occurs twice, in lines 2 and 3"),
        (CLEAN.replace("Grey", "Red"), "'Red' occurs twice, in columns 3 and 4"),
        (CLEAN + ",1,2,3", "line 5 has no name"),
        (with_column("", 1, 2, 3), "column 5 has no name"),
        (CLEAN.replace("1528", "1,528"), "Line 2 has 5 cells"),
        (CLEAN.partition("\n")[2], "Line 1 holds numbers"),
        ("Site A,5,6\nSite B,7,8\nSite C,1,2", "Line 1 holds numbers"),
        ("Campsite,1,2,3\nB,7,8,1\nC,1,2,9", "Line 1 holds numbers"),
        ("Plain,Red,Grey\n10,3,7\n4,9,1", "'Plain', holds numbers that could be names or counts"),
        (CLEAN + "Valley total,1597,230,19", "'Valley total' could be a total"),
        ("s,a,b,c\nA,1,2,3\nB,2,1,1\nC,1,1,2\nD,4,4,6", "'D' could be a total"),
        ("s;a;b\nA;1.234;2.500\nB;3.100;4.000", "could be a decimal"),
        ("s\ta\tb\nA\t1,234\t2500\nB\t3\t4", "could be a decimal"),
        ("s;a;b\nA;1,5;2.5", "different decimal marks"),
        (CLEAN.replace("NA", '"NA'), "Line 3: a quotation mark"),
        ("site,fabric,found\nA,Red,3\nA,Grey,4\nB,Red,1", "--long site,fabric,found"),
        ("Site,Plain,Red\n", "a row per assemblage"),
        ("one\ntwo", "only one column"),
        ("", "empty"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(InputError, match=rf"^file\.csv: .*{cause}"):
        read(read_counts, content)


def test_a_row_that_is_a_sum_by_chance_stays(read):
    frame, warned = read(read_counts, "s,a,b,c\nA,10,0,5\nB,0,10,7\nC,10,10,12")
    assert list(frame.index) == ["A", "B", "C"] and "was kept" in warned


@pytest.mark.parametrize(
    "name",
    ["Total Wreck", "Sumner", "All-over corded", "Soma", "Lat", "10% grog", "Composite", "a; b"],
)
def test_true_names_stay(read, name):
    text = f"s,a,b,{name}\nA,1,2,0\nB,2,1,40\nC,5,5,11\n{name},1,90,100"
    frame, _ = read(read_counts, text)
    assert frame.shape == (4, 3) and frame.loc[name, name] == 100


def test_types_with_letters_for_names(read):
    frame, warned = read(read_counts, "s,M,X,Y,N\nA,1,2,3,30\nB,2,1,5,40\nC,5,5,0,11")
    assert (list(frame.columns), warned) == (["M", "X", "Y", "N"], "")


def test_semicolons_in_most_names(read):
    assert list(read(read_counts, "s,a,b\nA; top,1,2\nB; top,3,5")[0].index) == ["A; top", "B; top"]


def test_doubtful_rows_and_columns_are_reported(read):
    assert (
        "--drop leaves it out ('Shared')" in read(read_counts, with_column("Shared", 1.33, 2, 0))[1]
    )
    subtotal = "s,a,b,c\nA,100,200,300\nB,110,90,70\nPhase I,210,290,370\nC,5,6,7"
    assert "was left out ('Phase I')" in read(read_counts, subtotal)[1]


def test_numbers_as_names(read):
    frame, warned = read(read_counts, "site,101,205\n01,5,6\n1,7,8")
    assert (frame.to_dict("index"), warned) == (
        {"01": {"101": 5, "205": 6}, "1": {"101": 7, "205": 8}},
        "",
    )


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("s;a;b\nA;12,125;87,875\nB;50;50", [12.125, 87.875]),
        ("s,a,b,N\nA,12.125,87.875,40\nB,50,50,300", [12.125, 87.875]),
        ("s,a,b\nA,12%,88 %\nB,50%,50%", [0.12, 0.88]),
        ("s,a (%),b (%)\nA,12,88\nB,50,50", [0.12, 0.88]),
    ],
)
def test_percentages_are_read_but_are_not_counts(read, content, first):
    frame, _ = read(read_counts, content)
    assert frame.loc["A"].tolist() == first
    with pytest.raises(InputError, match=r"Resampling needs counts.*percentages"):
        require_counts(frame, "Resampling")


def test_whole_numbers_that_add_up_like_percentages_are_doubted():
    with collect_warnings() as warned:
        require_counts(pd.DataFrame(VALUES), "Resampling")
        assert not warned
        require_counts(pd.DataFrame([[33, 66], [50, 50], [1, 99]]), "Resampling")
    assert "like percentages" in warned[0]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.remove(book.worksheets[0])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                if cell == "#DIV/0!":
                    sheet.row(i).set_cell_error(j, cell)
                else:
                    sheet.write(i, j, cell)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls])
def test_sheets(read, save):
    other = [["site", 1, 2], [7, 1.234, 2], [8, 3, 4]]
    content = save(cover=[["Notes"], ["by hand"]], counts=[["A title"], [], *ROWS], other=other)
    assert read(sheet_names, content)[0] == ["cover", "counts", "other"]
    frame, warned = read(read_counts, content)
    assert_clean(frame)
    assert "the first with counts was read; --sheet picks another ('counts')" in warned
    assert read(read_counts, content, sheet="other")[0].loc["7", "1"] == 1.234
    with pytest.raises(InputError, match="Did you mean 'counts'"):
        read(read_counts, content, sheet="count")
    with pytest.raises(InputError, match=r"^file\.csv: "):
        read(read_counts, content[: len(content) // 3])


@pytest.mark.parametrize(("save", "cell"), [(xlsx, "#DIV/0!"), (xls, "#DIV/0!"), (xlsx, "=1+1")])
def test_an_error_or_an_uncalculated_formula_is_not_zero(read, save, cell):
    with pytest.raises(InputError, match=r"Row 'X' \(line 5\), column 'Red'"):
        read(read_counts, save(counts=[*ROWS, ["X", 1, cell, 3]]))


def test_an_error_on_another_sheet_is_harmless(read):
    counts = [[cell or None for cell in row] for row in ROWS]
    assert_clean(read(read_counts, xls(counts=counts, shares=[[], [1, 2, "#DIV/0!"]]))[0])


def test_text_has_no_sheets(read):
    assert read(sheet_names, CLEAN)[0] == []
    with pytest.raises(InputError, match="not a workbook"):
        read(read_counts, CLEAN, sheet="counts")


def test_the_archive_agrees_with_pandas(archive):
    for path in sorted(archive.glob("counts/*/*.txt"))[::10]:
        assert read_counts(path).equals(pd.read_csv(path, sep="\t", index_col=0))


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\n007,1.5,-2\nNA,3000,4",
        "Site\tNorthing\tEasting\n007\t-2\t1.5\n007\t-2\t1.5\nNA\t4\t3000\nlost\t\t",
        "Places\n\nLat (°);Long (°);Site\n-2;1,5;007\n4;3.000;NA",
    ],
)
def test_coordinates(read, text):
    frame, _ = read(read_coordinates, text)
    assert frame.to_dict("index") == {"007": {"x": 1.5, "y": -2}, "NA": {"x": 3000, "y": 4}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("site,a,b\nA,1,2", "easting and northing.*--xy"),
        ("site,x,y\nA,1,35°70", "Row 'A'.*column 'y'"),
    ],
)
def test_bad_coordinates(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(read_coordinates, text)
