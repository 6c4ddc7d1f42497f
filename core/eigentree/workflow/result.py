"""Everything that is found out about one observation. Reports and commands only show it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from eigentree.checks import CHECKS
from eigentree.choice import (
    Estimates,
    ModelChoice,
    Predictions,
    estimable,
    estimate_from,
    graph_of,
    predict,
)
from eigentree.seriation import order, spatial_test
from eigentree.summaries import Data
from eigentree.support.errors import InputError, collect_warnings, warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.results import Tabular

_MOST_ESTIMATED = 3


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tabular):
    """What `analyse` found, and the files that it wrote."""

    choice: ModelChoice
    found: Mapping[str, Any]
    """By the name of each check that ran, and "order", "spatial", "estimates" and "predictions"."""
    missing: Mapping[str, InputError]
    """Why one of those could not be found."""
    earliest: str | None
    warnings: tuple[str, ...]
    path: Path | None = None
    table: Path | None = None
    study: Path | None = None
    """None for a study that no file can hold, such as one with a function."""

    @property
    def verdict(self) -> str | None:
        """On which model it was: "decided", "undecided" or "no model fits"."""
        return self.choice.verdict

    @property
    def estimates(self) -> Mapping[str, Estimates]:
        """For the first leaders that have a prior."""
        estimates: Mapping[str, Estimates] = self.found.get("estimates", {})
        return estimates

    @property
    def summary(self) -> str:
        return self.choice.summary

    def to_frame(self) -> pd.DataFrame:
        return self.choice.to_frame()

    def to_dict(self) -> dict[str, Any]:
        """`estimates` is as `eigentree estimate` gives it, for the most probable model."""
        first = next(iter(self.estimates.values()), None)
        files = {name: getattr(self, name) for name in ("path", "table", "study")}
        return self.choice.to_dict() | {
            "estimates": first.to_dict() if first else {},
            "estimates_of": first.model if first else None,
            **{name: str(file) for name, file in files.items() if file},
        }


def examine(
    choice: ModelChoice, progress: Progress, earliest: str | None = None, **running: Any
) -> Result:
    """The verdict, order, estimates and checks. `earliest` lies at the order's early end.

    `running` is for the new runs of `predict`: its `study`, `workers` and `scheduler`.
    """
    data, seed = choice.data, choice.seed
    counts, places = data.counts, data.coordinates
    if earliest is not None and counts is None:
        raise InputError("The earliest assemblage belongs to an order, which needs the counts.")
    found: dict[str, Any] = {}
    steps: dict[str, Callable[[ModelChoice, Progress], Any]] = {}
    if counts is not None:
        steps["order"] = lambda _, shown: order(
            counts, earliest=earliest, dates=order_dates(data), seed=seed, progress=shown
        )
    if places is not None and not data.one_site:
        steps["spatial"] = lambda *_: spatial_test(graph_of(data), places, seed=seed)
    if choice.groups:
        steps["estimates"] = _estimates
        steps["predictions"] = lambda _, shown: _predictions(choice, found, shown, **running)
    steps |= {check.name: check.run for check in CHECKS if check.applies(choice)}
    missing, stages = {}, len(steps) + 2
    with collect_warnings(warn) as warnings:
        choice = choice.judged(stage(progress, 0, stages)).advised(stage(progress, 1, stages))
        for warning in choice.warnings:
            warn(warning)
        for index, (name, step) in enumerate(steps.items(), 2):
            try:
                found[name] = step(choice, stage(progress, index, stages))
            except InputError as error:
                if name == "order" and earliest is not None:
                    raise
                missing[name] = error
    return Result(choice, found, missing, earliest, tuple(warnings))


def order_dates(data: Data) -> pd.DataFrame | pd.Series[Any] | None:
    """The rows of one site are dated by their order, if by nothing else."""
    if data.dates is None and data.one_site and data.counts is not None:
        return pd.Series(range(1, len(data.counts) + 1), data.counts.index)
    return data.dates


def _estimates(choice: ModelChoice, progress: Progress) -> dict[str, Estimates]:
    """Those of the leaders. The parameters of a model that lost would describe nothing."""
    models = [name for name in choice.leaders if name in estimable(choice.table)]
    models = models[:_MOST_ESTIMATED] or [*choice.leaders[:1]]  # If none will do, it says why.
    data, seed, found = choice.data, choice.seed, {}
    features = choice.compared.fitted.summaries(data, seed, silent)
    for index, name in enumerate(models):
        found[name] = estimate_from(
            data,
            features.of_model(name),
            choice.table,
            name,
            rejected=choice.fit is not None and name in choice.fit.rejected,
            seed=seed,
            progress=stage(progress, index, len(models)),
        )
        for warning in found[name].warnings:
            warn(warning)
    return found


def _predictions(
    choice: ModelChoice, found: Mapping[str, Any], progress: Progress, **running: Any
) -> Predictions:
    """Those of the first model that has estimates."""
    if not found.get("estimates"):
        raise InputError("There are no estimates to predict from.")
    first, own = next(iter(found["estimates"].values())), choice.distance.loss.summaries
    return predict(
        choice.data, first, summaries=own, seed=choice.seed, progress=progress, **running
    )
