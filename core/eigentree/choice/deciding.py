"""Which summaries tell a table's models apart?"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import leaders
from eigentree.choice.distances.distance import Fitted
from eigentree.choice.distances.learned import Projections
from eigentree.choice.words import joined
from eigentree.reference.by_model import subsample
from eigentree.support.results import Tabular
from eigentree.support.types import Floats

FEWEST_RUNS = 5
_MOST_PER_MODEL = 1_000
_NAMED = 3
_WORTH_NAMING = 0.01
_STANDARD_ERRORS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Deciding(Tabular):
    """Accuracies are those of held-out runs, with every model counting alike."""

    accuracy: float
    """That of the classifier behind the learned loss."""
    chance: float
    _error: float
    _families: pd.DataFrame

    @property
    def summary(self) -> str:
        rates = f"{self.accuracy:.2f} of the time, where a guess gives {self.chance:.2f}"
        if self.accuracy - self.chance <= _STANDARD_ERRORS * self._error:
            return f"No summary is seen to tell these models apart: together they do so {rates}."
        drops, alone = self._families["drop"], self._families["alone"]
        named = [f"{name} ({drop:.2f})" for name, drop in drops.items() if drop >= _WORTH_NAMING]
        most = "No one of them is needed."
        if named:
            most = f"Most accuracy is lost by shuffling {joined(named[:_NAMED])}."
        return (
            f"The summaries name the true model {rates}. {most} "
            f"The best alone is {alone.idxmax()}, at {alone.max():.2f}."
        )

    def to_frame(self) -> pd.DataFrame:
        """Each summary's `group`, the `drop` in accuracy when shuffled, and accuracy `alone`."""
        return self._families.copy()


def deciding_summaries(fitted: Fitted) -> Deciding:
    """The values of one summary, such as its quantiles, are shuffled together."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    assert isinstance(fitted, Projections)
    random = np.random.default_rng(0)
    each = [own for own in fitted.table.by_model.rows if len(own) >= FEWEST_RUNS]
    rows = np.concatenate([subsample(own, _MOST_PER_MODEL, random) for own in each])
    values, truth, fold = fitted.values(rows), fitted.table.model_index[rows], fitted.fold[rows]
    chance = 1 / len(each)
    weights = chance / np.bincount(truth)[truth]

    def learned(lines: Floats) -> float:
        right = np.zeros(len(rows))
        for index, probabilities in enumerate(fitted.classifiers):
            unseen = fold == index
            right[unseen] = leaders(probabilities(lines[unseen]))[
                range(unseen.sum()), truth[unseen]
            ]
        return float(weights @ right)

    def alone(lines: Floats) -> float:
        # The noise lets it use a summary that is constant within each model.
        lines, right = lines + random.normal(0, 1e-3, lines.shape), np.zeros(len(rows))
        linear = LinearDiscriminantAnalysis("lsqr", priors=[chance] * len(each))
        for unseen in (fold == index for index in np.unique(fold)):
            chosen = linear.fit(lines[~unseen], truth[~unseen]).predict(lines[unseen])
            right[unseen] = chosen == truth[unseen]
        return float(weights @ right)

    whole, found = learned(values), []
    for (family, group), columns in fitted.features.labels.groupby(["family", "group"], sort=False):
        shuffled = values.copy()
        shuffled[:, columns.index] = random.permutation(values[:, columns.index])
        found.append((family, group, whole - learned(shuffled), alone(values[:, columns.index])))
    frame = pd.DataFrame(found, columns=["summary", "group", "drop", "alone"]).set_index("summary")
    error = float(np.sqrt(chance * (1 - chance) * (weights @ weights)))
    return Deciding(whole, chance, error, frame.sort_values(["drop", "alone"], ascending=False))
