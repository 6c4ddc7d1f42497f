"""Rows and columns that sum up a table, and so are no assemblage or type."""

import re

import numpy as np

from eigentree.files.repairs import excerpt
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.selection import typed
from eigentree.support.errors import InputError
from eigentree.support.types import Bools, Floats

# Words that say only what was added up, as in "Grand total" or "Total no. of sherds".
_WHOLE = (
    r"(sub|grand|row|col|column|all|site|assemblage|type|sample|sherd|count|weight|n|no|of|k?g)s?"
)
_CERTAIN = re.compile(
    rf"\W*({_WHOLE}[\W_]*)*(totals?|sums?|mean)([\W_]+of .*|([\W_]*{_WHOLE})*)\W*"
    r"|(summe|gesamt|gesamtsumme|gesamtergebnis|insgesamt|totaux|totale|totales|totaal|totalt"
    r"|toplam|celkem|итого|всего|合计|合計|σ|∑|average|median|min|max|minimum|maximum"
    r"|sample[\W_]?size|(percent|percentage|%)( of .*)?)\W*",
    re.I,
)
# These can also be true names, such as Total Wreck, so the numbers must bear them out.
_MENTION = re.compile(r"(.*[\W_])?(sub|grand)?totals?([\W_].*)?", re.I)
_SIZE = re.compile(
    rf"(n|all( {_WHOLE})?|both|overall|count|sherds|size|tot|combined|somme|summ?a|razem)\W*", re.I
)

_LONGEST = 60
_TRIED = 12
_SUSPICIOUS, _BEYOND_CHANCE = 13, 20
"""The binary digits in which a row must agree with a sum. Small numbers agree by chance."""


def names_a_total(name: str) -> bool:
    return len(name) < _LONGEST and bool(_CERTAIN.fullmatch(name))


def mentions_a_total(name: str) -> bool:
    return names_a_total(name) or (len(name) < _LONGEST and bool(_MENTION.fullmatch(name)))


def without_sums(names: list[str], values: Floats, what: str, roles: Roles) -> list[int]:
    """The rows of `values` that do not total others. `what` is "row" or "column"."""
    repairs = roles.repairs
    vouched = [(what, name) in roles.kept for name in names]
    suspects = np.array([mentions_a_total(name) for name in names]) & ~np.array(vouched)
    parts = values * ~suspects[:, None]
    others, sizes = parts.sum(axis=0) - parts, parts.sum(axis=1)
    count = int(np.count_nonzero(sizes)) - 1
    # Each percentage was rounded on its own.
    slack = 0.01 * values if (values % 1).any() else 0.0
    equal = (np.abs(values - others) <= slack).all(axis=1) & (count > 1)
    # A sample size exceeds the sum when rare types are not listed, or stands beside percentages.
    covers = (values >= others).all(axis=1) | (are_shares(others) & ~are_shares(values + others))
    digits = np.log2(1 + values).sum(axis=1)
    telling = digits >= _BEYOND_CHANCE
    kept = []
    for row, name in enumerate(names):
        if vouched[row]:
            kept.append(row)
            continue
        outermost = row in (0, len(names) - 1)
        total = doubtful = False
        if not values[row].any():
            pass
        elif suspects[row]:
            total = equal[row] or _run(values[row], row, parts, sizes) > 0
            doubtful = _may_total(values[row], row, parts, sizes)
        elif not name or name.startswith("Unnamed: "):
            total = equal[row] or bool(are_shares(others[row]) and (values[row] == 100).all())
        # Beside M, N is one of a series of letters.
        elif _SIZE.fullmatch(name) and not (name == "N" and "M" in names):
            total = equal[row] or (covers[row] and outermost and count > 1)
        elif equal[row] and outermost:
            total, doubtful = telling[row], count > 2 and int(np.count_nonzero(values[row])) > 2
        elif digits[row] >= _SUSPICIOUS and np.count_nonzero(values[row] > 1) > 2:
            total = telling[row] and _run(values[row], row, parts, sizes) > 1
            # In a wide table, a sum that is not beside its parts stands near an edge.
            if what == "column" and not total and min(row, len(names) - row) < 2 * _TRIED:
                nearly = outermost and count > 2 and _just_covers(values[row], others[row])
                doubtful = nearly or _sums_some(values[row], parts, sizes)
        if total:
            repairs.note(f"A {what} that totals the others was left out", excerpt(name))
            continue
        if doubtful:
            raise InputError(
                f"The {what} {excerpt(name)} could be a total. If it is, use --drop {typed(name)}. "
                f"If it is not, use --keep {typed(name)}."
            )
        if suspects[row]:
            repairs.note(
                f"A {what} called a total is no sum of others, and was kept", excerpt(name)
            )
        elif equal[row] and values[row].any():
            repairs.note(f"A {what} equals the sum of others, and was kept", excerpt(name))
        kept.append(row)
    return kept


