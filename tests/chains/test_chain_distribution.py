"""One harness holds every sampler to the exact probability of every single tree.

The trees are listed here by brute force and scored with NetworkX, apart from the library.
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

from eigentree import Chain, DegreeBound, DepthBound, grid_graph, sample_trees, uniform_tree
from eigentree.chains import KERNELS, Tempering, TotalWeight
from eigentree.chains.ladder import Ladder
from eigentree.chains.problem import Problem
from eigentree.chains.starts import first_walker
from eigentree.support.errors import collect_warnings

LEVEL = 1e-4
BETAS = [0, 1, math.inf]
IRREGULAR = nx.Graph(
    [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (4, 5), (5, 0), (2, 5), (5, 6)]
)
PARTED = nx.Graph(
    [(0, 6), (0, 4), (0, 3), (1, 6), (1, 4), (1, 5), (2, 7), (2, 4), (2, 3), (3, 4), (3, 5)]
)
"""No single swap joins seven of its nine paths to the other two."""
GRAPHS = {
    "grid": (nx.convert_node_labels_to_integers(grid_graph(3, 3)), 4, 2),
    "torus": (nx.convert_node_labels_to_integers(grid_graph(2, 3, torus=True)), 0, 2),
    "complete": (nx.complete_graph(5), 2, 2),
    "irregular": (IRREGULAR, 3, 3),
    "parted": (PARTED, 0, 3),
    "house": (nx.house_graph(), 0, None),
}
"""Each with a root and a depth bound."""
for graph, *_ in GRAPHS.values():
    nx.set_edge_attributes(
        graph, {(u, v): (u * v + u + v) % 5 / 4 - 0.2 for u, v in graph.edges}, "weight"
    )


def edge_set(edges):
    return frozenset(frozenset(edge) for edge in edges)


@cache
def spanning_trees(name):
    graph = GRAPHS[name][0]
    subgraphs = (nx.Graph(edges) for edges in combinations(graph.edges, len(graph) - 1))
    return [tree for tree in subgraphs if len(tree) == len(graph) and nx.is_tree(tree)]


def too_deep(root, bound):
    return lambda tree: sum(d > bound for d in nx.shortest_path_length(tree, root).values())


def too_branched(bound):
    return lambda tree: sum(degree > bound for _, degree in tree.degree)


def exact_weights(trees, score, beta):
    weights = {edge_set(t.edges): math.exp(-beta * score(t)) if score(t) else 1 for t in trees}
    return {tree: weight for tree, weight in weights.items() if weight}


def p_value(sampled, weights):
    """Pearson's test, tree by tree. A tree that the target excludes fails outright."""
    seen = Counter(sampled)
    if not set(seen) <= set(weights):
        return 0.0
    if len(weights) == 1:
        return 1.0
    expected = np.array(list(weights.values())) * len(sampled) / sum(weights.values())
    assert expected.min() > 3, "too few draws to test the rarest tree"
    return chisquare([seen[tree] for tree in weights], expected).pvalue


def sample(name, energy, **settings):
    """The trees drawn, and the draws that hold them."""
    graph, root, _ = GRAPHS[name]
    with collect_warnings() as warnings:
        drawn = sample_trees(graph, energy, root=root, **{"seed": 7, **settings})
    assert not warnings
    frame = drawn.to_table().to_frame()
    nodes, children = list(graph), frame["source"][0]
    parents, which = np.unique(np.stack(frame["target"]), axis=0, return_inverse=True)
    kinds = [
        edge_set((nodes[u], nodes[v]) for u, v in zip(children, row, strict=True))
        for row in parents
    ]
    return [kinds[index] for index in which], drawn


def reachable(weights, start, kernel, root):
    """The allowed trees that single moves of the kernel join to `start`."""

    def parts(tree):
        directed = nx.bfs_edges(nx.Graph(map(tuple, tree)), root)
        return frozenset(directed) if kernel in ("reparent", "gibbs") else tree

    def joined(one, other):
        changed = form[one] ^ form[other]
        return len(changed) == 2 and (kernel != "pivot" or frozenset.intersection(*changed))

    form = {tree: parts(tree) for tree in weights}
    moves = nx.Graph((a, b) for a, b in combinations(form, 2) if joined(a, b))
    moves.add_node(start)
    return {tree: weights[tree] for tree in nx.node_connected_component(moves, start)}


def check(name, energy, score, kernel, beta, **settings):
    """Returns whether the kernel alone can reach every tree. If not, it must have been tempered."""
    sampled, drawn = sample(name, energy, kernel=kernel, beta=beta, **{"burn": 2000, **settings})
    weights = exact_weights(spanning_trees(name), score, beta)
    whole = beta < math.inf or reachable(weights, sampled[0], kernel, GRAPHS[name][1]) == weights
    assert bool(drawn.ladder) != whole
    assert p_value(sampled, weights) > LEVEL
    return whole


