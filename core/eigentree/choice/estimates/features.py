"""What estimates need of the summaries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from eigentree.choice.data import Data
from eigentree.choice.fit.result import MOST_BY_GROUP
from eigentree.choice.fit.testing import by_group
from eigentree.choice.learning.features import shared_features
from eigentree.choice.learning.user_functions import OwnSummary as OwnSummary
from eigentree.reference.table import ReferenceTable
from eigentree.support.progress import Progress
from eigentree.support.types import Floats


class Features(NamedTuple):
    runs: Floats
    observed: Floats
    groups: tuple[str, ...]
    labels: pd.DataFrame


def features_of(
    data: Data, table: ReferenceTable, model: str, own: Sequence[OwnSummary], progress: Progress
) -> Features:
    """With a line for each of the model's rows."""
    table = table.select([model])
    found = shared_features(table, data, own, progress)
    return Features(found.take(np.arange(len(table))), found.of(data), found.groups, found.labels)


def is_rejected(data: Data, table: ReferenceTable, model: str, own: Sequence[OwnSummary]) -> bool:
    table = table.select([model]).from_prior()
    found = shared_features(table, data, own)
    runs = found.take(np.flatnonzero(table.nodes)[:MOST_BY_GROUP])
    return by_group(found, runs, found.of(data)).rejected
