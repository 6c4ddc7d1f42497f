"""Rows and columns that sum up a table, and so are no assemblage or type."""

import re

import numpy as np

from eigentree.aliases import Bools, Floats
from eigentree.files.repairs import Repairs, quoted

_CERTAIN = re.compile(
    r"(.*[\W_])?(sub|grand|row|col|column)?totals?([\W_].*)?"
    r"|((row|col|column)[\W_]?)?(sums?|mean)([\W_]+(of .*|n|all|sherds))?\W*"
    r"|(summe|gesamt|gesamtsumme|gesamtergebnis|insgesamt|totaux|totale|totales|totaal|totalt"
    r"|toplam|celkem|итого|всего|合计|合計|σ|∑|average|sample[\W_]?size|percent|percentage|%)\W*",
    re.I,
)
_LIKELY = re.compile(
    r"(n|all\b.*|both|overall|count|sherds|size|tot|combined|somme|suma|soma|summa|razem)\W*", re.I
)
"""These could also be true names, so the numbers must bear them out."""

_LONGEST = 100


def names_a_total(name: str) -> bool:
    return len(name) < _LONGEST and bool(_CERTAIN.fullmatch(name))


def without_sums(names: list[str], values: Floats, what: str, repairs: Repairs) -> list[int]:
    """The rows of `values` that do not total the others. `what` is "row" or "column"."""
    others = values.sum(axis=0) - values
    parts, length = int(values.any(axis=1).sum()) - 1, int(values.any(axis=0).sum())
    # Each percentage was rounded on its own.
    slack = 0.01 * values if (values % 1).any() else 0.0
    equal = (np.abs(values - others) <= slack).all(axis=1)
    # A sample size exceeds the sum when rare types are not listed, or stands beside percentages.
    covers = (values >= others).all(axis=1) | (are_shares(others) & ~are_shares(values + others))
    kept = []
    for row, name in enumerate(names):
        outermost = row in (0, len(names) - 1)
        if parts < 2 or not values[row].any():
            total = False
        elif not name or name.startswith("Unnamed: "):
            total = equal[row] or bool(are_shares(others[row]) and (values[row] == 100).all())
        elif _LIKELY.fullmatch(name):
            total = equal[row] or (covers[row] and outermost)
        else:
            # In a small table one true row can be the sum of the others by chance.
            total = equal[row] and outermost and parts * length >= 9
            if equal[row] and not total and length > 2:
                repairs.note(f"A {what} equals the sum of the others, and was kept", quoted(name))
        if total:
            repairs.note(f"A {what} that totals the others was left out", quoted(name))
        else:
            kept.append(row)
    return kept


def are_shares(sums: Floats) -> Bools:
    """Whether all the `sums` along the last axis are 100, or all are 1, but for rounding."""
    return np.asarray(
        (np.abs(sums - 100) <= 2).all(axis=-1) | (np.abs(sums - 1) <= 0.02).all(axis=-1)
    )
