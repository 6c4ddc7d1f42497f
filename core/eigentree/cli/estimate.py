"""`eigentree estimate`"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree.cli.choice_options import ModelOptions
from eigentree.cli.data import DataOptions
from eigentree.cli.long_runs import RunOptions, resumable, simulation_progress
from eigentree.cli.options import check_outputs, option
from eigentree.cli.output import Answer, progress_bar
from eigentree.cli.selection import read_values
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError

_RUNS = "Further runs"


def estimate(
    of: Annotated[
        str, typer.Option(metavar="MODEL", help="The model whose parameters to estimate.")
    ],
    data: DataOptions,
    models: ModelOptions,
    run: RunOptions,
    draws: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Save the weighted joint draws.")
    ] = None,
    refine: Annotated[
        int, option(_RUNS, "Add runs to the table's file, where the posterior lies.", "RUNS", False)
    ] = 0,
    predict: Annotated[
        int, option(_RUNS, "Find what the fitted model cannot make. Try 200.", "RUNS", False)
    ] = 0,
    study: Annotated[
        Path | None, option(_RUNS, "The table's study, if it names network files.", "FILE")
    ] = None,
) -> Answer:
    """A median and a 95% interval for each parameter of one model, and how far to trust them.

    If refining is interrupted, the same command carries on where it stopped.
    """
    from eigentree.choice.estimates.inferring import FEWEST_RUNS

    folders = (folder for _, folder in models.folders)
    inputs = [data.observed, data.counts, data.coordinates, study, *models.tables, *folders]
    check_outputs([draws], [".csv"], inputs)
    if predict:
        whole(predict, "--predict", FEWEST_RUNS)
    if whole(refine, "--refine") and (len(models.tables) != 1 or models.folders):
        raise InputError(
            f"--refine adds runs to a table's file. Give the one --table that holds {of!r}, "
            "and no other models."
        )
    seen, table = data.read(models)
    runs = {"study": et.read_study(study) if study else None, **vars(run)}
    path = models.tables[0] if refine else None
    bar = simulation_progress() if refine else progress_bar("Estimating")
    with resumable() if refine else nullcontext(), bar as progress:
        found = et.estimate(seen, table, of=of, refine=refine, path=path, progress=progress, **runs)
    if draws:
        found.to_csv(draws)
    text = str(found)
    values = {key: getattr(found, key) for key in ("summary", "model", "groups", "effective_size")}
    values |= {"estimates": found.to_dict(), "runs": found.table.runs[of]}
    values["trade_offs"] = [vars(pair) for pair in found.trade_offs]
    if predict:
        with progress_bar("Predicting") as progress:
            predicted = et.predict(seen, found, predict, progress=progress, **runs)
        text += f"\n\n{predicted}"
        values["predictions"] = {"summary": predicted.summary, "missed": predicted.missed}
    return values | read_values(seen.counts), text
