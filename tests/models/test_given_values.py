"""Runs at given values, alone or as rounds that join a table."""

import pickle

import networkx as nx
import numpy as np
import pyarrow.parquet as pq
import pytest

from eigentree import InputError, ReferenceTable, Study, read_table, simulate, write_table
from eigentree.models import GivenPlan, adding_rounds, make_plan, study_for
from eigentree.reference import SimulationError, fill_table, growing_tables
from eigentree.support.progress import silent
from toy_plan import same, stop_after


def marked(rng, level, steps: int, other):
    if level == 0.999:
        raise ValueError("too high")
    assert type(steps) is int
    return nx.Graph([(0, 1, {"weight": level}), (1, 2, {"weight": rng.random()})])


PRIORS = {"level": (0, 1), "steps": (1, 9), "other": (5, 6)}
STUDY = Study({name: {"simulator": marked, **PRIORS} for name in "ab"})
LEVELS = np.linspace(0.4, 0.6, 40)
VALUES, WEIGHTS = {"level": LEVELS, "steps": np.full(40, 3.0)}, -LEVELS


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.parquet"


def refined(table, rounds=1, values=VALUES, progress=silent, workers=1, **options):
    with adding_rounds(table, STUDY, workers=workers, **options) as add:
        for _ in range(rounds):
            table = add("b", values, WEIGHTS, note={"tolerance": 0.5}, progress=progress)
    return table


def test_rounds_join_the_table_with_their_weights_and_streams_of_their_own():
    prior = simulate(STUDY, 5, workers=1)
    table = refined(prior, 2)
    assert table.rounds.tolist() == [0] * 10 + [1] * 40 + [2] * 40
    assert table.log_weights.tolist() == [0] * 10 + [*WEIGHTS] * 2
    assert [table.graph(row)[0][1]["weight"] for row in range(10, 50)] == LEVELS.tolist()
    assert len({table.graph(row)[1][2]["weight"] for row in range(90)}) == 90
    assert len(set(table.parameters["other"])) == 90
    assert same(table.from_prior(), prior)
    noted = [(one["round"], one["runs"], one["note"]) for one in table.metadata["rounds"]]
    assert noted == [(number, 40, {"tolerance": 0.5}) for number in (1, 2)]
    pooled = ReferenceTable.concat([table, table])
    assert [*np.bincount(pooled.rounds)] == [20, 40, 40, 40, 40]
    assert [one["round"] for one in pooled.metadata["rounds"]] == [1, 2, 3, 4]


@pytest.mark.slow
def test_processes_make_the_same_rounds():
    prior = simulate(STUDY, 2, workers=1)
    assert same(refined(prior, 2, workers=2), refined(prior, 2))


def test_more_runs_from_the_prior_keep_the_rounds(path):
    table = refined(simulate(STUDY, 5, path=path, workers=1), path=path)
    assert same(read_table(path), table)
    expected = refined(simulate(STUDY, 8, workers=1))
    saved = simulate(STUDY, 8, path=path, workers=1)
    assert same(saved, expected) and saved.metadata["rounds"] == expected.metadata["rounds"]
    assert same(simulate(STUDY, 8, path=path), expected)
    *_, kept = growing_tables(make_plan(STUDY, 5, seed=0), every=0, progress=silent, start=table)
    assert kept is table


def test_a_growing_table_keeps_its_rounds():
    study = Study({"m": {"network": "complete", "generations": 2, "burn_in": 2, "assemblages": 10}})
    with adding_rounds(simulate(study, 2), study) as add:
        table = add("m", {"migration": [0.06]}, [-1])
    *_, grown = growing_tables(make_plan(study, 4, seed=0), every=0, progress=silent, start=table)
    assert grown.log_weights.tolist() == [0, 0, 0, 0, -1]
    assert grown.metadata["rounds"] == table.metadata["rounds"]


@pytest.mark.parametrize("same_values", [True, False])
def test_an_interrupted_round_carries_on_only_with_its_own_values(path, same_values):
    prior, seen = simulate(STUDY, 2, path=path, workers=1), []
    with pytest.raises(KeyboardInterrupt):
        refined(prior, path=path, progress=stop_after(5))
    saved = sum(pq.read_metadata(file).num_rows for file in path.parent.glob("*.partial/*"))
    values = VALUES if same_values else {"level": LEVELS / 2}
    table = refined(read_table(path), 1, values, lambda done, _: seen.append(done), path=path)
    assert saved >= 5 and seen[0] == saved * same_values
    assert same(table, refined(prior, 1, values)) and list(path.parent.iterdir()) == [path]


def test_a_failed_round_keeps_its_finished_runs(path):
    prior = simulate(STUDY, 2, path=path, workers=1)
    with pytest.raises(SimulationError, match=r"level = 0\.999.*too high") as info:
        refined(prior, values={"level": [*LEVELS[:39], 0.999]}, path=path)
    assert same(info.value.table, read_table(path))
    assert read_table(path).metadata["rounds"][0]["runs"] == 39 == read_table(path).rounds.sum()


def test_a_file_with_other_runs_is_not_replaced(path):
    table = simulate(STUDY, 2, path=path, workers=1)
    with pytest.raises(InputError, match="would be lost"):
        refined(table.select(["b"]), path=path)
    assert same(read_table(path), table)


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"level": [2]}, "outside"), ({"levle": [0]}, "Did you mean"), ({"level": []}, "list of")],
)
def test_bad_values_are_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        GivenPlan.of(STUDY, "a", values, 0)


def test_runs_at_given_values_are_new_ones():
    table = fill_table(GivenPlan.of(STUDY, "a", {"level": [0.25] * 3}, 0), workers=1)
    assert table.runs == {"a": 3} and table.parameters["level"].tolist() == [0.25] * 3
    assert not {*table.parameters["other"]} & {*simulate(STUDY, 3, workers=1).parameters["other"]}


def test_the_study_is_remembered_recorded_or_asked_for(path):
    study = Study({"own": {"simulator": marked, **PRIORS}, "built in": {"family": "uniform"}})
    table = simulate(study, 1, workers=1)
    assert study_for(table.select(["own"]), "own") is table.made_by.study
    write_table(pickle.loads(pickle.dumps(table)), path)
    saved = read_table(path)
    assert study_for(saved, "built in").models == ("built in",)
    assert study_for(saved, "own", study) is study
    with pytest.raises(InputError, match="Give the study"):
        study_for(saved, "own")
    with pytest.raises(InputError, match="differs in level"):
        study_for(saved, "own", Study({"own": {"simulator": marked, **PRIORS, "level": (0, 2)}}))
    with pytest.raises(InputError, match="does not record"):
        study_for(ReferenceTable.from_graphs({"m": [nx.path_graph(3)]}), "m")
