"""One run of one model: from its seed to what the reference table keeps of it."""

from __future__ import annotations

import hashlib
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree import __version__
from eigentree.models.function import FunctionModel
from eigentree.models.generators import borrowed, reseed
from eigentree.models.kind import Model, Outcome
from eigentree.models.priors import Prior
from eigentree.models.study import Study, describe, models_of, require_study
from eigentree.reference import NO_GRAPH, Run, naming_run
from eigentree.reference.runner.batch import simulate_batch
from eigentree.seriation.distances import distance_matrix
from eigentree.seriation.method import Method
from eigentree.seriation.minmax import minmax_edges
from eigentree.summaries import Data
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, prefix_errors, unknown

if TYPE_CHECKING:
    import pandas as pd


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
    if model not in study.models:
        raise unknown("model", model, study.models)
    plan, chosen = Plan(study, 1, whole(seed, "seed", most=None)), models_of(study)[model]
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
        models = {name: models_of(self.study)[name] for name in self.models}
        return {
            name: one.generators() if isinstance(one, FunctionModel) else []
            for name, one in models.items()
        }

    def running(self) -> AbstractContextManager[None]:
        return borrowed([one for own in self.generators.values() for one in own])

    def start(self, model: str, number: int) -> tuple[dict[str, Any], np.random.Generator]:
        """A run's settings, and the random stream that it has to itself."""
        rng = stream(self.seed, model, number)
        return models_of(self.study)[model].draw(rng), rng

    def run(self, model: str, number: int) -> Run:
        """Simulate one run, and seriate its counts."""
        chosen, (drawn, rng) = models_of(self.study)[model], self.start(model, number)
        with naming_run(model, number, drawn):
            reseed(self.generators[model], rng)
            return _seriated(chosen, drawn, chosen.run(drawn, rng))


def stream(seed: int, model: str, *run: int) -> np.random.Generator:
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
        ("were too poor to seriate, with only one type", counts.any(axis=0).sum() < 2),
        ("were too poor to seriate, with an empty assemblage", not counts.any(axis=1).all()),
    ):
        if found:
            return Run(drawn, Data.of_run(NO_GRAPH), fault=fault)
    method = model.method or Method()
    distance = method.rule.distances(counts)
    # With a type that never occurs, the last digits could differ from what a table computes later.
    same = method.rule.distances is distance_matrix and counts.any(axis=0).all()
    edges, known = minmax_edges(counts, method, distance), distance if same else None
    data = Data.of_run(edges, counts, outcome.map_distances, outcome.times, known)
    return Run(drawn, data, outcome.sites)
