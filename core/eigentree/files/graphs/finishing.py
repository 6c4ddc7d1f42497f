"""The repairs that make the graph in any file simple and undirected."""

import math
import re

import networkx as nx

from eigentree.files.graphs.raw import SERIATION, Attributes, RawGraph
from eigentree.files.numbers import measurements, number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.text import numbered, tidy
from eigentree.support import limits
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

_NAME_KEYS = ("label", "name", "shared name", "shared_name")
_POSITION_KEYS = (("x", "y"), ("xcoordinate", "ycoordinate"))
_WEIGHT_KEYS = ("weight", "value", "distance")
_INTEGER = re.compile(r"[-+]?\d{1,18}(?:\.0*)?", re.ASCII)


def finish(raw: RawGraph, repairs: Repairs) -> Graph:
    """The simple undirected graph that `raw` stands for."""
    limits.require_at_most(len(raw.nodes) + len(raw.edges), limits.GRAPH_PARTS, "nodes and edges")
    _match_respelt_ids(raw, repairs)
    for identifier in raw.imply_nodes():
        repairs.note("Nodes that only edges mention were added", excerpt(identifier))
    if not raw.nodes:
        raise InputError("The graph is empty: it has no nodes.")
    names = _names(raw, repairs)
    graph: Graph = nx.Graph()
    if raw.doubt:
        graph.graph["doubtful_zeros"] = raw.doubt
    for key, written in SERIATION.items():
        text = raw.about.get(written, "")
        if (value := (text or None) if key == "method" else number(text)) is not None:
            graph.graph[key] = value
    positions = [_position(given) for given in raw.nodes.values()]
    # IDSS and NetworkX put every node at the origin when they know no positions.
    placed = any(any(position.values()) for position in positions)
    graph.add_nodes_from(zip(names.values(), positions, strict=True) if placed else names.values())
    for identifier, given in raw.nodes.items():
        # The slices of a study's own network name each community's parent.
        if parent := tidy(given.get("parent", "")):
            graph.nodes[names[identifier]]["parent"] = parent
    if raw.directed and raw.edges:
        repairs.note("The directions of edges were ignored")
    for (source, target, _), weight in zip(raw.edges, _weights(raw, repairs), strict=True):
        _join(graph, names[source], names[target], weight, repairs)
    if (pieces := nx.number_connected_components(graph)) > 1:
        repairs.note("The graph is disconnected", f"{pieces:,} pieces")
    return graph


def _match_respelt_ids(raw: RawGraph, repairs: Repairs) -> None:
    """An edge may spell the id 1 as 1.0, differ from an id in its spaces, or give the label."""
    if all(u in raw.nodes and v in raw.nodes for u, v, _ in raw.edges):
        return
    ids = {tidy(identifier): identifier for identifier in raw.nodes}
    labels = {_label(given): identifier for identifier, given in raw.nodes.items()}
    if len(labels) == len(ids) and all(tidy(end) in labels for e in raw.edges for end in e[:2]):
        repairs.note("The edges name their ends by label, and not by id")
        raw.edges = [(labels[tidy(u)], labels[tidy(v)], given) for u, v, given in raw.edges]
        return

    def declared(end: str) -> str:
        if end in raw.nodes:
            return end
        plain = tidy(end)
        if plain not in ids and _INTEGER.fullmatch(plain):
            plain = str(int(plain.partition(".")[0]))
        return ids.get(plain, end)

    raw.edges = [(declared(u), declared(v), given) for u, v, given in raw.edges]


def _label(given: Attributes) -> str:
    return next((name for key in _NAME_KEYS if (name := tidy(given.get(key, "")))), "")


def _names(raw: RawGraph, repairs: Repairs) -> dict[str, str]:
    labels = {identifier: _label(given) for identifier, given in raw.nodes.items()}
    some_labelled = any(labels.values())
    names = {}
    for identifier, label in labels.items():
        if some_labelled and not label:
            repairs.note("Nodes without a label are named by their id", excerpt(identifier))
        names[identifier] = label or tidy(identifier)
    distinct = dict(zip(names, numbered(list(names.values())), strict=True))
    for identifier, name in distinct.items():
        if name != names[identifier]:
            repairs.note("Nodes that share a label were kept apart and numbered", excerpt(name))
    return distinct


def _position(given: Attributes) -> dict[str, float]:
    for across, up in _POSITION_KEYS:
        if across in given and up in given:
            x, y = number(given[across]), number(given[up])
            if x is not None and y is not None and math.isfinite(x + y):
                return {"x": x, "y": y}
    return {}


def _weights(raw: RawGraph, repairs: Repairs) -> list[float | None]:
    """None where the file gives no weight, and NaN where what it gives is no number."""
    keys = {key for *_, given in raw.edges for key in given}
    key = next((key for key in _WEIGHT_KEYS if key in keys), "weight")
    if key != "weight":
        repairs.note(f"The edge attribute {key!r} was taken as the weight")
    texts = [given.get(key, "") for *_, given in raw.edges]
    values = measurements(texts, trust_point=raw.trust_point)
    for text in dict.fromkeys(texts):
        if text and text not in values:
            repairs.note("Weights that are not numbers count as missing", excerpt(text))
    return [values.get(text, math.nan) if text else None for text in texts]


def _join(graph: Graph, u: str, v: str, weight: float | None, repairs: Repairs) -> None:
    if u == v:
        repairs.note("Self-loops were dropped", excerpt(u))
        return
    if graph.has_edge(u, v):
        place = f"{excerpt(u)} -- {excerpt(v)}"
        repairs.note("Repeated or reciprocal edges were merged into one", place)
        earlier = graph[u][v].get("weight")
        if weight is not None and earlier is not None and weight != earlier:
            # Sum, mean and first are each right for someone, so a weighted loss must refuse.
            repairs.note("Merged edges that disagree on their weight are left without one", place)
            weight = math.nan
    if weight is None:
        graph.add_edge(u, v)
    else:
        graph.add_edge(u, v, weight=weight)
