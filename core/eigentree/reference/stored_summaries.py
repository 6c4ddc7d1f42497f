"""The summaries of a whole reference table: those that it stores, and those that its runs give.

A column's name carries the summary's name and version. So two definitions are never mixed, even
in a table that was joined, or rewritten without its metadata.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from eigentree.reference.rows import SUMMARIES_PREFIX, filled, flat_edges, require_measurable
from eigentree.summaries.groups import SUMMARIES, blank, summarise_counts, summarise_graphs
from eigentree.summaries.matrices import portions
from eigentree.summaries.observation import Data
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress
from eigentree.support.types import Bools, Floats

_NEEDS = {"graph": "nodes", "counts": "run_counts", "map": "run_map", "dates": "run_dates"}

_FORMAT_2 = {
    "summaries_v2082662260_graph": {
        "Laplacian spectrum": 19,
        "log weighted spectrum": 19,
        "log edge weight": 7,
        "degree": 7,
        "density": 1,
        "clustering": 1,
    },
    "summaries_v2082662260_counts": {
        "diversity": 7,
        "richness": 7,
        "pooled diversity": 1,
        "share of the commonest types": 6,
        "log distance between assemblages": 7,
        "log Fst": 1,
        "log correspondence axis": 6,
    },
    "summaries_v2082662260_map": {
        "correlation of type distance with map distance": 1,
        "type distance by map distance": 5,
    },
}
"""Each of its columns holds version 1 of several summaries, of these widths, end to end."""


def column_name(name: str) -> str:
    return f"{SUMMARIES_PREFIX}{SUMMARIES[name].version}_{name}"


def available(rows: pa.Table) -> list[str]:
    """The summaries that every usable run holds, or has the means to compute."""
    usable = np.asarray(rows["nodes"]) > 0
    return [
        name
        for name, summary in SUMMARIES.items()
        if _within_reach(rows, name)[usable].all() and (usable.any() or summary.group == "graph")
    ]


def gather(
    rows: pa.Table, names: list[str], observation: Callable[[int], Data], progress: Progress
) -> dict[str, Floats]:
    """A matrix for each of `names`. Only the values that the table lacks are computed."""
    nodes = np.asarray(rows["nodes"])
    found = {name: _stored(rows, name) for name in names}
    lacking = {name: (nodes > 0) & ~_holds(rows, name) for name in names}
    todo = np.flatnonzero(np.any([*lacking.values()], axis=0))
    if todo.size:
        require_measurable(rows)
    for portion in portions(nodes[todo]):
        progress(portion.start, len(todo))
        some = todo[portion]
        wanted = [name for name in names if lacking[name][some].any()]
        stretch = rows.select(["source", "target", "weight"])[some[0] : some[-1] + 1]
        edges = flat_edges(stretch.take(some - some[0]))
        for name, lines in summarise_graphs(nodes[some], edges, wanted).items():
            found[name][some[lacking[name][some]]] = lines[lacking[name][some]]
        if wanted := [name for name in wanted if SUMMARIES[name].group != "graph"]:
            for done, row in enumerate(some.tolist(), portion.start):
                progress(done, len(todo))
                if missing := [name for name in wanted if lacking[name][row]]:
                    for name, line in summarise_counts(observation(row), missing).items():
                        found[name][row] = line
    return {name: matrix.astype(float) for name, matrix in found.items()}


def _places(name: str) -> Iterator[tuple[str, int, int]]:
    """Each column that may hold a summary: its name, its width, and where the summary starts."""
    for column, widths in _FORMAT_2.items():
        if name in widths and SUMMARIES[name].version == 1:
            yield column, sum(widths.values()), sum([*widths.values()][: [*widths].index(name)])
    yield column_name(name), len(SUMMARIES[name].parts), 0


def _holds(rows: pa.Table, name: str) -> Bools:
    held: Bools = np.any([filled(rows, column) for column, _, _ in _places(name)], axis=0)
    return held


def _within_reach(rows: pa.Table, name: str) -> Bools:
    computable = filled(rows, _NEEDS[group := SUMMARIES[name].group])
    return _holds(rows, name) | computable & (group == "graph" or filled(rows, "run_counts"))


def _stored(rows: pa.Table, name: str) -> Floats:
    matrix = blank(name, rows.num_rows)
    for column, width, start in _places(name):
        if (held := filled(rows, column)).any():
            cells = rows[column].combine_chunks()
            if (cells.value_lengths().drop_null().to_numpy() != width).any():
                raise InputError(
                    f"The table's column {column!r} needs {width} numbers in each row."
                )
            values = cells.flatten().to_numpy(zero_copy_only=False).reshape(-1, width)
            matrix[held] = values[:, start : start + matrix.shape[1]]
    return matrix
