"""The Ford, or battleship, diagram: each type's share along an order of assemblages."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigentree.figures.names import labels
from eigentree.figures.plot import Axis, Layer, Plot, stripes
from eigentree.figures.seriation.phases import Phases
from eigentree.figures.seriation.rows import LETTER, Rows
from eigentree.files import are_counts
from eigentree.seriation import Assemblages, Order
from eigentree.seriation.distances import proportions
from eigentree.seriation.frequency import frequencies
from eigentree.seriation.method import Method
from eigentree.support.errors import InputError, listed
from eigentree.support.types import Floats

_MOST_TYPES = 80
_GAP, _NARROWEST, _THINNEST = 2, 9, 1.2
"""In pixels: between columns, the least for a column under its name, and the least for a bar."""
_LEAST_ROOM = 560
_SLANT, _SLANT_UP_TO = 45, 16
_SHERDS_FOR_INTERVALS = 30
"""In a typical assemblage. With fewer, the intervals would fill the columns and hide the bars."""


def ford_diagram(counts: pd.DataFrame, order: Order | Sequence[Any] | None = None) -> Plot:
    """Centred bars on one scale, with the assemblages of `order` from top to bottom.

    Types run from the one that peaks first to the one that peaks last. A pale bar reaches the top
    of the 95% interval. A table of 0 and 1 is drawn as presence, with all bars alike. An `Order`
    that was compared with dates has them marked.
    """
    ford = Ford(counts, order)
    room = max(_LEAST_ROOM, 1.25 * ford.pitch * len(ford.types))
    rows, every = Rows(ford.names, ford.phases.starred), slice(None)
    return ford.plot(rows, every, ford.scale(every, room))


class Ford:
    """What the diagram shows, of which `plot` draws any block of rows and columns."""

    def __init__(self, counts: pd.DataFrame, order: Order | Sequence[Any] | None) -> None:
        filled = set(Assemblages.from_frame(counts).names)
        dating = order.dating if isinstance(order, Order) else None
        given = order.order if isinstance(order, Order) else order
        names = [name for name in counts.index if name in filled] if given is None else list(given)
        if not names or (missing := [name for name in names if name not in filled]):
            absent = listed(missing) if names else "an empty order"
            raise InputError(f"The counts hold no sherds for {absent}.")
        self.names, self.phases, table = names, Phases(names, dating), counts.to_numpy(float)
        self.values, shown = battleships(counts.loc[names].to_numpy(float), _MOST_TYPES)
        self.types = [str(name) for name in counts.columns[shown]]
        if len(shown) < self.values.shape[1]:
            self.types.append(f"{counts.loc[names].any().sum() - len(shown):,} others")
        self.presence = bool(np.isin(table, (0, 1)).all())
        self.sherds = are_counts(table) and not self.presence
        self.pale = self.sherds and bool(np.median(table.sum(axis=1)) >= _SHERDS_FOR_INTERVALS)
        """Whether the intervals are drawn."""
        self.pitch = _NARROWEST + _GAP if self.presence else 16
        """The least room for a type, on average, in which the bars can still be compared."""
        self._least = _NARROWEST if len(self.types) > _SLANT_UP_TO else 16
        self._outer = np.sign(self.values)
        """The width of all that is drawn in each cell, as a share."""
        if not self.presence:
            self._outer *= frequencies(self.values, Method(confidence=0.95 * self.pale)).high

    @property
    def header(self) -> tuple[int, float, float]:
        """The angle of the types' names, and how far they reach up and to the right."""
        angle = _SLANT if len(self.types) <= _SLANT_UP_TO else 90
        longest, turn = LETTER * max(map(len, labels(self.types))), math.radians(angle)
        return angle, max(longest * math.sin(turn) + 8, 18), longest * math.cos(turn)

    def scale(self, columns: slice, room: float) -> float:
        """The pixels for a whole assemblage, at which these columns fill the room."""
        rising = np.sort(self._outer[:, columns].max(axis=0))
        # With the k rarest at the least width, the others share what is left. The tightest decides.
        left = room - _GAP * len(rising) - self._least * np.arange(len(rising))
        return float((left / np.cumsum(rising[::-1])[::-1]).min())

    def plot(self, rows: Rows, columns: slice, scale: float, note: str = "") -> Plot:
        outer = self._outer[:, columns]
        widths = np.maximum(outer.max(axis=0) * scale, self._least) + _GAP
        centres, room = np.cumsum(widths) - widths / 2, float(widths.sum())
        row, column = np.nonzero(self.values[rows.part, columns])

        def bars(sizes: Floats, **look: Any) -> Layer:
            half = np.maximum(sizes[rows.part][row, column] * scale, _THINNEST) / 2
            boxes = centres[column] - half, row - 0.42, centres[column] + half, row + 0.42
            return Layer("quad", boxes, colour=np.array(rows.colours)[row], **look)

        angle, above, _ = self.header
        headers, top = labels(self.types)[columns], -0.5 - 5 / rows.step
        ends = centres + LETTER * math.cos(math.radians(angle)) * np.array([*map(len, headers)])
        right = max(room + self.phases.width, ends.max()) + 4
        solid = np.sign(self.values) if self.presence else proportions(self.values)
        guides = centres, -0.5, centres, len(rows.names) - 0.5
        layers = [
            stripes(0, room + self.phases.width, rows.named),
            Layer("segment", guides, alpha=0.14, width=0.6),
            *([bars(outer, alpha=0.28)] if self.pale else []),
            bars(solid[:, columns], tips=self._tips(rows, columns)),
            Layer("text", (centres, top, headers), align="left", angle=angle),
            *self.phases.layers(rows, room),
        ]
        label, ticks = "A bar marks a type that is present", {0.0: " "}
        if not self.presence:  # The axis is the diagram's scale bar.
            ruler = next((part for part in (0.1, 0.25, 0.5) if part * scale >= 36), 1.0)
            under = len(rows.names) - 0.5 + 5 / rows.step
            layers.append(Layer("segment", [(0, under, ruler * scale, under)], width=2.5))
            label, ticks = "Share of an assemblage", {0.0: "0", ruler * scale: f"{ruler:.0%}"}
        label += "; pale bars reach the top of the 95% interval" * self.pale
        notes = "  ".join(filter(None, [self.phases.note, rows.note, note]))
        return Plot(
            layers,
            title="Ford diagram",
            size=(round(rows.margin + right), rows.height(above) + 15 * bool(notes)),
            x=Axis(f"{label}\n{notes}".strip(), limits=(0, right), ticks=ticks),
            y=rows.axis(above),
        )

    def _tips(self, rows: Rows, columns: slice) -> dict[str, list[str]]:
        whole = self.values[rows.part]
        share, low, high = (part[:, columns] for part in frequencies(whole, Method())[:3])
        values, totals, types = whole[:, columns], whole.sum(axis=1), self.types[columns]
        cells = np.argwhere(values).tolist()
        tips = {"Assemblage": [str(rows.names[i]) for i, _ in cells]}
        tips["Type"] = [types[j] for _, j in cells]
        if not self.presence:
            tips["Share"] = [f"{share[i, j]:.1%}" for i, j in cells]
        if self.sherds:
            tips["Sherds"] = [f"{values[i, j]:,.10g} of {totals[i]:,.10g}" for i, j in cells]
            tips["Interval"] = [f"{low[i, j]:.1%} to {high[i, j]:.1%}" for i, j in cells]
        return tips


def battleships(values: Floats, most: int) -> tuple[Floats, list[int]]:
    """The columns to draw, earliest peak first, and where each was.

    Of more than `most` types, the rarest are pooled in a last column.
    """
    share = proportions(values)
    commonest = np.argsort(-share.sum(axis=0), kind="stable")[: values.any(axis=0).sum()]
    shown, pooled = np.split(commonest, [most - (len(commonest) > most)])
    peaks = np.arange(len(values)) @ share[:, shown] / share[:, shown].sum(axis=0)
    shown = shown[np.argsort(peaks)]
    others = [values[:, pooled].sum(axis=1)] if len(pooled) else []
    return np.ascontiguousarray(np.column_stack([values[:, shown], *others])), shown.tolist()
