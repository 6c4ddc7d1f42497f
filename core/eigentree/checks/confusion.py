"""How well a rule recovers the model of simulations that it was not shown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import leaders, posteriors, told_apart
from eigentree.reference.table import ReferenceTable
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Ints

_STANDARD_ERRORS = 3
"""More than the usual 2, because held-out graphs vote on each other and so err together."""
_CALIBRATION_BINS = 10
_WORTH_A_MENTION = 0.02
_FEW_PER_MODEL = 30


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Tabular):
    """The result of `validate`, `validate_by_neighbours` or `validate_by_forest`."""

    rule: str
    accuracy: float
    """The share of the held-out graphs whose model was chosen."""
    accuracy_by_priors: float
    """The same if the models occurred as often as their priors say, and not their runs."""
    confusion: Mapping[str, Mapping[str, int]]
    """True model to chosen model to count."""
    held_out: int
    undecided: int
    """Held-out graphs with no posterior. They count as wrong, and are not in `confusion`."""
    size_accuracy: float
    """What a guess from the number of nodes alone achieves on the same graphs."""
    indistinguishable: tuple[tuple[str, str], ...]
    """Pairs of models that the rule tells apart no better than chance."""
    calibration: pd.DataFrame
    """In bins of the `stated` posterior: the share that was `true`, and the `count`."""
    untested: tuple[str, ...] = ()
    """Models with a prior of 0, which are in no pair that was tested."""

    @property
    def summary(self) -> str:
        text = (
            f"Accuracy {self.accuracy:.3f} on {self.held_out:,} held-out simulations "
            f"({self.rule}). Node count alone achieves {self.size_accuracy:.3f}."
        )
        if abs(self.accuracy_by_priors - self.accuracy) >= _WORTH_A_MENTION:
            text += f" Weighting the models by their priors gives {self.accuracy_by_priors:.3f}."
        if self.undecided:
            text += f" For {self.undecided:,} there was no posterior."
        if pairs := "; ".join(f"{a} and {b}" for a, b in self.indistinguishable):
            few = self.held_out < _FEW_PER_MODEL * len(self.confusion)
            cause = " With so few simulations, even a real difference may not show." * few
            return f"{text} Told apart no better than chance: {pairs}.{cause}"
        if len(self.confusion) - len(self.untested) < 2:
            return text
        models = "models with a prior above 0" if self.untested else "models"
        return f"{text} Every pair of {models} is told apart better than by chance."

    def to_frame(self) -> pd.DataFrame:
        """The confusion matrix, with a row for each true model."""
        frame = pd.DataFrame.from_dict(dict(self.confusion), orient="index")
        return frame.rename_axis(index="true", columns="chosen")


def validation_of(
    rule: str,
    table: ReferenceTable,
    rows: Ints,
    shares: Floats,
    priors: Floats,
    random: np.random.Generator,
    leeway: Floats | float = 1,
) -> Validation:
    """Score the posteriors (`shares`, NaN for none) that a rule gave to the held-out `rows`."""
    names, truth = table.models, table.model_index[rows]
    rates, errors = told_apart(shares / np.where(priors, priors, 1), truth, leeway)
    apart = rates - 0.5 > _STANDARD_ERRORS * errors  # Between two alone, and at equal priors.
    credit = leaders(shares, leeway)
    decided = credit.any(axis=1)
    # Tied votes are settled by lot, so that the order of the models favours none.
    chosen = (credit * random.uniform(1, 2, credit.shape)).argmax(axis=1)
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (truth[decided], chosen[decided]), 1)
    weights = priors[truth] / np.bincount(truth)[truth]
    return Validation(
        rule=rule,
        accuracy=float(counts.trace() / len(rows)),
        accuracy_by_priors=float(weights[decided & (chosen == truth)].sum() / (weights.sum() or 1)),
        confusion={
            name: dict(zip(names, row, strict=True))
            for name, row in zip(names, counts.tolist(), strict=True)
        },
        held_out=len(rows),
        undecided=int((~decided).sum()),
        size_accuracy=_size_accuracy(table, rows, priors),
        indistinguishable=tuple(
            (names[a], names[b])
            for a, b in combinations(range(len(names)), 2)
            if priors[a] and priors[b] and not apart[a, b]
        ),
        calibration=_calibration(shares[decided], truth[decided], priors),
        untested=tuple(name for name, prior in zip(names, priors, strict=True) if not prior),
    )


def _size_accuracy(table: ReferenceTable, rows: Ints, priors: Floats) -> float:
    """The same ABC with the node count as the only summary, and exact matches accepted."""
    own = np.eye(len(priors), dtype=int)[table.model_index[rows]]
    sizes = np.zeros((table.nodes.max() + 1, len(priors)), dtype=int)
    np.add.at(sizes, (table.nodes, table.model_index), 1)
    shares = posteriors(sizes[table.nodes[rows]] - own, table.by_model.simulated - own, priors)
    credit = leaders(np.where(np.isnan(shares), priors, shares))
    return float((credit * own).sum() / len(rows))


def _calibration(shares: Floats, truth: Ints, priors: Floats) -> pd.DataFrame:
    # Posteriors are calibrated when models occur as often as their priors say, not their runs.
    weight = priors[truth] / np.bincount(truth, minlength=len(priors))[truth]
    weights = np.repeat(weight, len(priors))
    stated, true = shares.ravel(), np.eye(len(priors))[truth].ravel()
    bins = np.minimum(stated * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    sums = {"weight": weights, "stated": weights * stated, "true": weights * true, "count": 1}
    frame = pd.DataFrame(sums).groupby(bins).sum().query("weight > 0")
    means = frame[["stated", "true"]].div(frame["weight"], axis=0)
    return means.assign(count=frame["count"]).reset_index(drop=True)
