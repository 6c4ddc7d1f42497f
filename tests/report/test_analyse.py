"""From a file of counts to a verdict and a report, by command and by function."""

import json
from pathlib import Path

import networkx as nx
import pytest

import eigentree as et
from eigentree.files import read_sites
from eigentree.reference.table import rows_of
from eigentree.support.errors import collect_warnings
from reports import command_of, words

COUNTS, PLACES = (et.sample_file(f"region-{name}.csv") for name in ("counts", "coordinates"))
STUDY = """network = "distance"
population = 20
generations = 10
burn_in = 300
top_up = true
migration = { log = [0.05, 0.5] }
innovation = { log = [2e-4, 3e-3] }
[models.even]
decay = 0
[models.distance]
decay = { log = [8, 20] }
"""
FLAT = {"population": 20, "generations": 5, "burn_in": 10, "migration": (0.8, 1), "top_up": True}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study.toml").write_text(STUDY)
    return et.read_study("study.toml")


def stop_in_the_real_runs(seen):
    def progress(done, total):
        if total == 400:
            seen.append(done)
            if done > 150:
                raise KeyboardInterrupt

    return progress


@pytest.mark.slow
def test_the_command_carries_on_and_leaves_what_remakes_it(study, cli, cli_json):
    counts, places = read_sites(COUNTS, PLACES)
    with pytest.raises(KeyboardInterrupt):
        stop = stop_in_the_real_runs(seen := [])
        et.analyse(counts, "r.html", coordinates=places, study=study, runs=200, progress=stop)
    given = ["analyse", str(COUNTS), "--coordinates", str(PLACES), "--study", "study.toml"]
    result = cli(*given, "--runs", 200, "-o", "r.html", "--json")
    assert f"Simulating: {seen[-1]} of 400" in result.stderr, result.stderr

    printed = json.loads(result.stdout)
    assert printed["winner"] == printed["estimates_of"] == "distance"
    assert printed["groups"] == ["graph", "counts", "map"] and printed["verdict"]
    assert printed["estimates"].keys() == {"migration", "innovation", "decay"}
    assert printed["estimates"]["decay"].keys() >= {"low", "median", "high", "coverage", "r2"}
    written = [printed[key] for key in ("path", "table", "study")]
    assert written == ["r.html", "r-table.parquet", "r-study.toml"]
    assert {file.name for file in Path().iterdir()} == {*written, "study.toml"}

    page = Path("r.html").read_text()
    assert printed["summary"] in words(page) and "date and place are unrelated" in words(page)
    settings = ["--method", "continuity", "--runs", "200", "--seed", "0", "-o", "r.html"]
    named = [Path(word).name for word in given]
    assert command_of(page) == named + settings
    again = et.simulate(et.read_study("r-study.toml"), 3)
    assert rows_of(again).equals(rows_of(et.read_table("r-table.parquet")).slice(0, 6))
    data = ("--counts", COUNTS, "--coordinates", PLACES, "--table", "r-table.parquet")
    assert cli_json("choose", *data, "--learned")["models"] == printed["models"]