@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["grid", "torus", "complete", "irregular"])
class TestCompiled:
    def test_depth(self, name, kernel, beta):
        _, root, bound = GRAPHS[name]
        draws = 70_000 if (name, beta) == ("grid", 1) else 10_000
        score = too_deep(root, bound)
        assert check(name, DepthBound(bound), score, kernel, beta, draws=draws, thin=120)

    @pytest.mark.parametrize("bound", [2, 3])
    def test_degree(self, name, kernel, beta, bound):
        draws = 600 if (bound, beta) == (2, math.inf) else 4_000 if beta else 2_000
        check(name, DegreeBound(bound), too_branched(bound), kernel, beta, draws=draws, thin=400)


def sums(name):
    """Each sum, its soft part by NetworkX, and its hard part."""
    graph, root, bound = GRAPHS[name]
    depth, deep, wide = DepthBound(bound), too_deep(root, bound), too_branched(3)

    def weight(tree):
        return sum(graph.edges[edge]["weight"] for edge in tree.edges)

    return {
        "weight": (TotalWeight(), weight, None),
        "soft": (depth + 0.5 * TotalWeight(), lambda t: deep(t) + 0.5 * weight(t), None),
        "hard depth": (math.inf * depth + TotalWeight(), weight, deep),
        "hard degree": (
            TotalWeight() * -0.5 + math.inf * DegreeBound(3) + 0.4 * depth,
            lambda t: 0.4 * deep(t) - 0.5 * weight(t),
            wide,
        ),
        "two of each": (
            math.inf * (DepthBound(bound + 1) + DegreeBound(3)) + -0.3 * depth + DegreeBound(2),
            lambda t: too_branched(2)(t) - 0.3 * deep(t),
            lambda t: too_deep(root, bound + 1)(t) + wide(t),
        ),
    }


def weights_of_sum(name, soft, hard, beta):
    allowed = [tree for tree in spanning_trees(name) if not (hard and hard(tree))]
    return exact_weights(allowed, soft, beta)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kind", sums("grid"))
@pytest.mark.parametrize(("name", "beta"), [("complete", 1), ("irregular", 0.6), ("torus", 0)])
def test_sums_of_energies(name, beta, kind, kernel):
    energy, soft, hard = sums(name)[kind]
    sampled, _ = sample(name, energy, kernel=kernel, beta=beta, burn=2000, draws=8_000, thin=120)
    assert p_value(sampled, weights_of_sum(name, soft, hard, beta)) > LEVEL


def test_proposals_judged_from_python_sample_the_target():
    (graph, root, _), (energy, soft, hard) = GRAPHS["complete"], sums("complete")["hard depth"]
    random, problem = np.random.default_rng(0), Problem(graph, energy, root, "swap")
    walker, sampled = first_walker(problem, random, 1), []
    for _ in range(900):
        for uniform in random.random(25):
            if math.log(uniform) < walker.log_ratio(move := walker.propose(), 1):
                walker.make(move)
        sampled.append(edge_set(problem.rooted.adjacency.ends[walker.edges].tolist()))
    assert p_value(sampled, weights_of_sum("complete", soft, hard, 1)) > LEVEL


@pytest.mark.parametrize(
    ("kernel", "beta"),
    [*((kernel, 1) for kernel in KERNELS), ("swap", math.inf), ("gibbs", math.inf)],
)
@pytest.mark.slow
def test_energy_written_in_python(kernel, beta):
    def wanted_edges_missing(tree):
        return 0.7 * (not tree.has_edge(2, 3)) + 0.4 * (not tree.has_edge(0, 1))

    score = wanted_edges_missing
    whole = check("house", score, score, kernel, beta, draws=300, thin=15, burn=50)
    # Only a swap can turn a wanted edge upside down without dropping it on the way.
    assert whole == (beta < math.inf or kernel == "swap")


@pytest.mark.parametrize("name", ["grid", "complete", "irregular"])
def test_wilson_is_uniform(name):
    random = np.random.default_rng(1)
    sampled = [edge_set(uniform_tree(GRAPHS[name][0], seed=random).edges) for _ in range(5000)]
    assert p_value(sampled, exact_weights(spanning_trees(name), len, 0)) > LEVEL


