"""Estimating a model's parameters."""

from collections.abc import Sequence
from dataclasses import replace

from eigentree.choice.cautions import observation_cautions
from eigentree.choice.data import Observed, require_table, resolve
from eigentree.choice.estimates.inferring import estimate_from, require_estimable
from eigentree.choice.estimates.result import Estimates
from eigentree.choice.features import gather
from eigentree.choice.fit import fit_of
from eigentree.choice.user_functions import OwnSummary
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.settings import Loss
from eigentree.support.arguments import whole_seed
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
    features = gather(data, table.select([of]), loss.summaries, stage(progress, 0, 2)).shared()
    rejected = bool(fit_of(features.from_prior(), whole_seed(seed)).rejected)
    found = estimate_from(
        features, table, of, rejected=rejected, seed=seed, progress=stage(progress, 1, 2)
    )
    warnings = (*observation_cautions(table.select([of]), data), *found.warnings)
    for warning in warnings:
        warn(warning)
    return replace(found, warnings=warnings)
