"""Which format a graph file has, by its name and by how it begins."""

import re

from eigentree.files.folders import path_of
from eigentree.files.graphs.neighbours import is_lgl

_SUFFIXES = {
    "gml": (".gml",),
    "xml": (".graphml", ".graphmlz", ".gexf", ".xgmml", ".xml"),
    "json": (".json", ".cyjs"),
    "pajek": (".net", ".paj", ".pajek"),
    "sif": (".sif",),
    "dot": (".dot", ".gv"),
    "newick": (".nwk", ".newick", ".tre", ".tree", ".nhx", ".treefile"),
    "matrix market": (".mtx", ".mm"),
    "dl": (".dl",),
    "lgl": (".lgl",),
    "table": (
        *(".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ""),
        *(".edges", ".edgelist", ".el", ".ncol", ".adj"),
    ),
}
_FORMATS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
UNREAD = (
    *(".adjlist", ".gdf", ".leda", ".gw", ".g6", ".tgf", ".gephi", ".cys", ".cx", ".cx2"),
    *(".gpickle", ".bz2", ".xz", ".zip", ".tar", ".tgz"),
)
"""These hold graphs, so they are refused: passing over them would lose some."""

_OPENINGS = {
    "xml": re.compile(r"\s*+<(?:\?xml|!--|!DOCTYPE|graphml|gexf)"),
    "json": re.compile(r'\s*+(?:\{\s*+"|\[\s*+[\[{])'),
    "gml": re.compile(r"(?:.*\n){0,20}?[ \t]*+graph\s*+\[", re.I),
    "pajek": re.compile(r"(?:\s*+[%#].*+)*+\s*+\*(?:vertices|network)", re.I),
    "matrix market": re.compile(r"\s*+%+ ?MatrixMarket", re.I),
    "konect": re.compile(r"\s*+%[ \t]*+(?:sym|asym|bip)(?:[ \t]++\w++)?+[ \t]*+\n", re.I),
    "dl": re.compile(r"\s*+dl[\s,]++(?:n[rcm]?|format)\s*+=", re.I),
    "dot": re.compile(
        r'(?:\s++|//.*+|#.*+|/\*(?s:.*?)\*/)*+(?:strict\s++)?(?:di)?graph\s*+(?:"[^"]*+"|\w*+)\s*+\{',
        re.I,
    ),
    "newick": re.compile(r"\s*+(?:\[[^\]]*+\]\s*+)?\([^;]*+;\s*+\Z"),
}


def suffix_of(name: str) -> str:
    """The ending that tells the format, which comes before any .gz."""
    return path_of(name.lower().removesuffix(".gz")).suffix


def format_of(name: str, text: str = "") -> str | None:
    # Content outranks the name: downloads and mail programs often add .txt or .xml.
    evident = (kind for kind, opening in _OPENINGS.items() if opening.match(text))
    return next(evident, "lgl" if is_lgl(text) else _FORMATS.get(suffix_of(name)))
