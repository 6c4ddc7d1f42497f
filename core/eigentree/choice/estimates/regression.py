"""From many summaries to the few numbers that say what they say of the parameters.

Every fit is linear algebra with no search, so that the answer is the same on any processor.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import lapack

from eigentree.choice.scale import scale_of
from eigentree.support.progress import Progress
from eigentree.support.types import Floats, Ints

FOLDS = 5
_FARTHEST = 5
"""Standard deviations. A summary that lies farther out is taken to lie here."""
_SPARSITY = 5.0
"""A summary drops out unless its squared t statistic is about this large."""
_SKEWED = 1.5
_BUMPS = 40
_MOST_TERMS = 45
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each array has a line for each run, worked out by a fit that did not see the run."""

    targets: Floats
    """What was to be predicted: the parameters, and any function of them that is better known."""
    r2: Floats
    """Of each parameter, over the lines that were fitted."""
    runs: Floats
    """In units in which a step of 1 moves the posterior by about its own standard deviation."""
    gaps: Floats
    """From the observation, as the run's own fold places it."""


def learn(
    summaries: Floats, observed: Floats, parameters: Floats, train: Ints, progress: Progress
) -> Statistics:
    """Fit on the lines `train`, and apply to all."""
    inputs = _with_logarithms(np.vstack([summaries, observed]), train)
    inputs = _standard(inputs, inputs[train])
    own = _standard(parameters, parameters[train])
    terms = _polynomials(own)
    targets = np.hstack([own, _best_known(terms, inputs, train, min(own.shape[1] - 1, 2))])
    fold = np.arange(len(summaries)) % FOLDS
    fold[train] = np.arange(len(train)) % FOLDS
    found, seen = np.empty((2, *targets.shape))
    for held_out in range(FOLDS):
        progress(held_out, FOLDS)
        fitted, rest = train[fold[train] != held_out], np.flatnonzero(fold == held_out)
        predicted = _predict(inputs[fitted], targets[fitted], inputs[np.append(rest, -1)])
        found[rest], seen[rest] = predicted[:-1], predicted[-1]
    axes = _informative_axes(found[train], terms[train])
    r2 = 1 - np.mean((found - targets)[train, : own.shape[1]] ** 2, axis=0)
    return Statistics(targets, r2, found @ axes, (found - seen) @ axes)


