"""Where a graph's nodes and names go in a box, in pixels from its top left corner."""

import math
from itertools import product

import numpy as np

from eigentree.figures.plot import FONT_SIZE
from eigentree.support.types import Floats, Graph

_KILOMETRES_PER_DEGREE = 111.2


def fit_frame(points: Floats, size: tuple[int, int], margin: tuple[int, int]) -> Floats:
    """Centre the points in the box, and stretch one axis by at most twice the other to fill it."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (np.array(size) - 2 * np.array(margin)) / np.maximum(high - low, 1e-3)
    fitted: Floats = (points - (low + high) / 2) * np.minimum(scale, 2 * scale.min())
    fitted += np.array(size) / 2
    return fitted


def fit_map(
    graph: Graph, size: tuple[int, int], margin: tuple[int, int]
) -> tuple[Floats, tuple[float, str]]:
    """The nodes at their `x` and `y` with north up, and a scale bar's length and caption."""
    places = np.array([(place["x"], -place["y"]) for _, place in graph.nodes(data=True)], float)
    unit = graph.graph.get("unit", "map units")
    if graph.graph.get("degrees"):
        if np.ptp(places[:, 0] % 360) < np.ptp(places[:, 0]):  # Astride the date line.
            places[:, 0] %= 360
        places[:, 0] *= math.cos(math.radians(places[:, 1].mean()))
        places, unit = places * _KILOMETRES_PER_DEGREE, "km"
    per_pixel = float((np.ptp(places, axis=0) / (np.array(size) - 2 * np.array(margin))).max()) or 1
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    most = per_pixel * size[0] / 4
    power = 10.0 ** math.floor(math.log10(most))
    length = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)
    points = (places - middle) / per_pixel + np.array(size) / 2
    return points, (length / per_pixel, f"{length:,.10g} {unit}")


def place_labels(labels: list[str], points: Floats, ink: Floats, size: tuple[int, int]) -> Floats:
    """Put each label on the side of its node where it covers least, and revise twice."""
    halves = np.array([(0.29 * FONT_SIZE * len(name) + 1, 0.55 * FONT_SIZE) for name in labels])
    sides = np.array([side for side in product((0, 1, -1), (-1, 1, 0)) if any(side)])
    gaps = np.where(sides.all(axis=1, keepdims=True), 2.5, 6)
    places = np.full_like(points, -1e6)
    for _, index in product(range(3), range(len(labels))):
        half = halves[index]
        tries = points[index] + sides * (half + gaps)
        places[index] = -1e6
        overlap = (half + halves - np.abs(tries[:, None] - places)).clip(min=0).prod(axis=2)
        covered = (np.abs(tries[:, None] - ink) < half + 3).all(axis=2)
        outside = (np.abs(tries - np.array(size) / 2) + half - np.array(size) / 2).clip(min=0)
        cost = overlap.sum(axis=1) + 14 * covered.sum(axis=1) + 20 * outside.sum(axis=1)
        places[index] = tries[cost.argmin()]
    return places
