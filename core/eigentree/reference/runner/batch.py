"""What a worker does: a stretch of runs, each with its summaries. It needs no Arrow."""

import time
import traceback
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from eigentree.reference.runner.protocol import Runnable, SimulationError, naming_run
from eigentree.summaries.groups import SUMMARIES, blank, summarise_counts, summarise_graphs
from eigentree.summaries.matrices import portions
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import collect_warnings
from eigentree.support.types import Floats, Ints


class Columns(NamedTuple):
    """Runs as a few long arrays and lists, which pass quickly from one process to another."""

    nodes: Ints
    edges: FlatEdges
    parameters: dict[str, list[float]]
    others: dict[str, list[Any]]
    """By the name of their column."""
    summaries: dict[str, tuple[list[int], Floats]]
    """The runs that have each, and a line for each of those."""


class Batch(NamedTuple):
    """A failure is carried rather than raised, so that the runs before it are not lost."""

    made: Columns
    seconds: float
    warnings: list[str]
    failure: SimulationError | None
    trace: str
    """The failure's traceback as text, which alone survives the way from another process."""


def simulate_batch(plan: Runnable, start: int, stop: int) -> Batch:
    """The runs from row `start` up to `stop`, or up to the first that fails."""
    began, failure, trace = time.perf_counter(), None, ""
    graphs: list[EdgeList] = []
    parameters: dict[str, list[float]] = {key: [] for key in plan.parameters}
    others: dict[str, list[Any]] = defaultdict(list)
    lines: dict[str, dict[int, Floats]] = {name: {} for name in SUMMARIES}
    maps: dict[bytes, bytes] = {}
    with collect_warnings() as warnings:
        try:
            for row in range(start, stop):
                number, position = divmod(row, len(plan.models))
                model = plan.models[position]
                drawn, data = plan.run(model, number)
                with naming_run(model, number, drawn):
                    for name, line in summarise_counts(data, SUMMARIES).items():
                        lines[name][row - start] = line
                graphs.append(data.edges)
                for key, column in parameters.items():
                    column.append(drawn.get(key, np.nan))
                apart = (
                    b""
                    if data.map_distances is None
                    else data.map_distances.astype("<f8").tobytes()
                )
                others["model"].append(model)
                others["run_counts"].append(data.cells)
                others["run_map"].append(maps.setdefault(apart, apart) or None)
                others["run_dates"].append(data.times)
        except SimulationError as error:
            failure, trace = error, "".join(traceback.format_exception(error.__cause__ or error))
    nodes = np.array([graph.nodes for graph in graphs], int)
    summaries = {
        name: ([*held], np.array([*held.values()]) if held else blank(name, 0))
        for name, held in lines.items()
    }
    of_graphs = [
        summarise_graphs(nodes[some], FlatEdges.of(graphs[some]), SUMMARIES)
        for some in portions(nodes)
    ]
    usable = np.flatnonzero(nodes).tolist()
    for name in of_graphs[0] if of_graphs else ():
        summaries[name] = usable, np.concatenate([some[name] for some in of_graphs])[usable]
    made = Columns(nodes, FlatEdges.of(graphs), parameters, others, summaries)
    return Batch(made, time.perf_counter() - began, warnings, failure, trace)
