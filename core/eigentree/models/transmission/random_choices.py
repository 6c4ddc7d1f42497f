"""Rare events and weighted choices, out of the random bits of the compiled loops."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigentree.support.compiler import compiled, inner
from eigentree.support.splitmix import HALF, LOW, Bits
from eigentree.support.types import Floats

AliasTables: TypeAlias = NDArray[np.uint64]
"""One of Walker's alias tables per row. An entry is a cut-off (high half) and an alias (low)."""

_NEVER = 2**62


@compiled
def misses(bits: Bits, probability: float) -> int:
    """How many trials fail before the next success. Rare events then cost nothing in between."""
    if probability <= 0:
        return _NEVER
    uniform = (float(bits >> np.uint64(11)) + 1) / 2**53
    return int(min(math.log(uniform) / np.log1p(-probability), _NEVER))


@inner
def choose(tables: AliasTables, row: int | Bits, half: Bits) -> Bits:
    """A column drawn in proportion to the weights of `row`, out of 32 random bits."""
    scaled = half * np.uint64(tables.shape[1])
    column = scaled >> HALF
    entry: Bits = tables[row, column]
    return column if scaled & LOW < entry >> HALF else entry & LOW


@compiled
def alias_tables(weights: Floats) -> AliasTables:
    """Vose's construction for each row. A row of zeros always gives its own number."""
    rows, columns = weights.shape
    tables = np.empty((rows, columns), np.uint64)
    mass = np.empty(columns)
    # Light columns stack up from the front, and heavy ones from the back.
    waiting = np.empty(columns, np.int64)
    for row in range(rows):
        total = 0.0
        for column in range(columns):
            total += weights[row, column]
            tables[row, column] = row
        light, heavy = 0, columns
        for column in range(columns if total else 0):
            tables[row, column] = column
            mass[column] = weights[row, column] / total * columns
            if mass[column] < 1:
                waiting[light] = column
                light += 1
            else:
                heavy -= 1
                waiting[heavy] = column
        while light and heavy < columns:
            light -= 1
            small, large = waiting[light], waiting[heavy]
            tables[row, small] = np.uint64(mass[small] * 2**32) << HALF | np.uint64(large)
            mass[large] = max(mass[large] + mass[small] - 1, 0)
            if mass[large] < 1:
                waiting[light] = large
                light += 1
                heavy += 1
    return tables
