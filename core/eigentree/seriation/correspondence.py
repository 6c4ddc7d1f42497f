"""Correspondence analysis: the directions along which a table's rows differ most."""

import numpy as np

from eigentree.support.types import Floats

_RIVAL, _OFF_CURVE = 0.4, 0.1
"""Set on simulated tables with one gradient and with two."""

_NOTHING = 1e-14
"""An inertia that is only rounding."""


def residuals(table: Floats) -> Floats:
    """Each cell's departure from independence, in standard units. No row or column is empty."""
    shares = table / table.sum()
    expected = shares.sum(axis=1, keepdims=True) * shares.sum(axis=0)
    standard: Floats = (shares - expected) / np.sqrt(expected)
    return standard


def singular_values(table: Floats) -> Floats:
    """Those of all the axes, to within 1e-8."""
    values: Floats = np.sqrt(np.maximum(np.linalg.eigvalsh(_gram(residuals(table))), 0))
    return values


def first_axis(table: Floats) -> tuple[Floats, Floats]:
    """Each row's score on the first axis, and its share of that axis's inertia."""
    (direction,), _ = _axes(table, 1)
    return direction / _root_masses(table), direction**2


def first_plane(table: Floats) -> tuple[Floats, Floats, Floats]:
    """The rows' and columns' principal coordinates on two axes, and their shares of the inertia.

    No row or column is empty.
    """
    axes, inertias = _axes(table, 2)
    matrix = residuals(table)
    rows = axes.T * np.sqrt(inertias) / _root_masses(table)[:, None]
    columns = matrix.T @ axes.T / _root_masses(table.T)[:, None]
    return rows, columns, inertias / max(np.sum(matrix**2), _NOTHING)


def has_second_gradient(table: Floats, ranks: Floats) -> bool:
    """Whether the second axis is strong, and more than the bend of the one gradient of `ranks`.

    One gradient shows in the first two axes as an arch or, if it turns back, as a horseshoe.
    """
    if len(table) < 5 or np.count_nonzero(table.any(axis=0)) < 3:
        return False
    axes, inertias = _axes(table, 2)
    roots = _root_masses(table)

    def unexplained(axis: Floats, by: Floats, degree: int) -> float:
        terms = roots[:, None] * by[:, None] ** np.arange(degree + 1)
        left = axis - terms @ np.linalg.lstsq(terms, axis)[0]
        return float(left @ left)

    off_arch = unexplained(axes[1], axes[0] / roots, 3) * inertias[1]
    off_curve = inertias @ [unexplained(axis, ranks / len(ranks), 4) for axis in axes]
    # The curve has five terms, which would fit a short table whatever it held.
    spare = max(len(table) - 5, 0) / (len(table) - 1)
    return bool(
        off_arch >= _RIVAL * inertias[0] and off_curve >= _OFF_CURVE * spare * inertias.sum()
    )


def _gram(matrix: Floats) -> Floats:
    """The products of the rows or of the columns, whichever are fewer."""
    return matrix @ matrix.T if len(matrix) <= matrix.shape[1] else matrix.T @ matrix


def _root_masses(table: Floats) -> Floats:
    roots: Floats = np.sqrt(table.sum(axis=1) / table.sum())
    return roots


def _axes(table: Floats, count: int) -> tuple[Floats, Floats]:
    """The first left singular vectors, as rows, and their inertias."""
    from scipy.linalg import eigh

    matrix = residuals(table[:, table.any(axis=0)])
    gram = _gram(matrix)
    values, vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    real = values > _NOTHING
    if len(gram) < len(matrix):
        vectors = matrix @ vectors / np.sqrt(values.clip(min=_NOTHING))
    return (vectors * real).T[::-1], (values * real)[::-1]
