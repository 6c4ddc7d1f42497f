"""The rare types, which tell most of innovation and bias, and the smallest counts."""

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.statistics import trends
from eigentree.summaries.summary import Summary, logs, quantiles
from eigentree.support.types import Floats

_QUARTILES = ("least", "25%", "median", "75%", "greatest")
_FEW = (1, 3, 10)


def _quartiles(values: Floats) -> Floats:
    return quantiles(values)[[0, 2, 3, 4, 6]]


def _patchiness(data: Data) -> Floats:
    """Each type's own Fst, and whether it is greater for the common types."""
    pooled = data.pooled_shares
    each = logs(trends.ratio(data.shares.var(axis=0), pooled * (1 - pooled)))
    commonness = np.log(pooled) - np.log(pooled).mean()
    return np.append(_quartiles(each), trends.cosine(commonness, each - each.mean()))


def _small_counts(data: Data) -> Floats:
    """Where a pot leaves many sherds, a type that is found at all is seldom found only once."""
    found = data.sherds[data.sherds > 0]
    return np.array([np.count_nonzero(found <= few) for few in _FEW]) / len(found)


SHARES = Summary(
    "log share of a type",
    "counts",
    lambda seen: _quartiles(np.log(seen.pooled_shares))[:4],
    _QUARTILES[:4],
)
SPREAD = Summary(
    "share of assemblages with a type",
    "counts",
    lambda seen: _quartiles((seen.sherds > 0).mean(axis=0))[:4],
    _QUARTILES[:4],
)
PATCHINESS = Summary(
    "log Fst of a type", "counts", _patchiness, (*_QUARTILES, "correlation with its share")
)
SMALL_COUNTS = Summary(
    "share of finds that are few sherds",
    "counts",
    _small_counts,
    tuple(f"at most {few}" for few in _FEW),
)
