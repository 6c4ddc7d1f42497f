"""The keys of a transmission model, each checked by itself."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eigentree.models.seriating import METHOD_KEYS, parse_method_key
from eigentree.models.settings import flag, plain
from eigentree.models.transmission.networks import NETWORKS
from eigentree.models.transmission.settings import SETTINGS
from eigentree.models.transmission.sites import FLAGS, LISTS, laid_out, parse_dates, parse_places
from eigentree.models.transmission.supplied import SuppliedNetwork
from eigentree.support.errors import InputError, unknown

RECORDING_KEYS = ("top_up", "presence")
KEYS = (*SETTINGS, "network", *LISTS, *FLAGS, *RECORDING_KEYS, *METHOD_KEYS)


def parse_keys(given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
    """`given` holds only `KEYS`. Without a `folder`, no file may be named."""
    if "sherds" in given and "sample_sizes" in given:
        raise InputError("Give either sherds or sample_sizes, not both.")
    keys = {key: _parse(key, plain(value), folder) for key, value in given.items()}
    if "coordinates" in keys and not keys.get("true_positions"):
        # Forgotten as they are read, so that nothing made from the study can give them away.
        keys["coordinates"] = laid_out(keys["coordinates"], keys.get("degrees", False))
        keys["degrees"] = False
    return keys


def _parse(key: str, value: object, folder: Path | None) -> Any:
    if key == "types" and isinstance(value, str):
        if value.strip().casefold() != "all":
            raise InputError(f'types must be "all", or a number without quotes, not {value!r}.')
        return SETTINGS[key].default
    if key in SETTINGS:
        return SETTINGS[key].parse(key, value)
    if key in METHOD_KEYS:
        return parse_method_key(key, value)
    if key == "network":
        return _network(value, folder)
    if key == "sample_sizes":
        if not isinstance(value, list | tuple):
            raise InputError("sample_sizes must be a list, with one number per assemblage.")
        SETTINGS["assemblages"].number("The length of sample_sizes", len(value))
        return tuple(SETTINGS["sherds"].number(key, size) for size in value)
    if key == "coordinates":
        places = parse_places(value)
        SETTINGS["assemblages"].number("The number of sites with coordinates", len(places))
        return places
    if key == "dates":
        dates = parse_dates(value)
        SETTINGS["assemblages"].number("The length of dates", len(dates))
        return dates
    return flag(key, value)


def _network(given: object, folder: Path | None) -> str | SuppliedNetwork:
    if isinstance(given, SuppliedNetwork):
        return given
    if isinstance(given, str):
        if Path(given).suffix[1:].isalpha():
            raise InputError(f"Name network files in a list, one per slice: [{given!r}, ...].")
        if given not in NETWORKS:
            raise unknown("network", given, NETWORKS)
        return given
    if not isinstance(given, list | tuple) or not given:
        raise InputError(f"network must be one of {', '.join(NETWORKS)}, or a list of graph files.")
    if all(isinstance(item, str) and item in NETWORKS for item in given):
        raise InputError(
            f'A model has one network, as in network = "{given[0]}". Give each its own model.'
        )
    if folder is None:
        raise InputError(
            "An uploaded study cannot name network files. "
            "Run it with `eigentree simulate`, and upload the table."
        )
    return SuppliedNetwork.load(given, folder)
