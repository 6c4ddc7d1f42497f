"""The summaries that both a reference table and an observation have, side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eigentree.choice.data import Data, graph_of
from eigentree.choice.learning.user_functions import OWN, OwnSummary, own_summaries
from eigentree.reference import ReferenceTable, summary_groups, table_summaries
from eigentree.reference.by_model import by_model
from eigentree.summaries import GROUPS, by_group, summarise, summary_families, summary_names
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Bools, Floats, Ints

_MOST_MISSING = 0.1
"""A summary is left out if more than this share of any model's runs have no value of it."""


@dataclass(frozen=True, eq=False)
class Features:
    labels: pd.DataFrame
    """The `group`, `family` and `summary` of each column."""
    _matrices: Mapping[str, Floats]
    _kept: Bools
    _fill: Floats
    """What stands in for the few values that are missing."""
    _functions: tuple[OwnSummary, ...]

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.labels["group"].unique())

    @property
    def key(self) -> tuple[str, ...] | None:
        """Equal for the same columns of one table. A user's function could change unseen."""
        return None if self._functions else tuple(self.labels["summary"])

    def take(self, rows: Ints) -> Floats:
        """A line for each of `rows`, which must hold graphs."""
        values = np.hstack([matrix[rows] for matrix in self._matrices.values()])
        return self._filled(values[:, self._kept])

    def of(self, data: Data) -> Floats:
        """The line of an observation."""
        values = _summarise(data, self._functions)[0]
        return self._filled(np.concatenate([values[group] for group in self._matrices])[self._kept])

    def _filled(self, values: Floats) -> Floats:
        return np.where(np.isfinite(values), values, self._fill)


def observed_groups(data: Data) -> tuple[str, ...]:
    return GROUPS[: 1 + (data.counts is not None) + (data.coordinates is not None)]


def shared_features(
    table: ReferenceTable,
    data: Data | None,
    functions: Sequence[OwnSummary] = (),
    progress: Progress = silent,
) -> Features:
    """Without `data`, all that the table has."""
    runs = [rows for rows in by_model(table).rows if rows.size]
    seen, own = _summarise(data or Data(table.graph(int(runs[0][0]))), functions)
    groups = [group for group in summary_groups(table) if data is None or group in seen]
    stored = table_summaries(table, progress)
    matrices = {group: stored[group] for group in groups}
    labels = [
        (group, *names)
        for group in groups
        for names in zip(summary_families(group), summary_names(group), strict=True)
    ]
    if functions:
        matrices[OWN] = _own_matrix(table, functions, own, progress)
        labels += [(OWN, *names) for names in own]
    frame = pd.DataFrame(labels, columns=["group", "family", "summary"])
    known = [np.isfinite(matrix) for matrix in matrices.values()]
    shares = [np.concatenate([finite[rows].mean(axis=0) for finite in known]) for rows in runs]
    kept = np.min(shares, axis=0) >= 1 - _MOST_MISSING
    if data is not None:
        kept &= np.isfinite(np.concatenate([seen[group] for group in matrices]))
    for name in frame["summary"][~kept & (frame["group"] == OWN)]:
        warn(
            f"The summary “{name}” is left out: the observation or many runs have no finite value."
        )
    spread = np.concatenate([rows[:: len(rows) // 1000 + 1] for rows in runs])
    sample = np.hstack([matrix[spread] for matrix in matrices.values()])[:, kept]
    fill = np.nanmedian(np.where(np.isfinite(sample), sample, np.nan), axis=0)
    return Features(frame[kept].reset_index(drop=True), matrices, kept, fill, tuple(functions))


def _summarise(
    data: Data, functions: Sequence[OwnSummary]
) -> tuple[dict[str, Floats], list[tuple[str, str]]]:
    """The values by group, and the names of the user's own."""
    graph = graph_of(data)
    values = by_group(summarise(data))
    own = own_summaries(functions, graph)
    return values | {OWN: np.array(list(own.values()))}, list(own)


def _own_matrix(
    table: ReferenceTable,
    functions: Sequence[OwnSummary],
    names: list[tuple[str, str]],
    progress: Progress,
) -> Floats:
    matrix = np.full((len(table), len(names)), np.nan)
    for row in np.flatnonzero(table.nodes).tolist():
        progress(row, len(table))
        graph = table.graph(row)
        values = own_summaries(functions, graph)
        for family, _ in sorted(values.keys() ^ set(names)):
            raise InputError(
                f"The summary {family} must return as many numbers, with the same names, for "
                f"every graph. For “{graph.name}” it does not."
            )
        matrix[row] = [values[name] for name in names]
    return matrix
