"""Graph files, count tables and coordinates, as other programs and people write them.

`docs/formats.md` says what is accepted. The way from bytes to a result is

    text, excel -> sheets, rows -> layout, totals -> counts
                             |---> coordinates
                             '---> tabular, matrices --.
    text -> gml, markup, pajek, nodelink -----------> draft -> graphs <- folders
"""

from eigentree.files.coordinates import read_coordinates
from eigentree.files.counts import read_counts, require_counts
from eigentree.files.folders import content_hash
from eigentree.files.graphs import read_graph, read_graphs
from eigentree.files.sheets import sheet_names
from eigentree.files.text import decode
from eigentree.files.writing import csv_text, graph_bytes, write_graph

__all__ = [
    "content_hash",
    "csv_text",
    "decode",
    "graph_bytes",
    "read_coordinates",
    "read_counts",
    "read_graph",
    "read_graphs",
    "require_counts",
    "sheet_names",
    "write_graph",
]
