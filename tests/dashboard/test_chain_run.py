import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.signal import lfilter

from eigentree import Chain, DepthBound, InputError, Schedule, grid_graph
from eigentree.chains import KERNELS, Move, Tempering, Trade
from eigentree_dashboard.views.chain.form import SUITED, ChainForm
from eigentree_dashboard.views.chain.mixing import Spread, block_means, trapped
from eigentree_dashboard.views.chain.narration import narrate, narrate_trades
from eigentree_dashboard.views.chain.race import Race
from eigentree_dashboard.views.chain.run import RewindableRun


def settings_of(**fields):
    form = ChainForm(**fields)
    return form.read(form.graph())[1]


def play(run, speed, until):
    """Each frame with its parents, rebuilt from the changes as the browser does."""
    parent, step = run.at(run.start).parents.ravel(), run.start
    while step < until:
        for frame in run.frames(step, speed):
            parent[frame["changes"][:, 0]] = frame["changes"][:, 1]
            step = frame["step"]
            yield frame, parent.copy()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("speed", [50, 1000, 20_000])
def test_the_frames_are_the_seeded_chain_at_any_speed(kernel, speed):
    chain = Chain(grid_graph(11, 11), DepthBound(10), root=(5, 5), kernel=kernel, seed=1)
    for frame, parent in play(RewindableRun(settings_of(kernel=kernel, plan="once")), speed, 1200):
        chain.advance(frame["step"] - chain.steps, Schedule())
        assert (parent == chain.parent).all()
        assert (frame["energy"], frame["max_depth"]) == (chain.energy, chain.depth.max())


def test_a_run_rewinds_to_any_step_that_was_played():
    run = RewindableRun(settings_of())
    played = list(play(run, 2000, 12_000))
    for index in np.random.default_rng(0).integers(len(played) - 1, size=10):
        frame, parent = played[index]
        assert (run.at(frame["step"]).chain.parent == parent).all()
        assert run.single_step(frame["step"])["step"] == frame["step"] + 1


def test_the_classic_run_meets_its_bound_and_then_starts_again():
    run = RewindableRun(settings_of())
    assert [run.at(step).beta for step in (0, 1000, 4999, 5000, 6000)] == [0, 5, 20, 0, 5]
    assert run.at(5000).chain.depth.max() == 10
    assert run.at(5900).chain.energy > 0


@pytest.mark.parametrize("change", [{"root": (0, 0)}, {"kernel": "gibbs"}, {"repeat": False}])
def test_new_settings_carry_on_from_the_tree_on_show(change):
    run = RewindableRun(settings_of())
    list(play(run, 1000, 2000))
    after = RewindableRun(replace(run.settings, **change), run, 700)
    assert nx.utils.edges_equal(after.tree(700).edges, run.tree(700).edges)
    assert after.frames(700, 60)[0]["step"] == 701
    assert after.film(701)[0].caption.startswith("step 0 ")


def test_the_film_is_bounded_and_spread_over_the_run():
    run = RewindableRun(settings_of())
    list(play(run, 3000, 60_000))
    steps = [int(maze.caption.split()[1].replace(",", "")) for maze in run.film(55_555)]
    assert (steps[0], steps[-1]) == (0, 55_555)
    assert 50 <= len(steps) <= 121
    assert np.diff(steps).min() > 0
    assert np.diff(steps).max() < 55_555 / 25


def test_the_histogram_converges_on_the_known_counts():
    run = RewindableRun(settings_of(size="3x3", root="1,1", bound="2", plan="hand", beta=1))
    histogram = run.at(0).advance(200_000)["histogram"]
    weights = np.array([16, 32, 40, 48, 24, 24, 8]) * np.exp(-np.arange(7))
    assert histogram["steps"] == 200_000
    assert histogram["exact"] == pytest.approx(weights / weights.sum())
    assert histogram["sampled"] == pytest.approx(weights / weights.sum(), abs=0.01)


def test_the_histogram_starts_again_when_beta_changes():
    run = RewindableRun(settings_of(size="3x3", root="1,1", bound="2"))
    assert run.at(0).advance(1250)["histogram"]["steps"] == 250
    assert RewindableRun(settings_of()).at(0).advance(1)["histogram"] is None


def test_a_bound_that_cannot_be_met_is_a_doubt_if_soft_and_an_error_if_hard():
    assert "least bound that can be met is 10" in RewindableRun(settings_of(bound="7")).doubts[0]
    with pytest.raises(InputError, match="least bound that can be met is 10"):
        RewindableRun(settings_of(bound="7", betas="0, inf"))


