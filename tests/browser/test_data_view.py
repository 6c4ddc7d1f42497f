"""The Data view in a real browser."""

import contextlib
import io
import re
import zipfile
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from scipy.stats import spearmanr

from eigentree import read_study, read_table, simulate
from eigentree.files import graph_bytes
from eigentree.reference.table import rows_of

COUNTS = (
    "site;plain;incised;<i>painted</i>\n"
    "<img src=x onerror=alert(1)>;90;10;0\n007;60;35;5\nÇatal;30;40;30\nNA;10;20;70\nLate;2;8;90\n"
)
QUICK = """
generations = 20
burn_in = 20
network = "complete"
models = { calm = { innovation = [1e-5, 1e-4] }, restless = { innovation = [1e-3, 1e-2] } }
"""
DRAG = """([name, text]) => {
    const dragged = new DataTransfer()
    dragged.items.add(new File([text], name))
    return dragged
}"""
# The labels in the chart, such as "split\n3 of 44 accepted", give each model's number of runs.
RUNS_DRAWN = """() => [...Bokeh.documents[0].all_models]
    .filter((model) => model.get_column?.("text"))
    .flatMap((source) => source.get_column("text"))
    .filter((label) => label.endsWith(" accepted"))
    .map((label) => Number(label.match(/of ([\\d,]+)/)[1].replace(",", "")))"""
PHASES = ["I", "I/II", "II", "II/III", "III", "III-V", "III/IV", "IV", "IV/V", "Munz", "V"]


def upload(page, what, name, content):
    buffer = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}
    page.locator(f".upload-{what} input[type=file]").set_input_files(file)


def press(page, label):
    page.get_by_role("button", name=label, exact=True).locator("visible=true").first.click()


def pick(page, menu, option):
    page.locator(menu).get_by_role("combobox").click()
    page.get_by_role("menuitem", name=option, exact=True).click()


def click_cells(page, tool, *texts):
    page.locator(".sheet-tools").get_by_role("button", name=tool).click()
    for text in texts:
        page.locator(".sheet-grid").get_by_text(text, exact=True).first.click()


def download(page, label, folder):
    with page.expect_download() as started:
        press(page, label)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def set_runs(page, runs):
    press(page, "Models and priors")
    page.get_by_label("Runs per model").fill(str(runs))


@pytest.fixture
def page(open_page):
    page = open_page("?view=Data")
    expect(page.locator(".reading")).to_contain_text("simulated-counts.csv")
    return page


def test_the_example_is_observed_only_on_request(page, tmp_path):
    set_runs(page, 0)
    press(page, "Simulate")
    expect(page.locator(".notice")).to_contain_text("at least 1")
    expect(page.locator(".observed")).to_contain_text("Mississippi")
    page.get_by_label("Runs per model").fill("5")
    expect(page.locator(".notice")).to_have_count(0)
    press(page, "Graph")
    for name in ("T03-1", "T03-2"):
        page.locator(".seriation circle", has_text=name).click()
        expect(page.locator(".pick-to")).to_contain_text(name)
    expect(page.locator(".battleships")).to_contain_text("2 on the marked path")
    for _ in range(2):
        assert len(nx.read_gml(download(page, "Graph as GML", tmp_path))) == 20
    press(page, "Use as the observed graph")
    expect(page.locator(".observed")).to_contain_text("simulated-counts.csv")


def test_an_upload_is_seriated_and_survives_a_reload_and_bad_files(page):
    dragged = page.evaluate_handle(DRAG, ["mine.csv", COUNTS])
    page.get_by_text("Drop a counts file").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator(".observed")).to_contain_text("mine.csv, continuity")
    expect(page.locator(".reading")).to_contain_text("<i>painted</i>")
    pick(page, ".pick-earliest", "Late")
    expect(page.locator(".seriation-notes")).to_contain_text("from “Late”")
    press(page, "Graph")
    expect(page.locator(".battleships")).to_contain_text("5 on the marked path")
    pick(page, ".pick-to", "Çatal")
    expect(page.locator(".battleships")).to_contain_text("3 on the marked path")

    upload(page, "counts", "empty.csv", "")
    expect(page.locator(".notice.error")).to_contain_text("empty.csv")
    upload(page, "coordinates", "places.csv", "site,x,y\n007,1,2\nNA,3,4\n")
    expect(page.locator(".notice.error")).to_contain_text(re.compile(r"places\.csv.*no position"))
    press(page, "frequency")
    expect(page.locator(".observed")).to_contain_text("mine.csv, frequency")
    expect(page.locator(".notice")).to_have_count(0)
    press(page, "Models and priors")
    upload(page, "study", "s.toml", '[models.a]\nnetwork = ["slice.gml"]')
    expect(page.locator(".notice.error")).to_contain_text("cannot name network files")

    page.wait_for_url(re.compile("observed=mine.csv.*frequency~.*seriation.to="))
    page.reload()
    expect(page.locator(".reading")).to_contain_text("mine.csv")
    expect(page.locator(".pick-to")).to_contain_text("Çatal")
    upload(page, "counts", "bad.csv", COUNTS.replace("35", "many"))
    expect(page.locator(".problem")).to_contain_text(re.compile(r"bad\.csv.*many"))
    expect(page.locator(".observed")).to_contain_text("mine.csv, frequency")
    click_cells(page, "Drop a row", "many")
    expect(page.locator(".reading")).to_contain_text("Read 4 assemblages")
    expect(page.locator(".observed")).to_contain_text("bad.csv, frequency")
    assert not page.locator("img[src=x]").count()


