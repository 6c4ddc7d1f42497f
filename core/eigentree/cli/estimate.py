"""`eigentree estimate`"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from eigentree.cli.choice_options import ModelOptions
from eigentree.cli.data import DataOptions
from eigentree.cli.long_runs import resumable, simulation_progress
from eigentree.cli.options import option, refuse_overwriting, require_suffix
from eigentree.cli.output import JsonFlag, progress_bar, running
from eigentree.cli.selection import read_values
from eigentree.support.errors import InputError

_RUNS = "Further runs"


def estimate(
    of: Annotated[
        str, typer.Option(metavar="MODEL", help="The model whose parameters to estimate.")
    ],
    data: DataOptions,
    models: ModelOptions,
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
    workers: Annotated[int | None, option(_RUNS, "Local workers.", None, "one per core")] = None,
    scheduler: Annotated[str | None, option(_RUNS, "A Dask cluster.", "ADDRESS")] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the folds and any further runs.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """A median and a 95% interval for each parameter of one model, and how far to trust them.

    If refining is interrupted, the same command carries on where it stopped.
    """
    from eigentree import choice
    from eigentree.choice.estimates.inferring import FEWEST_RUNS
    from eigentree.models import read_study
    from eigentree.support.arguments import whole

    with running(as_json) as output:
        require_suffix([draws], [".csv"])
        folders = (folder for _, folder in models.folders)
        inputs = [data.observed, data.counts, data.coordinates, study, *models.tables, *folders]
        refuse_overwriting([draws], inputs)
        if predict:
            whole(predict, "--predict", FEWEST_RUNS)
        if whole(refine, "--refine") and (len(models.tables) != 1 or models.folders):
            raise InputError(
                f"--refine adds runs to a table's file. Give the one --table that holds {of!r}, "
                "and no other models."
            )
        seen, table = data.read(models)
        given = read_study(study) if study else None
        runs: dict[str, Any] = {
            "study": given,
            "workers": workers,
            "scheduler": scheduler,
            "seed": seed,
        }
        path, bar = (
            (models.tables[0], simulation_progress())
            if refine
            else (None, progress_bar("Estimating"))
        )
        with resumable() if refine else nullcontext(), bar as progress:
            found = choice.estimate(
                seen, table, of=of, refine=refine, path=path, progress=progress, **runs
            )
        if draws:
            found.to_csv(draws)
        text, values = (
            str(found),
            {
                "summary": found.summary,
                "model": found.model,
                "groups": found.groups,
                "estimates": found.to_dict(),
                "effective_size": found.effective_size,
                "trade_offs": [vars(pair) for pair in found.trade_offs],
                "runs": found.table.runs[of],
            },
        )
        if predict:
            with progress_bar("Predicting") as progress:
                predicted = choice.predict(seen, found, predict, progress=progress, **runs)
            text += f"\n\n{predicted}"
            values["predictions"] = {"summary": predicted.summary, "missed": predicted.missed}
        output.show(values | read_values(seen.counts), text)
