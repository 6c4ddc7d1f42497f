"""The keys that make a model's tables like a real one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.seriation import in_degrees, positions
from eigentree.seriation.assemblages import Assemblages
from eigentree.support.errors import prefix_errors

if TYPE_CHECKING:
    import pandas as pd

MATCHED_KEYS = ("assemblages", "sherds", "sample_sizes", "types", "coordinates", "degrees")


def matched_keys(counts: pd.DataFrame, coordinates: pd.DataFrame | None = None) -> dict[str, Any]:
    """A table's assemblages, their sherds and places, and its number of types."""
    with naming_file(counts):
        table = Assemblages.from_frame(counts, counts_for="Matching simulations to a table")
    # Half a sherd in a row's total counts as a whole one, so that no row is left empty.
    sizes = np.ceil(table.counts.sum(axis=1)).astype(int)
    rising = np.argsort(sizes, kind="stable")
    keys: dict[str, Any] = {
        "assemblages": len(table.names),
        "sample_sizes": tuple(sizes[rising].tolist()),
        "types": int(table.counts.any(axis=0).sum()),
    }
    if coordinates is not None:
        names = [table.names[row] for row in rising]
        points = map(tuple, positions(coordinates, names).tolist())
        keys["degrees"] = in_degrees(coordinates)
        keys["coordinates"] = dict(zip(map(str, names), points, strict=True))
    return keys


def naming_file(counts: pd.DataFrame) -> AbstractContextManager[None]:
    """Put the name of the counts' file, if they came from one, before any refusal."""
    from eigentree.files import reading_of

    reading = reading_of(counts) if hasattr(counts, "attrs") else None
    return prefix_errors(reading.file) if reading else nullcontext()


def is_presence(counts: pd.DataFrame) -> bool:
    """Whether a checked table says only which types occur."""
    return bool(np.isin(counts.to_numpy(dtype=float), (0, 1)).all())


def presence_doubts(counts: pd.DataFrame, models: Iterable[Mapping[str, Any]]) -> list[str]:
    """A warning if some matched model would count sherds where the table does not, or would not."""
    presence = is_presence(counts)
    if all(keys.get("presence", False) == presence for keys in models if "sample_sizes" in keys):
        return []
    if presence:
        return [
            "The table records only which types are present, and the study's runs count sherds. "
            "To make them alike, set presence = true and top_up = true in the study."
        ]
    return ["The table counts sherds, and the study's runs do not. Take presence = true out of it."]
