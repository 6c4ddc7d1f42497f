"""The random forest: a second learner, which also shows which models can be told apart."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentree.choice.acceptance import posteriors, told_apart
from eigentree.choice.distances.distance import Fitted
from eigentree.choice.questions import questions
from eigentree.reference.by_model import subsample
from eigentree.support import limits
from eigentree.support.errors import warn
from eigentree.support.progress import Progress
from eigentree.support.threads import cores
from eigentree.support.types import Floats, Ints

TREES = 200
_AT_ONCE = 40
_MOST_PER_MODEL, _MOST_PER_TREE = 5_000, 4_000
_STARVED = 0.1
"""A tree that gets less than this share of the rows that it could is worth a warning."""


@dataclass(frozen=True, eq=False)
class Forest:
    """It is grown at equal priors, so that other priors only weigh its votes."""

    fitted: Fitted
    rows: Ints
    values: Any
    trees: Any
    held_out: Floats
    """For each of `rows`, the shares of the votes of the trees that never saw it."""
    told_apart: Mapping[str, tuple[Floats, Floats]]
    """By question and pair of answers: how often a run of either gets more votes for its own,
    and the standard error of that."""

    @classmethod
    def grown(cls, fitted: Fitted, seed: int, progress: Progress) -> Forest:
        from sklearn.ensemble import RandomForestClassifier

        table, random = fitted.table, np.random.default_rng(seed)
        room = limits.TABLE_EDGES // int(table.nodes.max()) // len(table.models)
        most = min(_MOST_PER_MODEL, room, 100 * _MOST_PER_MODEL // fitted.cost)
        rows = np.concatenate([subsample(own, most, random) for own in table.by_model.rows])
        values, truth = single(fitted.values(rows)), table.model_index[rows]
        each = [np.flatnonzero(truth == model) for model in np.unique(truth)]
        fewest = min(each, key=len)
        size = min(len(fewest) * len(each), _MOST_PER_TREE)
        if size < _STARVED * min(len(rows), _MOST_PER_TREE):
            warn(
                f"The model {table.model(int(rows[fewest[0]]))!r} has few graphs ({len(fewest):,}),"
                f" so each tree of the forest learns from only {size:,} of {len(rows):,}. "
                "Simulate more of it, or leave it out."
            )
        state, votes = int(random.integers(2**32)), np.zeros((len(rows), len(table.models)))
        trees = RandomForestClassifier(max_samples=size, warm_start=True, random_state=state)
        trees.set_params(n_jobs=cores() if size > 1_000 else 1)
        for done in range(0, TREES, _AT_ONCE):
            progress(done, TREES)
            # Equally many of each model, since no weight can change a leaf that holds one run.
            offered = np.zeros(len(rows))
            offered[np.concatenate([subsample(own, len(fewest), random) for own in each])] = 1
            trees.set_params(n_estimators=done + _AT_ONCE).fit(values, truth, offered)
            grown = zip(trees.estimators_[done:], trees.estimators_samples_[done:], strict=True)
            for tree, seen in grown:
                cast = tree.predict_proba(values)
                cast[seen] = 0
                votes[:, trees.classes_] += cast
        trees.set_params(n_jobs=1)
        votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
        apart = {
            name: told_apart(one.summed(votes) / np.bincount(one.given), one.given[truth])
            for name, one in questions(table).items()
        }
        return cls(fitted, rows, values, trees, votes, apart)

    def votes(self, point: Any) -> Floats:
        """Each model's share, for an observation."""
        votes = np.zeros(self.held_out.shape[1])
        line = single(self.fitted.values_at(point)[None])
        votes[self.trees.classes_] = self.trees.predict_proba(line)[0]
        return votes

    def weighed(self, votes: Floats, priors: Floats) -> Floats:
        """Under these priors. A model loses the share of its runs that were too poor to seriate."""
        counted = self.fitted.table.by_model
        return posteriors(votes * counted.usable, counted.simulated, priors)


def single(values: Floats) -> Any:
    """As trees take them. They never split values that differ only by the solver's error."""
    return np.ascontiguousarray(values.clip(-1e30, 1e30), dtype=np.float32)