@pytest.mark.slow
def test_unlike_data_are_doubted_before_the_runs_and_in_the_report(study):
    flat = et.Study({"a": {}, "b": {"conformity": 0.001}}, network="even", **FLAT)
    early = []
    with collect_warnings() as warnings:
        found = et.analyse(
            et.read_counts(COUNTS),
            "r.html",
            study=flat,
            runs=70,
            seriation={"method": "frequency"},
            progress=lambda done, total: early.append(list(warnings)) if total == 140 else None,
        )
    assert "nothing like these counts" in early[0][0]
    assert found.verdict == "no model fits" and found.summary in repr(found)
    assert "nothing like these counts" in words(found.path.read_text())
    assert 'method = "frequency"' in found.study.read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "needs the sites' coordinates"),
        (["--coordinates", PLACES, "--earliest", "Atlantis"], "Atlantis"),
        (["--coordinates", PLACES, "--runs", 0], "runs must be"),
        (["--coordinates", PLACES, "--seed", -1], "seed must be"),
        (["--coordinates", PLACES, "--method", "frequncy"], "Did you mean"),
        (["--coordinates", PLACES, "--workers", 1, "--scheduler", "x"], "not both"),
        (["-o", "study.toml"], "will not overwrite"),
        (["-o", "absent/r.html"], "does not exist"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(study, cli, options, cause):
    result = cli("analyse", COUNTS, "--study", "study.toml", "-o", "r.html", *options)
    assert result.exit_code == 2 and cause in result.stderr, result.stderr
    assert [file.name for file in Path().iterdir()] == ["study.toml"]


def test_a_study_beside_the_report_is_never_replaced(study, cli):
    Path("r-study.toml").write_text(edited := STUDY.replace("300", "400"))
    result = cli("analyse", COUNTS, "-o", "r.html")
    assert result.exit_code == 2 and "r-study.toml: holds another study" in result.stderr
    assert Path("r-study.toml").read_text() == edited


@pytest.mark.parametrize("made", ["with", "without"])
def test_a_change_of_true_positions_is_named_as_the_cause(study, cli, made):
    counts, places = read_sites(COUNTS, PLACES)
    earlier = study.like(counts, places, true_positions=made == "with")
    Path("r-study.toml").write_text(earlier.to_toml())
    et.simulate(earlier, 1, path="t.parquet", workers=1)
    now = ["--coordinates", PLACES, *["--true-positions"] * (made == "without")]
    for result in (
        cli("analyse", COUNTS, "--study", "study.toml", "-o", "r.html", *now),
        cli("simulate", "study.toml", "--like", COUNTS, "--runs", 2, "-o", "t.parquet", *now),
    ):
        assert result.exit_code == 2 and f"made {made} --true-positions" in result.stderr


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"counts": "counts.csv"}, "must be a DataFrame"),
        ({"counts": None}, "counts"),
        ({"study": "study.toml"}, "read_study"),
        ({"study": et.Study({"one": {"network": "even"}})}, "at least two"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_the_function_refuses_wrong_arguments(given, cause, tmp_path):
    with pytest.raises(et.InputError, match=cause):
        et.analyse(**{"counts": et.read_counts(COUNTS), "path": tmp_path / "r.html", **given})


def test_an_ending_that_is_not_a_report_s_is_refused(study, cli):
    Path("other.csv").write_text("mine")
    result = cli("analyse", COUNTS, "-o", "other.csv")
    assert result.exit_code == 2 and "end the name in .html" in result.stderr
    with pytest.raises(et.InputError, match=r"\.html"):
        et.analyse(et.read_counts(COUNTS), "other.csv")
    assert Path("other.csv").read_text() == "mine"


def test_a_table_refused_after_its_first_runs_leaves_nothing_behind(study, cli):
    Path("poor.toml").write_text(
        'network = "even"\ninitial_traits = 1\ninnovation = 0\nburn_in = 1\ngenerations = 1\n'
        "[models.a]\n[models.b]\n"
    )
    result = cli("analyse", COUNTS, "--study", "poor.toml", "-o", "r.html")
    assert result.exit_code == 2 and "Trying the models: " in result.stderr, result.stderr
    assert {file.name for file in Path().iterdir()} == {"study.toml", "poor.toml"}


def test_the_first_runs_are_kept_at_ctrl_c(study):
    counts, places = read_sites(COUNTS, PLACES)
    seen = []

    def stop(done, total):
        seen.append((done, total))
        if total == 120 and done > seen[0][0]:
            raise KeyboardInterrupt

    for _ in range(2):
        seen.clear()
        with pytest.raises(KeyboardInterrupt):
            et.analyse(counts, "r.html", coordinates=places, study=study, workers=1, progress=stop)
    assert seen[0][0] > 0


def nothing(rng):
    return nx.Graph()


def test_empty_graphs_are_not_blamed_on_the_counts_and_a_refusal_spares_older_runs(study):
    empty = et.Study({"a": {"simulator": nothing}, "b": {"simulator": nothing}})
    counts = et.read_counts(COUNTS)
    et.write_table(et.simulate(empty, 2, like=counts, workers=1), "r-table.parquet")
    with pytest.raises(et.InputError, match="returned an empty graph") as refusal:
        et.analyse(counts, "r.html", study=empty, runs=10, workers=1)
    assert "seriate" not in str(refusal.value) and "sherds" not in str(refusal.value)
    assert Path("r-table.parquet").exists()


def test_advice_follows_the_stored_cause_and_not_a_model_s_name(study):
    empty = et.Study({"too poor to seriate": {}, "b": {}}, simulator=nothing)
    with pytest.raises(et.InputError, match="returned an empty graph") as refusal:
        et.analyse(et.read_counts(COUNTS), "r.html", study=empty, runs=10, workers=1)
    assert "--min-sherds" not in str(refusal.value)


@pytest.mark.slow
def test_the_predictions_run_on_the_cluster_and_the_estimates_are_those_of_estimate(study):
    distributed = pytest.importorskip("distributed")
    counts = et.read_counts(COUNTS).iloc[:8, :5]

    def potters(rng, extra):
        distributed.get_worker()  # It raises anywhere else.
        return counts + rng.poisson(extra, counts.shape)

    own = et.Study({"few": {"extra": (0.0, 3)}, "many": {"extra": (3.0, 9)}}, simulator=potters)
    local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        found = et.analyse(
            counts, "r.html", study=own, runs=40, scheduler=cluster.scheduler_address
        )
    assert found.found["predictions"].simulated
    assert found.estimates
    for name, one in found.estimates.items():
        assert one.to_dict() == et.estimate(counts, found.choice.table, of=name).to_dict()
