"""`order` against correspondence analysis on tables of known date, and its speed."""

import numpy as np
import pandas as pd

import eigentree as et
from dated_tables import KINDS, agreement, battleships, correspondence_scores
from eigentree.support.errors import collect_warnings
from timing import best_seconds, report

TABLES, WITH_INTERVALS = 100, 20


def accuracy(random: np.random.Generator) -> None:
    for kind, make in KINDS.items():
        ours, theirs, covered, widths, doubted = [], [], [], [], []
        for number in range(TABLES):
            counts, dates = make(random)
            resamples = 100 if number < WITH_INTERVALS else 0
            found = et.order(counts, earliest=dates.idxmin(), resamples=resamples)
            ours.append(agreement(pd.Series(found.scores), dates))
            theirs.append(agreement(correspondence_scores(counts), dates))
            doubted.append(any("no single" in warning for warning in found.warnings))
            true = dates.rank().to_dict()
            covered += [low <= true[name] <= high for name, (low, high) in found.ranks.items()]
            widths += [(high - low) / len(counts) for low, high in found.ranks.values()]
        report(
            f"{kind}: rank correlation",
            np.mean(ours).item(),
            "",
            at_least=round(np.mean(theirs).item(), 3),
        )
        report("  intervals that hold the true rank", np.mean(covered).item(), "", at_least=0.9)
        report("  their width, as a share of the order", np.mean(widths).item(), "")
        report("  tables said to have no single gradient", np.mean(doubted).item(), "")
    plane = [battleships(random, width=0.3, shape=(50, 30), gradients=2)[0] for _ in range(TABLES)]
    found_out = [
        any("no single" in warning for warning in et.order(counts, resamples=0).warnings)
        for counts in plane
    ]
    report("two equal gradients: said to have no single one", np.mean(found_out).item(), "")


def speed(random: np.random.Generator, types: int) -> None:
    counts, _ = battleships(random, shape=(2_000, types))
    ordering = best_seconds(lambda: et.order(counts, resamples=0), 3)
    seriating = best_seconds(lambda: et.seriate(counts), 3)
    report(f"2,000 by {types}: order over seriate", ordering / seriating, at_most=1)


if __name__ == "__main__":
    with collect_warnings():
        accuracy(np.random.default_rng(2028))
        for types in (30, 300):
            speed(np.random.default_rng(0), types)
