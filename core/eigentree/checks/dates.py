"""What did the dates change?"""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.questions import WHICH_MODEL
from eigentree.support.progress import Progress
from eigentree.support.results import Tabular


@dataclass(frozen=True, eq=False, repr=False)
class DatesEffect(Tabular):
    _posteriors: pd.DataFrame

    @property
    def summary(self) -> str:
        sentences = []
        for question, own in self._posteriors.dropna().groupby(level="question", sort=False):
            shares = own.droplevel("question")
            best, before = str(shares["with"].idxmax()), str(shares["without"].idxmax())
            sentences.append(
                f"The dates take “{best}”{f' ({question})' if question else ''} from "
                f"{shares['without'][best]:.2f} to {shares['with'][best]:.2f}"
                + (f", ahead of “{before}”." if before != best else ".")
            )
        return " ".join(sentences) or "There is no posterior to compare."

    def to_frame(self) -> pd.DataFrame:
        """Each answer's posterior `with` the dates and `without`."""
        return self._posteriors.copy()


def dates_effect(choice: ModelChoice, progress: Progress) -> DatesEffect:
    undated = replace(choice.data, dates=None, one_site=False)
    if choice.data.one_site:
        undated = replace(undated, coordinates=None)
    settings = choice.distance.loss, choice.acceptance, choice.seed
    other = compare(undated, choice.table, *settings, progress)
    rows = [
        (name, answer, share, other.answers[name].posteriors[answer])
        for name in choice.questions or [WHICH_MODEL]
        for answer, share in choice.answers[name].posteriors.items()
    ]
    frame = pd.DataFrame(rows, columns=["question", "answer", "with", "without"])
    return DatesEffect(frame.set_index(["question", "answer"]).astype(float))
