"""What there is to summarise, be it observed or simulated: a graph, its counts and their map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from eigentree.seriation.assemblages import Assemblages
from eigentree.seriation.distances import distance_matrix, proportions
from eigentree.seriation.places import map_distances
from eigentree.seriation.ranks import rank_shares
from eigentree.summaries.spectrum import measurable
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError
from eigentree.support.types import Bools, Floats, Graph, Ints

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Observation:
    """The properties are what several summaries share."""

    edges: EdgeList
    counts: Floats | Ints | None = None
    """Assemblages by types. Every assemblage has sherds."""
    map_distances: Floats | None = None
    """Between the rows of `counts`."""
    distances: Floats | None = None
    """Between the rows' proportions, if seriation has worked them out already."""

    @cached_property
    def sherds(self) -> Floats:
        """The counts of the types that occur at all."""
        counts = np.asarray(self.counts, dtype=float)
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
    def type_distances(self) -> Floats:
        """One for each of `pairs`."""
        matrix = distance_matrix(self.sherds) if self.distances is None else self.distances
        distances: Floats = matrix[self.pairs]
        return distances

    @cached_property
    def map_ranks(self) -> Floats:
        """Of the distances on the map, one for each of `pairs`."""
        return rank_shares(np.asarray(self.map_distances)[self.pairs])


def observe(
    graph: Graph, counts: pd.DataFrame | None = None, coordinates: pd.DataFrame | None = None
) -> Observation:
    """Check a user's graph, with the counts behind it and their places if they are known."""
    edges = measurable(graph)
    if counts is None:
        if coordinates is not None:
            raise InputError("Coordinates are compared with the counts, so give the counts too.")
        return Observation(edges)
    table = Assemblages.from_frame(counts)
    apart = None if coordinates is None else map_distances(coordinates, table.names)
    return Observation(edges, table.counts, apart)
