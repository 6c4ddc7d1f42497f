"""A graph as a file states it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from eigentree.files.numbers import Exact, measurements
from eigentree.files.repairs import Repairs, excerpt
from eigentree.support import limits
from eigentree.support.errors import InputError

Attributes = Mapping[str, str]
"""What a file says of one node or edge, under lower-case keys."""

SERIATION = {"method": "seriation", "confidence": "seriation_level", "threshold": "seriation_step"}
"""What `seriate` records on a graph, and its keys in a file, where "method" could mean anything."""

TWO_MODES = "The network has two kinds of node, which were read as one graph"


def require_plausible(nodes: int, characters: int) -> None:
    """Nodes need not be listed, so a few bytes could otherwise ask for any amount of memory."""
    most = min(max(limits.SPECTRUM_NODES, characters), limits.GRAPH_PARTS)
    limits.require_at_most(nodes, most, "vertices declared")


@dataclass
class RawGraph:
    """Every format is parsed into one of these, so that all get the same repairs."""

    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)
    about: Attributes = field(default_factory=dict)
    """What the file says of the graph as a whole."""
    directed: bool = False
    trust_point: bool = True
    doubt: str | None = None
    """Why no tree can be called the lightest, if the file leaves out edges that may weigh 0."""

    def add_node(self, identifier: str | None, attributes: Attributes) -> None:
        if not identifier:
            raise InputError(f"Node number {len(self.nodes) + 1} has no id.")
        if identifier in self.nodes:
            raise InputError(f"Two nodes have the id {excerpt(identifier)}.")
        self.nodes[identifier] = attributes

    def add_edge(self, source: str | None, target: str | None, attributes: Attributes) -> None:
        if not source or not target:
            raise InputError(f"Edge number {len(self.edges) + 1} lacks a source or a target.")
        self.edges.append((source, target, attributes))

    def declare(self, sizes: list[int], characters: int, repairs: Repairs) -> list[list[str]]:
        """Add numbered nodes: of one kind, or the rows and the columns of a two-mode network."""
        require_plausible(sum(sizes), characters)
        kinds = ("row ", "column ") if len(sizes) == 2 else ("",)
        if len(sizes) == 2:
            repairs.note(TWO_MODES)
        sides = [[f"{kind}{i + 1}" for i in range(n)] for kind, n in zip(kinds, sizes, strict=True)]
        self.nodes |= {node: {} for side in sides for node in side}
        return sides

    def add_matrix(
        self,
        nodes: Sequence[str],
        cells: Sequence[Sequence[str]],
        columns: Sequence[str] | None = None,
    ) -> None:
        """Add the edges of an adjacency matrix, or of one triangle of it. Blank or 0 is none."""
        values = measurements(chain.from_iterable(cells), trust_point=self.trust_point)
        present = {text for text, value in values.items() if value != 0}
        count = sum(sum(map(present.__contains__, row)) for row in cells)
        limits.require_at_most(count, limits.GRAPH_PARTS, "edges in the matrix")
        entries = [
            (i, j, values[text])
            for i, row in enumerate(cells)
            for j, text in enumerate(row)
            if text in present
        ]
        self.add_entries(nodes, nodes if columns is None else columns, entries)

    def add_entries(
        self, rows: Sequence[str], columns: Sequence[str], entries: list[tuple[int, int, float]]
    ) -> None:
        """Add a matrix's entries that are not 0. Where rows are columns, two make one edge."""
        # A matrix of 0 and 1 says which edges exist, and gives them no weights.
        weighted = any(value != 1 for *_, value in entries)
        square = rows == columns
        found = {(i, j): value for i, j, value in entries} if square else {}
        triangle = all(i <= j for i, j in found) or all(i >= j for i, j in found)
        for i, j, value in entries:
            mirrored = repr(found.get((j, i))) == repr(value)
            self.directed |= not mirrored and not triangle
            if i <= j or not mirrored:
                self.add_edge(rows[i], columns[j], {"weight": Exact.of(value)} if weighted else {})

    def drop_groups(self, groups: Sequence[str], repairs: Repairs) -> None:
        """Remove the boxes that yEd draws round nodes, but for those that edges lead to."""
        linked = {end for edge in self.edges for end in edge[:2]} if groups else set()
        for group in groups:
            if group not in linked:
                del self.nodes[group]
                repairs.note("Groups were replaced by the nodes in them", excerpt(group))

    def imply_nodes(self) -> list[str]:
        """Add the nodes that only edges mention, and list them."""
        ends = dict.fromkeys(end for edge in self.edges for end in edge[:2])
        implied = [end for end in ends if end not in self.nodes]
        self.nodes.update({end: {} for end in implied})
        return implied
