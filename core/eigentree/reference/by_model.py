"""Counts over a reference table that every analysis needs."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from eigentree.support.types import Floats, Ints

_PARAMETER_BINS = 10


class ByModel:
    """Arrays and lists run over the models, in the table's order."""

    def __init__(self, model_index: Ints, nodes: Ints, parameters: Mapping[str, Floats]) -> None:
        self._model_index, self._parameters = model_index, parameters
        self.simulated: Ints = np.bincount(model_index)
        self.rows: list[Ints] = [
            np.flatnonzero((model_index == index) & (nodes > 0))
            for index in range(len(self.simulated))
        ]
        """The rows that hold a graph, which a run too poor to seriate does not."""
        self.usable: Ints = np.array([len(rows) for rows in self.rows])
        self.sizes: list[Ints] = [np.unique(nodes[rows]) for rows in self.rows]
        self.all_sizes: Ints = np.unique(np.concatenate(self.sizes))

    @cached_property
    def parameter_priors(self) -> dict[tuple[int, str], tuple[Ints, Floats]]:
        """By model and parameter, the counts and bin edges of each parameter that varies."""
        priors = {}
        for index in range(len(self.rows)):
            for name, column in self._parameters.items():
                values = column[(self._model_index == index) & np.isfinite(column)]
                if values.size and not np.isclose(values.min(), values.max(), 1e-9, 0):
                    priors[index, name] = np.histogram(values, _PARAMETER_BINS)
        return priors


def subsample(rows: Ints, most: int, random: np.random.Generator) -> Ints:
    """`rows` itself or, if there are more than `most`, a uniform sample in the same order."""
    return rows if len(rows) <= most else np.sort(random.choice(rows, most, replace=False))
