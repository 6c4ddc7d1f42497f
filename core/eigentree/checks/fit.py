"""Does any model fit, and what do the runs that come nearest look like?"""

from __future__ import annotations

from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import Observed
from eigentree.choice.distances.catalogue import LossLike
from eigentree.choice.fit import Fit, fit_of
from eigentree.choice.questions import WHICH_MODEL, questions
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Seed

_RUNS_SHOWN = 5


def goodness_of_fit(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    *,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Fit:
    """For each model, how often its own simulations lie as far from the rest as `observed` does.

    The raw summaries are tested, a group at a time. Of `loss`, only your own summaries play a part.
    """
    choice = compare(observed, table, loss, seed=seed, progress=progress)
    summaries = choice.compared.fitted.summaries(choice.data, choice.seed, progress)
    return fit_of(summaries, choice.seed, progress)


def nearest_runs(choice: ModelChoice) -> list[tuple[str, Data]]:
    """Each leading answer's nearest runs, with titles. No run is shown twice."""
    table, asked = choice.compared.table, questions(choice.compared.table)
    found: dict[int, str] = {}
    answers = choice.questions or {WHICH_MODEL: choice.answers[WHICH_MODEL]}
    leading = [(n, name, a) for name, one in answers.items() for n, a in enumerate(one.leaders)]
    for _, name, answer in (sorted(leading, key=lambda one: one[0]) * _RUNS_SHOWN)[:_RUNS_SHOWN]:
        rows = choice.compared.nearest(_RUNS_SHOWN, asked[name].models(answer)).tolist()
        for row in [row for row in rows if row not in found and table.with_counts[row]][:1]:
            model = "" if table.model(row) == answer else f" ({table.model(row)})"
            found[row] = answer + model
    if not found:
        raise InputError("No run of a leading model holds its counts.")
    return [(title, table.observation(row)) for row, title in found.items()]
