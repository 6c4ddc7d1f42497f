"""The list of summaries, and an observation's values of them."""

from collections.abc import Iterable
from typing import Any, get_args

import numpy as np

from eigentree.summaries.graphs import alike
from eigentree.summaries.observation import Data
from eigentree.summaries.statistics import (
    dates,
    differentiation,
    diversity,
    eigenvalues,
    geography,
    gradient,
    grouping,
    rarity,
    sequence,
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
    structure.LOCAL_CLUSTERING,
    structure.ASSORTATIVITY,
    structure.PATH_LENGTH,
    structure.MODULARITY,
    diversity.DIVERSITY,
    diversity.RICHNESS,
    diversity.POOLED_DIVERSITY,
    diversity.COMMONEST_TYPES,
    diversity.EVENNESS,
    differentiation.DISTANCES,
    differentiation.FST,
    differentiation.CORRESPONDENCE,
    rarity.SHARES,
    rarity.SPREAD,
    rarity.PATCHINESS,
    rarity.SMALL_COUNTS,
    grouping.GROUPS,
    grouping.PATTERN,
    gradient.GRADIENT,
    geography.CORRELATION,
    geography.BY_DISTANCE,
    geography.NEIGHBOURS,
    geography.TREND,
    dates.WITH_TIME,
    dates.WITHOUT_TIME,
    dates.MAP_WITHOUT_TIME,
    sequence.STEPS,
    sequence.CURVES,
    sequence.TURNOVER,
    sequence.OVERLAP,
    sequence.LIVES,
    sequence.OVERTAKING,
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


def summarise_graphs(nodes: Ints, edges: FlatEdges, names: Iterable[str]) -> dict[str, Floats]:
    """Those of `names` in the group `graph`, with a line for each graph of a portion."""
    found = {name: blank(name, len(nodes)) for name in names if SUMMARIES[name].group == "graph"}
    for rows, graphs in alike(nodes, edges):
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
