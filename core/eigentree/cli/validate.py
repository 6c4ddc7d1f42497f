"""`eigentree validate`"""

from typing import Annotated, Any

import typer

import eigentree as et
from eigentree.cli.choice_options import (
    AcceptOptions,
    ForestFlag,
    LossOptions,
    ModelOptions,
    SeedOption,
)
from eigentree.cli.options import refuse_together
from eigentree.cli.output import Answer, progress_bar


def validate(
    models: ModelOptions,
    measure: LossOptions,
    accept: AcceptOptions,
    neighbours: Annotated[
        int | None, typer.Option(metavar="K", help="Let the K nearest graphs vote.")
    ] = None,
    forest: ForestFlag = False,
    samples: Annotated[
        int | None,
        typer.Option(help="Simulations to hold out.", show_default="all, unless the table is big"),
    ] = None,
    seed: SeedOption = 0,
) -> Answer:
    """Can these models be told apart? Each simulation in turn plays the observed graph."""
    acceptance = accept.acceptance(neighbours=neighbours, forest=forest)
    refuse_together(prior=accept.prior or None, neighbours=neighbours)
    refuse_together(samples=samples, forest=forest)
    loss, table = measure.loss(forest=forest), models.read()
    with progress_bar("Validating") as progress:
        how: dict[str, Any] = {"seed": seed, "progress": progress}
        if forest:
            result = et.validate_by_forest(table, loss, priors=acceptance.priors, **how)
        elif neighbours is not None:
            how |= {"neighbours": neighbours, "samples": samples}
            result = et.validate_by_neighbours(table, loss, **how)
        else:
            result = et.validate(table, loss, acceptance, samples=samples, **how)
    calibration = result.calibration.to_dict("records")
    values = {"summary": result.summary, **vars(result), "calibration": calibration}
    return values, result
