"""Putting assemblages on their map, and measuring it."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.support.errors import InputError, listed, warn
from eigentree.support.types import Floats, Graph

if TYPE_CHECKING:
    import pandas as pd

_EARTH_METRES = 6_371_008.8
"""The mean radius."""


def in_degrees(coordinates: pd.DataFrame) -> bool:
    """Whether `x` and `y` are a longitude and a latitude.

    A column `degrees` says so, since pandas keeps columns where it drops `attrs`. A frame may
    instead have the columns `longitude` and `latitude`.
    """
    points = _points(coordinates)
    placed = np.isfinite(points).all(axis=1)
    if "x" not in coordinates:
        return True
    if "degrees" in coordinates:
        marks = coordinates["degrees"].astype(str).str.lower().to_numpy()[placed]
        said = {mark in ("true", "1", "1.0") for mark in marks}
        if len(said) > 1:
            raise InputError(
                "Only some of the coordinates are marked as degrees. Give them all in one unit, "
                "and say which in the column degrees."
            )
        return True in said
    if "degrees" not in coordinates.attrs and _look_like_degrees(points[placed]):
        warn(
            "The coordinates look like degrees, and were taken as a flat grid. Say which they are "
            "with coordinates.assign(degrees=True) or degrees=False."
        )
    return bool(coordinates.attrs.get("degrees"))


def _look_like_degrees(points: Floats) -> bool:
    """A grid of small numbers starts near its own origin, and a region of the globe far from it."""
    if len(points) < 2 or not _on_globe(points) or not (points % 1).any():
        return False
    return bool(np.abs(points).min(axis=0).max() > max(np.ptp(points, axis=0).max(), 5))


def _on_globe(points: Floats) -> bool:
    return not (np.abs(points) > (360, 90)).any()


def _points(coordinates: pd.DataFrame) -> Floats:
    try:
        axes = ["x", "y"] if "x" in coordinates else ["longitude", "latitude"]
        return coordinates[axes].astype(float).to_numpy()
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise InputError("The coordinates must be a frame with numeric columns x and y.") from error


def positions(coordinates: pd.DataFrame, names: Collection[Any]) -> Floats:
    """The x and y of each of `names`. Extra rows of `coordinates` do no harm."""
    points = _points(coordinates).tolist()
    places: dict[str, set[tuple[float, float]]] = {}
    for name, (x, y) in zip(coordinates.index, points, strict=True):
        if math.isfinite(x + y):
            places.setdefault(str(name), set()).add((x, y))
    if missing := [name for name in names if str(name) not in places]:
        raise InputError(f"The coordinates give no position for: {listed(missing)}.")
    if ambiguous := [name for name in names if len(places[str(name)]) > 1]:
        raise InputError(f"The coordinates give several positions for: {listed(ambiguous)}.")
    return np.array([next(iter(places[str(name)])) for name in names])


def layout(coordinates: pd.DataFrame, names: Collection[Any] | None = None) -> pd.DataFrame:
    """The sites, or those of `names`, on a flat map that does not say where on Earth they are.

    It has only `x` and `y`, which start at 0, and north is up. Degrees become metres, with
    distances true to 0.1% among sites within 500 km of their centre.

    >>> import pandas as pd
    >>> layout(pd.DataFrame({"x": [767520, 761580], "y": [3943300, 3935520]})).to_numpy().tolist()
    [[5940.0, 7780.0], [0.0, 0.0]]
    """
    import pandas as pd

    points = _points(coordinates) if names is None else positions(coordinates, names)
    placed, flat = np.isfinite(points).all(axis=1), np.full(points.shape, np.nan)
    degrees = in_degrees(coordinates)
    if placed.any():
        known = _projected(points[placed]) if degrees else points[placed]
        known = known - known.min(axis=0)
        # The last binary digits of a difference would tell the size of what was taken away.
        flat[placed] = known.round(9 - math.ceil(math.log10(1.0007 * known.max() or 1)))
    index = coordinates.index if names is None else pd.Index(list(names), name="assemblage")
    frame = pd.DataFrame(flat, index, ["x", "y"])
    if degrees or coordinates.attrs.get("unit") == "m":
        frame.attrs["unit"] = "m"  # Only for the caption of a scale bar.
    return frame


def _directions(points: Floats) -> Floats:
    """From the centre of the Earth."""
    if not _on_globe(points):
        raise InputError(
            "Coordinates in degrees need a latitude (y) from -90 to 90, and a longitude (x) from "
            "-360 to 360."
        )
    x, y = np.radians(points).T
    return np.column_stack([np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)])


def _projected(points: Floats) -> Floats:
    """Azimuthal equidistant about the sites' centre, which is the same at every latitude."""
    directions = _directions(points)
    centre = np.unique(directions, axis=0).mean(axis=0)
    x, y = math.atan2(centre[1], centre[0]), math.atan2(centre[2], math.hypot(*centre[:2]))
    axes = _directions(np.degrees([(x + math.pi / 2, 0), (x, y)]))
    east, up, north = ((directions * a).sum(axis=1) for a in (*axes, np.cross(axes[1], axes[0])))
    stretch = _EARTH_METRES / np.sinc(np.arctan2(np.hypot(east, north), up) / math.pi)
    return np.column_stack([east * stretch, north * stretch])


def on_map(graph: Graph, coordinates: pd.DataFrame, *, true_positions: bool = False) -> Graph:
    """A copy of `graph` with an `x` and a `y` for each node: of the `layout`, unless asked."""
    coordinates = coordinates if true_positions else layout(coordinates, graph)
    placed = graph.copy()
    for node, (x, y) in zip(graph, positions(coordinates, graph).tolist(), strict=True):
        placed.add_node(node, x=x, y=y)
    placed.graph.pop("degrees", None)
    if in_degrees(coordinates):
        placed.graph["degrees"] = True
    elif unit := coordinates.attrs.get("unit"):
        placed.graph["unit"] = unit
    return placed


def map_distances(coordinates: pd.DataFrame, names: Collection[Any]) -> Floats:
    """Between each two of `names`: in the map's unit or, for degrees, in metres over the globe."""
    points, degrees = positions(coordinates, names), in_degrees(coordinates)
    axes = (_directions(points) if degrees else points).T
    straight: Floats = np.hypot.reduce([axis[:, None] - axis for axis in axes])
    return 2 * _EARTH_METRES * np.arcsin((straight / 2).clip(max=1)) if degrees else straight
