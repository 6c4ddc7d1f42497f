"""Several chains: seeds, threads, hard bounds, diagnostics, results and bad input."""

import math
import threading

import networkx as nx
import numpy as np
import pytest

from eigentree import (
    Chain,
    DegreeBound,
    DepthBound,
    InputError,
    Schedule,
    grid_graph,
    sample_trees,
    uniform_tree,
)
from eigentree.chains import KERNELS, effective_size
from eigentree.chains.diagnostics import judge
from eigentree.support.errors import collect_warnings

GRID = grid_graph(5, 5)


def sample(graph=GRID, energy=None, **settings):
    """The draws, and the warnings as one text."""
    with collect_warnings() as warnings:
        drawn = sample_trees(graph, energy or DepthBound(9), **{"beta": 1, "seed": 1, **settings})
    return drawn, " ".join(warnings)


@pytest.mark.parametrize("beta", [1, math.inf, Schedule((0, 2, math.inf), 50)])
def test_a_seed_fixes_the_draws_on_any_number_of_threads(beta):
    one, three = (sample(chains=4, draws=50, threads=n, beta=beta)[0] for n in (1, 3))
    assert one.to_frame().equals(three.to_frame())
    assert len({tuple(row) for row in one.mean_depth}) == 4
    assert not one.to_frame().equals(sample(chains=4, draws=50, beta=beta, seed=2)[0].to_frame())


def test_minus_zero_is_zero():
    assert sample(beta=-0.0)[0].to_frame().equals(sample(beta=0)[0].to_frame())


@pytest.mark.slow
def test_burn_and_thin_count_steps():
    every = sample(burn=0, thin=1, draws=600_000, keep_trees=False, kernel="reparent")[0]
    some = sample(burn=40_000, thin=280_000, draws=2, kernel="reparent")[0]
    assert some.mean_depth[0].tolist() == every.mean_depth[0, [319_999, 599_999]].tolist()
    assert some.to_frame()["step"].tolist() == [320_000, 600_000]


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_reaches_its_total_and_can_cancel(threads):
    calls = []
    sample(chains=2, burn=10, thin=5, draws=4, threads=threads, progress=lambda *c: calls.append(c))
    assert calls[-1] == (60, 60) and calls == sorted(calls)

    def cancel(done, total):
        raise KeyboardInterrupt

    running = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        sample(chains=3, burn=10**13, threads=threads, progress=cancel)
    assert threading.active_count() <= running


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("energy", [DepthBound(8), DegreeBound(2), DegreeBound(3)], ids=str)
def test_a_hard_bound_holds_from_the_first_step(energy, kernel):
    settings = {"beta": math.inf, "burn": 0, "thin": 1, "draws": 30, "chains": 2}
    drawn, _ = sample(grid_graph(9, 9), energy, root=(4, 4), kernel=kernel, **settings)
    assert not drawn.energy.any()
    assert nx.is_tree(drawn.tree(1, 0)) and energy(drawn.tree(1, 0)) == 0
    assert bool(drawn.ladder) == isinstance(energy, DegreeBound)


def test_a_path_through_a_big_grid_is_found():
    grid = grid_graph(60, 61)
    tree = Chain(grid, math.inf * DegreeBound(2), root=(9, 9), seed=1).tree()
    assert nx.is_tree(tree) and max(degree for _, degree in tree.degree) == 2


def test_the_defaults_give_nearly_independent_trees_on_a_complete_graph():
    # A tree of depth 2 gives the root k children, and each other node one of those as parent.
    weights = {k: math.comb(19, k) * k ** (19 - k) for k in range(1, 20)}
    mean = sum((38 - k) / 20 * weight for k, weight in weights.items()) / sum(weights.values())
    drawn, warned = sample(nx.complete_graph(20), DepthBound(2), beta=math.inf)
    size = drawn.diagnostics.effective_size["mean_depth"]
    assert size > 400 and not warned
    assert drawn.mean_depth.mean() == pytest.approx(
        mean, abs=4 * drawn.mean_depth.std() / size**0.5
    )


