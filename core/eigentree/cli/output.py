"""What all commands share: results on standard output, everything else on standard error."""

import io
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from eigentree.support.errors import InputError, collect_warnings
from eigentree.support.progress import Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@dataclass(frozen=True)
class Output:
    """Prints a command's result in the form that the user asked for."""

    as_json: bool
    warnings: list[str]

    def show(self, values: Mapping[str, Any], text: object) -> None:
        """Print `values` with the warnings so far under `--json`, and otherwise `text`."""
        if self.as_json:
            loose = json.dumps({**values, "warnings": self.warnings}, default=dict)
            # JSON has no NaN or infinity, so they become null.
            typer.echo(json.dumps(json.loads(loose, parse_constant=lambda _: None)))
        else:
            typer.echo(str(text))


@contextmanager
def running(as_json: bool = False) -> Iterator[Output]:
    """Wrap a command's body: print its warnings, and turn bad input into exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A legacy code page cannot spell every name.
            stream.reconfigure(errors="backslashreplace")
    with collect_warnings(lambda warning: typer.echo(f"Warning: {warning}", err=True)) as warnings:
        try:
            yield Output(as_json, warnings)
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(2) from None


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar with the time left. It leaves no trace once the work is done."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
