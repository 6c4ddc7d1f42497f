"""What does a random forest say? It needs no tolerance. The method is that of R's abcrf."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import Acceptance, leaders
from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import Observed, require_rivals
from eigentree.choice.distances.catalogue import LossLike
from eigentree.choice.fit import Fit
from eigentree.choice.forest import single
from eigentree.choice.words import quoted
from eigentree.reference.table import ReferenceTable
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.results import Tabular
from eigentree.support.threads import cores
from eigentree.support.types import Floats, Seed

_ERROR_TREES, _ERROR_LEAF = 100, 10


@dataclass(frozen=True, eq=False, repr=False)
class Votes(Tabular):
    """The result of `choose_by_forest`."""

    winner: str
    posterior: float
    """The winner's. The votes are no probabilities, so the other models have none."""
    votes: Mapping[str, float]
    oob_error: float
    """The out-of-bag error rate, with the models weighted by their priors."""
    importance: Floats = field(repr=False)
    """For each eigenvalue, largest first, or each of `features`, its share of the gain."""
    features: tuple[str, ...]
    choice: ModelChoice
    """The choice in which the forest has its say, with the verdict."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.choice.cautions

    @property
    def fit(self) -> Fit | None:
        return self.choice.fit

    @property
    def headline(self) -> str:
        """What the forest alone says."""
        priors, credit = self.choice.posterior.priors, leaders(np.array([*self.votes.values()]))
        given = " under the priors given" * bool(np.ptp(priors))
        said = f"The forest chooses “{self.winner}”, with posterior {self.posterior:.2f}{given}"
        if credit.max() < 1:
            tied = (name for name, share in zip(self.votes, credit, strict=True) if share)
            said = f"The forest's votes tie between {quoted(tied)}{given}"
        elif self.posterior <= 1 / max(int(np.count_nonzero(priors)), 2):
            said += ", which is no better than a guess"
        return f"{said}; its out-of-bag error is {self.oob_error:.3f}."

    @property
    def summary(self) -> str:
        return f"{self.choice.summary}\n{self.headline}"

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"votes": self.votes}).rename_axis("model")


def choose_by_forest(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    *,
    priors: Mapping[str, float] | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Votes:
    """The forest sees whole spectra or, under the learned loss, the raw summaries."""
    require_rivals(table)
    acceptance = Acceptance(priors=priors or {})
    choice = compare(observed, table, loss, acceptance, seed, stage(progress, 0, 2))
    votes = votes_of(choice, stage(progress, 1, 2))
    for warning in votes.warnings:
        warn(warning)
    return votes


def votes_of(choice: ModelChoice, progress: Progress) -> Votes:
    from sklearn.ensemble import RandomForestRegressor

    require_rivals(table := choice.compared.table)
    choice, priors = choice.judged(progress), choice.posterior.priors
    assert choice.checked is not None
    forest = choice.checked.forest
    votes = forest.weighed(choice.checked.votes, priors)
    if np.isnan(votes).any():
        raise InputError("Every tree votes for a model with a prior of 0.")
    truth = table.model_index[forest.rows]
    wrong = 1 - leaders(forest.weighed(forest.held_out, priors))[range(len(truth)), truth]
    weights = priors[truth] / np.bincount(truth)[truth]
    # A second forest learns where the first one errs.
    errors = RandomForestRegressor(
        _ERROR_TREES,
        min_samples_leaf=_ERROR_LEAF,
        max_features="sqrt",
        max_samples=forest.trees.max_samples,
        random_state=forest.trees.random_state,
        n_jobs=cores(),
    ).fit(forest.values, wrong, weights)
    errors.set_params(n_jobs=1)  # So that the trees' answers are always added in one order.
    (error,) = errors.predict(single(forest.fitted.values_at(choice.compared.point)[None]))
    return Votes(
        winner=table.models[int(votes.argmax())],
        # Leaving a run out counts against its own model among the runs that tie with it, so the
        # error can be overstated. But the most probable of n models has at least 1/n.
        posterior=float(max(1 - error, 1 / np.count_nonzero(priors))),
        votes=dict(zip(table.models, votes.tolist(), strict=True)),
        oob_error=float(np.average(wrong, weights=weights)),
        importance=forest.trees.feature_importances_,
        features=forest.fitted.names,
        choice=choice,
    )
