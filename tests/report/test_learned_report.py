"""Reports under the learned loss, on counts and on networks."""

import re
import runpy
from pathlib import Path

import networkx as nx
import pytest

import eigentree as et
from reports import command_of, enclosed, findings, recipe_of, section, skip_drawing, words

pytestmark = pytest.mark.slow

POTTERS = re.compile(r"sherd|assemblage|seriat|potter|communities|\btypes\b", re.IGNORECASE)
SHEET = """Site,Valley,x,y,Plain,Incised,Red,Punctate,Brushed
A,north,1000,9000,90,8,2,1,3
B,north,2000,7000,70,22,6,2,4
C,north,3500,8000,50,35,10,5,2
D,south,5000,4000,30,40,22,8,5
E,south,6000,5000,15,30,40,15,3
F,south,8000,1000,5,15,45,35,4
G,south,9000,2000,2,6,30,60,6
Spoil,south,9500,2500,20,20,20,20,20
"""
STUDY = """
network = "distance"
population = 30
generations = 20
slices = 3
burn_in = 20
migration = { log = [0.001, 0.3] }
[models.even]
decay = 0
[models.near]
decay = { log = [3, 30] }
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def coin_flips(rng, density):
    return nx.gnp_random_graph(16, density, seed=rng)


def triangles(graph):
    return sum(nx.triangles(graph).values())


def edge_gap(first, second):
    return abs(first.number_of_edges() - second.number_of_edges())


@pytest.fixture(scope="module")
def networks():
    models = {
        "sparse": {"simulator": coin_flips, "density": (0.1, 0.3)},
        "ring": {"family": "small-world", "nodes": 16},
    }
    return et.simulate(et.Study(models), runs=30, workers=1)


def page_at(path):
    return Path(path).read_text("utf-8")


def unpack(page):
    for name, content in enclosed(page).items():
        Path(name).write_bytes(content)


def test_a_report_on_counts_says_what_was_read_done_and_assumed(cli_json, monkeypatch):
    Path("my sites.csv").write_text(SHEET)
    Path("study.toml").write_text(STUDY)
    selection = ("--drop", "Spoil")
    cli_json(
        "simulate", "study.toml", "--like", "my sites.csv", *selection, "--runs", 100, "-o", "t"
    )
    given = ("--counts", "my sites.csv", *selection, "--table", "t", "--learned", "--seed", 3)
    first = cli_json("report", *given, "--earliest", "A", "-o", "first.html")
    page = page_at("first.html")

    opening = words(page[page.index("<main>") : page.index("<nav>")])
    assert cli_json("choose", *given)["summary"] in opening
    assert words(re.search('<b id="verdict">(.*?)</b>', page)[1]).lower() == first["verdict"]
    assert "date and place are unrelated" in opening
    for fact in ("7 assemblages", "5 types", "Valley", "Spoil", "--drop Spoil"):
        assert fact in section(page, "data")
    assert "from “A” to “G”, earliest first" in section(page, "order")
    counts = et.read_counts("my sites.csv", drop=["Spoil"])
    places = et.read_coordinates("my sites.csv")
    spatial = et.spatial_test(et.seriate(counts), places, seed=3)
    assert spatial.summary in section(page, "order")
    shown = set(re.findall('id="figure-(.*?)"', page))
    assert {"ford", "order", "map", "deciding", "estimates", "fit-counts", "fit-map"} <= shown
    assert "spectra" not in shown
    of = first["leaders"][0]
    estimated = et.estimate(et.Data(None, counts, places), et.read_table("t"), of=of, seed=3)
    one = estimated.parameters["migration"]
    assert f"{one.low:.3g} to {one.high:.3g} {one.coverage:.0%}" in section(page, "result")
    for fact in ("by continuity", "log-uniform from 3 to 30", "of the map", "Lipo 2016", "Pudlo"):
        assert fact in section(page, "methods")

    skip_drawing(monkeypatch)
    assert findings(page_at(cli_json(*command_of(page))["path"])) == findings(page)

    # From Python the inputs are enclosed, already selected.
    data = et.Data(counts=counts, coordinates=places)
    settings = {"earliest": "A", "seed": 3, "path": "second.html"}
    et.write_report(data, et.read_table("t"), et.Loss(learned=True), **settings)
    unpack(second := page_at("second.html"))
    assert findings(page_at(cli_json(*command_of(second))["path"])) == findings(page)


def test_runs_made_for_other_counts_are_named_in_the_opening(monkeypatch):
    skip_drawing(monkeypatch)
    counts = et.read_counts(et.sample_file("simulated-counts.csv"))
    models = {name: {"network": "complete"} for name in "ab"}
    quick = {"population": 20, "generations": 5, "burn_in": 5}
    table = et.simulate(et.Study({n: m | quick for n, m in models.items()}), runs=3, like=counts)
    choice = et.write_report(counts.iloc[:, :4] * 2, table, path="report.html")
    page = page_at("report.html")
    cautions = [warning for warning in choice.warnings if "sherds" in warning]
    assert cautions
    assert all(one in words(page[: page.index("<nav>")]) for one in cautions)


@pytest.mark.parametrize(
    ("loss", "stated", "untrue"),
    [
        (et.Loss(learned=True, summaries=[triangles]), "of our own (triangles)", "eigenvalues"),
        (edge_gap, "our own function edge_gap", "squared differences"),
    ],
)
def test_a_network_s_report_reads_truly_and_its_script_reproduces_it(
    networks, loss, stated, untrue, monkeypatch
):
    skip_drawing(monkeypatch)
    observed = nx.gnp_random_graph(16, 0.2, seed=1)
    et.write_report(observed, networks, loss, et.Acceptance(quantile=0.2), path="first.html")
    page = page_at("first.html")
    assert not POTTERS.findall(words(page))
    assert stated in section(page, "methods")
    assert untrue not in section(page, "methods")
    assert "coin_flips" in section(page, "methods")
    assert "uniform from 0.1 to 0.3" in section(page, "methods")
    unpack(page)
    Path("again.py").write_text(recipe_of(page))
    runpy.run_path("again.py", {"nx": nx})
    # No file holds a simulator, so the second report predicts from the runs that it has.
    first, second = (
        re.sub("<h3>Predictions.*?</section>", "</section>", one, flags=re.DOTALL)
        for one in (page, page_at("report.html"))
    )
    assert findings(second) == findings(first)
    assert "no file holds a simulator" in section(page, "reproduce")


def test_a_report_without_estimates_says_why(monkeypatch):
    skip_drawing(monkeypatch)
    priors = {"sparse": (0.1, 0.3), "dense": (0.6, 0.9)}
    models = {name: {"simulator": coin_flips, "density": prior} for name, prior in priors.items()}
    table = et.simulate(et.Study(models), runs=15, workers=1)
    observed = nx.gnp_random_graph(16, 0.2, seed=1)
    settings = et.Loss(learned=True), et.Acceptance(quantile=0.3)
    et.write_report(observed, table, *settings, path="report.html")
    said = "No estimates. An estimate needs 20 or more graphs of 'sparse', which has 15."
    assert said in words(page_at("report.html"))
