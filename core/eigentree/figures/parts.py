"""Pieces of HTML, from the templates beside this file. They escape every value."""

from functools import cache

import jinja2
from markupsafe import Markup

templates = jinja2.Environment(
    loader=jinja2.PackageLoader("eigentree.figures"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["as"] = lambda value, spec: "–" if value is None else format(value, spec)


@cache
def _macros() -> dict[str, jinja2.runtime.Macro]:
    modules = (templates.get_template(name).module for name in ("choice.html", "checks.html"))
    return {name: macro for module in modules for name, macro in vars(module).items()}


def part(name: str, *arguments: object) -> Markup:
    """What the macro `name` makes of `arguments`."""
    return Markup(_macros()[name](*arguments))


def check_parts(name: str, *arguments: object) -> tuple[Markup, Markup]:
    """What a check found, and the table that stands beside its plots, if it has one."""
    said, table = (
        part(n, *arguments) if n in _macros() else Markup() for n in (name, f"{name}_table")
    )
    return said, table
