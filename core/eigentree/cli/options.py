"""Declaring options, and refusing those that clash with each other or with the user's files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from eigentree.support.atomic import require_writable
from eigentree.support.errors import InputError

CountsArgument = Annotated[
    Path, typer.Argument(help="Assemblages by types: CSV, TSV or a workbook.")
]


def option(panel: str, text: str, metavar: str | None = None, default: str | bool = True) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=default, rich_help_panel=panel)


def flag(panel: str, text: str, name: str) -> Any:
    """Named, or Typer would add its opposite."""
    return typer.Option(name, help=text, rich_help_panel=panel)


def output(text: str) -> Any:
    return typer.Option("--output", "-o", help=text)


def refuse_together(**options: object) -> None:
    """Refuse options that would cancel each other."""
    given = [
        f"--{name}" for name, value in options.items() if value is not None and value is not False
    ]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} cannot be used together.")


def check_outputs(
    outputs: Iterable[Path | None] | None, endings: Sequence[str], used: Iterable[Path | None]
) -> None:
    """A slip in an output's name must not replace the user's data, or another output."""
    taken = {Path(os.path.realpath(path)) for path in used if path}
    for path in filter(None, outputs or ()):
        if (real := Path(os.path.realpath(path))) in taken:
            raise InputError(f"{path}: this command already uses it, and will not overwrite it.")
        if not taken.isdisjoint(real.parents):
            raise InputError(f"{path}: it would lie in a folder that this command reads.")
        require_writable(path, endings)
        taken.add(real)
