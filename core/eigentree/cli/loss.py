"""`eigentree loss`"""

from pathlib import Path
from typing import Annotated

import typer

from eigentree.cli.choice_options import LossOptions
from eigentree.cli.output import JsonFlag, running


def loss(
    first: Annotated[Path, typer.Argument(metavar="A", help="A graph file.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another graph file.")],
    measure: LossOptions,
    as_json: JsonFlag = False,
) -> None:
    """The spectral loss between two graphs."""
    from eigentree import Loss, read_graph, spectral_loss

    with running(as_json) as output:
        settings = measure.loss() or Loss()
        result = spectral_loss(read_graph(first), read_graph(second), settings)
        lines = [str(result)]
        if result.scaled is not None:
            lines.append(f"That is {result.scaled:.3g} of the loss between the path and the star.")
        if result.edits:
            lines.append(f"Edges to add or remove to make them alike: at least {result.edits:,}.")
        values = {key: getattr(result, key) for key in ("loss", "k", "scaled", "edits")}
        output.show(values, "\n".join(lines))
