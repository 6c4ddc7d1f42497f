"""What would help most with a question that is undecided, measured on the table's own runs.

The gain from twice the runs, or twice the sites, is taken to be that from half of them to all.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

import numpy as np

from eigentree.choice.classifier import classifier
from eigentree.choice.distances.learned import Projections
from eigentree.choice.losses import Losses
from eigentree.choice.questions import questions
from eigentree.choice.words import joined
from eigentree.reference.by_model import subsample
from eigentree.summaries import SUMMARIES, Data
from eigentree.summaries.groups import summarise_counts
from eigentree.support.progress import Progress, stage
from eigentree.support.threads import in_threads
from eigentree.support.types import Floats, Ints

RUNS_TO_LEARN = 100
"""Of each model. With fewer, it is runs that the learned loss lacks."""
_MOST_RUNS = 12_000
_MOST_RESAMPLED, _MOST_CELLS = 2_400, 20_000_000
_MOST_ROWS = 200
"""With more assemblages, so few runs could be summarised again that a gain would be chance."""
_FEWEST_ROWS = 6
_WORTH_IT = 0.01
_DATED = [name for name, summary in SUMMARIES.items() if summary.group == "dates"]


def remedies(compared: Losses, progress: Progress) -> dict[str, str]:
    """A sentence for each question. None where the runs are few, or hold no counts."""
    fitted, table, data = compared.fitted, compared.table, compared.data
    each, random = table.by_model.rows, np.random.default_rng(0)
    if not isinstance(fitted, Projections) or data.cells is None or len(each) < 2:
        return {}
    if min(map(len, each)) < RUNS_TO_LEARN or not table.with_counts[table.nodes > 0].all():
        return {}
    if len(data.cells) > _MOST_ROWS:
        return {}
    rows = np.concatenate([subsample(own, _MOST_RUNS // len(each), random) for own in each])
    rows = random.permutation(rows)
    values = fitted.values(rows)
    # Each trial has its values, and the share of the runs outside the test that it learns from.
    trials = {"all": (values, 1.0), "half the runs": (values, 0.5)}
    gains = {"twice the runs": ("all", "half the runs")}
    some = rows[: min(_MOST_RESAMPLED, _MOST_CELLS // len(data.cells) ** 2)]
    used = fitted.features.labels.query("group != 'graph'")
    used = used[used["family"].isin(SUMMARIES)]
    trials["some"] = values[: len(some), used.index], 1
    if data.times is None and all(table.observation(own[0]).times is not None for own in each):
        dated = _summaries(some, table.observation, _DATED, stage(progress, 0, 3))
        trials["dated"] = np.hstack([trials["some"][0], dated]), 1
        gains["dates"] = "dated", "some"
    if len(data.cells) >= _FEWEST_ROWS:
        names, shown = used["family"].unique(), stage(progress, 1, 3)
        halves = _summaries(some, lambda row: _half(table.observation(row), random), names, shown)
        trials["half the sites"] = halves, 1
        gains[f"twice the {'phases' if data.one_site else 'sites'}"] = "some", "half the sites"
    truth, asked = table.model_index[rows], questions(table)

    def accuracies(trial: tuple[Floats, float]) -> Floats:
        lines, test = np.nan_to_num(trial[0], posinf=0, neginf=0), len(trial[0]) // 3
        seen = slice(test, test + int(trial[1] * (len(lines) - test)))
        shares = classifier(lines[seen], truth[seen], len(each))(lines[:test])
        right = (q.summed(shares).argmax(axis=1) == q.given[truth[:test]] for q in asked.values())
        return np.array([each_run.mean() for each_run in right])

    found = in_threads(accuracies, list(trials.values()), stage(progress, 2, 3))
    accuracy = dict(zip(trials, found, strict=True))
    gained = {what: accuracy[more] - accuracy[less] for what, (more, less) in gains.items()}
    return {
        name: _sentence(accuracy["all"][place], {what: one[place] for what, one in gained.items()})
        for place, name in enumerate(asked)
    }


def _summaries(
    rows: Ints, run: Callable[[int], Data], names: Collection[str], progress: Progress
) -> Floats:
    lines = []
    for done, row in enumerate(rows.tolist()):
        progress(done, len(rows))
        with np.errstate(all="ignore"):  # Half the sites may hold only one type.
            lines.append(np.hstack([*summarise_counts(run(row), names).values()]))
    return np.array(lines, float)


def _half(run: Data, random: np.random.Generator) -> Data:
    assert run.cells is not None
    kept: Ints = np.sort(random.permutation(len(run.cells))[: len(run.cells) // 2])
    apart = None if run.map_distances is None else run.map_distances[np.ix_(kept, kept)]
    times = None if run.times is None else run.times[kept]
    return Data.of_run(run.edges, run.cells[kept], apart, times)


def _sentence(accuracy: float, gains: dict[str, float]) -> str:
    ranked = sorted(gains, key=lambda what: -gains[what])
    each = joined(f"{max(gains[what], 0):.2f} with {what}" for what in ranked)
    best = f"{ranked[0].replace('twice the', 'more').capitalize()} would help most"
    if gains[ranked[0]] < _WORTH_IT:
        best = "Little would help"
    return (
        f"{best}: held-out runs get the true answer {accuracy:.2f} of the time, which would rise "
        f"by about {each}."
    )
