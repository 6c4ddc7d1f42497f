"""The keys that make a model's tables like a real one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.models.transmission.recording import SPARES
from eigentree.models.transmission.settings import MOST_SHERDS, SETTINGS
from eigentree.models.transmission.sites import LISTS, laid_out
from eigentree.seriation import as_dates, in_degrees, positions
from eigentree.seriation.assemblages import Assemblages
from eigentree.support.errors import InputError, prefix_errors, warn
from eigentree.support.limits import ASSEMBLAGES, TYPES, require_at_most
from eigentree.support.types import Floats, Ints

if TYPE_CHECKING:
    import pandas as pd

MAP_KEYS = ("coordinates", "degrees", "true_positions")
MATCHED_KEYS = ("assemblages", "sherds", "types", *LISTS, *MAP_KEYS)


def matched_keys(
    counts: pd.DataFrame,
    coordinates: pd.DataFrame | None = None,
    dates: pd.DataFrame | pd.Series[Any] | None = None,
    one_site: bool = False,
    true_positions: bool = False,
) -> dict[str, Any]:
    """A table's assemblages, their sherds, places and dates, and its number of types."""
    with prefix_errors(file_of(counts)):
        table = Assemblages.from_frame(counts, counts_for="Matching simulations to a table")
        # Half a sherd in a row's total counts as a whole one, so that no row is left empty.
        totals, types = np.ceil(table.counts.sum(axis=1)), int(table.counts.any(axis=0).sum())
        sizes = _simulable(totals, types)
    rising = np.argsort(sizes, kind="stable")
    names = [table.names[row] for row in rising]
    keys: dict[str, Any] = {
        "assemblages": len(names),
        "sample_sizes": tuple(sizes[rising].tolist()),
        "types": types,
    }
    if coordinates is not None and not one_site:
        points = map(tuple, positions(coordinates, names).tolist())
        places, degrees = dict(zip(map(str, names), points, strict=True)), in_degrees(coordinates)
        if dates is not None and len({*places.values()}) == 1:
            one_site = True
        elif true_positions:
            keys |= {"true_positions": True, "degrees": degrees, "coordinates": places}
        else:
            keys |= {"degrees": False, "coordinates": laid_out(places, degrees)}
    if dates is not None:
        spans = as_dates(dates, names)[["first", "last"]].to_numpy(float).tolist()
        keys["dates"] = tuple(() if np.isnan(first) else (first, last) for first, last in spans)
    elif one_site:
        rows = {name: float(row) for row, name in enumerate(counts.index)}
        keys["dates"] = tuple((rows[name],) * 2 for name in names)
    return keys | {"one_site": True} if one_site else keys


def _simulable(totals: Floats, types: int) -> Ints:
    """The rows' sizes. A refusal speaks of the table, since the user has set no key of a study."""
    if len(totals) < (fewest := SETTINGS["assemblages"].least):
        raise InputError(
            f"Comparing models takes at least {fewest} assemblages with sherds, and the table has "
            f"{len(totals)}."
        )
    require_at_most(len(totals), ASSEMBLAGES, "assemblages to simulate")
    require_at_most(types, TYPES, "types to simulate")
    if totals.sum() > (most := MOST_SHERDS - len(totals) * SPARES):
        raise InputError(
            f"The table holds {totals.sum():,.0f} sherds, and at most {most:,} can be simulated. "
            "If a column holds weights, dates or totals, leave it out with --drop."
        )
    return totals.astype(int)


def file_of(counts: pd.DataFrame) -> str | None:
    """The name of the counts' file, if they came from one."""
    from eigentree.files import reading_of

    reading = reading_of(counts) if hasattr(counts, "attrs") else None
    return reading.file if reading else None


def is_presence(counts: pd.DataFrame) -> bool:
    """Whether a checked table says only which types occur."""
    return bool(np.isin(counts.to_numpy(dtype=float), (0, 1)).all())


def doubt_presence(counts: pd.DataFrame, models: Iterable[Mapping[str, Any]]) -> None:
    """Warn if some matched model would count sherds where the table does not, or would not."""
    presence = is_presence(counts)
    if any(keys.get("presence", False) != presence for keys in models if "sample_sizes" in keys):
        warn(
            "The table records only which types are present, and the study's runs count sherds. "
            "To make them alike, set presence = true and top_up = true in the study."
            if presence
            else "The table counts sherds, and the study's runs do not. Take presence = true out "
            "of it."
        )
