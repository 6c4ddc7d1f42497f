"""The summaries of a table's runs and of an observation, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from eigentree.choice.data import graph_of
from eigentree.choice.user_functions import OWN, OwnSummary, own_summaries
from eigentree.models.records import records_of
from eigentree.reference import ReferenceTable
from eigentree.summaries import GROUPS, SUMMARIES, Data, summarise
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Bools, Floats

_MOST_MISSING = 0.1
"""A model lacks a summary if more than this share of its runs have no value of it."""


@dataclass(frozen=True, eq=False)
class Features:
    """A column for each value. As `gather` gives them they have gaps, which `shared` closes."""

    table: ReferenceTable
    labels: pd.DataFrame
    """The `group`, `family` and `summary` of each column."""
    runs: Floats
    """A line for each row of the table. A poor run's is NaN."""
    observed: Floats
    own: tuple[OwnSummary, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.labels["summary"])

    @property
    def groups(self) -> tuple[str, ...]:
        """That of each column."""
        return tuple(self.labels["group"])

    def held(self) -> dict[str, Bools]:
        """For each model that has a graph, which columns its runs have."""
        known, each = (
            np.isfinite(self.runs),
            zip(self.table.models, self.table.by_model.rows, strict=True),
        )
        return {m: known[rows].mean(axis=0) >= 1 - _MOST_MISSING for m, rows in each if rows.size}

    def shared(self) -> Features:
        """The columns that every model has. The median stands in for their few missing values."""
        kept = np.all(list(self.held().values()), axis=0)
        runs = self.runs if kept.all() else self.runs[:, kept]
        gaps = ~np.isfinite(runs) & (self.table.nodes > 0)[:, None]
        if gaps.any():
            runs = np.where(gaps, np.nanmedian(np.where(gaps, np.nan, runs), axis=0), runs)
        labels = self.labels[kept].reset_index(drop=True)
        return replace(self, labels=labels, runs=runs, observed=self.observed[kept])

    def of_model(self, model: str) -> Features:
        """One model's runs with all the columns that they have, whatever other models lack."""
        rows = self.table.model_index == self.table.models.index(model)
        return replace(self, table=self.table.select([model]), runs=self.runs[rows]).shared()

    def from_prior(self) -> Features:
        """Without the runs that refined an estimate, which would bias a test."""
        return replace(self, table=self.table.from_prior(), runs=self.runs[self.table.rounds == 0])

    def line_of(self, data: Data) -> Floats:
        """That of another observation. Where it lacks a value, the first one's stands in."""
        values = _values(data, self.own)
        line = np.array(
            [values.get(label, np.nan) for label in self.labels.itertuples(index=False, name=None)]
        )
        return np.where(np.isfinite(line), line, self.observed)


def gather(
    data: Data | None,
    table: ReferenceTable,
    own: Sequence[OwnSummary] = (),
    progress: Progress = silent,
) -> Features:
    """Every value that `data` has or, without it, that the table's runs have."""
    first = int(table.nodes.argmax())
    values = _values(table.observation(first) if data is None else data, own)
    groups = {label[0] for label in values} if data else _usual_groups(table)
    stored = table.summaries(progress, groups)
    if data is None:
        every = [*(label for name in stored for label in labels_of(name)), *values]
        values = {label: 0.0 for label in every if label[0] in groups}
    for group, _, name in (label for label, value in values.items() if not np.isfinite(value)):
        if group == OWN:
            warn(f"The summary “{name}” is left out: the observation has no finite value of it.")
    labels = [label for label, value in values.items() if np.isfinite(value)]
    column = {label: place for place, label in enumerate(labels)}
    runs = np.full((len(table), len(labels)), np.nan)
    wanted = {family for group, family, _ in labels if group != OWN}
    parts = [(np.ones(len(table), bool), stored)]
    if wanted - stored.keys() and len(table.models) > 1:
        parts = [
            (table.model_index == index, table.select([model]).summaries(progress, groups))
            for index, model in enumerate(table.models)
        ]
    for rows, summaries in parts:
        for name in wanted & summaries.keys():
            for label, found in zip(labels_of(name), summaries[name].T, strict=True):
                if label in column:
                    runs[rows, column[label]] = found
    names = {label[1:] for label in values if label[0] == OWN}
    for row in np.flatnonzero(table.nodes).tolist() if own else ():
        progress(row, len(table))
        graph = table.graph(row)
        mine = own_summaries(own, graph, partial(table.observation, row))
        for family, _ in sorted(mine.keys() ^ names):
            raise InputError(
                f"The summary {family} must return as many numbers, with the same names, for "
                f"every graph. For “{graph.name}” it does not."
            )
        for key, value in mine.items():
            if (OWN, *key) in column:
                runs[row, column[OWN, *key]] = value
    frame = pd.DataFrame(labels, columns=["group", "family", "summary"])
    return Features(table, frame, runs, np.array([values[k] for k in labels]), tuple(own))


def _usual_groups(table: ReferenceTable) -> set[str]:
    """Every run knows its true dates, which an observation has only if the study was given some."""
    dated = any(one.keys.get("dates") or one.keys.get("one_site") for one in records_of(table))
    return {group for group in (*GROUPS, OWN) if dated or group != "dates"}


def labels_of(name: str) -> list[tuple[str, str, str]]:
    summary = SUMMARIES[name]
    return [(summary.group, name, f"{name}, {part}" if part else name) for part in summary.parts]


def _values(data: Data, own: Sequence[OwnSummary]) -> dict[tuple[str, str, str], float]:
    values = {
        label: value
        for name, line in summarise(data).items()
        for label, value in zip(labels_of(name), line.tolist(), strict=True)
    }
    mine = own_summaries(own, graph_of(data), lambda: data) if own else {}
    return values | {(OWN, *key): value for key, value in mine.items()}
