"""Running one model of a table again, at given values of its parameters."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigentree import __version__
from eigentree.models.records import described_study, records_of
from eigentree.models.run import GivenPlan, Plan
from eigentree.models.study import Study, describe, model_of
from eigentree.reference import ReferenceTable, shareable
from eigentree.reference.runner.carrying_on import differences
from eigentree.reference.runner.filling import workers_for
from eigentree.reference.runner.journal import locked
from eigentree.reference.runner.rounds import add_round
from eigentree.reference.table import last_round, rows_of
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent
from eigentree.support.types import PathLike


@contextmanager
def adding_rounds(
    table: ReferenceTable,
    study: Study,
    *,
    path: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Callable[..., ReferenceTable]]:
    """A function that simulates a round, and gives the table with all the rounds so far.

    With `path`, each round is saved there as it ends. One that was interrupted carries on when it
    is given the same values again.
    """

    def add(
        model: str,
        values: Mapping[str, ArrayLike],
        log_weights: ArrayLike,
        *,
        note: Mapping[str, Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> ReferenceTable:
        nonlocal table
        number, weights = last_round(table) + 1, np.array(log_weights, float)
        plan = GivenPlan.of(study, model, values, seed, number, tuple(table.parameters))
        if weights.shape != (plan.runs,) or not np.isfinite(weights).all():
            raise InputError("Each run of a round needs a finite log weight.")
        record = {"round": number, "model": model, "seed": plan.seed, "version": __version__}
        record["note"] = json.loads(json.dumps(note or {}))
        table = add_round(table, plan, weights, record, pool=pool, path=file, progress=progress)
        return table

    file = None if path is None else Path(path)
    with (
        locked(file) if file else nullcontext(),
        workers_for(Plan(study, 1, 0), workers, scheduler) as pool,
    ):
        yield add


def study_for(table: ReferenceTable, model: str, study: Study | None = None) -> Study:
    """A study whose `model` is the table's own: the one given, remembered or recorded."""
    own = ReferenceTable(rows_of(table.select([model]))[:1], shareable(table.metadata))
    recorded = [{model: record.keys} for record in records_of(own)]
    if not recorded or any(other != recorded[0] for other in recorded):
        raise InputError(
            f"The table does not record one study that made the runs of {model!r}, so no more "
            "can be simulated."
        )
    if study is None and isinstance(table.made_by, Plan):
        study = table.made_by.study
    if (study := study or described_study(recorded[0])) is None:
        raise InputError(
            f"The table's record of {model!r} is not enough to run it: it may need a function, a "
            "file or a SciPy distribution. Give the study itself, as `study`."
        )
    model_of(study, model)
    if (wanted := {model: describe(study)["models"][model]}) != recorded[0]:
        apart = differences({"models": recorded[0]}, {"models": wanted})
        raise InputError(f"The table holds the runs of a different study{apart}.")
    return study
