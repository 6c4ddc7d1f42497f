"""From a user's files to the observation. Tabs share what was read, which never changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from eigentree.choice import ModelChoice, graph_of, resolve
from eigentree.files import Selection, are_counts, read_dates, read_graph, read_sites, reading_of
from eigentree.seriation import METHODS, Method, SpatialTest, on_map, spatial_test
from eigentree.summaries import Data
from eigentree.support import Graph, PathOrUpload, Upload, collect_warnings, prefix_errors, warn


@dataclass(frozen=True)
class CountsFile:
    """A file of counts, with all that the user has said about it."""

    upload: Upload
    places: Upload | None = None
    selection: Selection = field(default_factory=Selection)
    method: str = next(iter(METHODS))
    confidence: float = 0.95
    threshold: float = 1.0

    def __post_init__(self) -> None:
        Method(self.method, self.confidence, self.threshold)

    def read(self) -> Dataset:
        with collect_warnings() as repairs:
            counts, coordinates = read_sites(self.upload, self.places, self.selection)
            dates = read_dates(self.upload, self.selection)
        with collect_warnings() as doubts, prefix_errors(self.upload.name):
            way = self._seriation(are_counts(counts.to_numpy()))
            data = resolve(
                Data(None, counts, coordinates, way, dates, self.selection.one_site), None
            )
        sheet = reading.sheet if (reading := reading_of(counts)) else None
        graph_of(data).name = ", ".join(filter(None, (self.upload.name, sheet, self.method)))
        return Dataset(data, self, tuple(repairs), tuple(doubts))

    def _seriation(self, counted: bool) -> dict[str, Any]:
        if not METHODS[self.method].takes_options:
            return {"method": self.method}
        if self.confidence and not counted:
            warn("Percentages have no intervals, so the confidence was set to 0 for this table.")
        confidence = self.confidence if counted else 0
        return {"method": self.method, "confidence": confidence, "threshold": self.threshold}


@dataclass(eq=False)
class Worked:
    """The slow part of an answer. No trim, tolerance or prior changes it."""

    key: tuple[object, object]
    choice: ModelChoice
    found: dict[str, tuple[object, Any]] = field(default_factory=dict)
    """By name, the last outcome of each check and the settings that it was for."""


@dataclass(frozen=True, eq=False)
class Dataset:
    data: Data
    file: CountsFile | None = None
    """None for a graph alone."""
    repairs: tuple[str, ...] = ()
    """The warnings from reading the files."""
    doubts: tuple[str, ...] = ()
    """The warnings from seriating."""
    worked: list[Worked] = field(default_factory=list, init=False, repr=False)
    """A few of its choices, so that a reload or another tab need not fit them again."""

    @classmethod
    def of_graph(cls, file: PathOrUpload) -> Dataset:
        with collect_warnings(warn) as repairs:
            graph = read_graph(file)
        return cls(Data(graph), repairs=tuple(repairs))

    @property
    def graph(self) -> Graph:
        return graph_of(self.data)

    @property
    def counts(self) -> pd.DataFrame:
        assert self.data.counts is not None
        return self.data.counts

    @cached_property
    def placed(self) -> Graph:
        """The graph on its sites' layout, if there is one. It holds no true position."""
        places = self.data.coordinates
        return self.graph if places is None else on_map(self.graph, places)

    @cached_property
    def spatial(self) -> SpatialTest | None:
        places = self.data.coordinates
        return spatial_test(self.graph, places) if places is not None and self.graph.edges else None
