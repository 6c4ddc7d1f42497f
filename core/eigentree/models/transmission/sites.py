"""The real sites that a run's assemblages stand for: their sherds, places and dates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from eigentree.models.settings import Setting, plain
from eigentree.support.errors import InputError
from eigentree.support.types import Floats, Ints

Places: TypeAlias = Mapping[str, tuple[float, float]]
Dates: TypeAlias = tuple[tuple[float, ...], ...]
"""Each assemblage's first and last date, which rise with time, or nothing if it is undated."""

LISTS = ("sample_sizes", "coordinates", "dates")
"""The keys with an entry for each assemblage. The first of one goes with the first of another."""
FLAGS = ("degrees", "true_positions", "one_site")

_FINITE = Setting(0.0, -1e15, 1e15, whole=False)


@dataclass(frozen=True)
class Sites:
    """In an order that neither their names nor the order of a table's rows can change."""

    sizes: tuple[int, ...]
    """Empty if every assemblage has the setting `sherds`."""
    places: Places
    """The sites' layout. Empty without a map."""
    dates: Dates
    """Empty if none is known."""
    one_site: bool
    true_positions: Mapping[str, Any]
    """The keys that record where the sites really are, if the study asks to keep that."""

    @classmethod
    def from_keys(cls, given: Mapping[str, Any]) -> Sites:
        """From parsed keys, whose `LISTS` are equally long."""
        sizes, dates = given.get("sample_sizes", ()), given.get("dates", ())
        one_site, degrees = given.get("one_site", False), given.get("degrees", False)
        true = {} if one_site else given.get("coordinates", {})
        if true and len(set(true.values())) == 1:
            raise InputError("The coordinates put every site in one place, so they make no map.")
        if one_site and not dates:
            dates = tuple((float(row),) * 2 for row in range(len(sizes)))
        places = list(laid_out(true, degrees).items())
        lists = [entries for entries in (sizes, [p for _, p in places], dates, places) if entries]
        order = sorted(range(len(lists[0]) if lists else 0), key=lambda n: [e[n] for e in lists])
        columns: tuple[Any, ...] = sizes, places, dates
        sizes, places, dates = ([e[n] for n in order if e] for e in columns)
        kept = {"coordinates": [list(true[name]) for name, _ in places], "degrees": degrees}
        kept = kept | {"true_positions": True} if true and given.get("true_positions") else {}
        return cls(tuple(sizes), dict(places), tuple(dates), one_site, kept)

    def sherds(self, drawn: Mapping[str, Any]) -> Ints:
        """Each assemblage's number of sherds, in a run with these settings."""
        return np.array(self.sizes or [drawn["sherds"]] * drawn["assemblages"])

    def communities(self, assemblages: int) -> Ints:
        """Which community made each assemblage. Dated ones at one position share theirs."""
        if self.one_site:
            return np.zeros(assemblages, int)
        return self._positions if self.dates and self.places else np.arange(assemblages)

    @cached_property
    def _positions(self) -> Ints:
        return np.unique(self.points, return_inverse=True)[1]

    @cached_property
    def points(self) -> np.typing.NDArray[np.complex128]:
        """The layout, as x + iy."""
        return np.array([complex(*place) for place in self.places.values()])

    @cached_property
    def map_distances(self) -> Floats:
        """Between all pairs of assemblages."""
        apart: Floats = np.abs(self.points[:, None] - self.points)
        return apart

    @cached_property
    def spans(self) -> Floats:
        """`dates` with a line for each assemblage, and NaN for the undated."""
        return np.array([span or (np.nan, np.nan) for span in self.dates])

    def describe(self) -> dict[str, Any]:
        """As a table records them. The names play no part in a run, and are left out."""
        described: dict[str, Any] = {"sample_sizes": list(self.sizes)} if self.sizes else {}
        if self.places:
            points = [list(point) for point in self.places.values()]
            described |= {"coordinates": points, "degrees": False, **self.true_positions}
        if self.dates:
            described["dates"] = [list(span) for span in self.dates]
        return described | {"one_site": True} if self.one_site else described


def laid_out(places: Places, degrees: bool) -> Places:
    """With the same distances, on a flat map that does not say where on Earth they are."""
    corner = [min(axis) for axis in zip(*places.values(), strict=True)]
    if not places or (corner == [0, 0] and not degrees):
        return places

    import pandas as pd

    from eigentree.seriation import layout

    if degrees and any(abs(y) > 90 for _, y in places.values()):
        raise InputError("In degrees, coordinates are [longitude, latitude], from -90 to 90.")
    frame = pd.DataFrame(list(places.values()), columns=["x", "y"]).assign(degrees=degrees)
    return dict(zip(places, map(tuple, layout(frame).to_numpy().tolist()), strict=True))


def parse_places(given: object) -> Places:
    """Check the key `coordinates`."""
    advice = (
        'Give coordinates with --like and --coordinates, or as lines like coordinates."Site 1" = '
        "[x, y]. In Python, use Study.like(counts, coordinates)."
    )
    if not isinstance(given, Mapping):
        raise InputError(advice)
    places = {}
    for name, raw in given.items():
        if not isinstance(point := plain(raw), list | tuple) or len(point) != 2:
            raise InputError(f"The site {name!r} needs two numbers. {advice}")
        x, y = (_FINITE.number(f"A coordinate of {name!r}", value) for value in point)
        places[str(name)] = (x, y)
    return places


def parse_dates(given: object) -> Dates:
    """Check the key `dates`."""
    form = InputError(
        "dates must be a list with an entry for each assemblage: a number that rises with time, a "
        "pair [first, last] or, for only some, [] if it is undated. Or use --like with --dates."
    )
    if not isinstance(given, list | tuple):
        raise form
    dates = []
    for entry in map(plain, given):
        pair = entry if isinstance(entry, list | tuple) else (entry, entry)
        dates.append(span := tuple(_FINITE.number("A date", end) for end in pair))
        if span and (len(span) != 2 or span[0] > span[1]):
            raise form
    if not any(dates):
        raise form
    return tuple(dates)
