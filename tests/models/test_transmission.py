"""The simulator against a closed form, against itself, and against a plain NumPy model."""

import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from eigentree import Study, simulate, simulate_counts
from eigentree.models.study import models_of
from eigentree.models.transmission.backward import trace_backward
from eigentree.models.transmission.copying import bias_of
from eigentree.models.transmission.copying.way import Bias
from eigentree.models.transmission.forward import run_forward
from eigentree.models.transmission.history import draw_history
from eigentree.models.transmission.random_choices import alias_tables, choose
from eigentree.models.transmission.settings import UNLESS_GIVEN


def backward(history, bias, state):
    return trace_backward(history, state)


KERNELS = [backward, run_forward]
SMALL = {
    "communities": 8,
    "population": 15,
    "slices": 3,
    "generations": 12,
    "burn_in": 20,
    "innovation": 0.004,
    "migration": 0.1,
    "assemblages": 6,
    "sherds": 30,
}


def histories(runs, seed, **keys):
    model = models_of(Study({"m": keys}))["m"]
    rng = np.random.default_rng(seed)
    for _ in range(runs):
        drawn = UNLESS_GIVEN | model.draw(rng)
        history, _ = draw_history(model.network, model.sites, drawn, rng)
        none = Bias.none(history.population, history.pot_generation.max() + history.generations)
        yield history, bias_of(drawn) or none, rng.integers(2**64, dtype=np.uint64)


def summaries(types):
    """Richness, dominance, and matches within an assemblage, within a slice and across time."""
    first, second, third, last = types[0], types[1], types[2], types[-1]
    matches = [(first[:, None] == other).mean() for other in (first, second, third, last)]
    return [len(np.unique(types)), np.unique(types, return_counts=True)[1].max(), *matches]


def sampled(kernel, runs, seed, **keys):
    return np.array(
        [summaries(kernel(*run).reshape(6, -1)) for run in histories(runs, seed, **keys)]
    )


def agree(a, b):
    varies = np.ptp(np.vstack([a, b]), axis=0) > 0
    a, b = a[:, varies], b[:, varies]
    return min(stats.ttest_ind(a, b).pvalue.min(), stats.ks_2samp(a, b).pvalue.min()) > 1e-4


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("size", "innovation", "loci"), [(25, 0.004, 3), (4, 0.1, 2)])
@pytest.mark.slow
def test_one_community_meets_the_closed_form(kernel, size, innovation, loci):
    keys = {"communities": 1, "population": size, "innovation": innovation, "loci": loci}
    keys |= {"slices": 3, "generations": 1, "burn_in": 200, "assemblages": 3, "sherds": 1}
    matches = []
    for history, bias, state in histories(2000, 1, network="complete", **keys):
        everyone = history._replace(
            pot_generation=np.full(size, 203), pot_individual=np.arange(size)
        )
        counts = np.bincount(kernel(everyone, bias, state))
        matches.append((counts * (counts - 1)).sum() / (size * (size - 1)))
    s = (1 - innovation) ** (2 * loci)
    assert abs(np.mean(matches) - s / (size - (size - 1) * s)) < 4 * stats.sem(matches)


@pytest.mark.parametrize(
    "network",
    [
        {"network": "complete"},
        {"network": "split", "event": 2},
        {"network": "neighbours", "burn_in": 0},
        {"network": "complete", "innovation": 0.2, "migration": 1},
    ],
)
@pytest.mark.slow
def test_forward_and_backward_agree_in_distribution(network):
    keys = SMALL | network
    assert agree(sampled(run_forward, 1000, 2, **keys), sampled(backward, 1000, 3, **keys))


@pytest.mark.slow
def test_the_comparison_notices_a_wrong_rate():
    keys = SMALL | {"network": "complete"}
    wrong = sampled(run_forward, 1000, 2, **keys | {"migration": 0.15})
    assert not agree(wrong, sampled(backward, 1000, 3, **keys))


