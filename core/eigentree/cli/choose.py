"""`eigentree choose`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import eigentree as et
from eigentree.cli.choice_options import (
    AcceptOptions,
    ForestFlag,
    LossOptions,
    ModelOptions,
    NullFlag,
    SeedOption,
)
from eigentree.cli.data import DataOptions
from eigentree.cli.options import refuse_together
from eigentree.cli.output import Answer, progress_bar
from eigentree.cli.selection import read_values

if TYPE_CHECKING:
    from eigentree.checks.forest import Votes


def choose(
    data: DataOptions,
    models: ModelOptions,
    measure: LossOptions,
    accept: AcceptOptions,
    null: NullFlag = False,
    forest: ForestFlag = False,
    seed: SeedOption = 0,
) -> Answer:
    """Which model made the observed graph or counts, and does any of them fit?"""
    refuse_together(null=null, weighted=measure.weighted)
    acceptance, loss = accept.acceptance(forest=forest), measure.loss(forest=forest)
    seen, table = data.read(models, null=null)
    with progress_bar("Choosing") as progress:
        if forest:
            voted = et.choose_by_forest(
                seen, table, loss, priors=acceptance.priors, seed=seed, progress=progress
            )
            values, text = _forest_values(voted), _forest_text(voted)
        else:
            choice = et.choose_model(seen, table, loss, acceptance, seed=seed, progress=progress)
            values, text = choice.to_dict(), choice_text(choice)
    return values | read_values(seen.counts), text


def choice_text(choice: et.ModelChoice) -> str:
    lines = [f"{choice}\n"]
    for name, answer in choice.questions.items():
        shares = (f"{one} {share or 0:.2f}" for one, share in answer.posteriors.items())
        lines.append(f"Posteriors for {name}: {', '.join(shares)}")
    lines.append(f"Tolerance: {choice.tolerance:.6g} ({choice.distance})")
    if choice.groups:
        lines.append(f"Groups of summaries: {', '.join(choice.groups)}")
    lines += [_fit_text(choice), choice.deciding.summary if choice.deciding else ""]
    return "\n".join(lines).rstrip()


def _fit_text(choice: et.ModelChoice) -> str:
    fit = choice.fit
    assert fit is not None
    p_values = ", ".join(f"{name} {own.p_value:.2g}" for name, own in fit.models.items())
    explanation = "" if fit.all_rejected else fit.explanation  # The verdict has given it.
    return f"Goodness of fit, p: {p_values}\n{explanation}".rstrip()


def _forest_values(voted: Votes) -> dict[str, Any]:
    """Only the winner has a posterior."""
    values = voted.choice.to_dict()
    for name, model in values["models"].items():
        posterior = voted.posterior if name == voted.winner else None
        model.update(accepted=None, low=None, high=None, posterior=posterior)
        model["votes"] = voted.votes[name]
    own = ("summary", "winner", "posterior", "oob_error", "features")
    values |= {key: getattr(voted, key) for key in own}
    return values | {"tolerance": None, "importance": voted.importance.tolist()}


def _forest_text(voted: Votes) -> str:
    names = voted.features or range(1, len(voted.importance) + 1)
    most = (-voted.importance).argsort(kind="stable")[:5]
    listed = "; ".join(f"{names[place]} ({voted.importance[place]:.0%})" for place in most)
    what = "Summaries" if voted.features else "Ranks in the spectrum, from the largest,"
    return f"{voted}\n\n{what} that matter most: {listed}\n{_fit_text(voted.choice)}"
