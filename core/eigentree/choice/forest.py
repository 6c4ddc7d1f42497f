"""Model choice by random forest on whole spectra, after R's abcrf. It needs no tolerance."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from eigentree import limits
from eigentree.aliases import Floats, Graph, Ints, Seed
from eigentree.choice.acceptance import leaders, prior_shares
from eigentree.choice.cautions import require_rivals, table_cautions
from eigentree.choice.fit import Fit, goodness_of_fit
from eigentree.choice.verdict import forest_verdict, with_fit
from eigentree.errors import InputError, warn
from eigentree.progress import Progress, silent, stage
from eigentree.reference.census import census, subsample
from eigentree.reference.table import ReferenceTable
from eigentree.results import Tabular
from eigentree.spectra.settings import DEFAULT_LOSS, Loss
from eigentree.spectra.spectrum import spectrum_of
from eigentree.spectra.table import table_spectra

TREES = 500
MOST_PER_MODEL = 5_000
_ERROR_TREES = 200
_ERROR_LEAF = 10
_IN_BAG = 0.632
"""The share of distinct rows in a bootstrap sample."""


@dataclass(frozen=True, eq=False, repr=False)
class ForestChoice(Tabular):
    """The result of `choose_by_forest`."""

    winner: str
    posterior: float
    """The winner's. The votes are no probabilities, so the other models have none."""
    votes: Mapping[str, float]
    oob_error: float
    """The out-of-bag error rate, with the models weighted by their priors."""
    importance: Floats = field(repr=False)
    """For each eigenvalue, largest first, its share of the trees' gain in purity."""
    warnings: tuple[str, ...]
    fit: Fit

    @property
    def summary(self) -> str:
        return with_fit(forest_verdict(self), self.fit, (self.winner,))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"votes": self.votes}).rename_axis("model")


@dataclass(frozen=True, eq=False)
class Forest:
    rows: Ints
    features: Any
    truth: Ints
    priors: Floats
    bag: Callable[[], Ints]
    """Draws the places in `rows` that one tree learns from."""
    votes: Floats
    """For each of `rows`, the shares of the out-of-bag votes."""
    observed_votes: Floats
    importance: Floats


def choose_by_forest(
    observed: Graph,
    table: ReferenceTable,
    loss: Loss = DEFAULT_LOSS,
    *,
    priors: Mapping[str, float] | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> ForestChoice:
    """The forest sees whole spectra: the trim and end of `loss` affect only the test of fit."""
    require_rivals(table)
    spectrum = spectrum_of(observed, loss)
    cautions = table_cautions(table, loss, len(observed))
    for caution in cautions:
        warn(caution)
    random = np.random.default_rng(seed)
    forest = grow_forest(table, loss, priors or {}, random, stage(progress, 0, 2), spectrum)
    wrong = 1 - leaders(forest.votes)[np.arange(len(forest.rows)), forest.truth]
    # A second forest learns where the first one errs. At the observed graph, one less that error
    # rate is the winner's posterior.
    point = _point(spectrum, forest.features.shape[1])
    errors = []
    for done, state in enumerate(_states(random, _ERROR_TREES)):
        stage(progress, 1, 2)(done, _ERROR_TREES)
        bag = forest.bag()
        tree = DecisionTreeRegressor(
            max_features="sqrt", min_samples_leaf=_ERROR_LEAF, random_state=state
        )
        errors.append(tree.fit(forest.features[bag], wrong[bag]).predict(point)[0])
    weights = forest.priors[forest.truth] / np.bincount(forest.truth)[forest.truth]
    return ForestChoice(
        winner=table.models[int(forest.observed_votes.argmax())],
        posterior=1 - float(np.mean(errors)),
        votes=dict(zip(table.models, forest.observed_votes.tolist(), strict=True)),
        oob_error=float(np.average(wrong, weights=weights)),
        importance=forest.importance,
        warnings=tuple(cautions),
        fit=goodness_of_fit(observed, table, loss, seed=seed),
    )


def grow_forest(
    table: ReferenceTable,
    loss: Loss,
    priors: Mapping[str, float],
    random: np.random.Generator,
    progress: Progress,
    observed: Floats | None = None,
) -> Forest:
    counted, shares = census(table), prior_shares(priors, table.models)
    spectra = table_spectra(table, loss, progress)
    rows = np.concatenate([subsample(own, MOST_PER_MODEL, random) for own in counted.rows])
    width = spectra.longest
    limits.require_at_most(len(rows) * width, limits.TABLE_EDGES, "values for a forest")
    # Rounded, so that no split separates eigenvalues that are equal but for the solver's error.
    features = _rounded(spectra.padded(rows, width))
    truth = table.model_index[rows]
    bag = _bagger(truth, shares * counted.usable / counted.simulated, random)
    point = _point(np.zeros(1) if observed is None else observed, width)
    votes, observed_votes = np.zeros((len(rows), len(shares))), np.zeros(len(shares))
    importance = np.zeros(width)
    for done, state in enumerate(_states(random, TREES)):
        progress(done, TREES)
        inside = bag()
        tree = DecisionTreeClassifier(max_features="sqrt", random_state=state)
        tree.fit(features[inside], truth[inside])
        outside = np.delete(np.arange(len(rows)), inside)
        votes[np.ix_(outside, tree.classes_)] += tree.predict_proba(
            features[outside], check_input=False
        )
        observed_votes[tree.classes_] += tree.predict_proba(point, check_input=False)[0] / TREES
        importance += tree.feature_importances_ / TREES
    votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
    return Forest(rows, features, truth, shares, bag, votes, observed_votes, importance)


def _bagger(truth: Ints, weights: Floats, random: np.random.Generator) -> Callable[[], Ints]:
    """Each tree gets the models in proportion to `weights`, however many runs each one has.

    Class weights would not do: a fully grown tree has pure leaves, which no weight can change.
    """
    places = [np.flatnonzero(truth == model) for model in np.flatnonzero(weights)]
    if not places:
        raise InputError("No model with a prior above 0 has any graph.")
    weights = weights[weights > 0]
    scale = _IN_BAG * min(len(own) / weight for own, weight in zip(places, weights, strict=True))
    sizes = np.maximum(np.rint(scale * weights), 1).astype(int)
    return lambda: np.concatenate(
        [subsample(own, size, random) for own, size in zip(places, sizes, strict=True)]
    )


def _states(random: np.random.Generator, count: int) -> list[int]:
    return [int(state) for state in random.integers(2**32, size=count)]


def _point(spectrum: Floats, width: int) -> Any:
    return _rounded(np.pad(spectrum, (0, width))[None, :width])


def _rounded(spectra: Floats) -> Any:
    noise = 1e-10 * np.abs(spectra).max(axis=1, keepdims=True)
    return np.where(np.abs(spectra) > noise, spectra, 0).astype(np.float32)