def _predict(inputs: Floats, targets: Floats, new: Floats) -> Floats:
    """A sparse linear fit, and then a smooth correction that depends on its predictions alone."""
    runs = len(inputs)
    linear = _regress(inputs, targets, new, _SPARSITY)
    # Offered the squares of its own predictions, it no longer bends them with noisy summaries.
    both = np.hstack([np.vstack([inputs, new]), linear**2])
    linear = _regress(both[:runs], targets, both[runs:], _SPARSITY)
    points = linear / max(np.sqrt(linear[:runs].var(axis=0).sum()), _ROUNDING)
    centres = points[: min(_BUMPS, runs // 10)]
    apart = (
        np.vecdot(points, points)[:, None] + np.vecdot(centres, centres) - 2 * points @ centres.T
    )
    bumps = np.exp(-0.4 * apart)
    sizes, shapes = np.linalg.eigh(bumps[: len(centres)])
    bumps = 10 * bumps @ shapes / np.sqrt(sizes + 1e-6)
    return linear[runs:] + _regress(bumps[:runs], targets - linear[:runs], bumps[runs:], 0)[runs:]


def _regress(inputs: Floats, targets: Floats, new: Floats, sparsity: float) -> Floats:
    """Predictions for `inputs` and then `new`, by ridge regression with MacKay's penalties.

    These are one for all inputs at first. With `sparsity`, each input then gets its own.
    """
    centre, means = inputs.mean(axis=0), targets.mean(axis=0)
    inputs, targets = inputs - centre, targets - means
    gram, products = inputs.T @ inputs, inputs.T @ targets
    slopes = np.zeros_like(products)
    for column, total in enumerate(np.vecdot(targets.T, targets.T)):
        used, square, penalty = np.arange(len(gram)), gram, np.full(len(gram), 30.0)
        for step in range(12 if sparsity else 4):
            if not (alive := penalty < 1e4 * len(inputs)).all():
                slopes[used, column] = 0
                used, square, penalty = used[alive], square[alive][:, alive], penalty[alive]
            if not used.size:
                break
            # The inverse's Cholesky factor gives all that is needed, for a quarter of its cost.
            root = lapack.dtrtri(lapack.dpotrf(square + np.diag(penalty))[0])[0]
            product = products[used, column]
            slope = root @ (product @ root)
            # A constant input has no freedom, and rounding must not give it less.
            free = np.maximum(1 - penalty * np.vecdot(root, root), _ROUNDING)
            misfit = max(total - slope @ (product + penalty * slope), _ROUNDING)
            noise = misfit / max(len(inputs) - 1 - free.sum(), 1)
            if step < 2 or not sparsity:
                wanted = np.full(len(used), free.sum() / (slope @ slope + 1e-30))
            else:
                wanted = sparsity * free / (slope**2 + 1e-30)
            slopes[used, column], penalty = slope, noise * wanted + 1e-3
    predicted: Floats = means + np.vstack([inputs, new - centre]) @ slopes
    return predicted


def _best_known(terms: Floats, inputs: Floats, train: Ints, most: int) -> Floats:
    """The functions of the parameters that the summaries fix best, by canonical correlation.

    On a ridge that is the product, of which a fit to each factor by itself would learn little.
    """
    whitened = terms @ _whitening(terms[train])
    summaries = inputs[train] @ _whitening(inputs[train])
    mixes, correlations, _ = np.linalg.svd(whitened[train].T @ summaries / len(train), False)
    chance = np.sqrt(np.array([whitened.shape[1], summaries.shape[1]]) / len(train)).sum()
    strong = np.flatnonzero(correlations > max(0.6, 1.3 * chance))
    best: Floats = whitened @ mixes[:, strong[:most]]
    return best


def _informative_axes(found: Floats, terms: Floats) -> Floats:
    """Directions in which the predictions follow the parameters, scaled by how closely they do."""
    whitening = _whitening(found, floor=1e-3)
    whitened, basis = (found - found.mean(axis=0)) @ whitening, terms @ _whitening(terms)
    explained = basis.T @ whitened / len(found)
    shares, axes = np.linalg.eigh(explained.T @ explained)
    chance = basis.shape[1] / len(found)
    shares = ((shares - chance) / (1 - chance)).clip(0, 1 - 1e-6)
    scaled: Floats = whitening @ axes * np.sqrt(shares / (1 - shares))
    return scaled[:, shares > max(chance, 0.01)]


def _polynomials(values: Floats) -> Floats:
    """Products of the columns, up to the highest degree that the runs can bear."""
    terms = list(values.T)
    for degree in (2, 3, 4):
        factors = list(combinations_with_replacement(range(values.shape[1]), degree))
        if len(terms) + len(factors) > min(_MOST_TERMS, len(values) / 20):
            break
        terms += [values[:, each].prod(axis=1) for each in factors]
    centred: Floats = np.column_stack(terms) - np.mean(terms, axis=1)
    return centred


def _whitening(values: Floats, floor: float = 1e-6) -> Floats:
    """To uncorrelated columns of variance 1, less any whose variance was under `floor`."""
    centred = values - values.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(values))
    whitening: Floats = axes[:, variances > floor] / np.sqrt(variances[variances > floor])
    return whitening


def _with_logarithms(values: Floats, train: Ints) -> Floats:
    """Of the columns that span orders of magnitude, as a log-uniform prior makes them."""
    seen = values[train]
    skewed = (seen.min(axis=0) >= 0) & (np.mean(_standard(seen, seen) ** 3, axis=0) > _SKEWED)
    floor = np.maximum(
        np.quantile(seen[:, skewed], 0.1, axis=0), 1e-3 * seen[:, skewed].mean(axis=0)
    )
    return np.hstack([values, np.log(values[:, skewed].clip(min=0) + floor)])


def _standard(values: Floats, like: Floats) -> Floats:
    return scale_of(like)(values).clip(-_FARTHEST, _FARTHEST)
