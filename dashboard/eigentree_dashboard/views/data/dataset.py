"""From a file and the user's choices to counts, a graph and a map. Nothing here ever changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pandas as pd

from eigentree.files import Grid, Selection, are_counts, read_grid, read_sites
from eigentree.seriation import METHODS, SpatialTest, in_degrees, on_map, seriate, spatial_test
from eigentree.support import (
    Graph,
    InputError,
    Upload,
    collect_warnings,
    prefix_errors,
    sample_file,
    warn,
)
from eigentree_dashboard.state.examples import EXAMPLES, example, example_of
from eigentree_dashboard.state.question import OBSERVATION, Question
from eigentree_dashboard.state.workspace import Workspace

TO_TRY = "simulated-counts.csv"
RULE = ("method", "confidence", "threshold")
"""The fields of a recipe that are options of `seriate`."""


@dataclass(frozen=True)
class Recipe:
    """All that the user has said about a table."""

    upload: Upload
    places: Upload | None = None
    selection: Selection = field(default_factory=Selection)
    method: str = next(iter(METHODS))
    confidence: float = 0.95
    threshold: float = 1.0

    @classmethod
    def behind(cls, question: Question) -> Recipe:
        """That of the question's counts or, if it has none, of a table to try things on."""
        files = example_of(question)
        if files and files.counts_file:
            places = shipped(files.coordinates_file) if files.coordinates_file else None
            return cls(shipped(files.counts_file), places)
        if question.counts is None:
            return cls(shipped(TO_TRY))
        counts = Upload("counts.csv", question.counts.to_csv().encode())
        places = None if question.coordinates is None else _as_file(question.coordinates)
        return cls(counts, places, **question.seriation)

    @property
    def is_to_try(self) -> bool:
        return self.upload is shipped(TO_TRY)


@dataclass(frozen=True, eq=False)
class Dataset:
    counts: pd.DataFrame
    coordinates: pd.DataFrame | None
    options: Mapping[str, Any]
    """Those of `seriate` that made `graph`."""
    graph: Graph
    placed: Graph
    """`graph` on its map, if there are coordinates."""
    spatial: SpatialTest | None
    repairs: tuple[str, ...]
    """The warnings from reading the files."""
    doubts: tuple[str, ...]
    """The warnings from seriating."""

    @classmethod
    def read(cls, recipe: Recipe, sheet: str | None) -> Dataset:
        name = recipe.upload.name
        with collect_warnings() as repairs:
            counts, coordinates = read_sites(recipe.upload, recipe.places, recipe.selection)
        with collect_warnings() as doubts, prefix_errors(name):
            options = _options(recipe, counts)
            graph = placed = seriate(counts, **options)
            graph.name = ", ".join(filter(None, (name, sheet, recipe.method)))
            spatial = None
            if coordinates is not None:
                placed = on_map(graph, coordinates)
                spatial = spatial_test(graph, coordinates) if graph.number_of_edges() else None
        return cls(counts, coordinates, options, graph, placed, spatial, (*repairs,), (*doubts,))

    def made_graph_of(self, question: Question) -> bool:
        """By content, since a reload or an example reads the same file afresh."""
        same_method = _in_full(question.seriation) == _in_full(self.options)
        return same_method and _equal(self.counts, question.counts)

    def is_observed_in(self, question: Question) -> bool:
        return self.made_graph_of(question) and _equal(self.coordinates, question.coordinates)

    def observe_in(self, workspace: Workspace) -> None:
        question = workspace.question
        start = example(question.start) if question.start in EXAMPLES else None
        if start and self.is_observed_in(start):
            if question.observed is not start.observed:
                workspace.change(**start.fields(OBSERVATION))  # Its runs know this very graph.
        # The same counts may come from another file or selection, which a report must name.
        elif not self.is_observed_in(question) or self.counts.attrs != _attrs(question.counts):
            workspace.observe(
                self.graph,
                counts=self.counts,
                coordinates=self.coordinates,
                seriation=self.options,
                repairs=self.repairs + self.doubts,
            )


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's cells, with what they were read as or else why they could not be."""

    recipe: Recipe
    grid: Grid
    dataset: Dataset | None
    problem: str = ""

    @classmethod
    def read(cls, recipe: Recipe) -> Sheet:
        """Raises only if the file has no cells to show."""
        grid = read_grid(recipe.upload, recipe.selection)
        try:
            return cls(recipe, grid, Dataset.read(recipe, grid.sheet if grid.sheets[1:] else None))
        except InputError as error:
            return cls(recipe, grid, None, str(error))


def _options(recipe: Recipe, counts: pd.DataFrame) -> dict[str, Any]:
    if not METHODS[recipe.method].takes_options:
        return {"method": recipe.method}
    confidence = recipe.confidence
    if confidence and not are_counts(counts.to_numpy()):
        warn("Percentages have no intervals, so the confidence was set to 0 for this table.")
        confidence = 0
    return {"method": recipe.method, "confidence": confidence, "threshold": recipe.threshold}


def _in_full(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: options.get(key, getattr(Recipe, key)) for key in RULE}


def _equal(one: pd.DataFrame | None, other: pd.DataFrame | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.equals(other)


def _attrs(frame: pd.DataFrame | None) -> object:
    return None if frame is None else frame.attrs


def _as_file(coordinates: pd.DataFrame) -> Upload:
    titles = ["longitude", "latitude"] if in_degrees(coordinates) else ["x", "y"]
    return Upload("coordinates.csv", coordinates[["x", "y"]].to_csv(header=titles).encode())


@cache
def shipped(name: str) -> Upload:
    return Upload(name, sample_file(name).read_bytes())
