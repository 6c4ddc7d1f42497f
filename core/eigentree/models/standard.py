"""The standard study: the field's questions, asked of any table of counts.

Drift, innovation, contact and bias act through their products with the size of the population. So
the region's population is fixed, and the priors are set on those products. They depend on how many
assemblages, types and sherds a table has, and never on what it counts.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from eigentree.models.matching import is_presence, matched_keys
from eigentree.models.study import Study
from eigentree.models.transmission.sites import Sites

if TYPE_CHECKING:
    import pandas as pd

POTTERS = 800
"""In the whole region. A run's cost grows with the square of this."""
_FEWEST_AT_A_SITE = 12
_LOCI, _SLICES = 3, 10
_PREHISTORY, _BURN_IN = 20, 0.4
"""Generations per potter: without bias, which cost next to nothing, and then with it."""
_SPAN = (0.04, 2.5)
"""Generations sampled, per potter: from hardly any drift to a full turnover of types."""
_MIGRANTS = (0.5, 75)
"""Copies from other sites, per site and generation."""
_THETA = (1 / 6, 11)
"""Innovation, in multiples of the rate at which one population would show the table's types.

The low end is for fashion, which through time shows many types that were few at any one moment.
"""
_LEAST_THETA, _MOST_THETA = 1.8, 200

_SPARES, _MOST_SPARES = 3, 300_000
"""Spare sherds for each one in the table, and in all."""
_FINEST = 1_000
"""The types that a typology knows, for each one in the table. So many lump hardly any variants."""

_CONTACT: dict[str, dict[str, Any]] = {
    "even": {"network": "even"},
    "clustered": {"network": "clusters", "bridge": {"log": (0.0003, 0.03)}},
    "distance": {"network": "distance", "decay": {"log": (3.5, 30)}},
}
_FEWEST_FOR_CONTACT = 4
"""With fewer communities, no pattern of contact can be told from another."""

_CONFORMIST, _ANTI_CONFORMIST = (1.5, 150), (1.5, 250)
"""The power of a type's count, times the region's potters.

The weakest hardly show. Without them, a weak bias would be decided to be none.
"""
_WAVES = (1.2, 16)
"""Of fashion. Few types cannot show many waves, so the table's number of types is a limit too."""


def standard_study(
    counts: pd.DataFrame,
    coordinates: pd.DataFrame | None = None,
    dates: pd.DataFrame | pd.Series[Any] | None = None,
    one_site: bool = False,
    *,
    true_positions: bool = False,
) -> Study:
    """How were communities in contact, and how did potters choose? A model for each two answers.

    The study is matched to `counts` as by `Study.like`, and its models are alike in all else: each
    allows for moving settlement, broken pots and unequal occupations. `distance` is an answer only
    given `coordinates`, and of `one_site` only the second question is asked.
    """
    matched = matched_keys(counts, coordinates, dates, one_site, true_positions)
    return Study(**standard_keys(matched, is_presence(counts)))


def standard_keys(matched: dict[str, Any], presence: bool, region: int = POTTERS) -> dict[str, Any]:
    """The arguments of `Study`, for a region of about so many potters."""
    sites = Sites.from_keys(matched)
    communities = int(sites.communities(matched["assemblages"]).max()) + 1
    population = max(round(region / communities), _FEWEST_AT_A_SITE)
    potters = population * communities
    scale = min(potters, 2 * region)  # Hundreds of sites would otherwise cost too much time.
    theta = max(_theta(matched["types"], sum(matched["sample_sizes"])), _LEAST_THETA)
    thetas = (min(theta, _MOST_THETA / 4) * _THETA[0], min(theta * _THETA[1], _MOST_THETA))

    keys = {
        "population": population,
        "prehistory": _PREHISTORY * scale,
        "burn_in": round(_BURN_IN * scale),
        "generations": _log_prior(*(round(scale * span / _SLICES) for span in _SPAN)),
        "innovation": _log_prior(*(rate / (2 * potters * _LOCI) for rate in thetas)),
        "occupation": _log_prior(0.3, 2 if sites.one_site else 4),
        "occupation_spread": (0, 1.2),
        "typology": {"log": (matched["types"], _FINEST * matched["types"])},
        "spares": min(_SPARES, _MOST_SPARES // sum(matched["sample_sizes"])),
        "top_up": True,
        **({"presence": True} if presence else {"sherds_per_pot": _log_prior(1, 25)}),
    }
    if not sites.one_site:
        keys["migration"] = _log_prior(*(min(count / population, 0.5) for count in _MIGRANTS))
    if sites.places and not (sites.dates and all(sites.dates)):
        keys["front"] = (0, 1)

    conformist, anti = (
        _log_prior(a / scale, b / scale) for a, b in (_CONFORMIST, _ANTI_CONFORMIST)
    )
    waves = _log_prior(_WAVES[0], min(_WAVES[1], 3 + matched["types"]))
    copying: dict[str, dict[str, Any]] = {
        "unbiased": {},
        "conformist": {"conformist_bias": conformist},
        "anti-conformist": {"anti_conformist_bias": anti},
        "fashion": {"fashion": waves},
    }
    if communities < _FEWEST_FOR_CONTACT:
        models = {how: bias | {"answers": {"copying": how}} for how, bias in copying.items()}
        return {"models": models, "network": "even", **keys, **matched}
    contact = {
        name: dict(own) for name, own in _CONTACT.items() if sites.places or name != "distance"
    }
    contact["clustered"]["clusters"] = (2, min(5, communities // 2))
    models = {
        f"{whom}-{how}".removesuffix("-unbiased"): network
        | bias
        | {"answers": {"contact": whom, "copying": how}}
        for how, bias in copying.items()
        for whom, network in contact.items()
    }
    return {"models": models, **keys, **matched}


def _theta(types: int, sherds: int) -> float:
    """Solves types = theta log(1 + sherds / theta), the mean number under unbiased copying."""
    theta = 1.0
    for _ in range(30):
        theta = min(types / math.log1p(sherds / theta), types)
    return theta


def _log_prior(low: float, high: float) -> dict[str, tuple[float, float]]:
    """Two digits are all that a prior means, and all that a report should print."""
    return {"log": (float(f"{low:.2g}"), float(f"{high:.2g}"))}
