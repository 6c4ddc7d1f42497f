"""The options that say what was observed: a graph, counts, coordinates, or all three."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree import choice, reference
from eigentree.cli.choice_options import ModelOptions
from eigentree.cli.options import option
from eigentree.cli.selection import CoordinatesOption, SelectOptions
from eigentree.support.errors import InputError

EarliestOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="An assemblage at the order's early end.")
]
_SERIATING = option(
    "Seriating the counts", "As for `eigentree seriate`.", None, "as the runs were seriated"
)


@dataclass(frozen=True, kw_only=True)
class CountsOptions:
    """How a command's counts are read and seriated."""

    coordinates: CoordinatesOption = None
    select: SelectOptions
    method: Annotated[str | None, _SERIATING] = None
    confidence: Annotated[float | None, _SERIATING] = None
    threshold: Annotated[float | None, _SERIATING] = None

    def data(self, counts: Path | None, observed: Path | None = None) -> et.Data:
        given = {"method": self.method, "confidence": self.confidence, "threshold": self.threshold}
        seriation = {name: value for name, value in given.items() if value is not None}
        if counts is None:
            if observed is None:
                raise InputError("Give the observed graph's file, or --counts FILE.")
            self.select.refuse_without("--counts", coordinates=self.coordinates, **given)
            return et.Data(et.read_graph(observed))
        frame, places, dates = self.select.read(counts, self.coordinates)
        graph = None if observed is None else et.read_graph(observed)
        return et.Data(graph, frame, places, seriation, dates, self.select.one_site)


@dataclass(frozen=True, kw_only=True)
class DataOptions(CountsOptions):
    observed: Annotated[
        Path | None,
        typer.Argument(help="The observed graph's file. With --counts it may be left out."),
    ] = None
    counts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The counts, assemblages by types.")
    ] = None

    def read(self, models: ModelOptions, null: bool = False) -> tuple[et.Data, et.ReferenceTable]:
        """The data with their graph, and the models. Null models have to wait for that graph."""
        data = self.data(self.counts, self.observed)
        given = models.read() if models.given or not null else None
        data = choice.resolve(data, given)
        beside = given.models if given else ()
        tables = [given, et.null_models(choice.graph_of(data), beside=beside) if null else None]
        return data, reference.pool([one for one in tables if one is not None])
