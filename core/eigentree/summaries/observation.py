"""The observation: a graph, counts, their places and their dates. A simulated run is one too."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.seriation.assemblages import Assemblages
from eigentree.seriation.distances import distance_matrix, proportions
from eigentree.seriation.places import map_distances
from eigentree.seriation.ranks import rank_shares
from eigentree.summaries.resemblance import resemblance
from eigentree.summaries.spectrum import measurable
from eigentree.support.arguments import require_type
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError, unknown
from eigentree.support.types import Bools, Floats, Graph, Ints

if TYPE_CHECKING:
    import pandas as pd

_SERIATION_OPTIONS = ("method", "confidence", "threshold", "coordinates")


@dataclass(frozen=True, eq=False)
class Data:
    """What was observed: a graph, counts, or both, and the assemblages' places and dates if known.

    Counts without a graph are seriated as the reference table's runs were, or by `seriation`,
    which holds keyword arguments for `seriate`. With `one_site`, the rows are successive phases of
    one community, in order of time unless `dates` say otherwise.

    The properties are the arrays that summaries read.
    """

    graph: Graph | None = None
    counts: pd.DataFrame | None = None
    coordinates: pd.DataFrame | None = None
    seriation: Mapping[str, Any] = field(default_factory=dict)
    dates: pd.DataFrame | pd.Series[Any] | None = None
    one_site: bool = False

    def __post_init__(self) -> None:
        import networkx as nx
        import pandas as pd

        if self.graph is not None:
            require_type(self.graph, nx.Graph, "The observed graph", "Give counts as counts=.")
        for frame, what in ((self.counts, "The counts"), (self.coordinates, "The coordinates")):
            if frame is not None:
                require_type(frame, pd.DataFrame, what)
        require_type(self.seriation, Mapping, "The options of the seriation")
        for option in self.seriation:
            if option not in _SERIATION_OPTIONS:
                raise unknown("option of the seriation", option, _SERIATION_OPTIONS)
        if self.graph is None and self.counts is None:
            raise InputError("Give an observed graph, or counts.")
        if self.counts is None and self.coordinates is not None:
            raise InputError("Coordinates are compared with the counts, so give the counts too.")
        if self.counts is None and (self.dates is not None or self.one_site):
            raise InputError("Dates belong to the rows of the counts, so give the counts too.")

    @staticmethod
    def of_run(
        edges: EdgeList,
        counts: Floats | Ints | None = None,
        map_distances: Floats | None = None,
        times: Floats | None = None,
        distances: Floats | None = None,
    ) -> Data:
        """What a run made. Give the `distances` between its rows' proportions if they are known."""
        arrays = {"edges": edges, "cells": counts, "map_distances": map_distances, "times": times}
        run = object.__new__(_Run)
        vars(run).update(arrays, seriation={})
        if distances is not None:
            vars(run)["distances"] = distances
        return run

    @cached_property
    def edges(self) -> EdgeList:
        from eigentree.seriation.graph import seriate

        if self.graph is not None:
            return measurable(self.graph)
        assert self.counts is not None
        return measurable(seriate(self.counts, **self.seriation))

    @cached_property
    def _assemblages(self) -> Assemblages:
        assert self.counts is not None
        return Assemblages.from_frame(self.counts)

    @cached_property
    def cells(self) -> Floats | Ints | None:
        """Assemblages by types, if there are counts. Every assemblage has sherds."""
        return None if self.counts is None else self._assemblages.counts

    @cached_property
    def map_distances(self) -> Floats | None:
        """Between the rows of `cells`."""
        if self.coordinates is None or self.one_site:
            return None
        return map_distances(self.coordinates, self._assemblages.names)

    @cached_property
    def times(self) -> Floats | None:
        """The middle of each row's dates, from 0 for the earliest to 1. NaN where it has none."""
        if self.counts is None or (self.dates is None and not self.one_site):
            return None
        names = self._assemblages.names
        if self.dates is None:
            middles = np.array([self.counts.index.get_loc(name) for name in names], float)
        else:
            from eigentree.seriation.dates import as_dates

            middles = as_dates(self.dates, names)[["first", "last"]].to_numpy(float).mean(axis=1)
        middles -= np.nanmin(middles)
        scaled: Floats = middles / (np.nanmax(middles) or 1)
        return scaled

    @cached_property
    def sherds(self) -> Floats:
        """The counts of the types that occur at all."""
        counts = np.asarray(self.cells, dtype=float)
        return np.ascontiguousarray(counts[:, counts.any(axis=0)])

    @cached_property
    def shares(self) -> Floats:
        return proportions(self.sherds)

    @cached_property
    def pooled_shares(self) -> Floats:
        """Each assemblage counts alike, so that one large collection cannot speak for all."""
        shares: Floats = self.shares.sum(axis=0) / len(self.shares)
        return shares

    @cached_property
    def pairs(self) -> Bools:
        """Picks each pair of assemblages once from a square matrix."""
        return np.tri(len(self.sherds), k=-1, dtype=bool)

    @cached_property
    def distances(self) -> Floats:
        """Between the rows' proportions."""
        return distance_matrix(self.sherds)

    @cached_property
    def type_distances(self) -> Floats:
        """One for each of `pairs`."""
        distances: Floats = self.distances[self.pairs]
        return distances

    @cached_property
    def resemblance(self) -> Floats:
        return resemblance(self.sherds)

    @cached_property
    def map_ranks(self) -> Floats:
        """Of the distances on the map, one for each of `pairs`."""
        return rank_shares(np.asarray(self.map_distances)[self.pairs])


class _Run(Data):
    """It starts from the arrays. A graph and a frame would cost more than many a run does."""

    @cached_property
    def graph(self) -> Graph:
        return self.edges.to_graph()

    @cached_property
    def counts(self) -> pd.DataFrame | None:
        import pandas as pd

        return None if self.cells is None else pd.DataFrame(self.cells)
