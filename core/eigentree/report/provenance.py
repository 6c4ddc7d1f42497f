"""Where a report's inputs came from."""

import hashlib
import os
import platform
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from eigentree.checks import Analysis
from eigentree.files import Selection, content_hash, csv_text, graph_bytes
from eigentree.reference import table_bytes
from eigentree.seriation import in_degrees

_PACKAGES = ("eigentree", "numpy", "scipy", "numba", "networkx", "pandas")

GRAPH, TABLE = "observed.graphml", "table.parquet"
COUNTS, COORDINATES = "counts.csv", "coordinates.csv"


@dataclass(frozen=True)
class Input:
    """A file that the command reads. One that exists nowhere else brings its `content`."""

    words: tuple[str, ...]
    """How the command names it."""
    name: str
    sha256: str
    content: bytes | None = field(default=None, repr=False)


def file_input(path: Path, *words: str) -> Input:
    return Input(words, str(path), content_hash(path))


def file_inputs(
    observed: Path | None,
    models: list[tuple[str, Path]],
    tables: list[Path],
    null: bool,
    counts: Path | None,
    coordinates: Path | None,
    selection: Selection,
) -> list[Input]:
    """The inputs of an analysis that was made from the user's own files."""
    inputs = []
    if observed:
        like_an_option = str(observed).startswith("-")
        inputs.append(file_input(observed, f".{os.sep}" * like_an_option + str(observed)))
    inputs += [file_input(path, "--model", f"{name}={path}") for name, path in models]
    inputs += [file_input(path, "--table", str(path)) for path in tables]
    if null:
        inputs.append(Input(("--null",), "null models", "none: made afresh from a fixed seed"))
    if counts:
        inputs.append(file_input(counts, "--counts", str(counts), *selection.arguments()))
    if coordinates:
        inputs.append(file_input(coordinates, "--coordinates", str(coordinates)))
    return inputs


def exported_inputs(analysis: Analysis) -> list[Input]:
    """The inputs of an analysis that was made in memory, as files."""
    a = analysis
    files = [
        ([GRAPH], GRAPH, graph_bytes(a.observed, ".graphml")),
        (["--table", TABLE], TABLE, table_bytes(a.table)),
    ]
    if a.counts is not None:
        words = ["--counts", COUNTS, *exported_selection(a).arguments()]
        files.append((words, COUNTS, _csv(a.counts)))
    if a.coordinates is not None:
        files.append((["--coordinates", COORDINATES], COORDINATES, _csv(a.coordinates)))
    return [
        Input(tuple(words), name, hashlib.sha256(content).hexdigest(), content)
        for words, name, content in files
    ]


def exported_selection(analysis: Analysis) -> Selection:
    """It says what the exported counts are, so that reading them again needs no guess."""
    assert analysis.counts is not None
    types = f"column 2..column {1 + analysis.counts.shape[1]}"
    if analysis.coordinates is None:
        return Selection(header=1, names="column 1", types=(types,))
    degrees = in_degrees(analysis.coordinates)
    return Selection(
        header=1, names="column 1", types=(types,), units="degrees" if degrees else "metres"
    )


def versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}


def _csv(frame: pd.DataFrame) -> bytes:
    return csv_text(frame.rename_axis("assemblage").reset_index(allow_duplicates=True)).encode()
