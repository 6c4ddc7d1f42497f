"""Estimating a model's parameters, from a table's runs and from further ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from eigentree import models
from eigentree.choice.cautions import observation_cautions
from eigentree.choice.data import Observed, require_table, resolve
from eigentree.choice.estimates.inferring import estimate_from, require_estimable
from eigentree.choice.estimates.result import Estimates
from eigentree.choice.estimates.rounds import in_rounds
from eigentree.choice.features import gather
from eigentree.choice.fit import fit_of
from eigentree.choice.user_functions import OwnSummary
from eigentree.models.study import Study, models_of
from eigentree.reference import ReferenceTable, unusable_note
from eigentree.summaries.settings import Loss
from eigentree.support import limits
from eigentree.support.arguments import whole, whole_seed
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.types import PathLike, Seed


def estimate(
    observed: Observed,
    table: ReferenceTable,
    *,
    of: str,
    summaries: Sequence[OwnSummary] = (),
    refine: int = 0,
    study: Study | None = None,
    path: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    each_round: Callable[[Estimates], object] = lambda _: None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Estimates:
    """The joint posterior of the parameters that vary in the model `of`, and each one's interval.

    It uses every summary that both `observed` and the model's runs have, and your own `summaries`.

    `refine` spends up to that many further runs where the posterior lies, on `workers` or a Dask
    `scheduler`. They join the result's `table`, and the table's file if `path` names it. The same
    call then carries on after an interruption. A table that was read from a file holds no function
    or SciPy prior, so give its `study` again. `each_round` is handed the estimates before the first
    round and after each.
    """
    require_table(table)
    require_estimable(table, of)
    seed = whole_seed(seed)
    if refine := whole(refine, "refine"):
        limits.require_at_most(len(table) + refine, limits.RUNS, "runs in one table")
        study = models.study_for(table, of, study)
    own = Loss(learned=True, summaries=summaries).summaries
    plain = table.select([of]).from_prior()
    data = resolve(observed, plain)
    features = gather(data, plain, own, silent if refine else stage(progress, 0, 2)).shared()
    rejected, cautions = bool(fit_of(features, seed).rejected), observation_cautions(plain, data)
    cautions += filter(None, [unusable_note(plain)])

    def infer(grown: ReferenceTable, progress: Progress) -> Estimates:
        found = estimate_from(
            data, features, grown, of, rejected=rejected, seed=seed, progress=progress
        )
        return replace(found, warnings=(*cautions, *found.warnings))

    found = infer(table, silent if refine else stage(progress, 1, 2))
    if study is not None and refine:
        values = models_of(study)[of].values
        priors = {name: one for name, one in values.items() if isinstance(one, models.Prior)}
        if priors.keys().isdisjoint(found.parameters):
            raise InputError(f"No parameter of {of!r} has a prior, so there is nothing to refine.")
        adding = models.adding_rounds(table, study, path=path, workers=workers, scheduler=scheduler)
        with adding as add:
            steps = in_rounds(found, priors, refine, add, infer, features.observed, seed, progress)
            for found in steps:
                each_round(found)
    for warning in found.warnings:
        warn(warning)
    return found
