"""Where a report's inputs came from. It names files, and never the folders that hold them."""

import hashlib
import os
import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from eigentree import __version__
from eigentree.choice import ModelChoice, graph_of
from eigentree.files import Selection, content_hash, csv_text, graph_bytes
from eigentree.models.records import seriation_in
from eigentree.reference import table_bytes
from eigentree.seriation import as_dates, in_degrees, layout, positions
from eigentree.summaries import Data
from eigentree.support.types import Graph

_PACKAGES = ("numpy", "scipy", "scikit-learn", "numba", "networkx", "pandas")

GRAPH, TABLE = "observed.graphml", "table.parquet"
COUNTS, COORDINATES = "counts.csv", "coordinates.csv"


@dataclass(frozen=True)
class Input:
    """A file that the command reads. One that exists nowhere else brings its `content`."""

    words: tuple[str, ...]
    """How the command names it."""
    name: str
    sha256: str
    folder: str = ""
    content: bytes | None = field(default=None, repr=False)


NULL_MODELS = Input(("--null",), "null models", "none: made afresh from a fixed seed")


def file_inputs(given: Iterable[tuple[str, str, Path | None, Sequence[str]]]) -> list[Input]:
    """From each file's option, the text before its name, its path, and the words after it."""
    inputs: list[Input] = []
    names: dict[str, str] = {}
    for option, before, path, after in given:
        if path is not None:
            name = Path(whole := os.path.abspath(path)).name  # noqa: PTH100 A link keeps its name.
            if names.setdefault(name, whole) != whole:
                name = f"{len(inputs) + 1}-{name}"
            word = before + f".{os.sep}" * (name.startswith("-") and not option) + name
            words = (*filter(None, [option]), word, *after)
            inputs.append(Input(words, name, content_hash(path), str(path.parent)))
    return inputs


def exported_inputs(choice: ModelChoice, true_positions: bool) -> list[Input]:
    """The inputs of a choice that was made in memory, as files."""
    data, graph = choice.data, graph_of(choice.data)
    graph = graph if true_positions else _bare(graph)
    files = [
        ([GRAPH], GRAPH, graph_bytes(graph, ".graphml")),
        (["--table", TABLE], TABLE, table_bytes(choice.table, layout_only=not true_positions)),
    ]
    if (counts := data.counts) is not None:
        dates = (
            [] if data.dates is None else [as_dates(data.dates, counts.index)[["first", "last"]]]
        )
        words = ["--counts", COUNTS, *exported_selection(data, true_positions).arguments()]
        files.append((words, COUNTS, _csv(pd.concat([counts, *dates], axis=1))))
        if (places := data.coordinates) is not None:
            names = counts.index[counts.any(axis=1)]
            true = pd.DataFrame(positions(places, names), names, ["x", "y"])
            content = _csv(true if true_positions else layout(places, names))
            files.append((["--coordinates", COORDINATES], COORDINATES, content))
    return [
        Input(tuple(words), name, hashlib.sha256(content).hexdigest(), content=content)
        for words, name, content in files
    ]


def exported_selection(data: Data, true_positions: bool) -> Selection:
    """It says what the exported counts are, so that reading them again needs no guess."""
    assert data.counts is not None
    last, units = 1 + data.counts.shape[1], None
    if data.coordinates is not None:
        units = "degrees" if true_positions and in_degrees(data.coordinates) else "metres"
    dated = data.dates is not None
    return Selection(
        header=1,
        names="column 1",
        types=(f"column 2..column {last}",),
        units=units,
        dates=f"column {last + 1},column {last + 2}" if dated else None,
        dates_run="forward" if dated else None,
        one_site=data.one_site,
    )


def versions() -> dict[str, str]:
    packages = {name: version(name) for name in _PACKAGES}
    return {"eigentree": __version__, **packages, "Python": platform.python_version()}


def _bare(graph: Graph) -> Graph:
    """Only what the choice used, since a position may hide in any other attribute."""
    bare: Graph = type(graph)(name=graph.name, **seriation_in(graph.graph))
    bare.add_nodes_from(graph.nodes)
    weighed = ((u, v, edge.get("weight")) for u, v, edge in graph.edges(data=True))
    bare.add_edges_from((u, v, {} if w is None else {"weight": w}) for u, v, w in weighed)
    return bare


def _csv(frame: pd.DataFrame) -> bytes:
    return csv_text(frame.rename_axis("assemblage").reset_index(allow_duplicates=True)).encode()
