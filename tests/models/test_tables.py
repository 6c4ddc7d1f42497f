"""One seed gives one table, however the work is shared out or interrupted."""

import numpy as np
import pytest

from eigentree import (
    InputError,
    Study,
    read_counts,
    read_table,
    seriate,
    simulate,
    simulate_counts,
    write_table,
)
from eigentree.reference.table import rows_of
from eigentree.support.errors import collect_warnings
from eigentree.support.resources import sample_file
from toy_plan import same, stop_after

MODELS = {
    "plain": {"network": "complete"},
    "biased": {"network": "neighbours", "conformity": (0.001, 0.01), "aspect": (1, 4)},
}
QUICK = {"generations": 10, "burn_in": 20, "population": (20, 30), "assemblages": 12, "sherds": 80}
STUDY = Study(MODELS, **QUICK)


def test_the_seed_alone_fixes_the_table(tmp_path):
    table = simulate(STUDY, 30, seed=1, workers=1)
    assert same(table, simulate(STUDY, 30, seed=1, workers=3, path=tmp_path / "t.parquet"))
    assert not same(table, simulate(STUDY, 30, seed=2))
    assert rows_of(simulate(STUDY, 7, seed=1)).equals(rows_of(table).slice(0, 14))
    alone = simulate(Study({"biased": MODELS["biased"]}, **QUICK), 30, seed=1)
    assert rows_of(alone).equals(rows_of(table.select(["biased"])).drop_columns("communities"))
    assert [file.name for file in tmp_path.iterdir()] == ["t.parquet"]


def test_identical_models_get_runs_of_their_own():
    table = simulate(Study({"a": {}, "b": {}}, network="complete", **QUICK), 5)
    assert len(set(table.parameters["migration"])) == 10


def test_parameters_follow_their_priors():
    table = simulate(STUDY, 200)
    values, plain = table.parameters, table.model_index == 0
    assert set(values) == {
        "migration",
        "innovation",
        "conformity",
        "population",
        "communities",
        "aspect",
    }
    assert set(values["population"]) == set(range(20, 31))
    assert np.quantile(values["migration"], [0, 0.5, 1]) == pytest.approx(
        [0.05, 0.075, 0.1], abs=0.004
    )
    assert np.isnan(values["aspect"][plain]).all() and not values["conformity"][plain].any()


@pytest.mark.parametrize("method", ["continuity", "frequency"])
def test_a_row_is_the_seriation_of_its_counts(method):
    study = Study(MODELS, method=method, **QUICK)
    counts = simulate_counts(study, "biased", seed=4, run=2)
    row, graph = simulate(study, 3, seed=4).graph(5), seriate(counts, method=method)
    named = [(counts.index[u], counts.index[v], w) for u, v, w in row.edges(data="weight")]
    assert sorted(named) == sorted(graph.edges(data="weight"))


def test_poor_runs_stay_in_the_table():
    study = Study({"uniform": {"initial_traits": 1, "innovation": 0}}, network="complete", **QUICK)
    with collect_warnings() as warnings:
        table = simulate(study, 4)
    assert table.runs == {"uniform": 4} and not table.nodes.any()
    assert "4 of 4 runs of 'uniform' were too poor to seriate, with only one type" in warnings[0]


def test_more_runs_extend_a_finished_table(tmp_path):
    seen = []
    simulate(STUDY, 10, path=tmp_path / "a.parquet")
    simulate(STUDY, 25, path=tmp_path / "a.parquet", progress=lambda done, _: seen.append(done))
    simulate(STUDY, 25, path=tmp_path / "b.parquet")
    assert (seen[0], seen[-1]) == (20, 50)
    assert (tmp_path / "a.parquet").read_bytes() == (tmp_path / "b.parquet").read_bytes()


def test_nothing_else_is_overwritten(tmp_path):
    done, begun, notes, edited = (tmp_path / name for name in ("done", "begun", "notes", "edited"))
    write_table(simulate(STUDY, 5, path=done).select(["plain"]), edited)
    with pytest.raises(KeyboardInterrupt):
        simulate(STUDY, 50, path=begun, progress=stop_after(2))
    notes.write_text("field notes")
    (tmp_path / "taken.partial").write_text("mine")

    def everything():
        return {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}

    before, other = everything(), Study(MODELS, **QUICK | {"loci": 2})
    for study, runs, path, seed, cause in [
        (other, 5, done, 0, "different study, which differs in loci"),
        (Study({"plain": MODELS["plain"]}), 5, done, 0, "with the models plain, biased"),
        (STUDY, 5, tmp_path, 0, "is a folder"),
        (other, 50, begun, 0, "different study"),
        (STUDY, 5, done, 1, "seed 0"),
        (STUDY, 50, begun, 1, "seed 0"),
        (STUDY, 4, done, 0, "already holds 5"),
        (STUDY, 5, notes, 0, "no reference table"),
        (STUDY, 5, edited, 0, "edited"),
        (STUDY, 5, tmp_path / "taken", 0, "in the way"),
        (STUDY, 5, tmp_path / "t.csv", 0, "end the name in"),
        (STUDY, 5, tmp_path / "absent" / "t", 0, "does not exist"),
    ]:
        with pytest.raises(InputError, match=cause):
            simulate(study, runs, path=path, seed=seed)
    assert everything() == before


@pytest.mark.parametrize(
    ("runs", "options", "cause"),
    [
        (0, {}, "runs must be"),
        (2.5, {}, "runs must be"),
        (10**7, {}, "Too many runs"),
        (1, {"seed": -1}, "seed must be"),
        (1, {"workers": 0}, "workers must be"),
    ],
)
def test_a_bad_request_is_refused(runs, options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(STUDY, runs, **options)


def test_the_command_matches_a_table(cli, cli_json, tmp_path):
    (study := tmp_path / "s.toml").write_text(STUDY.to_toml())
    like = sample_file("simulated-counts.csv")
    printed = cli_json("simulate", study, "--runs", 3, "--like", like, "-o", tmp_path / "t.parquet")
    assert printed["runs"] == {"plain": 3, "biased": 3}
    assert "overrides the study's assemblages, sherds" in printed["warnings"][0]
    assert same(read_table(tmp_path / "t.parquet"), simulate(STUDY, 3, like=read_counts(like)))
    refused = cli("simulate", study, "--runs", 3, "-o", tmp_path / "t.parquet")
    assert refused.exit_code == 2 and "t.parquet" in refused.stderr
    assert "will not overwrite" in cli("simulate", study, "--runs", 3, "-o", study).stderr
    assert "--like" in cli("simulate", study, "--runs", 3, "--sheet", "a", "-o", "t").stderr


def test_a_setting_below_the_last_model_is_doubted_before_any_run(cli, tmp_path):
    text = Study(MODELS, **QUICK).to_toml() + "assemblages = 20\n"
    (study := tmp_path / "s.toml").write_text(text)
    said = cli("simulate", study, "--runs", 1, "-o", tmp_path / "t").stderr
    assert said.index("size alone") < said.index("differ in communities") < said.index("Simulating")
