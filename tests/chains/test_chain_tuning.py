"""The sampler's own choice of length, and the ladder as it is stepped."""

import math

import networkx as nx
import numpy as np
import pytest

from eigentree import (
    DegreeBound,
    DepthBound,
    InputError,
    NotMixedError,
    Schedule,
    Tempering,
    TotalWeight,
    grid_graph,
    sample_trees,
)

GRID = grid_graph(6, 6)


@pytest.mark.parametrize(("chains", "draws"), [(1, 1), (1, 37), (1, 1001), (2, 300), (5, 20)])
def test_any_shape_is_mixed_and_holds_its_own_trees(chains, draws):
    drawn = sample_trees(GRID, DepthBound(11), beta=1, chains=chains, draws=draws, seed=1)
    found = drawn.diagnostics
    assert drawn.energy.shape == (chains, draws) and found.status == "mixed"
    assert max(found.r_hat.values()) <= 1.01
    assert min(400, 0.4 * chains * draws) <= min(found.effective_size.values()) <= chains * draws
    for place in [(0, 0), (-1, draws // 2), (-1, -1)]:
        depths = nx.shortest_path_length(drawn.tree(*place), (0, 0))
        assert np.mean(list(depths.values())) == pytest.approx(drawn.mean_depth[place])


def test_a_slow_chain_is_spaced_out_until_its_mean_is_right():
    # A tree of depth 2 gives the root k children, and each other node one of those as parent.
    weights = {k: math.comb(79, k) * k ** (79 - k) for k in range(1, 80)}
    mean = sum((158 - k) * weight for k, weight in weights.items()) / (80 * sum(weights.values()))
    drawn = sample_trees(nx.complete_graph(80), DepthBound(2), beta=math.inf, seed=1)
    depths = drawn.mean_depth[0]
    assert drawn.thin > 10 * 80 and np.corrcoef(depths[1:], depths[:-1])[0, 1] < 0.2
    assert depths.mean() == pytest.approx(mean, abs=4 * depths.std() / 20)


def test_what_is_given_is_kept():
    settings = {"beta": Schedule((0, 1), 3000), "seed": 1, "draws": 100}
    assert sample_trees(GRID, DepthBound(11), thin=77, **settings).thin == 77
    assert sample_trees(GRID, DepthBound(11), burn=50_000, **settings).burn >= 50_000
    drawn = sample_trees(GRID, DepthBound(11), burn=4000, thin=77, **settings)
    assert (drawn.burn, drawn.thin) == (4000, 77)


def test_tempered_draws_do_not_depend_on_threads_or_budget():
    one, other = (
        sample_trees(grid_graph(5, 5), DegreeBound(3), beta=math.inf, seed=1, **settings)
        for settings in ({"threads": 1}, {"threads": 3, "budget": math.inf})
    )
    assert one.ladder[-1] == math.inf and one.diagnostics.status == "mixed"
    assert one.to_frame().equals(other.to_frame())


def test_a_target_that_rests_on_one_tree_is_not_taken_for_frozen():
    drawn = sample_trees(nx.cycle_graph(7), DepthBound(3), beta=500, seed=1)
    assert drawn.diagnostics.status == "one tree" and not drawn.energy.any()


def test_the_budget_ends_the_run_with_what_it_reached():
    with pytest.raises(NotMixedError, match="At the last check") as caught:
        sample_trees(grid_graph(31, 31), DegreeBound(2), beta=12, budget=1, seed=1)
    assert caught.value.reached.worst_r_hat > 1.01


@pytest.mark.parametrize(
    ("energy", "beta"),
    [(DegreeBound(2), math.inf), (DepthBound(10), 8), (lambda tree: tree.degree[2, 2] - 1, 3)],
)
def test_a_ladder_takes_one_path_however_it_is_stepped(energy, beta):
    whole = Tempering(grid_graph(4, 4), energy, beta, rungs=4, seed=1)
    pieces, replicas = whole.copy(), [rung.replica for rung in whole.rungs]
    trades = whole.advance(500)
    assert trades == [trade for steps in (7, 0, 93, 400) for trade in pieces.advance(steps)]
    for trade in filter(lambda trade: trade.accepted, trades):
        replicas.insert(trade.rung, replicas.pop(trade.rung + 1))
    assert replicas == [rung.replica for rung in whole.rungs] and whole.trips > 0
    assert whole.rungs[-1].parent.tolist() == pieces.parent.tolist()
    assert whole.rungs[-1].beta == beta and whole.energy == energy(whole.tree())


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_rungs_trade_about_half_the_time_in_any_unit(unit):
    ladder = Tempering(nx.karate_club_graph(), unit * TotalWeight(), 2 / unit, seed=1)
    trades = ladder.advance(400 * ladder.sweep)
    for rung in range(len(ladder.rungs) - 1):
        assert np.mean([trade.accepted for trade in trades if trade.rung == rung]) > 0.25
    assert 4 < len(ladder.rungs) < 20


@pytest.mark.parametrize(
    "settings", [{"rungs": 1}, {"sweep": 0}, {"beta": -1}, {"energy": DepthBound(3)}]
)
def test_bad_ladders(settings):
    with pytest.raises(InputError):
        Tempering(**{"graph": GRID, "energy": DepthBound(11), "beta": math.inf, **settings})
