"""Rejection ABC: keep the simulations nearest to the observation, and count them by model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import DEFAULT_ACCEPTANCE, Acceptance, shares_of, winner
from eigentree.choice.cautions import is_seriated, model_cautions, observation_cautions
from eigentree.choice.data import Observed, has_rivals, prior_runs, resolve
from eigentree.choice.deciding import FEWEST_RUNS, Deciding, deciding_summaries
from eigentree.choice.distances.catalogue import LossLike, default_loss, distance_of
from eigentree.choice.distances.distance import Distance
from eigentree.choice.fit import Fit, fit_of
from eigentree.choice.forest import Forest
from eigentree.choice.losses import Losses
from eigentree.choice.posterior import BayesFactor, Posterior
from eigentree.choice.questions import WHICH_MODEL, questions
from eigentree.choice.remedies import RUNS_TO_LEARN, remedies
from eigentree.choice.verdict import MORE_RUNS, Answer, Case, Checked, Verdict
from eigentree.reference.table import ReferenceTable, describe_rows
from eigentree.summaries import Data
from eigentree.support.arguments import whole_seed
from eigentree.support.errors import collect_warnings, unknown, warn
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.results import Tabular
from eigentree.support.types import Seed

_FEW_ACCEPTED = 20


@dataclass(frozen=True)
class ModelResult:
    """One model's counts, and its posterior with a 95% interval (None if nothing was accepted)."""

    simulated: int
    accepted: int
    prior: float
    posterior: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True, eq=False, repr=False)
