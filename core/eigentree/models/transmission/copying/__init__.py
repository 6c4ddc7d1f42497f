"""The ways of copying. A new one is one file, and one line here."""

from collections.abc import Mapping
from typing import Any

from eigentree.models.transmission.copying import commonest, fashion, frequency
from eigentree.models.transmission.copying.way import Bias

WAYS = (
    commonest.CONFORMITY,
    frequency.CONFORMIST,
    frequency.ANTI_CONFORMIST,
    fashion.FASHION,
)


def bias_of(drawn: Mapping[str, Any]) -> Bias | None:
    """That of a run with these settings, or None if its potters copy without any."""
    ways = [way for way in WAYS if drawn.get(way.key)]
    if not ways:
        return None
    sampled = drawn["slices"] * drawn["generations"]
    bias = Bias.none(drawn["population"], drawn["burn_in"] + sampled)
    for way in ways:
        bias = way.tilt(bias, drawn[way.key], sampled)
    return bias
