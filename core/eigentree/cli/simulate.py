"""`eigentree simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from eigentree import files, models, reference
from eigentree.cli.long_runs import RunOptions, RunsOption, resumable, simulation_progress
from eigentree.cli.options import check_outputs, output
from eigentree.cli.output import Answer
from eigentree.cli.selection import CoordinatesOption, SelectOptions, TruePositionsFlag, read_values
from eigentree.support.errors import InputError, prefix_errors


@resumable()
def simulate(
    study: Annotated[Path, typer.Argument(help="The study, a TOML file.")],
    runs: RunsOption,
    path: Annotated[Path, output("The Parquet table to write.")],
    select: SelectOptions,
    run: RunOptions,
    like: Annotated[
        Path | None,
        typer.Option(metavar="COUNTS", help="Match this table's assemblages, sherds and types."),
    ] = None,
    coordinates: CoordinatesOption = None,
    like_graph: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Match this graph's nodes and edges.")
    ] = None,
    true_positions: TruePositionsFlag = False,
) -> Answer:
    """Simulate a study's models into a reference table.

    After an interruption, the same command carries on where it stopped.
    """
    check_outputs([path], reference.TABLE_ENDINGS, [study, like, coordinates, like_graph])
    if like and like_graph:
        raise InputError("--like and --like-graph cannot be used together.")
    wanted, counts = models.read_study(study), None
    if like:
        counts, places, dates = select.read(like, coordinates)
        wanted = wanted.like(counts, places, dates, select.one_site, true_positions=true_positions)
    else:
        select.refuse_without("--like", coordinates=coordinates)
    if like_graph:
        graph = files.read_graph(like_graph)
        with prefix_errors(like_graph):
            wanted = wanted.like_graph(graph)
    plan = models.make_plan(wanted, runs, seed=run.seed)
    with simulation_progress() as shown:
        reference.save_table(
            plan, path, workers=run.workers, scheduler=run.scheduler, progress=shown
        )
    values = {"runs": dict.fromkeys(plan.models, runs), "path": str(path), "seed": run.seed}
    return values | read_values(counts), f"{path}: {runs:,} runs each of {', '.join(plan.models)}"
