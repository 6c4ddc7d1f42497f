"""What a reference table records about how it was made."""

import json
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from eigentree.support.errors import InputError

FORMATS = (1, 2, 3)
"""Format 2 adds summaries, and format 3 the counts and weights. Only the last is written."""


def _is_study(study: Any) -> bool:
    models = study.get("models") if isinstance(study, dict) else None
    return isinstance(models, dict) and all(isinstance(keys, dict) for keys in models.values())


def _is_parts(parts: Any) -> bool:
    return isinstance(parts, list) and all(isinstance(part, dict) for part in parts)


_SHAPES: dict[str, Callable[[Any], bool]] = {
    "format": lambda value: type(value) is int,
    "version": lambda value: isinstance(value, str),
    "seed": lambda value: value is None or type(value) is int,
    "checksum": lambda value: isinstance(value, str),
    "libraries": lambda value: isinstance(value, list) and all(type(v) is str for v in value),
    "study": _is_study,
    "parts": _is_parts,
    "rounds": lambda value: _is_parts(value) and all(type(r.get("round")) is int for r in value),
}


def parse_metadata(text: bytes) -> dict[str, Any]:
    """Checked once here, so that whatever reads a key later can trust its shape."""
    try:
        metadata = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("Its metadata is damaged: it is not JSON.") from error
    if not isinstance(metadata, dict):
        raise InputError("Its metadata is damaged: it is not a JSON object.")
    # Before the other keys, which a later format may lay out in its own way.
    if type(metadata.get("format")) is int and metadata["format"] not in FORMATS:
        raise InputError(
            f"It has format {metadata['format']}, and this release reads formats up to "
            f"{FORMATS[-1]}. Upgrade Eigentree to open it."
        )
    _check_shapes(metadata)
    for part in metadata.get("parts", []):
        _check_shapes(part)
    return metadata


def shareable(metadata: Mapping[str, Any], *, always: bool = False) -> dict[str, Any]:
    """With the sites' layout in place of their true positions, which format 2 recorded.

    Those that a study asked to keep stay, unless `always`.
    """
    copy: dict[str, Any] = deepcopy(dict(metadata))
    for part in (copy, *copy.get("parts", [])):
        for keys in part.get("study", {}).get("models", {}).values():
            if always:
                keys.pop("true_positions", None)
            if isinstance(keys.get("coordinates"), list) and not keys.get("true_positions"):
                keys |= {"coordinates": _laid_out(keys), "degrees": False}
    return copy


def _laid_out(keys: Mapping[str, Any]) -> list[list[float]]:
    import pandas as pd

    from eigentree.seriation import layout

    try:
        frame = pd.DataFrame(keys["coordinates"], columns=["x", "y"], dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The table's record of its coordinates is damaged.") from error
    if (degrees := bool(keys.get("degrees"))) or frame.min().any():
        frame = layout(frame.assign(degrees=degrees))
    points: list[list[float]] = frame.to_numpy().tolist()
    return points


def _check_shapes(metadata: Mapping[str, Any]) -> None:
    for key, fits in _SHAPES.items():
        if key in metadata and not fits(metadata[key]):
            raise InputError(f"Its metadata is damaged: {key!r} cannot be {metadata[key]!r:.60}.")