@pytest.mark.parametrize("beta", [0, math.inf])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("graph", [grid_graph(1, 1), grid_graph(1, 9), nx.balanced_tree(2, 3)])
def test_a_tree_is_returned_as_it_is(graph, kernel, beta):
    drawn, warned = sample(graph, beta=beta, kernel=kernel, burn=10**12, draws=30)
    assert nx.utils.edges_equal(drawn.tree().edges, graph.edges)
    assert drawn.diagnostics.status == "one tree" and not warned
    assert drawn.to_table().nodes.tolist() == [len(graph)] * 30


class TestVerdict:
    def test_a_constant_energy_is_no_evidence(self):
        # All 16 allowed trees even have the same depths.
        drawn, warned = sample(grid_graph(3, 3), DepthBound(2), root=(1, 1), beta=math.inf)
        assert drawn.diagnostics.status == "mixed" and not warned
        assert math.isnan(drawn.diagnostics.effective_size["energy"])

    def test_not_mixed_under_a_constant_energy(self):
        drawn, warned = sample(grid_graph(21, 21), DepthBound(500), burn=0, thin=1, chains=3)
        assert not drawn.energy.any()
        assert drawn.diagnostics.status == "not mixed" and "Not mixed" in warned

    def test_frozen(self):
        drawn, warned = sample(nx.cycle_graph(7), DepthBound(3), beta=500, burn=100, thin=70)
        assert drawn.diagnostics.status == "frozen" and "Frozen" in warned

    def test_a_single_allowed_tree_is_not_frozen(self):
        drawn, warned = sample(nx.complete_graph(9), DepthBound(1), beta=math.inf)
        assert drawn.diagnostics.status == "one tree" and not warned

    def test_draws_along_a_schedule_are_not_judged(self):
        drawn, warned = sample(beta=Schedule(), burn=0, thin=10, draws=500)
        assert drawn.diagnostics.status == "annealing" and not warned

    @pytest.mark.parametrize("draws", [1, 2, 5, 99])
    def test_too_short(self, draws):
        assert sample(draws=draws, thin=250)[0].diagnostics.status == "too short"

    def test_chains_stuck_apart(self):
        noise = np.random.default_rng(0).normal(size=(2, 500))
        found = judge({"energy": np.repeat([[1], [2]], 500, axis=1), "mean_depth": noise})
        assert found.status == "not mixed" and found.r_hat["energy"] > 100

    def test_effective_size_of_an_autoregression(self):
        from scipy.signal import lfilter

        series = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=90_000))
        assert effective_size(series) == pytest.approx(90_000 * 0.2 / 1.8, rel=0.1)


def test_the_table_holds_each_tree_with_its_weights():
    graph = nx.wheel_graph(6)
    nx.set_edge_attributes(graph, {(u, v): u + v / 10 for u, v in graph.edges}, "weight")
    drawn, _ = sample(graph, root=3, chains=2, draws=5)
    table = drawn.to_table("wheel")
    assert table.runs == {"wheel": 10} and table.metadata["seed"] == 1
    for row in range(10):
        tree = drawn.tree(*divmod(row, 5))
        assert nx.utils.edges_equal(table.graph(row).edges(data=True), tree.edges(data=True))
    assert "2 chains of 5 trees" in repr(drawn) and "<table" in drawn._repr_html_()


@pytest.mark.slow
def test_the_draws_convert_to_arviz():
    arviz = pytest.importorskip("arviz")
    drawn, _ = sample(chains=2, draws=200, burn=5000, thin=50)
    converted = drawn.to_arviz()
    assert converted.posterior["energy"].dims == ("chain", "draw")
    assert (converted.posterior["max_depth"].values == drawn.max_depth).all()
    size = float(arviz.ess(converted)["mean_depth"])
    assert size == pytest.approx(drawn.diagnostics.effective_size["mean_depth"], rel=0.01)
    assert arviz.plot_trace(converted).shape == (3, 2)


