"""Rescoring and leave-one-out, against NumPy and NetworkX: python benchmarks/losses.py [RUNS]"""

import sys
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

from eigentree import Loss, ReferenceTable, read_graphs, spectral_loss, validate
from eigentree.choice import compare
from eigentree.choice.distances.spectral import Spectra
from eigentree.support.types import Graph
from random_table import random_table
from timing import best_seconds, report

ARCHIVE = Path(__file__).resolve().parents[2] / "shared" / "data" / "continuity"


def networkx_loss(first: Graph, second: Graph, trim: float = 0.9) -> float:
    a, b = (nx.laplacian_spectrum(graph, weight=None)[::-1] for graph in (first, second))
    k = min(int(s.cumsum().searchsorted(trim * (1 - 1e-9) * s.sum())) + 1 for s in (a, b))
    return float(np.sum((a[:k] - b[:k]) ** 2))


def networkx_seconds_per_pair(table: ReferenceTable) -> float:
    rows = np.random.default_rng(0).integers(len(table), size=(300, 2)).tolist()
    pairs = [(table.graph(a), table.graph(b)) for a, b in rows]
    assert np.isclose(networkx_loss(*pairs[0]), spectral_loss(*pairs[0]).loss)
    return best_seconds(lambda: [networkx_loss(*pair) for pair in pairs], 3) / len(pairs)


def rescoring(runs: int = 1_000_000) -> None:
    table = random_table(runs)
    observed = random_table(5, seed=1).graph(2)
    first = best_seconds(lambda: compare(observed, table), 1)
    choice = compare(observed, table, Loss(trim=0.7))
    fitted = choice.compared.fitted
    assert isinstance(fitted, Spectra)

    def rescore(loss: Loss) -> object:
        return choice.under(loss).compared.values

    one_sum = best_seconds(fitted.packed.values.sum, 15)
    per_pair = networkx_seconds_per_pair(table)
    report(f"Spectra of {runs:,} graphs of 30 nodes, once", first, "s")
    report("One NumPy sum over them", one_sum * 1e3, "ms")
    report("NetworkX, one pair", per_pair * 1e6, "µs")
    for loss in (Loss(trim=0.5), Loss(), Loss(trim=1), Loss(end="smallest")):
        seconds = best_seconds(partial(rescore, loss), 15)
        what = f"Rescoring at trim {loss.trim:g}, {loss.end}"
        report(f"{what}, against the sum", seconds / one_sum, at_most=3)
        report(f"{what}, speed-up over NetworkX", per_pair * len(table) / seconds, at_least=10_000)
    whole = best_seconds(lambda: choice.under(Loss()).models)
    report("A new trim, with tolerance, posteriors and intervals", whole * 1e3, "ms")


def leave_one_out() -> None:
    if not ARCHIVE.is_dir():
        print("Leave-one-out needs Madsen and Lipo's seriation data in ../shared/data.")
        return
    graphs = {model: read_graphs(ARCHIVE / model) for model in ("linear", "lineage")}
    # A new table each time, so that the spectra are computed inside the timing.
    tables = [ReferenceTable.from_graphs(graphs) for _ in range(6)]
    table = tables.pop()
    seconds = best_seconds(lambda: validate(tables.pop()))
    baseline = networkx_seconds_per_pair(table) * len(table) * (len(table) - 1) / 2
    report(f"Leave-one-out on {len(table)} graphs, spectra included", seconds * 1e3, "ms")
    report("Speed-up over NetworkX on each unordered pair", baseline / seconds, at_least=1000)


if __name__ == "__main__":
    with threadpool_limits(1):
        leave_one_out()
        rescoring(*map(int, sys.argv[1:]))