@pytest.mark.parametrize("redraw", [False, True])
@pytest.mark.slow
def test_a_kernel_that_redraws_refused_moves_fails(redraw):
    """The same code passes when a refused move counts as a step, so the redrawing is to blame."""
    graph, root, bound = GRAPHS["complete"]
    chain = Chain(graph, DepthBound(bound), root=root, kernel="swap", seed=3)
    sampled = []
    for _ in range(4000):
        left = 20
        while left:
            moved = chain.advance(left, 1)
            left -= moved if redraw else left
        sampled.append(edge_set(chain.tree().edges))
    weights = exact_weights(spanning_trees("complete"), too_deep(root, bound), 1)
    assert (p_value(sampled, weights) < LEVEL) == redraw


def test_a_slightly_wrong_beta_fails():
    _, root, bound = GRAPHS["irregular"]
    sampled, _ = sample("irregular", DepthBound(bound), beta=1.2, draws=10_000, thin=120)
    weights = exact_weights(spanning_trees("irregular"), too_deep(root, bound), 1)
    assert p_value(sampled, weights) < LEVEL


def weight_on(name):
    return lambda tree: sum(GRAPHS[name][0].edges[edge]["weight"] for edge in tree.edges)


class TestTreesThatFallApart:
    PATHS = exact_weights(spanning_trees("parted"), too_branched(2), math.inf)

    def test_no_swap_joins_them(self):
        sizes = {len(reachable(self.PATHS, start, "swap", 0)) for start in self.PATHS}
        assert sizes == {2, 7}

    @pytest.mark.parametrize("kernel", [None, "swap", "reparent"])
    def test_the_defaults_give_every_path_its_share(self, kernel):
        sampled, drawn = sample("parted", DegreeBound(2), beta=math.inf, kernel=kernel)
        assert drawn.diagnostics.status == "mixed" and drawn.ladder[0] == 0
        assert p_value(sampled, self.PATHS) > LEVEL

    @pytest.mark.parametrize("seed", range(3))
    def test_a_cold_soft_bound_is_not_taken_for_mixed_on_one_side(self, seed):
        sampled, _ = sample("parted", DegreeBound(2), beta=25, seed=seed)
        assert p_value(sampled, self.PATHS) > LEVEL

    def test_weights_inside_the_bound(self):
        energy = math.inf * DegreeBound(2) + TotalWeight()
        sampled, _ = sample("parted", energy, beta=2)
        weights = weights_of_sum("parted", weight_on("parted"), too_branched(2), 2)
        assert p_value(sampled, weights) > LEVEL

    def test_weights_beside_a_cold_soft_bound(self):
        sampled, _ = sample("parted", 25 * DegreeBound(2) + TotalWeight(), beta=1)
        weights = weights_of_sum("parted", weight_on("parted"), too_branched(2), 1)
        assert p_value(sampled, weights) > LEVEL

    def test_one_chain_alone_fails_and_says_so(self):
        with collect_warnings() as warnings:
            chain = Chain(PARTED, math.inf * DegreeBound(2), seed=0)
        sampled = [(chain.advance(300, 1), edge_set(chain.tree().edges))[1] for _ in range(200)]
        assert p_value(sampled, self.PATHS) < LEVEL and "cannot reach every" in warnings[0]


@pytest.mark.parametrize("wrong", [False, True])
def test_every_rung_has_its_own_target_unless_trades_are_misjudged(wrong, monkeypatch):
    right = Ladder._chance
    if wrong:
        monkeypatch.setattr(Ladder, "_chance", lambda *given: math.sqrt(right(*given)))
    graph, root, _ = GRAPHS["house"]
    ladder, seen = Tempering(graph, 2 * DegreeBound(2), 1, root=root, sweep=1, seed=2), []
    nodes = ladder.nodes
    for _ in range(1000):
        ladder.advance(12)
        links = [
            [(nodes[v], nodes[u]) for v, u in enumerate(r.parent) if u >= 0] for r in ladder.rungs
        ]
        seen.append([edge_set(edges) for edges in links])
    trees = spanning_trees("house")
    p_values = [
        p_value(sampled, exact_weights(trees, too_branched(2), 2 * rung.beta))
        for rung, sampled in zip(ladder.rungs, zip(*seen, strict=True), strict=True)
    ]
    assert len(p_values) > 1 and (min(p_values) < LEVEL) == wrong


@pytest.mark.parametrize("kind", sums("grid"))
def test_tempered_sums_of_energies(kind):
    energy, soft, hard = sums("irregular")[kind]
    settings = {"kernel": "tempering", "burn": 500, "draws": 3000, "thin": 80}
    sampled, _ = sample("irregular", energy, beta=0.6, **settings)
    assert p_value(sampled, weights_of_sum("irregular", soft, hard, 0.6)) > LEVEL
