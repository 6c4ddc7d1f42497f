"""`eigentree count`."""

from dataclasses import asdict
from typing import Annotated

from eigentree.cli.chain_options import (
    GraphOptions,
    ThreadsOption,
    naming,
    time_left,
)
from eigentree.cli.options import option
from eigentree.cli.output import JsonFlag, running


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
    as_json: JsonFlag = False,
) -> None:
    """Count a graph's spanning trees, or those within a depth bound."""
    from eigentree.chains import count_trees, require_countable

    with running(as_json) as out:
        source, origin = on.read(
            lambda size: require_countable(size.nodes, size.edges, depth, size.band)
        )
        with naming(on.graph), time_left("Counting") as progress:
            counted = count_trees(
                source,
                depth,
                root=origin,
                precision=precision,
                steps=steps,
                seed=seed,
                threads=threads,
                progress=progress,
            )
        out.show(asdict(counted) | {"seed": seed}, counted)
