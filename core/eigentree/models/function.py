"""A model that is a Python function, from a generator and its keys to a graph or to counts."""

from __future__ import annotations

import inspect
import math
import reprlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import networkx as nx
import numpy as np

from eigentree.models.fingerprint import fingerprint, generators_in
from eigentree.models.kind import Model, Outcome
from eigentree.models.priors import Prior, Value, recorded
from eigentree.models.seriating import METHOD_KEYS, describe_method, method_from, parse_method_key
from eigentree.models.settings import Setting, prior_or_none
from eigentree.reference import NO_GRAPH
from eigentree.seriation.assemblages import checked_numbers
from eigentree.seriation.method import Method
from eigentree.summaries.spectrum import measurable
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

if TYPE_CHECKING:
    import pandas as pd

_WHOLE = Setting(0, -(2**53), 2**53)


@dataclass(frozen=True)
class FunctionModel(Model):
    """`options` are the keys that are no numbers. The function gets them as they are."""

    key = "simulator"

    function: Callable[..., Any]
    values: Mapping[str, Value]
    options: Mapping[str, Any]
    method: Method | None

    @classmethod
    def known_keys(cls, given: Mapping[str, Any]) -> Collection[str]:
        named, any_other = _keywords(given[cls.key])
        return [*named, *METHOD_KEYS, *(given if any_other else ())]

    @classmethod
    def parse_keys(cls, given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
        return {key: _parsed(key, value) for key, value in given.items()}

    @classmethod
    def from_keys(cls, own: Mapping[str, Any], shared: Mapping[str, Any]) -> Self:
        from eigentree.reference.rows import check_parameter_name  # A worker is spared Arrow.

        given = {**shared, **own}
        function = given.pop(cls.key)
        named, _ = _keywords(function)
        # A key that the function names is its own, even if it is called `threshold`.
        seriating = [key for key in METHOD_KEYS if key in given and key not in named]
        parsed = {key: parse_method_key(key, given.pop(key)) for key in seriating}
        method = method_from({k: v for k, v in parsed.items() if k in own}, parsed)
        needed = [name for name, keyword in named.items() if keyword.default is keyword.empty]
        if missing := [name for name in needed if name not in given]:
            raise InputError(
                f"{_name(function)} needs a value or a prior for {', '.join(missing)}."
            )
        # In order of name, so that the order in which the keys were written changes no run.
        values = {k: v for k, v in sorted(given.items()) if isinstance(v, Prior) or _is_number(v)}
        for key, value in values.items():
            if key != "nodes":
                check_parameter_name(key)
            if key == "nodes" or (key in named and named[key].annotation in (int, "int")):
                values[key] = _WHOLE.parse(key, value)
        options = {key: value for key, value in sorted(given.items()) if key not in values}
        return cls(function, values, options, method if seriating else None)

    def run(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> Outcome:
        if isinstance(made := self._made(drawn, rng), nx.Graph):
            return Outcome(drawn, edges=measurable(made) if made else NO_GRAPH)
        counts = checked_numbers(made)
        # As `seriate` does, which breaks ties by name.
        return Outcome(drawn, counts[np.argsort([str(name) for name in made.index])])

    def counts(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> pd.DataFrame:
        if isinstance(made := self._made(drawn, rng), nx.Graph):
            raise InputError("It makes graphs, and no counts.")
        return made.copy()

    def _made(self, drawn: Mapping[str, Any], rng: np.random.Generator) -> Graph | pd.DataFrame:
        if isinstance(made := self.function(rng, **drawn, **self.options), nx.Graph):
            return made
        import pandas as pd  # A worker that makes graphs is spared it.

        if not isinstance(made, pd.DataFrame):
            raise InputError(
                f"{_name(self.function)} must return a NetworkX graph or a pandas DataFrame of "
                f"counts, and returned {reprlib.repr(made)}."
            )
        return made

    def generators(self) -> list[Any]:
        return generators_in(self.function, self.options)

    def describe(self) -> dict[str, Any]:
        """The fingerprint is taken afresh, because a notebook can change what a function uses."""
        return {
            self.key: _name(self.function),
            **recorded(self.values),
            **{key: _shown(value) for key, value in self.options.items()},
            **(describe_method(self.method) if self.method else {}),
            "fingerprint": fingerprint(self.function, self.options),
        }

    @classmethod
    def in_words(cls, described: Mapping[str, Any]) -> str:
        return f"Simulated by the Python function {described[cls.key]}."

    @classmethod
    def like_graph(cls, graph: Graph, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"nodes": len(graph)} if "nodes" in _keywords(given[cls.key])[0] else {}


def _keywords(function: Any) -> tuple[dict[str, inspect.Parameter], bool]:
    """The arguments after the generator, and whether it takes any others."""
    if not callable(function):
        raise InputError(f"simulator must be a Python function, not {reprlib.repr(function)}.")
    try:
        signature = inspect.signature(function)
    except ValueError:  # Compiled code may not say.
        return {}, True
    try:
        taken = signature.bind_partial(None).arguments
    except TypeError:
        raise InputError(
            f"{_name(function)} must take a NumPy Generator first, as in def model(rng, density)."
        ) from None
    rest = [one for name, one in signature.parameters.items() if name not in taken]
    named = {p.name: p for p in rest if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    return named, any(one.kind is one.VAR_KEYWORD for one in rest)


def _parsed(key: str, value: Any) -> Any:
    """An array is data even if it holds two numbers, which as a tuple or list are a prior."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Prior) or hasattr(value, "shape"):
        return value
    prior = prior_or_none(key, value)
    return value if prior is None else prior


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _name(function: Any) -> str:
    inner = getattr(function, "func", function)  # That of a `functools.partial`.
    return str(getattr(inner, "__name__", type(inner).__name__))


def _shown(value: object) -> object:
    """Never a `repr`, which may hold an address. The fingerprint covers the whole value."""
    if isinstance(value, str | bool | None):
        return value
    return str(value) if isinstance(value, Real) else _name(value)