class ModelChoice(Tabular):
    """The result of `choose_model`. It keeps what was fitted, so `about` and `under` are quick."""

    compared: Losses
    table: ReferenceTable
    """As it was given. Only its runs from the prior are `compared`."""
    acceptance: Acceptance
    seed: int
    cautions: tuple[str, ...]
    """The warnings that hold whatever is accepted."""
    checked: Checked | None = None
    advice: Mapping[str, str] = field(default_factory=dict)
    """By question, what would help most, where that has been measured."""

    def about(self, observed: Observed) -> ModelChoice:
        """The choice for another observation. For one of the same kind, nothing is fitted again."""
        data = resolve(observed, self.table)
        if _evidence(data) != _evidence(self.data):
            return choose_model(
                data, self.table, self.distance.loss, self.acceptance, seed=self.seed
            )
        compared = Losses.of(data, self.compared.fitted)
        forest = self.checked.forest if self.checked else None
        other = replace(self, compared=compared, cautions=_cautions(compared), checked=None)
        return other.judged(forest=forest)

    def under(self, loss: LossLike = None, acceptance: Acceptance | None = None) -> ModelChoice:
        """The choice with other settings. A new trim, tolerance or prior is instant."""
        acceptance = acceptance or self.acceptance
        distance = self.distance if loss is None else distance_of(loss)
        if distance.key != self.distance.key:
            return choose_model(self.data, self.table, loss, acceptance, seed=self.seed)
        shares_of(acceptance, self.compared.table.models)
        return replace(self, compared=self.compared.under(distance), acceptance=acceptance)

    def judged(self, progress: Progress = silent, forest: Forest | None = None) -> ModelChoice:
        """With its verdict, which needs the test of fit and the forest."""
        if self.checked:
            return self
        fitted, seed = self.compared.fitted, self.seed
        features = fitted.summaries(self.data, seed, stage(progress, 0, 3))
        fit = fit_of(features, seed, stage(progress, 1, 3))
        with collect_warnings() as doubts:
            forest = forest or Forest.grown(fitted, seed, stage(progress, 2, 3))
        checked = Checked(fit, forest, forest.votes(self.compared.point))
        return replace(self, checked=checked, cautions=(*self.cautions, *doubts))

    def advised(self, progress: Progress = silent) -> ModelChoice:
        """With what would help most, if that is wanted and the table's runs can show it."""
        if self.advice or all(answer.verdict != "undecided" for answer in self.headlines):
            return self
        return replace(self, advice=remedies(self.compared, progress))

    @property
    def data(self) -> Data:
        return self.compared.data

    @property
    def distance(self) -> Distance:
        return self.compared.fitted.distance

    @cached_property
    def tolerance(self) -> float:
        return self.compared.tolerance(self.acceptance)

    @property
    def smallest_loss(self) -> float:
        return self.compared.smallest(1)

    @cached_property
    def posterior(self) -> Posterior:
        table, accepted = self.compared.table, self.compared.accepted(self.tolerance)
        priors = shares_of(self.acceptance, table.models)
        return Posterior(accepted, table.by_model.simulated, priors)

    @cached_property
    def models(self) -> Mapping[str, ModelResult]:
        found = self.posterior
        columns = found.simulated.tolist(), found.accepted.tolist(), found.priors.tolist()
        none = np.isnan(found.shares).any()
        return {
            name: ModelResult(runs, kept, prior, *((None, None, None) if none else found.of([n])))
            for n, (name, runs, kept, prior) in enumerate(
                zip(self.compared.table.models, *columns, strict=True)
            )
        }

    @cached_property
    def answers(self) -> Mapping[str, Answer]:
        """By question, with that of which model first."""
        why = (
            f"no simulation is within the tolerance of {self.tolerance:.4g}, so there is no "
            f"posterior; the smallest loss is {self.smallest_loss:.6g}"
        )
        if self.posterior.accepted.any():
            why = "only models with a prior of 0 were accepted, so there is no posterior"
        return {
            name: Case(one, self.posterior, self.checked, why, self._more_data(name)).answer()
            for name, one in questions(self.compared.table).items()
        }

    def _more_data(self, question: str) -> str:
        if question in self.advice:
            return self.advice[question]
        if self.groups and self.posterior.simulated.min() < RUNS_TO_LEARN:
            return MORE_RUNS
        if "counts" in self.groups:
            return "More assemblages, or more sherds from each, would help."
        if self.data.counts is None and is_seriated(self.table):
            return "The counts behind the graph say far more than the graph does."
        if self.groups:
            return "A summary of your own might separate them."
        return "The learned loss sees more of the data, and might separate them."

    @property
    def questions(self) -> Mapping[str, Answer]:
        """Each question that the study names, with its `verdict`, `leaders` and `posteriors`."""
        return {name: answer for name, answer in self.answers.items() if name != WHICH_MODEL}

    @property
    def headlines(self) -> list[Answer]:
        """What to say first: the answer to each question or, without any, which model it was."""
        named = self.verdict != "no model fits" and list(self.questions.values())
        return named or [self.answers[WHICH_MODEL]]

    @property
    def summary(self) -> str:
        return "\n".join(map(str, self.headlines))

    @property
    def verdict(self) -> Verdict | None:
        """On which model it was: "decided", "undecided" or "no model fits"."""
        return self.answers[WHICH_MODEL].verdict

    @property
    def leaders(self) -> tuple[str, ...]:
        """The most probable model, and then any that is told from it less than 0.65 of the time."""
        return self.answers[WHICH_MODEL].leaders

    @property
    def winner(self) -> str | None:
        """The one most probable model. There is none in a tie, or without a posterior."""
        return winner(self.posterior.shares, self.compared.table.models)

    @property
    def fit(self) -> Fit | None:
        return self.checked.fit if self.checked else None

    @property
    def forest(self) -> str | None:
        """The model that a random forest picks, if it picks one."""
        if self.checked is None:
            return None
        votes = self.checked.forest.weighed(self.checked.votes, self.posterior.priors)
        return winner(votes, self.compared.table.models)

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups of summaries that the learned loss used."""
        return self.compared.fitted.groups

    @cached_property
    def deciding(self) -> Deciding | None:
        """Under the learned loss, which summaries tell the models apart, if there are two."""
        if self.groups and has_rivals(self.compared.table, FEWEST_RUNS):
            return deciding_summaries(self.compared.fitted)
        return None

    @property
    def warnings(self) -> tuple[str, ...]:
        found, accepted = list(self.cautions), int(self.posterior.accepted.sum())
        if len(self.compared.table.models) == 1:
            found.append("There is only one model, so its posterior says nothing. Add another.")
        if accepted < _FEW_ACCEPTED:
            few = f"The posteriors rest on few accepted simulations ({accepted})."
            what = few if accepted else "Nothing was accepted."
            found.append(f"{what} Raise the tolerance, or run more simulations.")
        return tuple(found)

    def bayes_factor(self, model: str, against: str) -> BayesFactor:
        """How many times as often `model` is accepted as `against`. Priors play no part."""
        names = self.compared.table.models
        for name in {model, against} - set(names):
            raise unknown("model", name, names)
        return self.posterior.bayes_factor(names.index(model), names.index(against))

    @cached_property
    def bayes_factors(self) -> dict[str, BayesFactor]:
        """Of the leading model against each of the others."""
        pairs = ((first, name) for first in self.leaders[:1] for name in self.models)
        return {name: self.bayes_factor(first, name) for first, name in pairs if name != first}

    def to_frame(self) -> pd.DataFrame:
        """One row per model."""
        rows = [asdict(result) for result in self.models.values()]
        frame = pd.DataFrame(rows, pd.Index(self.models, name="model"))
        return frame.astype(dict.fromkeys(["posterior", "low", "high"], float))

    def to_dict(self) -> dict[str, Any]:
        """What the commands print under `--json`."""
        fits = self.fit.models if self.fit else {}
        tests = {
            name: {"p_value": own.p_value, "rejected": own.rejected, "p_values": own.groups}
            for name, own in fits.items()
        }
        plain = ("summary", "verdict", "leaders", "winner", "forest", "groups")
        return {key: getattr(self, key) for key in (*plain, "tolerance", "smallest_loss")} | {
            "loss": str(self.distance),
            "questions": {name: asdict(answer) for name, answer in self.questions.items()},
            "models": {
                name: asdict(own) | tests.get(name, {}) for name, own in self.models.items()
            },
            "bayes_factors": {name: asdict(factor) for name, factor in self.bayes_factors.items()},
            "deciding": self.deciding.to_frame().to_dict("index") if self.deciding else {},
        }

    def losses(self) -> pd.DataFrame:
        """One row per simulation: its model, name, nodes, parameters, loss and acceptance."""
        table = self.compared.table
        accepted = np.zeros(len(table), dtype=bool)
        accepted[self.compared.rows_within(self.tolerance)] = True
        own = {name: f"{name} (in the table)" for name in ("row", "loss", "accepted")}
        frame = describe_rows(table).rename(columns=own)
        return frame.assign(loss=self.compared.values, accepted=accepted).rename_axis("row")

    def _shown(self) -> pd.DataFrame:
        frame = self.to_frame()
        if not self.leaders:
            return frame[["simulated", "accepted", "prior"]]
        factors = [str(self.bayes_factors.get(name, "")) for name in self.models]
        return frame.assign(**{"Bayes factor of the leader": factors})


def choose_model(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    *,
    seed: Seed = 0,
    progress: Progress = silent,
) -> ModelChoice:
    """Each model's posterior probability of having made `observed`, and a verdict.

    `observed` is a graph, a frame of counts, or `Data`. The default `loss` is the learned one if
    both it and the table have counts, and otherwise the spectral one; it may be a function of two
    graphs. `seed` is for the random forest, and picks the runs that the test of fit uses.
    """
    choice = compare(observed, table, loss, acceptance, seed, stage(progress, 0, 3))
    choice = choice.judged(stage(progress, 1, 3)).advised(stage(progress, 2, 3))
    for warning in choice.warnings:
        warn(warning)
    return choice


def compare(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    seed: Seed = 0,
    progress: Progress = silent,
) -> ModelChoice:
    """The first step of a choice: the distance is fitted, and there are posteriors."""
    runs = prior_runs(table)
    shares_of(acceptance, runs.models)  # Bad settings are refused before the slow part.
    seed, data = whole_seed(seed), resolve(observed, table)
    distance = distance_of(default_loss(data, runs) if loss is None else loss)
    compared = Losses.of(data, distance.fit(runs, data, progress))
    return ModelChoice(compared, table, acceptance, seed, _cautions(compared))


def _cautions(compared: Losses) -> tuple[str, ...]:
    fitted, table = compared.fitted, compared.table
    found = observation_cautions(table, compared.data, fitted.distance.size_note)
    return tuple(dict.fromkeys([*found, *fitted.cautions, *model_cautions(table)]))


def _evidence(data: Data) -> list[bool]:
    """Whether there are edge weights, counts, a map and dates."""
    given = data.cells, data.map_distances, data.times
    return [bool(np.isfinite(data.edges.weight).all()), *(one is not None for one in given)]