def test_trees_need_not_be_kept():
    kept, dropped = (sample(draws=9, keep_trees=keep)[0] for keep in (True, False))
    assert nx.utils.edges_equal(kept.tree().edges, dropped.tree().edges)
    with pytest.raises(InputError, match="keep_trees"):
        dropped.to_table()


def test_a_soft_bound_that_cannot_be_met_is_a_warning():
    drawn, warned = sample(energy=DepthBound(3), root=(2, 2))
    assert "least bound that can be met is 4" in warned and drawn.energy.min() >= 4


def test_loops_and_directions_are_dropped_with_a_warning():
    drawn, warned = sample(nx.MultiDiGraph([(0, 1), (1, 0), (1, 2), (0, 2), (2, 2)]))
    assert "simple and undirected" in warned and nx.is_tree(drawn.tree())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"energy": DepthBound(7), "beta": math.inf}, "least bound that can be met is 8"),
        ({"energy": DegreeBound(1), "beta": math.inf}, "nor can any below 2"),
        ({"graph": nx.star_graph(4), "energy": DegreeBound(3), "beta": math.inf}, "met is 4"),
        ({"graph": nx.Graph([(0, 1), (2, 3)])}, "disconnected"),
        ({"graph": [(0, 1)]}, "must be a Graph"),
        ({"graph": nx.Graph()}, "no nodes"),
        ({"root": (5, 5)}, "Unknown root"),
        ({"root": [0, 0]}, "Unknown root"),
        ({"beta": -1}, "Beta"),
        ({"beta": math.nan}, "Beta"),
        ({"beta": Schedule((0, math.inf)), "burn": 5}, "burn must be"),
        ({"kernel": "gibs"}, "gibbs"),
        ({"draws": 0}, "draws"),
        ({"draws": 10**9}, "limit"),
        ({"thin": 0}, "Thin"),
        ({"thin": 10**30}, "Thin"),
        ({"burn": 2.5}, "Burn"),
        ({"chains": 10**6}, "limit"),
        ({"threads": 0}, "threads"),
        ({"budget": 0}, "budget"),
        ({"budget": math.nan}, "budget"),
        ({"beta": Schedule(), "burn": 5, "kernel": "tempering"}, "burn must be"),
        ({"seed": -1}, "seed"),
        ({"energy": 10}, "DepthBound"),
        ({"energy": lambda tree: math.nan}, "finite number"),
        ({"energy": lambda tree: None}, "finite number"),
        ({"energy": lambda tree: -1, "beta": math.inf}, "never below 0"),
        pytest.param(
            {"graph": nx.cycle_graph(300), "energy": len, "beta": math.inf},
            "No tree of energy 0",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_bad_input(settings, cause):
    with pytest.raises(InputError, match=cause):
        sample(**settings)


@pytest.mark.parametrize(
    "make",
    [
        lambda: DepthBound(-1),
        lambda: DegreeBound(2.5),
        lambda: Schedule(()),
        lambda: Schedule((math.inf, 1)),
        lambda: Schedule((1, 2), 0),
        lambda: grid_graph(0, 3),
        lambda: grid_graph(10**5, 10**5),
        lambda: uniform_tree(nx.empty_graph(2)),
        lambda: uniform_tree(GRID, seed=-1),
        lambda: uniform_tree(None),
        lambda: Schedule(5),
        lambda: effective_size("many"),
        lambda: Chain(GRID, DepthBound(9), seed=-1),
        lambda: Chain(GRID, DepthBound(9), start=[]),
        lambda: Chain(GRID, DepthBound(9), start=GRID),
        lambda: Chain(GRID, DepthBound(9), start=nx.path_graph(list(GRID))),
        lambda: Chain(GRID, DepthBound(3)).advance(1, math.inf),
    ],
)
def test_bad_parts(make):
    with pytest.raises(InputError):
        make()
