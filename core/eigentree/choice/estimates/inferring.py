"""From the summaries of a table's runs to the estimates of one model."""

import numpy as np
import pandas as pd

from eigentree.choice.estimates.posterior import Neighbourhood, interval
from eigentree.choice.estimates.result import Estimate, Estimates
from eigentree.choice.estimates.scales import Scale
from eigentree.choice.features import Features, gather
from eigentree.models import priors_of
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data
from eigentree.support.arguments import generator
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.threads import single_threaded_blas
from eigentree.support.types import Floats, Ints, Seed

FEWEST_RUNS = 20
_FEW_RUNS = 200
_MOST_HELD_OUT = 500
_MOST_DRAWS_EACH = 400


def estimate_from(
    data: Data,
    features: Features,
    table: ReferenceTable,
    model: str,
    *,
    rejected: bool,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Estimates:
    """`features` are those of the model's runs from the prior, as `of_model` gives them.

    `rejected` is what the test of fit says of the model.
    """
    require_estimable(table, model)
    if table.runs[model] > len(features.table):
        features = gather(data, table.select([model]), features.own).shared()
    random, rows = generator(seed), _usable(table, model)
    lines = features.runs[features.table.nodes > 0]
    drawn = {name: table.parameters[name][rows] for name in _varying(table, model)}
    rounds, priors = table.rounds[rows], priors_of(table, model)
    scales = {name: Scale.of(drawn[name][rounds == 0], priors.get(name)) for name in drawn}
    places = np.column_stack([scale.places(drawn[name]) for name, scale in scales.items()])
    weights = np.exp(table.log_weights[rows].clip(min=-200))
    with single_threaded_blas():
        near = Neighbourhood.of(
            lines, features.observed, places, weights, rounds, random, stage(progress, 0, 2)
        )
        sample, shares = near.draws()
        tried = _held_out(near, stage(progress, 1, 2))
    if len(lines) < len(features.runs):  # No draw is moved to where the model gives nothing.
        sample = sample.clip(places.min(axis=0), places.max(axis=0))
    draws = {name: scales[name].values(one) for name, one in zip(drawn, sample.T, strict=True)}
    even, counted = _resampled(shares, random), near.weights_of(np.arange(len(tried)))
    parameters = {}
    for column, (name, scale) in enumerate(scales.items()):
        prior, true = drawn[name][rounds == 0], drawn[name][near.rows[: len(tried)]]
        lows, _, highs = scale.values(tried[:, column]).T
        whole_prior = np.ptp(np.quantile(scale.places(prior), [0.025, 0.975])) or 1
        low, median, high = scale.values(interval(sample[:, column], shares)).tolist()
        parameters[name] = Estimate(
            low,
            median,
            high,
            coverage=float(counted @ ((lows <= true) & (true <= highs))),
            r2=float(near.r2[column]),
            width=float(counted @ (scale.places(highs) - scale.places(lows)) / whole_prior),
            kept=draws[name][even],
            prior=prior,
            scale=scale,
        )
    warnings = []
    if rejected:
        warnings.append(
            f"The test of fit rejects “{model}”. Its estimates say where it comes nearest to the "
            "data, and their intervals may not cover."
        )
    if len(rows) < _FEW_RUNS:
        warnings.append(f"The estimates rest on few runs ({len(rows)}). Simulate more.")
    frame, groups = pd.DataFrame({**draws, "weight": shares}), tuple(dict.fromkeys(features.groups))
    kept = rows[near.rows[: near.keep]]
    return Estimates(model, parameters, frame, groups, tuple(warnings), table, kept)


def estimable(table: ReferenceTable) -> tuple[str, ...]:
    """The models that have a parameter to estimate, and runs enough."""
    return tuple(model for model in table.models if not _why_not(table, model))


def require_estimable(table: ReferenceTable, model: str) -> None:
    if model not in table.models:
        raise unknown("model", model, table.models)
    if problem := _why_not(table, model):
        raise InputError(problem)


def _why_not(table: ReferenceTable, model: str) -> str | None:
    if (runs := np.sum(table.rounds[_usable(table, model)] == 0)) < FEWEST_RUNS:
        return f"An estimate needs {FEWEST_RUNS} or more graphs of {model!r}, which has {runs}."
    if not _varying(table, model):
        return (
            f"No parameter of {model!r} varies between its runs, so there is nothing to estimate. "
            "Give one a prior."
        )
    return None


def _usable(table: ReferenceTable, model: str) -> Ints:
    return np.flatnonzero((table.model_index == table.models.index(model)) & (table.nodes > 0))


def _varying(table: ReferenceTable, model: str) -> list[str]:
    """The parameters that all its graphs have, and that differ between those from the prior."""
    rows = _usable(table, model)
    plain = rows[table.rounds[rows] == 0]
    return [
        name
        for name, values in table.parameters.items()
        if np.isfinite(values[rows]).all()
        and not np.isclose(values[plain].min(), values[plain].max(), 1e-9, 0)
    ]


def _held_out(near: Neighbourhood, progress: Progress) -> Floats:
    """By run and parameter, the `interval` that each of the nearest runs would be given."""
    runs, found = min(len(near.rows), _MOST_HELD_OUT), []
    for run in range(runs):
        if not run % 100:
            progress(run, runs)
        sample, shares = near.held_out(run, _MOST_DRAWS_EACH)
        found.append([interval(column, shares) for column in sample.T])
    return np.array(found)


def _resampled(weights: Floats, random: np.random.Generator) -> Ints:
    """Systematically, so that equal weights give each draw once."""
    marks = (np.arange(len(weights)) + 0.5) / len(weights)
    return random.permutation(np.searchsorted(np.cumsum(weights), marks))
