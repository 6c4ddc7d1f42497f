"""A Python function as a model."""

import os
import random
import threading
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eigentree import InputError, Study, read_study, read_table, seriate, simulate, simulate_counts
from eigentree.models.fingerprint import fingerprint
from eigentree.reference import SimulationError
from eigentree.support.errors import collect_warnings
from eigentree.support.uploads import Upload
from toy_plan import same


def coin_flips(rng, density, nodes=12):
    return nx.gnp_random_graph(nodes, density, seed=rng)


def sherds(rng, mean):
    return pd.DataFrame(rng.poisson(mean, (6, 4)), index=list("fedcba"))


def one(function, **keys):
    return Study({"m": {"simulator": function, **keys}})


def defined(source):
    """The function `model`, as a notebook's cell would define it."""
    exec(source, namespace := {"__name__": "__main__"})
    return namespace["model"]


def test_every_form_of_prior_reaches_the_function():
    def model(rng, flat, log, beta, count: int, fixed, label, array):
        assert (type(count), type(fixed), label, array.tolist()) == (int, int, "x", [1, 2])
        return nx.Graph([(0, 1, {"weight": flat})])

    priors = {"flat": (1, 3), "log": {"log": (1e-4, 1)}, "beta": stats.beta(2, 5), "count": (1, 3)}
    study = one(model, **priors, fixed=4, label="x", array=np.array([1, 2]))
    table = simulate(study, 300, workers=1)
    values = table.parameters
    assert set(values) == set(priors) and set(values["count"]) == {1, 2, 3}
    exact = {"flat": stats.uniform(1, 2), "log": stats.loguniform(1e-4, 1), "beta": priors["beta"]}
    assert all(stats.kstest(values[key], law.cdf).pvalue > 0.001 for key, law in exact.items())
    assert table.graph(7)[0][1]["weight"] == values["flat"][7]


def test_shared_keys_go_only_where_they_are_taken():
    models = {"own": {"simulator": coin_flips}, "counts": {"simulator": sherds, "mean": 9}}
    study = Study(models | {"built in": {"family": "uniform"}}, density=(0.1, 0.2))
    table = simulate(study, 2, like=nx.cycle_graph(7), workers=1)
    assert table.nodes.tolist() == [7, 6, 7] * 2


def test_counts_are_seriated_and_summarised():
    study = one(sherds, mean=(2, 9), method="frequency", confidence=0.5)
    table, counts = simulate(study, 3, workers=1), simulate_counts(study, run=2)
    graph, names = seriate(counts, method="frequency", confidence=0.5), sorted(counts.index)
    found = nx.relabel_nodes(table.graph(2), dict(enumerate(names)))
    assert nx.utils.edges_equal(found.edges(data="weight"), graph.edges(data="weight"))
    assert "diversity" in table.summaries()
    assert not simulate(one(sherds, mean=0), 1, workers=1).nodes.any()


def test_a_function_may_have_a_threshold_of_its_own():
    study = one(lambda rng, threshold: nx.path_graph(round(threshold)), threshold=7)
    assert simulate(study, 1, workers=1).nodes.tolist() == [7]


@pytest.mark.slow
def test_processes_give_the_same_table_and_name_a_failure():
    def model(rng, density):
        if density > 0.99:
            raise KeyError("too dense")
        return nx.DiGraph(coin_flips(rng, density))

    study, failures = one(model, density=(0, 1)), []
    for workers in (1, 2):
        with collect_warnings() as warnings, pytest.raises(SimulationError) as info:
            simulate(study, 1_000, workers=workers)
        assert "directions" in warnings[0]
        failures.append(info.value)
    here, there = failures
    assert str(here) == str(there) and same(here.table, there.table)
    assert str(there).startswith(f"Model 'm' failed in run {len(there.table)}, with density = 0.99")
    assert "KeyError: 'too dense'" in there.__notes__[0]


