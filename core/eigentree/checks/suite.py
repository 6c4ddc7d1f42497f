"""All the checks of one model choice, as the Checks view and the report both show them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from eigentree.checks.dates import dates_effect
from eigentree.checks.fit import nearest_runs
from eigentree.checks.forest import votes_of
from eigentree.checks.projection import projection_of
from eigentree.checks.ranking import ranking_of
from eigentree.checks.resampling import resampling_of
from eigentree.checks.tolerances import sensitivity_of
from eigentree.checks.validation import leave_one_out
from eigentree.choice.cautions import is_seriated
from eigentree.choice.choosing import ModelChoice
from eigentree.choice.data import has_rivals
from eigentree.choice.deciding import FEWEST_RUNS
from eigentree.support.progress import Progress


@dataclass(frozen=True)
class Check:
    name: str
    question: str
    about: str
    run: Callable[[ModelChoice, Progress], Any]
    depends_on: Callable[[ModelChoice], object] = lambda c: (c.distance, c.acceptance)
    """The settings that it must be run again for, besides the data and the table."""
    applies: Callable[[ModelChoice], bool] = lambda _: True
    """If not, it is left out without a word."""


CHECKS = (
    Check(
        "fit",
        "Does any model fit?",
        "ABC names a winner even if all models are wrong, and a loss can hide that. So each group "
        "of raw summaries is tested on its own. A summary far outside a model's runs shows why the "
        "model fails.",
        lambda c, p: (c.judged(p).fit, projection_of(c)),
        lambda c: c.distance.key,
    ),
    Check(
        "likeness",
        "What do the nearest runs look like?",
        "The observed counts beside the nearest runs of each leading answer, all put in order in "
        "the same way. Where they differ is what the model gets wrong.",
        lambda c, _: nearest_runs(c),
        lambda c: (c.distance, [answer.leaders for answer in c.answers.values()]),
        lambda c: c.data.counts is not None and bool(c.table.with_counts.any()),
    ),
    Check(
        "dates",
        "What did the dates change?",
        "The same runs, compared with and without the summaries that use the dates.",
        dates_effect,
        applies=lambda c: c.data.dates is not None and "dates" in c.groups,
    ),
    Check(
        "summaries",
        "Which summaries do the deciding?",
        "The accuracy that is lost when a summary is shuffled among held-out runs, and what it "
        "achieves alone. Summaries that say the same thing can each be spared.",
        lambda c, _: c.deciding,
        lambda c: c.distance,
        lambda c: bool(c.groups) and has_rivals(c.compared.table, FEWEST_RUNS),
    ),
    Check(
        "validation",
        "Can these models be told apart?",
        "Each simulation in turn plays the observation. Posteriors mean what they say if the "
        "calibration points follow the diagonal.",
        lambda c, p: leave_one_out(c.compared.fitted, c.acceptance, None, c.seed, p),
    ),
    Check(
        "sensitivity",
        "Does the answer depend on the sliders?",
        "The winner (colour) and its posterior at each setting.",
        sensitivity_of,
        lambda c: (replace(c.distance.loss, trim=1), c.acceptance.priors),
    ),
    Check(
        "resampling",
        "Does it depend on the sherds that were found?",
        "The sherds are resampled and seriated again. An edge is as wide as it is often found.",
        resampling_of,
        applies=lambda c: c.data.counts is not None or is_seriated(c.table),
    ),
    Check(
        "ranking",
        "Does it depend on the loss?",
        "All losses, ranked by leave-one-out accuracy on these simulations. Pick one by its "
        "accuracy, never by its winner.",
        ranking_of,
    ),
    Check(
        "forest",
        "What does a random forest say?",
        "It needs no trim, projection or tolerance. A verdict needs it to agree.",
        votes_of,
        lambda c: (c.distance.key, c.acceptance.priors),
    ),
)
