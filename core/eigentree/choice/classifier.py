"""The network behind the learned loss: from summaries to each model's probability."""

from collections.abc import Callable

import numpy as np

from eigentree.choice.scale import scale_of
from eigentree.support.types import Floats, Ints

FOLDS, HIDDEN = 5, 40
_STEPS, _RATE, _MOST_PENALTY = 120, 0.02, 25
_FARTHEST = 5
"""Standard deviations. A summary that lies farther out is taken to lie here."""

Classifier = Callable[[Floats], Floats]
"""From lines of summaries to lines of probabilities."""


def classifier(values: Floats, truth: Ints, models: int) -> Classifier:
    """Every model counts alike, however many runs it has.

    A fixed number of Adam's steps on all the runs at once does not magnify rounding, as a line
    search does. So every processor finds the same network.
    """
    from sklearn.neural_network import MLPClassifier

    runs = np.bincount(truth, minlength=models)
    if np.count_nonzero(runs) < 2:
        return lambda lines: np.full((len(lines), models), 1 / models)
    network = MLPClassifier(
        (HIDDEN,),
        alpha=min(len(truth) ** 0.5 / 2, _MOST_PENALTY),
        batch_size=len(truth),
        learning_rate_init=_RATE,
        shuffle=False,
        random_state=0,
        tol=1e9,  # No step counts as a gain, so it stops after the next line's number of them.
        n_iter_no_change=_STEPS,
    )
    weights = len(truth) / np.count_nonzero(runs) / runs[truth]
    scale = scale_of(values)
    network.fit(scale(values).clip(-_FARTHEST, _FARTHEST), truth, weights)
    if network.n_iter_ < _STEPS:
        raise KeyboardInterrupt  # scikit-learn swallows Ctrl-C, and keeps the half-fitted network.

    def probabilities(lines: Floats) -> Floats:
        shares = np.zeros((len(lines), models))
        shares[:, network.classes_] = network.predict_proba(
            scale(lines).clip(-_FARTHEST, _FARTHEST)
        )
        return shares

    return probabilities


def deal(runs: int) -> Ints:
    """The fold of each run. They are shuffled, since a user's runs may follow a grid of values."""
    return np.random.default_rng(0).permutation(runs) % FOLDS
