"""Total weight, and energies that are scaled and added."""

import math
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigentree import Chain, DegreeBound, DepthBound, InputError, grid_graph, sample_trees
from eigentree.chains import KERNELS, TotalWeight, effective_size, exact_counts, parse_energy
from eigentree.chains.energies.catalogue import ENERGIES
from eigentree.support.errors import collect_warnings


def weighted(graph, seed=0):
    """In eighths, so that no sum is rounded."""
    weights = np.random.default_rng(seed).integers(-4, 17, graph.number_of_edges()) / 8
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights.tolist(), strict=True)), "weight")
    return graph


GRID = weighted(grid_graph(4, 4))
SOFT = [DepthBound(4), DepthBound(6), DegreeBound(2), TotalWeight()]
TERMS = st.one_of(
    st.tuples(st.sampled_from([-1, 0, 0.25, 1, 3]), st.sampled_from(SOFT)),
    st.tuples(st.just(math.inf), st.sampled_from([DepthBound(5), DepthBound(7), DegreeBound(3)])),
)


def test_every_energy_in_the_catalogue_is_held_to_its_definition():
    assert {type(term) for term in SOFT} == set(ENERGIES)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    terms=st.lists(TERMS, min_size=1, max_size=4),
    kernel=st.sampled_from(KERNELS),
    beta=st.sampled_from([0, 0.5, 4, math.inf]),
    seed=st.integers(0, 99),
)
def test_compiled_steps_single_steps_and_python_take_one_path(terms, kernel, beta, seed):
    """From a uniform tree, which may well lie outside the hard bounds."""
    energy = sum((scale * term for scale, term in terms[1:]), terms[0][0] * terms[0][1])
    start = Chain(GRID, SOFT[0], seed=seed).tree()
    options = {"root": (1, 1), "kernel": kernel, "seed": seed, "start": start}
    compiled = Chain(GRID, energy, **options)
    written = Chain(GRID, energy + (lambda tree: 0), **options)
    single = compiled.copy()
    compiled.advance(30, beta)
    assert [single.step(beta) for _ in range(30)] == [written.step(beta) for _ in range(30)]
    assert compiled.parent.tolist() == single.parent.tolist() == written.parent.tolist()
    assert compiled.energy == written.energy == energy(compiled.tree())


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_chain_works_its_way_into_a_hard_bound_at_any_beta_or_starts_inside(kernel):
    graph = weighted(nx.complete_graph(12))
    energy = math.inf * DepthBound(2) + TotalWeight()
    chain = Chain(graph, energy, kernel=kernel, seed=1, start=nx.path_graph(12))
    assert chain.energy == math.inf
    inside = chain.trace(2000, 1, 0).max_depth <= 2
    assert inside[-1] and (np.diff(inside.astype(int)) >= 0).all()
    assert Chain(graph, energy, kernel=kernel, seed=1).depth.max() <= 2


@pytest.mark.slow
@pytest.mark.parametrize("kernel", KERNELS)
def test_edge_probabilities_follow_the_weighted_matrix_tree_theorem(kernel):
    """An edge is in the tree with probability its conductance times its effective resistance."""
    graph, beta = weighted(nx.convert_node_labels_to_integers(grid_graph(15, 15))), 1.0
    u, v, weight = map(np.array, zip(*graph.edges(data="weight"), strict=True))
    conductance, linked = np.exp(-beta * weight), np.zeros((225, 225))
    linked[u, v] = linked[v, u] = conductance
    green = np.linalg.pinv(np.diag(linked.sum(axis=1)) - linked)
    known = conductance * (green[u, u] + green[v, v] - 2 * green[u, v])

    options = {"root": 112, "kernel": kernel, "draws": 2000, "thin": 4000, "seed": 1}
    drawn = sample_trees(graph, TotalWeight(), beta=beta, **options)
    parent = np.array([drawn.parent(0, draw) for draw in range(2000)])
    present = (parent[:, u] == v) | (parent[:, v] == u)
    sizes = np.array([effective_size(column) for column in present.T])
    scores = (present.mean(axis=0) - known) / np.sqrt(known * (1 - known) / sizes)
    assert sizes.min() > 100 and np.abs(scores).max() < 4.5
    assert scores.std() == pytest.approx(1, abs=0.15)


def test_exact_counts_put_what_a_hard_bound_forbids_at_infinity():
    triangle = nx.Graph([(0, 1, {"weight": 1}), (0, 2, {"weight": 2}), (1, 2, {"weight": 4})])
    assert exact_counts(triangle, 0.5 * TotalWeight()) == {1.5: 1, 2.5: 1, 3: 1}
    assert exact_counts(triangle, math.inf * DepthBound(1) + TotalWeight()) == {3: 1, math.inf: 2}


def test_a_sum_is_a_value_that_reads_as_it_was_written():
    energy = 2 * (DepthBound(10) + np.float64(0.25) * TotalWeight())
    assert str(energy) == "2 * depth bound 10 + 0.5 * total weight"
    assert energy == pickle.loads(pickle.dumps(energy)) == parse_energy("2*Depth(10)+.5*weight()")


def test_a_sum_of_bounds_is_hard_at_infinite_beta_and_tempered():
    with collect_warnings() as warnings:
        drawn = sample_trees(
            grid_graph(5, 5), DepthBound(6) + DegreeBound(3), beta=math.inf, root=(2, 2), seed=1
        )
    assert drawn.max_depth.max() == 6 and max(dict(drawn.tree().degree).values()) == 3
    assert drawn.ladder and drawn.diagnostics.status == "mixed" and not warnings


@pytest.mark.parametrize(
    ("weight", "cause"),
    [(None, "has no weight"), *((bad, "finite") for bad in (math.nan, math.inf, "2", 10**400))],
)
@pytest.mark.parametrize("energy", [TotalWeight(), len + TotalWeight()])
def test_a_bad_weight_is_refused_with_its_edge(energy, weight, cause):
    graph = weighted(nx.cycle_graph("abcd"))
    graph.edges["b", "c"]["weight"] = weight
    with pytest.raises(InputError, match=f"'b' – 'c' .*{cause}"):
        Chain(graph, energy)


def test_a_repeated_edge_needs_one_weight():
    graph = nx.MultiGraph(weighted(nx.cycle_graph(3)))
    graph.add_edge(0, 1, weight=graph[0][1][0]["weight"])
    assert Chain(graph, TotalWeight(), seed=0).energy < math.inf
    graph.add_edge(0, 1, weight=99)
    with pytest.raises(InputError, match="different weights"):
        Chain(graph, TotalWeight())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: math.nan * DepthBound(1), "scale"),
        (lambda: -math.inf * DepthBound(1), "scale"),
        (lambda: math.inf * TotalWeight(), "Only a bound"),
        (lambda: DepthBound(1) * "2", "only by a number"),
        (lambda: DepthBound(1) + 2, "must be a DepthBound"),
        (lambda: Chain(GRID, math.inf * DepthBound(5) + TotalWeight()), "can be met is 6"),
        (lambda: sample_trees(GRID, TotalWeight(), beta=math.inf), "lightest"),
        (lambda: sample_trees(GRID, -1 * DepthBound(9), beta=math.inf), "only bounds"),
    ],
)
def test_bad_sums(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_weights_are_refused_where_a_zero_may_have_been_dropped():
    graph = nx.karate_club_graph()
    graph.graph["doubtful_zeros"] = "A zero may be a distance."
    with pytest.raises(InputError, match="may be a distance"):
        sample_trees(graph, TotalWeight(), beta=1)
