"""Graph files and CSV, as the readers here and other programs can open them."""

from __future__ import annotations

import codecs
import csv
import io
import json
import math
import re
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import networkx as nx

from eigentree.files.folders import name_of
from eigentree.files.graphs.raw import SERIATION
from eigentree.files.tables.rows import FORMULA_STARTS, INNER_CELL
from eigentree.support.arguments import require_type
from eigentree.support.atomic import write_bytes
from eigentree.support.errors import InputError, prefix_errors, unknown
from eigentree.support.types import Graph, PathLike

if TYPE_CHECKING:
    import pandas as pd

_STRUCTURAL = ("id", "label", "name", "source", "target")
_KEY = re.compile(r"[A-Za-z]\w*", re.ASCII)
_BARE_POINT = re.compile(r"^ *\w+ -?\d+\.(?=E)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graph(graph: Graph, path: PathLike) -> None:
    """Save `graph` as .gml, .graphml, .gexf, .json or a .csv edge list, by the path's ending.

    Nodes are saved as text, with their attributes that are numbers or text. The file is written
    whole or not at all.
    """
    with prefix_errors(name_of(path)):
        content = graph_bytes(graph, Path(path).suffix)
    write_bytes(path, content)


def graph_bytes(graph: Graph, suffix: str) -> bytes:
    """What `write_graph` would save in a file that ends in `suffix`, such as ".gml"."""
    require_type(graph, nx.Graph, "The graph")
    if suffix.lower() not in _WRITERS:
        raise unknown("ending for a graph file", suffix, _WRITERS)
    _WRITERS[suffix.lower()](_plain(graph), file := io.BytesIO())
    return file.getvalue()


def csv_text(frame: pd.DataFrame) -> str:
    """`frame` without its index. No header or cell can become a formula in a spreadsheet."""
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "iufb":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_inert).array)
    header = [_inert(str(title)) for title in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\n")


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    # Apostrophes already there get one more, so that the reader can always take one away.
    text = re.sub(rf"({INNER_CELL})(?='*+[-=+@])", r"\1'", cell.replace("\r", "\n"))
    return f"'{text}" if text.lstrip().lstrip("'").startswith(FORMULA_STARTS) else text


def _plain(graph: Graph) -> Graph:
    """A copy that every format can hold."""
    plain = graph.__class__()
    plain.graph.update(_scalars({to: graph.graph.get(key) for key, to in SERIATION.items()}))
    names = {node: _NOT_IN_XML.sub("\ufffd", str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise InputError("Two nodes have the same name when written as text.")
    plain.add_nodes_from((names[node], _scalars(given)) for node, given in graph.nodes(data=True))
    plain.add_edges_from((names[u], names[v], _scalars(d)) for u, v, d in graph.edges(data=True))
    return plain


def _scalars(attributes: Mapping[Any, Any]) -> dict[str, int | float | str]:
    kept: dict[str, int | float | str] = {}
    for key, value in attributes.items():
        if isinstance(key, str) and _KEY.fullmatch(key) and key.lower() not in _STRUCTURAL:
            if isinstance(value, str):
                kept[key] = _NOT_IN_XML.sub("\ufffd", value)
            elif isinstance(value, Integral) and key != "weight":
                kept[key] = int(value)
            elif isinstance(value, Real):
                kept[key] = float(value)
    return kept


def _json(graph: Graph, file: BinaryIO) -> None:
    document = nx.node_link_data(graph, edges="edges")
    for record in document["nodes"] + document["edges"]:
        # JSON has no NaN or infinity.
        record |= {
            k: str(v) for k, v in record.items() if isinstance(v, float) and not math.isfinite(v)
        }
    file.write(json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n")


def _gml(graph: Graph, file: BinaryIO) -> None:
    # NetworkX writes 1.E-300, and igraph wants a digit after the point.
    lines = (_BARE_POINT.sub(r"\g<0>0", line) for line in nx.generate_gml(graph))
    file.writelines(f"{line}\n".encode() for line in lines)


def _edge_list(graph: Graph, file: BinaryIO) -> None:
    for node in nx.isolates(graph):
        raise InputError(f"An edge list would lose {node!r}, which has no edge. Use .gml instead.")
    text = codecs.getwriter("utf-8")(file)
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["source", "target", "weight"])
    writer.writerows((_inert(u), _inert(v), d.get("weight")) for u, v, d in graph.edges(data=True))


_WRITERS: dict[str, Callable[[Graph, BinaryIO], None]] = {
    ".gml": _gml,
    ".graphml": nx.write_graphml_xml,
    ".gexf": nx.write_gexf,
    ".json": _json,
    ".csv": _edge_list,
}
GRAPH_SUFFIXES = tuple(_WRITERS)
