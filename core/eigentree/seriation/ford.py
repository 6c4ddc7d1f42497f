"""The Ford, or battleship, diagram: each type's share along an order of assemblages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from markupsafe import Markup

from eigentree.aliases import Floats
from eigentree.figures.graph import _short
from eigentree.seriation.frequency import frequencies
from eigentree.seriation.method import Method

if TYPE_CHECKING:
    import pandas as pd

_MOST_TYPES = 16
_MOST_ROWS = 400
_LETTER = 6.2
_GAP, _NARROWEST = 7, 12


def ford_svg(
    counts: pd.DataFrame, order: Sequence[Any], size: tuple[int, int], colour: str
) -> Markup:
    """Centred bars on one scale, over 95% intervals where the table holds counts.

    Types run from the one that peaks first to the one that peaks last. The rarest of many are
    pooled, and a long order makes the drawing taller than `size`.
    """
    values, types = _columns(counts.loc[list(order[:_MOST_ROWS])])
    whole = not (values % 1).any()
    share, low, high, _ = frequencies(values, Method(confidence=0.95 if whole else 0))
    names = _short([str(name) for name in order[:_MOST_ROWS]])
    headers = [name if len(name) <= 20 else name[:19] + "…" for name in types]
    left = _LETTER * max(map(len, names)) + 10
    top = 0.72 * _LETTER * max(map(len, headers)) + 16
    right = size[0] - max(44, 0.6 * top)
    step = float(np.clip((size[1] - top - 26) / len(names), 12.5, 26))
    bottom = top + step * len(names)
    scale = (right - left - (_GAP + _NARROWEST) * len(types)) / high.max(axis=0).sum()
    widths = high.max(axis=0) * scale + _GAP + _NARROWEST
    centres = left + np.cumsum(widths) - widths / 2

    text = Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}" opacity="{}">{}</text>')
    header = Markup(
        '<text transform="translate({0:.1f} {1:.1f}) rotate(-45)">{3}<title>{4}</title></text>'
        '<path d="M{0:.1f} {1:.1f}m0 5V{2:.1f}" stroke="currentColor" opacity=".14"/>'
    )
    bar = Markup('<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" opacity="{}"/>')
    parts = [
        header.format(x, top - 6, bottom, *words)
        for x, *words in zip(centres, headers, types, strict=True)
    ]
    for row, name in enumerate(names):
        middle = top + step * (row + 0.5)
        parts.append(text.format(left - 8, middle + 4, "end", 1, name))
        if whole:
            parts.append(
                text.format(size[0] - 2, middle + 4, "end", 0.6, f"{values[row].sum():,.0f}")
            )
        for column in np.flatnonzero(values[row]):
            tip = f"{order[row]}, {types[column]}: {share[row, column]:.1%}"
            if whole:
                tip += f" ({values[row, column]:,.0f} sherds; 95% interval "
                tip += f"{low[row, column]:.1%} to {high[row, column]:.1%})"
            bars = (
                bar.format(centres[column] - w / 2, middle - 0.4 * step, w, 0.8 * step, opacity)
                for w, opacity in (
                    (high[row, column] * scale, 0.25),
                    (share[row, column] * scale, 1),
                )
            )
            group = Markup('<g fill="{}">{}<title>{}</title></g>')
            parts.append(group.format(colour, Markup().join(bars), tip))

    ruler = 0.1 if scale > 150 else 0.5
    parts.append(bar.format(left, bottom + 11, ruler * scale, 4, 0.6))
    caption = f"{ruler:.0%} of an assemblage"
    if len(order) > _MOST_ROWS:
        caption += f". Only the first {_MOST_ROWS} are shown."
    parts.append(text.format(left + ruler * scale + 6, bottom + 17, "start", 0.6, caption))
    if whole:
        parts.append(text.format(size[0] - 2, bottom + 17, "end", 0.6, "sherds"))
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" class="graph ford" role="img" fill="currentColor" '
        'aria-label="Ford diagram" viewBox="0 0 {} {:.0f}" font-size="11">{}</svg>'
    ).format(size[0], max(size[1], bottom + 24), Markup().join(parts))


def _columns(rows: pd.DataFrame) -> tuple[Floats, list[str]]:
    """The counts of the types to show, and their names."""
    values = rows.to_numpy(float)
    share = values / values.sum(axis=1, keepdims=True)
    commonest = np.argsort(-share.sum(axis=0), kind="stable")[: values.any(axis=0).sum()]
    shown, pooled = np.split(commonest, [_MOST_TYPES - (len(commonest) > _MOST_TYPES)])
    shown = shown[np.argsort(np.arange(len(rows)) @ share[:, shown] / share[:, shown].sum(axis=0))]
    columns, names = [values[:, shown]], [str(name) for name in rows.columns[shown]]
    if len(pooled):
        columns.append(values[:, pooled].sum(axis=1, keepdims=True))
        names.append(f"{len(pooled):,} others")
    return np.ascontiguousarray(np.hstack(columns)), names
