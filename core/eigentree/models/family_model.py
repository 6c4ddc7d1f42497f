"""A model that is one of the built-in families of random graphs."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from eigentree.models.families import FAMILIES, LINK, Family
from eigentree.models.kind import Model, Outcome
from eigentree.models.priors import Prior, Value, ends, recorded
from eigentree.models.settings import Setting
from eigentree.support import limits
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError, unknown
from eigentree.support.types import Graph

_NODES = Setting(50, 3, limits.SPECTRUM_NODES)
_EDGES = Setting(0, 0, limits.GRAPH_PARTS)
_SETTINGS = {"nodes": _NODES} | {k: s for f in FAMILIES.values() for k, s in f.settings.items()}
_USUAL_DEGREE = 4
_SPREAD = 1.5
"""A default prior covers mean degrees from the wanted one over this, to it times this."""


@dataclass(frozen=True)
class FamilyModel(Model):
    """`edges` only centres the priors that the study leaves out."""

    key = "family"

    family: str
    values: Mapping[str, Value]
    edges: int | None
    method: None = None

    @classmethod
    def known_keys(cls, given: Mapping[str, Any]) -> Collection[str]:
        return ["nodes", "edges", *_named(given[cls.key]).settings]

    @classmethod
    def parse_keys(cls, given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
        parsed = dict(given)
        for key, value in given.items():
            if key == "edges":
                parsed[key] = _EDGES.number(key, value)
            elif key != cls.key:
                parsed[key] = _SETTINGS[key].parse(key, value)
        return parsed

    @classmethod
    def from_keys(cls, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Self:
        given = {"nodes": _NODES.default, **shared, **own}
        family, edges = _named(given[cls.key]), given.get("edges")
        fewest, most = map(int, ends(given["nodes"]))
        limits.require_at_most(most, family.most_nodes, f"nodes for the family {given[cls.key]}")
        if edges is not None and edges > most * (most - 1) // 2:
            raise InputError(f"{most:,} nodes cannot have {edges:,} edges.")
        degree = _USUAL_DEGREE if edges is None else 4 * edges / (fewest + most)
        defaults = {key: setting.default for key, setting in family.settings.items()}
        given = defaults | _sized_defaults(fewest, degree) | given
        values = {key: given[key] for key in ("nodes", *family.settings)}
        densest = ends(values.get("degree", 0))[1]
        if densest > fewest - 1:
            raise InputError(
                f"degree reaches {densest:g}, and in a graph of {fewest:,} nodes "
                f"it can be at most {fewest - 1:,}."
            )
        limits.require_at_most(int(most * densest / 2), limits.GRAPH_PARTS, "edges in one run")
        return cls(given[cls.key], values, edges)

    def run(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> Outcome:
        graph = _named(self.family).generate(rng, **drawn)
        return Outcome(drawn, edges=EdgeList.from_graph(graph))

    def describe(self) -> dict[str, Any]:
        matched = {} if self.edges is None else {"edges": self.edges}
        return {self.key: self.family, **recorded(self.values), **matched}

    @classmethod
    def in_words(cls, described: Mapping[str, Any]) -> str:
        family = FAMILIES.get(str(described[cls.key]))
        return f"{family.title} graphs. {family.description}" if family else ""

    @classmethod
    def like_graph(cls, graph: Graph, given: Mapping[str, Any]) -> dict[str, Any]:
        edges = EdgeList.from_graph(graph)
        return {"nodes": edges.nodes, "edges": len(edges.source)}


def _named(name: object) -> Family:
    if not isinstance(name, str) or name not in FAMILIES:
        raise unknown("family", name, FAMILIES)
    return FAMILIES[name]


def _sized_defaults(nodes: int, degree: float) -> dict[str, Value]:
    """Priors under which every family makes graphs of about this mean degree, if it can."""
    low, high = (min(_rounded(end), nodes - 1.0) for end in (degree / _SPREAD, degree * _SPREAD))
    least, most = _retentions(nodes, [low, high])
    return {
        "degree": Prior(low, high, log=True) if low < high else low,
        "retention": Prior(least, most) if least < most else least,
        # Few trees of this size are deeper, with or without a bound.
        "depth": Prior(2, round(2.5 * math.sqrt(nodes)), whole=True),
    }


def _retentions(nodes: int, degrees: list[float]) -> list[float]:
    """Those under which duplication gives these mean degrees, at the middle of `LINK`."""
    retention = np.linspace(0, 1, 101)
    edges = np.ones_like(retention)
    for size in range(2, nodes):
        edges += 2 * edges / size * retention + (LINK.low + LINK.high) / 2
    return [_rounded(value) for value in np.interp(degrees, 2 * edges / nodes, retention)]


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
