"""`eigentree analyse`."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from eigentree.cli.choose import choice_text
from eigentree.cli.data import CountsOptions, EarliestOption
from eigentree.cli.long_runs import RunOptions, RunsOption, resumable, simulation_progress
from eigentree.cli.options import refuse_overwriting
from eigentree.cli.output import JsonFlag, progress_bar, running
from eigentree.cli.selection import TruePositionsFlag, read_values
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.progress import Progress


def analyse(
    counts: Annotated[Path, typer.Argument(help="The counts, assemblages by types.")],
    path: Annotated[Path, typer.Option("--output", "-o", help="The HTML report to write.")],
    sites: CountsOptions,
    run: RunOptions,
    study: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The models.", show_default="the standard study"),
    ] = None,
    runs: RunsOption = 1000,
    earliest: EarliestOption = None,
    true_positions: TruePositionsFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """From counts to a verdict: seriate, simulate to match, choose, estimate, check and report.

    The study and its table are left beside the report. After an interruption, the same command
    carries on where it stopped.
    """
    from eigentree.models import read_study
    from eigentree.report import drawings, page
    from eigentree.report.provenance import file_inputs
    from eigentree.report.writing import ENDINGS
    from eigentree.workflow import files_beside, from_counts

    with running(as_json) as output, resumable():
        refuse_overwriting([path, files_beside(path)[0]], [counts, sites.coordinates, study])
        require_writable(path, ENDINGS)
        inputs = file_inputs(
            [
                ("", "", counts, sites.select.selection.arguments()),
                ("--coordinates", "", sites.coordinates, ()),
                ("--study", "", study, ()),
            ]
        )
        result = from_counts(
            sites.data(counts),
            path,
            read_study(study) if study else None,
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
            drawn = drawings(result, progress)
        html = page(result, drawn, inputs, command, output.warnings, true_positions=true_positions)
        write_bytes(path, html)
        wrote = f"Wrote {path}, with {result.study} and {result.table} beside it."
        text = [choice_text(result.choice), *map(str, result.estimates.values()), wrote]
        values = replace(result, path=path).to_dict() | read_values(data.counts)
        output.show(values, "\n\n".join(text))


def _shown(step: str, counts_runs: bool) -> AbstractContextManager[Progress]:
    if counts_runs:
        return simulation_progress(step)
    typer.echo(f"{step}.", err=True)
    return progress_bar(step)
