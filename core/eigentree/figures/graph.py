"""The node-link drawing, of an observed graph, a simulated one or a seriation on its map."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from markupsafe import Markup

from eigentree.figures.layout import layout
from eigentree.figures.names import printable, shorten
from eigentree.figures.palette import NEUTRAL
from eigentree.figures.placing import fit_frame, fit_map, place_labels
from eigentree.figures.plot import FONT_SIZE, Axis, Layer, Plot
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
    radius: float = 4.5

    def plot(self, title: str = "", caption: str = "") -> Plot:
        import holoviews as hv

        nodes = hv.Points(self._nodes(), vdims=["colour", "Node"])
        halos = nodes.iloc[[index for index, node in enumerate(self.at) if node in self.halos]]
        layers = [
            Layer(
                hv.Segments(self._edges(), vdims=["colour", "width", "Edge"]),
                alpha=self._edge_alpha,
                hover=["Edge"],
            ),
            Layer(hv.Segments(self.scale_bar)),
            Layer(halos, size=2 * _HALO * self.radius, alpha=_HALO_ALPHA),
            Layer(nodes, size=2 * self.radius, hover=["Node"]),
            Layer(hv.Labels(self.labels)),
        ]
        x = Axis(limits=(0, self.size[0]), visible=False)
        y = Axis(limits=(self.size[1], 0), visible=False)
        return Plot(layers, title or self._title, self.size, x, y, to_scale=True, caption=caption)

    def svg(self, *, clickable: bool = False) -> Markup:
        """The fast path, for what follows a slider. A node's `data-click` is its position."""
        tip = Markup("<title>{}</title>" if self.labels or clickable else "")
        lines = [_LINE.format(*edge, tip.format(note)) for *edge, note in self._edges()]
        marks = [_LINE.format(*bar, "currentColor", 1.5, "") for bar in self.scale_bar]
        marks += [_TEXT.format(*one) for one in self.labels]
        click = Markup(' data-click="{}"' if clickable else "")
        for index, (node, (x, y, colour, name)) in enumerate(
            zip(self.at, self._nodes(), strict=True)
        ):
            outline = 2 * (_HALO - 1) * self.radius, _HALO_ALPHA * (node in self.halos)
            marks.append(
                _DOT.format(x, y, self.radius, colour, *outline, click.format(index), name)
            )
        edges, rest = Markup().join(lines), Markup().join(marks)
        return _WHOLE.format(self._title, *self.size, FONT_SIZE, self._edge_alpha, edges, rest)

    @property
    def _title(self) -> str:
        return printable(self.graph.name or "Graph")

    @property
    def _edge_alpha(self) -> float:
        """Fainter in a dense graph, whose edges would merge into a blot."""
        per_node = self.graph.number_of_edges() / max(len(self.at), 1)
        return 0.65 / math.sqrt(max(per_node, 1))

    def _nodes(self) -> list[tuple[Any, ...]]:
        return [
            (*point.tolist(), self.node_colours.get(node, self.colour), printable(node))
            for node, point in self.at.items()
        ]

    def _edges(self) -> list[tuple[Any, ...]]:
        rows = []
        for u, v, values in islice(self.graph.edges(data=True), _EDGES_UP_TO):
            edge, weight = frozenset((u, v)), values.get("weight")
            note = self.edge_notes.get(edge, f"{weight:.4g}" if isinstance(weight, float) else "")
            colour = self.edge_colours.get(edge, self.colour)
            width = self.edge_widths.get(edge, self.radius / 2.4)
            name = printable(f"{u} – {v}: {note}" if note else f"{u} – {v}")
            rows.append((*self.at[u].tolist(), *self.at[v].tolist(), colour, width, name))
        return rows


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


def graph_svg(
    graph: Graph, colour: str = NEUTRAL, *, size: tuple[int, int] = (540, 280), names: bool = True
) -> Markup:
    return node_link(graph, size, names=names, colour=colour).svg()
