"""What the commands on spanning trees share: the graph, its root, and the files of a tree."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from eigentree import chains, figures, files
from eigentree.cli.options import option, refuse_together
from eigentree.cli.output import progress_bar
from eigentree.support.errors import InputError, either, prefix_errors
from eigentree.support.progress import Progress
from eigentree.support.types import Graph

_PICTURES = (".svg", ".png")
TREE_SUFFIXES = (".gml", ".graphml", ".gexf", ".json", ".csv", *_PICTURES)

RootOption = Annotated[
    str | None, option("Graph", "Cells count from 0,0.", "ROW,COL|LABEL", "centre or first node")
]
ThreadsOption = Annotated[int | None, option("Run", "Chains at once.", None, "one per core")]


@dataclass(frozen=True, kw_only=True)
class GraphOptions:
    grid: Annotated[str | None, option("Graph", "A grid, such as 11x11.", "ROWSxCOLUMNS")] = None
    torus: Annotated[str | None, option("Graph", "A grid that wraps round.", "ROWSxCOLUMNS")] = None
    complete: Annotated[int | None, option("Graph", "A complete graph.", "NODES")] = None
    graph: Annotated[Path | None, option("Graph", "A graph file.", "FILE")] = None
    root: RootOption = None

    def read(self, check: Callable[..., object] = lambda *_: None) -> tuple[Graph, Hashable]:
        """The graph that the options name, and its root.

        A big graph takes long to build, so `check` may first refuse it by its nodes, its edges and
        the least width of a band that holds its Laplacian, which is 0 if unknown.
        """
        sources = {name: value for name, value in vars(self).items() if name != "root"}
        refuse_together(**sources)
        if self.graph is not None:
            graph = files.read_graph(self.graph)
        elif (nodes := self.complete) is not None:
            check(max(nodes, 1), nodes * (nodes - 1) // 2, 0)
            graph = chains.complete_graph(nodes)
        elif self.grid is not None or self.torus is not None:
            wraps = self.grid is None
            with prefix_errors("--torus" if wraps else "--grid"):
                sides = chains.parse_grid(self.grid or self.torus or "")
            nodes, narrow = math.prod(sides), min(sides)
            rings = sum(nodes // side for side in sides if wraps and side > 2)
            band = narrow * (2 if wraps and narrow > 2 else 1)
            check(max(nodes, 1), 2 * nodes - sum(sides) + rings, band)
            with prefix_errors("--torus" if wraps else "--grid"):
                graph = chains.grid_graph(*sides, torus=wraps)
        else:
            raise InputError(f"Give one of {either(f'--{name}' for name in sources)}.")
        with prefix_errors(self.graph):
            return graph, chains.parse_root(self.root, graph)


def time_left(label: str) -> AbstractContextManager[Progress]:
    """A bar in a terminal. A log gets a line now and then, if the work is long."""
    last, wait = (time.monotonic(), 0), 3

    def log(done: int, total: int) -> None:
        nonlocal last, wait
        if (spent := time.monotonic() - last[0]) > wait and done > last[1]:
            left = spent * (total - done) / (done - last[1])
            typer.echo(f"{label}: {done / total:.0%}, about {left:,.0f} s left", err=True)
            last, wait = (last[0] + spent, done), min(2 * wait, 60)

    return progress_bar(label, log)


def save_tree(
    tree: Graph, output: Path, graph: Graph, bound: chains.Bound | None, *, clusters: bool = False
) -> None:
    """Write a spanning tree of `graph` as a picture or as a graph file."""
    if output.suffix.lower() in _PICTURES:
        figures.Maze.of(tree, bound, graph=graph, clusters=clusters).save(output)
        return
    import networkx as nx

    # A graph file keeps what belongs to nodes, so this is how it tells the root.
    tree = tree.copy()
    for node, depth in nx.single_source_shortest_path_length(tree, tree.graph["root"]).items():
        tree.nodes[node]["tree_depth"] = depth
    files.write_graph(tree, output)
