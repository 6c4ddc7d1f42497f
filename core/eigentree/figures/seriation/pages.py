"""The Ford diagram for print: in black and grey, on as many pages of a journal as it takes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from eigentree.figures.in_print import pdf_bytes, picture_bytes
from eigentree.figures.plot import FONT_SIZE, INK, Plot
from eigentree.figures.seriation.ford import Ford
from eigentree.figures.seriation.rows import Rows
from eigentree.seriation import Order

PAGE = (657, 869)
"""174 by 230 mm, in pixels."""
_ZOOMS = (0.86, 0.73)
"""They give the types' names 7 and 6 points. The smaller is taken only if it saves a page."""
_UNDER = 75
"""The scale bar and the notes, in pixels."""


def ford_pages(
    counts: pd.DataFrame, order: Order | Sequence[Any] | None = None, *, grey: bool = True
) -> list[Plot]:
    """`ford_diagram` in pages, all on one scale, that have every row and its name."""
    ford = Ford(counts, order)
    rows = Rows(ford.names, ford.phases.starred, slice(None))
    plans = (_plan(ford, rows, zoom) for zoom in _ZOOMS)
    zoom, room, down, across = min(plans, key=lambda plan: len(plan[2]) * len(plan[3]))
    scale = min(ford.scale(columns, room) for columns in across)
    blocks = [(part, columns) for columns in across for part in down]
    pages = []
    for number, (part, columns) in enumerate(blocks, start=1):
        note = f"Page {number} of {len(blocks)}: rows {part.start + 1:,} to {part.stop:,}"
        note += f", types {columns.start + 1} to {columns.stop}" * (len(across) > 1) + "."
        rows = Rows(ford.names, ford.phases.starred, part)
        if grey:
            rows.colours = [INK] * len(rows.names)
        plot = ford.plot(rows, columns, scale, note * (len(blocks) > 1))
        pages.append(_zoomed(plot, zoom))
    return pages


def ford_files(
    counts: pd.DataFrame, order: Order | Sequence[Any] | None, name: str
) -> dict[str, bytes]:
    """The files of `ford_pages`, by name: one "ford.pdf", or "ford.svg", "ford-2.svg" and so on."""
    pages, path = ford_pages(counts, order), PurePath(name)
    if path.suffix.lower() == ".pdf":
        return {name: pdf_bytes(pages)}
    more = (str(path.with_stem(f"{path.stem}-{number + 1}")) for number in range(1, len(pages)))
    contents = (picture_bytes(page, path.suffix) for page in pages)
    return dict(zip([name, *more], contents, strict=True))


def _plan(ford: Ford, rows: Rows, zoom: float) -> tuple[float, float, list[slice], list[slice]]:
    """The zoom, the room for the types, and the blocks of rows and of columns."""
    _, above, overhang = ford.header
    room = PAGE[0] / zoom - rows.margin - max(ford.phases.width, overhang) - 5
    room = max(room, 17 * ford.pitch + 50)  # Names that are long and alike leave too little.
    height = max(PAGE[1] / zoom - above - _UNDER, 300)
    down = _shared_out(len(rows.names), height / rows.step)
    return zoom, room, down, _shared_out(len(ford.types), room / ford.pitch)


def _shared_out(count: int, most: float) -> list[slice]:
    ends = np.linspace(0, count, math.ceil(count / int(most)) + 1).round().astype(int)
    return [slice(*pair) for pair in pairwise(ends.tolist())]


def _zoomed(plot: Plot, zoom: float) -> Plot:
    layers = [
        replace(layer, size=zoom * layer.size) if layer.shape == "text" else layer
        for layer in plot.layers
    ]
    x, y = (replace(axis, size=zoom * FONT_SIZE) for axis in (plot.x, plot.y))
    return replace(plot, layers=layers, x=x, y=y, size=(zoom * plot.size[0], zoom * plot.size[1]))
