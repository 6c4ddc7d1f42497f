"""What a table's metadata tells of its models, and whether they were made for an observation."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigentree import Data, InputError, ReferenceTable, Study, seriate, simulate
from eigentree.models import (
    describe_models,
    mismatches,
    nuisance_warnings,
    priors_of,
    seriated_by,
    seriation_of,
    study_of,
)
from eigentree.reference.table import rows_of
from eigentree.support.errors import collect_warnings

COUNTS = pd.DataFrame([[30, 9, 1], [5, 70, 5], [0, 20, 90], [1, 4, 55]], index=list("ABCD"))
MAP = pd.DataFrame({"x": [0, 1, 5, 9], "y": [0, 2, 1, 7]}, COUNTS.index)
MODELS = {"even": {"decay": 0}, "near": {"decay": {"log": (3, 30)}, "conformity": 0.01}}
QUICK = {"generations": 5, "burn_in": 5, "population": 20, "top_up": True}
STUDY = Study(MODELS, network="distance", **QUICK).like(COUNTS, MAP)


@pytest.fixture(scope="module")
def table():
    return simulate(STUDY, 2, seed=3)


def test_the_matched_observation_draws_no_warning(table):
    assert mismatches(table, Data(seriate(COUNTS), COUNTS, MAP)) == []
    assert mismatches(table, Data(nx.path_graph(4))) == []
    # The runs depend on neither the order of rows, nor the map's unit, origin or north.
    moved = (1000 * MAP + 5).set_axis(["y", "x"], axis=1)
    assert mismatches(table, Data(None, COUNTS[::-1], moved)) == []


@pytest.mark.parametrize(
    ("counts", "coordinates", "cause"),
    [
        (COUNTS[:3], None, "4 assemblages, not 3"),
        (2 * COUNTS, None, "40 to 110 sherds, not 80 to 220"),
        (COUNTS.replace(70, 71), None, "other numbers of sherds"),
        (COUNTS.replace(70, 69).assign(new=[0, 1, 0, 0]), None, "3 types, not 4"),
        (COUNTS, MAP.assign(x=[0, 1, 5, 90]), "other coordinates"),
        (COUNTS, MAP.set_axis(list("DBCA")), "other coordinates"),
        (COUNTS.clip(upper=1), None, "only these counts record presence"),
        (COUNTS / 7, None, "percentages"),
    ],
)
def test_other_counts_are_noticed(table, counts, coordinates, cause):
    (warning,) = mismatches(table, Data(None, counts, coordinates))
    assert cause in warning


@pytest.mark.parametrize(
    ("runs", "observed", "cause"),
    [
        ({}, {"method": "occurrence"}, "by continuity, and the observed graph by occurrence"),
        ({"method": "occurrence"}, {}, "by occurrence, and the observed graph by continuity"),
        ({"method": "frequency"}, {"method": "frequency", "confidence": 0.5}, "confidence 0.5"),
    ],
)
def test_another_seriation_is_noticed(runs, observed, cause):
    table = simulate(seriated_by(STUDY, runs), 1)
    with collect_warnings():
        (warning,) = mismatches(table, Data(seriate(COUNTS, **observed)))
        assert mismatches(table, Data(seriate(COUNTS, **seriation_of(table)))) == []
    assert cause in warning


def test_another_graph_is_noticed():
    table = simulate(Study({"m": {"family": "uniform"}}), 1, like=nx.cycle_graph(9), workers=1)
    assert mismatches(table, Data(nx.cycle_graph(9))) == []
    assert "graph of 9 edges, not 16" in mismatches(table, Data(nx.wheel_graph(9)))[0]


def test_a_pooled_table_names_the_models_at_fault(table):
    other = simulate(Study({"odd": {"network": "even"}}, method="frequency", **QUICK), 1)
    pooled = ReferenceTable.concat([table, other])
    warnings = mismatches(pooled, Data(seriate(COUNTS), COUNTS))
    assert len(warnings) == 2 and all(w.startswith("The runs of odd ") for w in warnings)
    assert "500 sherds" in warnings[1] and "all types" in warnings[1]
    assert mismatches(pooled.select(table.models), Data(seriate(COUNTS), COUNTS)) == []
    with pytest.raises(InputError, match="odd by frequency"):
        seriation_of(pooled)
    assert study_of(pooled) is None


def test_the_default_networks_differ_in_communities():
    study = Study(
        {name: {"network": name} for name in ("complete", "split", "neighbours")}, **QUICK
    )
    with collect_warnings():
        table = simulate(study, 1, workers=1)
    (warning,) = nuisance_warnings(table)
    assert "communities (64 in complete; 32 in split, neighbours)" in warning
    assert nuisance_warnings(table.select(["split", "neighbours"])) == []


@pytest.mark.parametrize(
    ("other", "nuisance"),
    [
        ({"migration": 0.3, "conformity": 0.1}, None),
        ({"network": "complete", "communities": 6}, None),
        ({"network": "complete"}, "communities (6 in a; 64 in b)"),
        ({"population": (20, 30)}, "population (20 in a; uniform from 20 to 30 in b)"),
        ({"top_up": False}, "top_up (yes in a; no in b)"),
    ],
)
def test_simulating_warns_of_a_nuisance(other, nuisance):
    with collect_warnings() as warnings:
        table = simulate(Study({"a": {}, "b": other}, network="even", assemblages=6, **QUICK), 1)
    assert nuisance_warnings(table) == [warning for warning in warnings if "nuisance" in warning]
    assert [nuisance in w for w in nuisance_warnings(table)] == [True] * bool(nuisance)


def test_models_are_described_with_their_priors(table):
    even, near = describe_models(table)
    assert even.text == "Potters copy without bias, and all sites are in equal contact."
    assert "commonest" in near.text and "falls off" in near.text
    assert near.priors["decay"] == "log-uniform from 3 to 30" and even.fixed["decay"] == "0"
    assert near.fixed["sample_sizes"] == "40 to 110" and near.seed == 3
    assert "date and place are unrelated" in " ".join(near.assumptions)


def test_a_table_gives_its_study_back(table):
    assert rows_of(simulate(study_of(table), 2, seed=3)).equals(rows_of(table))


def test_a_table_that_records_nothing_claims_nothing():
    table = ReferenceTable.from_graphs({"path": [nx.path_graph(4)]})
    assert (
        mismatches(table, Data(seriate(COUNTS), COUNTS / 7, MAP)) == nuisance_warnings(table) == []
    )
    assert (seriation_of(table), priors_of(table, "path"), study_of(table)) == ({}, {}, None)
    assert [(one.name, one.text) for one in describe_models(table)] == [("path", "")]
    with pytest.raises(InputError, match="must be a ReferenceTable"):
        describe_models([nx.path_graph(4)])


@pytest.mark.slow
def test_a_damaged_record_raises_nothing(table):
    rng, graph = np.random.default_rng(0), seriate(COUNTS)
    even, near = table.metadata["study"]["models"].values()
    junk = [None, "x", -1, 1e400, [], [[]], [[1, 2, 3]], ["a", "b"], {}, {"log": 1}, True, [0, 0]]
    for key in [*near, "simulator", "family"]:
        for pick in rng.choice(len(junk), 5, replace=False):
            models = {"even": even, "near": near | {key: junk[pick]}}
            damaged = ReferenceTable(rows_of(table), {"study": {"models": models}})
            said = mismatches(damaged, Data(graph, COUNTS, MAP)) + nuisance_warnings(damaged)
            assert all(isinstance(warning, str) for warning in said)
            assert [one.name for one in describe_models(damaged)] == ["even", "near"]
            assert set(priors_of(damaged, "near")) <= set(damaged.parameters)
            assert (study := study_of(damaged)) is None or study.models == table.models
