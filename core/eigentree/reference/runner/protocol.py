"""All that the runner knows of a simulator."""

from __future__ import annotations

import traceback
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError
from eigentree.support.types import Ints

if TYPE_CHECKING:
    from eigentree.reference.table import ReferenceTable
    from eigentree.summaries import Data

NO_GRAPH = EdgeList(0, np.empty(0, int), np.empty(0, int), np.empty(0))
"""The graph of a run that gave nothing usable."""


class Run(NamedTuple):
    """What one simulation drew, and what it made."""

    parameters: Mapping[str, Any]
    observation: Data
    sites: Ints | None = None
    """Each assemblage's number among the sites, by which runs in any order share one map."""
    fault: str | None = None
    """Why there is no graph. It reads on from "3 runs"."""
    put_off: Collection[str] = ()
    """Groups of summaries that few will ask for. They are left for the table to compute."""


class Runnable(Protocol):
    """A table to be made. Its rows take the models in turn, so any start of it is balanced.

    It is sent to other processes, so cloudpickle must be able to pack it.
    """

    @property
    def models(self) -> Sequence[str]:
        """The models' names."""

    @property
    def total(self) -> int:
        """The number of rows."""

    @property
    def parameters(self) -> Sequence[str]:
        """Those of a run's parameters that become columns."""

    @property
    def metadata(self) -> Mapping[str, Any]:
        """What tells this table from any other, as JSON: `version`, `study` and `seed` at least."""

    @property
    def pure_python(self) -> bool:
        """Whether a run holds the interpreter's lock, so that threads would gain nothing."""

    def running(self) -> AbstractContextManager[object]:
        """The block in which a worker calls `run`."""

    def run(self, model: str, number: int) -> Run:
        """One run, which does not depend on which others were made, or where."""


class SimulationError(InputError):
    """A run failed. `table` holds the runs before it, if there were any."""

    table: ReferenceTable | None = None
    model: str | None = None
    parameters: Mapping[str, Any] | None = None


@contextmanager
def naming_run(model: str, number: int, parameters: Mapping[str, Any]) -> Iterator[None]:
    """Say which run it was, if anything in the block fails."""
    try:
        yield
    except (Exception, SystemExit) as error:
        drawn = ", ".join(f"{key} = {value}" for key, value in parameters.items())
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})."
        failure = SimulationError(
            f"Model {model!r} failed in run {number}{f', with {drawn}' if drawn else ''}. "
            f"{error if isinstance(error, InputError) else cause}"
        )
        failure.model, failure.parameters = model, parameters
        raise failure from error
