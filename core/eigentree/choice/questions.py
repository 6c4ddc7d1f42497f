"""What a table's models are answers to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigentree.models import questions_of
from eigentree.reference.table import ReferenceTable
from eigentree.support.types import Floats, Ints

WHICH_MODEL = ""
"""The question that every table asks. Each model is an answer of its own."""

_WORDS = {"contact": "How were communities in contact?", "copying": "How did potters choose?"}


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    answers: tuple[str, ...]
    given: Ints
    """For each model, the place of its answer."""

    @property
    def title(self) -> str:
        return _WORDS.get(self.name, f"{self.name.rstrip('?')}?" if self.name else "")

    def summed(self, shares: Floats) -> Floats:
        """From models along the last axis, to answers."""
        return shares @ np.eye(len(self.answers))[self.given]

    def models(self, answer: str) -> Ints:
        return np.flatnonzero(self.given == self.answers.index(answer))


def questions(table: ReferenceTable) -> dict[str, Question]:
    """`WHICH_MODEL`, and then those that the study names."""
    named = {WHICH_MODEL: {model: model for model in table.models}, **questions_of(table)}
    found = {}
    for name, given in named.items():
        places, answers = pd.Index([given[model] for model in table.models]).factorize()
        found[name] = Question(name, tuple(answers), places)
    return found