@pytest.mark.parametrize("size", ["1x1", "1x30"])
def test_a_graph_that_is_a_tree_plays_that_tree(size):
    run = RewindableRun(settings_of(size=size, **SUITED))
    assert "already a tree" in run.doubts[0]
    assert not any(frame["changes"].size for frame in run.frames(0, 1e6))
    assert "no other tree" in run.single_step(0)["move"]["proposal"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": "big"}, "not ROWSxCOLUMNS"),
        ({"size": "0x4"}, "at least 1"),
        ({"size": "99999x99999"}, "limit is 301"),
        ({"family": "complete", "size": "100000"}, "Too many nodes"),
        ({"family": "file"}, "Upload"),
        ({"family": "file", "file": nx.empty_graph(2), **SUITED}, "disconnected"),
        ({"family": "file", "file": nx.cycle_graph("abc"), "root": "z"}, "Unknown root 'z'"),
        ({"root": "11,0"}, "run from 0,0 to 10,10"),
        ({"betas": "0, -1"}, "Beta must be"),
        ({"betas": "nan"}, "Beta must be"),
        ({"betas": "hot"}, "not numbers"),
        ({"betas": ","}, "at least one beta"),
        ({"bound": "-1"}, "at least 0"),
        ({"bound": "2.5"}, "bound '2.5' is not a whole number"),
        ({"steps": "1,5"}, "steps '1,5' is not a whole number"),
        ({"steps": "0"}, "at least 1"),
        ({"weight": "-1"}, "not a number of at least 0"),
        ({"weight": ""}, "has no weight"),
        ({"weight": "2"}, "has no weight"),
        ({"seed": ""}, "The seed"),
        ({"kernel": "tempering", "size": "60x60", **SUITED}, "nodes to animate tempering"),
        ({"kernel": "tempering", "bound": "7", "beta": math.inf}, "least bound that can be met"),
    ],
)
def test_bad_fields_are_refused_with_their_cause(fields, message):
    with pytest.raises(InputError, match=message):
        RewindableRun(settings_of(**fields))


def test_blank_fields_suit_the_graph():
    form = ChainForm(size="51x51", **SUITED)
    filled = form.read(form.graph())[0]
    assert (filled.root, filled.bound) == ("25,25", "60")
    assert ChainForm(**SUITED).read(ChainForm().graph())[0] == ChainForm()


def test_fields_are_written_back_as_they_were_read():
    form = ChainForm(betas="0,5 ∞", steps=" 2000", bound="1,000")
    filled, settings = form.read(form.graph())
    assert (filled.betas, filled.steps) == ("0, 5, inf", "2,000")
    assert (settings.schedule, settings.bound) == (
        Schedule((0, 5, math.inf), 2000),
        DepthBound(1000),
    )


def test_a_step_is_told_with_its_change_probability_and_decision():
    move = Move("swap", 2, (0, 1), (0, 2), (0, 2, 1), (0,), 1, math.exp(-2), False)
    assert narrate(move, "abc") == (
        "Swap: add (a)–(b), which closes a cycle of 3 edges, and remove (a)–(c). "
        "Energy +1, so at beta 2 the acceptance probability is 0.14.",
        "Refused.",
    )


@pytest.mark.parametrize("correlation", [0, 0.9, 0.995])
def test_blocks_give_the_effective_size_of_an_autoregression(correlation):
    values = lfilter([1], [1, -correlation], np.random.default_rng(0).normal(size=1_000_000))
    blocks = [block_means(part) for part in np.split(values + 50, 250)]
    known = 500_000 * (1 - correlation) / (1 + correlation)
    assert Spread.of(blocks).size == pytest.approx(known, rel=0.25)


@pytest.mark.parametrize(("size", "ranked"), [("4x4", True), ("1x5", False)])
def test_a_race_ranks_the_kernels_only_if_they_mix(size, ranked):
    result = Race(settings_of(size=size, plan="hand", **SUITED), rounds=1).run_round()
    assert result["finished"]
    assert tuple(lane["kernel"] for lane in result["lanes"]) == (*KERNELS, "tempering")
    assert {lane["rate"] > 0 for lane in result["lanes"]} == {ranked}
    assert ("wins" in result["summary"]) == ranked


def doubts_after_a_race(**fields):
    race = Race(settings_of(plan="hand", **fields, **SUITED))
    for _ in range(4):
        lanes = race.run_round()["lanes"]
    return {lane["kernel"]: lane["doubt"] for lane in lanes}


def test_a_kernel_that_mixes_fast_in_a_corner_is_trapped():
    mixed, still = Spread(10, 2, 500), Spread(0, 0, math.nan)
    assert trapped([mixed, Spread(10.3, 2, 50)], [mixed, mixed], [9, 8], 0) == [False, False]
    assert trapped([mixed, Spread(15, 1, 9000)], [mixed, mixed], [9, 8], 0) == [False, True]
    assert trapped([still, still], [mixed, Spread(10, 0.3, 9000)], [9, 8], 0) == [False, True]
    assert trapped([still, still], [mixed, mixed], [20, 2], 0) == [False, True]
    assert trapped([Spread(3, 0, math.nan)] * 2, [mixed, mixed], [9, 8], 0) == [True, True]


