"""The node-link drawing, of an observed graph, a simulated one or a seriation on its map."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
from markupsafe import Markup

from eigentree.figures.layout import layout
from eigentree.figures.names import printable, shorten
from eigentree.figures.palette import NEUTRAL
from eigentree.figures.placing import fit_frame, fit_map, place_labels
from eigentree.figures.plot import FONT_SIZE, Layer, Plot, in_pixels
from eigentree.support.types import Floats, Graph

_AREA_PER_NAME, _AREA_PER_LETTER = 2_400, 260
"""In square pixels. Names in less room would hide the graph, so they are left to tooltips."""
_EDGES_UP_TO = 5_000
_HALO, _HALO_ALPHA = 1.9, 0.3
_BAR_INSET = 10

Edge = frozenset[Any]

_LINE = Markup('<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{:.1f}">{}</path>')
_TEXT = Markup('<text x="{:.1f}" y="{:.1f}" dy=".35em" fill="currentColor">{}</text>')
# The outline makes a node easier to hit, and shows as its halo.
_DOT = Markup(
    '<circle cx="{0:.1f}" cy="{1:.1f}" r="{2}" fill="{3}" stroke="{3}" stroke-width="{4:.1f}" '
    'stroke-opacity="{5}"{6}><title>{7}</title></circle>'
)
_WHOLE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" class="graph" role="img" aria-label="{}" '
    'viewBox="0 0 {} {}" stroke-linecap="round" font-size="{}" text-anchor="middle">'
    '<g stroke-opacity="{:.2f}">{}</g>{}</svg>'
)


@dataclass(frozen=True, eq=False)
class NodeLink:
    """A graph laid out in a box. `plot` and `svg` show the same marks."""

    graph: Graph
    size: tuple[int, int]
    at: Mapping[Any, Floats]
    labels: list[tuple[float, float, str]]
    scale_bar: list[tuple[float, float, float, float]]
    colour: str = NEUTRAL
    node_colours: Mapping[Any, str] = field(default_factory=dict)
    edge_colours: Mapping[Edge, str] = field(default_factory=dict)
    edge_widths: Mapping[Edge, float] = field(default_factory=dict)
    edge_notes: Mapping[Edge, str] = field(default_factory=dict)
    halos: Collection[Any] = ()
    """The nodes that `svg` rings."""
    radius: float = 4.5

    def plot(self, title: str = "Graph", caption: str = "") -> Plot:
        bar, names = Layer("segment", self.scale_bar), Layer("text", self.labels)
        plot = in_pixels([self._edges(), bar, self._nodes(), names], title, self.size)
        return replace(plot, caption=caption)

    def svg(self, *, clickable: bool = False) -> Markup:
        """The fast path, for what follows a slider. A node's `data-click` is its position."""
        edges: Any = self._edges()
        tip = Markup("<title>{}</title>" if self.labels or clickable else "")
        each = zip(edges.marks, edges.colour, edges.width, edges.tips["Edge"], strict=True)
        lines = [_LINE.format(*ends, *look, tip.format(note)) for ends, *look, note in each]
        marks = [_LINE.format(*bar, "currentColor", 1.5, "") for bar in self.scale_bar]
        marks += [_TEXT.format(*one) for one in self.labels]
        click = Markup(' data-click="{}"' if clickable else "")
        for index, (node, point) in enumerate(self.at.items()):
            look = self.radius, self.node_colours.get(node, self.colour)
            outline = 2 * (_HALO - 1) * self.radius, _HALO_ALPHA * (node in self.halos)
            marks.append(_DOT.format(*point, *look, *outline, click.format(index), printable(node)))
        title, inside = printable(self.graph.name or "Graph"), map(Markup().join, (lines, marks))
        return _WHOLE.format(title, *self.size, FONT_SIZE, edges.alpha, *inside)

    def _nodes(self) -> Layer:
        tints = [self.node_colours.get(node, self.colour) for node in self.at]
        points, tips = list(self.at.values()), {"Node": list(map(str, self.at))}
        return Layer("scatter", points, colour=tints, size=2 * self.radius, tips=tips)

    def _edges(self) -> Layer:
        ends, tints, widths, notes = [], [], [], []
        for u, v, values in islice(self.graph.edges(data=True), _EDGES_UP_TO):
            edge, weight = frozenset((u, v)), values.get("weight")
            note = self.edge_notes.get(edge, f"{weight:.4g}" if isinstance(weight, float) else "")
            ends.append((*self.at[u].tolist(), *self.at[v].tolist()))
            tints.append(self.edge_colours.get(edge, self.colour))
            widths.append(self.edge_widths.get(edge, self.radius / 2.4))
            notes.append(printable(f"{u} – {v}: {note}" if note else f"{u} – {v}"))
        # Fainter in a dense graph, whose edges would merge into a blot.
        alpha = 0.65 / math.sqrt(max(self.graph.number_of_edges() / max(len(self.at), 1), 1))
        return Layer("segment", ends, colour=tints, width=widths, alpha=alpha, tips={"Edge": notes})


def node_link(
    graph: Graph,
    size: tuple[int, int] = (540, 280),
    *,
    names: bool = True,
    on_map: bool = False,
    **looks: Any,
) -> NodeLink:
    """Lay out `graph` with names that avoid each other. `looks` are fields of the result."""
    texts = shorten(graph) if names else []
    if sum(max(_AREA_PER_NAME, _AREA_PER_LETTER * len(text)) for text in texts) > math.prod(size):
        texts = []
    margin = (44, 22) if texts else (9, 9)
    labels: list[tuple[float, float, str]] = []
    bar: list[tuple[float, float, float, float]] = []
    if on_map:
        points, (length, caption) = fit_map(graph, (size[0], size[1] - 2 * _BAR_INSET), margin)
        left, down = _BAR_INSET, size[1] - _BAR_INSET
        bar.append((left, down, left + length, down))
        labels.append((left + length + 8 + 0.3 * FONT_SIZE * len(caption), down, caption))
    else:
        points = fit_frame(layout(graph), size, margin)
    at = dict(zip(graph, points, strict=True))
    if texts:
        along = (np.linspace(at[u], at[v], 8) for u, v in islice(graph.edges(), 4 * len(graph)))
        places = place_labels(texts, points, np.vstack([points, *along]), size).tolist()
        labels += [(x, y, text) for (x, y), text in zip(places, texts, strict=True)]
    roomy = math.prod(size) > _AREA_PER_NAME * len(graph)
    return NodeLink(graph, size, at, labels, bar, radius=4.5 if roomy else 2.2, **looks)