@pytest.mark.slow
def test_a_worker_that_dies_gets_a_message():
    with pytest.raises(SimulationError, match="A worker died"):
        simulate(one(lambda rng: os._exit(1)), 20, workers=2)


def test_a_failure_in_part_of_the_prior_is_placed_and_loses_no_run(tmp_path):
    finished = []

    def model(rng, density):
        if density > 0.98:
            raise KeyError("too dense")
        finished.append(density)
        return nx.path_graph(3)

    with pytest.raises(SimulationError) as info:
        simulate(one(model, density=(0, 1)), 500, path=tmp_path / "t.parquet", workers=1)
    assert read_table(tmp_path / "t.parquet").parameters["density"].tolist() == finished
    span = f"{min(finished):.3g} to {max(finished):.3g}"
    assert f"No run failed with density from {span}" in str(info.value)
    assert [file.name for file in tmp_path.iterdir()] == ["t.parquet"]


def test_a_simulator_that_never_works_leaves_nothing_behind(tmp_path):
    with pytest.raises(SimulationError, match="returned None"):
        simulate(one(lambda rng: None), 5, path=tmp_path / "t.parquet", workers=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("nothing", "cause"),
    [(nx.Graph(), "returned an empty graph"), (pd.DataFrame(), "gave no counts at all")],
)
def test_unusable_runs_are_named_with_their_cause_and_place(nothing, cause):
    study = one(lambda rng, a, b: nothing if a > 0.7 else nx.path_graph(3), a=(0, 1), b=(0, 1))
    with collect_warnings() as warnings:
        table = simulate(study, 100, workers=1)
    high = table.parameters["a"][table.parameters["a"] > 0.7]
    assert warnings[0].startswith(f"{len(high)} of 100 runs of 'm' {cause}")
    assert f"all with a from {high.min():.3g} to {high.max():.3g}" in warnings[0]
    assert "b from" not in warnings[0] and "seriate" not in warnings[0]


NOTEBOOK = """
import random
import networkx as nx
import numpy as np
from numpy.random import rand
from scipy import stats

GENERATOR, LEGACY, PLAIN = np.random.default_rng(0), np.random.RandomState(0), random.Random(0)
WRAPPED, SEEDS = np.random.RandomState(np.random.PCG64(0)), np.random.SeedSequence(0)
LAW, BOUND = stats.uniform(), np.random.default_rng(0).random

class Holder:
    rng = np.random.default_rng(0)

def make(enclosed):
    def model(rng, default=random.Random(0)):
        import kept_beside
        draws = [
            rng.random(), GENERATOR.random(), LEGACY.rand(), PLAIN.random(), WRAPPED.rand(),
            np.random.default_rng(SEEDS.spawn(1)[0]).random(), GENERATOR.spawn(1)[0].random(),
            LAW.rvs(), BOUND(), Holder().rng.random(), enclosed.random(), default.random(),
            np.random.random(), rand(), random.random(), kept_beside.rng.random(),
        ]
        return nx.Graph((n, n + 1, {"weight": draw}) for n, draw in enumerate(draws))
    return model

model = make(np.random.default_rng(0))
"""


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    (tmp_path / "kept_beside.py").write_text("import numpy\nrng = numpy.random.default_rng(0)")
    monkeypatch.syspath_prepend(tmp_path)
    return defined(NOTEBOOK)


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_notebooks_generators_give_independent_runs(notebook, tmp_path, workers):
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    study, path = one(notebook), tmp_path / "t.parquet"
    simulate(study, 5, path=path, workers=1)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    assert notebook.__globals__["GENERATOR"].random() == np.random.default_rng(0).random()
    table = simulate(study, 60, path=path, workers=workers)
    draws = np.concatenate(table.to_frame()["weight"])
    assert len(set(draws)) == 60 * 16 and stats.kstest(draws, "uniform").pvalue > 0.001
    assert same(table, simulate(study, 60, workers=1))


