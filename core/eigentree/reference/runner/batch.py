"""What a worker does: a stretch of runs, each with its summaries. It needs no Arrow."""

import sys
import time
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from eigentree.reference.runner.protocol import Run, Runnable, SimulationError, naming_run
from eigentree.summaries.groups import SUMMARIES, blank, summarise_counts, summarise_graphs
from eigentree.summaries.matrices import portions
from eigentree.summaries.statistics.structure import WALKED
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import collect_warnings
from eigentree.support.types import Floats, Ints

_DECIDE_STREAMS = ("numpy", "scipy", "networkx", "numba")
_WALKED_FROM = 60
_installed = cache(version)


class Batch(NamedTuple):
    """Runs as a few long arrays and lists, which pass quickly from one process to another."""

    nodes: Ints
    edges: FlatEdges
    cells: dict[str, list[Any]]
    """The other columns, by name."""
    summaries: dict[str, tuple[list[int], Floats]]
    """The runs that have each, and a line for each of those."""
    seconds: float
    warnings: list[str]
    failure: SimulationError | None
    """Carried rather than raised, so that the runs before it are not lost."""


def simulate_batch(plan: Runnable, start: int, stop: int) -> Batch:
    """The runs from row `start` up to `stop`, or up to the first that fails."""
    began, failure, names = time.perf_counter(), None, plan.models
    graphs: list[EdgeList] = []
    cells: dict[str, list[Any]] = {}
    lines: dict[str, dict[int, Floats]] = {name: {} for name in SUMMARIES}
    maps: dict[bytes, bytes] = {}
    with collect_warnings() as warnings, plan.running():
        try:
            for row in range(start, stop):
                number, position = divmod(row, len(names))
                run = plan.run(model := names[position], number)
                wanted = (n for n, one in SUMMARIES.items() if one.group not in run.put_off)
                with naming_run(model, number, run.parameters):
                    for name, line in summarise_counts(run.observation, wanted).items():
                        lines[name][row - start] = line
                graphs.append(run.observation.edges)
                drawn = {key: run.parameters.get(key) for key in plan.parameters}
                for name, cell in ({"model": model} | drawn | _kept(run, maps)).items():
                    cells.setdefault(name, []).append(cell)
        except SimulationError as error:
            failure = error
    cells["run_libraries"] = [libraries()] * len(graphs)
    summaries = {
        name: ([*held], np.array([*held.values()]) if held else blank(name, 0))
        for name, held in lines.items()
    } | _of_graphs(graphs, cells.get("run_counts", []))
    nodes, edges = np.array([graph.nodes for graph in graphs], int), FlatEdges.of(graphs)
    seconds = time.perf_counter() - began
    return Batch(nodes, edges, cells, summaries, seconds, warnings, failure)


def libraries() -> str:
    """What decides, beside the seed, which numbers are drawn. It imports nothing to find out."""
    versions = (
        f"{name} {sys.modules[name].__version__ if name in sys.modules else _installed(name)}"
        for name in _DECIDE_STREAMS
    )
    return ", ".join([f"python {sys.version_info.major}.{sys.version_info.minor}", *versions])


def _kept(run: Run, maps: dict[bytes, bytes]) -> dict[str, Any]:
    """What a table keeps beside the graph. Equal maps become one object, and so travel once."""
    data, packed, sites = run.observation, None, None
    if (apart := data.map_distances) is not None:
        order = np.arange(len(apart)) if run.sites is None else run.sites.argsort(kind="stable")
        packed, sites = apart[order][:, order].astype("<f8").tobytes(), order.argsort()
    return {
        # Type by type, because a type's counts are alike, and pack a quarter smaller so.
        "run_counts": None if data.cells is None else data.cells.T,
        "run_map": packed and maps.setdefault(packed, packed),
        "run_sites": sites,
        "run_dates": data.times,
        "run_fault": run.fault,
    }


def _of_graphs(graphs: list[EdgeList], counts: list[Any]) -> dict[str, tuple[list[int], Floats]]:
    """Beside counts, only the walks are worth their room. The rest is quickly redone."""
    usable = [row for row, graph in enumerate(graphs) if graph.nodes]
    rows = [row for row in usable if counts[row] is None]
    # So are the walks through a small graph, for which its worker would load the compiler.
    walked = [row for row in usable if counts[row] is not None or graphs[row].nodes >= _WALKED_FROM]
    stored = {}
    for own, names in (rows, [name for name in SUMMARIES if name not in WALKED]), (walked, WALKED):
        kept = [graphs[row] for row in own]
        nodes = np.array([graph.nodes for graph in kept], int)
        found = [summarise_graphs(nodes[s], FlatEdges.of(kept[s]), names) for s in portions(nodes)]
        for name in found[0] if found else ():
            stored[name] = own, np.concatenate([some[name] for some in found])
    return stored
