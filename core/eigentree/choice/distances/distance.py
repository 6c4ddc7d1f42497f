"""What a distance offers: fit it to a table, and then ask it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from eigentree.choice.features import Features, gather
from eigentree.choice.fit import tested_rows
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data, Loss
from eigentree.summaries.loss import highest_tie
from eigentree.support.progress import Progress
from eigentree.support.types import Floats, Ints


@dataclass(frozen=True)
class Distance(ABC):
    """Settings only."""

    loss: Loss
    """How a user asks for it."""
    size_note: ClassVar[str] = "That alone may sway the result."
    trimmed: ClassVar[bool] = False
    """Whether the trim applies."""

    @staticmethod
    @abstractmethod
    def asked(loss: Loss) -> bool:
        """Whether `loss` means this kind of distance."""

    @staticmethod
    def rivals(loss: Loss) -> list[Loss]:
        """Those of this kind that `loss` is ranked against."""
        return []

    @property
    @abstractmethod
    def name(self) -> str:
        """Such as "weighted Laplacian"."""

    @property
    @abstractmethod
    def keywords(self) -> dict[str, Any]:
        """Every argument of `Loss` that matters to it, for the command that repeats a result."""

    @property
    def key(self) -> Hashable:
        """Equal for distances that one fit serves."""
        return self.loss

    @abstractmethod
    def fit(self, table: ReferenceTable, data: Data | None, progress: Progress) -> Fitted:
        """The slow step. Of `data` it may use which kinds of evidence there are, and no values."""

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Fitted(ABC):
    """A table as a distance sees it. A point is what it compares, such as a spectrum."""

    distance: Distance
    table: ReferenceTable
    cost: ClassVar[int] = 1
    """That of one comparison, by which the checks divide their budgets."""
    described_by: ClassVar[str]
    """What `values` gives, such as "spectra"."""

    @abstractmethod
    def locate(self, data: Data) -> Any:
        """The point of an observation."""

    @abstractmethod
    def point(self, row: int) -> Any:
        """That of a run, with which it can play the observation. Nothing fitted has seen it."""

    @abstractmethod
    def losses(self, point: Any) -> Floats:
        """The loss from `point` to each row, which is infinite for a failed run."""

    @abstractmethod
    def values(self, rows: Ints) -> Floats:
        """A line of numbers of about 1 for each row, which the forest and the plots can use."""

    @abstractmethod
    def values_at(self, point: Any) -> Floats:
        """The same line for the point of an observation."""

    @property
    @abstractmethod
    def method(self) -> str:
        """A paragraph for a report's Methods."""

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the `values`, unless they are only ranks."""
        return ()

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups of summaries that it compares."""
        return ()

    @property
    def cautions(self) -> list[str]:
        """What it had to leave out."""
        return []

    def highest_tie(self, losses: float | Floats, point: Any) -> Floats:
        """The highest losses from `point` that equal these but for rounding."""
        return highest_tie(losses, np.zeros(1))

    def summaries(self, data: Data, seed: int, progress: Progress) -> Features:
        """Those of `data`, and of at least the runs that the test of fit uses."""
        rows = np.sort(np.concatenate(tested_rows(self.table, seed)))
        return gather(data, self.table.take(rows), progress=progress)
