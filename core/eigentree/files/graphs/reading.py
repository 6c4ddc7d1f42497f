"""Reading one graph file, of any format."""

from collections.abc import Callable

from eigentree.files.folders import is_collection, load_file, name_of, path_of
from eigentree.files.graphs.dot import parse_dot
from eigentree.files.graphs.finishing import finish
from eigentree.files.graphs.formats import UNREAD, format_of, suffix_of
from eigentree.files.graphs.gml import parse_gml
from eigentree.files.graphs.konect import parse_konect
from eigentree.files.graphs.matrix_market import parse_matrix_market
from eigentree.files.graphs.neighbours import parse_lgl, parse_sif
from eigentree.files.graphs.nodelink import parse_json
from eigentree.files.graphs.pajek import parse_pajek
from eigentree.files.graphs.raw import RawGraph
from eigentree.files.graphs.tabular import parse_edge_text, parse_table
from eigentree.files.graphs.trees import parse_newick
from eigentree.files.graphs.ucinet import parse_dl
from eigentree.files.graphs.xml_formats import parse_xml
from eigentree.files.markup import declared_text
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.sheets import is_workbook, refuse_other_programs, tables_in
from eigentree.files.text import text_of
from eigentree.support.errors import InputError
from eigentree.support.types import Graph
from eigentree.support.uploads import PathOrUpload, Upload

_PARSERS: dict[str | None, Callable[[str, Repairs], RawGraph]] = {
    "gml": parse_gml,
    "xml": parse_xml,
    "json": lambda text, _: parse_json(text),
    "pajek": lambda text, _: parse_pajek(text),
    "sif": lambda text, _: parse_sif(text),
    "lgl": lambda text, _: parse_lgl(text),
    "dot": lambda text, _: parse_dot(text),
    "newick": lambda text, _: parse_newick(text),
    "matrix market": parse_matrix_market,
    "dl": parse_dl,
    "konect": parse_konect,
}


def read_graph(source: PathOrUpload) -> Graph:
    """Open a graph file, such as GML, GraphML, Pajek, DOT or an edge list. It may be gzipped.

    The graph is simple and undirected, its nodes are strings and its `name` is the file's. Edges
    have a `weight`, and nodes an `x` and `y`, only where the file gives them. Each repair is
    reported as an `EigentreeWarning`.
    """
    if is_collection(source):
        raise InputError(f"{name_of(source)}: this is a folder or zip, and one graph is needed.")
    with Repairs() as repairs:
        return graph_of(load_file(source), repairs)


def graph_of(upload: Upload, repairs: Repairs) -> Graph:
    sheet = next(tables_in(upload, None)) if is_workbook(upload) else None
    with repairs.reading(upload.name):
        if sheet and sheet.others:
            repairs.note("Only the first of several sheets was read", excerpt(sheet.name))
        raw = parse_table(sheet.read(repairs), repairs) if sheet else _parse(upload, repairs)
        graph = finish(raw, repairs)
    graph.name = path_of(upload.name).name
    return graph


def _parse(upload: Upload, repairs: Repairs) -> RawGraph:
    suffix = suffix_of(upload.name)
    if suffix in UNREAD:
        raise InputError(
            f"Files ending in {suffix} are not read here. Unpack it, or save the graph as GML, "
            "GraphML, GEXF, Pajek, JSON or an edge list."
        )
    if suffix == ".xls":
        refuse_other_programs(upload)
    text = declared_text(upload.content) or text_of(upload.content, repairs)
    if not text.strip():
        raise InputError("The file is empty.")
    return _PARSERS.get(format_of(upload.name, text), parse_edge_text)(text, repairs)