def test_percentages_seriate_by_frequency_but_cannot_be_matched(page):
    upload(page, "counts", "shares.csv", "site,a,b\nA,30.3,69.7\nB,10,90\nC,20,80\n")
    expect(page.locator(".observed")).to_contain_text("shares.csv")
    press(page, "Simulate")
    expect(page.locator(".notice")).to_contain_text("needs counts of sherds")
    press(page, "Graph")
    press(page, "frequency")
    expect(page.locator(".seriation-notes")).to_contain_text("confidence was set to 0")
    upload(page, "counts", "mine.csv", COUNTS)
    expect(page.get_by_label("Confidence")).to_have_value("0.95")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_workbook_offers_its_sheets(page):
    book = io.BytesIO()
    counts = pd.DataFrame(
        {"a": [9, 6, 4, 1], "b": [1, 4, 7, 9]}, pd.Index(list("WXYZ"), name="site")
    )
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"About": ["Dug in two seasons."]}).to_excel(
            writer, sheet_name="notes", index=False
        )
        counts.to_excel(writer, sheet_name="north")
        counts[:3].to_excel(writer, sheet_name="south")
    upload(page, "counts", "book.xlsx", book.getvalue())
    expect(page.locator(".reading")).to_contain_text("4 assemblages")
    expect(page.locator(".pick-sheet")).to_contain_text("north")
    pick(page, ".pick-sheet", "south")
    expect(page.locator(".reading")).to_contain_text("3 assemblages")


@pytest.mark.parametrize(
    ("name", "names", "types", "date"),
    [
        ("nelson", "Depth", ("Corrugated", "Type_III"), lambda t: t.Depth),
        ("bornholm", "Site", ("N2c", "A2e"), lambda t: t.Period.rank()),
        ("michelsberg", "Unnamed: 0", ("to3", "t1a"), lambda t: t.mbk_phase.map(PHASES.index)),
        ("munsingen", "grave", ("type 1", "type 70"), lambda t: t.index),
    ],
    ids=["nelson", "bornholm", "michelsberg", "munsingen"],
)
def test_a_published_table_goes_to_an_order_and_a_ford_diagram(
    page, archive, tmp_path, name, names, types, date
):
    path = archive / "dated" / f"{name}.csv"
    table = pd.read_csv(path)
    upload(page, "counts", path.name, path.read_bytes())
    expect(page.locator(".reading")).to_contain_text(path.name)
    if not page.locator(".problem").count():
        press(page, "Choose rows and columns")
    click_cells(page, "Names", names if names[0] != "U" else table[names][0])
    click_cells(page, "Types", *types)
    expect(page.locator(".sheet-options")).to_contain_text("..".join(types))
    if page.locator(".problem").count():
        pick(page, ".select-repeats", "Keep them apart")
    wanted = table.loc[:, types[0] : types[1]].columns
    expect(page.locator(".reading")).to_contain_text(f"and {len(wanted)} types")

    found = pd.read_csv(download(page, "Order as CSV", tmp_path), dtype={"assemblage": str})
    dates = dict(zip(table[names].astype(str), date(table), strict=True))
    known = found[found.assemblage.isin(dates)]
    assert len(found) == len(table) and (found.low <= found["rank"]).all()
    assert abs(spearmanr(known["rank"], known.assemblage.map(dates)).statistic) > 0.75
    ford = download(page, "Ford diagram as SVG", tmp_path)
    pages = list(zipfile.Path(ford).iterdir()) if ford.suffix == ".zip" else [ford]
    drawn = (ElementTree.fromstring(one.read_bytes()).findall(".//{*}text") for one in pages)
    assert set(wanted) <= {text.text for texts in drawn for text in texts}
    expect(page.locator(".ford .bk-Canvas")).to_be_visible()
    if name == "michelsberg":
        assert download(page, "Order as PDF", tmp_path).read_bytes().startswith(b"%PDF")
        press(page, "Map")
        expect(page.locator(".spatial")).to_contain_text("p = ")
        assert "flintbek_la48" in download(page, "Map as SVG", tmp_path).read_text("utf-8")


