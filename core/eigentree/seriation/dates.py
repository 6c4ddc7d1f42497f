"""When each assemblage was made, in the one form that every function takes."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.support.errors import InputError, listed

if TYPE_CHECKING:
    import pandas as pd


def as_dates(
    dates: pd.DataFrame | pd.Series[Any] | Mapping[Any, Any], names: Collection[Any]
) -> pd.DataFrame:
    """`first`, `last` and `label` for each of `names`, with NaN and "" where there is no date.

    `dates` is such a frame, as from `read_dates`, or gives one date for each name: a number that
    rises with time, an ordered category, or text such as "500-400 BC" or "IIb".

    >>> as_dates({"Ash": "II", "Birch": "I/II"}, ["Birch", "Elm", "Ash"])["first"].tolist()
    [0.0, nan, 1.0]
    """
    import pandas as pd

    given = pd.Series(dates) if isinstance(dates, Mapping) else dates
    frame = _spans(given) if isinstance(given, pd.Series) else given
    try:
        ends = frame[["first", "last"]].astype(float)
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise InputError(
            "The dates must be a Series by assemblage, or a frame with the numeric columns first "
            "and last."
        ) from error
    first, last = ends["first"].fillna(ends["last"]), ends["last"].fillna(ends["first"])
    if (wrong := (first > last) | np.isinf(first) | np.isinf(last)).any():
        raise InputError(
            "Dates must be finite and rise with time, from first to last, and do not for: "
            f"{listed(frame.index[wrong])}."
        )
    written = [
        "" if np.isnan(a) else f"{a:.10g}" + f"–{b:.10g}" * (a < b)
        for a, b in zip(first, last, strict=True)
    ]
    found = pd.DataFrame({"first": first, "last": last, "label": frame.get("label", written)})
    found = found.set_axis(frame.index.map(str))
    found = found[~found.reset_index(names="name").duplicated().to_numpy()]
    if found.index.has_duplicates:
        several = found.index[found.index.duplicated()].unique()
        raise InputError(f"There are several dates for: {listed(several)}.")
    found = found.reindex([str(name) for name in names])
    if found["first"].isna().all():
        raise InputError(f"The dates name none of the assemblages: {listed(names, 3)}.")
    found["label"] = found["label"].fillna("").astype(str)
    return found.set_axis(pd.Index(list(names), name="assemblage"))


def _spans(dates: pd.Series[Any]) -> pd.DataFrame:
    import pandas as pd

    from eigentree.files.repairs import Repairs
    from eigentree.files.tables.dates import parse_dates

    if pd.api.types.is_numeric_dtype(dates := dates.infer_objects()):
        return pd.DataFrame({"first": dates, "last": dates})
    labels = ["" if pd.isna(date) else str(date).strip() for date in dates]
    if isinstance(dates.dtype, pd.CategoricalDtype) and dates.cat.ordered:
        ranks = dates.cat.codes.where(dates.notna())
        return pd.DataFrame({"first": ranks, "last": ranks, "label": labels})
    with Repairs("The dates") as repairs:
        parsed = parse_dates([[label] for label in labels], str(dates.name), None, repairs)
    return pd.DataFrame(parsed.spans, dates.index, ["first", "last"]).assign(label=parsed.labels)
