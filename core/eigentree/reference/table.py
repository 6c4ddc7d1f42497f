"""The reference table itself."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eigentree.reference.by_model import ByModel
from eigentree.reference.given_graphs import rows_from_graphs
from eigentree.reference.rows import (
    NAME_COLUMNS,
    RUN_COLUMNS,
    filled,
    is_parameter,
    joined,
    numbers,
    replaced,
)
from eigentree.reference.stored_summaries import available, gather
from eigentree.summaries.groups import GROUPS, SUMMARIES
from eigentree.summaries.observation import Data
from eigentree.support import limits
from eigentree.support.arguments import require_type
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Bools, Floats, Graph, Ints

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike


class ReferenceTable:
    """Simulated runs, each with its model, its parameters and what it made. A table never changes.

    Make one with `from_graphs`, `read_table`, `simulate` or `null_models`.

    >>> import networkx as nx
    >>> ReferenceTable.from_graphs({"path": [nx.path_graph(5)] * 2, "star": [nx.star_graph(4)]})
    ReferenceTable: 3 simulations of 5 nodes (path 2, star 1)
    """

    def __init__(
        self, rows: pa.Table, metadata: Mapping[str, Any] | None = None, made_by: object = None
    ) -> None:
        require_type(rows, pa.Table, "rows", "For graphs, use ReferenceTable.from_graphs.")
        if not rows.num_rows:
            raise InputError("A reference table needs at least one simulation.")
        limits.require_at_most(rows.num_rows, limits.RUNS, "simulations in one reference table")
        self._rows = rows
        self.metadata: Mapping[str, Any] = dict(metadata or {})
        """How the table was made: `study`, `seed` and package `version`, where known."""
        self._summaries: dict[tuple[str, int], Floats] = {}
        self.made_by = made_by
        """The plan, if it ran in this process. No file could hold a user's function."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ReferenceTable, (self._rows, self.metadata)

    @classmethod
    def from_graphs(
        cls,
        models: Mapping[str, Iterable[Graph]],
        parameters: Mapping[str, Mapping[str, ArrayLike] | pd.DataFrame] | None = None,
    ) -> ReferenceTable:
        """A table from each model's name and its NetworkX graphs.

        `parameters` gives, by model, each parameter's values in the order of the graphs.

        >>> import networkx as nx
        >>> trees = [nx.full_rary_tree(branches, 9) for branches in (2, 3)]
        >>> table = ReferenceTable.from_graphs({"full": trees}, {"full": {"branches": [2, 3]}})
        >>> table.parameters["branches"]
        array([2., 3.])
        """
        require_type(models, Mapping, "models", 'Write {"name": graphs}.')
        given = {} if parameters is None else parameters
        require_type(given, Mapping, "parameters", 'Write {"model": {"parameter": values}}.')
        for model in given.keys() - models.keys():
            raise unknown("model in parameters", model, models)
        return cls.concat(
            cls(rows_from_graphs(str(model), graphs, given.get(model, {})))
            for model, graphs in models.items()
        )

    @classmethod
    def concat(cls, tables: Iterable[ReferenceTable]) -> ReferenceTable:
        """The rows of several tables, in order. Models of the same name are pooled."""
        parts = list(tables)
        if not parts:
            raise InputError("A reference table needs at least one model.")
        for part in parts:
            require_type(part, ReferenceTable, "Each table to join")
        if len(parts) == 1:
            return parts[0]
        rows: list[pa.Table] = []
        rounds: list[dict[str, Any]] = []
        last = 0
        for part in parts:
            # Each round had a proposal of its own, so no two may share a number.
            later = np.where(part.rounds, part.rounds + last, 0).astype(np.int32)
            rows.append(replaced(part._rows, "run_round", later) if later.any() else part._rows)
            noted = part.metadata.get("rounds", [])
            rounds += [{**one, "round": one["round"] + last} for one in noted]
            last += last_round(part)
        about = {"parts": [one for part in parts for one in table_parts(part)], "rounds": rounds}
        return cls(joined(rows), {key: value for key, value in about.items() if value})

    def select(self, models: Iterable[str]) -> ReferenceTable:
        """The rows of the named models only."""
        wanted = [models] if isinstance(models, str) else list(models)
        for model in wanted:
            if model not in self.models:
                raise unknown("model", model, self.models)
        return self._where(np.isin(self.model_index, [self.models.index(one) for one in wanted]))

    def from_prior(self) -> ReferenceTable:
        """The runs whose parameters were drawn from the prior, which alone compare models."""
        return self._from_prior if self.rounds.any() else self

    @cached_property
    def _from_prior(self) -> ReferenceTable:
        return self._where(self.rounds == 0)

    def _where(self, chosen: Bools) -> ReferenceTable:
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def take(self, rows: ArrayLike) -> ReferenceTable:
        """The table of these rows, in this order."""
        chosen = np.arange(len(self))[np.asarray(rows)] if np.size(rows) else np.empty(0, int)
        taken = ReferenceTable(self._rows.take(chosen), self.metadata, self.made_by)
        taken._summaries = {key: matrix[chosen] for key, matrix in self._summaries.items()}
        return taken

    def __len__(self) -> int:
        return int(self._rows.num_rows)

    @cached_property
    def models(self) -> tuple[str, ...]:
        """The models' names, in order of first appearance."""
        return tuple(self._rows["model"].unique().to_pylist())

    @cached_property
    def model_index(self) -> Ints:
        """For each row, the position of its model in `models`."""
        return np.asarray(pc.index_in(self._rows["model"], pa.array(self.models)))

    @cached_property
    def runs(self) -> Mapping[str, int]:
        """The number of simulations of each model."""
        return dict(zip(self.models, np.bincount(self.model_index).tolist(), strict=True))

    @cached_property
    def nodes(self) -> Ints:
        """Each row's number of nodes. It is 0 for a run that gave nothing usable."""
        return np.asarray(self._rows["nodes"])

    @cached_property
    def parameters(self) -> Mapping[str, Floats]:
        """Each numeric parameter's value in every row, NaN where it does not apply."""
        return {
            field.name: np.asarray(self._rows[field.name], dtype=float)
            for field in self._rows.schema
            if is_parameter(field.name)
            and (pa.types.is_floating(field.type) or pa.types.is_integer(field.type))
        }

    @cached_property
    def rounds(self) -> Ints:
        """The round of refining that each row belongs to, or 0 if it was drawn from the prior."""
        return numbers(self._rows, "run_round").astype(int)

    @cached_property
    def log_weights(self) -> Floats:
        """Each row's log of prior over proposal density, which is 0 for a draw from the prior."""
        return numbers(self._rows, "run_log_weight")

    @cached_property
    def with_counts(self) -> Bools:
        """Which rows hold the counts behind their graph."""
        return filled(self._rows, "run_counts")

    def summaries(
        self, progress: Progress = silent, groups: Collection[str] = GROUPS
    ) -> Mapping[str, Floats]:
        """By name, each summary of `groups` that every usable run holds or can compute.

        Each is a read-only matrix with a line per run, which is NaN for a run that is not usable.
        """
        names = (name for name in available(self._rows) if SUMMARIES[name].group in groups)
        keys = {name: (name, SUMMARIES[name].version) for name in names}
        if new := [name for name, key in keys.items() if key not in self._summaries]:
            found = gather(self._rows, new, self.observation, progress)
            # Not in place, for other threads read it.
            self._summaries = self._summaries | {keys[name]: found[name] for name in new}
        for matrix in self._summaries.values():
            matrix.flags.writeable = False
        return {name: self._summaries[key] for name, key in keys.items()}

    def observation(self, row: int) -> Data:
        """What the run in `row` made: its graph and any counts, with their map and dates."""
        nodes = int(self.nodes[row])

        def cell(column: str, *shape: int) -> Any:
            if column not in self._columns or not (value := self._columns[column][row]).is_valid:
                return None
            if column == "run_map":
                values = np.frombuffer(value.as_py(), "<f8")
            else:
                values = value.values.to_numpy(zero_copy_only=False)
            return values.reshape(shape)

        try:
            counts, times = cell("run_counts", -1, nodes), cell("run_dates", nodes)
            counts = None if counts is None else np.array(counts.T, float, order="C")
            if (apart := cell("run_map", nodes, nodes)) is not None:
                apart = apart[np.ix_(*[cell("run_sites", nodes)] * 2)]
        except (ValueError, IndexError) as error:
            raise InputError(
                f"Row {row} of the table has counts, a map or dates that do not fit its nodes."
            ) from error
        if counts is not None and not ((counts >= 0).all() and counts.any(axis=1).all()):
            raise InputError(f"Row {row} of the table has counts that are negative or missing.")
        return Data.of_run(self._edges(row), counts, apart, times)

    @cached_property
    def _columns(self) -> dict[str, pa.ChunkedArray]:
        return dict(zip(self._rows.column_names, self._rows.columns, strict=True))

    @cached_property
    def by_model(self) -> ByModel:
        """Each model's rows and sizes."""
        return ByModel(self.model_index, self.nodes, self.parameters)

    def model(self, row: int) -> str:
        """The model that made the simulation in `row`."""
        return self.models[int(self.model_index[row])]

    def graph(self, row: int) -> Graph:
        """The simulation in `row`, named after its file or, failing that, its model and row."""
        name, labels = (
            self._columns[key][row].as_py() if key in self._columns else None
            for key in NAME_COLUMNS.names
        )
        graph = self._edges(row).to_graph(labels or ())
        graph.name = name or f"{self.model(row)}, row {row}"
        return graph

    def _edges(self, row: int) -> EdgeList:
        cells = (self._columns[name][row].values for name in EdgeList._fields[1:])
        return EdgeList(int(self.nodes[row]), *(c.to_numpy(zero_copy_only=False) for c in cells))

    def to_frame(self) -> pd.DataFrame:
        """One row per simulation, with the columns of the Parquet file."""
        frame: pd.DataFrame = self._rows.to_pandas()
        return frame

    def __repr__(self) -> str:
        runs = ", ".join(f"{model} {count:,}" for model, count in self.runs.items())
        return (
            f"ReferenceTable: {len(self):,} simulations of {size_range(self.nodes)} nodes ({runs})"
        )


