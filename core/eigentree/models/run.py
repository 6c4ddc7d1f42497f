"""One run of one model: from its seed to what the reference table keeps of it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree import __version__
from eigentree.models.generators import borrowed, reseed
from eigentree.models.kind import Model, Outcome
from eigentree.models.priors import Prior
from eigentree.models.study import Study, describe, model_of, models_of, require_study
from eigentree.reference import NO_GRAPH, Run, naming_run
from eigentree.reference.runner.batch import simulate_batch
from eigentree.seriation.distances import distance_matrix
from eigentree.seriation.method import Method
from eigentree.seriation.minmax import minmax_edges
from eigentree.summaries import Data
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, prefix_errors, unknown
from eigentree.support.types import Floats

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike


ONE_TYPE = "were too poor to seriate, with only one type"
EMPTY_ROW = "were too poor to seriate, with an empty assemblage"


def simulate_counts(
    study: Study, model: str | None = None, *, seed: int = 0, run: int = 0
) -> pd.DataFrame:
    """The counts behind one row of `simulate`'s table: `model`'s run number `run`, from 0.

    `model` can be left out if the study has only one. Assemblages are named after their slice or,
    if the study has coordinates, their site. The frame's `attrs` hold the settings that were drawn.
    """
    require_study(study)
    if model is None and len(study.models) == 1:
        (model,) = study.models
    if model is None:
        raise InputError(f"Name one of the study's models: {', '.join(study.models)}.")
    plan, chosen = Plan(study, 1, whole(seed, "seed", most=None)), model_of(study, model)
    with prefix_errors(f"Model {model!r}"):
        chosen.require_ready()
    drawn, rng = plan.start(model, whole(run, "run"))
    with plan.running(), naming_run(model, run, drawn):
        reseed(plan.generators[model], rng)
        frame = chosen.counts(drawn, rng)
    frame.attrs.update(drawn)
    return frame


def warm_up() -> None:
    """Compile the kernels, or load them from disk, so that the first real run starts at once."""
    models = {"unbiased": {}, "conformist": {"conformity": 0.01, "method": "frequency"}}
    study = Study(models, network="complete", generations=2, burn_in=0, population=20)
    if failure := simulate_batch(Plan(study, runs=1, seed=0), 0, len(models)).failure:
        raise failure


@dataclass(frozen=True)
class Plan:
    """A table to be made, as the runner sees it."""

    study: Study
    runs: int
    seed: int

    @property
    def models(self) -> tuple[str, ...]:
        """The rows take these in turn, so any start of the table is balanced."""
        return self.study.models

    @property
    def total(self) -> int:
        """The number of rows."""
        return self.runs * len(self.models)

    @property
    def pure_python(self) -> bool:
        """Whether any model holds the interpreter's lock, so that threads would not help."""
        return not all(model.compiled for model in models_of(self.study).values())

    @cached_property
    def metadata(self) -> dict[str, Any]:
        """What tells this table from any other."""
        return {"version": __version__, "study": describe(self.study), "seed": self.seed}

    @cached_property
    def parameters(self) -> list[str]:
        """Every setting that is not one number throughout the table, and any that a kind adds."""
        models = models_of(self.study).values()
        always = {key: kept for model in models for key, kept in model.columns.items()}
        keys = dict.fromkeys([*always, *(key for model in models for key in model.values)])
        given = {key: {m.values[key] for m in models if key in m.values} for key in keys}
        return [
            key
            for key, values in given.items()
            if always.get(key) or len(values) > 1 or any(isinstance(v, Prior) for v in values)
            if key != "nodes"  # The table has that column anyway.
        ]

    @cached_property
    def generators(self) -> dict[str, list[Any]]:
        """By model, those that a user's function may draw from beside its own."""
        return {name: model_of(self.study, name).generators() for name in self.models}

    def running(self) -> AbstractContextManager[None]:
        return borrowed([one for own in self.generators.values() for one in own])

    def start(self, model: str, number: int) -> tuple[dict[str, Any], np.random.Generator]:
        """A run's settings, and the random stream that it has to itself."""
        rng = _stream(self.seed, model, number)
        return models_of(self.study)[model].draw(rng), rng

    def run(self, model: str, number: int) -> Run:
        """Simulate one run, and seriate its counts."""
        chosen, (drawn, rng) = models_of(self.study)[model], self.start(model, number)
        with naming_run(model, number, drawn):
            reseed(self.generators[model], rng)
            return _seriated(chosen, drawn, chosen.run(drawn, rng))


@dataclass(frozen=True, eq=False)
class GivenPlan(Plan):
    """One model at given values. Its streams are keyed by the round too, so they are its own."""

    model: str
    values: Mapping[str, Floats]
    round: int = 0
    columns: tuple[str, ...] = ()
    """Those of the table that the runs will join."""

    @classmethod
    def of(
        cls, study: Study, model: str, values: Mapping[str, ArrayLike], seed: int, *rest: Any
    ) -> GivenPlan:
        priors = {k: v for k, v in model_of(study, model).values.items() if isinstance(v, Prior)}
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
        wanted = dict.fromkeys([*Plan(self.study, 1, 0).parameters, *self.columns])
        return [key for key in wanted if key in model_of(self.study, self.model).values]

    def start(self, model: str, number: int) -> tuple[dict[str, Any], np.random.Generator]:
        chosen = model_of(self.study, model)
        drawn = chosen.draw(rng := _stream(self.seed, model, number, self.round))
        for key, column in self.values.items():
            prior = chosen.values[key]
            is_whole = isinstance(prior, Prior) and prior.whole
            drawn[key] = round(column[number].item()) if is_whole else column[number].item()
        return drawn, rng


def _stream(seed: int, model: str, *run: int) -> np.random.Generator:
    """Keyed by the model's name, so that adding or moving a model changes no other's runs."""
    name = int.from_bytes(hashlib.sha256(model.encode()).digest()[:8])
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(name, *run)))


def _seriated(model: Model, drawn: dict[str, Any], outcome: Outcome) -> Run:
    if outcome.edges is not None:
        fault = None if outcome.edges.nodes else "returned an empty graph, with no nodes"
        return Run(drawn, Data.of_run(outcome.edges), fault=fault)
    counts = np.ascontiguousarray(outcome.counts, dtype=float)
    # Leaving an empty assemblage out would change the graph's size, and so its loss.
    for fault, found in (
        ("gave no counts at all", not counts.any()),
        (ONE_TYPE, counts.any(axis=0).sum() < 2),
        (EMPTY_ROW, not counts.any(axis=1).all()),
    ):
        if found:
            return Run(drawn, Data.of_run(NO_GRAPH), fault=fault)
    method = model.method or Method()
    distance = method.rule.distances(counts)
    # With a type that never occurs, the last digits could differ from what a table computes later.
    same = method.rule.distances is distance_matrix and counts.any(axis=0).all()
    edges, known = minmax_edges(counts, method, distance), distance if same else None
    data = Data.of_run(edges, counts, outcome.map_distances, outcome.times, known)
    return Run(drawn, data, outcome.sites, put_off=outcome.put_off)
