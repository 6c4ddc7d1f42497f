"""Running one model of a table again, at given values of its parameters."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigentree import __version__
from eigentree.models.records import records_of, study_of
from eigentree.models.run import GivenPlan, Plan
from eigentree.models.study import Study, describe, require_study
from eigentree.reference import ReferenceTable, fill_table, shareable
from eigentree.reference.runner.carrying_on import differences
from eigentree.reference.runner.filling import workers_for
from eigentree.reference.runner.journal import locked
from eigentree.reference.runner.rounds import add_round
from eigentree.reference.table import last_round, rows_of
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent
from eigentree.support.types import PathLike


def simulate_at(
    study: Study,
    model: str,
    values: Mapping[str, ArrayLike],
    *,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> ReferenceTable:
    """A table with one run of `model` for each of `values`. Other priors are drawn as usual."""
    plan = GivenPlan.of(study, model, values, seed, 0, ())
    return fill_table(plan, workers=workers, scheduler=scheduler, progress=progress)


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
    own = table.select([model])
    own = ReferenceTable(rows_of(own)[:1], shareable(own.metadata))
    recorded = [{"models": {model: record.keys}} for record in records_of(own)]
    if not recorded or any(other != recorded[0] for other in recorded):
        raise InputError(
            f"The table does not record one study that made the runs of {model!r}, so no more "
            "can be simulated."
        )
    if study is None and isinstance(table.made_by, Plan):
        study = table.made_by.study
    if (study := study or study_of(ReferenceTable(rows_of(own), {"study": recorded[0]}))) is None:
        raise InputError(
            f"The table's record of {model!r} is not enough to run it: it may need a function, a "
            "file or a SciPy distribution. Give the study itself, as `study`."
        )
    require_study(study)
    if model not in study.models:
        raise unknown("model", model, study.models)
    if (wanted := {"models": {model: describe(study)["models"][model]}}) != recorded[0]:
        apart = differences(recorded[0], wanted)
        raise InputError(f"The table holds the runs of a different study{apart}.")
    return study
