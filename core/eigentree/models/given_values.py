"""Running one model of a table again, at given values of its parameters."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree import __version__
from eigentree.models.kind import Model
from eigentree.models.priors import Prior
from eigentree.models.run import Plan, stream
from eigentree.models.study import Study, describe, models_of, require_study
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Floats, PathLike

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from eigentree.reference import ReferenceTable


@dataclass(frozen=True, eq=False)
class _Given(Plan):
    """Its streams are keyed by the round too, so they are never those of the prior's runs."""

    model: str
    values: Mapping[str, Floats]
    round: int
    columns: tuple[str, ...]
    """Those of the table that the runs will join."""

    @classmethod
    def of(
        cls, study: Study, model: str, values: Mapping[str, ArrayLike], seed: int, *rest: Any
    ) -> _Given:
        if model not in study.models:
            raise unknown("model", model, study.models)
        priors = {k: v for k, v in models_of(study)[model].values.items() if isinstance(v, Prior)}
        given = {key: np.array(column, float) for key, column in values.items()}
        for key, column in given.items():
            if key not in priors:
                raise unknown("parameter with a prior", key, priors)
            if not ((priors[key].low <= column) & (column <= priors[key].high)).all():
                raise InputError(f"Some values of {key} lie outside its prior, {priors[key]}.")
        shapes = {column.shape for column in given.values()}
        if len(shapes) != 1 or len(shape := shapes.pop()) != 1 or not shape[0]:
            raise InputError("Give each parameter a list of values, all equally long.")
        return cls(study, shape[0], whole(seed, "seed", most=None), model, given, *rest)

    @property
    def models(self) -> tuple[str, ...]:
        return (self.model,)

    @cached_property
    def metadata(self) -> dict[str, Any]:
        digest = hashlib.sha256(np.array([self.values[k] for k in sorted(self.values)]).tobytes())
        study = {"models": {self.model: describe(self.study)["models"][self.model]}}
        given = {"round": self.round, "values": digest.hexdigest()}
        return {"version": __version__, "study": study, "seed": self.seed, "given": given}

    @cached_property
    def parameters(self) -> list[str]:
        wanted = [*Plan(self.study, 1, 0).parameters, *self.columns]
        return [key for key in dict.fromkeys(wanted) if key in self._model.values]

    @property
    def _model(self) -> Model:
        return models_of(self.study)[self.model]

    def start(self, model: str, number: int) -> tuple[dict[str, Any], np.random.Generator]:
        drawn = self._model.draw(rng := stream(self.seed, model, number, self.round))
        for key, column in self.values.items():
            prior = self._model.values[key]
            is_whole = isinstance(prior, Prior) and prior.whole
            drawn[key] = round(column[number].item()) if is_whole else column[number].item()
        return drawn, rng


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
    from eigentree.reference import fill_table

    plan = _Given.of(study, model, values, seed, 0, ())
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
    from eigentree.reference.runner.filling import workers_for
    from eigentree.reference.runner.journal import locked
    from eigentree.reference.runner.rounds import add_round
    from eigentree.reference.table import last_round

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
        plan = _Given.of(study, model, values, seed, number, tuple(table.parameters))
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
    from eigentree.models.records import records_of, study_of
    from eigentree.reference import ReferenceTable, shareable
    from eigentree.reference.runner.carrying_on import differences
    from eigentree.reference.table import rows_of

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
