"""From the type of each sherd to the table of counts that an excavator would publish."""

from dataclasses import dataclass

import numpy as np

from eigentree.support.compiler import compiled
from eigentree.support.types import Ints

_FEWEST_ASSEMBLAGES = 3
"""A type found in fewer is dropped, unless the table is topped up."""
SPARES = 100


@dataclass(frozen=True)
class Recording:
    """How sherds are entered in the table. The fields are keys of a study."""

    top_up: bool = False
    """Keep rare types too, and replace the sherds of dropped ones, so that rows are full."""
    presence: bool = False
    """Enter a type once at most, so that a row's size is its number of types."""

    def spares(self, sizes: Ints, share: float) -> Ints:
        """How many more sherds than its size to draw from each assemblage."""
        spares: Ints = (SPARES + (share * sizes).astype(int)) * self.top_up
        return spares

    def counts(
        self, types: Ints, sizes: Ints, spares: Ints, most: int, rng: np.random.Generator
    ) -> Ints:
        """At most `most` columns, the commonest first.

        The sherds come assemblage by assemblage: as many as its size, and then its spares.
        """
        totals, spread = _totals(types, sizes, spares, int(types.max()) + 1)
        common = np.flatnonzero(spread >= (1 if self.top_up else _FEWEST_ASSEMBLAGES))
        # The shuffle breaks ties at random; type numbers would break them by age.
        rng.shuffle(common)
        ranked = common[np.argsort(-totals[common], kind="stable")]
        starts = np.cumsum(sizes + spares) - sizes - spares
        needed = np.zeros(len(totals), bool)
        while True:
            kept = ranked[np.sort(np.argsort(~needed[ranked], kind="stable")[:most])]
            column = np.full(len(totals), -1)
            column[kept] = np.arange(len(kept))
            counts = _enter(types, sizes, spares, column, len(kept), self.presence)
            empty = np.flatnonzero(~counts.any(axis=1))
            if not (self.top_up and empty.size and needed.sum() < most):
                return counts
            # No published table has an empty row, because its types were chosen to fill them all.
            own = types[starts[empty[0]] :][: sizes[empty[0]]]
            needed[np.bincount(own).argmax()] = True


def lumped(variants: Ints, types: int, rng: np.random.Generator) -> Ints:
    """A typology that files each variant at random under one of so many types.

    In some typologies the types are equally broad, and in others a few take in most variants.
    """
    filed = types * rng.random(variants.max() + 1) ** rng.uniform(1, 3)
    kinds: Ints = filed.astype(np.int32)[variants]
    return kinds


@compiled
def _totals(types: Ints, sizes: Ints, spares: Ints, kinds: int) -> tuple[Ints, Ints]:
    """Each type's sherds, and in how many assemblages it is found. Spares have no say."""
    totals, spread = np.zeros(kinds, np.int64), np.zeros(kinds, np.int64)
    last_seen, start = np.full(kinds, -1), 0
    for row in range(len(sizes)):
        for kind in types[start : start + sizes[row]]:
            totals[kind] += 1
            spread[kind] += last_seen[kind] != row
            last_seen[kind] = row
        start += sizes[row] + spares[row]
    return totals, spread


@compiled
def _enter(
    types: Ints, sizes: Ints, spares: Ints, column: Ints, width: int, presence: bool
) -> Ints:
    """Fill each row up to its size, passing over the sherds that cannot be entered."""
    counts, start = np.zeros((len(sizes), width), np.int64), 0
    for row in range(len(sizes)):
        wanted = sizes[row]
        for kind in types[start : start + sizes[row] + spares[row]]:
            place = column[kind]
            if wanted and place >= 0 and not (presence and counts[row, place]):
                counts[row, place] += 1
                wanted -= 1
        start += sizes[row] + spares[row]
    return counts
