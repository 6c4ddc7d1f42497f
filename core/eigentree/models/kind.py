"""What a kind of model must offer, for a study to read it and a plan to run it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from eigentree.models.priors import Prior, Value
from eigentree.seriation.method import Method
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError
from eigentree.support.types import Floats, Graph, Ints

if TYPE_CHECKING:
    import pandas as pd


class Outcome(NamedTuple):
    """What one run made: counts, which the plan then seriates, or a graph."""

    drawn: Mapping[str, Any]
    counts: Ints | Floats | pd.DataFrame | None = None
    edges: EdgeList | None = None
    map_distances: Floats | None = None
    """Between the rows of `counts`."""
    times: Floats | None = None
    """Each row's date, from 0 for the earliest to 1, or NaN if it is undated."""
    sites: Ints | None = None
    """Each row's number among the sites."""
    put_off: Collection[str] = ()
    """As for a `Run`."""


class Model(ABC):
    """One model of a study. Each kind is a frozen dataclass, listed in `kinds.py`."""

    key: ClassVar[str]
    """The key of a study that picks this kind."""
    compiled: ClassVar[bool] = False
    """Whether a run releases the interpreter's lock, so that threads can share the work."""
    columns: ClassVar[Mapping[str, bool]] = {}
    """Settings that come first in the table, and whether each is there even when it is fixed."""

    values: Mapping[str, Value]
    """The numeric settings, in the order in which they are drawn."""
    method: Method | None
    """How the counts are seriated."""

    @classmethod
    @abstractmethod
    def known_keys(cls, given: Mapping[str, Any]) -> Collection[str]:
        """The keys that a model can take, if it was `given` these, as yet unchecked."""

    @classmethod
    @abstractmethod
    def parse_keys(cls, given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
        """Check each key by itself. Without a `folder`, no file may be named.

        What this returns must pass through it again unchanged.
        """

    @classmethod
    @abstractmethod
    def from_keys(cls, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Self:
        """Lay a model's own parsed keys over the study's, and both over the defaults."""

    @abstractmethod
    def run(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> Outcome:
        """One run, with the settings that `draw` gave."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """Everything that decides this model's runs, in the form that JSON gives back."""

    @classmethod
    @abstractmethod
    def in_words(cls, described: Mapping[str, Any]) -> str:
        """What the model is, for a report, from what `describe` gave."""

    @classmethod
    def assumptions(cls, described: Mapping[str, Any]) -> tuple[str, ...]:
        """What a report must say that the model takes for granted."""
        return ()

    @classmethod
    def nuisances(cls, described: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that are seldom what a study asks about, and yet show in the runs."""
        return {}

    @classmethod
    def like_graph(cls, graph: Graph, given: Mapping[str, Any]) -> dict[str, Any]:
        """The keys that make the runs as large as an observed graph."""
        return {}

    @property
    def nodes(self) -> Value | None:
        """The size of a run's graph, if it is known beforehand."""
        return self.values.get("nodes")

    def require_ready(self) -> None:
        """Refuse to run while something is missing that matching would supply."""
        return

    def generators(self) -> list[Any]:
        """Those that a run can reach, beside the one that it is given."""
        return []

    def draw(self, rng: np.random.Generator) -> dict[str, Any]:
        """The settings of one run, with each prior replaced by a draw from it."""
        return {k: v.draw(rng) if isinstance(v, Prior) else v for k, v in self.values.items()}

    def counts(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> pd.DataFrame:
        """The counts that `run` makes, with names on the rows and columns."""
        import pandas as pd

        if (counts := self.run(drawn, rng).counts) is None:
            raise InputError("It makes graphs, and no counts.")
        return pd.DataFrame(counts)
