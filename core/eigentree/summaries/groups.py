"""The list of summaries, and an observation's values of them, group by group."""

import zlib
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

SUMMARIES: tuple[Summary[Any], ...] = (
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

GROUPS: tuple[str, ...] = get_args(Group)

SUMMARIES_VERSION = zlib.crc32(
    repr([(one.name, one.group, one.parts, one.revision) for one in SUMMARIES]).encode()
)
"""Follows the list, so that no change to it can be mistaken for what a table has stored."""


def summarise(observation: Data) -> dict[str, Floats]:
    """The values of each group that `observation` allows. A run too poor to seriate has none."""
    if not observation.edges.nodes:
        return {}
    lines = summarise_graphs(np.array([observation.edges.nodes]), FlatEdges.of([observation.edges]))
    return {"graph": lines[0], **summarise_counts(observation)}


def summarise_graphs(nodes: Ints, edges: FlatEdges, known: KnownLaplacians | None = None) -> Floats:
    """The group `graph`, with a line for each graph of a portion. A poor run's is NaN."""
    members = _members("graph")
    lines = np.full((len(nodes), sum(len(summary.parts) for summary in members)), np.nan)
    for rows, graphs in alike(nodes, edges, known or {}):
        lines[rows] = _as_stored(np.column_stack([summary.compute(graphs) for summary in members]))
    return lines


def summarise_counts(observation: Data) -> dict[str, Floats]:
    """The other groups that `observation` allows."""
    values = {}
    for group, needed in ("counts", observation.cells), ("map", observation.map_distances):
        if needed is None or not observation.edges.nodes:
            break
        parts = [summary.compute(observation) for summary in _members(group)]
        values[group] = _as_stored(np.concatenate(parts, axis=None))
    return values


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


def _as_stored(values: Floats) -> Floats:
    """Tables store single precision, and an observed value must tie with an equal stored one."""
    return values.astype(np.float32).astype(float)


def _members(group: str) -> list[Summary[Any]]:
    return [summary for summary in SUMMARIES if summary.group == group]
