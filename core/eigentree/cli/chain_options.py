"""What the commands on spanning trees share: the graph, its root, and the files of a tree."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from eigentree.cli.options import option, refuse_overwriting, refuse_together, require_suffix
from eigentree.cli.output import progress_bar
from eigentree.support.errors import InputError, prefix_errors
from eigentree.support.progress import Progress

if TYPE_CHECKING:
    from eigentree.chains import Bound
    from eigentree.support.types import Graph

_PICTURES = (".svg", ".png")
TREE_SUFFIXES = (".gml", ".graphml", ".gexf", ".json", ".csv", *_PICTURES)


RootOption = Annotated[
    str | None, option("Graph", "Cells count from 0,0.", "ROW,COL|LABEL", "centre or first node")
]
ThreadsOption = Annotated[int | None, option("Run", "Chains at once.", None, "one per core")]


class Size(NamedTuple):
    nodes: int
    edges: int
    band: int = 0
    """The least width of a band that holds the Laplacian, where that is known."""


@dataclass(frozen=True, kw_only=True)
class GraphOptions:
    grid: Annotated[str | None, option("Graph", "A grid, such as 11x11.", "ROWSxCOLUMNS")] = None
    torus: Annotated[str | None, option("Graph", "A grid that wraps round.", "ROWSxCOLUMNS")] = None
    complete: Annotated[int | None, option("Graph", "A complete graph.", "NODES")] = None
    graph: Annotated[Path | None, option("Graph", "A graph file.", "FILE")] = None
    root: RootOption = None

    def read(self, check: Callable[[Size], object] = lambda _: None) -> tuple[Graph, Hashable]:
        """The graph that the options name, and its root.

        A big graph takes long to build, so `check` may first refuse it by its size.
        """
        from eigentree.chains import complete_graph, grid_graph, parse_grid, parse_root

        require_one(grid=self.grid, torus=self.torus, complete=self.complete, graph=self.graph)
        if self.graph is not None:
            from eigentree.files import read_graph

            graph = read_graph(self.graph)
        elif (nodes := self.complete) is not None:
            check(Size(max(nodes, 1), nodes * (nodes - 1) // 2))
            graph = complete_graph(nodes)
        else:
            wraps = self.grid is None
            with prefix_errors("--torus" if wraps else "--grid"):
                sides = parse_grid(self.grid or self.torus or "")
            nodes, narrow = math.prod(sides), min(sides)
            rings = sum(nodes // side for side in sides if wraps and side > 2)
            band = narrow * (2 if wraps and narrow > 2 else 1)
            check(Size(max(nodes, 1), 2 * nodes - sum(sides) + rings, band))
            with prefix_errors("--torus" if wraps else "--grid"):
                graph = grid_graph(*sides, torus=wraps)
        with naming(self.graph):
            return graph, parse_root(self.root, graph)


@contextmanager
def time_left(label: str) -> Iterator[Progress]:
    """A bar in a terminal. A log gets a line now and then, if the work is long."""
    if sys.stderr.isatty():
        with progress_bar(label) as progress:
            yield progress
        return
    last, wait = (time.monotonic(), 0), 3

    def log(done: int, total: int) -> None:
        nonlocal last, wait
        if (spent := time.monotonic() - last[0]) > wait and done > last[1]:
            left = spent * (total - done) / (done - last[1])
            typer.echo(f"{label}: {done / total:.0%}, about {left:,.0f} s left", err=True)
            last, wait = (last[0] + spent, done), min(2 * wait, 60)

    yield log


def require_one(**options: object) -> None:
    refuse_together(**options)
    if all(value is None for value in options.values()):
        *names, last = (f"--{name}" for name in options)
        raise InputError(f"Give one of {', '.join(names)} or {last}.")


def naming(file: Path | None) -> AbstractContextManager[None]:
    """Refusals in the block name the graph's file, if it has one."""
    return nullcontext() if file is None else prefix_errors(str(file))


def check_outputs(outputs: Sequence[Path], source: Path | None, suffixes: Sequence[str]) -> None:
    """Find the mistake now, not after a long run."""
    require_suffix(outputs, suffixes)
    refuse_overwriting(outputs, [source])


def save_tree(
    tree: Graph, output: Path, graph: Graph, bound: Bound | None, *, clusters: bool = False
) -> None:
    """Write a spanning tree of `graph` as a picture or as a graph file."""
    if output.suffix.lower() in _PICTURES:
        from eigentree.figures import Maze

        Maze.of(tree, bound, graph=graph, clusters=clusters).save(output)
        return
    import networkx as nx

    from eigentree.files import write_graph

    # A graph file keeps what belongs to nodes, so this is how it tells the root.
    tree = tree.copy()
    for node, depth in nx.single_source_shortest_path_length(tree, tree.graph["root"]).items():
        tree.nodes[node]["tree_depth"] = depth
    write_graph(tree, output)
