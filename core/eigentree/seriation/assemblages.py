"""A frame of counts, checked and put in an order that its rows' order cannot change."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.support import limits
from eigentree.support.errors import InputError, listed, warn
from eigentree.support.types import Floats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Assemblages:
    """The rows that hold any sherds, sorted by name."""

    names: list[Any]
    counts: Floats

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, *, counts_for: str | None = None) -> Assemblages:
        """Check `frame`. If `counts_for` names a purpose, percentages are refused."""
        values = checked_numbers(frame)
        if counts_for:
            from eigentree.files import require_counts

            require_counts(frame, counts_for)
        filled = np.asarray(values.any(axis=1))
        if not filled.all():
            warn(f"Left out for having no sherds: {listed(frame.index[~filled])}.")
        if filled.sum() < 2 or values.any(axis=0).sum() < 2:
            raise InputError("Seriation needs at least two assemblages and two types with sherds.")
        order = sorted(np.flatnonzero(filled).tolist(), key=lambda row: str(frame.index[row]))
        return cls(frame.index[order].tolist(), np.ascontiguousarray(values[order]))


def checked_numbers(frame: pd.DataFrame) -> Floats:
    """The cells of `frame`, if all of them can be counts."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"The counts must be a pandas DataFrame, not {type(frame).__name__}. "
            "Open a file with read_counts."
        )
    limits.require_at_most(len(frame), limits.ASSEMBLAGES, "assemblages")
    limits.require_at_most(len(frame.columns), limits.TYPES, "types")
    names = pd.Index([str(name) for name in frame.index])
    if names.has_duplicates:
        raise InputError(f"Assemblage names repeat: {listed(names[names.duplicated()].unique())}.")
    for column, dtype in frame.dtypes.items():
        if dtype.kind not in "iuf":
            raise InputError(
                f"The column {column!r} does not hold numbers. "
                "The names of the assemblages belong in the frame's index."
            )
    values: Floats = frame.to_numpy(dtype=float, na_value=np.nan)
    for row, column in np.argwhere(~np.isfinite(values) | (values < 0))[:1]:
        raise InputError(
            f"Row {names[row]!r}, column {frame.columns[column]!r}: "
            f"{values[row, column]:g} is not a count."
        )
    return values
