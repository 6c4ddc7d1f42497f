"""One chain: its bookkeeping, its repeatability, and what it tells of each step."""

import math
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigentree import Chain, DegreeBound, DepthBound, Schedule, grid_graph, uniform_tree
from eigentree.chains import KERNELS

GRID = grid_graph(6, 7)
BOUNDS = [DepthBound(7), DegreeBound(2)]
RISING = Schedule((0, 0.5, 3), 70)


def chain_on_grid(energy, kernel):
    return Chain(GRID, energy, root=(2, 3), kernel=kernel, seed=5)


@st.composite
def connected_graphs(draw):
    nodes = draw(st.integers(1, 25))
    graph = nx.empty_graph(draw(st.permutations(range(nodes))))
    graph.add_edges_from((node, draw(st.integers(0, node - 1))) for node in range(1, nodes))
    node = st.integers(0, nodes - 1)
    graph.add_edges_from((u, v) for u, v in draw(st.lists(st.tuples(node, node))) if u != v)
    return graph


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    graph=connected_graphs(),
    energy=st.builds(DepthBound, st.integers(0, 8)) | st.builds(DegreeBound, st.integers(0, 4)),
    kernel=st.sampled_from(KERNELS),
    beta=st.sampled_from([0, 1e-300, 0.3, 2, 1e300]),
    seed=st.integers(0, 99),
)
def test_the_state_stays_true_on_any_graph(graph, energy, kernel, beta, seed):
    chain = Chain(graph, energy, root=0, kernel=kernel, seed=seed)
    chain.advance(300, beta)
    slow = chain.copy()
    moved = chain.advance(40, beta)
    assert sum(slow.step(beta).accepted for _ in range(40)) == moved
    assert slow.parent.tolist() == chain.parent.tolist()
    tree = chain.tree()
    assert nx.is_tree(tree) and list(tree) == list(graph)
    assert all(graph.has_edge(*edge) for edge in tree.edges)
    depths = nx.shortest_path_length(tree, 0)
    assert chain.depth.tolist() == [depths[node] for node in chain.nodes]
    assert chain.energy == slow.energy == energy(tree)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("energy", BOUNDS, ids=str)
class TestPath:
    def test_it_does_not_depend_on_how_steps_are_taken(self, energy, kernel):
        whole, pieces = chain_on_grid(energy, kernel), chain_on_grid(energy, kernel)
        whole.advance(500, RISING)
        pieces.advance(69, RISING)
        for _ in range(31):
            pieces.step(RISING)
        pieces.trace(30, 10, RISING)
        pieces.advance(0, RISING)
        pieces.advance(100, 3)
        assert pieces.steps == whole.steps == 500
        assert pieces.parent.tolist() == whole.parent.tolist()

    def test_a_function_takes_the_same_as_the_compiled_energy(self, energy, kernel):
        compiled = chain_on_grid(energy, kernel).trace(30, 10, RISING)
        written = chain_on_grid(lambda tree: energy(tree), kernel).trace(30, 10, RISING)
        assert np.array_equal(compiled, written)

    def test_a_trace_measures_its_trees(self, energy, kernel):
        chain = chain_on_grid(energy, kernel)
        trace = chain.copy().trace(12, 25, RISING)
        for measured in zip(*trace, strict=True):
            chain.advance(25, RISING)
            assert measured == (energy(chain.tree()), chain.depth.max(), chain.depth.mean())

    def test_a_move_tells_what_happened(self, energy, kernel):
        chain = chain_on_grid(energy, kernel)
        for _ in range(150):
            before, was = chain.tree(), chain.energy
            move = chain.step(0.7)

            def named(indices):
                return [chain.nodes[index] for index in indices]

            after = before.copy()
            after.remove_edge(*named(move.removed))
            assert set(named(move.subtree)) == set(GRID) - nx.node_connected_component(
                after, (2, 3)
            )
            after.add_edge(*named(move.proposed))
            assert move.change == (energy(after) - was if nx.is_tree(after) else None)
            assert nx.utils.edges_equal(
                chain.tree().edges, (after if move.accepted else before).edges
            )
            if move.kernel in ("swap", "pivot"):
                assert named(move.cycle) == nx.shortest_path(before, *named(move.proposed))
                assert move.removed in pairwise(move.cycle)
            if move.kernel == "gibbs":
                assert sum(chance for _, chance in move.choices) == pytest.approx(1)
                chances = dict(move.choices)
                odds = move.probability / chances[move.removed[1]]
                assert odds == pytest.approx(math.exp(-0.7 * move.change))
            else:
                wanted = 0 if move.change is None else min(1, math.exp(-0.7 * move.change))
                assert move.probability == pytest.approx(wanted)


def test_the_classic_run_ends_at_depth_ten():
    grid = grid_graph(11, 11)
    for seed in range(50):
        chain = Chain(grid, DepthBound(10), root=(5, 5), kernel="swap", seed=seed)
        chain.advance(Schedule().length, Schedule())
        assert chain.depth.max() == 10


@pytest.mark.parametrize("kernel", KERNELS)
def test_infinite_beta_works_its_way_into_a_depth_bound(kernel):
    chain = chain_on_grid(DepthBound(6), kernel)
    first = chain.energy
    energies = [first, *chain.trace(5000, 1, math.inf).energy]
    assert first > 0 and energies[-1] == 0
    assert (np.diff(energies) <= 0).all()


def test_a_start_is_kept_and_rooted_afresh():
    start = uniform_tree(GRID, seed=1)
    chain = Chain(GRID, DepthBound(20), root=(5, 6), start=start)
    assert nx.utils.edges_equal(chain.tree().edges, start.edges)
    assert chain.parent[-1] == -1 and chain.tree().graph["root"] == (5, 6)


def test_a_function_sees_weights_and_can_find_the_minimum_tree():
    graph = nx.wheel_graph(7)
    nx.set_edge_attributes(graph, {e: (7 * i) % 12 for i, e in enumerate(graph.edges)}, "weight")
    chain = Chain(graph, lambda tree: tree.size("weight"), kernel="swap", seed=0)
    chain.advance(400, 50)
    assert chain.energy == nx.minimum_spanning_tree(graph).size("weight")


def test_a_tree_is_a_graph_of_its_own():
    graph = nx.cycle_graph(4)
    nx.set_edge_attributes(graph, 2.0, "weight")
    tree = uniform_tree(graph, seed=0)
    u, v = next(iter(tree.edges))
    tree[u][v]["weight"], tree.nodes[u]["seen"] = 5.0, True
    assert tree[v][u]["weight"] == 5.0
    assert graph[u][v]["weight"] == 2.0 and not graph.nodes[u]


@pytest.mark.parametrize("as_view", [False, True])
def test_uniform_tree_follows_a_graph_that_changes(as_view):
    graph = nx.complete_graph(6)
    given = graph.subgraph(range(6)) if as_view else graph
    assert list(uniform_tree(given, seed=4).edges) == list(uniform_tree(given, seed=4).edges)
    graph.remove_edges_from((0, other) for other in range(2, 6))
    assert all(list(uniform_tree(given, seed=seed)[0]) == [1] for seed in range(20))


@pytest.mark.parametrize("torus", [False, True])
@pytest.mark.parametrize("size", [(1, 1), (1, 5), (2, 2), (2, 4), (5, 1), (3, 4)])
def test_grids_are_those_of_networkx(size, torus):
    grid, known = grid_graph(*size, torus=torus), nx.grid_2d_graph(*size, periodic=torus)
    assert list(grid) == list(known) and nx.utils.edges_equal(grid.edges, known.edges)
