"""What a table's models are answers to."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from eigentree.models import questions_of
from eigentree.reference.table import ReferenceTable
from eigentree.support.types import Floats

WHICH_MODEL = ""
"""The question that every table asks. Each model is an answer of its own."""

_WORDS = {"contact": "How were communities in contact?", "copying": "How did potters choose?"}


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    answers: Mapping[str, list[int]]
    """For each, the models that give it."""

    @property
    def title(self) -> str:
        return _WORDS.get(self.name, f"{self.name.rstrip('?')}?" if self.name else "")

    def summed(self, shares: Floats) -> Floats:
        """From models along the last axis, to answers."""
        return np.stack([shares[..., own].sum(axis=-1) for own in self.answers.values()], axis=-1)

    def answer_of(self, models: int) -> list[int]:
        """For each model, the place of its answer."""
        places = {m: place for place, own in enumerate(self.answers.values()) for m in own}
        return [places[model] for model in range(models)]


def questions(table: ReferenceTable) -> dict[str, Question]:
    """`WHICH_MODEL`, and then those that the study names."""
    named = {WHICH_MODEL: {model: model for model in table.models}, **questions_of(table)}
    found = {}
    for name, given in named.items():
        answers: dict[str, list[int]] = {}
        for index, model in enumerate(table.models):
            answers.setdefault(given[model], []).append(index)
        found[name] = Question(name, answers)
    return found