def test_runs_arrive_until_cancelled_and_then_carry_on(page, tmp_path):
    set_runs(page, "20,000")
    press(page, "Pick by hand")
    page.locator(".study-models").get_by_role("checkbox", name="conformist").click()
    press(page, "Simulate")
    expect(page.locator(".notice.error")).to_contain_text("'20,000' is not a number")
    page.get_by_label("Runs per model").fill("20000")
    page.locator(".prior-migration").get_by_label("to", exact=True).fill("0.2")
    page.get_by_role("button", name="Simulate", exact=True).dblclick()
    status = page.locator(".simulation-status")
    expect(status).to_contain_text("of 80,000 runs")
    page.wait_for_function(f"({RUNS_DRAWN})().length == 4")
    first = page.evaluate(RUNS_DRAWN)[0]
    page.wait_for_function(f"({RUNS_DRAWN})().every((runs) => runs > {first})")
    page.locator(".decide").get_by_role("button", name="Cancel").click()
    expect(status).to_contain_text("Stopped, with")

    table = read_table(saved := download(page, "Table", tmp_path))
    study = read_study(download(page, "Its study", tmp_path))
    assert table.models == ("complete", "split", "coalesce", "neighbours")
    assert table.metadata["study"]["models"]["split"]["migration"] == [0.05, 0.2]
    assert rows_of(table).slice(0, 4).equals(rows_of(simulate(study, 1)))
    assert len(simulate(study, table.runs["split"] + 1, path=saved)) == len(table) + 4

    press(page, "Simulate")
    assert status.locator("progress").evaluate("bar => bar.value") >= len(table)
    upload(page, "counts", "other.csv", COUNTS)
    expect(status).to_contain_text("Stopped, because")
    expect(page.locator(".awaiting")).to_be_visible()


def test_one_button_takes_a_study_to_a_verdict_and_a_report(page, tmp_path):
    set_runs(page, 100)
    upload(page, "study", "s.toml", QUICK)
    expect(page.locator(".study-models")).to_contain_text("Study of 2 models")
    press(page, "Analyse")
    expect(page.locator(".decide .estimates")).to_contain_text("innovation")
    expect(page.locator(".simulation-status")).to_contain_text("Finished, with 100 runs")
    verdict = page.locator(".simulation-verdict #summary").inner_text()
    report = download(page, "Report", tmp_path).read_text("utf-8")
    assert verdict.split(".")[0] in report and "Ford diagram" in report
    press(page, "Graph")
    press(page, "frequency")
    expect(page.locator(".awaiting")).to_be_visible()


def test_an_uploaded_graph_goes_to_a_verdict_among_families(page, tmp_path):
    upload(page, "graph", "karate.gml", graph_bytes(nx.karate_club_graph(), ".gml"))
    expect(page.locator(".graph-alone")).to_contain_text("34 nodes, 78 edges")
    set_runs(page, 60)
    press(page, "Analyse")
    expect(page.locator(".decide .posteriors")).to_contain_text("preferential")
    assert "preferential" in download(page, "Report", tmp_path).read_text("utf-8")
    assert set(read_table(download(page, "Table", tmp_path)).nodes) == {34}


def test_the_second_example_shows_its_counts_map_and_verdict(open_page):
    page = open_page("?view=Data&start=region&seriation.show=map")
    expect(page.locator(".reading")).to_contain_text("region-counts.csv")
    expect(page.locator(".spatial")).to_be_visible()
    expect(page.locator(".simulation-verdict")).to_contain_text("distance")


def test_closing_the_tab_stops_its_simulation(page, server):
    set_runs(page, 20_000)
    press(page, "Simulate")
    expect(page.locator(".simulation-status")).to_contain_text("left")
    process = psutil.Process(server.pid)

    def busy():
        """The server, or any of its workers."""
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            return any(one.cpu_percent(interval=0.5) >= 5 for one in family)
        return True

    assert busy()
    page.close()
    assert any(not busy() for _ in range(60))
