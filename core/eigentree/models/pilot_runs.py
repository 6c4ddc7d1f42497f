"""A few runs of each model, to learn before the long wait whether it is worth making."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from eigentree.models.matching import naming_file
from eigentree.models.run import Plan
from eigentree.models.study import Study, models_of
from eigentree.models.tables import make_plan
from eigentree.reference import ReferenceTable, fill_table, table_summaries
from eigentree.seriation import seriate
from eigentree.summaries import Data, by_group, summarise, summary_families, summary_names
from eigentree.support.errors import InputError, collect_warnings, listed
from eigentree.support.progress import Progress, silent

if TYPE_CHECKING:
    import pandas as pd

_RUNS, _FEWEST_EACH = 120, 10
"""Of all models together, and of any one."""
_HOPELESS, _WASTEFUL = 0.5, 0.2
"""Shares of runs too poor to seriate, at which the table is refused and doubted."""
_MIN_SHERDS = (5, 10, 20, 50, 100)
_FEWEST_LEFT = 5
_MARGIN = 0.2
"""How far beyond all the runs a summary must lie, as a share of their range."""
_MOST_NAMED = 3


def pilot(
    study: Study,
    counts: pd.DataFrame,
    coordinates: pd.DataFrame | None = None,
    *,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Warnings from the first runs of `study`, which is already matched to `counts`.

    A table so sparse that most runs cannot be seriated is refused, with what to drop.
    """

    def first_runs(tried: Study) -> ReferenceTable:
        each = max(math.ceil(_RUNS / len(tried.models)), _FEWEST_EACH)
        return fill_table(
            Plan(tried, each, seed), workers=workers, scheduler=scheduler, progress=progress
        )

    # Whatever these steps warn of, the real runs will say again.
    with collect_warnings():
        table = first_runs(make_plan(study, 1, seed=seed).study)
        if (poor := _poor_share(table)) <= _WASTEFUL:
            return _unlike_the_data(table, counts, coordinates)
        cures = (
            advice
            for advice, kept in _without_small(counts)
            if _poor_share(first_runs(study.like(kept, coordinates))) <= _WASTEFUL
        )
        problem = _too_poor(study, poor, next(cures, None))
        if poor > _HOPELESS:
            with naming_file(counts):
                raise InputError(problem)
        return [problem, *_unlike_the_data(table, counts, coordinates)]


def _poor_share(table: ReferenceTable) -> float:
    return float(np.mean(table.nodes == 0))


def _without_small(counts: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Ever fewer and larger assemblages, each time with the advice that would leave them."""
    sherds, dropped = counts.sum(axis=1), 0
    for least in _MIN_SHERDS:
        small = counts.index[sherds < least]
        kept = counts[sherds >= least]
        if len(small) > dropped and len(kept) >= _FEWEST_LEFT and kept.any().sum() > 1:
            dropped = len(small)
            advice = (
                f"Drop the {dropped:,} of {len(counts):,} assemblages with fewer than {least} "
                f"sherds, with --min-sherds {least}: {listed(small, 6)}."
            )
            yield advice, kept


def _too_poor(study: Study, share: float, cure: str | None) -> str:
    found = (
        f"{share:.0%} of the first runs were too poor to seriate, with only one type or an empty "
        "assemblage."
    )
    if cure:
        return f"The table is too sparse for these models: {found} {cure}"
    topped_up = any(model.describe().get("top_up") for model in models_of(study).values())
    return (
        f"The models cannot fill a table like this one: {found} Dropping the smallest assemblages "
        "with --min-sherds is not enough. Add assemblages together by site or phase, or "
        f"{'' if topped_up else 'set top_up = true in the study, or '}"
        "change the priors on innovation and migration."
    )


def _unlike_the_data(
    table: ReferenceTable, counts: pd.DataFrame, coordinates: pd.DataFrame | None
) -> list[str]:
    """Judged without the graph, whose summaries are harder to read and follow from the counts."""
    real, runs = (
        by_group(summarise(Data(seriate(counts), counts, coordinates))),
        table_summaries(table),
    )
    beyond: list[tuple[float, str, str]] = []
    for group in (real.keys() & runs.keys()) - {"graph"}:
        named = zip(summary_families(group), summary_names(group), strict=True)
        for (family, name), value, column in zip(named, real[group], runs[group].T, strict=True):
            if not (known := column[np.isfinite(column)]).size:
                continue
            low, high = known.min(), known.max()
            if (gap := max(low - value, value - high)) > _MARGIN * (high - low):
                words = f"{name} is {value:.3g}, against {low:.3g} to {high:.3g}"
                beyond.append((gap / (high - low) if high > low else math.inf, family, words))
    farthest: dict[str, str] = {}
    for _, family, words in sorted(beyond, reverse=True):
        farthest.setdefault(family, words)
    if not farthest:
        return []
    return [
        f"The models make nothing like these counts in their first {len(table):,} runs: "
        f"{'; '.join(list(farthest.values())[:_MOST_NAMED])}. Expect the verdict that no model "
        "fits, unless you widen the priors or add a model."
    ]
