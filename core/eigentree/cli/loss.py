"""`eigentree loss`"""

from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree.cli.choice_options import LossOptions
from eigentree.cli.output import Answer


def loss(
    first: Annotated[Path, typer.Argument(metavar="A", help="A graph file.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another graph file.")],
    measure: LossOptions,
) -> Answer:
    """The spectral loss between two graphs."""
    settings = measure.loss() or et.Loss()
    result = et.spectral_loss(et.read_graph(first), et.read_graph(second), settings)
    lines = [str(result)]
    if result.scaled is not None:
        lines.append(f"That is {result.scaled:.3g} of the loss between the path and the star.")
    if result.edits:
        lines.append(f"Edges to add or remove to make them alike: at least {result.edits:,}.")
    values = {key: getattr(result, key) for key in ("loss", "k", "scaled", "edits")}
    return values, "\n".join(lines)
