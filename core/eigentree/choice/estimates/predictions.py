"""Runs of a model at its posterior, and where the observation lies among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigentree import models
from eigentree.choice.data import Observed, resolve
from eigentree.choice.estimates.inferring import FEWEST_RUNS
from eigentree.choice.estimates.result import Estimates
from eigentree.choice.features import gather
from eigentree.choice.user_functions import OwnSummary
from eigentree.choice.words import joined
from eigentree.models.study import Study, models_of
from eigentree.reference import ReferenceTable, fill_table
from eigentree.summaries.settings import Loss
from eigentree.support import limits
from eigentree.support.arguments import generator, require_type, whole
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Seed

_FALSE_ALARMS = 0.05
_MOST_NAMED = 4
_NORMAL_REACH = 1.96


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Tabular):
    """The result of `predict`."""

    model: str
    runs: pd.DataFrame
    """A line for each run that could be used, and a column for each summary."""
    places: pd.DataFrame
    """By summary: its `feature`, the `observed` value, the runs' `low`, `median` and `high` (95%),
    how `far` the observed value is from that median, and whether it is `missed`."""
    simulated: bool
    """If not, the model could not be run, and these are the table's nearest runs."""

    @property
    def features(self) -> pd.DataFrame:
        """The `places` of each feature's farthest summary, farthest first."""
        ranked = self.places.sort_values("far", ascending=False, kind="stable")
        return ranked.drop_duplicates("feature")

    @property
    def missed(self) -> tuple[str, ...]:
        """The features that the fitted model cannot make."""
        return tuple(self.features.query("missed")["feature"])

    @property
    def summary(self) -> str:
        runs = f"{len(self.runs):,} runs from the posterior"
        if not self.simulated:
            runs = f"the table's {len(self.runs):,} nearest runs (the model cannot be run here)"
        if not self.missed:
            return (
                f"No one feature is shown to be out of the reach of “{self.model}” once fitted, by "
                f"{runs}. That does not show that it fits. The observation lies farthest out in "
                f"{joined(self.features['feature'][:_MOST_NAMED])}."
            )
        sentences = [
            f"Even once fitted, “{self.model}” cannot make the observed "
            f"{joined(self.missed, 'or')}.",
            f"That is judged on {runs}"
            + (
                ", and since a fit is a compromise, one miss may cause another."
                if self.missed[1:]
                else "."
            ),
        ]
        for name, one in self.features.query("missed").head(_MOST_NAMED).iterrows():
            side = "low" if one["median"] < one["observed"] else "high"
            part = str(name).removeprefix(one["feature"]).removeprefix(", ")
            sentences.append(
                f"Its {one['feature']}{f' ({part})' if part else ''} is too {side}: "
                f"{one['low']:.3g} to {one['high']:.3g}, against {one['observed']:.3g} observed."
            )
        return " ".join(sentences)

    def to_frame(self) -> pd.DataFrame:
        """One row per summary."""
        return self.places.copy()

    def _shown(self) -> pd.DataFrame:
        return self.features.drop(columns=["feature", "far"])


def predict(
    observed: Observed,
    estimates: Estimates,
    runs: int = 200,
    *,
    summaries: Sequence[OwnSummary] = (),
    study: Study | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Predictions:
    """Run the model at draws from its posterior, and find the features that it cannot make.

    The keywords are those of `estimate`. The runs do not join the table.
    """
    require_type(estimates, Estimates, "The estimates", "Make them with estimate.")
    runs, random = whole(runs, "runs", FEWEST_RUNS, limits.RUNS), generator(seed)
    model, table, draws = estimates.model, estimates.table, estimates.draws
    data = resolve(observed, table.select([model]))
    weights = draws["weight"].to_numpy()
    if (study := study_if_known(table, model, study)) is None:
        size = min(runs, len(draws))
        made = table.take(random.choice(estimates.rows, size, replace=False, p=weights))
    else:
        picked = draws.iloc[random.choice(len(draws), runs, p=weights)]
        names = [name for name in estimates.parameters if name in models_of(study)[model].values]
        given = {name: picked[name].to_numpy() for name in names}
        plan = models.GivenPlan.of(study, model, given, int(random.integers(2**32)))
        made = fill_table(plan, workers=workers, scheduler=scheduler, progress=progress)
    if (usable := int(np.sum(made.nodes > 0))) < FEWEST_RUNS - 1:
        raise InputError(
            f"Only {usable} of {len(made):,} runs of {model!r} from its posterior made anything "
            "usable, which is too few to predict from. Ask for more runs."
        )
    features = gather(data, made, Loss(learned=True, summaries=summaries).summaries).shared()
    lines, names = features.runs[made.nodes > 0], features.labels["summary"].tolist()
    places = far_out(lines, features.observed).set_index(pd.Index(names, name="summary"))
    places.insert(0, "feature", features.labels["family"].to_numpy())
    return Predictions(model, pd.DataFrame(lines, columns=names), places, study is not None)


def study_if_known(table: ReferenceTable, model: str, study: Study | None = None) -> Study | None:
    """That by which `model` can be run again. One that is given must be the table's."""
    try:
        return models.study_for(table, model, study)
    except InputError:
        if study is not None:
            raise
        return None


def far_out(runs: Floats, observed: Floats) -> pd.DataFrame:
    """A summary is missed if few runs lie as far out in any one, however many there are."""
    lines = np.vstack([runs, observed])
    low, median, high = np.quantile(lines, [0.025, 0.5, 0.975], axis=0)
    # The next value that a count often takes is never far.
    common = (values[times > 1] for values, times in map(np.unique_counts, lines.T))
    step = [np.diff(np.sort(values)).min() if len(values) > 1 else 0 for values in common]
    floor = np.max([step, lines.std(axis=0), 1e-6 * np.abs(median) + 1e-9], axis=0)
    spread = np.where(lines < median, median - low, high - median) / _NORMAL_REACH
    far = np.abs(lines - median) / np.maximum(spread, floor)
    as_far = np.mean(far.max(axis=1)[:, None] >= far[-1], axis=0)
    low, median, high = np.quantile(runs, [0.025, 0.5, 0.975], axis=0)
    columns = {"observed": observed, "low": low, "median": median, "high": high, "far": far[-1]}
    return pd.DataFrame({**columns, "missed": as_far <= _FALSE_ALARMS})
