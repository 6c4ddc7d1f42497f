"""The numbers in a table's cells, and whether they are counts."""

from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from eigentree.files.numbers import DASHES, Merged, Values, ambiguity, doubtful, readings
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.layout import Layout
from eigentree.files.tables.presence import PRESENT
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.selection import typed
from eigentree.files.tables.totals import are_shares
from eigentree.support.errors import InputError, warn
from eigentree.support.types import Floats

_LARGEST = 1e15
"""Past this, floating point no longer holds every whole number."""


def are_counts(values: ArrayLike) -> bool:
    """Whether a table holds counts. A sherd shared between two types is half of each."""
    table = np.atleast_2d(np.asarray(values, dtype=float))
    if not (halves := np.count_nonzero(table % 1)):
        return True
    if (2 * table % 1).any():
        return False
    sums = table.sum(axis=1)
    # Shares may all be halves by chance, but then halves are common.
    return not (are_shares(sums) and (sums.max() < 2 or 3 * halves > np.count_nonzero(table)))


def require_counts(frame: pd.DataFrame, purpose: str) -> None:
    """Refuse percentages. `purpose` begins the message, and reads like "Resampling"."""
    values = frame.to_numpy(dtype=float)
    if not are_counts(values):
        row, column = np.argwhere(2 * values % 1 if (2 * values % 1).any() else values % 1)[0]
        raise InputError(
            f"{purpose} needs counts of sherds, and this table holds percentages or fractions "
            f"({values[row, column]:g} in row {frame.index[row]!r})."
        )
    sums = values.sum(axis=1)
    # Percentages that come out in halves were not rounded, so they would add up exactly.
    if len(values) > 2 and are_shares(sums) and (not (values % 1).any() or (sums == 100).all()):
        warn(f"{purpose} needs counts of sherds, and these rows add up like percentages.")


def values_of(layout: Layout, roles: Roles) -> Floats:
    def refusal(row: int, column: int, fault: str) -> InputError:
        title, line = typed(roles.word(layout.columns[column])), layout.rows[row].line
        whole = f"the column with --drop {title}, or " if layout.kinds is None else ""
        return InputError(
            f"{layout.place(row, column)}{excerpt(layout.cells[row][column])} {fault} "
            f'Or leave out {whole}the row with --drop "line {line}".'
        )

    for row, cells in enumerate(layout.cells if layout.separator is None else ()):
        if Merged in (kinds := list(map(type, cells))):
            fault = "is merged across several cells. Unmerge them and give each its own count."
            raise refusal(row, kinds.index(Merged), fault)
    texts = dict.fromkeys(chain.from_iterable(layout.cells))
    zeros = dict.fromkeys(("", *DASHES), 0.0)
    if any(dash in texts for dash in DASHES):
        roles.repairs.note("Dashes and lone points were read as 0")
    found = {mark: values | zeros for mark, values in readings(texts).items()}
    values = next(iter(found.values()))
    for text in texts:
        if text not in values:
            fault = "is not a number. Write the count, or 0 if there were none."
            if text.lower() in PRESENT:
                fault = "marks presence among counts. Write the count, or use marks throughout."
            if text.startswith("="):
                fault = "is a formula with no value. Recalculate it in a spreadsheet, and save."
            raise refusal(*layout.find(text), fault)
        if not 0 <= values[text] <= _LARGEST:
            raise refusal(*layout.find(text), "cannot be a count. Correct it.")
    if percent := next((text for text in texts if text.endswith("%")), None):
        plain = next((t for t in texts if values[t] and not t.endswith("%")), None)
        if plain:
            fault = f"is a percentage, and {excerpt(plain)} is not. Use one or the other."
            raise refusal(*layout.find(percent), fault)
    array = _array(layout, values) if len(found) == 1 else _settle(layout, found, roles.repairs)
    # As fractions, even whole percentages can no longer be mistaken for counts.
    return array / 100 if layout.in_percent and not percent and array.max() > 1 else array


def _array(layout: Layout, values: Values) -> Floats:
    flat = np.fromiter(map(values.__getitem__, chain.from_iterable(layout.cells)), float)
    return flat.reshape(len(layout.names), len(layout.types))


def _settle(layout: Layout, found: dict[str, Values], repairs: Repairs) -> Floats:
    """Decide what 1,234 or 1.234 means from the rest of the table, or refuse to."""
    text = doubtful(found["."], found[","]) or ""
    mark, other = ".," if "." in text else ",."
    decimals, thousands = _array(layout, found[mark]), _array(layout, found[other])
    sums = decimals.sum(axis=1)
    # One column may be a total or a sample size.
    if are_shares(sums) or are_shares(sums - decimals.T).any():
        return decimals
    plain = decimals[decimals == thousands]
    # Whoever groups thousands does so throughout, and small counts then stand bare beside them.
    # Points group them only where semicolons separate the cells.
    if plain.any() and plain.max() < 1000 and (mark == "," or layout.separator == ";"):
        repairs.note(f"{mark!r} was read as separating thousands", excerpt(text))
        return thousands
    error = ambiguity(text, layout.place(*layout.find(text)))
    raise InputError(f"{error} If the column is no type, use --drop.")
