"""Files that earlier releases wrote. They are never to be made again.

Format 1, by commit aa2b6fa: `table.parquet` is 5 runs of `study.toml` with seed 7, and
`stopped.parquet.partial` the journal of the same call, interrupted. `joined.parquet` pools one
named graph with `null_models(9, runs=3, seed=7)`.

Format 2, by commit 6109b63: `mapped.parquet` is 4 runs of `mapped-study.toml` with seed 7, and
`mapped-counts.csv` the counts of run 1 of `distance`, which is its row 3.
"""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import eigentree as et
from eigentree.models import study_for
from eigentree.reference import table_bytes
from eigentree.seriation import map_distances
from eigentree.summaries import SUMMARIES, summarise
from eigentree.support.uploads import Upload
from toy_plan import flipped


@pytest.fixture
def files(tmp_path):
    return Path(shutil.copytree(Path(__file__).parent / "files", tmp_path / "files"))


@pytest.fixture
def places(files):
    points = tomllib.loads((files / "mapped-study.toml").read_text())["coordinates"]
    return pd.DataFrame(points, index=["x", "y"]).T.assign(degrees=True)


def groups(table):
    return {SUMMARIES[name].group for name in table.summaries()}


@pytest.mark.parametrize(
    ("name", "number", "held"), [("table", 1, {"graph"}), ("mapped", 2, {"graph", "counts", "map"})]
)
def test_a_table_opens_whole(files, name, number, held):
    table = et.read_table(files / f"{name}.parquet")
    pd.testing.assert_frame_equal(table.to_frame(), pd.read_parquet(files / f"{name}.parquet"))
    assert (table.metadata["format"], table.metadata["seed"]) == (number, 7)
    assert groups(table) == held and table.from_prior() is table
    assert not table.with_counts.any() and not table.log_weights.any()
    assert table.observation(0).counts is None


def test_a_joined_table_keeps_its_names(files):
    table = et.read_table(files / "joined.parquet")
    assert table.graph(0).name == "site.gml" and table.models[0] == "given"
    assert list(table.graph(0).edges(data="weight")) == [("Çatal", "007", None), ("007", "B", 0.5)]


def test_stored_summaries_mean_what_they_do_today(files, places):
    counts = pd.read_csv(files / "mapped-counts.csv", index_col=0)
    today = summarise(et.Data(counts=counts, coordinates=places))
    stored = et.read_table(files / "mapped.parquet").summaries()
    assert len(stored) >= 15
    for name, matrix in stored.items():
        assert matrix[3] == pytest.approx(today[name], rel=1e-5, abs=1e-6, nan_ok=True), name


@pytest.mark.parametrize("pooled", [False, True])
def test_written_again_it_loses_nothing_but_where_the_sites_are(files, places, pooled):
    old = table = et.read_table(files / "mapped.parquet")
    if pooled:
        new = et.simulate(et.read_study(files / "mapped-study.toml"), 2, workers=1)
        table = et.ReferenceTable.concat([old, new])
    et.write_table(table, path := files / "again.parquet")
    assert path.read_bytes() == table_bytes(table)
    again = et.read_table(path)
    frame = old.to_frame()
    pd.testing.assert_frame_equal(again.to_frame()[frame.columns][: len(old)], frame)
    for name, matrix in old.summaries().items():
        np.testing.assert_array_equal(again.summaries()[name][: len(old)], matrix)
    assert again.with_counts.tolist() == [False] * 8 + [True] * 4 * pooled

    assert "90.4712" not in json.dumps(again.metadata) and b"90.4712" not in path.read_bytes()
    recorded = again.metadata.get("parts", [again.metadata])[0]["study"]["models"]["distance"]
    true = map_distances(places, places.index)[np.triu_indices(5, 1)]
    assert pdist(recorded["coordinates"]) == pytest.approx(true, rel=1e-4)
    et.write_table(table, path, true_positions=True)
    assert "90.4712" in json.dumps(et.read_table(path).metadata)


@pytest.mark.parametrize(
    ("name", "study", "runs"), [("table", "study", 5), ("mapped", "mapped-study", 4)]
)
def test_a_finished_table_is_given_as_it_is_and_never_added_to(files, name, study, runs):
    path, study = files / f"{name}.parquet", et.read_study(files / f"{study}.toml")
    before = path.read_bytes()
    table = et.simulate(study, runs, seed=7, path=path)
    assert table.metadata["version"] == "0.1.0" and study_for(table, table.models[1], study)
    with pytest.raises(et.InputError, match=r"holds runs of Eigentree 0\.1\.0") as info:
        et.simulate(study, runs + 1, seed=7, path=path)
    assert "delete" not in str(info.value) and path.read_bytes() == before


def test_an_unfinished_table_is_left_alone(files):
    before = {file: file.read_bytes() for file in files.rglob("*") if file.is_file()}
    with pytest.raises(et.InputError, match=r"partial: holds runs of Eigentree 0\.1\.0"):
        et.simulate(et.read_study(files / "study.toml"), 5, seed=7, path=files / "stopped.parquet")
    assert {file: file.read_bytes() for file in files.rglob("*") if file.is_file()} == before


@pytest.mark.slow
def test_a_flip_in_a_footer_without_a_seal_never_aborts(files):
    content = (files / "table.parquet").read_bytes()
    footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    refusals = []
    for bit in range(8 * footer, 8 * footer + 4_000):
        try:
            assert et.read_table(Upload("t.parquet", flipped(content, bit))).runs
        except et.InputError as error:
            refusals.append(str(error))
    # This one is a column whose type has changed, which pyarrow cannot describe and survive.
    assert any("Unencoded byte array" in refusal for refusal in refusals)
