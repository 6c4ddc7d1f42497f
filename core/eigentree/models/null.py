"""Random graphs that know only the observed one's size or degrees, as a yardstick for models."""

from __future__ import annotations

import math
from collections.abc import Collection

import networkx as nx

from eigentree.chains import DepthBound, sample_trees
from eigentree.models.rewiring import same_degrees, same_edges
from eigentree.reference.rows import make_rows
from eigentree.reference.table import ReferenceTable
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.types import Graph, Seed

_FOR_OTHER_GRAPHS = {"same-edges": same_edges, "same-degrees": same_degrees}


def null_models(
    nodes: int | Graph,
    *,
    runs: int = 1000,
    seed: Seed = 0,
    beside: Collection[str] = (),
    progress: Progress = silent,
) -> ReferenceTable:
    """Unweighted null models, for an observed graph or for a tree of so many `nodes`.

    The trees are `uniform`, and up to two families named `depth-K`. Each is uniform over
    the labelled trees that reach no deeper than K from a fixed root. A uniform tree's depth grows
    as the square root of its size, and so do the two bounds.

    A graph that is no tree gets two more: `same-edges` is uniform over the graphs with its nodes
    and number of edges, and `same-degrees` rewires it so that every node keeps its degree.

    `beside` names the models that these will be compared with. A name that one of them has is
    given the prefix `null-`, so that two different models are never pooled.

    >>> null_models(nx.karate_club_graph(), runs=5).models
    ('uniform', 'depth-6', 'depth-3', 'same-edges', 'same-degrees')
    """
    size = len(nodes) if isinstance(nodes, nx.Graph) else nodes
    if size == 0:
        raise InputError("Null models need at least one node.")
    size, runs = whole(size, "The number of nodes", 1), whole(runs, "runs", 1)
    limits.require_at_most(size, limits.NULL_NODES, "nodes for random graphs as null models")
    names, random, bounds = null_names(nodes), generator(seed), _bounds(size)
    limits.require_at_most(runs * len(names), limits.RUNS, "runs of null models")
    if isinstance(nodes, nx.Graph) and len(names) > len(bounds):
        observed = EdgeList.from_graph(nodes)
        edges = runs * len(_FOR_OTHER_GRAPHS) * len(observed.source)
        limits.require_at_most(edges, limits.TABLE_EDGES, "edges in null models")
    tables, complete = [], nx.complete_graph(size)
    for index, (name, title) in enumerate(zip(names, null_names(nodes, beside), strict=True)):
        own = stage(progress, index, len(names))
        if name in bounds:
            trees = sample_trees(
                complete,
                DepthBound(bounds[name]),
                beta=math.inf,
                root=0,
                kernel="reparent",  # On a complete graph it mixes as well as swap, and far sooner.
                draws=runs,
                seed=random,
                progress=own,
            )
            tables.append(trees.to_table(title))
        else:
            graphs = []
            for run in range(runs):
                own(run, runs)
                graphs.append(_FOR_OTHER_GRAPHS[name](observed, random))
            tables.append(ReferenceTable(make_rows(title, graphs)))
    return ReferenceTable.concat(tables)


def null_names(observed: int | Graph, beside: Collection[str] = ()) -> tuple[str, ...]:
    """The models that `null_models` would make.

    >>> null_names(5, beside=["uniform", "preferential"])
    ('null-uniform', 'depth-2')
    """
    if isinstance(observed, nx.Graph):
        names = [*_bounds(len(observed)), *(() if is_tree(observed) else _FOR_OTHER_GRAPHS)]
    else:
        names = list(_bounds(observed))
    while taken := {*names} & {*beside}:
        names = ["null-" * (name in taken) + name for name in names]
    return tuple(names)


def is_tree(graph: Graph) -> bool:
    """Whether it is one when taken as simple and undirected, as every loss takes it."""
    simple: Graph = nx.Graph(graph.edges())
    simple.add_nodes_from(graph)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    return bool(simple) and nx.is_tree(simple)


def _bounds(nodes: int) -> dict[str, int]:
    """The name and depth bound of each family of trees."""
    bounds = {max(2, round(factor * math.sqrt(nodes))) for factor in (0.6, 1.1)}
    return {"uniform": nodes} | {f"depth-{k}": k for k in sorted(bounds)[::-1] if k < nodes - 1}