def _run(total: Floats, row: int, parts: Floats, sizes: Floats) -> int:
    """How many `parts` just above or below `row` add up to `total`, as for a subtotal, or 0."""
    for side, step in ((slice(row), -1), (slice(row + 1, None), 1)):
        reached = np.abs(sizes[side][::step].cumsum() - total.sum()) < 1e-6
        for last in np.flatnonzero(reached)[:1]:
            if np.allclose(parts[side][::step][: last + 1].sum(axis=0), total):
                return int(np.count_nonzero(sizes[side][::step][: last + 1]))
    return 0


def _just_covers(total: Floats, others: Floats) -> bool:
    """As a total does that has a slip in it, or takes in a few sherds that are not listed."""
    close, exact = (others <= total) & (total <= 1.2 * others), total == others
    large = total >= 20
    return bool(large.sum() >= 4 and np.mean(exact[large]) > 0.6) or bool(
        large.sum() >= 6 and close.all()
    )


def _sums_some(total: Floats, parts: Floats, sizes: Floats) -> bool:
    """Whether two or more `parts`, wherever they stand, add up to `total` beyond chance."""
    smaller = np.flatnonzero((sizes > 0) & (sizes < total.sum() - 1e-6))
    for cells in np.array_split(np.argsort(total), [4, 32]):
        smaller = smaller[(parts[np.ix_(smaller, cells)] <= total[cells]).all(axis=1)]
    parts = parts[smaller[np.argsort(-sizes[smaller])][: 10 * _TRIED]]
    evidence = np.log2(1 + total).sum() - 2 * min(len(parts), _TRIED)
    if evidence < _SUSPICIOUS or (parts.sum(axis=0) < total - 1e-6).any():
        return False
    if 2 * len(parts) <= len(total):
        chosen = np.linalg.lstsq(parts.T, total)[0] > 0.5
        return bool(np.allclose(parts[chosen].sum(axis=0), total))
    # Too few rows to solve for the parts, so all sums of the largest are tried, by one number each.
    weights, sums = np.random.default_rng(0).random(len(total)), np.zeros(1)
    for key in parts[:_TRIED] @ weights:
        sums = np.concatenate([sums, sums + key])
    return bool((np.abs(sums / (total @ weights) - 1) < 1e-12).any())


def _may_total(total: Floats, row: int, parts: Floats, sizes: Floats) -> bool:
    """Whether `total` could be a sum with a slip in it, a sum of scattered rows, or in percent."""
    if are_shares(sizes[sizes > 0]):
        return True
    if not sizes[:row].any() or not sizes[row:].any():
        return bool((total >= parts[sizes > 0]).all(axis=1).sum() > 1)
    pairs = parts[max(row - 2, 0) : row], parts[row + 1 : row + 3]
    return any(len(pair) == 2 and (total >= pair.sum(axis=0)).all() for pair in pairs)


def are_shares(sums: Floats) -> Bools:
    """Whether all the `sums` along the last axis are 100, or all are 1, but for rounding."""
    return np.asarray(
        (np.abs(sums - 100) <= 2).all(axis=-1) | (np.abs(sums - 1) <= 0.02).all(axis=-1)
    )
