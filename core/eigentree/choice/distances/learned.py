"""The learned loss: the squared distance between summaries, after a fitted projection.

The runs are dealt into folds. Each fold has a projection that was fitted on the other folds, and
its runs are compared with the observation under that one. So no run is ever placed by a projection
that has seen it, and it stands to the projection just as the observation does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from eigentree.choice.cautions import summary_cautions
from eigentree.choice.classifier import FOLDS, HIDDEN, Classifier, classifier, deal
from eigentree.choice.distances.distance import Distance, Fitted
from eigentree.choice.features import Features, gather
from eigentree.choice.questions import Question, questions
from eigentree.choice.scale import scale_of
from eigentree.choice.user_functions import OWN
from eigentree.choice.words import joined
from eigentree.reference.by_model import subsample
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data, Loss
from eigentree.summaries.loss import highest_tie
from eigentree.support.progress import Progress, stage
from eigentree.support.threads import in_threads
from eigentree.support.types import Floats, Ints

_MOST_LEARNED_FROM = 5_000
"""Runs of each model."""
_ROWS_AT_ONCE = 20_000
_LEAST_DOUBT = 0.1


class Learned(Distance):
    name = "learned loss"

    @staticmethod
    def asked(loss: Loss) -> bool:
        return loss.learned

    @staticmethod
    def rivals(loss: Loss) -> list[Loss]:
        return [] if loss.learned else [Loss(learned=True)]

    @property
    def keywords(self) -> dict[str, Any]:
        return {"learned": True} | ({"summaries": own} if (own := self.loss.summaries) else {})

    def fit(self, table: ReferenceTable, data: Data | None, progress: Progress) -> Projections:
        """It depends on no seed."""
        gathered = gather(data, table, self.loss.summaries, stage(progress, 0, 2))
        features, runs = gathered.shared(), table.by_model.rows
        fold, random = np.full(len(table), -1), np.random.default_rng(0)
        for own in runs:
            fold[own] = deal(len(own))
        rows = np.concatenate([subsample(own, _MOST_LEARNED_FROM, random) for own in runs])
        scale = scale_of(features.runs[rows])
        values, truth = scale(features.runs[rows]), table.model_index[rows]

        def fit(held_out: int) -> Classifier:
            seen = fold[rows] != held_out
            return classifier(values[seen], truth[seen], len(runs))

        classifiers = list(in_threads(fit, range(FOLDS), stage(progress, 1, 2)))
        asked = tuple(questions(table).values())
        places = np.full((sum(len(one.answers) for one in asked), len(table)), np.inf)
        for index, probabilities in enumerate(classifiers):
            unseen = np.flatnonzero(fold == index)
            for start in range(0, len(unseen), _ROWS_AT_ONCE):
                some = unseen[start : start + _ROWS_AT_ONCE]
                places[:, some] = _place(probabilities(scale(features.runs[some])), asked)
        return Projections(self, table, gathered, features, scale, fold, classifiers, asked, places)


def _place(probabilities: Floats, asked: Sequence[Question]) -> Floats:
    """Square roots, so that a small probability that doubles is not lost among the big."""
    return np.sqrt(np.hstack([one.summed(probabilities) for one in asked])).T


class _Point(NamedTuple):
    places: Floats
    """A column for each fold's projection."""
    values: Floats


@dataclass(frozen=True, eq=False)
class Projections(Fitted):
    gathered: Features
    features: Features
    """Those that all the models share."""
    scale: Callable[[Floats], Floats]
    fold: Ints
    classifiers: Sequence[Classifier]
    """One for each fold, fitted on the others."""
    asked: Sequence[Question]
    places: Floats
    """A line for each answer, and a column for each run, which is infinite if the run failed."""
    described_by = "summaries"

    def locate(self, data: Data) -> _Point:
        values = self.scale(self.features.line_of(data))
        shares = np.vstack([one(values[None]) for one in self.classifiers])
        return _Point(_place(shares, self.asked), values)

    def point(self, row: int) -> _Point:
        """The other folds' projections have seen this run, so its own place stands for theirs."""
        return _Point(self.places[:, [row]], np.empty(0))

    def losses(self, point: _Point) -> Floats:
        own = point.places if point.places.shape[1] == 1 else point.places[:, self.fold]
        losses: Floats = np.einsum("a,ar->r", self._weights(point), (self.places - own) ** 2)
        losses[losses <= self.highest_tie(0, point)] = 0
        return losses

    def _weights(self, point: _Point) -> Floats:
        """A question counts the more, the less the observation leaves it in doubt.

        Few runs match on every question at once. Matching a doubtful one closely would bring in
        runs that are unlike on a clear one, and so blur it.
        """
        sizes = [len(one.answers) for one in self.asked]
        shares = np.split((point.places**2).mean(axis=1), np.cumsum(sizes)[:-1])
        doubts = np.array([_LEAST_DOUBT + 1 - one @ one for one in shares])
        return np.repeat((doubts.min() / doubts) ** 4, sizes)

    def highest_tie(self, losses: float | Floats, point: _Point) -> Floats:
        return highest_tie(losses, np.ones(1))

    def values(self, rows: Ints) -> Floats:
        return self.scale(self.features.runs[rows])

    def values_at(self, point: _Point) -> Floats:
        return point.values

    @property
    def names(self) -> tuple[str, ...]:
        return self.features.names

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.features.labels["group"].unique())

    @cached_property
    def cautions(self) -> list[str]:
        return summary_cautions(self.gathered)

    def summaries(self, data: Data, seed: int, progress: Progress) -> Features:
        return replace(self.gathered, observed=self.gathered.line_of(data))

    @property
    def method(self) -> str:
        groups = joined(
            f"of {'our own' if group == OWN else f'the {group}'} ({', '.join(own.unique())})"
            for group, own in self.features.labels.groupby("group", sort=False)["family"]
        )
        answers = (
            " and to each question's answers. Each question's terms were divided by the fourth "
            f"power of {_LEAST_DOUBT} plus the Gini impurity of the observation's probabilities"
        ) * (len(self.asked) > 1)
        return (
            f"The observation and each simulation were described by {len(self.names)} summaries "
            f"{groups}. A neural network with one layer of {HIDDEN} units was fitted to tell the "
            "models apart by them. The loss was the squared distance between the square roots of "
            f"the probabilities that it gave to the models{answers}. The runs were dealt into "
            f"{FOLDS} folds, and each run was scored by a network fitted on the other folds."
        )
