"""Whether assemblages that lie near each other are alike."""

import numpy as np

from eigentree.seriation.ranks import rank_shares
from eigentree.summaries.observation import Data
from eigentree.summaries.summary import Summary
from eigentree.support.types import Floats

_BINS = ("nearest fifth", "second fifth", "middle fifth", "fourth fifth", "farthest fifth")


def _correlation(observation: Data) -> float:
    """Spearman's, or 0 if either distance is the same for all pairs."""
    on_map, in_types = observation.map_ranks - 0.5, rank_shares(observation.type_distances) - 0.5
    spread = np.sqrt((on_map @ on_map) * (in_types @ in_types))
    return float(on_map @ in_types / spread) if spread else 0.0


def _by_distance(observation: Data) -> Floats:
    """Pairs equally far apart share a bin. If that empties another, it has the overall mean."""
    bins = (observation.map_ranks * len(_BINS)).astype(int)
    distances = observation.type_distances
    expected = np.bincount(bins, minlength=len(_BINS)) * distances.mean()
    found = np.bincount(bins, distances, minlength=len(_BINS))
    ratios: Floats = np.divide(found, expected, out=np.ones(len(_BINS)), where=expected > 0)
    return ratios


CORRELATION = Summary("correlation of type distance with map distance", "map", _correlation)
BY_DISTANCE = Summary("type distance by map distance", "map", _by_distance, _BINS)
