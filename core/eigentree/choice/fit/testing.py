"""Testing each model on its raw summaries, group by group, after `gfit` in R's abc.

A model's test uses its own runs and summaries, so no other model of the table can change it.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from eigentree.choice.features import Features
from eigentree.choice.fit.result import Fit, ModelFit
from eigentree.choice.scale import scale_of
from eigentree.reference.by_model import subsample
from eigentree.reference.table import ReferenceTable
from eigentree.support.progress import Progress, silent
from eigentree.support.threads import in_threads
from eigentree.support.types import Floats, Ints

NEAREST_SHARE = 0.01
MOST_RUNS = 1_000
_SHRINKAGE = 0.1
_LEVELS = {"low": 0.025, "q1": 0.25, "median": 0.5, "q3": 0.75, "high": 0.975}
_ROUNDING = 1e-9


def tested_rows(table: ReferenceTable, seed: int) -> list[Ints]:
    """Those of each model. One without a graph keeps a row, so that it stays listed."""
    return [
        subsample(rows, MOST_RUNS, np.random.default_rng(seed))
        if rows.size
        else np.flatnonzero(table.model_index == index)[:1]
        for index, rows in enumerate(table.by_model.rows)
    ]


def fit_of(features: Features, seed: int = 0, progress: Progress = silent) -> Fit:
    """For each model, how often its own runs lie as far from the rest as the observation does."""

    def test(model: str) -> tuple[ModelFit, pd.DataFrame]:
        own = features.of_model(model)
        runs, group = own.runs[tested_rows(own.table, seed)[0]], np.array(own.groups)
        lines = np.vstack([own.observed, runs])
        as_far = {name: _as_far(lines[:, group == name]) for name in dict.fromkeys(own.groups)}
        # Bonferroni's correction, from the count, so that 3 times 1/60 is not a hair under 0.05.
        least, tests = min(as_far.values()), len(as_far)
        low = tests * float(betaincinv(least - 0.5, len(lines) - least + 0.5, 0.025))
        p_values = {name: count / len(lines) for name, count in as_far.items()}
        found = ModelFit(min(tests * least / len(lines), 1.0), low, len(runs), p_values)
        return found, own.labels.join(_places(runs, own.observed))

    table = features.table
    models = [m for m, usable in zip(table.models, table.by_model.usable, strict=True) if usable]
    fits, places = zip(*in_threads(test, models, progress), strict=True)
    frame = pd.concat(places, keys=models, names=["model"]).reset_index("model")
    untested = dict.fromkeys(table.models, ModelFit(0.0, 0.0, 0, {}))
    return Fit(untested | dict(zip(models, fits, strict=True)), frame.reset_index(drop=True))


def _as_far(lines: Floats) -> int:
    """How many lines lie as far from their nearest as the first does, that one included.

    Every step treats the lines alike, so its share is a valid p-value if they are exchangeable.
    """
    scores = scale_of(lines)(lines)
    # Without whitening, a family of many values that move together would drown a lone summary.
    variances, axes = np.linalg.eigh(scores.T @ scores / len(lines))
    points = scores @ (axes / np.sqrt(variances + _SHRINKAGE))
    lengths = (points**2).sum(axis=1)
    apart = lengths[:, None] + lengths - 2 * points @ points.T
    np.fill_diagonal(apart, np.inf)
    nearest = math.ceil(NEAREST_SHARE * (len(lines) - 1))
    apart.partition(nearest - 1, axis=1)
    statistics = apart[:, :nearest].mean(axis=1).clip(min=0)
    return int(np.sum(statistics >= statistics[0] - _ROUNDING * (1 + statistics[0])))


def _places(runs: Floats, observed: Floats) -> pd.DataFrame:
    slack = _ROUNDING * np.abs(runs).max(axis=0)
    place = ((runs < observed - slack).mean(axis=0) + (runs <= observed + slack).mean(axis=0)) / 2
    bands = dict(zip(_LEVELS, np.quantile(runs, list(_LEVELS.values()), axis=0), strict=True))
    outside = (observed < bands["low"] - slack) | (observed > bands["high"] + slack)
    return pd.DataFrame({"observed": observed, "place": place, **bands, "outside": outside})
