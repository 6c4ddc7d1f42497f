"""`eigentree report`"""

from pathlib import Path
from typing import Annotated

import typer

from eigentree.cli.choice_options import (
    AcceptOptions,
    LossOptions,
    ModelOptions,
    NullFlag,
    SeedOption,
)
from eigentree.cli.data import DataOptions, EarliestOption
from eigentree.cli.options import refuse_overwriting, refuse_together
from eigentree.cli.output import JsonFlag, progress_bar, running
from eigentree.cli.selection import TruePositionsFlag, read_values
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.progress import stage


def report(
    path: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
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
    as_json: JsonFlag = False,
) -> None:
    """Choose a model, run every check, and save it all as one HTML file that works offline."""
    from eigentree.choice import compare
    from eigentree.report import drawings, figures_zip, losses_csv, page
    from eigentree.report.provenance import NULL_MODELS, file_inputs
    from eigentree.report.writing import ENDINGS
    from eigentree.workflow import examine

    with running(as_json) as output:
        refuse_together(null=null, weighted=measure.weighted)
        acceptance, loss = accept.acceptance(), measure.loss()
        files = [
            ("", "", data.observed, ()),
            *(("--model", f"{name}=", folder, ()) for name, folder in models.folders),
            *(("--table", "", table, ()) for table in models.tables),
            ("--counts", "", data.counts, data.select.selection.arguments()),
            ("--coordinates", "", data.coordinates, ()),
        ]
        refuse_overwriting([path, losses, figures], [file[2] for file in files])
        for file, endings in (path, ENDINGS), (losses, [".csv"]), (figures, [".zip"]):
            if file:
                require_writable(file, endings)
        seen, table = data.read(models, null=null)
        inputs = file_inputs(files) + [NULL_MODELS] * null
        with progress_bar("Checking") as progress:
            choice = compare(seen, table, loss, acceptance, seed, stage(progress, 0, 3))
            result = examine(choice, stage(progress, 1, 3), earliest)
            drawn = drawings(result, stage(progress, 2, 3))
        html = page(result, drawn, inputs, None, output.warnings, true_positions=true_positions)
        write_bytes(path, html)
        if losses:
            write_bytes(losses, losses_csv(result.choice))
        if figures:
            write_bytes(figures, figures_zip(drawn))
        values = {**result.to_dict(), "path": str(path), **read_values(seen.counts)}
        output.show(values, f"{result.summary}\nWrote {path}")
