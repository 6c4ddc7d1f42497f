"""How often the reader tells other columns from types by their numbers alone, and errs.

The titles say nothing. A column is told if it is left out, or if a refusal names it.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from eigentree import InputError, read_counts
from eigentree.support.errors import collect_warnings
from eigentree.support.uploads import Upload
from timing import report

Random = np.random.Generator
TABLES = 400


def counts(rng: Random) -> pd.DataFrame:
    """Types that wax and wane or only scatter, in samples of like or of very unlike size."""
    rows, types = int(rng.integers(6, 60)), int(rng.integers(4, 25))
    usual = rng.dirichlet(np.full(types, 0.7))
    usual = np.sort(usual)[::-1] if rng.random() < 0.5 else usual
    time, peaks = np.sort(rng.random(rows)), rng.random(types)
    curves = usual * np.exp(-rng.choice([0, 4, 20]) * (time[:, None] - peaks) ** 2)
    curves *= rng.choice([10, 50, 500]) / curves.sum(axis=1, keepdims=True)
    shares = np.array([rng.dirichlet(row + 0.01) for row in curves])
    sizes = rng.lognormal(rng.uniform(2, 7.5), rng.choice([0.1, 0.5, 1, 1.5]), rows)
    frame = pd.DataFrame(rng.multinomial(sizes.astype(int) + 1, shares))
    return frame.add_prefix("t").add_prefix("site ", axis=0)


def spans(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    start, length = rng.choice([0, 100, 900, 5000]), rng.choice([300, 1000, 3000])
    step, rows = rng.choice([1, 1, 5, 25]), len(table)
    first = start + rng.integers(0, length, rows)
    last = first + step + rng.integers(10, length // 3, rows)
    ends = (np.array([first, last]) // step * step)[:: rng.choice([1, -1])]
    return table.assign(odd=ends[0], odd2=ends[1])


def round_years(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(odd=rng.choice([10, 25, 50]) * rng.integers(1, 60, len(table)))


def ages(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(odd=rng.integers(300, 9000, len(table)))


def codes(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(odd=rng.integers(1, rng.integers(3, 6), len(table)))


def codes_apart(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(place="North", odd=rng.integers(0, 4, len(table)))


def subtotal(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    common = table.sum().nlargest(6).index
    return table.assign(odd=table[rng.choice(common, 3, replace=False)].sum(axis=1))


def sample_size(rng: Random, table: pd.DataFrame) -> pd.DataFrame:
    sizes = table.sum(axis=1)
    return (100 * table.div(sizes, axis=0)).round(int(rng.integers(0, 3))).assign(odd=sizes)


def outcome(table: pd.DataFrame) -> list[str] | str:
    """The types that were read, or the refusal."""
    try:
        with collect_warnings():
            return list(read_counts(Upload("counts.csv", table.to_csv().encode())).columns)
    except InputError as error:
        return str(error)


def told(add: Callable[[Random, pd.DataFrame], pd.DataFrame], rng: Random) -> bool:
    table = add(rng, counts(rng))
    found = outcome(table.iloc[:, :: rng.choice([1, -1])])
    return "'odd" in found if isinstance(found, str) else not {"odd", "odd2"} & {*found}


if __name__ == "__main__":
    rng = np.random.default_rng(20)
    tables = [counts(rng) for _ in range(4 * TABLES)]
    tables += [sample_size(rng, counts(rng)).drop(columns="odd") for _ in range(TABLES)]
    clean = [(list(table), outcome(table)) for table in tables]
    refused = [isinstance(found, str) for _, found in clean]
    lost = [isinstance(found, list) and found != types for types, found in clean]
    report("Tables of types alone: refused", 100 * float(np.mean(refused)), "%", at_most=1)
    report("  read without one of their types", 100 * float(np.mean(lost)), "%", at_most=0.1)
    for add in (spans, round_years, ages, codes, codes_apart, subtotal, sample_size):
        share = np.mean([told(add, rng) for _ in range(TABLES)])
        report(f"Told from the types: {add.__name__.replace('_', ' ')}", 100 * float(share), "%")
