"""Sizes past which input is refused, before memory is taken. All lie well above real use."""

from eigentree.support.errors import InputError

FILE_BYTES = 50_000_000
"""One graph, counts or coordinates file."""

ARCHIVE_BYTES = 1_000_000_000
"""A zip or a reference table on disk, and the unpacked content of a zip or folder."""

WORKBOOK_BYTES = 500_000_000
"""The unpacked content of an .xlsx file."""

ARCHIVE_FILES = 200_000
NESTING = 50
"""Brackets or tags inside a file, and folders inside a folder or zip."""

GRAPH_PARTS = 5_000_000
"""Nodes and edges together, of all the graph files that are opened at once."""

XML_TAGS = 2_000_000
TABLE_LINES = 2_000_000
TABLE_CELLS = 26_000_000
"""Cells of one sheet or text table, blank ones included."""

SPECTRUM_NODES = 5_000
"""A dense spectrum takes memory with the square of the nodes, and time with the cube."""

HEAVIEST_EDGE = 1e100
LIGHTEST_GRAPH = 1e-140
"""Under a weighted loss, bounds on a graph's greatest weight. Its square must fit in a double."""

NULL_NODES = 1_000
"""Null models are 3,000 trees, each with its spectrum."""

CHAIN_NODES = 2_000_000
CHAIN_EDGES = 8_000_000
CHAINS = 10_000
RUNS = 5_000_000
"""Rows of one reference table, and draws of one call to the sampler."""

TABLE_EDGES = 150_000_000
"""Edges, and also nodes, of all the graphs in one reference table together."""

PICTURE_PIXELS = 8_000
"""The longer side of a picture of a maze."""

GIF_PIXELS = 500_000_000
"""All the frames of an animation together."""

VIEW_SIDE = 301
VIEW_NODES = 5_000
VIEW_EDGES = 20_000
"""What the Chain view animates: the side of a grid, and the size of any other graph."""
VIEW_TEMPERED = 51 * 51
"""Nodes. On more, tuning the ladder would keep the view waiting for many seconds."""

ASSEMBLAGES = 2_000
TYPES = 5_000


def require_at_most(value: int, limit: int, what: str) -> None:
    """Refuse `value` if it is past `limit`. `what` reads like "nodes in big.gml"."""
    if value > limit:
        raise InputError(f"Too many {what}: {value:,}, and the limit is {limit:,}.")
