"""`eigentree sample` and `eigentree count`."""

import ast
import re

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from eigentree import DepthBound, Maze, grid_graph, read_table

SMALL = ["--depth", 6, "--beta", 1, "--draws", 20]


def test_energies_follow_the_exact_counts(cli_json):
    command = "sample --grid 3x3 --root 1,1 --depth 2 --beta 1 --chains 2 --draws 5000"
    result = cli_json(*command.split())
    assert np.shape(result["energy"]) == np.shape(result["max_depth"]) == (2, 5000)
    exact = np.array([16, 32, 40, 48, 24, 24, 8]) * np.exp(-np.arange(7))
    shares = np.bincount(np.ravel(result["energy"]), minlength=7) / 10_000
    assert shares == pytest.approx(exact / exact.sum(), abs=0.02)
    assert result["status"] == "mixed" and result["warnings"] == []


def test_the_classic_run(cli_json):
    command = "--grid 11x11 --depth 10 --kernel swap --beta 0,5,10,15,20 --burn 0 --thin 1000"
    (depths,) = cli_json("sample", *command.split(), "--draws", 5)["max_depth"]
    assert depths[0] > 10 and depths[-1] == 10


@pytest.mark.parametrize("graph", ["--torus 4x5", "--complete 6 --root 5", "--grid 1x7"])
def test_hard_degree_bound(cli_json, graph):
    result = cli_json("sample", *graph.split(), "--degree", 2, "--beta", "inf", "--draws", 10)
    assert result["energy"] == [[0] * 10]


def test_a_file_in_and_files_out(cli, tmp_path):
    source = tmp_path / "wheel.gml"
    nx.write_gml(nx.relabel_nodes(nx.wheel_graph(7), "site {}".format), source)
    outputs = [tmp_path / name for name in ("t.parquet", "t.gml", "t.graphml")]
    saving = [part for output in outputs for part in ("-o", output)]
    result = cli("sample", "--graph", source, "--root", "site 3", *SMALL, *saving)
    assert result.exit_code == 0 and "20 trees on 7 nodes" in result.stdout
    assert read_table(outputs[0]).runs == {"depth-6": 20}
    for tree in (nx.read_gml(outputs[1]), nx.read_graphml(outputs[2])):
        assert nx.is_tree(tree)
        assert dict(tree.nodes(data="tree_depth")) == nx.shortest_path_length(tree, "site 3")


def test_a_picture_shows_the_saved_tree(cli, tmp_path):
    picture, saved = tmp_path / "maze.svg", tmp_path / "maze.gml"
    assert cli("sample", "--grid", "4x5", *SMALL, "-o", picture, "-o", saved).exit_code == 0
    tree = grid_graph(4, 5).edge_subgraph(
        nx.relabel_nodes(nx.read_gml(saved), ast.literal_eval).edges
    )
    expected = Maze.of(tree, DepthBound(6), graph=grid_graph(4, 5), root=(2, 2))
    assert picture.read_text() == expected.svg()


@pytest.mark.parametrize(
    ("draws", "frames"), [(8, 8), pytest.param(500, 120, marks=pytest.mark.slow)]
)
def test_an_animation_shows_the_draws(cli, tmp_path, draws, frames):
    path = tmp_path / "maze.gif"
    command = ["sample", "--grid", "2x3", "--depth", 2, "--beta", "0,5", "--stage", 50]
    assert cli(*command, "--draws", draws, "-o", path).exit_code == 0
    assert Image.open(path).n_frames == frames


def test_weights_beside_a_hard_bound_find_the_light_shallow_tree(cli_json, tmp_path):
    # The path is lightest, but too deep. Within depth 2, one edge of weight 2 cannot be avoided.
    (source := tmp_path / "g.csv").write_text(
        "source,target,weight\na,b,1\nb,c,1\nc,d,1\na,c,2\na,d,9\nb,d,9\n"
    )
    command = ["sample", "--graph", source, "--root", "a", "--beta", 30, "--draws", 20]
    flags = cli_json(*command, "--depth", 2, "--hard", "--weight", 0.5)
    assert flags["energy"] == flags["max_depth"] == [[2] * 20]
    assert cli_json(*command, "--energy", "inf*depth(2) + 5e-1 * weight") == flags
    assert cli_json(*command, "--weight", 1)["energy"] == [[3] * 20]


def test_a_decimal_comma_in_beta_is_not_taken_silently_for_a_schedule(cli_json):
    command = ["sample", "--grid", "3x3", "--depth", 2, "--draws", 5, "--beta", "0,5"]
    assert "write 0.5" in cli_json(*command)["warnings"][0]
    assert cli_json(*command, "--stage", 100)["warnings"] == []


def test_a_constant_energy_is_printed_without_figures(cli):
    printed = cli("sample", "--grid", "3x3", "--depth", 3, "--beta", "inf").stdout
    assert re.search(r"energy +0 +0 +0 +0 +- +-", printed)


