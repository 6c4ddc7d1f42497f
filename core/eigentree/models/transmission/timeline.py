"""When each assemblage of a run was made, as shares of the time that is sampled."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from eigentree.models.transmission.sites import Sites
from eigentree.support.types import Floats, Ints

_RAMP = (0.3, 0.7)
_ORIGIN = (0.5, 100)
"""How far from the map's centre a front starts, in the sites' own spread. From afar it is flat."""


class Timeline(NamedTuple):
    """Each has an entry for every assemblage, in the order of the `Sites`."""

    middles: Floats
    lengths: Floats
    times: Floats
    """The dates that an excavator is given, from 0 to 1. With no `dates`, the true ones."""


def draw_timeline(sites: Sites, drawn: Mapping[str, Any], rng: np.random.Generator) -> Timeline:
    """The undated assemblages are spread evenly over the slices, and the rest keep their dates."""
    count, slices, spread = drawn["assemblages"], drawn["slices"], drawn["occupation_spread"]
    spans = sites.spans if sites.dates else np.full((count, 2), np.nan)
    if sites.one_site and not sites.dates:
        spans = np.arange(count, dtype=float).repeat(2).reshape(-1, 2)
    stated = spans.mean(axis=1)
    dated = np.isfinite(stated)
    middles, lengths = np.empty(count), np.full(count, 1 / slices)
    undated, ends = np.flatnonzero(~dated), (0.5 / slices, 1 - 0.5 / slices)
    lateness = _lateness(sites, drawn["front"], count, rng)[undated]
    middles[undated[lateness.argsort()]] = (even_slices(len(undated), slices) + 0.5) / slices
    if drawn["front"] and sites.places and len(undated) > 1 and rng.random() < 0.5:
        # A front of steady speed gives close sites close dates, and is the harder to see through.
        middles[undated] = np.interp(lateness, (lateness.min(), lateness.max()), ends)
    if spread and slices > 1:
        # Gaps in time make groups of sites, which must not be taken for clusters of contact.
        passed = _unevenly(middles[undated], ends, slices - 1, spread, rng)
        middles[undated] = np.interp(passed, (0, 1), ends)
    stretch = drawn["occupation"] * rng.lognormal(0, spread, count)
    if dated.any():
        first, last = _on_timeline(spans[dated], None if sites.one_site else slices, spread, rng).T
        middles[dated], lengths[dated] = (first + last) / 2, last - first
        stretch[spans[:, 0] < spans[:, 1]] = 1
    times = stated if dated.any() else middles
    times = times - np.nanmin(times)
    return Timeline(middles, lengths * stretch, times / (np.nanmax(times) or 1))


def even_slices(count: int, slices: int) -> Ints:
    """The slices at the middles of `count` equal stretches of time."""
    when: Ints = (2 * np.arange(count) + 1) * slices // max(2 * count, 1)
    return when


def _lateness(sites: Sites, front: float, count: int, rng: np.random.Generator) -> Floats:
    """Scores that rise or fall with the distance from a random origin, the more so with `front`.

    The correlation goes from 0 to 1 over `_RAMP`, so that a uniform prior often has no front at
    all, and often an exact one.
    """
    noise = rng.standard_normal(count)
    if not (front and sites.places):
        return noise
    centred = sites.points - sites.points.mean()
    origin = centred.std() * np.exp(rng.uniform(*np.log(_ORIGIN)) + 2j * np.pi * rng.random())
    away = np.abs(centred - origin) * (1 if rng.random() < 0.5 else -1)
    related = np.interp(front, _RAMP, (0, 1))
    scores: Floats = related * away / away.std() + np.sqrt(1 - related**2) * noise
    return scores


def _on_timeline(
    spans: Floats, most_phases: int | None, spread: float, rng: np.random.Generator
) -> Floats:
    """A single date stands for a phase around it. Phases last unequally, by `spread`."""
    distinct = np.unique(spans.mean(axis=1))
    phases = min(len(distinct), most_phases or len(distinct))
    phase = np.ptp(distinct) / max(phases - 1, 1) or np.ptp(spans) or 1
    ends = spans + (spans[:, :1] == spans[:, 1:]) * np.array([-phase, phase]) / 2
    return _unevenly(ends, (ends.min(), ends.max()), phases, spread, rng)


def _unevenly(
    dates: Floats, ends: tuple[float, float], phases: int, spread: float, rng: np.random.Generator
) -> Floats:
    """The share of the time that has passed by each date, if phases last a lognormal time."""
    passed = np.append(0, rng.lognormal(0, spread, phases).cumsum())
    shares: Floats = np.interp(dates, np.linspace(*ends, phases + 1), passed / passed[-1])
    return shares
