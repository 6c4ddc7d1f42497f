"""What a model choice is asked about, in the forms in which users give it."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeAlias

import networkx as nx
import pandas as pd

from eigentree.models import seriation_of
from eigentree.reference import ReferenceTable, unusable_note
from eigentree.seriation import seriate
from eigentree.summaries.observation import Data
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

Observed: TypeAlias = "Graph | pd.DataFrame | Data"


def resolve(observed: Observed, table: ReferenceTable | None) -> Data:
    """`observed` as `Data` that has its graph."""
    if table is not None:
        require_table(table)
    if isinstance(observed, pd.DataFrame):
        observed = Data(counts=observed)
    if not isinstance(observed, Data):
        require_type(observed, nx.Graph, "The observation", "A frame of counts, or Data, will do.")
        return Data(observed)
    if observed.graph is not None or observed.counts is None:
        return observed
    options = dict(observed.seriation)
    if table is not None and "method" not in options:
        options = {**seriation_of(table), **options}
    graph = seriate(observed.counts, **options)
    graph.name = "the seriation of the counts"
    return replace(observed, graph=graph, seriation=options)


def graph_of(data: Data) -> Graph:
    """The graph of data that `resolve` gave."""
    assert data.graph is not None
    return data.graph


def require_table(table: ReferenceTable) -> None:
    hint = "ReferenceTable.from_graphs({name: graphs}) makes one of graphs."
    require_type(table, ReferenceTable, "The table", hint)


def prior_runs(table: ReferenceTable) -> ReferenceTable:
    """The runs that may choose between models: not those that refined an estimate."""
    require_table(table)
    if not table.nodes.any():
        raise InputError(f"No run of the reference table has a graph. {unusable_note(table)}")
    return table.from_prior()


def has_rivals(table: ReferenceTable, runs: int = 2) -> bool:
    return int((table.by_model.usable >= runs).sum()) >= 2


def require_rivals(table: ReferenceTable) -> None:
    require_table(table)
    if not has_rivals(table):
        raise InputError("This needs at least two models, each with two or more graphs.")
