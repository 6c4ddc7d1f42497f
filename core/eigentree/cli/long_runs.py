"""What the commands that simulate share: their options, their progress, and Ctrl-C."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from eigentree import reference
from eigentree.cli.output import progress_bar
from eigentree.support.progress import Progress

_INTERRUPTED = 130
_LOG_SECONDS = (1, 60)
"""The first and the longest wait between lines of progress in a log."""

RunsOption = Annotated[int, typer.Option(help="Runs of each model.")]


@dataclass(frozen=True)
class RunOptions:
    seed: Annotated[int, typer.Option(help="The seed of the random numbers.")] = 0
    workers: Annotated[
        int | None, typer.Option(help="Local workers.", show_default="one per core")
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use the Dask cluster at this address.")
    ] = None


@contextmanager
def resumable() -> Iterator[None]:
    """End on Ctrl-C with the news that nothing is lost."""
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command again to carry on.", err=True)
        raise typer.Exit(_INTERRUPTED) from None


def simulation_progress(label: str = "Simulating") -> AbstractContextManager[Progress]:
    """A bar in a terminal. Long jobs often run unattended, so a log gets a line now and then."""
    pace, due = reference.Pace(), 0.0
    wait, longest = _LOG_SECONDS

    def log(done: int, total: int) -> None:
        nonlocal due, wait
        if time.monotonic() >= due or done == total:
            typer.echo(f"{label}: {pace.describe(done, total)}", err=True)
            due, wait = time.monotonic() + wait, min(2 * wait, longest)

    return progress_bar(label, log)
