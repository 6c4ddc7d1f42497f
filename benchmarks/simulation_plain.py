"""A second simulator of pottery, to try the standard study on tables that it did not make.

It shares no code with the library, and differs from it wherever a modeller had a choice. Sites
differ in size. Potters copy from one blended pool, and are biased in that. Contact falls off as a
power of distance, and clusters are unequal. A type's appeal falls as a bell curve of its age.
Dates are continuous, a pot breaks into a Poisson number of sherds, and the excavator counts on
until a row is full of the types that are kept.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CONTACT = ("even", "clustered", "distance")
COPYING = ("unbiased", "conformist", "anti-conformist", "fashion")
_BURN_IN = 250


@dataclass(frozen=True)
class World:
    """What is true of one table. Its rates are drawn afresh."""

    contact: str
    """One of `CONTACT`, or "alone" for the phases of one site."""
    copying: str
    sherds_per_pot: float = 1
    unevenness: float = 0
    """The standard deviation of the logarithm of an occupation's length."""
    fixed_types: bool = False
    """Potters know only the table's types, and an innovator takes up any of them."""
    lifetimes: tuple[float, float] = (0.1, 1.5)
    """Under fashion, the age at which appeal is down to 1/e, as a share of the whole sequence."""


def front(places: Floats, rng: np.random.Generator) -> Floats:
    """Dates from 0 to 1 that follow a straight front across the map, exactly."""
    along = places @ rng.standard_normal(2)
    dates: Floats = (along - along.min()) / np.ptp(along)
    return dates


def dig(
    world: World,
    sherds: NDArray[np.int64],
    types: int,
    places: Floats,
    dates: Floats,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """Counts of at most `types` types, with a row for each of `sherds`, `places` and `dates`."""
    alone, rows = world.contact == "alone", len(sherds)
    span = round(_between(rng, 80, 600))
    lengths = rng.lognormal(0, world.unevenness, rows)
    if alone:
        ends = np.append(0, lengths.cumsum()) / lengths.sum() * span
        first, last = ends[:-1], ends[1:]
    else:
        half = np.minimum(lengths * span / 14, span / 2)
        first = (dates * span - half).clip(0, span - 2 * half)
        last = first + 2 * half
    first, last = np.floor(first), np.maximum(np.floor(last), np.floor(first) + 1)
    potters = rng.integers(200, 1500, 1) if alone else rng.lognormal(4.4, 0.3, rows).astype(int)
    mixing = _mixing(world.contact, places, rng)
    made = _made(world, types, potters, mixing, span, (first, last), rng)

    shares = made / made.sum(axis=1, keepdims=True)
    kept = shares[:, np.argsort(-(sherds @ shares))[:types]]
    counts = np.zeros(kept.shape, np.int64)
    for row in np.flatnonzero(kept.any(axis=1)):
        pots = rng.choice(kept.shape[1], sherds[row], p=kept[row] / kept[row].sum())
        broken = pots.repeat(1 + rng.poisson(world.sherds_per_pot - 1, len(pots)))
        counts[row] = np.bincount(broken[: sherds[row]], minlength=kept.shape[1])
    return counts


def _mixing(contact: str, places: Floats, rng: np.random.Generator) -> Floats:
    """The share of each site's pool that comes from each site."""
    if contact == "alone":
        return np.ones((1, 1))
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    weights = np.ones_like(apart)
    if contact == "distance":
        weights = (0.1 + apart / apart.mean()) ** -rng.uniform(2.5, 5)
    elif contact == "clustered":
        cluster = rng.integers(rng.integers(3, 5), size=len(places))
        weights = np.where(cluster[:, None] == cluster, 1, _between(rng, 0.002, 0.03))
    np.fill_diagonal(weights, 0)
    abroad = _between(rng, 0.01, 0.3)
    shares: Floats = abroad * weights / weights.sum(axis=1, keepdims=True)
    return shares + (1 - abroad) * np.eye(len(places))


def _made(
    world: World,
    types: int,
    potters: NDArray[np.int64],
    mixing: Floats,
    span: int,
    occupied: tuple[Floats, Floats],
    rng: np.random.Generator,
) -> Floats:
    """The pots of each type that each row's site made while it was occupied."""
    theta = _between(rng, 5, 50) if world.contact == "alone" else _between(rng, 2, 25)
    sign = {"conformist": 1, "anti-conformist": -1}.get(world.copying, 0)
    power = 1 + sign * _between(rng, 0.01, 0.12)
    lifetime = span * _between(rng, *world.lifetimes) if world.copying == "fashion" else np.inf
    invented = rng.poisson(0 if world.fixed_types else theta / 2, _BURN_IN + span)
    slips = theta / 2 / potters.sum() if world.fixed_types else 0

    sticks = rng.beta(1, theta, 60)
    known = np.arange(60) < types * world.fixed_types
    start = known if world.fixed_types else sticks * np.append(1, np.cumprod(1 - sticks[:-1]))
    counts = rng.multinomial(potters, start / start.sum())
    born = np.append(np.full(60, -_BURN_IN), np.arange(-_BURN_IN, span).repeat(invented))
    inventors = rng.choice(len(potters), len(born), p=potters / potters.sum())
    names, unused = np.arange(60), 60
    made = np.zeros((len(occupied[0]), len(born)))
    for now, new in enumerate(invented, -_BURN_IN):
        living = counts.any(axis=0) | (names < known.sum())
        counts, names = counts[:, living], names[living]
        staleness = ((now - born[names]) / lifetime) ** 2
        appeal = np.exp(-np.minimum(staleness - staleness.min(), 500))
        pool = (mixing @ (counts / potters[:, None])) ** power * appeal
        pool = (1 - slips) * pool / pool.sum(axis=1, keepdims=True) + slips / len(names)
        fresh = np.arange(len(potters))[:, None] == inventors[unused : unused + new]
        copies = rng.multinomial(potters - fresh.sum(axis=1), pool)
        counts, names = np.hstack([copies, fresh]), np.append(names, unused + np.arange(new))
        unused += new
        if now >= 0:
            made[:, names] += counts * ((occupied[0] <= now) & (now < occupied[1]))[:, None]
    return made


def _between(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())
