"""`eigentree simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from eigentree.cli.long_runs import RunOptions, RunsOption, resumable, simulation_progress
from eigentree.cli.options import refuse_overwriting
from eigentree.cli.output import JsonFlag, Output, running
from eigentree.cli.selection import CoordinatesOption, SelectOptions, TruePositionsFlag, read_values
from eigentree.support.errors import InputError, prefix_errors


def simulate(
    study: Annotated[Path, typer.Argument(help="The study, a TOML file.")],
    runs: RunsOption,
    output: Annotated[Path, typer.Option("--output", "-o", help="The Parquet table to write.")],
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
    as_json: JsonFlag = False,
) -> None:
    """Simulate a study's models into a reference table.

    After an interruption, the same command carries on where it stopped.
    """
    from eigentree.files import read_graph
    from eigentree.models import make_plan, read_study
    from eigentree.reference import save_table

    # A block of its own, so that doubts about the study are printed before the long wait.
    with running() as reading:
        refuse_overwriting([output], [study, like, coordinates, like_graph])
        if like and like_graph:
            raise InputError("--like and --like-graph cannot be used together.")
        wanted = read_study(study)
        counts, places, dates = select.read_dated(like, coordinates, option="--like")
        if counts is not None:
            wanted = wanted.like(
                counts, places, dates, select.one_site, true_positions=true_positions
            )
        if like_graph:
            graph = read_graph(like_graph)
            with prefix_errors(str(like_graph)):
                wanted = wanted.like_graph(graph)
        plan = make_plan(wanted, runs, seed=run.seed)
    with running() as simulating, resumable(), simulation_progress() as progress:
        save_table(plan, output, workers=run.workers, scheduler=run.scheduler, progress=progress)
    values = {"runs": dict.fromkeys(plan.models, runs), "path": str(output), "seed": run.seed}
    Output(as_json, reading.warnings + simulating.warnings).show(
        values | read_values(counts), f"{output}: {runs:,} runs each of {', '.join(plan.models)}"
    )
