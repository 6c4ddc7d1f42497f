"""Simulated tables of counts whose dates are known, for the tests and the benchmark of `order`."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from eigentree.support.types import Floats, Ints

Dated = tuple[pd.DataFrame, "pd.Series[float]"]


def battleships(
    random: np.random.Generator,
    sherds: int = 300,
    width: float = 0.2,
    evenness: float | None = None,
    shape: tuple[int, int] | None = None,
    gradients: int = 1,
    taste: float = 0,
    per_pot: float = 1,
) -> Dated:
    """Types that each rise and fall once, in pots that break into `per_pot` sherds on average.

    The less `evenness`, the more a site departs from the curves. `taste` does that in another way:
    it is the standard deviation of the log of a site's liking for a type.
    """
    sites, types = shape or (random.integers(12, 70), random.integers(6, 30) + 15 * (sherds < 20))
    places = random.random((gradients, sites, 1))
    peaks = random.uniform(-0.15, 1.15, (gradients, 1, types))
    spread = width * random.lognormal(0, 0.4, types)
    shares = random.lognormal(0, 1, types) * np.exp(
        -0.5 * ((places - peaks) ** 2).sum(0) / spread**2
    )
    if taste:
        shares *= random.lognormal(0, taste, shares.shape)
    shares = (shares + 1e-9) / (shares + 1e-9).sum(axis=1, keepdims=True)
    if evenness:
        shares = np.array([random.dirichlet(evenness * row + 1e-3) for row in shares])
    sizes = (sherds / per_pot * random.lognormal(0, 0.7, sites)).astype(int).clip(min=2)
    counts = random.multinomial(sizes, shares)
    if per_pot > 1:
        counts += (counts > 0) * random.negative_binomial(counts.clip(min=1), 1 / per_pot)
    return _dated(counts, places[0, :, 0], random)


def plateaus(random: np.random.Generator, sherds: int = 300, power: int = 3) -> Dated:
    """Lopsided curves that are no bells, and end abruptly. With a `power` of 1, triangles."""
    sites, types = random.integers(8, 40), random.integers(4, 14)
    dates = random.random(sites)
    since = dates[:, None] - np.linspace(-0.05, 1.05, types) - random.normal(0, 0.04, types)
    reach = np.where(since > 0, *random.uniform(0.2, 0.7, (2, types)))
    shares = (1 - np.abs(since / reach) ** power).clip(min=1e-9) * random.lognormal(0, 0.7, types)
    counts = random.multinomial(sherds, shares / shares.sum(axis=1, keepdims=True))
    return _dated(counts, dates, random)


def rough_plateaus(random: np.random.Generator) -> Dated:
    """Plateaus with local tastes, in pots of 2 to 14 sherds. `order` was not tuned on these."""
    pots, dates = plateaus(random, sherds=80)
    sherds = pots * random.integers(2, 15, pots.shape) * random.lognormal(0, 0.3, pots.shape)
    return sherds.round(), dates


def presences(random: np.random.Generator) -> Dated:
    """Graves, of which it is only known which types they held."""
    counts, dates = battleships(random, sherds=8, width=0.08, shape=(50, 60))
    return counts.clip(upper=1), dates


def drift(random: np.random.Generator) -> Dated:
    """One community that copies without bias, so that no type follows a smooth curve."""
    sites, people, invented = int(random.integers(12, 50)), 500, 8
    held, samples = random.integers(0, invented, people), []
    for _ in range(sites):
        for _ in range(400 // sites):
            held = random.choice(held, people)
            new = np.flatnonzero(random.random(people) < 0.003)
            held[new] = invented + np.arange(len(new))
            invented += len(new)
        samples.append(random.choice(held, 200))
    counts = np.array([np.bincount(sample, minlength=invented) for sample in samples])
    return _dated(counts[:, (counts > 0).sum(axis=0) > 2], np.arange(sites, dtype=float), random)


def _dated(counts: Ints, dates: Floats, random: np.random.Generator) -> Dated:
    names = pd.Index([f"site {number}" for number in random.permutation(len(counts))])
    return pd.DataFrame(counts[:, counts.any(axis=0)], names), pd.Series(dates, names)


def correspondence_scores(counts: pd.DataFrame) -> "pd.Series[float]":
    """The first axis of plain correspondence analysis, which is the baseline."""
    shares = counts.to_numpy() / counts.to_numpy().sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    left = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False).U
    return pd.Series(left[:, 0] / np.sqrt(shares.sum(axis=1)), counts.index)


def agreement(scores: "pd.Series[float]", dates: "pd.Series[float]") -> float:
    return abs(scores.corr(dates, method="spearman"))


KINDS: dict[str, Callable[[np.random.Generator], Dated]] = {
    "battleship curves": battleships,
    "slow change": partial(battleships, width=0.6),
    "small samples": partial(battleships, sherds=40, width=0.3),
    "uneven sites": partial(battleships, width=0.25, evenness=20),
    "local tastes": partial(battleships, width=0.3, taste=0.6),
    "broken pots": partial(battleships, width=0.3, per_pot=10),
    "short and uneven": partial(battleships, sherds=1000, width=0.3, evenness=40, shape=(12, 6)),
    "graves": partial(battleships, sherds=6, width=0.1),
    "presences": presences,
    "plateaus": plateaus,
    "rough plateaus": rough_plateaus,
    "triangles": partial(plateaus, power=1),
    "drift": drift,
}
