"""Which pairs of assemblages are more alike than each of the two is to the rest.

A small or much broken sample lies far from all the others. Taking out each row's own remoteness,
by the U-centring of Székely and Rizzo (2014), leaves what the pairs have in common.
"""

import numpy as np

from eigentree.support.types import Floats

SCALES = ("roots", "logs", "presence")
"""Of the shares. They go from heeding the common types to heeding the rare."""
_RARE = 0.003
"""Smaller shares are all about alike in logs, or else chance finds would outweigh the rest."""
_ROUNDING = 1e-10


def resemblance(sherds: Floats) -> Floats:
    """A matrix of `centred` distances for each of `SCALES`."""
    sizes = sherds.sum(axis=1, keepdims=True)
    values = np.array([np.sqrt(sherds / sizes), np.log((sherds + 0.5) / sizes + _RARE), sherds > 0])
    products = values @ values.mT
    lengths = products.diagonal(axis1=1, axis2=2)
    return centred(root(lengths[:, None] + lengths[:, :, None] - 2 * products))


def root(values: Floats) -> Floats:
    """A square root that does not magnify rounding near 0."""
    found: Floats = np.sqrt(np.maximum(values - _ROUNDING, 0))
    return found


def centred(distances: Floats) -> Floats:
    """Each matrix with its rows and columns summing to 0, and its squares to 1 unless all are 0."""
    rows = distances.shape[-1]
    own = distances.sum(axis=2, keepdims=True) / max(rows - 2, 1)
    left = distances - own - own.mT + own.sum(axis=1, keepdims=True) / max(rows - 1, 1)
    left *= 1 - np.eye(rows)
    squares = (left * left).sum(axis=(1, 2), keepdims=True)
    found: Floats = left / np.sqrt(np.where((squares > _ROUNDING) & (rows > 3), squares, np.inf))
    return found
