"""`eigentree analyse`."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree import report, workflow
from eigentree.cli.choose import choice_text
from eigentree.cli.data import CountsOptions, EarliestOption
from eigentree.cli.long_runs import RunOptions, RunsOption, resumable, simulation_progress
from eigentree.cli.options import check_outputs, output
from eigentree.cli.output import Answer, progress_bar
from eigentree.cli.selection import TruePositionsFlag, read_values
from eigentree.support.atomic import write_bytes
from eigentree.support.errors import collect_warnings, warn
from eigentree.support.progress import Progress


@resumable()
def analyse(
    counts: Annotated[Path, typer.Argument(help="The counts, assemblages by types.")],
    path: Annotated[Path, output("The HTML report to write.")],
    sites: CountsOptions,
    run: RunOptions,
    study: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The models.", show_default="the standard study"),
    ] = None,
    runs: RunsOption = 1000,
    earliest: EarliestOption = None,
    true_positions: TruePositionsFlag = False,
) -> Answer:
    """From counts to a verdict: seriate, simulate to match, choose, estimate, check and report.

    The study and its table are left beside the report. After an interruption, the same command
    carries on where it stopped.
    """
    used = [counts, sites.coordinates, study]
    check_outputs([path], report.ENDINGS, used)
    check_outputs(workflow.files_beside(path)[:1], (), [*used, path])
    with collect_warnings(warn) as warnings:
        inputs = report.file_inputs(
            [
                ("", "", counts, sites.select.selection.arguments()),
                ("--coordinates", "", sites.coordinates, ()),
                ("--study", "", study, ()),
            ]
        )
        result = workflow.from_counts(
            sites.data(counts),
            path,
            et.read_study(study) if study else None,
            runs=runs,
            earliest=earliest,
            true_positions=true_positions,
            steps=_shown,
            **vars(run),
        )
        data = result.choice.data
        settings = {**data.seriation, "earliest": earliest, "runs": runs, "seed": run.seed}
        command = ["eigentree", "analyse", *(word for one in inputs for word in one.words)]
        command += [w for k, v in settings.items() if v is not None for w in (f"--{k}", str(v))]
        command += [*["--true-positions"] * true_positions, "-o", path.name]
        with progress_bar("Drawing") as progress:
            given = result, progress, inputs, command, warnings
            made = report.report_files(*given, true_positions=true_positions)
    write_bytes(path, made["report.html"])
    wrote = f"Wrote {path}, with {result.study} and {result.table} beside it."
    text = [choice_text(result.choice), *map(str, result.estimates.values()), wrote]
    return replace(result, path=path).to_dict() | read_values(data.counts), "\n\n".join(text)


def _shown(step: str, counts_runs: bool) -> AbstractContextManager[Progress]:
    if counts_runs:
        return simulation_progress(step)
    typer.echo(f"{step}.", err=True)
    return progress_bar(step)
