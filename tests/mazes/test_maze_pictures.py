import io
import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from eigentree import DegreeBound, DepthBound, InputError, Maze, grid_graph, uniform_tree, write_gif
from eigentree.figures.mazes.colours import BEYOND, BRANCHES, GROUND
from eigentree.figures.mazes.places import NodePlaces


def lines(svg, name, colours=None):
    """The lines of one class, in cells from the first node."""
    paths = ElementTree.fromstring(svg).iterfind(f"{{*}}path[@class='{name}']")
    data = "".join(p.get("d") for p in paths if colours is None or p.get("stroke") in colours)
    return (np.array(re.findall(r"-?[\d.]+", data), float).reshape(-1, 4) - 1.2).round(1)


def cells(found):
    return {(round(y), round(x)) for x, y, _, _ in found}


@pytest.mark.parametrize("seed", range(4))
def test_the_png_has_a_passage_for_each_tree_edge_and_a_wall_for_each_other(seed):
    graph = grid_graph(5, 8)
    tree = uniform_tree(graph, seed=seed)
    image = Image.open(io.BytesIO(Maze.of(tree).png()))
    scale = image.width / 9.4

    def is_open(row, column):
        pixel = image.getpixel(((column + 1.2) * scale, (row + 1.2) * scale))
        return max(pixel) > 120

    for u, v in graph.edges:
        assert is_open(*np.mean([u, v], axis=0)) == tree.has_edge(u, v)
    assert [is_open(-1, column) for column in range(8)] == [True] + [False] * 7
    assert [is_open(5, column) for column in range(8)] == [False] * 7 + [True]
    assert bytes(image.getpixel((0, 0))).hex() == GROUND[1:]


@pytest.mark.parametrize("torus", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_solution_is_the_path_from_entrance_to_exit(seed, torus):
    tree = uniform_tree(grid_graph(6, 7, torus=torus), seed=seed)
    maze = Maze.of(tree, root=(3, 3))
    path = nx.shortest_path(tree, (0, 0), (5, 6))
    assert cells(lines(maze.svg(solution=True), "solution")) == set(path)
    assert not len(lines(maze.svg(), "solution"))
    assert np.ptp(lines(maze.svg(), "tree").reshape(-1, 2, 2), axis=1).max() == 0.5


def test_exactly_the_nodes_that_break_the_bound_are_orange():
    tree = uniform_tree(grid_graph(7, 7), seed=1)
    depth = nx.shortest_path_length(tree, (3, 3))
    for bound, broken in (
        (DepthBound(6), {node for node in tree if depth[node] > 6}),
        (DegreeBound(2), {node for node in tree if tree.degree[node] > 2}),
    ):
        assert broken
        assert cells(lines(Maze.of(tree, bound, root=(3, 3)).svg(), "tree", BEYOND)) == broken


def test_a_graph_that_is_no_grid_is_drawn_as_nodes_and_links():
    graph = nx.petersen_graph()
    svg = Maze.of(uniform_tree(graph, seed=0), graph=graph, caption="<b>&").svg(solution=True)
    assert (len(lines(svg, "links")), len(lines(svg, "nodes"))) == (15, 10)
    assert ElementTree.fromstring(svg).find("{*}title").text == "<b>&"


def test_cells_with_a_diagonal_are_no_grid():
    graph = grid_graph(3, 3)
    assert NodePlaces.of(graph).shape == (3, 3)
    graph.add_edge((0, 0), (1, 1))
    assert NodePlaces.of(graph).shape is None


def test_a_big_mesh_is_laid_out_with_neighbours_close():
    graph = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(30, 60))
    places = NodePlaces.of(graph)
    lengths = np.linalg.norm(np.diff(places.points[places.links], axis=1), axis=2)
    assert lengths.max() < places.points.max() / 10


@pytest.mark.parametrize("graph", [grid_graph(1, 1), grid_graph(1, 9), nx.path_graph(1)])
def test_a_graph_that_is_a_tree_has_a_picture(graph):
    assert max(Image.open(io.BytesIO(Maze.of(graph).png(solution=True))).size) == 1200


def test_an_animation_has_a_frame_per_maze(tmp_path):
    mazes = [Maze.of(uniform_tree(grid_graph(4, 4), seed=seed)) for seed in range(5)]
    write_gif(mazes, tmp_path / "run.gif", pixels=100)
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.n_frames, gif.size) == (5, (100, 100))


def test_bad_input_is_refused_and_writes_nothing(tmp_path):
    maze = Maze.of(nx.path_graph(3))
    with pytest.raises(InputError, match=r"maze\.jpg"):
        maze.save(tmp_path / "maze.jpg")
    with pytest.raises(InputError, match="at least one"):
        write_gif([], tmp_path / "run.gif")
    with pytest.raises(InputError, match="Too many pixels"):
        write_gif([maze], tmp_path / "run.gif", pixels=10**6)
    with pytest.raises(InputError, match="one shape"):
        write_gif([maze, Maze.of(grid_graph(1, 9))], tmp_path / "run.gif")
    with pytest.raises(InputError, match="must be a DepthBound"):
        Maze.of(nx.path_graph(3), 2)
    with pytest.raises(InputError, match="not a spanning tree"):
        Maze.of(nx.cycle_graph(4))
    assert not list(tmp_path.iterdir())


def test_nodes_with_places_are_drawn_there_with_north_up():
    graph = nx.complete_graph(3)
    nx.set_node_attributes(graph, {0: 10, 1: 14, 2: 10}, "x")
    nx.set_node_attributes(graph, {0: 5, 1: 5, 2: 7}, "y")
    places = NodePlaces.of(graph)
    assert places.points / places.points.max() == pytest.approx(
        np.array([[0, 2], [4, 2], [0, 0]]) / 4
    )
    assert not len(places.links)


def test_clusters_give_each_branch_of_the_root_one_colour():
    tree = nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (0, 5), (5, 6), (0, 7)])
    svg = Maze.of(tree, root=0, clusters=True).svg()
    dots = re.findall(r'class="nodes" stroke="(#\w+)".* d="(.*)"', svg)
    sizes = {colour: path.count("M") for colour, path in dots}
    assert sorted(sizes[colour] for colour in BRANCHES if colour in sizes) == [1, 2, 4]


@pytest.mark.parametrize("leaves", [5, 12, 24])
def test_clusters_share_a_colour_only_when_all_are_taken(leaves):
    svg = Maze.of(nx.star_graph(leaves), root=3, clusters=True).svg()
    assert len(lines(svg, "nodes", BRANCHES)) == leaves
    svg = Maze.of(nx.star_graph(leaves), root=0, clusters=True).svg()
    assert sum(colour in svg for colour in BRANCHES) == min(leaves, len(BRANCHES))
