"""The list of distances, and which one a user gets."""

from collections.abc import Callable
from typing import TypeAlias

from eigentree.choice.cautions import models_with_counts
from eigentree.choice.distances.distance import Distance
from eigentree.choice.distances.learned import Learned
from eigentree.choice.distances.own import OwnLoss
from eigentree.choice.distances.spectral import Spectral
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data, Loss
from eigentree.support.arguments import require_type
from eigentree.support.types import Graph

DISTANCES: tuple[type[Distance], ...] = (Learned, OwnLoss, Spectral)
"""The first that a `Loss` asks for is taken."""

LossLike: TypeAlias = Loss | Callable[[Graph, Graph], float] | None


def default_loss(data: Data | None, table: ReferenceTable) -> Loss:
    """The learned loss wherever it has counts to learn from, and otherwise the spectral one.

    Without `data`, the runs themselves play the observation.
    """
    if data is not None and data.counts is None:
        return Loss()
    return Loss(learned=all(models_with_counts(table).values()))


def distance_of(loss: LossLike) -> Distance:
    """A function of two graphs is a loss too."""
    if callable(loss) and not isinstance(loss, type):
        loss = Loss(function=loss)
    require_type(loss, Loss, "The loss", "A function of two graphs will do.")
    assert isinstance(loss, Loss)
    return next(kind(loss) for kind in DISTANCES if kind.asked(loss))
