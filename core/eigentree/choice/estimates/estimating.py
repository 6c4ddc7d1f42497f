"""Estimating a model's parameters from the runs whose predictions are nearest the observation's."""

from collections.abc import Iterator, Sequence

import numpy as np

from eigentree.choice.data import Observed, require_table, resolve
from eigentree.choice.estimates.regression import Estimator, interval
from eigentree.choice.estimates.result import Estimate, Estimates
from eigentree.choice.fit.result import MOST_BY_GROUP
from eigentree.choice.fit.testing import by_group
from eigentree.choice.learning.features import shared_features
from eigentree.choice.learning.user_functions import OwnSummary
from eigentree.choice.table_warnings import observation_warnings
from eigentree.models import priors_of
from eigentree.reference.by_model import by_model, subsample
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.settings import Loss
from eigentree.support.arguments import generator
from eigentree.support.errors import InputError, unknown, warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.types import Floats, Ints, Seed

FEWEST_RUNS = 20
MOST_RUNS = 20_000
MOST_HELD_OUT = 1_000
_FEW_RUNS = 200


def estimate(
    observed: Observed,
    table: ReferenceTable,
    *,
    of: str,
    summaries: Sequence[OwnSummary] = (),
    seed: Seed = 0,
    progress: Progress = silent,
) -> Estimates:
    """A median and a 95% interval for each parameter that varies in the model `of`.

    It uses every group of summaries that both `observed` and the table have, and your own
    `summaries`. `seed` picks the runs to use and to hold out, if there are more than it needs.
    """
    require_table(table)
    if of not in table.models:
        raise unknown("model", of, table.models)
    random, loss = generator(seed), Loss(learned=True, summaries=summaries)
    if problem := _why_not(table, of):
        raise InputError(problem)
    table = table.select([of])
    data = resolve(observed, table)
    features = shared_features(table, data, loss.summaries, stage(progress, 0, 2))
    rows = subsample(by_model(table).rows[0], MOST_RUNS, random)
    values, seen = features.take(rows), features.of(data)
    names, priors = _varying(table, of), priors_of(table, of)
    drawn = np.array([table.parameters[name][rows] for name in names])
    estimator = Estimator.fitted(values, drawn, stage(progress, 1, 2))
    held_out = subsample(np.arange(len(rows)), MOST_HELD_OUT, random)
    logs = [name in priors and priors[name].log for name in names]
    found = dict(zip(names, _estimates(estimator, drawn, seen, held_out, logs), strict=True))
    warnings = observation_warnings(table, loss, data)
    fit = by_group(features, values[subsample(np.arange(len(rows)), MOST_BY_GROUP, random)], seen)
    if fit.rejected:
        warnings.append(
            f"The test of fit rejects “{of}” (p = {fit.p_value:.2g}). Its estimates say where it "
            "comes nearest to the data, and their intervals may not cover."
        )
    if len(rows) < _FEW_RUNS:
        warnings.append(f"The estimates rest on few runs ({len(rows)}). Simulate more.")
    for warning in warnings:
        warn(warning)
    return Estimates(of, found, features.groups, tuple(warnings))


def estimable(table: ReferenceTable) -> tuple[str, ...]:
    """The models that have a parameter to estimate, and runs enough."""
    return tuple(model for model in table.models if not _why_not(table, model))


def _why_not(table: ReferenceTable, model: str) -> str | None:
    runs = by_model(table).usable[table.models.index(model)]
    if runs < FEWEST_RUNS:
        return f"An estimate needs {FEWEST_RUNS} or more graphs of {model!r}, which has {runs}."
    if not _varying(table, model):
        return (
            f"No parameter of {model!r} varies between its runs, so there is nothing to estimate. "
            "Give one a prior."
        )
    return None


def _varying(table: ReferenceTable, model: str) -> list[str]:
    """The parameters that all its graphs have, and that differ between them."""
    rows = by_model(table).rows[table.models.index(model)]
    columns = {name: column[rows] for name, column in table.parameters.items()}
    return [
        name
        for name, values in columns.items()
        if np.isfinite(values).all() and not np.isclose(values.min(), values.max(), 1e-9, 0)
    ]


def _estimates(
    estimator: Estimator, drawn: Floats, observed: Floats, held_out: Ints, logs: Sequence[bool]
) -> Iterator[Estimate]:
    sample = estimator.posterior(observed)
    points, kept = estimator.in_units(interval(sample)), estimator.in_units(sample)
    lows, _, highs = estimator.held_out_intervals(held_out).T
    true = drawn[:, held_out]
    covered = (estimator.in_units(lows) <= true) & (true <= estimator.in_units(highs))
    widths = (highs.clip(0, 1) - lows.clip(0, 1)).mean(axis=1)
    for line, log in enumerate(logs):
        low, median, high = points[line].tolist()
        yield Estimate(
            low,
            median,
            high,
            coverage=float(covered[line].mean()),
            r2=float(estimator.r2[line]),
            width=float(widths[line] / (np.ptp(interval(estimator.places)[line]) or 1)),
            log=log,
            kept=kept[line],
            prior=drawn[line],
        )