def rows_of(table: ReferenceTable) -> pa.Table:
    """The Arrow rows, for the library's own use."""
    return table._rows


def table_parts(table: ReferenceTable) -> list[dict[str, Any]]:
    """The metadata of each table that went into this one, where there was any."""
    own = {key: value for key, value in table.metadata.items() if key != "rounds"}
    return [dict(part) for part in table.metadata.get("parts", [own]) if part]


def last_round(table: ReferenceTable) -> int:
    """The highest number that a round has had, even if its runs were since left out."""
    return max(
        [int(table.rounds.max()), *(one["round"] for one in table.metadata.get("rounds", []))]
    )


def describe_rows(table: ReferenceTable) -> pd.DataFrame:
    """Each row's model, size, name and parameters, which is cheap even for a big table."""
    plain = [field.name for field in table._rows.schema if not pa.types.is_nested(field.type)]
    frame: pd.DataFrame = table._rows.select(
        [n for n in plain if n not in RUN_COLUMNS.names]
    ).to_pandas()
    return frame


def size_range(nodes: Ints) -> str:
    """Node counts in words, such as "30" or "18 to 20". Failed runs do not count."""
    sizes = nodes[nodes > 0]
    if not sizes.size:
        return "0"
    return f"{sizes.min()}" if sizes.min() == sizes.max() else f"{sizes.min()} to {sizes.max()}"
