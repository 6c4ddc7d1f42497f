"""What all commands share: results on standard output, everything else on standard error."""

import functools
import inspect
import io
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from eigentree.support.errors import InputError, collect_warnings
from eigentree.support.progress import Progress, silent

Answer = tuple[Mapping[str, Any], object]
"""What a command found: its values for `--json`, and otherwise its text."""

_JSON = inspect.Parameter(
    "as_json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, typer.Option("--json", help="Print one JSON object.")],
)


def printing(work: Callable[..., Answer]) -> Callable[..., None]:
    """The command that prints `work`'s answer, in the form that the user asked for."""

    @functools.wraps(work)
    def command(as_json: bool, **given: Any) -> None:
        with running() as warnings:
            values, text = work(**given)
        if as_json:
            loose = json.dumps({**values, "warnings": warnings}, default=_plain)
            # JSON has no NaN or infinity, so they become null.
            text = json.dumps(json.loads(loose, parse_constant=lambda _: None))
        typer.echo(str(text))

    own = inspect.signature(work, eval_str=True).parameters.values()
    command.__dict__["__signature__"] = inspect.Signature([*own, _JSON])
    return command


def _plain(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else value.tolist()


@contextmanager
def running() -> Iterator[list[str]]:
    """Wrap a command's body: print its warnings, and turn bad input into exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A legacy code page cannot spell every name.
            stream.reconfigure(errors="backslashreplace")
    with collect_warnings(lambda warning: typer.echo(f"Warning: {warning}", err=True)) as warnings:
        try:
            yield warnings
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(2) from None


@contextmanager
def progress_bar(label: str, log: Progress = silent) -> Iterator[Progress]:
    """A bar with the time left, which leaves no trace. Outside a terminal, `log` stands in."""
    from rich import progress
    from rich.console import Console

    if not (console := Console(stderr=True)).is_terminal:
        yield log
        return
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
