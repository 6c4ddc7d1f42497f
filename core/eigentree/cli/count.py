"""`eigentree count`."""

from dataclasses import asdict
from typing import Annotated

from eigentree import chains
from eigentree.cli.chain_options import GraphOptions, ThreadsOption, time_left
from eigentree.cli.options import option
from eigentree.cli.output import Answer
from eigentree.support.errors import prefix_errors


def count(
    *,
    on: GraphOptions,
    depth: Annotated[
        int | None, option("Graph", "Count only trees no deeper than this.", None, "no bound")
    ] = None,
    precision: Annotated[float, option("Run", "Half the interval aimed at, in log10.")] = 0.05,
    steps: Annotated[
        int | None, option("Run", "The most steps to spend.", None, "a minute or two's worth")
    ] = None,
    seed: Annotated[int, option("Run", "The same seed gives the same estimate.")] = 0,
    threads: ThreadsOption = None,
) -> Answer:
    """Count a graph's spanning trees, or those within a depth bound."""
    source, origin = on.read(
        lambda nodes, edges, band: chains.require_countable(nodes, edges, depth, band)
    )
    with prefix_errors(on.graph), time_left("Counting") as progress:
        counted = chains.count_trees(
            source,
            depth,
            root=origin,
            precision=precision,
            steps=steps,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    return asdict(counted) | {"seed": seed}, counted
