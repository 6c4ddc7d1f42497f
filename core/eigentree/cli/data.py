"""The options that say what was observed: a graph, counts, coordinates, or all three."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigentree.cli.choice_options import ModelOptions
from eigentree.cli.options import option
from eigentree.cli.selection import CoordinatesOption, SelectOptions
from eigentree.support.errors import InputError

if TYPE_CHECKING:
    from eigentree.reference import ReferenceTable
    from eigentree.summaries import Data

EarliestOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="An assemblage at the order's early end.")
]


def _as_for_seriate() -> Any:
    return option(
        "Seriating the counts", "As for `eigentree seriate`.", None, "as the runs were seriated"
    )


@dataclass(frozen=True, kw_only=True)
class CountsOptions:
    """How a command's counts are read and seriated."""

    coordinates: CoordinatesOption = None
    select: SelectOptions
    method: Annotated[str | None, _as_for_seriate()] = None
    confidence: Annotated[float | None, _as_for_seriate()] = None
    threshold: Annotated[float | None, _as_for_seriate()] = None

    def data(self, counts: Path | None, observed: Path | None = None) -> Data:
        from eigentree.files import read_graph
        from eigentree.summaries import Data

        given = {"method": self.method, "confidence": self.confidence, "threshold": self.threshold}
        seriation = {name: value for name, value in given.items() if value is not None}
        if counts is None and seriation:
            raise InputError(f"--{next(iter(seriation))} needs --counts.")
        if counts is None and observed is None:
            raise InputError("Give the observed graph's file, or --counts FILE.")
        frame, places, dates = self.select.read_dated(counts, self.coordinates)
        graph = None if observed is None else read_graph(observed)
        return Data(graph, frame, places, seriation, dates, self.select.one_site)


@dataclass(frozen=True, kw_only=True)
class DataOptions(CountsOptions):
    observed: Annotated[
        Path | None,
        typer.Argument(help="The observed graph's file. With --counts it may be left out."),
    ] = None
    counts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The counts, assemblages by types.")
    ] = None

    def read(self, models: ModelOptions, *, null: bool = False) -> tuple[Data, ReferenceTable]:
        """The data with their graph, and the models. Null models have to wait for that graph."""
        from eigentree.choice.data import graph_of, resolve
        from eigentree.models import null_models
        from eigentree.reference.loading import pool

        data = self.data(self.counts, self.observed)
        given = models.read() if models.given or not null else None
        data = resolve(data, given)
        beside = given.models if given else ()
        tables = [given, null_models(graph_of(data), beside=beside) if null else None]
        return data, pool([one for one in tables if one is not None])
