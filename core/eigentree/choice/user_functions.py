"""Calling a user's own summaries and losses, and checking what they return."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

OwnSummary: TypeAlias = Callable[..., Any]
"""It takes a graph, a frame under the name `counts`, or both."""
OWN = "own"
"""The group of a user's own summaries."""


def own_summaries(
    functions: Sequence[OwnSummary], graph: Graph, data: Callable[[], Data]
) -> dict[tuple[str, str], float]:
    """The values for `graph` and its `data`, by the name of the function and that of the value."""
    values: dict[tuple[str, str], float] = {}
    names = [name_of(function) for function in functions]
    for number, (function, name) in enumerate(zip(functions, names, strict=True), 1):
        family = f"own summary {number}" if name == "<lambda>" or names.count(name) > 1 else name
        given = _call(_of_graph(function, data), graph, name=name)
        labelled = isinstance(given, Mapping)
        try:
            numbers = np.array(list(given.values()) if labelled else given, dtype=float).ravel()
        except (TypeError, ValueError):
            numbers = np.empty(0)
        if given is None or not numbers.size or (labelled and len(given) != numbers.size):
            raise InputError(
                f"The summary {family} must return a number, or a list or dict of numbers. "
                f"For {_where(graph)} it returned {given!r:.60}."
            )
        parts = given if labelled else range(1, numbers.size + 1)
        for part, value in zip(parts, numbers.tolist(), strict=True):
            values[family, f"{family}, {part}" if labelled or numbers.size > 1 else family] = value
    return values


def own_loss(function: Callable[[Graph, Graph], float], first: Graph, second: Graph) -> float:
    given = _call(function, first, second, name=name_of(function))
    if isinstance(given, Real | np.bool_) or hasattr(given, "loss"):
        loss = float(given)
        if 0 <= loss < math.inf:
            return loss
    raise InputError(
        f"The loss {name_of(function)} must return a finite number of 0 or more. "
        f"For {_where(first, second)} it returned {given!r:.60}."
    )


def _of_graph(function: OwnSummary, data: Callable[[], Data]) -> Callable[[Graph], Any]:
    try:
        takes = list(inspect.signature(function).parameters)
    except ValueError:  # Some built-in functions do not say.
        takes = []
    if "counts" not in takes:
        return function
    if (counts := data().counts) is None:
        raise InputError(
            f"The summary {name_of(function)} takes counts, so the observation and every run of "
            "the table need them."
        )
    return lambda graph: function(*[graph] * (takes[0] != "counts"), counts=counts)


def _call(function: Callable[..., Any], *graphs: Graph, name: str) -> Any:
    try:
        return function(*graphs)
    except Exception as error:
        raise InputError(
            f"Your function {name} failed on {_where(*graphs)}: {type(error).__name__}: {error}"
        ) from error


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _where(*graphs: Graph) -> str:
    return " and ".join(
        f"“{graph.name}”" if graph.name else "the observed graph" for graph in graphs
    )
