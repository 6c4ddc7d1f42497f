"""`eigentree lightest`."""

from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree.cli.chain_options import TREE_SUFFIXES, GraphOptions, RootOption, save_tree
from eigentree.cli.options import check_outputs, output
from eigentree.cli.output import Answer, progress_bar
from eigentree.support.errors import prefix_errors


def lightest(
    graph: Annotated[Path, typer.Option(help="A graph file with a weight on every edge.")],
    depth: Annotated[int, typer.Option(help="The most edges between the root and any node.")],
    root: RootOption = None,
    method: Annotated[
        str | None, typer.Option(help="max-sum or anneal.", show_default="the better of both")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For both searches.")] = 0,
    outputs: Annotated[
        list[Path] | None, output("The tree as a graph file or a picture. Repeatable.")
    ] = None,
) -> Answer:
    """Find the spanning tree of least weight within a depth bound, and its clusters."""
    check_outputs(outputs, TREE_SUFFIXES, [graph])
    whole, chosen_root = GraphOptions(graph=graph, root=root).read()
    with prefix_errors(graph), progress_bar("Searching") as progress:
        found = et.lightest_tree(
            whole, depth, root=chosen_root, method=method, seed=seed, progress=progress
        )
    for path in outputs or []:
        save_tree(found.tree, path, whole, et.DepthBound(depth), clusters=True)
    values = {
        "edges": list(found.tree.edges(data="weight")),
        "root": found.tree.graph["root"],
        **{key: getattr(found, key) for key in ("weight", "lower_bound", "method", "clusters")},
    }
    branches = (", ".join(map(str, cluster)) for cluster in found.clusters)
    lines = [f"  {number}: {names}" for number, names in enumerate(branches, 1)]
    return values, "\n".join([found.summary, *lines])
