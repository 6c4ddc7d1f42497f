"""Rows and columns that sum up a table, and so are no assemblage or type."""

import re

import numpy as np

from eigentree.aliases import Bools, Floats

_CERTAIN = re.compile(
    r"(.*[\W_])?(sub|grand|row|col|column)?totals?([\W_].*)?"
    r"|((row|col|column)[\W_]?)?(sums?|means?)([\W_]+(of .*|n|all|sherds)\W*)?\W*"
    r"|(summe|gesamt|gesamtsumme|gesamtergebnis|insgesamt|somme|totaux|suma|soma|summa|totale"
    r"|totales|totaal|totalt|toplam|razem|celkem|итого|всего|合计|合計|σ|∑|average|median"
    r"|sample[\W_]?size|percent|percentage|%)\W*",
    re.I,
)
_LIKELY = re.compile(r"(|n|all\b.*|overall|count|sherds|size|tot|combined|unnamed.*)\W*", re.I)


def names_a_total(name: str) -> bool:
    return len(name) < 100 and bool(_CERTAIN.fullmatch(name))


def adds_up(names: list[str], values: Floats) -> Bools:
    """Which rows of `values` are the sum of the others, or the sample size of percentages."""
    others = values.sum(axis=0) - values
    parts = int(values.any(axis=1).sum()) - 1
    likely = np.array([len(name) < 100 and bool(_LIKELY.fullmatch(name)) for name in names], bool)
    # Each percentage was rounded on its own.
    slack = 0.01 * values if (values % 1).any() else 0.0
    equal = (np.abs(values - others) <= slack).all(axis=1) & values.any(axis=1)
    # In a small table one real row can be the sum of the others by chance.
    beyond_chance = parts >= 3 and values.any(axis=0).sum() >= 3
    found: Bools = equal & (likely | beyond_chance) & (parts >= 2)
    if parts >= 2 and not found.any():
        found = likely & are_shares(others)
    return found


def are_shares(sums: Floats) -> Bools:
    """Whether all the `sums` along the last axis are 100, or all are 1, but for rounding."""
    return np.asarray(
        (np.abs(sums - 100) <= 2).all(axis=-1) | (np.abs(sums - 1) <= 0.02).all(axis=-1)
    )
