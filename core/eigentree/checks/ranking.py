"""Does the answer depend on the loss?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from eigentree.checks.validation import leave_one_out
from eigentree.choice.acceptance import DEFAULT_ACCEPTANCE, Acceptance, winner
from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import Observed, require_rivals
from eigentree.choice.distances.catalogue import DISTANCES, LossLike, distance_of
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.settings import Loss
from eigentree.summaries.spectrum import WeightError
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.results import Tabular
from eigentree.support.types import Seed

_COMPARISONS = 5_000_000
"""For each of the losses."""


@dataclass(frozen=True)
class RankedLoss:
    loss: Loss
    accuracy: float
    winner: str | None
    posterior: float

    @property
    def name(self) -> str:
        return distance_of(self.loss).name


@dataclass(frozen=True, repr=False)
class LossRanking(Tabular):
    """The result of `rank_losses`, the most accurate loss first."""

    losses: tuple[RankedLoss, ...]
    held_out: int
    left_out: str
    """Why the weighted losses are missing, if they are."""

    @property
    def summary(self) -> str:
        best = self.losses[0]
        winners = dict.fromkeys(entry.winner for entry in self.losses)
        agreement = (
            f"All {len(self.losses)} losses choose {best.winner}."
            if len(winners) == 1 and best.winner
            else "The losses do not agree on one winner."
        )
        return (
            f"The {best.name} tells the models apart best, with accuracy {best.accuracy:.3f} on "
            f"{self.held_out:,} held-out simulations. {agreement} {self.left_out}"
        ).rstrip()

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (entry.name, entry.accuracy, entry.winner, entry.posterior) for entry in self.losses
        ]
        return pd.DataFrame(rows, columns=["loss", "accuracy", "winner", "posterior"]).set_index(
            "loss"
        )


def rank_losses(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    *,
    seed: Seed = 0,
    progress: Progress = silent,
) -> LossRanking:
    """Held-out accuracy and the winner under each spectrum, weighted or not, and the learned loss.

    The trim and end are those of `loss`, which is ranked too if it is your own. Losses differ in
    scale, so a tolerance that is given outright becomes the quantile that it accepts under `loss`.
    """
    return ranking_of(compare(observed, table, loss, acceptance, seed, progress), progress)


def ranking_of(choice: ModelChoice, progress: Progress) -> LossRanking:
    given, acceptance, loss = choice.compared, choice.acceptance, choice.distance.loss
    table = given.table
    require_rivals(table)
    if acceptance.tolerance is not None:
        accepted = max(choice.posterior.accepted.sum(), 1)
        acceptance = replace(acceptance, tolerance=None, quantile=accepted / len(table))
    samples = max(_COMPARISONS // given.fitted.cost // len(table), 100)
    rivals = (rival for kind in reversed(DISTANCES) for rival in kind.rivals(loss))
    variants, ranked, left_out = dict.fromkeys([*rivals, loss]), [], ""
    for index, variant in enumerate(variants):
        overall = stage(progress, index, len(variants))
        try:
            compared = given.under(distance_of(variant), overall)
        except WeightError:
            left_out = "Weighted losses are left out, because some edges have no usable weight."
            continue
        shares = compared.posteriors(acceptance)
        # One seed for all, so that every loss is judged on the same held-out graphs.
        test = leave_one_out(compared.fitted, acceptance, samples, choice.seed, overall)
        best = winner(shares, table.models)
        ranked.append(RankedLoss(variant, test.accuracy, best, float(shares.max())))
    ranked.sort(key=lambda entry: -entry.accuracy)
    return LossRanking(tuple(ranked), test.held_out, left_out)
