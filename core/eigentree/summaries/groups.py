"""The list of summaries, and an observation's values of them."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import numpy as np

from eigentree.summaries.graphs import KnownLaplacians, alike
from eigentree.summaries.observation import Data
from eigentree.summaries.statistics import (
    differentiation,
    diversity,
    eigenvalues,
    geography,
    structure,
)
from eigentree.summaries.summary import Group, Summary
from eigentree.support.edges import FlatEdges
from eigentree.support.types import Floats, Ints

_LISTED: tuple[Summary[Any], ...] = (
    eigenvalues.LAPLACIAN,
    eigenvalues.WEIGHTED_LAPLACIAN,
    structure.WEIGHTS,
    structure.DEGREES,
    structure.DENSITY,
    structure.CLUSTERING,
    diversity.DIVERSITY,
    diversity.RICHNESS,
    diversity.POOLED_DIVERSITY,
    diversity.COMMONEST_TYPES,
    differentiation.DISTANCES,
    differentiation.FST,
    differentiation.CORRESPONDENCE,
    geography.CORRELATION,
    geography.BY_DISTANCE,
)

SUMMARIES = {summary.name: summary for summary in _LISTED}

GROUPS: tuple[str, ...] = get_args(Group)

_PRECISION: Any = np.float32
"""As tables store them, because an observed value must tie with an equal stored one."""


def summarise(data: Data) -> dict[str, Floats]:
    """By name, the values of each summary that `data` allows. A run with no graph has none."""
    if not data.edges.nodes:
        return {}
    lines = summarise_graphs(np.array([data.edges.nodes]), FlatEdges.of([data.edges]), SUMMARIES)
    found = {name: line for name, (line,) in lines.items()} | summarise_counts(data, SUMMARIES)
    return {name: found[name].astype(float) for name in SUMMARIES if name in found}


def summarise_graphs(
    nodes: Ints, edges: FlatEdges, names: Iterable[str], known: KnownLaplacians | None = None
) -> dict[str, Floats]:
    """Those of `names` in the group `graph`, with a line for each graph of a portion."""
    found = {name: blank(name, len(nodes)) for name in names if SUMMARIES[name].group == "graph"}
    for rows, graphs in alike(nodes, edges, known or {}):
        for name, lines in found.items():
            lines[rows] = np.reshape(SUMMARIES[name].compute(graphs), (len(rows), -1))
    return found


def summarise_counts(data: Data, names: Iterable[str]) -> dict[str, Floats]:
    """Those of `names` in the other groups that `data` allows."""
    if data.cells is None:
        return {}
    needs = {"counts": data.cells, "map": data.map_distances, "dates": data.times}
    return {
        name: np.array(SUMMARIES[name].compute(data), _PRECISION, ndmin=1)
        for name in names
        if needs.get(SUMMARIES[name].group) is not None
    }


def blank(name: str, runs: int) -> Floats:
    """A matrix of NaN, for a summary's values in so many runs."""
    return np.full((runs, len(SUMMARIES[name].parts)), np.nan, _PRECISION)


def by_group(values: Mapping[str, Floats]) -> dict[str, Floats]:
    """Summaries side by side, for each group that has them all."""
    members = {group: [one.name for one in _members(group)] for group in GROUPS}
    return {
        group: np.concatenate([values[name] for name in names], axis=-1)
        for group, names in members.items()
        if names and all(name in values for name in names)
    }


def summary_names(group: str) -> tuple[str, ...]:
    """What each value of a group is, such as "diversity, median"."""
    return tuple(
        f"{summary.name}, {part}" if part else summary.name
        for summary in _members(group)
        for part in summary.parts
    )


def summary_families(group: str) -> tuple[str, ...]:
    """The summary that each value of a group belongs to, such as "diversity"."""
    return tuple(summary.name for summary in _members(group) for _ in summary.parts)


def _members(group: str) -> list[Summary[Any]]:
    return [summary for summary in _LISTED if summary.group == group]
