"""Seriation against IDSS's own graphs, and tables whose order is known."""

import networkx as nx
import pytest

from eigentree import frequency_orders, read_counts, read_graph, seriate


def edges(graph):
    return {frozenset((u, v)): weight for u, v, weight in graph.edges(data="weight")}


def pairs(archive, method):
    for table in sorted(archive.glob("counts/*/*.txt")):
        (published,) = (archive / method / table.parent.name).glob(f"{table.stem}*")
        yield edges(seriate(read_counts(table), method=method)), edges(read_graph(published))


def test_continuity_gives_every_idss_graph(archive):
    compared = list(pairs(archive, "continuity"))
    assert len(compared) == 99
    for ours, theirs in compared:
        assert ours == pytest.approx(theirs, abs=1e-9)


def test_frequency_gives_nearly_every_idss_graph(archive):
    assert sum(ours.keys() == theirs.keys() for ours, theirs in pairs(archive, "frequency")) >= 90


def test_mississippi_on_its_map(archive, cli_json, tmp_path):
    folder, saved = archive / "mississippi", tmp_path / "map.gml"
    printed = cli_json(
        "seriate", folder / "counts.txt", "--coordinates", folder / "coordinates.txt", "-o", saved
    )
    ours = {frozenset((u, v)): distance for u, v, distance in printed["edges"]}
    assert ours == pytest.approx(edges(read_graph(folder / "continuity.gml")), abs=1e-9)
    # The layout starts at the least easting and northing of the twenty sites.
    assert nx.read_gml(saved).nodes["10-P-1"] == {"x": 767520 - 712000, "y": 3943300 - 3850050}


@pytest.mark.parametrize(("name", "length"), [("15.txt", 15), ("20.txt", 19)])
def test_known_paths(archive, name, length):
    counts = read_counts(archive / "known-orders" / name)
    order = tuple(f"Assemblage-{number + 1}" for number in range(length))
    assert edges(seriate(counts)).keys() == edges(nx.path_graph(order)).keys()
    assert frequency_orders(counts, confidence=0).orders == (order,)
    assert frequency_orders(counts).orders[0] == order


@pytest.mark.parametrize("method", ["continuity", "frequency"])
def test_known_fork(archive, method):
    graph = seriate(read_counts(archive / "known-orders" / "two-branches.txt"), method=method)
    assert nx.is_tree(graph)
    assert {node for node, degree in graph.degree if degree == 1} == {
        "Assemblage-1",
        "Assemblage-A10",
        "Assemblage-B15",
    }
