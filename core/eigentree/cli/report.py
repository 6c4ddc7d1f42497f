"""`eigentree report`"""

from pathlib import Path
from typing import Annotated

import typer

from eigentree import choice, workflow
from eigentree import report as reports
from eigentree.cli.choice_options import (
    AcceptOptions,
    LossOptions,
    ModelOptions,
    NullFlag,
    SeedOption,
)
from eigentree.cli.data import DataOptions, EarliestOption
from eigentree.cli.options import check_outputs, output, refuse_together
from eigentree.cli.output import Answer, progress_bar
from eigentree.cli.selection import TruePositionsFlag, read_values
from eigentree.support.atomic import write_bytes
from eigentree.support.errors import collect_warnings, warn
from eigentree.support.progress import stage


def report(
    path: Annotated[Path, output("The HTML file to write.")],
    data: DataOptions,
    models: ModelOptions,
    measure: LossOptions,
    accept: AcceptOptions,
    earliest: EarliestOption = None,
    null: NullFlag = False,
    losses: Annotated[Path | None, typer.Option(help="Also save every loss, as CSV.")] = None,
    figures: Annotated[Path | None, typer.Option(help="Also save a zip of SVG figures.")] = None,
    true_positions: TruePositionsFlag = False,
    seed: SeedOption = 0,
) -> Answer:
    """Choose a model, run every check, and save it all as one HTML file that works offline."""
    refuse_together(null=null, weighted=measure.weighted)
    files = [
        ("", "", data.observed, ()),
        *(("--model", f"{name}=", folder, ()) for name, folder in models.folders),
        *(("--table", "", table, ()) for table in models.tables),
        ("--counts", "", data.counts, data.select.selection.arguments()),
        ("--coordinates", "", data.coordinates, ()),
    ]
    used = [file[2] for file in files]
    check_outputs([path], reports.ENDINGS, used)
    check_outputs([losses], (".csv", ""), [*used, path])
    check_outputs([figures], (".zip", ""), [*used, path, losses])
    with collect_warnings(warn) as warnings:
        acceptance, loss = accept.acceptance(), measure.loss()
        seen, table = data.read(models, null=null)
        inputs = reports.file_inputs(files) + [reports.NULL_MODELS] * null
        with progress_bar("Checking") as progress:
            compared = choice.compare(seen, table, loss, acceptance, seed, stage(progress, 0, 3))
            result = workflow.examine(compared, stage(progress, 1, 3), earliest)
            given = result, stage(progress, 2, 3), inputs, None, warnings
            made = reports.report_files(*given, true_positions=true_positions)
    write_bytes(path, made["report.html"])
    if losses:
        write_bytes(losses, reports.losses_csv(result.choice))
    if figures:
        write_bytes(figures, made["figures.zip"])
    values = {**result.to_dict(), "path": str(path), **read_values(seen.counts)}
    return values, f"{result.summary}\nWrote {path}"
