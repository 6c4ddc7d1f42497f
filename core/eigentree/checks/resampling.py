"""Does the answer depend on which sherds happened to be picked up?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import DEFAULT_ACCEPTANCE, Acceptance, leaders
from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import graph_of
from eigentree.choice.distances.catalogue import LossLike
from eigentree.choice.losses import Losses
from eigentree.models.records import seriation_in
from eigentree.reference.table import ReferenceTable
from eigentree.seriation import resamples, seriate
from eigentree.summaries import Data
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, collect_warnings, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.results import Tabular
from eigentree.support.types import Graph, Seed


@dataclass(frozen=True, eq=False, repr=False)
class Resampling(Tabular):
    """The result of `resample_sherds`."""

    graph: Graph
    """The seriation of the counts as given. Each edge has its `support`, from 0 to 1."""
    winners: Mapping[str, float]
    """The share of the resamples that each model wins. Tied models share a win."""
    samples: int

    @property
    def summary(self) -> str:
        support = self.to_frame()["support"]
        wins = sorted(self.winners.items(), key=lambda item: -item[1])
        listed = ", ".join(f"{name} in {share:.0%}" for name, share in wins if share)
        return (
            f"Over {self.samples:,} resamples of the sherds, {(support >= 0.9).sum()} of "
            f"{len(support)} edges hold at least nine times in ten. Winners: {listed or 'none'}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per edge, the weakest first."""
        rows = [(u, v, edge["support"]) for u, v, edge in self.graph.edges(data=True)]
        frame = pd.DataFrame(rows, columns=["source", "target", "support"])
        return frame.sort_values("support", kind="stable", ignore_index=True)


def resample_sherds(
    counts: pd.DataFrame,
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    *,
    coordinates: pd.DataFrame | None = None,
    seriation: Mapping[str, Any] | None = None,
    samples: int = 200,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Resampling:
    """Draw each assemblage's sherds again, seriate, and choose again, `samples` times.

    `seriation` holds keyword arguments for `seriate`, by default those of the table's runs. The
    learned loss can use `coordinates`.
    """
    samples = whole(samples, "The number of resamples", 1)
    data = Data(None, counts, coordinates, seriation or {})
    return resampling_of(compare(data, table, loss, acceptance, seed), progress, samples)


def resampling_of(choice: ModelChoice, progress: Progress, samples: int = 200) -> Resampling:
    data, fitted, table = choice.data, choice.compared.fitted, choice.compared.table
    if data.counts is None:
        raise InputError("This check needs the counts that the observed graph was seriated from.")
    graph = seriate(data.counts, **data.seriation)
    if _edges(graph) != _edges(graph_of(data)):
        warn(
            "The counts do not seriate to the observed graph, so the resampling of sherds is "
            "about another graph. Check the counts and the seriation method."
        )
    seen: Counter[frozenset[Any]] = Counter()
    wins = np.zeros(len(table.models))
    with collect_warnings():  # Those about a resample would only repeat those about the counts.
        way = seriation_in(data.seriation)
        redrawn = resamples(data.counts, samples=samples, seed=choice.seed, **way)
        for done, (counts, again) in enumerate(redrawn):
            progress(done, samples)
            seen.update(map(frozenset, again.edges()))
            if len(again):
                drawn = replace(
                    data, graph=again, counts=counts.reindex(data.counts.index).dropna()
                )
                wins += leaders(Losses.of(drawn, fitted).posteriors(choice.acceptance))
    for u, v, edge in graph.edges(data=True):
        edge["support"] = seen[frozenset((u, v))] / samples
    return Resampling(
        graph, dict(zip(table.models, (wins / samples).tolist(), strict=True)), samples
    )


def _edges(graph: Graph) -> set[frozenset[str]]:
    return {frozenset(map(str, ends)) for ends in graph.edges()}