@pytest.mark.parametrize(("conformity", "migration"), [(0.0, 0.1), (0.05, 0.1), (0.4, 0.5)])
@pytest.mark.slow
def test_forward_agrees_with_plain_numpy(conformity, migration):
    script = Path(__file__).parents[2] / "benchmarks" / "simulation_baseline.py"
    keys = SMALL | {
        "conformity": conformity,
        "migration": migration,
        "generations": 4,
        "burn_in": 4,
    }
    baseline, rng = runpy.run_path(script)["Baseline"](**keys), np.random.default_rng(4)
    plain = np.array([summaries(baseline.sample(rng)) for _ in range(600)])
    assert agree(plain, sampled(run_forward, 1500, 5, network="complete", **keys))


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_slice_starts_from_its_parents(kernel):
    keys = SMALL | {"migration": 0, "innovation": 0, "population": 1, "initial_traits": 1000}
    for history, bias, state in histories(20, 6, network="complete", **keys):
        ancestor = history.pot_individual.copy()
        for index in (2, 1):
            later = history.pot_generation > 20 + 12 * index
            ancestor[later] = history.parents[index, ancestor[later]]
        assert kernel(history, bias, state).tolist() == history.founders[ancestor].tolist()


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_lasting_network_runs_like_one_repeated_in_every_slice(kernel):
    keys = {key: value for key, value in SMALL.items() if key != "communities"}
    for history, bias, state in histories(5, 10, network="clusters", clusters=2, **keys):
        repeated = history._replace(weights=np.tile(history.weights, (3, 1, 1)))
        assert kernel(history, bias, state).tolist() == kernel(repeated, bias, state).tolist()


def test_alias_tables_give_each_column_its_share():
    weights = np.random.default_rng(7).random((4, 9)) ** 3
    weights[:, 2] = weights[3] = 0
    tables, grid = alias_tables(weights), np.arange(0, 2**32, 2**19, dtype=np.uint64)
    shares = np.array(
        [np.bincount([choose(tables, row, u) for u in grid], minlength=9) for row in range(4)]
    ) / len(grid)
    assert shares[:3] == pytest.approx(weights[:3] / weights[:3].sum(1, keepdims=True), abs=2e-3)
    assert not shares[:, 2].any()
    assert shares[3, 3] == 1


@pytest.mark.slow
def test_clusters_stay_distinct_after_a_split():
    study = Study({"split": {"network": "split", "assemblages": 320, "sherds": 60}})
    for history, _, state in histories(3, 8, **study.to_frame()["split"]):
        types = trace_backward(history, state).reshape(10, 32, 60)
        clique = history.pot_individual.reshape(10, 32, 60)[:, :, 0] // (8 * 250)
        for index in range(10):
            shares = [np.bincount(row, minlength=types.max() + 1) / 60 for row in types[index]]
            distance, same = cdist(shares, shares), clique[index][:, None] == clique[index]
            np.fill_diagonal(distance, np.nan)
            assert np.nanmean(distance[~same]) > 1.5 * np.nanmean(distance[same])


@pytest.mark.slow
def test_the_default_model_meets_the_archives_linear_figures():
    table = simulate(Study({"linear": {"network": "complete"}}), 150, seed=9)
    graphs = [table.graph(row) for row in range(len(table))]
    leaves = [sum(degree == 1 for _, degree in graph.degree) for graph in graphs]
    medians = [np.median([weight for *_, weight in g.edges(data="weight")]) for g in graphs]
    assert np.mean(leaves) == pytest.approx(8.3, abs=0.5)
    assert np.mean([nx.diameter(graph) for graph in graphs]) == pytest.approx(20.2, abs=1)
    assert np.mean(medians) == pytest.approx(0.079, abs=0.01)


def test_rare_types_are_dropped_and_the_commonest_kept():
    everything = simulate_counts(Study({"m": {"network": "complete"}}))
    few = simulate_counts(Study({"m": {"network": "complete", "types": 7}}))
    assert (everything > 0).sum().min() == 3
    assert everything.sum().is_monotonic_decreasing
    assert everything.sum(axis=1).between(450, 500).all()
    assert few.equals(everything.iloc[:, :7])
    assert [name[:3] for name in few.index] == [f"T{n:02}" for n in range(1, 11) for _ in "abc"]
