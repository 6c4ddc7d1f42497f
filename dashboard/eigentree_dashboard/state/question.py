"""Everything that the user has set about a model choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any

import pandas as pd

from eigentree.choice import DEFAULT_ACCEPTANCE, Acceptance, ModelChoice, compare
from eigentree.models import null_models, null_names
from eigentree.reference import ReferenceTable
from eigentree.summaries import DEFAULT_LOSS, Data, Loss
from eigentree.support import Graph, InputError, Progress, silent

OBSERVATION = ("observed", "counts", "coordinates", "seriation", "repairs")
"""The fields that say what was observed, and always change together."""
MODELS = ("pool", "model_repairs")

_null_names = lru_cache(maxsize=1)(null_names)  # It walks the graph, and every move asks for it.


@dataclass(frozen=True, eq=False)
class Question:
    observed: Graph
    pool: ReferenceTable
    """All the models that are loaded, of which `chosen` are compared."""
    chosen: tuple[str, ...]
    nulls: bool = False
    """Whether to add random graphs of the observed graph's size."""
    loss: Loss = DEFAULT_LOSS
    acceptance: Acceptance = DEFAULT_ACCEPTANCE
    counts: pd.DataFrame | None = None
    """The counts that the observed graph was seriated from, with the options of `seriate`."""
    seriation: Mapping[str, Any] = field(default_factory=dict)
    coordinates: pd.DataFrame | None = None
    repairs: Sequence[str] = ()
    """The warnings from reading the observed graph, which a report repeats."""
    model_repairs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    start: str = ""
    """Names the example, or the files on the command line, that this question was changed from."""
    shipped: tuple[ReferenceTable, Graph] | None = None
    """An example's table and the graph that it was simulated for."""

    @property
    def models(self) -> tuple[str, ...]:
        """Every model that can be switched on."""
        return (*self.pool.models, *_null_names(self.observed))

    @property
    def null_title(self) -> str:
        trees = _null_names(self.observed) == null_names(len(self.observed))
        return "Random trees" if trees else "Random graphs"

    @property
    def reading_notes(self) -> list[str]:
        by_model = (self.model_repairs.get(name, ()) for name in self.chosen)
        return list(dict.fromkeys(chain(self.repairs, *by_model)))

    @property
    def cautions(self) -> list[str]:
        """A graph's file does not say how it was made, so the library cannot know this."""
        table, graph = self.shipped or (None, self.observed)
        if not self.chosen or self.pool is not table or self.observed is graph:
            return []
        return [
            f"These simulations were made for the graph “{graph.name}”. For another graph, "
            f"simulate models to match it, upload models, or use {self.null_title.lower()}."
        ]

    @property
    def warnings(self) -> list[str]:
        return [*self.reading_notes, *self.cautions]

    @property
    def table_key(self) -> object:
        """Equal for questions with the same reference table."""
        return self.pool, self.chosen, self.nulls and self.observed

    @property
    def data_key(self) -> object:
        """Equal for questions about the same observation and loaded models."""
        return self.pool, self.observed, id(self.counts), id(self.coordinates)

    @property
    def scores_key(self) -> object:
        """Equal for questions between which a change is instant."""
        loss = self.loss
        return self.table_key, self.data_key, loss.spectrum, loss.weighted, loss.learned

    def fields(self, names: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def table(self, progress: Progress = silent) -> ReferenceTable:
        tables = [self.pool.select(self.chosen)] if self.chosen else []
        if self.nulls:
            nulls = null_models(self.observed, progress=progress)
            if taken := set(nulls.models) & set(self.chosen):
                raise InputError(f"The name {taken.pop()!r} is already that of a loaded model.")
            tables.append(nulls)
        if not tables:
            raise InputError("Keep at least one model to compare with.")
        return ReferenceTable.concat(tables)

    def score(
        self, table: ReferenceTable | None = None, progress: Progress = silent
    ) -> ModelChoice:
        """The slow step. `table` is this question's, if it is already made."""
        if self.nulls and self.loss.weighted:
            raise InputError(
                f"{self.null_title} have no edge weights, so they cannot go with a weighted loss."
            )
        data = Data(self.observed, self.counts, self.coordinates, self.seriation)
        return compare(data, table or self.table(progress), self.loss, progress=progress)

    def acceptance_for(self, scores: ModelChoice) -> Acceptance:
        """The priors of models that are switched off are remembered, but do not apply."""
        priors = {m: w for m, w in self.acceptance.priors.items() if m in scores.table.models}
        return replace(self.acceptance, priors=priors)


def observation(graph: Graph, **known: Any) -> dict[str, Any]:
    """Every field of `OBSERVATION`, so that nothing is left over from the graph before."""
    return {**dict.fromkeys(OBSERVATION), "observed": graph, "seriation": {}, "repairs": ()} | known
