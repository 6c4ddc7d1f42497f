"""A study's keys as text: for a study file, and for a console."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

from eigentree.models.parsing import Keys
from eigentree.models.priors import Distribution, Prior
from eigentree.models.transmission.supplied import SuppliedNetwork
from eigentree.support.errors import InputError


def as_toml(keys: Keys) -> str:
    """Each key has one line, as people write them, where `tomli_w` alone would open headings."""
    blocks = ["".join(_lines(keys.shared))]
    for name, own in keys.own.items():
        blocks.append(tomli_w.dumps({"models": {name: {}}}) + "".join(_lines(own)))
    return "\n".join(filter(None, blocks))


def _lines(layer: Mapping[str, Any], under: str = "") -> Iterator[str]:
    for key, value in layer.items():
        name = under + tomli_w.dumps({key: 0}).removesuffix(" = 0\n")
        if isinstance(value, Mapping):
            yield from _lines(value, f"{name}.")
        else:
            yield f"{name} = {_spelled(value)}\n"


def _spelled(value: Any) -> str:
    match value:
        case SuppliedNetwork(files=None):
            raise InputError("A study file can name graph files, but cannot hold graphs.")
        case SuppliedNetwork():
            return _spelled(value.files)
        case Distribution():
            raise InputError(f"A study file cannot hold the SciPy distribution {value}.")
        case Prior():
            pair = _spelled([value.low, value.high])
            return f"{{ log = {pair} }}" if value.log else pair
        case list() | tuple():
            return f"[{', '.join(map(_spelled, value))}]"
        case str() | int() | float():
            return tomli_w.dumps({"key": value}).removeprefix("key = ").rstrip()
    raise InputError("A study file never names code, so it cannot hold a simulator of your own.")


def in_brief(layer: Mapping[str, Any]) -> str:
    """Such as "network = complete, conformity = 0.0005 to 0.002"."""
    return ", ".join(f"{key} = {_brief(value)}" for key, value in layer.items())


def _brief(value: Any) -> str:
    match value:
        case Distribution():
            return str(value)
        case Prior():
            return f"{value.low} to {value.high}{' (log)' * value.log}"
        case tuple() if value and all(isinstance(item, int) for item in value):
            return f"{min(value)} to {max(value)}"
        case tuple() if value and all(isinstance(item, tuple) for item in value):
            return f"{len(value):,} entries"
        case Mapping() if all(isinstance(item, str) for item in value.values()):
            return " and ".join(value.values())
        case Mapping():
            return f"{len(value):,} entries"
    return str(getattr(value, "__name__", value))
