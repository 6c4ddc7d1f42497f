"""A maze as round-ended strokes, and those as SVG or as pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from PIL import Image, ImageDraw, ImageFont

from eigentree.figures.mazes.colours import GROUND, PATH, WITHIN
from eigentree.figures.mazes.places import MARGIN, NodePlaces
from eigentree.support.types import Floats

_ROUND_FROM = 3
"""The radius, in pixels."""
_SVG_FONT = 12
_SUPERSAMPLING = 3
_MOST_SUPERSAMPLED = 4_000
_WHOLE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {2:g} {3:g}" '
    'stroke-linecap="round">\n<title>{4}</title>\n'
    '<rect width="{2:g}" height="{3:g}" fill="{5}"/>\n{6}</svg>\n'
)
_NAMES = Markup(
    '<g transform="scale({:g})" font-family="sans-serif" font-size="{}" fill="{}" '
    'text-anchor="middle" stroke="{}" stroke-width="3" paint-order="stroke">\n{}</g>\n'
    '<g fill-opacity="0">\n{}</g>\n'
)


@dataclass(frozen=True, eq=False)
class Strokes:
    """Lines of one look, each a row of x0, y0, x1, y1. A line of no length is a dot."""

    name: str
    colour: str
    width: float
    lines: Floats


@dataclass(frozen=True)
class Drawing:
    """`strokes` are painted in order, under the names of the `places`."""

    strokes: Sequence[Strokes]
    places: NodePlaces
    caption: str

    def svg(self, pixels: int) -> str:
        path = Markup('<path class="{}" stroke="{}" stroke-width="{:g}" d="{}"/>\n')
        paths = [
            path.format(group.name, group.colour, group.width, _path_data(group.lines))
            for group in self.strokes
        ]
        if self.places.names:
            paths.append(self._names())
        inside, size = Markup().join(paths), self.places.size.tolist()
        return str(_WHOLE.format(*self._fit(pixels), *size, self.caption, GROUND, inside))

    def _names(self) -> Markup:
        """Those that are drawn, and every node's in full for pointing at."""
        tip = Markup('<circle cx="{:.2f}" cy="{:.2f}" r=".3"><title>{}</title></circle>\n')
        text = Markup('<text x="{:.1f}" y="{:.1f}" dy=".35em">{}</text>\n')
        named = zip(self.places.points + MARGIN, self.places.names, strict=True)
        tips = Markup().join(tip.format(*at, name) for at, name in named)
        # Browsers round a font of under a pixel, so the text is set large and then scaled.
        scale = self.places.font_size / _SVG_FONT
        texts = Markup().join(text.format(*at / scale, one) for at, one in self.places.labels)
        return _NAMES.format(scale, _SVG_FONT, PATH, GROUND, texts, tips)

    def image(self, pixels: int) -> Image.Image:
        # Pillow does not smooth lines, so they are drawn large and then shrunk.
        factor = int(np.clip(_MOST_SUPERSAMPLED // pixels, 1, _SUPERSAMPLING))
        width, height = self._fit(pixels)
        scale = factor * pixels / self.places.size.max()
        image = Image.new("RGB", (factor * width, factor * height), GROUND)
        pen = ImageDraw.Draw(image)
        for group in self.strokes:
            radius = max(round(group.width * scale) // 2, 1)
            lines = (group.lines * scale).round()
            if radius < _ROUND_FROM * factor and self.places.shape and group.name != "root":
                # Round ends would not show, and a rectangle is several times as quick to draw.
                upright = (lines[:, :2] == lines[:, 2:]).any(axis=1)
                corners = np.sort(lines[upright].reshape(-1, 2, 2), axis=1).reshape(-1, 4)
                for box in (corners + radius * np.array([-1, -1, 1, 1])).tolist():
                    pen.rectangle(box, group.colour)
                lines = lines[~upright]
            for x0, y0, x1, y1 in lines.tolist():
                pen.line((x0, y0, x1, y1), group.colour, 2 * radius + 1)
                pen.circle((x0, y0), radius, group.colour)
                pen.circle((x1, y1), radius, group.colour)
        if self.places.labels:
            import matplotlib  # Pillow's own font has few letters beyond English.

            size = max(self.places.font_size * scale, 1)
            file = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"
            font, rim = ImageFont.truetype(file, size), round(size / 8)
            for at, text in self.places.labels:
                x, y = at * scale
                pen.text((x, y), text, PATH, font, "mm", stroke_width=rim, stroke_fill=GROUND)
        return image.reduce(factor)

    def captioned_image(self, pixels: int) -> Image.Image:
        maze = self.image(pixels)
        if not self.caption:
            return maze
        size = max(pixels // 30, 11)
        image = Image.new("RGB", (maze.width, maze.height + 2 * size), GROUND)
        image.paste(maze)
        place, font = (maze.width / 2, maze.height + 0.6 * size), ImageFont.load_default(size)
        ImageDraw.Draw(image).text(place, self.caption, WITHIN[8], font, anchor="mm")
        return image

    def _fit(self, pixels: int) -> tuple[int, int]:
        size = self.places.size
        width, height = (max(round(side * pixels / size.max()), 1) for side in size.tolist())
        return width, height


def _path_data(lines: Floats) -> str:
    return "".join("M{:g} {:g}L{:g} {:g}".format(*line) for line in lines.round(2).tolist())