def test_what_cannot_leave_the_process_runs_in_it():
    lock = threading.Lock()
    with collect_warnings() as warnings:
        table = simulate(one(lambda rng: nx.path_graph(3 + lock.locked())), 2, workers=2)
    assert len(table) == 2 and "runs on one core" in warnings[0]


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        (None, "must return a NetworkX graph or a pandas DataFrame"),
        (pd.DataFrame([[1, -2], [3, 4]]), "-2 is not a count"),
        (nx.empty_graph(5_001), "Too many nodes"),
    ],
)
def test_a_wrong_result_is_named(made, cause):
    with pytest.raises(SimulationError, match=f"failed in run 0.*{cause}"):
        simulate(one(lambda rng: made), 1, workers=1)


@pytest.mark.parametrize(
    ("function", "keys", "cause"),
    [
        ("os.getcwd", {}, "must be a Python function"),
        (lambda: None, {}, "must take a NumPy Generator"),
        (coin_flips, {}, "needs a value or a prior for density"),
        (coin_flips, {"densty": 0.1}, "Did you mean 'density'"),
        (coin_flips, {"density": (0.3, 0.1)}, "reversed"),
        (lambda rng, **keys: None, {"weight": (0, 1)}, "column of its own"),
    ],
)
def test_a_function_that_cannot_run_is_refused_at_once(function, keys, cause):
    with pytest.raises(InputError, match=cause):
        one(function, **keys)


def test_a_study_file_neither_names_nor_holds_code():
    with pytest.raises(InputError, match="never names code"):
        read_study(Upload("s.toml", b'[models.m]\nsimulator = "networkx.path_graph"'))
    with pytest.raises(InputError, match="never names code"):
        one(coin_flips, density=0.1).to_toml()


SOURCE = """
import functools
import networkx as nx
import numpy as np
from scipy import stats

LAW = stats.poisson(1)
SIZES, GRAPH, TABLE = {"nodes": 5}, nx.path_graph(3), np.zeros(2_000)

class Rule:
    def __init__(self, extra):
        self.extra = extra
    def size(self):
        return SIZES["nodes"] + self.extra + self.least()
    @classmethod
    def least(cls):
        return 0

@functools.cache
def helper(rule, step=1):
    return [rule.size() + step for _ in {"a", "b"}][0]

def make(rule):
    def model(rng):
        return nx.path_graph(helper(rule) + len(GRAPH.edges) + int(TABLE.sum()) + 0 * LAW.rvs())
    return model

model = make(Rule(2))
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return nx.path_graph", "return nx.star_graph"),
        ('"nodes": 5', '"nodes": 6'),
        ("Rule(2)", "Rule(3)"),
        ("step=1", "step=2"),
        ("+ self.extra", "- self.extra"),
        ("return 0", "return 1"),
        ("poisson(1)", "poisson(2)"),
        ("+ step", "* step"),
        ("path_graph(3)", "cycle_graph(3)"),
        ("model = make", "TABLE[1_000] = 1\nmodel = make"),
    ],
)
def test_resuming_after_any_change_is_refused(tmp_path, old, new):
    simulate(one(defined(SOURCE)), 2, path=tmp_path / "t.parquet", workers=1)
    with pytest.raises(InputError, match="simulator, or something that it uses, has changed"):
        simulate(one(defined(SOURCE.replace(old, new))), 3, path=tmp_path / "t.parquet", workers=1)


def test_comments_and_use_change_nothing(tmp_path):
    reworded = "\n\nUNUSED = 1" + SOURCE.replace("(rng):", '(rng):  # why\n        "What."')
    model = defined(reworded)
    for runs, function in enumerate([defined(SOURCE), model, model], 1):
        assert len(simulate(one(function), runs, path=tmp_path / "t.parquet", workers=1)) == runs


def test_partials_and_options_count_too():
    versions = [(partial(coin_flips, nodes=n), {"shape": [k] * 3}) for n in (5, 6) for k in (1, 2)]
    assert len({fingerprint(*version) for version in versions * 2}) == 4
