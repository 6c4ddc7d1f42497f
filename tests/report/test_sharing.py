"""Nothing that is written for sharing gives away where the sites are, or the user's folders."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import eigentree as et
from eigentree.choice import compare
from eigentree.support.progress import silent
from eigentree.workflow import examine
from reports import command_of, enclosed, findings, section, skip_drawing

pytestmark = pytest.mark.slow

SHEET = """Site,Date,Easting,Northing,Plain,Incised,Red,Punctate
A,1100,767521,3943307,90,8,2,1
B,1150,761583,3935529,70,22,6,2
C,1200,764377,3939871,50,35,10,5
D,1250,769913,3931163,30,40,22,8
E,1300,762249,3944419,15,30,40,15
F,1350,766031,3933641,5,15,45,35
G,1400,768457,3937793,2,6,30,60
"""
STUDY = """network = "distance"
population = 30
generations = 20
burn_in = 100
top_up = true
innovation = 0.003
migration = { log = [0.01, 0.3] }
[models.even]
decay = 0
[models.near]
decay = { log = [3, 30] }
"""
SITES = pd.read_csv(io.StringIO(SHEET), index_col=0)
SECRETS = [*map(str, SITES[["Easting", "Northing"]].to_numpy().ravel()), "Hidden digs"]


def contents(page):
    """The page without its enclosures' encoding, and then each enclosure as text."""
    yield " ".join(part.partition('"')[2] for part in f'"{page}'.split("base64,"))
    for name, content in enclosed(page).items():
        if name.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            yield from (archive.read(member).decode() for member in archive.namelist())
        else:
            yield content.decode("latin-1")


def leaks(*texts):
    return {secret for secret in SECRETS for text in texts if secret in text}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "Hidden digs").mkdir()
    (folder / "sites.csv").write_text(SHEET + "Empty,1500,767000,3940000,0,0,0,0\n")
    (folder / "study.toml").write_text(STUDY)
    return folder


def test_files_hold_only_the_layout_and_dates_are_reported(folder, cli_json, monkeypatch):
    given = ("--dates", "Date", "--study", folder / "study.toml", "--runs", 100)
    found = cli_json("analyse", folder / "sites.csv", *given, "-o", folder / "r.html")
    page, table = Path(found["path"]).read_text(), et.read_table(found["table"])
    assert not leaks(*contents(page), Path(found["study"]).read_text(), str(table.metadata))
    assert "dates" in found["groups"]
    assert "The dates take “" in section(page, "checks")
    assert {"figure-likeness", "figure-correspondence", "figure-map"} <= set(page.split('"'))

    skip_drawing(monkeypatch)
    selection = et.Selection(dates="Date")
    counts, places = et.read_sites(folder / "sites.csv", None, selection)
    graph = et.seriate(counts, coordinates=places, true_positions=True)
    graph.graph["corner"] = graph.edges["A", "B"]["from"] = SECRETS[0]
    data = et.Data(graph, counts, places, dates=et.read_dates(folder / "sites.csv", selection))
    et.write_report(data, table, path="shared.html")
    files = enclosed(page := Path("shared.html").read_text())
    assert not leaks(*contents(page))
    layout = pd.read_csv(io.BytesIO(files["coordinates.csv"]), index_col=0)
    assert np.allclose(pdist(layout), pdist(SITES[["Easting", "Northing"]]))
    for name, content in files.items():
        Path(name).write_bytes(content)
    again = Path(cli_json(*command_of(page))["path"]).read_text()
    assert findings(again) == findings(page)

    et.write_report(data, table, path="own.html", true_positions=True)
    assert leaks(*contents(Path("own.html").read_text())) == set(SECRETS[:-1])


def test_positions_that_a_table_was_asked_to_keep_stay_out_of_its_report(folder, monkeypatch):
    skip_drawing(monkeypatch)
    counts, places = et.read_sites(folder / "sites.csv")
    how = {"like": counts, "coordinates": places, "true_positions": True, "workers": 1}
    table = et.simulate(et.read_study(folder / "study.toml"), 3, **how)
    assert leaks(str(table.metadata))
    et.write_report(et.Data(counts=counts, coordinates=places), table, path="r.html")
    page = Path("r.html").read_text()
    Path("t.parquet").write_bytes(enclosed(page)["table.parquet"])
    assert not leaks(*contents(page), str(et.read_table("t.parquet").metadata))


def test_the_levels_of_one_site_are_not_tested_on_a_map(folder):
    counts, places = et.read_sites(folder / "sites.csv")
    data = et.Data(counts=counts, coordinates=places, one_site=True)
    table = et.simulate(et.standard_study(counts, one_site=True), 3, workers=1)
    result = examine(compare(data, table), silent)
    assert "order" in result.found and "spatial" not in {**result.found, **result.missing}