@pytest.mark.slow
@pytest.mark.parametrize(("size", "beta"), [("4x4", math.inf), ("9x9", math.inf), ("9x9", 20)])
def test_the_race_does_not_rank_kernels_that_cannot_turn_a_path_round(size, beta):
    doubts = doubts_after_a_race(size=size, energy="degree", beta=beta)
    assert doubts["reparent"] and doubts["gibbs"]


@pytest.mark.slow
def test_the_race_calls_no_kernel_trapped_where_all_mix():
    assert not any(doubts_after_a_race(size="5x5").values())


def test_a_doubt_ends_with_the_beta_that_caused_it_and_returns_with_it():
    run = RewindableRun(settings_of(size="7x7", energy="degree", plan="hand", **SUITED))
    for beta in (math.inf, 2, math.inf):
        run = RewindableRun(replace(run.settings, schedule=Schedule((beta,))), run, 0)
        assert bool(run.doubts) == (beta == math.inf)


def test_scattered_points_settle_within_their_depth_and_melt_when_it_changes():
    form = ChainForm().edited("family", "points").edited("size", "25")
    run = RewindableRun(settings := form.read(form.graph())[1])
    head = run.at(0)
    first, last = head.advance(0), head.advance(settings.schedule.length)
    assert last["weight"] == pytest.approx(head.chain.tree().size("weight"))
    least = nx.minimum_spanning_tree(settings.graph).size("weight")
    assert first["max_depth"] <= 3 and last["max_depth"] <= 3
    assert least < last["weight"] < 1.35 * least < first["weight"]
    assert (
        RewindableRun(replace(settings, bound=DepthBound(2)), run, 0)
        .at(0)
        .advance(9000)["max_depth"]
        == 2
    )
    after = RewindableRun(replace(settings, bound=DepthBound(4)), run, settings.schedule.steps)
    assert after.at(after.start).beta == 0


APART = nx.Graph(
    tuple(edge) for edge in ["06", "04", "03", "16", "14", "15", "27", "24", "23", "34", "35"]
)
"""No single swap joins 7 of its 9 paths to the other 2."""
TEMPERED = {"energy": "degree", "kernel": "tempering", "beta": math.inf, **SUITED}


@pytest.mark.parametrize("speed", [50, 3000])
def test_the_frames_of_tempering_hold_every_rung_at_any_speed(speed):
    run = RewindableRun(settings := settings_of(size="4x4", **TEMPERED))
    ladder = Tempering(
        settings.graph,
        settings.bound,
        math.inf,
        root=(2, 2),
        kernel="pivot",
        rungs=8,
        sweep=24,
        seed=1,
    )
    made = 0
    for frame, parents in play(run, speed, 300):
        made += sum(trade.accepted for trade in ladder.advance(frame["step"] - ladder.steps))
        cold, *replicas = parents.reshape(-1, 16)
        assert (cold == ladder.parent).all()
        for rung, replica in zip(ladder.rungs, frame["ladder"]["replicas"], strict=True):
            assert (replicas[replica] == rung.parent).all()
    assert made == sum(accepted for accepted, _ in frame["ladder"]["trades"]) > 0


def test_tempering_shows_every_path_of_a_graph_whose_paths_fall_apart():
    run = RewindableRun(settings_of(family="file", file=APART, **TEMPERED))
    head = run.at(0)
    paths = {(head.advance(11), head.chain.parent.tobytes())[1] for _ in range(1000)}
    assert len(paths) == 9 and not run.doubts


@pytest.mark.slow
def test_only_tempering_is_ranked_where_the_paths_fall_apart():
    doubts = doubts_after_a_race(family="file", file=APART, energy="degree", beta=math.inf)
    assert [kernel for kernel, doubt in doubts.items() if not doubt] == ["tempering"]


def test_the_histogram_of_tempering_converges_on_the_known_counts():
    run = RewindableRun(settings_of(size="3x3", root="1,1", bound="2", kernel="tempering", beta=1))
    weights = np.array([16, 32, 40, 48, 24, 24, 8]) * np.exp(-np.arange(7))
    sampled = run.at(0).advance(60_000)["histogram"]["sampled"]
    assert sampled == pytest.approx(weights / weights.sum(), abs=0.04)


def test_a_new_beta_tunes_a_new_ladder_and_a_step_is_a_round_of_trades():
    run = RewindableRun(settings_of(size="4x4", **TEMPERED))
    after = RewindableRun(replace(run.settings, schedule=Schedule((2,))), run, 10)
    assert after.at(10).chain.rungs[-1].beta == 2
    assert (run.single_step(10)["step"], after.single_step(10)["step"]) == (24, 34)
    proposal, decision = narrate_trades(
        [Trade(0, 0, 0.25, False), Trade(0, 2, 1, True)], [3, 0, 2, 1]
    )
    assert proposal.endswith("D and A 0.25, C and B 1.") and decision == "Traded: C and B."
