"""Puts the subcommands together."""

import atexit
import gc
from typing import Annotated

import typer

from eigentree import __version__
from eigentree.cli.analyse import analyse
from eigentree.cli.choose import choose
from eigentree.cli.count import count
from eigentree.cli.estimate import estimate
from eigentree.cli.groups import with_groups
from eigentree.cli.lightest import lightest
from eigentree.cli.loss import loss
from eigentree.cli.order import order
from eigentree.cli.output import printing
from eigentree.cli.report import report
from eigentree.cli.sample import sample
from eigentree.cli.seriate import seriate
from eigentree.cli.simulate import simulate
from eigentree.cli.validate import validate

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for subcommand in (
    analyse,
    seriate,
    order,
    simulate,
    loss,
    choose,
    estimate,
    validate,
    report,
    sample,
    count,
    lightest,
):
    app.command()(with_groups(printing(subcommand)))


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"eigentree {__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Choose between models when the data is a graph, and sample spanning trees."""
    # Searching the libraries' objects for garbage, on loading and at exit, would take a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
