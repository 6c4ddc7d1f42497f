"""The first runs of a table show, before the long wait, whether it is worth making."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from eigentree.choice.features import gather
from eigentree.models.matching import file_of
from eigentree.models.run import EMPTY_ROW, ONE_TYPE, Plan
from eigentree.models.study import Study, models_of
from eigentree.reference import ReferenceTable, causes_of, fill_table, unusable_note
from eigentree.summaries import Data
from eigentree.support.errors import InputError, collect_warnings, listed, prefix_errors, warn

_RUNS, _FEWEST_EACH = 120, 10
"""Of all models together, and of any one."""
_HOPELESS, _WASTEFUL = 0.5, 0.2
"""Shares of runs without a graph, at which the table is refused and doubted."""
_MIN_SHERDS = (5, 10, 20, 50, 100)
_FEWEST_LEFT = 5
_MARGIN = 0.2
"""How far beyond all the runs a summary must lie, as a share of their range."""
_MOST_NAMED = 3


def first_runs(plan: Plan) -> Plan:
    """The start of `plan`, by which it is judged."""
    return replace(
        plan, runs=min(max(math.ceil(_RUNS / len(plan.models)), _FEWEST_EACH), plan.runs)
    )


def try_out(data: Data, plan: Plan, table: ReferenceTable) -> None:
    """Warn if the first runs of `table` are nothing like the counts.

    A table so sparse that most runs cannot be seriated is refused, with what to drop.
    """
    assert data.counts is not None
    first = table.from_prior()
    first = first.take(range(min(first_runs(plan).total, len(first))))

    def cures(kept: pd.DataFrame) -> bool:
        study = plan.study.like(kept, data.coordinates, data.dates, data.one_site)
        return _poor_share(fill_table(first_runs(replace(plan, study=study)))) <= _WASTEFUL

    if (poor := _poor_share(first)) > _WASTEFUL:
        worst = first.select([first.models[int(first.by_model.usable.argmin())]])
        said = f"{poor:.0%} of the first runs have no graph. {unusable_note(worst)}"
        if {*causes_of(worst)} & {ONE_TYPE, EMPTY_ROW}:  # Other causes lie in a simulator.
            with collect_warnings():
                cured = (advice for advice, kept in _without_small(data.counts) if cures(kept))
                said = _too_sparse(plan.study, said, next(cured, None))
        if poor > _HOPELESS:
            with prefix_errors(file_of(data.counts)):
                raise InputError(said)
        warn(said)
    if len(first) >= _RUNS and (beyond := _beyond_the_runs(data, first)):
        warn(
            f"The models make nothing like these counts in their first {len(first):,} runs: "
            f"{'; '.join(beyond[:_MOST_NAMED])}. Expect the verdict that no model fits, unless you "
            "widen the priors or add a model."
        )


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


def _too_sparse(study: Study, found: str, cure: str | None) -> str:
    if cure:
        return f"The table is too sparse for these models: {found} {cure}"
    topped_up = any(model.describe().get("top_up") for model in models_of(study).values())
    return (
        f"The models cannot fill a table like this one: {found} Dropping the smallest assemblages "
        "with --min-sherds is not enough. Add assemblages together by site or phase, or "
        f"{'' if topped_up else 'set top_up = true in the study, or '}"
        "change the priors on innovation and migration."
    )


def _beyond_the_runs(data: Data, table: ReferenceTable) -> list[str]:
    """Judged without the graph, whose summaries are harder to read and follow from the counts."""
    found = gather(data, table).shared()
    runs = found.runs[table.nodes > 0]
    frame = found.labels.assign(value=found.observed, low=runs.min(axis=0), high=runs.max(axis=0))
    frame["out"] = np.maximum(frame["low"] - frame["value"], frame["value"] - frame["high"]) / (
        frame["high"] - frame["low"]
    )
    beyond = frame[(frame["group"] != "graph") & (frame["out"] > _MARGIN)]
    return [
        f"{one.summary} is {one.value:.3g}, against {one.low:.3g} to {one.high:.3g}"
        for one in beyond.sort_values("out", ascending=False).drop_duplicates("family").itertuples()
    ]
