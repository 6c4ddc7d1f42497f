"""Estimating a model's parameters."""

from collections.abc import Sequence
from dataclasses import replace

from eigentree.choice.data import Observed, require_table, resolve
from eigentree.choice.estimates.features import OwnSummary, features_of, is_rejected
from eigentree.choice.estimates.inferring import estimate_from, require_estimable
from eigentree.choice.estimates.result import Estimates
from eigentree.choice.table_warnings import observation_warnings
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.settings import Loss
from eigentree.support.errors import warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.types import Seed


def estimate(
    observed: Observed,
    table: ReferenceTable,
    *,
    of: str,
    summaries: Sequence[OwnSummary] = (),
    seed: Seed = 0,
    progress: Progress = silent,
) -> Estimates:
    """The joint posterior of the parameters that vary in the model `of`, and each one's interval.

    It uses every summary that both `observed` and the model's runs have, and your own `summaries`.
    """
    require_table(table)
    require_estimable(table, of)
    loss = Loss(learned=True, summaries=summaries)
    data = resolve(observed, table.select([of]))
    features = features_of(data, table, of, loss.summaries, stage(progress, 0, 2))
    rejected = is_rejected(data, table, of, loss.summaries)
    found = estimate_from(
        features, table, of, rejected=rejected, seed=seed, progress=stage(progress, 1, 2)
    )
    warnings = (*observation_warnings(table.select([of]), loss, data), *found.warnings)
    for warning in warnings:
        warn(warning)
    return replace(found, warnings=warnings)
