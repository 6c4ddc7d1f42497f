"""Everything that the user has set about a model choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain

from eigentree.choice import (
    DEFAULT_ACCEPTANCE,
    Acceptance,
    ModelChoice,
    compare,
    distance_of,
    models_with_counts,
)
from eigentree.models import mismatches, null_models, null_names
from eigentree.reference import ReferenceTable
from eigentree.summaries import DEFAULT_LOSS, Loss
from eigentree.support import InputError, Progress, silent
from eigentree_dashboard.state.dataset import Dataset, Worked

_null_names = lru_cache(maxsize=2)(null_names)  # It walks the graph, and every move asks for it.


@dataclass(frozen=True, eq=False)
class Pool:
    """All the runs that are loaded."""

    table: ReferenceTable
    repairs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By model, the warnings from reading its files."""
    planned: int = 0
    """If they were simulated here, how many of each model were asked for."""
    example_for: Dataset | None = None
    ref: str = ""
    """What a link calls them. It stays the same while they grow."""
    unrefined: ReferenceTable | None = None
    """The table before it was refined here. Refining changes no model choice."""
    _unlike: dict[Dataset, list[str]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def counted(self) -> Mapping[str, bool]:
        return models_with_counts(self.table)

    @cached_property
    def runs(self) -> int:
        """Of each model, at the least."""
        return min(self.table.from_prior().runs.values())

    def objections(self, dataset: Dataset) -> list[str]:
        """Why these runs cannot answer for `dataset`."""
        if self.example_for not in (None, dataset):
            return ["The loaded runs are an example's."]
        if dataset not in self._unlike:  # Every move of a slider may ask.
            nodes = len(dataset.graph)
            sizes = [f"No loaded run has {nodes:,} nodes."] * (nodes not in self.table.nodes)
            self._unlike[dataset] = mismatches(self.table, dataset.data) or sizes
        return self._unlike[dataset]


@dataclass(frozen=True, eq=False)
class Question:
    dataset: Dataset
    pool: Pool
    chosen: tuple[str, ...]
    """The models of the pool that are compared."""
    nulls: bool = False
    """Whether to add random graphs of the observed graph's size."""
    learned: bool | None = None
    """None unless the user has chosen against the default."""
    spectral: Loss = DEFAULT_LOSS
    acceptance: Acceptance = DEFAULT_ACCEPTANCE
    start: str = ""
    """Names the example, or the files on the command line, that this question was changed from."""

    @property
    def loss(self) -> Loss:
        """By default as `default_loss` has it, though the table may not be made yet."""
        counted = not self.nulls and all(self.pool.counted.get(m, True) for m in self.chosen)
        usual = counted and self.dataset.data.counts is not None
        learned = usual if self.learned is None else self.learned
        return Loss(learned=True) if learned else self.spectral

    @property
    def models(self) -> tuple[str, ...]:
        """Every model that can be switched on."""
        loaded = self.pool.table.models
        return (*loaded, *_null_names(self.dataset.graph, loaded))

    @property
    def null_title(self) -> str:
        trees = _null_names(self.dataset.graph) == null_names(len(self.dataset.graph))
        return "Random trees" if trees else "Random graphs"

    @property
    def reading_notes(self) -> list[str]:
        by_model = (self.pool.repairs.get(name, ()) for name in self.chosen)
        return list(dict.fromkeys(chain(self.dataset.repairs, self.dataset.doubts, *by_model)))

    @property
    def cautions(self) -> list[str]:
        """What the library cannot tell from the table."""
        pool, found = self.pool, []
        if self.chosen and pool.example_for and pool.example_for is not self.dataset:
            found.append(
                f"These simulations were made for the graph “{pool.example_for.graph.name}”. For "
                f"other data, simulate models to match, upload models, or use "
                f"{self.null_title.lower()}."
            )
        if not self.chosen and self.dataset.file:
            found.append("No model of these counts is compared. Press Analyse in the Data view.")
        if pool.runs < pool.planned:
            found.append(f"Only {pool.runs:,} of {pool.planned:,} runs of each model are made.")
        return found

    @property
    def fit_key(self) -> tuple[object, object]:
        """Of the table and of the distance. A change that keeps both is instant."""
        table = self.pool.unrefined or self.pool.table
        return (self.dataset, table, self.chosen, self.nulls), distance_of(self.loss).key

    def table(self, progress: Progress = silent) -> ReferenceTable:
        tables = [self.pool.table.select(self.chosen)] if self.chosen else []
        if self.nulls:
            loaded = self.pool.table.models
            tables.append(null_models(self.dataset.graph, beside=loaded, progress=progress))
        if not tables:
            raise InputError("Keep at least one model to compare with.")
        return ReferenceTable.concat(tables)

    def recall(self) -> Worked | None:
        return next((one for one in self.dataset.worked if one.key == self.fit_key), None)

    def work_out(self, progress: Progress = silent) -> Worked:
        """The slow step. A dataset keeps its first outcome, an example's own, and its last two."""
        if worked := self.recall():
            return worked
        if self.nulls and self.loss.weighted:
            raise InputError(
                f"{self.null_title} have no edge weights, so they cannot go with a weighted loss."
            )
        kept = self.dataset.worked
        made = (one.choice.table for one in kept if one.key[0] == self.fit_key[0])
        table = next(made, None) or self.table(progress)
        choice = compare(self.dataset.data, table, self.loss, progress=progress)
        _ = choice.answers  # The first ranking is slow, and must not hold up the page.
        kept[1:] = [*kept[1:][-1:], worked := Worked(self.fit_key, choice)]
        return worked

    def answer(self, worked: Worked) -> ModelChoice:
        """The priors of models that are switched off are remembered, but do not apply."""
        compared = worked.choice.table.models
        priors = {name: w for name, w in self.acceptance.priors.items() if name in compared}
        return worked.choice.under(self.loss, replace(self.acceptance, priors=priors))
