"""Whether a table's runs were made for this observation, as far as the table records."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from eigentree.models.matching import is_presence, matched_keys
from eigentree.models.records import in_prose, records_of, seriation_in, seriation_words
from eigentree.models.transmission.sites import Places, laid_out
from eigentree.reference import ReferenceTable
from eigentree.summaries import Data
from eigentree.support.errors import InputError, collect_warnings, listed
from eigentree.support.limits import TYPES
from eigentree.support.types import Floats

_SAME_MAP = 0.01
"""Distances may differ by this share of their mean, as they do between projections of one map."""


def mismatches(table: ReferenceTable, data: Data) -> list[str]:
    """Warnings of each way in which the runs were sampled or seriated unlike the observation."""
    records, observed, counts = records_of(table), data.graph, data.counts
    way = {} if observed is None else seriation_in(observed.graph)
    real, found = _real(data), dict[tuple[str, str], list[str]]()
    for model, keys, _ in records:
        if "method" in way and "method" in keys and not way.items() <= keys.items():
            how = (
                f"were seriated by {seriation_words(seriation_in(keys))}, "
                f"and the observed graph by {seriation_words(way)}"
            )
            found.setdefault((how, "Seriate both in the same way."), []).append(model)
        edges = keys.get("edges") if "family" in keys else None
        if observed is not None and counts is None and edges not in (None, observed.size()):
            how = f"were matched to a graph of {in_prose(edges)} edges, not {observed.size():,}"
            found.setdefault((how, "Simulate again, to match this graph."), []).append(model)
        if real and (unlike := list(_unlike(keys, real))):
            how = f"do not match these counts: {'; '.join(unlike)}"
            found.setdefault((how, "Simulate again, to match these counts."), []).append(model)
    if real is None and any("assemblages" in record.keys for record in records):
        how = "hold counts of sherds, and cannot match a table of percentages or fractions"
        found[how, "Use the counts behind it."] = list(table.models)
    return [
        f"The runs{'' if {*models} == {*table.models} else f' of {listed(dict.fromkeys(models))}'}"
        f" {how}. The answer may reflect that, and not the models. {advice}"
        for (how, advice), models in found.items()
    ]


def _real(data: Data) -> dict[str, Any] | None:
    """The keys that matching would set. None for a table that cannot be matched."""
    if data.counts is None:
        return {}
    try:
        with collect_warnings():  # Reading and seriating the counts have given them already.
            keys = matched_keys(data.counts, data.coordinates, data.dates, data.one_site)
        return keys | {"presence": is_presence(data.counts)}
    except InputError:
        return None if data.coordinates is None else _real(replace(data, coordinates=None))


def _unlike(keys: Mapping[str, Any], real: Mapping[str, Any]) -> Iterator[str]:
    if "assemblages" not in keys:
        return
    sizes, theirs = list(real["sample_sizes"]), keys.get("sample_sizes")
    same_rows = keys["assemblages"] == real["assemblages"]
    same_sizes = theirs == sizes if theirs else all(size == keys.get("sherds") for size in sizes)
    if not same_rows:
        yield f"they have {in_prose(keys['assemblages'])} assemblages, not {len(sizes):,}"
    if not same_sizes and (given := theirs or keys.get("sherds")):
        ours = f"{sizes[0]:,}" if sizes[0] == sizes[-1] else in_prose(sizes)
        if in_prose(given) == ours:
            yield "their assemblages have other numbers of sherds"
        else:
            yield f"their assemblages have {in_prose(given)} sherds, not {ours}"
    if (types := keys.get("types", real["types"])) != real["types"]:
        yield f"they keep {'all' if types == TYPES else in_prose(types)} types, not {real['types']}"
    if bool(keys.get("presence")) != real["presence"]:
        yield "only " + ("these counts" if real["presence"] else "they") + " record presence alone"
    if same_rows and "coordinates" in keys and "coordinates" in real and not _same_map(keys, real):
        yield "they have other coordinates"
    if bool(keys.get("one_site")) != ("one_site" in real):
        yield (
            "only " + ("these rows" if "one_site" in real else "theirs") + " are phases of one site"
        )
    elif "dates" in real and not _same_dates(keys, real):
        yield "they have other dates" if "dates" in keys else "they were made without the dates"


def _same_dates(keys: Mapping[str, Any], real: Mapping[str, Any]) -> bool:
    """In any unit and from any origin, each with its assemblage's sherds."""
    both = []
    for given in keys, real:
        try:
            spans = np.array([span or (np.nan, np.nan) for span in given["dates"]], float)
            spans = np.nan_to_num(spans - np.nanmin(spans), nan=-np.inf)
            shares = (spans / (spans.max() or 1)).clip(min=-1)
            sizes = given["sample_sizes"] if "sample_sizes" in keys else np.zeros(len(spans))
            both.append(shares[np.lexsort((*shares.T, sizes))])
        except (KeyError, TypeError, ValueError):
            return False
    return both[0].shape == both[1].shape and np.allclose(both[0], both[1], atol=1e-6)


def _same_map(keys: Mapping[str, Any], real: Mapping[str, Any]) -> bool:
    """Runs see only the distances between sites, relative to their mean, and each site's sherds."""
    try:
        places = {str(n): (float(x), float(y)) for n, (x, y) in enumerate(keys["coordinates"])}
        theirs = _apart(laid_out(places, bool(keys.get("degrees"))))
    except (TypeError, ValueError):
        return False
    ours = _apart(real["coordinates"])
    if theirs.shape != ours.shape or not (theirs.any() and ours.any()):
        return False
    # Both list the sites by rising size. Those of one size may come in any order.
    sizes = np.array(real["sample_sizes"]) * (keys.get("sample_sizes") == [*real["sample_sizes"]])
    pair = np.repeat(sizes, len(sizes)), np.tile(sizes, len(sizes))
    theirs, ours = (apart[np.lexsort((apart, *pair))] / apart.mean() for apart in (theirs, ours))
    return bool(np.abs(theirs - ours).max() <= _SAME_MAP)


def _apart(places: Places) -> Floats:
    points = np.array([complex(*place) for place in places.values()])
    apart: Floats = np.abs(points[:, None] - points).ravel()
    return apart
