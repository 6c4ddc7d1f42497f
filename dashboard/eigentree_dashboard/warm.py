"""Compiles the kernels ahead of need, so that no click waits for the compiler.

`make` runs this file after an install. A server does the same in the background, which then only
loads what is on disk.
"""

import threading
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pkgutil import resolve_name

import networkx as nx
import pandas as pd

import eigentree as et
from eigentree.support import collect_warnings

_PARTS = (
    "eigentree.chains:warm_up",
    "eigentree.models:warm_up",
    "eigentree_dashboard.warm:_choice",
)


@cache
def warm_up_once() -> None:
    timer = threading.Timer(2, lambda: list(map(_warm, _PARTS)))  # The first page loads first.
    timer.daemon = True
    timer.start()


def _warm(part: str) -> None:
    with collect_warnings():
        resolve_name(part)()


def _choice() -> None:
    graphs = [nx.path_graph(4), nx.star_graph(3)]
    et.order(pd.DataFrame([[2, 1], [1, 2], [0, 3]]), resamples=0)
    et.choose_model(graphs[0], et.ReferenceTable.from_graphs({"a": graphs, "b": graphs}))
    et.spectral_loss(nx.path_graph(100), nx.star_graph(99))  # Big trees have their own solver.


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:  # One process compiles one function at a time.
        list(pool.map(_warm, _PARTS))
