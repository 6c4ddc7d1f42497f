import csv
import html
import io
import re
import shlex
import zipfile
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentree
from eigentree import Acceptance, Loss
from eigentree.report.repeating import shell_line
from reports import command_of, enclosed, findings, section, skip_drawing
from trees import stringy, table_of, uniform

MARKUP, FORMULA = "<img src=x onerror=alert(1)>", "=1+1"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_command_reproduces_a_report_made_from_files(cli_json, monkeypatch):
    skip_drawing(monkeypatch)
    table = table_of(a=(uniform, 30), b=(stringy, 30))
    Path("my runs").mkdir()
    for row in range(30):
        eigentree.write_graph(table.graph(row), f"my runs/{row}.gml")
    eigentree.write_table(table.select(["b"]), "b.parquet")
    eigentree.write_graph(table.graph(44), "observed.gml")
    first = cli_json(
        *("report", "observed.gml", "--model", "it's a=my runs", "--table", "b.parquet"),
        *("--trim", 0.7, "--weighted", "--quantile", 0.3, "--prior", "b=2", "--seed", 4),
        *("-o", "first.html", "--losses", "losses.csv", "--figures", "figures.zip"),
    )
    page = Path(first["path"]).read_text("utf-8")
    second = cli_json(*command_of(page))
    assert second["models"] == first["models"]
    assert findings(Path(second["path"]).read_text("utf-8")) == findings(page)
    assert sha256(Path("b.parquet").read_bytes()).hexdigest() in page
    assert enclosed(page)["losses.csv"] == Path("losses.csv").read_bytes()
    figures = {name.removesuffix(".svg") for name in zipfile.ZipFile("figures.zip").namelist()}
    assert figures == set(re.findall('id="figure-(.*?)"', page)) >= {"losses", "spectra", "fit"}


@pytest.mark.slow
def test_a_report_made_in_memory_encloses_what_its_command_needs(cli_json, monkeypatch):
    skip_drawing(monkeypatch)
    counts = eigentree.read_counts(eigentree.sample_file("simulated-counts.csv"))
    seriation = {"method": "frequency", "confidence": 0.9}
    eigentree.write_report(
        eigentree.seriate(counts, **seriation),
        table_of(nodes=20, a=(uniform, 30), b=(stringy, 30)),
        Loss(spectrum="heat"),
        Acceptance(tolerance=0.01),
        counts=counts,
        seriation=seriation,
        path="first.html",
    )
    page = Path("first.html").read_text("utf-8")
    for name, content in enclosed(page).items():
        Path(name).write_bytes(content)
    again = Path(cli_json(*command_of(page))["path"]).read_text("utf-8")
    assert "resamples of the sherds" in findings(page)
    assert "Not run" not in page
    assert findings(again) == findings(page)
    assert "seriated by frequency (Lipo, Madsen and Dunnell 2015)" in section(page, "methods")
    assert "90% binomial" in section(page, "methods")
    assert "NetLSD" in section(page, "methods")


@pytest.mark.slow
@pytest.mark.parametrize("learned", [False, True])
def test_names_stay_text_and_nothing_is_fetched(learned):
    table = table_of(**{MARKUP: (uniform, 20), FORMULA: (stringy, 20), "$x^$\x01": (uniform, 9)})
    observed = nx.relabel_nodes(table.graph(0), {"0": MARKUP, "1": "a\x01b"})
    observed.name = f"</title>{MARKUP}"
    eigentree.write_report(observed, table, Loss(learned=learned), path="report.html")
    page = Path("report.html").read_text("utf-8")
    assert html.escape(MARKUP) in page
    assert not re.search(r'<img|<script|<link|href="http|url\((?!#)', page)
    rows = csv.DictReader(io.StringIO(enclosed(page)["losses.csv"].decode("utf-8-sig")))
    assert not [row for row in rows if row["model"].startswith("=")]
    figures = zipfile.ZipFile(io.BytesIO(enclosed(page)["figures.zip"]))
    for name in figures.namelist():
        assert ElementTree.fromstring(figures.read(name)).tag.endswith("svg")


@pytest.mark.slow
def test_a_report_with_one_model_and_nothing_accepted_says_so():
    table = table_of(a=(uniform, 5))
    eigentree.write_report(nx.star_graph(3), table, Loss(), Acceptance(tolerance=0), path="r.html")
    page = Path("r.html").read_text("utf-8")
    assert "no posterior" in page
    assert "at least two models" in page
    assert "differ in size" in page


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"seed": -1}, "seed"),
        ({"table": [nx.path_graph(3)]}, "ReferenceTable"),
        ({"loss": "heat"}, "The loss"),
        ({"acceptance": 0.05}, "The acceptance"),
        ({"observed": "observed.gml"}, "graph"),
        ({"earliest": "A"}, "needs the counts"),
        ({"path": "missing/report.html"}, "does not exist"),
    ],
)
def test_bad_arguments_are_refused_and_an_earlier_report_is_kept(bad, cause):
    Path("r.html").write_text("earlier")
    usual = {"observed": nx.path_graph(14), "table": table_of(a=(uniform, 3)), "path": "r.html"}
    with pytest.raises(eigentree.InputError, match=cause):
        eigentree.write_report(**usual | bad)
    assert Path("r.html").read_text() == "earlier"


@given(st.lists(st.text("ab \\\"&|^<;,='é"), min_size=1))
def test_the_command_is_quoted_for_each_platform(words):
    assert shlex.split(shell_line(words, "linux")) == words
    assert windows_words(shell_line(words, "win32")) == words


def windows_words(line):
    """By Microsoft's rules for a C program's arguments. The shell must find no operator."""
    assert not re.search("[&|^<>]", re.sub('"[^"]*"', "", line))
    words, quoted = [""], False
    while line:
        slashes, rest = re.match(r"(\\*)(.*)", line).groups()
        if not rest.startswith('"'):
            words[-1] += slashes
            if rest[:1] == " " and not quoted:
                words.append("")
            else:
                words[-1] += rest[:1]
        else:
            words[-1] += slashes[: len(slashes) // 2]
            if len(slashes) % 2:
                words[-1] += '"'
            elif quoted and rest.startswith('""'):
                words[-1], rest = words[-1] + '"', rest[1:]
            else:
                quoted = not quoted
        line = rest[1:]
    return words
