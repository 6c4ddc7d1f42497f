"""Placing assemblages along one gradient: three ways are tried, and the best fit is kept.

Correspondence analysis suits curves of any shape, but squeezes the ends of the order together.
Square roots keep its large counts from drowning the others. Gaussian ordination uses small samples
best, but can fold the order where a curve is far from a bell. The judge is the battleship rule.
"""

from typing import NamedTuple

import numpy as np

from eigentree.seriation.correspondence import first_axis
from eigentree.seriation.gaussian import gaussian_dates
from eigentree.seriation.unimodal import battleship_fit
from eigentree.support.types import Floats, Ints

_MOST_SET_ASIDE = 3
_METHODS = (
    "correspondence analysis",
    "correspondence analysis of square roots",
    "Gaussian ordination",
)


class Ordination(NamedTuple):
    scores: Floats
    """From -1 to 1. Only their order means anything."""
    usual: Ints
    """The rows that the axes were found from. Any other would have taken them over."""
    method: str


def ordinate(counts: Floats) -> Ordination:
    """The table has no empty row or column."""
    roots = np.sqrt(counts)
    usual = _usual_rows(roots)
    start = _placed(roots, usual)
    tried = [_placed(counts, usual), start, gaussian_dates(counts, start)]
    fits = np.round([battleship_fit(counts, scores) for scores in tried], 6)
    best = int(fits.argmax())
    largest = np.abs(tried[best]).max()
    # Where all rows have the same shares, the scores are only rounding, which must not be blown up.
    return Ordination(tried[best] / (largest if largest > 1e-9 else 1), usual, _METHODS[best])


def _usual_rows(table: Floats) -> Ints:
    rows = np.arange(len(table))
    for _ in range(_MOST_SET_ASIDE):
        _, shares = first_axis(table[rows])
        # Of n assemblages evenly spaced, the one at an end has a share of 3 (n - 1) / n (n + 1).
        at_an_end = 3 * (len(rows) - 1) / (len(rows) * (len(rows) + 1))
        if shares.max() <= max(0.5, 1.7 * at_an_end):
            break
        rows = np.delete(rows, shares.argmax())
    return rows


def _placed(table: Floats, usual: Ints) -> Floats:
    """Every row at the mean of its types' places on the first axis of the `usual` rows."""
    scores, _ = first_axis(table[usual])
    found = table[usual].sum(axis=0)
    of_types = np.divide(scores @ table[usual], found, out=np.zeros_like(found), where=found > 0)
    known = table @ (found > 0)
    placed: Floats = np.divide(table @ of_types, known, out=np.zeros_like(known), where=known > 0)
    return placed
