"""The numeric settings of a transmission model, with their defaults and ranges."""

from eigentree.models.priors import Prior
from eigentree.models.settings import Setting
from eigentree.models.transmission.copying import WAYS
from eigentree.support import limits

MOST_SLICES = 1_000
MOST_COMMUNITIES = 2_000
MOST_LINKS = 20_000_000
"""Slices times the square of the communities, which is the size of one run's networks."""
MOST_INDIVIDUALS = 5_000_000
MOST_SHERDS = 5_000_000
MOST_GENERATIONS = 10_000_000
MOST_STEPS = 50_000_000_000
"""Acts of copying in one run, which cannot be interrupted. The default model has 128 million."""

SETTINGS = {
    "migration": Setting(Prior(0.05, 0.1), 0, 1, whole=False),
    "innovation": Setting(Prior(1e-5, 1e-4), 0, 1, whole=False),
    **{way.key: way.setting for way in WAYS},
    "population": Setting(250, 1, 100_000),
    "communities": Setting(64, 1, MOST_COMMUNITIES),
    "loci": Setting(3, 1, 1_000),
    "initial_traits": Setting(5, 1, 1_000_000),
    "slices": Setting(10, 1, MOST_SLICES),
    "generations": Setting(500, 1, MOST_GENERATIONS),
    "burn_in": Setting(3_000, 0, MOST_GENERATIONS),
    "event": Setting(4, 1, MOST_SLICES),
    "aspect": Setting(1.0, 0.001, 1_000, whole=False),
    "assemblages": Setting(30, 3, limits.ASSEMBLAGES),
    "sherds": Setting(500, 1, MOST_SHERDS),
    "types": Setting(limits.TYPES, 2, limits.TYPES),
    "decay": Setting(3.0, 0, 1_000, whole=False),
    "clusters": Setting(4, 1, MOST_COMMUNITIES),
    "bridge": Setting(0.01, 0, 1, whole=False),
    "prehistory": Setting(0, 0, MOST_GENERATIONS),
    "front": Setting(0.0, 0, 1, whole=False),
    "sherds_per_pot": Setting(1.0, 1, 10_000, whole=False),
    "typology": Setting(0, 0, 10_000_000),
    "spares": Setting(0.0, 0, 100, whole=False),
    "occupation": Setting(1.0, 0.001, 1_000, whole=False),
    "occupation_spread": Setting(0.0, 0, 5, whole=False),
}
"""A run draws its priors in this order, so changing the order changes every table."""

RATES = ("migration", "innovation", "conformity")

_OPTIONAL = (
    "prehistory",
    "front",
    "sherds_per_pot",
    "typology",
    "spares",
    "occupation",
    "occupation_spread",
)
UNLESS_GIVEN = {
    key: SETTINGS[key].default
    for key in (*_OPTIONAL, *(way.key for way in WAYS if way.key not in RATES))
}
"""These defaults do nothing, so a model that is not given such a setting does not record it."""

NUISANCES = (
    *("communities", "population", "loci", "initial_traits", "slices", "generations", "burn_in"),
    *("sherds", "sample_sizes", "types", "top_up", "presence", "method", "confidence", "threshold"),
    *_OPTIONAL,
    "one_site",
)
"""They set the scale of the world, or how it is sampled and seriated."""
