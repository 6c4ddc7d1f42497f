"""Numbers and a key in place of names, for a map on which the names would cover each other."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from eigentree.figures.graph import NodeLink
from eigentree.figures.names import shorten
from eigentree.figures.placing import place_labels
from eigentree.figures.plot import FONT_SIZE, Layer, Plot, in_pixels
from eigentree.figures.seriation.rows import LETTER

MOST_IN_KEY = 300
_REACH = 15
"""In pixels. Assemblages this near each other share a number."""
_LINE, _NUMBER, _FAN = 13.5, 40, 2.6
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def is_crowded(drawn: NodeLink) -> bool:
    """Whether the names were left out, or any two of them overlap."""
    if len(drawn.labels) < len(drawn.at):
        return True
    middles = np.array([(x, y) for x, y, _ in drawn.labels])
    halves = np.array(
        [(0.27 * FONT_SIZE * len(text), 0.4 * FONT_SIZE) for *_, text in drawn.labels]
    )
    apart = (np.abs(middles[:, None] - middles) >= halves[:, None] + halves).any(axis=2)
    return bool((~apart).sum() > len(middles))


def keyed_plot(unnamed: NodeLink, title: str) -> Plot:
    """Places are numbered from the top. Assemblages of one site fan out, so that each is seen."""
    places = _places(unnamed)
    at = _fanned(unnamed)
    numbers = [str(number) for number in range(1, len(places) + 1)]
    middles = np.array([np.mean([at[node] for node in nodes], axis=0) for nodes in places])
    spots = place_labels(numbers, middles, np.array(list(at.values())), unnamed.size).tolist()
    labels = [(x, y, number) for (x, y), number in zip(spots, numbers, strict=True)]
    plot = replace(unnamed, at=at, labels=[*unnamed.labels, *labels]).plot(title)

    names = dict(zip(at, shorten(at), strict=True))
    entries = [
        (number if index == 0 else "", node)
        for number, nodes in zip(numbers, places, strict=True)
        for index, node in enumerate(nodes)
    ]
    width, height = unnamed.size
    columns = max(int(width // (0.95 * LETTER * max(map(len, names.values())) + _NUMBER)), 1)
    lines = math.ceil(len(entries) / columns)
    across, down = np.divmod(np.arange(len(entries)), lines)
    x, y = across * width / columns + _NUMBER, height + _LINE * (down + 1)
    firsts, nodes = zip(*entries, strict=True)
    tints = [unnamed.node_colours.get(node, unnamed.colour) for node in nodes]
    key = [
        Layer("text", (x - 18, y, firsts), align="right"),
        Layer("scatter", (x - 10, y), colour=tints, size=7),
        Layer("text", (x - 3, y, [names[node] for node in nodes]), align="left"),
    ]
    return in_pixels([*plot.layers, *key], title, (width, height + math.ceil(_LINE * (lines + 1))))


def _places(drawn: NodeLink) -> list[list[Any]]:
    places: list[list[Any]] = []
    for node in sorted(drawn.at, key=lambda node: (*drawn.at[node][::-1], str(node))):
        near = (p for p in places if math.dist(drawn.at[p[0]], drawn.at[node]) < _REACH)
        if (place := next(near, None)) is None:
            places.append([node])
        else:
            place.append(node)
    return places


def _fanned(drawn: NodeLink) -> dict[Any, Any]:
    at = {}
    taken: list[tuple[float, ...]] = []
    for node, point in drawn.at.items():
        before = taken.count(spot := tuple(point.round()))
        taken.append(spot)
        turn = before * _GOLDEN_ANGLE
        at[node] = point + _FAN * math.sqrt(before) * np.array([math.cos(turn), math.sin(turn)])
    return at
