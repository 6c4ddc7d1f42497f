"""Puts the subcommands together."""

import typer

from eigentree.cli.sample import sample
from eigentree.cli.seriate import seriate
from eigentree.cli.simulate import simulate

app = typer.Typer(
    help="Choose between models when the data is a graph, and sample spanning trees.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for subcommand in (seriate, simulate, sample):
    app.command()(subcommand)
