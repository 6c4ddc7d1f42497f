"""`eigentree seriate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from eigentree import figures, files, seriation
from eigentree.cli.options import CountsArgument, check_outputs, output
from eigentree.cli.output import Answer
from eigentree.cli.selection import CoordinatesOption, SelectOptions, TruePositionsFlag, read_values
from eigentree.support.atomic import write_bytes
from eigentree.support.errors import prefix_errors

_ORDERS_UNASKED = 300
"""With more assemblages than this, orders are listed only on request."""


def seriate(
    counts: CountsArgument,
    select: SelectOptions,
    method: Annotated[
        str, typer.Option(help="continuity, frequency or occurrence.")
    ] = "continuity",
    confidence: Annotated[
        float, typer.Option(help="Frequency: the level of the binomial intervals. 0 is off.")
    ] = 0.95,
    threshold: Annotated[
        float, typer.Option(help="Frequency: the most that a share may change between neighbours.")
    ] = 1.0,
    orders: Annotated[
        int | None,
        typer.Option(
            help="List up to this many of the longest valid frequency orders.",
            show_default="5 with --method frequency",
        ),
    ] = None,
    cap: Annotated[int, typer.Option(help="Steps allowed in the search for orders.")] = 500_000_000,
    coordinates: CoordinatesOption = None,
    true_positions: TruePositionsFlag = False,
    seed: Annotated[int, typer.Option(min=0, help="For the shuffles of the map.")] = 0,
    outputs: Annotated[
        list[Path] | None, output("A graph file, or a drawing (.svg, .png, .pdf). Repeatable.")
    ] = None,
) -> Answer:
    """Link the most similar assemblages of a table of counts into a seriation graph."""
    check_outputs(
        outputs, (*files.GRAPH_SUFFIXES, *figures.PICTURE_SUFFIXES), [counts, coordinates]
    )
    takes_options = seriation.Method(method, confidence, threshold).rule.takes_options
    frame, places, _ = select.read(counts, coordinates)
    rule = {"confidence": confidence, "threshold": threshold}
    if orders is None:
        orders = 5 if method == "frequency" and len(frame) <= _ORDERS_UNASKED else 0
    with prefix_errors(counts):
        used: dict[str, Any] = {} if orders and not takes_options else rule
        graph = seriation.seriate(frame, method=method, **used)
        found = seriation.frequency_orders(frame, limit=orders, cap=cap, **rule) if orders else None
    spatial = None
    if places is not None:
        graph = seriation.on_map(graph, places, true_positions=true_positions)
        spatial = seriation.spatial_test(graph, places, seed=seed)

    # Only an edge list can still be refused, for a node without edges, so it goes first.
    for path in sorted(outputs or [], key=lambda path: path.suffix.lower() != ".csv"):
        if path.suffix.lower() in figures.PICTURE_SUFFIXES:
            write_bytes(path, figures.picture_bytes(figures.map_plot(graph), path.suffix))
        else:
            files.write_graph(graph, path)

    edges: list[tuple[str, str, float]] = sorted(
        graph.edges(data="weight"), key=lambda edge: edge[2]
    )
    width = max(len(name) for name in graph)
    values: dict[str, Any] = {"edges": edges, "nodes": list(graph), "method": method}
    values |= {"types": list(frame.columns), "spatial": spatial and asdict(spatial)}
    lines = [f"{method.capitalize()} seriation: {len(graph):,} assemblages, {len(edges):,} edges"]
    lines += [f"  {u:<{width}}  {v:<{width}}  {distance:.4f}" for u, v, distance in edges]
    if spatial:
        lines += ["", spatial.summary]
    if found:
        values |= {"orders": found.orders, "more_orders": found.more, "capped": found.capped}
        lines += ["", str(found)]
    return values | read_values(frame), "\n".join(lines)
