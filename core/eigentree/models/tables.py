"""Simulating a study into a reference table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import networkx as nx

from eigentree.models.nuisance import nuisance_warnings
from eigentree.models.priors import ends
from eigentree.models.run import Plan
from eigentree.models.study import Study, models_of, require_study
from eigentree.reference import ReferenceTable, fill_table, read_table, save_table
from eigentree.support import limits
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, prefix_errors, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Graph, PathLike

if TYPE_CHECKING:
    import pandas as pd


def simulate(
    study: Study,
    runs: int,
    *,
    path: PathLike | None = None,
    like: pd.DataFrame | Graph | None = None,
    coordinates: pd.DataFrame | None = None,
    dates: pd.DataFrame | pd.Series[Any] | None = None,
    one_site: bool = False,
    true_positions: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> ReferenceTable:
    """Run each model of `study` `runs` times, and keep what each run made.

    `like` is a table of counts to match, with the four keywords after it as in `Study.like`; or a
    graph, as in `Study.like_graph`. The work is shared among `workers` (one per core by default) or
    sent to the Dask `scheduler` at an address. With the same libraries, the table depends on the
    study and the seed alone, and more runs only add to it.

    With `path`, the table is also saved as Parquet. The same call then carries on after an
    interruption, and refuses to overwrite any other study's table.
    """
    require_study(study)
    if like is not None and not isinstance(like, nx.Graph):
        study = study.like(like, coordinates, dates, one_site, true_positions=true_positions)
    elif coordinates is not None or dates is not None or one_site:
        what = "Dates and one_site" if coordinates is None else "Coordinates"
        raise InputError(f"{what} belong to a table of counts. Give that too, as `like`.")
    elif like is not None:
        study = study.like_graph(like)
    plan = make_plan(study, runs, seed)
    if path is None:
        return fill_table(plan, workers=workers, scheduler=scheduler, progress=progress)
    save_table(plan, path, workers=workers, scheduler=scheduler, progress=progress)
    table = read_table(path)
    table.made_by = plan
    return table


def make_plan(study: Study, runs: int, seed: int) -> Plan:
    """Check the request, and refuse a table too large to be opened again."""
    plan = Plan(study, whole(runs, "runs", least=1), whole(seed, "seed", most=None))
    for name, model in models_of(study).items():
        with prefix_errors(f"Model {name!r}"):
            model.require_ready()
    sizes = [model.nodes for model in models_of(study).values() if model.nodes is not None]
    if len({ends(size) for size in sizes}) > 1:
        warn(
            "The models differ in their number of assemblages or nodes, so size alone can tell "
            "them apart. To set it for all, put `assemblages` or `nodes` above the first model."
        )
    for doubt in nuisance_warnings(study):
        warn(doubt)
    nodes = sum(ends(size)[1] for size in sizes)
    limits.require_at_most(plan.total, limits.RUNS, "runs of all models together")
    limits.require_at_most(plan.runs * int(nodes), limits.TABLE_EDGES, "nodes in all runs")
    return plan
