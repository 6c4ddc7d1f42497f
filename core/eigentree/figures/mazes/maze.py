"""A spanning tree as a picture: a maze on a grid, and nodes and links on any other graph."""

from __future__ import annotations

import io
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from eigentree.chains import Bound, DegreeBound, DepthBound, Draws, Schedule
from eigentree.chains.arguments import require_graph
from eigentree.chains.graphs import RootedGraph
from eigentree.figures.mazes.colours import GROUND, LINK, PATH, ROOT, TONES, gif_palette, tones
from eigentree.figures.mazes.places import MARGIN, NodePlaces
from eigentree.figures.mazes.shapes import Drawing, Strokes
from eigentree.support import limits
from eigentree.support.arguments import require_type, whole
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Bools, Floats, Graph, Ints, PathLike

_GIF_SIDE, _GIF_FRAMES = 480, 120
_PASSAGE = 0.62
_GIF_MILLISECONDS, _LAST_MILLISECONDS = 80, 2_000


@dataclass(frozen=True, eq=False)
class Maze:
    """A picture of a spanning tree, coloured by depth. Nodes that break the bound are orange.

    On a grid, the entrance is at the top left and the exit at the bottom right. On any other graph,
    the solution leads from the root to a deepest node.
    """

    _places: NodePlaces = field(repr=False)
    _parent: NDArray[np.integer] = field(repr=False)
    """The root's is a number that is no node's."""
    bound: Bound | None = None
    caption: str = ""
    clusters: bool = False
    """Whether colour tells the root's branches apart, in place of depth."""

    @classmethod
    def of(
        cls,
        tree: Graph,
        bound: Bound | None = None,
        *,
        graph: Graph | None = None,
        root: Hashable | None = None,
        caption: str = "",
        clusters: bool = False,
    ) -> Maze:
        """Picture `tree` from `root`, which by default is the one that its chain gave it.

        Give the `graph` that it spans to draw its other edges too, and to keep the nodes in place
        from one tree to the next. Nodes that all have an `x` and a `y` are drawn there.
        """
        if not isinstance(bound, DepthBound | DegreeBound | None):
            raise InputError(f"The bound must be a DepthBound or a DegreeBound, not {bound!r}.")
        require_graph(tree, "The tree")
        require_type(caption, str, "The caption")
        root = tree.graph.get("root") if root is None else root
        rooted = RootedGraph(tree if graph is None else graph, root)
        return cls(NodePlaces.of(rooted.graph), rooted.parents(tree), bound, caption, clusters)

    @staticmethod
    def caption_at(step: int, beta: float, depth: int) -> str:
        return f"step {step:,}     beta {beta:g}     depth {depth}"

    def svg(self, *, solution: bool = False) -> str:
        return self._drawing(solution).svg(self._pixels(640))

    def png(self, *, solution: bool = False) -> bytes:
        content = io.BytesIO()
        self._drawing(solution).image(self._pixels(1200)).save(content, "PNG")
        return content.getvalue()

    def save(self, path: PathLike, *, solution: bool = False) -> None:
        """Write an .svg or a .png file."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".svg", ".png"):
            raise InputError(f"{path}: {unknown('picture format', suffix, ['.svg', '.png'])}")
        svg = suffix == ".svg"
        content = self.svg(solution=solution).encode() if svg else self.png(solution=solution)
        write_bytes(path, content)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _pixels(self, least: int) -> int:
        """The longer side: enough to tell passages from walls on a big grid."""
        cells = int(self._places.points.max()) + 1
        return int(np.clip(cells * least // 150, least, limits.PICTURE_PIXELS))

    def _drawing(self, solution: bool) -> Drawing:
        places, nodes = self._places, np.arange(len(self._parent))
        parent = np.where(np.isin(self._parent, nodes), self._parent.astype(int), nodes)
        points, depth = places.points + MARGIN, _depths(parent)
        tone_of = tones(parent, depth, self.bound, self.clusters)
        size = places.size
        dot = _PASSAGE if places.shape else min(_PASSAGE, size.max() / 32)
        thick = dot if places.shape else dot / 3
        strokes = [Strokes("links", LINK, thick / 3, points[places.links].reshape(-1, 4))]
        # Each node colours the half of each edge that is nearer to it.
        halves = np.concatenate([self._halves(nodes, parent), self._halves(parent, nodes)])
        owners = np.concatenate([nodes, parent])
        ends = (0, len(parent) - 1) if places.shape else (int(depth.argmin()), int(depth.argmax()))
        doors = np.tile(points[list(ends)], 2) + np.array([[0, 0, 0, -1], [0, 0, 0, 1]]) * MARGIN
        for tone in np.unique(tone_of):
            colour = TONES[tone]
            strokes.append(Strokes("tree", colour, thick, halves[tone_of[owners] == tone]))
            if not places.shape:
                strokes.append(Strokes("nodes", colour, dot, np.tile(points[tone_of == tone], 2)))
        if places.shape:
            for name, door, node in zip(("entrance", "exit"), doors, ends, strict=True):
                strokes.append(Strokes(name, TONES[tone_of[node]], thick, door[None]))
        if solution:
            way = nodes[_ancestry(parent, ends[0]) ^ _ancestry(parent, ends[1])]
            lines = [self._halves(way, parent[way]), self._halves(parent[way], way)]
            path = np.concatenate([*lines, doors] if places.shape else lines)
            strokes.append(Strokes("rim", GROUND, 0.42 * dot, path))
            strokes.append(Strokes("solution", PATH, 0.26 * dot, path))
        root, width = np.tile(points[[depth.argmin()]], 2), max(1.3 * dot, size.max() / 70)
        for colour, share in ((ROOT, 1), (GROUND, 0.62), (ROOT, 0.36)):
            strokes.append(Strokes("root", colour, share * width, root))
        return Drawing(strokes, places, self.caption)

    def _halves(self, nodes: Ints, others: Ints) -> Floats:
        """Lines from `nodes` half way to `others`, by way of the border where a torus wraps."""
        points = self._places.points + MARGIN
        toward = points[others] - points[nodes]
        if self._places.shape:
            toward = np.where(np.abs(toward) > 1.5, -np.sign(toward), toward)
        return np.hstack([points[nodes], points[nodes] + toward / 2])


def write_gif(mazes: Iterable[Maze], path: PathLike, *, pixels: int | None = None) -> None:
    """Write a looping animation of `mazes`, with their captions, that rests on the last.

    `pixels` is the longer side. By default it suits the size of the graph.
    """
    require_type(mazes, Iterable, "The mazes")
    require_writable(path)
    write_bytes(path, gif_bytes(list(mazes), pixels))


def film(drawn: Draws, graph: Graph, bound: Bound | None, schedule: Schedule) -> list[Maze]:
    """The first chain's draws, or an even spread of them that ends on the last."""
    last, draws = Maze.of(drawn.tree(), bound, graph=graph), drawn.energy.shape[1]
    count = min(draws, _GIF_FRAMES, limits.GIF_PIXELS // last._pixels(_GIF_SIDE) ** 2)
    frames = []
    for draw in np.linspace(draws - 1, 0, count).round().astype(int)[::-1].tolist():
        step = drawn.burn + (draw + 1) * drawn.thin
        caption = Maze.caption_at(step, schedule.beta_at(step - 1), drawn.max_depth[0, draw])
        frames.append(replace(last, _parent=drawn.parent(0, draw), caption=caption))
    return frames


def gif_bytes(mazes: list[Maze], pixels: int | None, progress: Progress = silent) -> bytes:
    if not mazes:
        raise InputError("An animation needs at least one maze.")
    for maze in mazes:
        require_type(maze, Maze, "Each frame", "Make one with Maze.of(tree).")
    if pixels is None:
        pixels = mazes[0]._pixels(_GIF_SIDE)
    limits.require_at_most(whole(pixels, "The size in pixels", 16), limits.PICTURE_PIXELS, "pixels")
    limits.require_at_most(len(mazes) * pixels**2, limits.GIF_PIXELS, "pixels in the animation")
    palette = Image.new("P", (1, 1))
    palette.putpalette(gif_palette(any(maze.clusters for maze in mazes)))
    frames: list[Image.Image] = []
    for done, maze in enumerate(mazes):
        progress(done, len(mazes))
        image = maze._drawing(solution=False).captioned_image(pixels)
        if frames and image.size != frames[0].size:
            raise InputError("The mazes of an animation need one shape, and all a caption or none.")
        frames.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
    content = io.BytesIO()
    times = [_GIF_MILLISECONDS] * (len(frames) - 1) + [_LAST_MILLISECONDS]
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
    return content.getvalue()


def _depths(parent: Ints) -> Ints:
    """By pointer jumping: each round doubles how far up every node has counted."""
    depth: Ints = (parent != np.arange(len(parent))).astype(np.int64)
    for _ in range(len(parent).bit_length()):
        depth, parent = depth + depth[parent], parent[parent]
    return depth


def _ancestry(parent: Ints, node: int) -> Bools:
    """Marks `node` and all above it."""
    marked = np.zeros(len(parent), bool)
    while not marked[node]:
        marked[node] = True
        node = parent[node]
    return marked
