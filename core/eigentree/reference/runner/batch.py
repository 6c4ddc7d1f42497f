"""What a worker does: a stretch of runs, each with its summaries. It needs no Arrow."""

import time
import traceback
from typing import NamedTuple

import numpy as np

from eigentree.reference.runner.protocol import Runnable, SimulationError, naming_run
from eigentree.summaries.groups import summarise_counts, summarise_graphs
from eigentree.summaries.matrices import portions
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import collect_warnings
from eigentree.support.types import Floats, Ints


class Columns(NamedTuple):
    """Runs as a few long arrays, which pass quickly from one process to another."""

    models: list[str]
    nodes: Ints
    edges: FlatEdges
    parameters: dict[str, list[float]]
    graph_summaries: list[Floats]
    """Matrices that, one below the other, have a line for each run."""
    count_summaries: list[dict[str, Floats]]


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
    began, names = time.perf_counter(), plan.models
    models, graphs, of_counts = [], [], []
    parameters: dict[str, list[float]] = {key: [] for key in plan.parameters}
    failure, trace = None, ""
    with collect_warnings() as warnings:
        try:
            for row in range(start, stop):
                number, position = divmod(row, len(names))
                drawn, observation = plan.run(names[position], number)
                with naming_run(names[position], number, drawn):
                    of_counts.append(summarise_counts(observation))
                models.append(names[position])
                graphs.append(observation.edges)
                for key, column in parameters.items():
                    column.append(drawn.get(key, np.nan))
        except SimulationError as error:
            failure, trace = error, "".join(traceback.format_exception(error.__cause__ or error))
    nodes = np.array([graph.nodes for graph in graphs], int)
    of_graphs = _graph_summaries(nodes, graphs)
    made = Columns(models, nodes, FlatEdges.of(graphs), parameters, of_graphs, of_counts)
    return Batch(made, time.perf_counter() - began, warnings, failure, trace)


def _graph_summaries(nodes: Ints, graphs: list[EdgeList]) -> list[Floats]:
    return [summarise_graphs(nodes[some], FlatEdges.of(graphs[some])) for some in portions(nodes)]
