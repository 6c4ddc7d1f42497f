"""How much the assemblages differ, and along how many directions."""

from eigentree.seriation.correspondence import singular_values
from eigentree.summaries.observation import Data
from eigentree.summaries.statistics.diversity import gini_simpson
from eigentree.summaries.summary import QUANTILES, Summary, leading, logs, numbered, quantiles
from eigentree.support.types import Floats

_AXES = 6


def _fst(observation: Data) -> Floats:
    """The share of the pooled diversity that lies between assemblages, not within them."""
    within = gini_simpson(observation.shares).mean()
    return logs(1 - within / gini_simpson(observation.pooled_shares))


def _correspondence(observation: Data) -> Floats:
    return logs(leading(singular_values(observation.sherds), _AXES))


DISTANCES = Summary(
    "log distance between assemblages",
    "counts",
    lambda seen: quantiles(logs(seen.type_distances)),
    QUANTILES,
)
FST = Summary("log Fst", "counts", _fst)
CORRESPONDENCE = Summary("log correspondence axis", "counts", _correspondence, numbered(_AXES))