def test_a_soft_bound_too_low_is_a_warning(cli_json):
    assert "is 10" in cli_json("sample", "--grid", "11x11", *SMALL)["warnings"][0]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("--grid 11x11 --depth 9 --beta inf", "least bound that can be met is 10"),
        ("--grid 3x3 --depth 2 --beta nan", "Beta"),
        ("--grid 3x3 --depth 2 --beta -1", "Beta"),
        ("--grid 3x3 --depth 2 --beta hot", "--beta hot"),
        ("--grid 3x3 --depth 2 --beta 1 --stage 5", "--stage"),
        ("--grid 3x3 --depth -2 --beta 1", "depth bound"),
        ("--grid 3x3 --depth 2 --beta 1 --root 3,0", "Unknown root"),
        ("--grid 3x3 --depth 2 --beta 1 --root centre", "ROW,COL"),
        ("--grid 3x3 --depth 2 --beta 1 --kernel wilson", "Unknown kernel"),
        ("--grid 3x3 --depth 2 --beta 1 -o tree.docx", "tree.docx"),
        ("--grid 3x3 --depth 2 --beta 1 -o nowhere/tree.gml", "does not exist"),
        ("--grid 3x3 --depth 2 --degree 2 --beta 1", "together"),
        ("--grid 3x3 --beta 1", "--depth or --degree"),
        ("--grid 3x3 --weight 1 --beta 1", "has no weight"),
        ("--grid 3x3 --weight nan --beta 1", "--weight: The scale"),
        ("--grid 3x3 --weight inf --beta 1", "Only a bound can be hard"),
        ("--grid 3x3 --weight 1 --hard --beta 1", "for --hard"),
        ("--grid 3x3 --depth 1 --hard --beta 0", "least bound that can be met is 2"),
        ("--grid 3x3 --energy dept(2) --beta 1", "Did you mean 'depth'"),
        ("--grid 3x3 --energy depth --beta 1", "depth(BOUND)"),
        ("--grid 3x3 --energy depth(2)+ --beta 1", "not an energy"),
        ("--grid 3x3 --energy x*depth(2) --beta 1", "not an energy"),
        ("--grid 3x3 --energy depth(2) --depth 2 --beta 1", "together"),
        ("--depth 2 --beta 1", "--grid"),
        ("--grid 11 --depth 2 --beta 1", "ROWSxCOLUMNS"),
        ("--grid 0x4 --depth 2 --beta 1", "rows"),
        ("--grid 99999x99999 --depth 2 --beta 1", "limit"),
        ("--complete 99999 --depth 2 --beta 1", "limit"),
        ("--complete 4 --root four --depth 2 --beta 1", "Unknown root"),
    ],
)
def test_bad_input(cli, command, cause):
    result = cli("sample", *command.split())
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout


def test_errors_name_the_file_and_leave_it_alone(cli, tmp_path):
    source = tmp_path / "apart.gml"
    nx.write_gml(nx.Graph([("a", "b"), ("c", "d")]), source)
    before = source.read_bytes()
    assert "apart.gml: The graph is disconnected" in cli("sample", "--graph", source, *SMALL).stderr
    assert "not overwrite" in cli("sample", "--graph", source, *SMALL, "-o", source).stderr
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("count --grid 1414x1414", "too big to count"),
        ("count --torus 330x330", "too big to count"),
        ("count --grid 1414x1414 --depth 2000", "the limit is 3,000"),
        ("count --complete 3900 --depth 5", "the limit is 3,000"),
        ("sample --grid 1414x1414 --degree 3 --beta 1 -o trees.parquet", "trees to be kept"),
        ("sample --grid 1414x1414 --degree 3 --beta 1 --chains 50", "in all the chains"),
        ("sample --complete 3900 --degree 3 --beta 1 --kernel swop", "Unknown kernel"),
        ("sample --torus 1414x1414 --degree 3 --beta 1 --draws 0", "draws"),
    ],
)
def test_refusals_come_before_the_graph_is_built(cli, command, cause, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for builder in ("grid_graph", "complete_graph"):
        monkeypatch.setattr(f"eigentree.chains.{builder}", None)
    result = cli(*command.split())
    assert result.exit_code == 2 and cause in result.stderr


def test_draws_that_have_not_mixed_are_not_written(cli, tmp_path):
    command = "sample --grid 31x31 --degree 2 --beta 12 --budget 0.3 -o"
    result = cli(*command.split(), tmp_path / "trees.parquet")
    assert result.exit_code == 2 and "budget of 0.3 s" in result.stderr
    assert not result.stdout and not list(tmp_path.iterdir())


def test_count(cli, cli_json):
    counted = cli_json("count", "--grid", "3x4", "--root", "0,0", "--depth", 5)
    assert counted["exact"] and counted["low"] == counted["high"] == np.log10(514)
    assert counted["log10"] == counted["low"] and counted["warnings"] == []
    assert "has 125 spanning trees" in cli("count", "--complete", 5).stdout
    estimate = cli_json("count", "--torus", "5x5", "--depth", 8, "--precision", 0.3)
    assert not estimate["exact"] and estimate["low"] < estimate["log10"] < estimate["log10_all"]
    refused = cli("count", "--grid", "11x11", "--depth", 9)
    assert refused.exit_code == 2 and "can be met is 10" in refused.stderr
