"""The type of each pot that a run's excavators find, by the quickest way that is exact."""

import numpy as np

from eigentree.models.transmission.backward import trace_backward
from eigentree.models.transmission.copying.way import Bias
from eigentree.models.transmission.forward import run_forward
from eigentree.models.transmission.history import History
from eigentree.support.types import Ints


def pot_types(
    history: History, bias: Bias | None, prehistory: int, rng: np.random.Generator
) -> Ints:
    """`prehistory` is a number of generations without bias, before the history's own.

    Only copying with no `bias` at all can be traced backward.
    """
    early, late = rng.integers(2**64, dtype=np.uint64, size=2)
    if bias is None:
        longer = history._replace(
            burn_in=history.burn_in + prehistory, pot_generation=history.pot_generation + prehistory
        )
        return trace_backward(longer, late)
    if prehistory:
        everyone = np.arange(len(history.founders))
        before = history._replace(
            weights=history.weights[:1],
            parents=history.parents[:1],
            burn_in=0,
            generations=prehistory,
            pot_generation=np.full_like(everyone, prehistory),
            pot_individual=everyone,
        )
        founders = np.unique(trace_backward(before, early), return_inverse=True)[1]
        history = history._replace(founders=founders.astype(np.int32))
    return run_forward(history, bias, late)
