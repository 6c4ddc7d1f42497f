"""How varied the types are, within each assemblage and in all together."""

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.summary import QUANTILES, Summary, leading, numbered, quantiles
from eigentree.support.types import Floats

_COMMONEST = 6


def gini_simpson(shares: Floats) -> Floats:
    """The chance that two sherds, drawn with replacement, differ in type."""
    chance: Floats = 1 - (shares**2).sum(axis=-1)
    return chance


def _evenness(data: Data) -> list[float]:
    """Drift leaves a few common types and many rare. Fashion, or a taste for the rare, does not."""
    found = data.shares > 0
    types, logs = found.sum(axis=1), np.log(data.shares + ~found)
    matching = np.log(np.vecdot(data.shares, data.shares))
    lines = np.array([matching, matching + np.log(types), np.log(types)])
    entropy = -np.vecdot(data.shares, logs) / np.log1p(types)
    return [
        *(entropy.mean(), *lines[:2].mean(axis=1), *lines.std(axis=1)),
        *(logs[found].mean(), logs[found].std(), np.log(data.pooled_shares).std()),
    ]


EVENNESS = Summary(
    "evenness",
    "counts",
    _evenness,
    (
        *("relative entropy", "log chance of a match", "its excess over even shares"),
        *("spread of that chance", "spread of that excess", "spread of log richness"),
        *("log share", "spread of log shares", "spread of log pooled shares"),
    ),
)
DIVERSITY = Summary(
    "diversity", "counts", lambda seen: quantiles(gini_simpson(seen.shares)), QUANTILES
)
RICHNESS = Summary(
    "richness", "counts", lambda seen: quantiles(np.sum(seen.sherds > 0, axis=1)), QUANTILES
)
POOLED_DIVERSITY = Summary(
    "pooled diversity", "counts", lambda seen: gini_simpson(seen.pooled_shares)
)
COMMONEST_TYPES = Summary(
    "share of the commonest types",
    "counts",
    lambda seen: leading(seen.pooled_shares, _COMMONEST),
    numbered(_COMMONEST),
)
