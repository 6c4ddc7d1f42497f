"""Can these models be told apart? Each simulation in turn plays the observed graph."""

from collections.abc import Callable, Mapping
from numbers import Integral

import numpy as np

from eigentree.checks.confusion import Validation, validation_of
from eigentree.choice.acceptance import (
    DEFAULT_ACCEPTANCE,
    Acceptance,
    posteriors,
    quantile_rank,
    shares_of,
)
from eigentree.choice.cautions import model_cautions
from eigentree.choice.data import prior_runs, require_rivals
from eigentree.choice.distances.catalogue import LossLike, default_loss, distance_of
from eigentree.choice.distances.distance import Fitted
from eigentree.choice.forest import Forest
from eigentree.reference.by_model import subsample
from eigentree.reference.table import ReferenceTable
from eigentree.support.arguments import generator, whole, whole_seed
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Floats, Ints, Seed

_COMPARISONS = 30_000_000
"""The default budget: every row of a table of up to 5,477, and fewer of a bigger one."""
_FEWEST_HELD_OUT = 200


def validate(
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    *,
    samples: int | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Validation:
    """Leave-one-out test of `choose_model`, on `samples` rows (default: as many as are quick).

    The default `loss` is the learned one if the runs have counts, and otherwise the spectral one.
    """
    return leave_one_out(_fit(table, loss, progress), acceptance, samples, seed, progress)


def leave_one_out(
    fitted: Fitted, acceptance: Acceptance, samples: int | None, seed: Seed, progress: Progress
) -> Validation:
    table = fitted.table
    require_rivals(table)
    priors, random = shares_of(acceptance, table.models), generator(seed)
    rows = _held_out(fitted, samples, random)
    rank = min(quantile_rank(acceptance.quantile, len(table) - 1), table.by_model.usable.sum() - 1)

    def tolerance(losses: Floats) -> float:
        return _smallest(losses, rank) if acceptance.tolerance is None else acceptance.tolerance

    accepted = _accepted(fitted, rows, tolerance, progress)
    simulated = table.by_model.simulated
    shares = posteriors(accepted, simulated, priors)
    # The true model is one run short. Dividing by that would give it away and win it every even
    # count, so a lead that one run fewer in any model could overturn is a tie.
    leeway = simulated / np.maximum(simulated - 1, 1)
    rule = f"rejection ABC, {fitted.distance.name}, {acceptance}"
    return validation_of(rule, table, rows, shares, priors, random, leeway)


def validate_by_neighbours(
    table: ReferenceTable,
    loss: LossLike = None,
    *,
    neighbours: int,
    samples: int | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Validation:
    """Leave-one-out vote of the nearest graphs, as in Madsen's experiments.

    All graphs that tie for the last place vote. A plain vote favours the model with more runs.
    """
    random, fitted = generator(seed), _fit(table, loss, progress)
    table, usable = fitted.table, fitted.table.by_model.usable
    if not (isinstance(neighbours, Integral) and 1 <= neighbours < usable.sum()):
        raise InputError(f"Neighbours must be from 1 to {usable.sum() - 1:,}, not {neighbours}.")
    rows = _held_out(fitted, samples, random)
    votes = _accepted(fitted, rows, lambda x: _smallest(x, neighbours), progress)
    shares = votes / votes.sum(axis=1, keepdims=True)
    rule = f"vote of the {neighbours} nearest, {fitted.distance.name}"
    return validation_of(rule, table, rows, shares, usable / usable.sum(), random)


def validate_by_forest(
    table: ReferenceTable,
    loss: LossLike = None,
    *,
    priors: Mapping[str, float] | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Validation:
    """Out-of-bag test of `choose_by_forest`: each graph is judged by trees that never saw it."""
    seed, fitted = whole_seed(seed), _fit(table, loss, progress)
    table, forest = fitted.table, Forest.grown(fitted, seed, progress)
    shares = shares_of(Acceptance(priors=priors or {}), table.models)
    votes = forest.weighed(forest.held_out, shares)
    rule = f"random forest on the {fitted.described_by}, out of bag"
    return validation_of(rule, table, forest.rows, votes, shares, generator(seed))


def _fit(table: ReferenceTable, loss: LossLike, progress: Progress) -> Fitted:
    require_rivals(table := prior_runs(table))
    distance = distance_of(default_loss(None, table) if loss is None else loss)
    for warning in model_cautions(table):
        warn(warning)
    return distance.fit(table, None, progress)


def _held_out(fitted: Fitted, samples: int | None, random: np.random.Generator) -> Ints:
    """A sample of the usable rows, with each model in proportion."""
    if samples is None:
        samples = max(_COMPARISONS // fitted.cost // len(fitted.table), _FEWEST_HELD_OUT)
    samples = whole(samples, "The number of simulations to hold out", 1)
    counted = fitted.table.by_model
    share = samples / counted.usable.sum()
    return np.concatenate(
        [subsample(r, int(np.ceil(share * len(r))), random) for r in counted.rows]
    )


def _smallest(losses: Floats, rank: int) -> float:
    return float(np.partition(losses, rank - 1)[rank - 1])


def _accepted(
    fitted: Fitted,
    rows: Ints,
    tolerance: Callable[[Floats], float],
    progress: Progress,
) -> Ints:
    """For each of `rows`, how many of the other rows of each model are accepted."""
    table = fitted.table
    accepted = np.zeros((len(rows), len(table.models)), dtype=int)
    for place, row in enumerate(rows.tolist()):
        progress(place, len(rows))
        point = fitted.point(row)
        losses = fitted.losses(point)
        losses[row] = np.inf
        within = losses <= fitted.highest_tie(tolerance(losses), point)
        accepted[place] = np.bincount(table.model_index[within], minlength=len(table.models))
    return accepted
